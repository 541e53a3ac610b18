"""Readings: the named numbers that a throw of dice gives."""

from collections.abc import Callable, Mapping

from msgspec import Struct

NATURAL = "natural"  # The reading that all dice give: what they come to, before any modifier.
MOST_POSSIBLE_THROWS = 50_000
Readings = Mapping[str, int]


class Derived(Struct, frozen=True):
    """A number that is worked out from the readings in ``reads``, in about this many ``steps`` of work."""

    reads: frozenset[str]
    of: Callable[[Readings], int]
    steps: int = 1
