"""Finds the thresholds on other dice that keep a roll's chances, and writes them as a homebrew."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import tomlkit

from companion.dice.distribution import Distribution
from companion.dice.percent import decimal_text
from companion.engine.chances import IT_DEPENDS
from companion.engine.check import Side
from companion.engine.outcomes import SUCCESS, Outcome
from companion.errors import InputError
from companion.games.dice import side_from_notation
from companion.lab.question import Question
from companion.lab.study import Chart, Column, Row, Study
from companion.words import listed

_MOST_TOTALS = 2000
_LARGEST = 999_999  # The largest number that a homebrew can hold, since the thresholds are saved as one.


def study(question: Question) -> Study:
    """Carry a roll's tiers over to the question's new dice, and chart each tier's chance on the old dice and the new.

    Each tier's new threshold is chosen so that the chance of reaching it stays as close as it can to what it was.
    """
    setup = question.setups[0]
    new_side = side_from_notation(question.new_dice)
    spread = setup.odds.spread
    assert spread
    assert setup.check.actor_throw
    outcomes, old_starts = _tiers(spread.outcomes)  # A tier's *start* is its threshold: its lowest total.
    old = _TieredDice(setup.check.actor_throw.formula, spread.distribution, old_starts)
    new = _closest_to(old, new_side)
    cells = {}
    largest_change = Fraction()
    for row, (old_chance, new_chance) in enumerate(zip(old.tier_chances, new.tier_chances, strict=True)):
        cells[row, 0] = old_chance
        cells[row, 1] = new_chance
        largest_change = max(largest_change, abs(old_chance - new_chance))
    comparison = Study(
        title="The same tiers on other dice",
        caption=question.caption,
        chart=Chart.BARS,
        rows_title="Outcome",
        rows=[Row(outcome.label, tone=outcome.tone) for outcome in outcomes],
        columns=[Column(old.name), Column(new.name)],
        cells=cells,
        homebrew_text=_homebrew(new.formula, outcomes, new.starts),
    )
    points = decimal_text(largest_change * 100, places=1)
    return comparison.with_finding(f"Closest: {new.name}. No tier moves by more than {points} points.")


class _TieredDice(NamedTuple):
    """Some dice, the odds of their totals, and the lowest total of each tier after the first."""

    formula: str
    totals: Distribution
    starts: list[int]

    @property
    def name(self) -> str:
        return f"{self.formula} at {_listed(self.starts)}"

    @property
    def tier_chances(self) -> list[Fraction]:
        return _tier_chances(self.totals, self.starts)


def _closest_to(old: _TieredDice, new_side: Side) -> _TieredDice:
    """Give new dice the thresholds that keep each tier's chance closest to what it was on the ``old`` dice."""
    new_totals = new_side.dice.distribution()
    farthest_from_zero = max(-new_totals.lowest, new_totals.highest)
    if len(new_totals.weights) > _MOST_TOTALS or farthest_from_zero > _LARGEST:
        raise InputError(f"The new dice can have at most {_MOST_TOTALS:,} totals, none beyond {_LARGEST:,}.")
    chances_to_keep = [_at_least(old.totals, start) for start in old.starts]
    return _TieredDice(new_side.formula, new_totals, starts=_closest_thresholds(chances_to_keep, new_totals))


def _tiers(outcome_by_total: Mapping[int, Outcome]) -> tuple[list[Outcome], list[int]]:
    """Return the outcomes in order of their totals, and the total at which each but the first starts.

    The totals must come in rising order. Raises InputError unless there are several outcomes, each on one run of them.
    """
    outcomes = []
    lowest_totals = []
    for outcome, totals in groupby(outcome_by_total, key=lambda total: outcome_by_total[total]):
        outcomes.append(outcome)
        lowest_totals.append(next(totals))
    has_split_outcome = len(set(outcomes)) < len(outcomes)
    total_alone_decides = IT_DEPENDS not in outcomes
    if len(outcomes) < 2 or not total_alone_decides or has_split_outcome:
        raise InputError("There are no tiers to match: this roll needs two outcomes or more, each on a run of totals.")
    return outcomes, lowest_totals[1:]


def _tier_chances(values: Distribution, starts: Sequence[int]) -> list[Fraction]:
    """Return the chance of each tier, given the total at which each but the first starts."""
    # The first tier is always reached, and the tier after the last never is.
    reached = [Fraction(1), *(_at_least(values, start) for start in starts), Fraction()]
    return [reaches_tier - reaches_next for reaches_tier, reaches_next in pairwise(reached)]


def _at_least(values: Distribution, threshold: int) -> Fraction:
    return values.chance(lambda value: value >= threshold)


class _Fit(NamedTuple):
    """Some thresholds, and the summed difference between their chances and the wanted ones."""

    error: Fraction
    thresholds: list[int]


def _closest_thresholds(wanted: Sequence[Fraction], values: Distribution) -> list[int]:
    """Return a threshold for each ``wanted`` chance, such that the dice reach it about that often.

    ``values`` is the distribution of the dice. The thresholds rise, and of all such lists this is the one whose chances
    differ least, in sum, from the wanted ones. They are placed one at a time, by dynamic programming.
    """
    totals = list(values.weights)[1:]  # A threshold at the lowest total would leave the first tier empty.
    if len(totals) < len(wanted):
        raise InputError(f"Those dice have too few totals for {len(wanted) + 1} tiers.")
    # For a d6, ``totals`` is 2, 3, 4, …; the weights below them are 1, 2, 3, …; and the chances are 5/6, 4/6, 3/6, ….
    weights_below = accumulate(values.weights.values())
    chances_to_reach = [1 - Fraction(weight_below, values.total_weight) for weight_below in weights_below]
    # best[n] is the best fit of the thresholds so far that uses only the first n totals. None if there is none.
    no_thresholds_yet = _Fit(error=Fraction(), thresholds=[])
    best: list[_Fit | None] = [no_thresholds_yet] * (len(totals) + 1)
    for wanted_chance in wanted:
        best = _with_next_threshold(best, wanted_chance, totals, chances_to_reach)
    best_with_all_totals = best[-1]
    assert best_with_all_totals
    return best_with_all_totals.thresholds


def _with_next_threshold(
    best: Sequence[_Fit | None], wanted_chance: Fraction, totals: Sequence[int], chances_to_reach: Sequence[Fraction]
) -> list[_Fit | None]:
    """Return the ``best`` fits with one more threshold, which the dice should reach with the ``wanted_chance``.

    In both lists of fits, item n is the closest fit that uses only the first n ``totals``, or None if they are too few.
    ``chances_to_reach`` has the chance of rolling at least each of the totals.
    """
    extended: list[_Fit | None] = [None]  # With no totals, no threshold fits.
    for total, chance, fit_below_total in zip(totals, chances_to_reach, best, strict=False):
        # The new threshold is either at a lower total, as already worked out, or at this total.
        candidates = []
        if at_lower_total := extended[-1]:
            candidates.append(at_lower_total)
        if fit_below_total:
            error = fit_below_total.error + abs(chance - wanted_chance)
            candidates.append(_Fit(error, [*fit_below_total.thresholds, total]))
        extended.append(min(candidates, default=None))  # Fits compare by their error first.
    return extended


def _listed(numbers: Sequence[int]) -> str:
    return listed([str(number) for number in numbers])


def _homebrew(dice: str, outcomes: Sequence[Outcome], starts: Sequence[int]) -> str:
    """Return the TOML of a homebrew that rolls the ``dice`` plus a modifier. It gets its real name when it is saved.

    ``starts`` has the lowest total of each outcome but the first.
    """
    tables = []
    # The worst outcome has no start: it takes every total below the next one's.
    for outcome, start in zip(outcomes, [None, *starts], strict=True):
        table: dict[str, object] = {"id": outcome.id, "label": outcome.label, "tone": outcome.tone}
        if start is not None:
            table["from"] = start
        if SUCCESS in outcome.tags:
            table["success"] = True
        tables.append(table)
    controls = [{"key": "modifier", "kind": "number", "add": 1}]  # Each point of it adds 1 to the total.
    return tomlkit.dumps({"name": "New tiers", "version": 1, "dice": dice, "controls": controls, "outcomes": tables})
