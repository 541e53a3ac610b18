"""Exact odds: every way that a check can fall is judged by the check's own rule, and the weights are summed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, groupby, product
from operator import add

from msgspec import Struct

from companion.dice.capped_explosion import CappedExplosion
from companion.dice.distribution import Distribution
from companion.dice.work_budget import FULL_BUDGET, OutOfReachError, product_steps, spend, work_budget
from companion.systems.check import CONSEQUENCE, REWARD, SUCCESS, WIN, Check, Contest, Crowd, Outcome, Side, Solo

MOST_TOTALS = 50_000


class Spread(Struct, frozen=True, eq=False):
    """The totals of a roll, or the margins of a contest, and the outcome that each gives."""

    values: Distribution
    outcomes: Mapping[int, Outcome]
    of_margins: bool = False
    critical: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Odds:
    """``weights`` runs from the worst outcome to the best. ``figures`` are further chances worth telling.

    A crowd has ``parts`` and no spread. Where it has no ``overall`` outcome, the weights are its first member's.
    For plain dice the total itself matters (``numeric``), and with no target each is an outcome (``of_totals``).
    """

    weights: Mapping[Outcome, int]
    total: int
    spread: Spread | None = None
    figures: tuple[tuple[str, Fraction], ...] = ()
    parts: tuple[tuple[str, "Odds"], ...] = ()
    overall: bool = True
    numeric: bool = False
    of_totals: bool = False

    @property
    def by_outcome(self) -> bool:
        """Whether a bar for each outcome is the way to show these."""
        return self.overall and not self.of_totals

    def comparable_with(self, other: "Odds") -> bool:
        return self.by_outcome and other.weights.keys() == self.weights.keys()

    def chances(self) -> dict[Outcome, Fraction]:
        return {outcome: Fraction(weight, self.total) for outcome, weight in self.weights.items()}

    def by_id(self) -> dict[str, Fraction]:
        return {outcome.id: chance for outcome, chance in self.chances().items()}

    def tagged(self, tag: str) -> Fraction:
        return Fraction(sum(weight for outcome, weight in self.weights.items() if tag in outcome.tags), self.total)


def odds_of(check: Check) -> Odds:
    with work_budget(FULL_BUDGET):
        odds = _crowd(check) if isinstance(check, Crowd) else _given(check, check.actor.dice.distribution())
        return replace(odds, figures=_figures(check, odds), spread=odds.spread if odds.overall else None)


def _given(check: Solo | Contest, naturals: Distribution) -> Odds:
    spread = _totals(check, naturals) if isinstance(check, Solo) else _margins(check, naturals)
    weights: Counter[str] = Counter()
    for value, weight in spread.values.weights.items():
        weights[spread.outcomes[value].id] += weight
    ordered = {outcome: weights[outcome.id] for outcome in check.outcomes or spread.outcomes.values()}
    numeric = isinstance(check, Solo) and check.numeric
    return Odds(ordered, spread.values.total, spread, numeric=numeric, of_totals=not check.outcomes)


def _totals(check: Solo, naturals: Distribution) -> Spread:
    if len(naturals.weights) > MOST_TOTALS:
        raise OutOfReachError
    spend(100 * len(naturals.weights))
    bonus = check.actor.bonus
    verdicts = {natural + bonus: check.judge(natural, natural + bonus) for natural in naturals.weights}
    critical = frozenset(total for total, verdict in verdicts.items() if verdict.critical)
    outcomes = {total: verdict.outcome for total, verdict in verdicts.items()}
    return Spread(naturals.map(lambda natural: natural + bonus), outcomes, critical=critical)


def _by_opponent(check: Contest, naturals: Distribution) -> list[tuple[Side, list[int]]]:
    """The actor's dice, in runs that all meet the same answer."""
    runs = groupby(naturals.weights, lambda natural: check.opponent_for(natural + check.actor.bonus))
    return [(opponent, list(run)) for opponent, run in runs]


def _margins(check: Contest, naturals: Distribution) -> Spread:
    bonus = check.actor.bonus
    parts = []
    for opponent, run in _by_opponent(check, naturals):
        leads = Distribution({natural + bonus - opponent.bonus: naturals.weights[natural] for natural in run})
        parts.append((leads.total, leads - opponent.dice.distribution()))
    margins = Distribution.mixture(parts) if len(parts) > 1 else parts[0][1]
    return Spread(margins, {margin: check.judge(margin) for margin in margins.weights}, of_margins=True)


def _crowd(crowd: Crowd) -> Odds:
    parts = tuple((name, _given(member, member.actor.dice.distribution())) for name, member in crowd.members)
    if crowd.judge is None:
        return replace(parts[0][1], parts=parts, overall=False)
    # Members who share dice are independent only once those dice have fallen, so each way they fall is a case.
    cases: list[tuple[int, Sequence[Mapping[Outcome, int]]]] = [(1, [odds.weights for _, odds in parts])]
    if crowd.actor:
        naturals = crowd.actor.dice.distribution().weights
        columns = [_each_natural(member, naturals) for _, member in crowd.members]
        cases = list(zip(naturals.values(), zip(*columns, strict=True), strict=True))
    weights: Counter[Outcome] = Counter()
    for share, members in cases:
        for counts, weight in _tally(crowd, members).items():
            weights[crowd.judge(*counts)] += share * weight
    return Odds({outcome: weights[outcome] for outcome in crowd.outcomes}, weights.total(), parts=parts)


def _each_natural(member: Solo | Contest, naturals: Iterable[int]) -> list[Mapping[Outcome, int]]:
    """A member's weights for each way that the shared dice can fall."""
    assert isinstance(member, Contest) and member.answer is None
    theirs = member.opponent.dice.distribution()
    values, below = list(theirs.weights), [0, *accumulate(theirs.weights.values())]
    rows: list[Mapping[Outcome, int]] = []
    for natural in naturals:
        to_match = natural + member.actor.bonus - member.opponent.bonus
        under, level = below[bisect_left(values, to_match)], theirs.weights.get(to_match, 0)
        rows.append({member.judge(1): under, member.judge(0): level, member.judge(-1): theirs.total - under - level})
    return rows


def _success_given(check: Solo | Contest, naturals: Distribution) -> Fraction:
    """In a contest this needs no margins, which are most of the work."""
    if isinstance(check, Solo):
        return _given(check, naturals).tagged(SUCCESS)
    chance = Fraction()
    for opponent, run in _by_opponent(check, naturals):
        rows = _each_natural(Contest(actor=check.actor, opponent=opponent), run)
        wins = sum(naturals.weights[natural] * row[WIN] for natural, row in zip(run, rows, strict=True))
        chance += Fraction(wins, naturals.total * sum(rows[0].values()))
    return chance


def _tally(crowd: Crowd, members: Iterable[Mapping[Outcome, int]]) -> Mapping[tuple[int, ...], int]:
    """The weight of each set of counts that independent members can reach."""
    tally = Counter({(0,) * len(crowd.counted): 1})
    for member in members:
        steps: Counter[tuple[int, ...]] = Counter()
        for outcome, weight in member.items():
            steps[crowd.counts(outcome)] += weight
        spend(
            60
            + len(tally)
            * len(steps)
            * (10 + product_steps(max(tally.values()).bit_length(), steps.total().bit_length()))
        )
        longer: Counter[tuple[int, ...]] = Counter()
        for (counts, ways), (step, weight) in product(tally.items(), steps.items()):
            longer[tuple(map(add, counts, step))] += ways * weight
        tally = +longer
    return tally


def _figures(check: Check, odds: Odds) -> tuple[tuple[str, Fraction], ...]:
    figures = []
    tags = [tag for tag in (SUCCESS, CONSEQUENCE, REWARD) if any(tag in each.tags for each in odds.weights)]
    if check.reroll or len(tags) > 1:
        # "Any", where one of the outcomes is itself called Success.
        prefix = "Any " * any(each.label in tags for each in odds.weights)
        names = ["Win"] if isinstance(check, Contest) else [f"{prefix}{tag}".capitalize() for tag in tags]
        figures = [(name, odds.tagged(tag)) for name, tag in zip(names, tags, strict=True)]
    if odds.spread and odds.spread.critical:
        critical = sum(odds.spread.values.weights[total] for total in odds.spread.critical)
        figures.append(("Critical hit", Fraction(critical, odds.total)))
    if not isinstance(check, Crowd) and check.reroll:
        success = odds.tagged(SUCCESS)
        second_tries = 1 - success
        if check.reroll.barred:
            dice = check.actor.dice
            assert isinstance(dice, CappedExplosion)
            second_tries -= (1 - _success_given(check, dice.given_lowest_wild())) / dice.wild.sides
        figures.insert(1, (f"With {check.reroll.held}", success + second_tries * success))
    return tuple(figures)
