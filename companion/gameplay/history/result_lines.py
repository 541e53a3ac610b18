"""Words what a stored roll does to each of its targets or members, as lines such as "Tier 2, 5 damage: Orc, Imp"."""

from collections import Counter
from collections.abc import Mapping

from companion.engine.outcomes import LOSE, TIE, WIN
from companion.engine.roll import Part, Roll, Shape
from companion.engine.situation import Wording
from companion.words import joined

# How the roller fared against one of several opponents, as in "Beats Jade".
_AGAINST_A_MEMBER = {WIN.id: "Beats", TIE.id: "Ties with", LOSE.id: "Loses to"}


def label_of(part: Part) -> str:
    """Return the name of one member's outcome, such as "Tier 2"."""
    return part.label or part.outcome_id.replace("_", " ").capitalize()  # Campaign format 1 stored no label.


def effect_lines(wording_by_target: Mapping[str, Wording]) -> tuple[str, ...]:
    """Return a line for each effect and its targets, as in "5 damage: Orc, Imp"; or just "5 damage" if all take it."""
    targets_by_text: dict[str, list[str]] = {}
    for name, wording in wording_by_target.items():
        targets_by_text.setdefault(wording.text, []).append(name)
    is_same_for_all = len(targets_by_text) == 1
    lines = []
    for text, names in targets_by_text.items():
        if not text:  # The roll does nothing to these targets.
            continue
        if is_same_for_all:
            lines.append(text)
        else:
            lines.append(f"{text}: {', '.join(names)}")
    return tuple(lines)


def damage_and_results(roll: Roll, wording_by_target: Mapping[str, Wording]) -> tuple[str, list[str]]:
    """Return what a roll does, as a view's ``damage`` and ``results``.

    ``damage`` is filled in only if the roll has one outcome and does the same to every target. Otherwise it is empty,
    and the lines of ``results`` include any damage.
    """
    if roll.shape is Shape.SERIES:  # Several rolls in a row: a line for each that does something.
        return "", [f"{name}: {wording.text}" for name, wording in wording_by_target.items() if wording.text]
    if roll.shape is Shape.SQUAD:
        return "", [_squads_line(roll)]
    if roll.outcome_by_member:  # Each target has an outcome of their own.
        return "", _member_lines(roll, wording_by_target)
    # One outcome for the whole roll. A member's line says only how they fared, and the effects have lines of their own.
    member_lines = _member_lines(roll, wording_by_target={})
    distinct_wordings = set(wording_by_target.values())
    if len(distinct_wordings) != 1:
        return "", [*member_lines, *effect_lines(wording_by_target)]
    (wording,) = distinct_wordings
    if wording.rest:  # What it does besides damage.
        return wording.damage, [wording.rest, *member_lines]
    return wording.damage, member_lines


def _squads_line(roll: Roll) -> str:
    """Count how many of a squad's minions got each outcome, best first, as in "Success ×3, Failure ×1"."""
    best_first = sorted(roll.parts, key=lambda part: part.total, reverse=True)
    times_by_label = Counter(part.label for part in best_first)
    return ", ".join(f"{label} ×{times}" for label, times in times_by_label.items())


def _member_lines(roll: Roll, wording_by_target: Mapping[str, Wording]) -> list[str]:
    """Return a line for each outcome, with what it does and the members who got it.

    An example is "Tier 2, 5 damage: Orc, Imp". Against a team of opponents, it reads "Beats Jade (12)" instead.
    """
    members_by_result: dict[tuple[str, str], list[str]] = {}
    for part in roll.parts:
        label = label_of(part)
        if roll.shape is Shape.TEAM:
            label = _AGAINST_A_MEMBER[part.outcome_id]
        effect = wording_by_target.get(part.name, Wording()).text
        members_by_result.setdefault((label, effect), []).append(_member(roll, part))
    lines = []
    for (label, effect), members in members_by_result.items():
        names = ", ".join(members)
        if roll.shape is Shape.TEAM:
            lines.append(joined(": ", f"{label} {names}", effect))
        else:
            label_and_effect = joined(", ", label, effect)
            lines.append(f"{label_and_effect}: {names}")
    return lines


def _member(roll: Roll, part: Part) -> str:
    """Name a member, with their total, as in "Jade (12)". Targets who share the roller's one throw need no total."""
    if roll.shape is Shape.TARGETS:
        return part.name
    if part.faced_total is None:  # It is set only if the roller threw twice, to say which total this member met.
        return f"{part.name} ({part.total})"
    return f"{part.name} ({part.total} against {part.faced_total})"
