"""A montage test: its limits, how it ends, and the exact chance of each ending."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from companion.engine.outcomes import Outcome

ROUNDS = 2
FAILURE = Outcome("total_failure", "Total failure", "bad")
PARTIAL = Outcome("partial_success", "Partial success", "mixed")
TOTAL_SUCCESS = Outcome("total_success", "Total success", "good")
ENDINGS = (FAILURE, PARTIAL, TOTAL_SUCCESS)
_FOR_FIVE = {"easy": (5, 5), "moderate": (6, 4), "hard": (7, 3)}
DIFFICULTIES = tuple(_FOR_FIVE)


class Limits(Struct, frozen=True):
    successes: int
    failures: int


def limits_of(difficulty: str, heroes: int) -> Limits:
    return Limits(*(max(2, limit + heroes - 5) for limit in _FOR_FIVE[difficulty]))


def ending(limits: Limits, successes: int, failures: int, turns_left: int) -> Outcome | None:
    """None while it goes on."""
    if successes >= limits.successes:
        return TOTAL_SUCCESS
    if failures >= limits.failures or not turns_left:
        return PARTIAL if successes - failures >= 2 else FAILURE
    return None


def ending_odds(limits: Limits, successes: int, failures: int, to_come: Sequence[Fraction]) -> dict[Outcome, Fraction]:
    """``to_come`` is the chance of success of each turn that is left, in order."""
    odds = dict.fromkeys(ENDINGS, Fraction())
    tallies = {(successes, failures): Fraction(1)}
    for turn in range(len(to_come) + 1):
        after: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for (won, lost), chance in tallies.items():
            if ended := ending(limits, won, lost, len(to_come) - turn):
                odds[ended] += chance
            else:
                after[won + 1, lost] += chance * to_come[turn]
                after[won, lost + 1] += chance * (1 - to_come[turn])
        tallies = after
    return odds
