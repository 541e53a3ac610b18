"""Who may re-roll in Runepunk, and the odds with a re-roll to spend on anything short of success."""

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
    """Return why these dice may not be re-rolled; empty if they may. Only the Chaos die has a name."""
    first_chaos_die = next(die for die in dice if die.name)
    if first_chaos_die.value == 1:
        return "A 1 on the Chaos die forbids re-rolls."
    return ""


REROLL = Reroll("Re-roll", _refusal)


def solo_figures(check: Solo, odds: Odds) -> list[Figure]:
    """Return the chance of success, without and with a re-roll."""
    success = odds.chance_tagged(SUCCESS)
    barred = _barred(check.actor)  # The throws whose Chaos die shows a 1, which may not be re-rolled.
    failure_if_barred = barred.chance(lambda natural: SUCCESS not in check.verdict({NATURAL: natural}).outcome.tags)
    fails_and_may_reroll = 1 - success - failure_if_barred * _barred_chance(check.actor)
    return [("Any success", success), ("With one re-roll", success + fails_and_may_reroll * success)]


def contest_figures(check: Contest, odds: Odds) -> list[Figure]:
    win = odds.chance_tagged(SUCCESS)
    return [
        ("Win", win),
        ("With one re-roll", _actor_rerolling(check)),
        ("If they re-roll", _opponent_rerolling(check)),
    ]


def _actor_rerolling(check: Contest) -> Fraction:
    """Return the actor's chance to win, if they re-roll whenever they have not won and are allowed to.

    The opponent's dice stand, but their total follows the new action's level. So each way they fall is a case.
    """
    actions = check.actor.dice.distribution()
    barred_actions = _barred(check.actor)
    runs = groupby(actions.weights, lambda natural: check.opponent_for(natural + check.actor.bonus))
    answers = [(answer, list(run)) for answer, run in runs]
    throws = shared_throws(tuple(_dice(answer) for answer, _ in answers))

    def wins_by_throw(naturals: Distribution) -> list[int]:
        """Return, for each of the opponent's throws, the weight of the actions that beat it."""
        columns = []
        for (answer, run), reactions in zip(answers, zip(*throws, strict=True), strict=True):
            lead = check.actor.bonus - answer.bonus
            weights = {natural + lead: naturals.weights[natural] for natural in run if natural in naturals.weights}
            columns.append(_Cumulative(weights).above(reactions))
        return list(map(sum, zip(*columns, strict=True)))

    # In each case: the chance to win a throw, times one first try plus the chance of getting a second.
    # The weights of barred actions are out of this, counting the chance of being barred at all.
    barred_out_of = barred_actions.total * _dice(check.actor).wild.sides
    first_try = actions.total * barred_out_of
    weight = 0
    cases = zip(throws.values(), wins_by_throw(actions), wins_by_throw(barred_actions), strict=True)
    for share, wins, barred_wins in cases:
        failures = actions.total - wins
        barred_failures = barred_actions.total - barred_wins
        second_tries = failures * barred_out_of - barred_failures * actions.total
        weight += share * wins * (first_try + second_tries)
    return Fraction(weight, sum(throws.values()) * actions.total * first_try)


def _opponent_rerolling(check: Contest) -> Fraction:
    """Return the actor's chance to win, if the opponent re-rolls whenever they have lost and are allowed to.

    The action stands, so it must beat a reaction that is barred from re-rolling, or else beat two.
    """
    actions = check.actor.dice.distribution()
    chance = Fraction()
    for opponent, run in groupby(actions.weights, lambda natural: check.opponent_for(natural + check.actor.bonus)):
        naturals = list(run)
        dice = _dice(opponent)
        to_beat = [natural + check.actor.bonus - opponent.bonus for natural in naturals]
        reactions = _Cumulative(dice.distribution().weights)
        barred = _Cumulative(_barred(opponent).weights)
        barred_out_of = barred.total * dice.wild.sides
        # Whole-number weights are quicker than fractions, so each term is scaled to the denominator at the end.
        weight = 0
        cases = zip(naturals, reactions.below(to_beat), barred.below(to_beat), strict=True)
        for natural, beaten, barred_beaten in cases:
            beaten_for_good = barred_beaten * reactions.total
            beaten_but_rerolls = beaten * barred_out_of - beaten_for_good
            weight += actions.weights[natural] * (beaten_for_good * reactions.total + beaten_but_rerolls * beaten)
        chance += Fraction(weight, actions.total * barred_out_of * reactions.total**2)
    return chance


class _Cumulative:
    """Tells how much weight lies below, or above, each of some values. The weights must be in rising order."""

    def __init__(self, weights: Mapping[int, int]) -> None:
        self._values = list(weights)
        self._sums = [0, *accumulate(weights.values())]
        self.total = self._sums[-1]

    def below(self, values: Iterable[int]) -> list[int]:
        return [self._sums[bisect_left(self._values, value)] for value in values]

    def above(self, values: Iterable[int]) -> list[int]:
        return [self.total - self._sums[bisect_right(self._values, value)] for value in values]


def _dice(side: Side) -> CappedExplosion:
    """Return a side's 3d6 and Chaos die. Its ``wild`` die is the Chaos die."""
    assert isinstance(side.dice, CappedExplosion)
    return side.dice


def _barred(side: Side) -> Distribution:
    """Return what a side's dice come to when a 1 on the Chaos die bars a re-roll."""
    return _dice(side).given_lowest_wild()


def _barred_chance(side: Side) -> Fraction:
    """Return the chance of a 1 on the Chaos die, which bars a re-roll."""
    return Fraction(1, _dice(side).wild.sides)
