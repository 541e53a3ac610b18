"""Readings: the named numbers that a throw of dice gives."""

from collections.abc import Callable, Mapping

from msgspec import Struct

NATURAL = "natural"  # The reading that all dice give: what they come to, before any modifier.
MOST_POSSIBLE_THROWS = 50_000
Readings = Mapping[str, int]


class Derived(Struct, frozen=True):
    """A number that is worked out from other readings.

    ``reads`` names those readings, ``of`` works the number out from them, and ``steps`` is about what that costs.
    """

    reads: frozenset[str]
    of: Callable[[Readings], int]
    steps: int = 1
