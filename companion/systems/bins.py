"""Cuts a spread down to as many bars as a chart can show."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, groupby

from companion.dice.percent import percent
from companion.systems.odds import Spread

_MOST_BARS = 100
_ALWAYS_WHOLE = 40
_TAIL_ONE_IN = 1000


@dataclass(frozen=True)
class Bin:
    low: int
    high: int
    chance: Fraction
    at_least: Fraction
    tone: str

    @property
    def text(self) -> str:
        name = self.low if self.low == self.high else f"{self.low} to {self.high}"
        return f"{name}: {percent(self.chance)}, at least {percent(self.at_least)}"


def bins_of(spread: Spread, marked: int | None = None) -> list[Bin]:
    """Long tails too flat to see are left out, unless ``marked`` is in one. No bar mixes two outcomes."""
    weights, total = spread.values.weights, spread.values.total
    values = list(weights)
    if len(values) > _ALWAYS_WHOLE:
        tail = total // _TAIL_ONE_IN
        sums = zip(values, accumulate(weights.values()), strict=True)
        visible = [value for value, so_far in sums if so_far > tail and so_far - weights[value] < total - tail]
        ends = [visible[0], visible[-1], *([] if marked is None else [marked])]
        low, high = min(ends), max(ends)
        values = [value for value in values if low <= value <= high]
    size = 1 if len(values) <= _MOST_BARS else (values[-1] - values[0]) // _MOST_BARS + 1
    bins, left = [], sum(weight for value, weight in weights.items() if value >= values[0])
    for (_, tone), run in groupby(values, lambda value: (value // size, spread.outcomes[value].tone)):
        members = list(run)
        weight = sum(weights[value] for value in members)
        bins.append(Bin(members[0], members[-1], Fraction(weight, total), Fraction(left, total), tone))
        left -= weight
    return bins
