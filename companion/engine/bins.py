"""Cuts a spread down to as many bars as a chart can show."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, groupby

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.dice.percent import percent
from companion.engine.chances import Spread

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
        if self.low == self.high:
            name = self.low
        else:
            name = f"{self.low} to {self.high}"
        chance, at_least = (percent(Fraction(weight, self.total)) for weight in (self.weight, self.at_least))
        return f"{name}: {chance}, at least {at_least}"


def bins_of(spread: Spread, marked: int | None = None) -> list[Bin]:
    """Long tails too flat to see are left out, unless ``marked`` is in one. No bar mixes two outcomes."""
    weights, total = spread.values.weights, spread.values.total
    low, high, left = _visible(spread.values)
    if marked is not None and marked < low:
        left += sum(weight for value, weight in weights.items() if marked <= value < low)
    if marked is not None:
        low, high = min(low, marked), max(high, marked)
    values = [value for value in weights if low <= value <= high]
    if len(values) <= _MOST_BARS:
        size = 1
    else:
        size = (values[-1] - values[0]) // _MOST_BARS + 1
    bins = []
    for (_, tone), run in groupby(values, lambda value: (value // size, spread.outcomes[value].tone)):
        members = list(run)
        weight = sum(weights[value] for value in members)
        bins.append(Bin(members[0], members[-1], weight, left, total, tone))
        left -= weight
    return bins


@lru_cache(maxsize=4)
def _visible(values: Distribution) -> tuple[int, int, int]:
    """Return the lowest and highest values that are worth a bar, and the weight of at least the lowest."""
    if len(values.weights) <= _ALWAYS_WHOLE:
        return values.lowest, values.highest, values.total
    listed, sums = list(values.weights), list(accumulate(values.weights.values()))
    tail = values.total // _TAIL_ONE_IN
    first, last = bisect_right(sums, tail), bisect_left(sums, values.total - tail)
    return listed[first], listed[last], values.total - sums[first] + values.weights[listed[first]]
