"""A homebrew's [second_throw]: when one is allowed, and which dice it takes."""

from collections.abc import Sequence

from msgspec import Struct

from companion.dice.named_pool import explodes_into_new_dice
from companion.dice.readings import DieScorer
from companion.dice.rethrowing import Rethrow
from companion.errors import InputError
from companion.games.homebrew.evaluating import Evaluator
from companion.games.homebrew.file_formulas import FileFormula, error_under_key


class SecondThrowPlan(Struct, frozen=True, kw_only=True):
    """A file's second throw. Its tests are of single dice, each for one pool or for all.

    A die that meets any of ``may_rethrow_tests`` may be thrown again. With ``most_picked``, the player picks among
    those.
    """

    label: str
    allowed_when: FileFormula  # A test of the first throw, which must hold for a second to be allowed.
    may_rethrow_tests: tuple[FileFormula, ...]
    usually_rethrown_tests: tuple[FileFormula, ...]
    most_picked: int | None

    def rethrow_rule(self, evaluator: Evaluator) -> Rethrow:
        """Return which dice a second throw takes, among the pools that the ``evaluator`` has for its setup.

        Refuses a pool whose explosions add dice. Also refuses to let the player pick from a pool that gives one number
        instead of plain dice, such as 4d6kh3.
        """
        may_rethrow_by_pool = _test_by_pool(self.may_rethrow_tests, evaluator)
        for pool in evaluator.pools:
            if explodes_into_new_dice(pool.plain_dice):
                raise InputError(f"second_throw: {pool.term.formula} adds dice as it explodes. Write !! in place of !.")
            player_picks_from_pool = self.most_picked and pool.key in may_rethrow_by_pool
            if player_picks_from_pool and not pool.plain_dice:
                raise InputError(f"second_throw.pick: {pool.term.formula} is one number, so it has no dice to pick.")
        usually_rethrown_by_pool = _test_by_pool(self.usually_rethrown_tests, evaluator)
        return Rethrow(
            may_rethrow=may_rethrow_by_pool, usually_rethrown=usually_rethrown_by_pool, most_picked=self.most_picked
        )


def _test_by_pool(formulas: Sequence[FileFormula], evaluator: Evaluator) -> dict[str, DieScorer]:
    """Turn formulas such as ``red < 6`` into one test of a die for each pool that they name, by the pool's key.

    A die passes if it meets any of the formulas about its pool.
    """
    tests_by_pool: dict[str, list[DieScorer]] = {}
    for file_formula in formulas:
        try:
            new_tests = evaluator.tests_of_one_die(file_formula.formula)
        except InputError as error:
            raise error_under_key(file_formula.key, error) from None
        for pool_key, test in new_tests.items():
            tests_by_pool.setdefault(pool_key, []).append(test)
    return {pool_key: _any_of(tests) for pool_key, tests in tests_by_pool.items()}


def _any_of(tests: Sequence[DieScorer]) -> DieScorer:
    """Combine tests of one die into a test that passes if any of them does."""
    return lambda value: any(test(value) for test in tests)
