"""Who may re-roll in Runepunk, and the odds with a re-roll in hand. It is used on anything short of success."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from companion.dice.capped_explosion import CappedExplosion, shared_throws
from companion.dice.distribution import Distribution
from companion.dice.readings import NATURAL
from companion.dice.throwing import ThrownDie
from companion.engine.chances import Figure, Odds
from companion.engine.check import Contest, Reroll, Side, Solo
from companion.engine.outcomes import SUCCESS


def _refusal(dice: Sequence[ThrownDie]) -> str:
    first_chaos_die = next(die for die in dice if die.name)
    if first_chaos_die.value == 1:
        return "A 1 on the Chaos die forbids re-rolls."
    return ""


REROLL = Reroll("Re-roll", _refusal)


def solo_figures(check: Solo, odds: Odds) -> list[Figure]:
    success, barred = odds.tagged(SUCCESS), _barred(check.actor)
    failing = sum(
        weight
        for natural, weight in barred.weights.items()
        if SUCCESS not in check.verdict({NATURAL: natural}).outcome.tags
    )
    second_tries = 1 - success - Fraction(failing, barred.total) * _barred_chance(check.actor)
    return [("Any success", success), ("With one re-roll", success + second_tries * success)]


def contest_figures(check: Contest, odds: Odds) -> list[Figure]:
    win = odds.tagged(SUCCESS)
    return [
        ("Win", win),
        ("With one re-roll", _actor_rerolling(check)),
        ("If they re-roll", _opponent_rerolling(check)),
    ]


def _actor_rerolling(check: Contest) -> Fraction:
    """Return the opponent's dice stand, but their total follows the new action's level.

    So each way they fall is a case.
    """
    everything, barred = check.actor.dice.distribution(), _barred(check.actor)
    runs = groupby(everything.weights, lambda natural: check.opponent_for(natural + check.actor.bonus))
    answers = [(answer, list(run)) for answer, run in runs]
    throws = shared_throws(tuple(_dice(answer) for answer, _ in answers))

    def wins(naturals: Distribution) -> list[int]:
        """For each of the opponent's throws, the weight of the actions that beat it."""
        columns = []
        for (answer, run), theirs in zip(answers, zip(*throws, strict=True), strict=True):
            lead = check.actor.bonus - answer.bonus
            actions = _Cumulative({each + lead: naturals.weights[each] for each in run if each in naturals.weights})
            columns.append(actions.above(theirs))
        return list(map(sum, zip(*columns, strict=True)))

    barred_total = barred.total * _dice(check.actor).wild.sides
    out_of, weight = everything.total * barred_total, 0
    for share, winning, barred_winning in zip(throws.values(), wins(everything), wins(barred), strict=True):
        second_tries = (everything.total - winning) * barred_total - (barred.total - barred_winning) * everything.total
        weight += share * winning * (out_of + second_tries)
    return Fraction(weight, sum(throws.values()) * everything.total * out_of)


def _opponent_rerolling(check: Contest) -> Fraction:
    """Return the action stands, so it must beat an opponent who is barred, or beat them twice."""
    actions, chance = check.actor.dice.distribution(), Fraction()
    for opponent, run in groupby(actions.weights, lambda natural: check.opponent_for(natural + check.actor.bonus)):
        naturals, dice = list(run), _dice(opponent)
        to_beat = [natural + check.actor.bonus - opponent.bonus for natural in naturals]
        everything, barred = _Cumulative(dice.distribution().weights), _Cumulative(_barred(opponent).weights)
        barred_total, weight = barred.total * dice.wild.sides, 0
        for natural, beaten, barred_beaten in zip(
            naturals, everything.below(to_beat), barred.below(to_beat), strict=True
        ):
            at_once = barred_beaten * everything.total
            weight += actions.weights[natural] * (
                at_once * everything.total + (beaten * barred_total - at_once) * beaten
            )
        chance += Fraction(weight, actions.total * barred_total * everything.total**2)
    return chance


class _Cumulative:
    """For weights in the rising order of their values: how much lies below, or above, each of some values."""

    def __init__(self, weights: Mapping[int, int]) -> None:
        self._values, self._sums = list(weights), [0, *accumulate(weights.values())]
        self.total = self._sums[-1]

    def below(self, values: Iterable[int]) -> list[int]:
        return [self._sums[bisect_left(self._values, value)] for value in values]

    def above(self, values: Iterable[int]) -> list[int]:
        return [self.total - self._sums[bisect_right(self._values, value)] for value in values]


def _dice(side: Side) -> CappedExplosion:
    assert isinstance(side.dice, CappedExplosion)
    return side.dice


def _barred(side: Side) -> Distribution:
    return _dice(side).given_lowest_wild()


def _barred_chance(side: Side) -> Fraction:
    return Fraction(1, _dice(side).wild.sides)
