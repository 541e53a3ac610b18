"""Readings: the named numbers that a throw of dice gives."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct

NATURAL = "natural"  # The reading that all dice give: what they come to, before any modifier.
MOST_POSSIBLE_THROWS = 50_000
Readings = Mapping[str, int]
DieScorer = Callable[[int], int]
Fold = Callable[[Iterable[int]], int]  # One of sum, max and min.


class DerivedNumber(Struct, frozen=True):
    """A number that is worked out from other readings.

    ``reads`` names those readings, ``evaluate`` works the number out from them, and ``cost`` is about what that costs.
    """

    reads: frozenset[str]
    evaluate: Callable[[Readings], int]
    cost: int = 1


class Reading(Struct, frozen=True):
    """One number that is read from some pools, such as their highest die or how many sixes they show.

    ``scores`` has, by each pool's key, a function that scores one die. ``fold`` combines the scores. With no dice, the
    reading is 0.
    """

    fold: Fold
    scores: Mapping[str, DieScorer]
    is_test: bool = False  # It only tells whether any die passes, and so singles out none.

    def of(self, values: Mapping[str, Sequence[int]]) -> int:
        """Return the reading for one throw, given the values in each pool by its key."""
        scored: list[int] = []
        for key, score in self.scores.items():
            scored += map(score, values[key])
        if scored:
            return self.fold(scored)
        return 0

    def dice_to_underline(self, values: Mapping[str, Sequence[int]]) -> list[tuple[str, int]]:
        """Return the die to underline as this reading's highest or lowest, as its pool's key and its place there.

        The list is empty for a sum or a test, which singles out no die, and if there is only one die to choose from.
        """
        score_by_die: dict[tuple[str, int], int] = {}
        for key, score_of in self.scores.items():
            for place, value in enumerate(values[key]):
                score_by_die[key, place] = score_of(value)
        if self.fold is sum or self.is_test or len(score_by_die) < 2:
            return []
        result = self.of(values)
        tied_dice = [die for die, score in score_by_die.items() if score == result]
        return [tied_dice[0]]
