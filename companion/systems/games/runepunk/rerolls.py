"""Who may re-roll in Runepunk, and the odds with a re-roll in hand. It is used on anything short of success."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from companion.dice.capped_explosion import CappedExplosion, shared_throws
from companion.dice.distribution import Distribution
from companion.dice.throwing import ThrownDie
from companion.systems.check import SUCCESS, Contest, Figure, Reroll, Side, Solo
from companion.systems.odds import Odds


def _refusal(dice: Sequence[ThrownDie]) -> str:
    first_chaos_die = next(die for die in dice if die.name)
    return "A 1 on the Chaos die forbids re-rolls." if first_chaos_die.value == 1 else ""


REROLL = Reroll("Re-roll", _refusal)


def solo_figures(check: Solo, odds: Odds) -> list[Figure]:
    success, barred = odds.tagged(SUCCESS), _barred(check.actor)
    failing = sum(
        weight
        for natural, weight in barred.weights.items()
        if SUCCESS not in check.judge(natural, natural + check.actor.bonus).outcome.tags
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
    """The opponent's dice stand, but their total follows the new action's level. So each way they fall is a case."""
    everything, barred = check.actor.dice.distribution(), _barred(check.actor)
    answers = list(dict.fromkeys(check.opponent_for(natural + check.actor.bonus) for natural in everything.weights))
    throws = shared_throws(tuple(_dice(answer) for answer in answers))
    wins, barred_wins = (_Wins(check, naturals, answers) for naturals in (everything, barred))
    sides, weight = _dice(check.actor).wild.sides, 0
    for naturals, share in throws.items():
        winning = wins.against(naturals)
        # Out of everything.total * barred.total * sides.
        second_tries = (everything.total - winning) * barred.total * sides
        second_tries -= (barred.total - barred_wins.against(naturals)) * everything.total
        weight += share * winning * (everything.total * barred.total * sides + second_tries)
    return Fraction(weight, sum(throws.values()) * everything.total**2 * barred.total * sides)


def _opponent_rerolling(check: Contest) -> Fraction:
    """The action stands, so it must beat an opponent who is barred, or beat them twice."""
    actions, chance = check.actor.dice.distribution(), Fraction()
    for opponent, run in groupby(actions.weights, lambda natural: check.opponent_for(natural + check.actor.bonus)):
        everything, barred = _Cumulative(opponent.dice.distribution()), _Cumulative(_barred(opponent))
        out_of, weight = barred.total * _dice(opponent).wild.sides, 0
        for natural in run:
            to_beat = natural + check.actor.bonus - opponent.bonus
            beaten, barred_and_beaten = everything.below(to_beat), barred.below(to_beat) * everything.total
            twice = (beaten * out_of - barred_and_beaten) * beaten
            weight += actions.weights[natural] * (barred_and_beaten * everything.total + twice)
        chance += Fraction(weight, actions.total * out_of * everything.total**2)
    return chance


class _Cumulative:
    def __init__(self, values: Distribution) -> None:
        self._values, self._sums = list(values.weights), [0, *accumulate(values.weights.values())]
        self.total = values.total

    def below(self, value: int) -> int:
        return self._sums[bisect_left(self._values, value)]

    def above(self, value: int) -> int:
        return self.total - self._sums[bisect_right(self._values, value)]


class _Wins:
    """The weight of the actor's throws that win, given what the opponent's dice come to in each of the answers."""

    def __init__(self, check: Contest, naturals: Distribution, answers: Sequence[Side]) -> None:
        leads: dict[Side, dict[int, int]] = {answer: {} for answer in answers}
        for answer, run in groupby(naturals.weights, lambda natural: check.opponent_for(natural + check.actor.bonus)):
            leads[answer] |= {natural + check.actor.bonus - answer.bonus: naturals.weights[natural] for natural in run}
        self._leads = [_Cumulative(Distribution(weights)) for weights in leads.values()]

    def against(self, naturals: Sequence[int]) -> int:
        return sum(map(_Cumulative.above, self._leads, naturals))


def _dice(side: Side) -> CappedExplosion:
    assert isinstance(side.dice, CappedExplosion)
    return side.dice


def _barred(side: Side) -> Distribution:
    return _dice(side).given_lowest_wild()


def _barred_chance(side: Side) -> Fraction:
    return Fraction(1, _dice(side).wild.sides)
