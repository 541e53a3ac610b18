"""How the rows of a study are counted: "exactly", "at least" or "at most"."""

from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from itertools import accumulate


class Counting(Enum):
    """Whether a row of totals or outcomes has its own chance, or counts those above or below it too."""

    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"

    @property
    def in_title(self) -> str:
        """The words to add to a chart's title, such as ", at least". There are none for a row's own chance."""
        if self is Counting.EXACTLY:
            return ""
        return f", {self.value}"

    def row_figures(self, chances: Sequence[Fraction]) -> list[Fraction]:
        """Return the figure for each row, given each row's own chance from the lowest up.

        Chances of 1/4, 1/2 and 1/4 give 1, 3/4 and 1/4 for "at least".
        """
        if self is Counting.AT_MOST:
            return list(accumulate(chances))
        if self is Counting.AT_LEAST:
            chances_of_a_lower_row = accumulate(chances[:-1], initial=Fraction())
            return [1 - chance_of_lower for chance_of_lower in chances_of_a_lower_row]
        return list(chances)
