"""Exact odds: every way that a check can fall is judged by the check's own rule, and the weights are summed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from companion.dice.distribution import Distribution
from companion.dice.effort import PATIENT, allowance, spend
from companion.dice.terms import Climb
from companion.systems.check import SUCCESS, Check, Contest, Outcome, Solo


@dataclass(frozen=True, eq=False)
class Spread:
    """The totals of a roll, or the margins of a contest, and the outcome that each gives."""

    values: Distribution
    outcomes: Mapping[int, Outcome]
    of_margins: bool = False


@dataclass(frozen=True, eq=False)
class Odds:
    """``weights`` runs from the worst outcome to the best. ``figures`` are further chances worth telling."""

    weights: Mapping[Outcome, int]
    total: int
    spread: Spread
    figures: tuple[tuple[str, Fraction], ...] = ()

    def chances(self) -> dict[Outcome, Fraction]:
        return {outcome: Fraction(weight, self.total) for outcome, weight in self.weights.items()}

    def by_id(self) -> dict[str, Fraction]:
        return {outcome.id: chance for outcome, chance in self.chances().items()}

    def tagged(self, tag: str) -> Fraction:
        return Fraction(sum(weight for outcome, weight in self.weights.items() if tag in outcome.tags), self.total)


def odds_of(check: Check) -> Odds:
    with allowance(PATIENT):
        odds = _given(check, check.actor.dice.distribution())
        return replace(odds, figures=_figures(check, odds))


def _given(check: Check, naturals: Distribution) -> Odds:
    spread = _totals(check, naturals) if isinstance(check, Solo) else _margins(check, naturals)
    weights: Counter[str] = Counter()
    for value, weight in spread.values.weights.items():
        weights[spread.outcomes[value].id] += weight
    return Odds({outcome: weights[outcome.id] for outcome in check.outcomes}, spread.values.total, spread)


def _totals(check: Solo, naturals: Distribution) -> Spread:
    spend(40 * len(naturals.weights))
    bonus = check.actor.bonus
    outcomes = {natural + bonus: check.judge(natural, natural + bonus).outcome for natural in naturals.weights}
    return Spread(naturals.map(lambda natural: natural + bonus), outcomes)


def _margins(check: Contest, naturals: Distribution) -> Spread:
    bonus = check.actor.bonus
    parts = []
    for opponent, run in groupby(naturals.weights, lambda natural: check.opponent_for(natural + bonus)):
        leads = Distribution({natural + bonus - opponent.bonus: naturals.weights[natural] for natural in run})
        parts.append((leads.total, leads - opponent.dice.distribution()))
    margins = Distribution.mixture(parts) if len(parts) > 1 else parts[0][1]
    return Spread(margins, {margin: check.judge(margin) for margin in margins.weights}, of_margins=True)


def _figures(check: Check, odds: Odds) -> tuple[tuple[str, Fraction], ...]:
    if check.reroll is None:
        return ()
    success = odds.tagged(SUCCESS)
    second_tries = 1 - success
    if check.reroll.barred:
        dice = check.actor.dice
        assert isinstance(dice, Climb)
        second_tries -= (1 - _given(check, dice.given_lowest_wild()).tagged(SUCCESS)) / dice.wild.sides
    name = "Win" if isinstance(check, Contest) else SUCCESS
    return (name, success), (f"With {check.reroll.held}", success + second_tries * success)
