"""Cuts a spread down to as many bars as a chart can show."""

from fractions import Fraction
from itertools import accumulate, groupby

from msgspec import Struct

from companion.dice.percent import percent
from companion.systems.odds import Spread

_MOST_BARS = 100
_ALWAYS_WHOLE = 40
_TAIL_ONE_IN = 1000


class Bin(Struct, frozen=True):
    """``weight`` and ``at_least`` are out of ``total``."""

    low: int
    high: int
    weight: int
    at_least: int
    total: int
    tone: str

    @property
    def text(self) -> str:
        name = self.low if self.low == self.high else f"{self.low} to {self.high}"
        chance, at_least = (percent(Fraction(weight, self.total)) for weight in (self.weight, self.at_least))
        return f"{name}: {chance}, at least {at_least}"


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
        bins.append(Bin(members[0], members[-1], weight, left, total, tone))
        left -= weight
    return bins
