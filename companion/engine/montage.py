"""What a game with montages declares, and the exact chance of each ending.

In a montage the heroes take turns to make tests, until they reach a number of successes or of failures.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from companion.engine.controls import Setup
from companion.engine.outcomes import Outcome


class MontageLimits(Struct, frozen=True):
    """How many successes, or how many failures, end a montage."""

    successes: int
    failures: int


class MontageRules(ABC):
    rounds: int
    difficulties: tuple[str, ...]
    endings: tuple[Outcome, ...]  # From worst to best.
    plain_test_values: Setup  # The values that make a standard move a test that counts.
    estimate_note: str  # How the turns to come are estimated, in words.

    @abstractmethod
    def refusal(self, house_rules: Setup) -> str:
        """Say why no montage can be started under these rules. Empty if one can."""

    @abstractmethod
    def limits(self, difficulty: str, heroes: int) -> MontageLimits:
        """Return how many successes, and how many failures, end a montage for this many heroes."""

    @abstractmethod
    def ending(self, limits: MontageLimits, successes: int, failures: int, turns_left: int) -> Outcome | None:
        """Return how the montage has ended, or None while it goes on."""

    @abstractmethod
    def counts_as_turn(self, setup: Setup) -> bool:
        """Return whether a roll with this setup counts as a hero's turn in the montage."""

    def ending_odds(
        self, limits: MontageLimits, successes: int, failures: int, to_come: Sequence[Fraction]
    ) -> dict[Outcome, Fraction]:
        """Return the chance of each ending, given the ``successes`` and ``failures`` so far.

        ``to_come`` has an item for each turn that is left, in order: the chance that its test succeeds.
        """
        odds = dict.fromkeys(self.endings, Fraction())
        chance_by_score = {(successes, failures): Fraction(1)}  # Only the scores at which the montage may go on.
        # The extra pass has no turns left, so every score that is still open ends in it.
        for turn in range(len(to_come) + 1):
            after_turn: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
            turns_left = len(to_come) - turn
            for (won, lost), chance in chance_by_score.items():
                if ending := self.ending(limits, won, lost, turns_left):
                    odds[ending] += chance
                else:
                    chance_of_success = to_come[turn]
                    after_turn[won + 1, lost] += chance * chance_of_success
                    after_turn[won, lost + 1] += chance * (1 - chance_of_success)
            chance_by_score = after_turn
        return odds
