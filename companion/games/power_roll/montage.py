"""Draw Steel's montage tests: their limits, and how they end."""

from types import MappingProxyType

from companion.engine.controls import Setup
from companion.engine.montage import MontageLimits, MontageRules
from companion.engine.outcomes import Outcome
from companion.games.power_roll.controls import IN_DRAW_STEEL, is_test_by

_TOTAL_FAILURE = Outcome(id="total_failure", label="Total failure", tone="bad")
_PARTIAL_SUCCESS = Outcome(id="partial_success", label="Partial success", tone="mixed")
_TOTAL_SUCCESS = Outcome(id="total_success", label="Total success", tone="good")
_LOWEST_LIMIT = 2
_LEAD_FOR_PARTIAL_SUCCESS = 2
_LIMITS_FOR_FIVE = {
    "easy": MontageLimits(successes=5, failures=5),
    "moderate": MontageLimits(successes=6, failures=4),
    "hard": MontageLimits(successes=7, failures=3),
}


class DrawSteelMontage(MontageRules):
    rounds = 2
    difficulties = tuple(_LIMITS_FOR_FIVE)
    endings = (_TOTAL_FAILURE, _PARTIAL_SUCCESS, _TOTAL_SUCCESS)
    plain_test_values = MappingProxyType({"edition": "released", "test_by": "alone"})
    estimate_note = (
        "This assumes the test as you have set it up, and then each hero’s best characteristic, with "
        "no skill, at the difficulty now chosen."
    )

    def refusal(self, house_rules: Setup) -> str:
        """Return why no montage can be started under these house rules, or "" if one can."""
        if IN_DRAW_STEEL.holds(house_rules):
            return ""
        return "A montage needs Draw Steel rules. Choose them under File > Campaign settings."

    def limits(self, difficulty: str, heroes: int) -> MontageLimits:
        """Return how many successes, and how many failures, end a montage for this many heroes.

        The rules give both for five heroes. Each hero more or fewer moves both by one, to no less than 2.
        """
        for_five = _LIMITS_FOR_FIVE[difficulty]
        extra_heroes = heroes - 5
        return MontageLimits(
            successes=max(_LOWEST_LIMIT, for_five.successes + extra_heroes),
            failures=max(_LOWEST_LIMIT, for_five.failures + extra_heroes),
        )

    def ending(self, limits: MontageLimits, successes: int, failures: int, turns_left: int) -> Outcome | None:
        """Return how the montage has ended, or None while it goes on.

        Reaching the limit of successes is a total success. At the limit of failures, or with no turns left, it is a
        partial success if successes lead by two or more, and otherwise a total failure.
        """
        if successes >= limits.successes:
            return _TOTAL_SUCCESS
        goes_on = failures < limits.failures and turns_left
        if goes_on:
            return None
        if successes - failures >= _LEAD_FOR_PARTIAL_SUCCESS:
            return _PARTIAL_SUCCESS
        return _TOTAL_FAILURE

    def counts_as_turn(self, setup: Setup) -> bool:
        """Return whether a roll counts as a hero's turn in the montage. Only a test that is made alone does."""
        return is_test_by(setup, "alone")
