"""Judges the dice of one roll or one contest, and puts its arithmetic into words."""

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.dice.named_pools import NamedPools
from companion.dice.throwing import Thrown, throw
from companion.engine.check import Contest, Side, Solo
from companion.engine.outcomes import Outcome
from companion.engine.roll import ACTOR, OPPONENT, Hand, Part
from companion.engine.second_throws import second_throw_of, why_no_second_throw
from companion.words import joined, modifier_suffix

_MOST_SUMMARY = 80


class Played(Struct, frozen=True):
    """A check that has been thrown and judged. ``arithmetic`` pairs each line with its owner."""

    outcome: Outcome
    label: str
    total: int
    hands: list[Hand]
    summary: str
    arithmetic: list[tuple[str, str]]
    detail: str = ""
    margin: int | None = None
    special_throw: str = ""  # The name of a special throw, such as a critical hit.
    parts: tuple[Part, ...] = ()
    tags: tuple[str, ...] = ()
    tallies: dict[str, int] = {}
    why_second_throw_barred: str = ""  # Why a homebrew's dice allow no second throw.
    thrown_again: tuple[str, ...] = ()


def play_check(check: Solo | Contest, thrown: Thrown, source: FaceSource, member_name: str = "") -> Played:
    """Judge a check whose actor's dice are already ``thrown``. In a contest, this throws the opponent's too.

    If the check is one member's of a crowd, ``member_name`` is used as the opponent's name.
    """
    if isinstance(check, Contest):
        return _play_contest(check, thrown, source, member_name or check.opponent_name)
    played = play_solo(check, thrown)
    if second_throw_of(check):
        return replace(played, why_second_throw_barred=why_no_second_throw(check, thrown))
    return played


def play_solo(check: Solo, thrown: Thrown) -> Played:
    """Judge the dice of a roll that nobody opposes, and put the arithmetic into words."""
    actor = check.actor_throw
    total = thrown.value + actor.bonus
    verdict = check.verdict(thrown.readings)
    remarks = [remark for remark in (verdict.remark, actor.comment) if remark]
    tags = [tag for tag in check.tags if tag.formula.evaluate(thrown.readings) != 0]  # Those that came up.
    tallies = {tally.id: tally.formula.evaluate(thrown.readings) for tally in check.tallies}
    return Played(
        outcome=verdict.outcome,
        label=verdict.outcome.label,
        total=total,
        hands=[Hand(ACTOR, thrown.dice)],
        summary=", ".join([_brief_arithmetic(actor, thrown, total), *remarks]),
        arithmetic=[(ACTOR, text) for text in (full_arithmetic(actor, thrown, total), *remarks)],
        detail=joined(", ", *_tally_words(check, tallies), *(tag.label for tag in tags)),
        special_throw=verdict.special_throw,
        tags=tuple(tag.id for tag in tags),
        tallies=tallies,
    )


def _tally_words(check: Solo, count_by_tally: dict[str, int]) -> list[str]:
    """Word the count of each of a homebrew's tallies, except one that is named like the total and would repeat it."""
    total_name = None
    if isinstance(check.actor_throw.dice, NamedPools):
        total_name = check.actor_throw.dice.total_name  # Such as "Hits".
    return [tally.words(count_by_tally[tally.id]) for tally in check.tallies if tally.label != total_name]


def _play_contest(check: Contest, thrown: Thrown, source: FaceSource, opponent_name: str) -> Played:
    """Throw the opponent's dice against the actor's, which are already ``thrown``, and judge the margin.

    ``opponent_name`` is empty if the opponent has no name.
    """
    total = thrown.value + check.actor_throw.bonus
    opponent = check.opponent_for(total)
    opponents_throw = throw(opponent.dice, source, thrower=opponent_name or "the opponent")
    opponents_total = opponents_throw.value + opponent.bonus
    margin = total - opponents_total
    shown_name = opponent_name or OPPONENT
    outcome = check.judge(margin)
    label = outcome.label
    if margin:
        label += f" by {abs(margin)}"
    played = Played(
        outcome=outcome,
        label=label,
        total=total,
        hands=[
            Hand(ACTOR, thrown.dice, check.actor_throw.modifier_words),
            Hand(shown_name, opponents_throw.dice, opponent.modifier_words),
        ],
        summary=f"{total} against {opponents_total}",
        arithmetic=[
            (ACTOR, full_arithmetic(check.actor_throw, thrown, total)),
            (shown_name, f"{shown_name}: {full_arithmetic(opponent, opponents_throw, opponents_total)}"),
        ],
        margin=margin,
    )
    if check.grade_of:  # In this game each total also has a grade of its own, such as a level of success.
        return _with_grades(played, grades=[check.grade_of(total), check.grade_of(opponents_total)])
    return played


def _with_grades(contest: Played, grades: list[str]) -> Played:
    """Add the actor's grade and the opponent's, in that order, to a contest's arithmetic, hands and detail."""
    arithmetic = []
    hands = []
    for (side_name, line), hand, grade in zip(contest.arithmetic, contest.hands, grades, strict=True):
        arithmetic.append((side_name, f"{line}, {grade}"))
        hands.append(replace(hand, grade=grade))
    return replace(contest, arithmetic=arithmetic, hands=hands, detail=" against ".join(grades))


def _brief_arithmetic(side: Side, thrown: Thrown, total: int) -> str:
    """Return how a total came about in a few characters, such as "7 + 4 + 2 = 13"."""
    addition = thrown.brief_text + modifier_suffix(side.bonus)
    if len(addition) > _MOST_SUMMARY:  # There are too many dice to list.
        addition = side.formula
    if addition == str(total):  # One die with nothing added would read "7 = 7".
        return f"rolled {total}"
    return addition + _comes_to(side, total)


def full_arithmetic(side: Side, thrown: Thrown, total: int) -> str:
    """Return how a total came about, with every die and every modifier by name."""
    dice_and_modifiers = ", ".join([thrown.full_text, *side.named_modifiers])
    return dice_and_modifiers + _comes_to(side, total)


def _comes_to(side: Side, total: int) -> str:
    """Return the end of a line of arithmetic, such as " = 13".

    A homebrew's pools may be counted instead of added, so their line ends as in ": hits 3".
    """
    if isinstance(side.dice, NamedPools):
        return f": {side.dice.total_name.lower()} {total}"
    return f" = {total}"
