"""The table's own names for the parts of a check: "Might +2" for a modifier, and the opponent's name."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.check import Check, Contest, Side, Solo


class Names(
    Struct,
    frozen=True,
    omit_defaults=True,
    rename={"modifier_names": "terms", "opponent_modifier_names": "opponent_terms"},
):
    """The table's words for one roll. They change no number. This is a stored format.

    ``modifier_names`` renames the rule's modifiers: ``{"characteristic": ("Might", 2)}`` shows 2 of that modifier as
    "Might +2". ``opponent_modifier_names`` does the same for an opponent's. ``reasons`` say where modifiers came from.
    """

    modifier_names: dict[str, tuple[str, int]] = {}
    opponent: str = ""
    reasons: tuple[str, ...] = ()
    opponent_modifier_names: dict[str, tuple[str, int]] = {}


NO_NAMES = Names()


def named_check(check: Check, names: Names) -> Check:
    """Return a copy of a check that is labelled with the table's names. No number changes.

    The actor's modifiers are renamed, a contest's opponent is named, and any ``names.reasons`` replace the check's own.
    """
    if names == NO_NAMES:
        return check
    if names.reasons:
        check = replace(check, reasons=names.reasons)
    if isinstance(check, Contest):
        return _named_contest(check, names)
    if isinstance(check, Solo):
        return replace(check, actor_throw=_named_side(check.actor_throw, names.modifier_names))
    # What is left is a crowd, such as several targets or a group test.
    members_share_rollers_throw = check.actor_throw is not None
    members_are_rollers_minions = check.is_squad
    if not (members_share_rollers_throw or members_are_rollers_minions):
        return check  # Each member throws with modifiers of their own, which the roller's names do not fit.
    # Each member's check holds its own copy of the roller's side.
    members = []
    for name, member in check.members:
        named_actor = _named_side(member.actor_throw, names.modifier_names)
        members.append((name, replace(member, actor_throw=named_actor)))
    # The crowd itself holds the throws that its members share: a second one if some of them face other dice.
    if check.actor_throw:
        check = replace(check, actor_throw=_named_side(check.actor_throw, names.modifier_names))
    if check.second_shared_side:
        check = replace(check, second_shared_side=_named_side(check.second_shared_side, names.modifier_names))
    return replace(check, members=tuple(members))


def _named_contest(contest: Contest, names: Names) -> Contest:
    """Return a copy of a contest with the opponent named, and both sides' modifiers renamed.

    If what the opponent throws depends on the actor's total, each such *answer* is renamed when it is asked for.
    """
    # The same few answers are asked for at every total, so each is named once and kept by its ``id()``. The original is
    # kept beside the named copy, so that Python cannot give its id to another object.
    named_answers: dict[int, tuple[Side, Side]] = {}

    def named_answer(actors_total: int) -> Side:
        """Return what the opponent throws against this total, with its modifiers renamed."""
        answer = contest.opponent_for(actors_total)
        if id(answer) not in named_answers:
            named_answers[id(answer)] = (answer, _named_side(answer, names.opponent_modifier_names))
        _original, named_copy = named_answers[id(answer)]
        return named_copy

    named = replace(
        contest,
        actor_throw=_named_side(contest.actor_throw, names.modifier_names),
        opponent_throw=_named_side(contest.opponent_throw, names.opponent_modifier_names),
        opponent_name=names.opponent,
    )
    if contest.opponent_given_total:
        return replace(named, opponent_given_total=named_answer)
    return named


def _named_side(side: Side, modifier_names: Mapping[str, tuple[str, int]]) -> Side:
    """Rename a side's modifiers. If a new name covers only part of a modifier, the rest keeps the rule's name.

    ``modifier_names`` maps a modifier's key to its new name, and the amount that this name accounts for. With
    ``{"modifier": ("Stealth", 3)}``, "modifier +5" becomes "Stealth +3, modifier +2".
    """
    modifiers = []
    for key, amount in side.modifiers:
        if key in modifier_names:
            name, named_amount = modifier_names[key]
            modifiers += [(name, named_amount), (key, amount - named_amount)]
        else:
            modifiers.append((key, amount))
    return replace(side, modifiers=tuple(modifiers))
