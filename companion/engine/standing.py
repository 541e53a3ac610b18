"""The check that a re-roll faces: the same rule, with the dice that stand fixed as they fell."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from companion.dice.distribution import Distribution
from companion.dice.faces import Draw, FaceNeededError, KeptFaces, TypedFaces
from companion.dice.pool import Dice
from companion.dice.throwing import Thrown, throw
from companion.dice.work_budget import charge_work
from companion.engine.check import Check, Contest, Crowd, Side, Solo
from companion.engine.roll import ACTOR, OPPONENT
from companion.engine.second_throws import after_first_throw, second_throw_of

_STEPS_PER_THROW = 500


@dataclass(frozen=True, eq=False)
class _StandingDice(Dice):
    """Dice that have already fallen, as the odds see them."""

    values: Distribution  # One certain value, unless new modifiers let a die that had stopped exploding go on.

    def distribution(self) -> Distribution:
        return self.values


def check_of_reroll(check: Check, draws: Sequence[Draw], side: str, picked: Collection[str] | None = None) -> Check:
    """Return the check whose odds are those of one ``side`` re-rolling, after a roll that had these ``draws``.

    ``side`` is ACTOR, OPPONENT or a member's name. ``picked`` is for a second throw whose dice the player picks.
    """
    if isinstance(check, Solo) and second_throw_of(check):
        second_throw = after_first_throw(check, first_throw(check, draws), picked)
        return second_throw.check
    if isinstance(check, Contest):
        return _contest_with_standing_dice(check, draws, side)
    if isinstance(check, Crowd):
        members = []
        for name, member in check.members:
            if name == side:  # Only this member throws again.
                members.append((name, member))
            else:
                fixed_side = _with_standing_dice(member.actor_throw, draws, thrower=name)
                members.append((name, replace(member, actor_throw=fixed_side)))
        return replace(check, members=tuple(members))
    return check  # Every die is thrown again.


def first_throw(check: Solo, draws: Sequence[Draw]) -> Thrown:
    """Return how a stored roll's dice fell. Raises InputError if the check now needs dice that were never thrown."""
    no_new_faces = TypedFaces([])
    return throw(check.actor_throw.dice, KeptFaces(draws, no_new_faces))


def _contest_with_standing_dice(contest: Contest, draws: Sequence[Draw], reroller: str) -> Contest:
    """Return a contest in which the ``reroller``, ACTOR or OPPONENT, throws again, and the other's dice stand.

    The opponent's answer still depends on the actor's total.
    """
    if reroller == OPPONENT:
        return replace(contest, actor_throw=_with_standing_dice(contest.actor_throw, draws, thrower=ACTOR))
    # The actor re-rolls, so the opponent's dice stand. They are stored under the opponent's name.
    opponents_name = next(draw.thrower for draw in draws if not draw.thrown_by_actor)
    standing_by_answer: dict[Side, Side] = {}  # A cache, as many of the actor's totals get the same answer.

    def standing_answer(actors_total: int) -> Side:
        """Return the opponent's roll against this total, with their dice fixed as they fell."""
        answer = contest.opponent_for(actors_total)
        if answer not in standing_by_answer:
            standing_by_answer[answer] = _with_standing_dice(answer, draws, thrower=opponents_name)
        return standing_by_answer[answer]

    return replace(contest, opponent_given_total=standing_answer)


def _with_standing_dice(side: Side, draws: Sequence[Draw], thrower: str) -> Side:
    """Return a copy of a side whose dice are fixed at the faces that ``thrower`` threw in ``draws``."""
    values = _values_given(side.dice, draws, thrower, further_faces=[])
    return replace(side, dice=_StandingDice(values))


def _values_given(dice: Dice, draws: Sequence[Draw], thrower: str, further_faces: list[int]) -> Distribution:
    """Return what some dice come to with the faces that ``thrower`` has in ``draws``, then any ``further_faces``.

    That is nearly always one number. But under new modifiers, a die that had stopped exploding may go on.
    """
    charge_work(_STEPS_PER_THROW)
    try:
        thrown = throw(dice, KeptFaces(draws, TypedFaces(further_faces)), thrower)
    except FaceNeededError as needed:  # Try each face of the missing die, all equally likely.
        cases = []  # Each is a weight, and what the dice then come to.
        for face in needed.wanted.die.faces:
            values_with_face = _values_given(dice, draws, thrower, [*further_faces, face])
            cases.append((1, values_with_face))
        return Distribution.mixture(cases)
    return Distribution({thrown.value: 1})  # No face was missing, so the value is certain.
