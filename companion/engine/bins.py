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
_MOST_VALUES_NEVER_TRIMMED = 40  # A spread with no more values than this keeps its tails.
_TAIL_ONE_IN = 1000


class Bin(Struct, frozen=True):
    """One bar: the values from ``low`` to ``high``.

    Of ``total_weight`` equally likely throws, ``weight`` fall in this bar, and ``weight_at_or_above`` come to ``low``
    or more.
    """

    low: int
    high: int
    weight: int
    weight_at_or_above: int
    total_weight: int
    tone: str

    @property
    def range_text(self) -> str:
        """The text under the bar: "12", or "10–14" if it covers several values."""
        if self.low == self.high:
            return f"{self.low:,}"
        return f"{self.low:,}–{self.high:,}"

    @property
    def text(self) -> str:
        """The bar in a sentence, such as "12: 9%, at least 45%"."""
        name = str(self.low)
        if self.high != self.low:
            name = f"{self.low} to {self.high}"
        chance = percent(Fraction(self.weight, self.total_weight))
        at_least = percent(Fraction(self.weight_at_or_above, self.total_weight))
        return f"{name}: {chance}, at least {at_least}"


def bins_of(spread: Spread, marked: int | None = None) -> list[Bin]:
    """Return the bars for a spread. No bar mixes outcomes that have different colours.

    Long tails that are too flat to see are left out. ``marked`` is a value that the chart points at, such as the total
    that was just rolled, so the bars always reach as far as that.
    """
    weights = spread.distribution.weights
    total_weight = spread.distribution.total_weight
    # ``at_least`` is the weight of the next bar to be made and of all the values above it.
    low, high, at_least = _visible_range(spread.distribution)
    if marked is not None:
        # If the marked value makes the bars start lower, the values that come into view count too.
        at_least += sum(weight for value, weight in weights.items() if marked <= value < low)
        low = min(low, marked)
        high = max(high, marked)
    values = [value for value in weights if low <= value <= high]

    bins = []
    for tone, bar_values in _split_into_bars(values, spread):
        weight = sum(weights[value] for value in bar_values)
        bins.append(
            Bin(
                low=bar_values[0],
                high=bar_values[-1],
                weight=weight,
                weight_at_or_above=at_least,
                total_weight=total_weight,
                tone=tone,
            )
        )
        at_least -= weight
    return bins


def _split_into_bars(values: list[int], spread: Spread) -> list[tuple[str, list[int]]]:
    """Share ascending values out among bars, and return each bar's colour and values.

    Bars are cut at each multiple of their width, as in 5 to 9 and 10 to 14, and also wherever the colour changes.
    """
    values_per_bar = 1
    if len(values) > _MOST_BARS:
        span = values[-1] - values[0]
        values_per_bar = span // _MOST_BARS + 1

    def bar_and_tone(value: int) -> tuple[int, str]:
        return value // values_per_bar, spread.outcomes[value].tone

    return [(tone, list(run)) for (_bar, tone), run in groupby(values, bar_and_tone)]


@lru_cache(maxsize=4)
def _visible_range(values: Distribution) -> tuple[int, int, int]:
    """Return the lowest and highest values that are worth a bar, and the weight of that lowest value and all above.

    A tail at either end is cut off if all its values together come up no more than once in a thousand rolls. A
    spread with few values is never cut.
    """
    if len(values.weights) <= _MOST_VALUES_NEVER_TRIMMED:
        return values.lowest, values.highest, values.total_weight
    ascending = list(values.weights)
    running_totals = list(accumulate(values.weights.values()))
    most_weight_to_cut = values.total_weight // _TAIL_ONE_IN  # At each end.
    # Keep from the first value whose running total exceeds that weight, to the first that has no more than it above.
    first_kept = bisect_right(running_totals, most_weight_to_cut)
    last_kept = bisect_left(running_totals, values.total_weight - most_weight_to_cut)
    low = ascending[first_kept]
    high = ascending[last_kept]
    weight_below_low = running_totals[first_kept] - values.weights[low]
    return low, high, values.total_weight - weight_below_low
