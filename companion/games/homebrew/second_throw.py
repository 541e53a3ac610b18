"""A homebrew's [second_throw]: when one is allowed, and which dice it takes."""

from collections.abc import Sequence

from msgspec import Struct

from companion.dice.named_pool import adds_dice
from companion.dice.readings import Score
from companion.dice.rethrowing import Rethrow
from companion.errors import InputError
from companion.games.homebrew.evaluating import Evaluator
from companion.games.homebrew.file_formulas import FileFormula, error_under_key


class SecondThrowPlan(Struct, frozen=True, kw_only=True):
    """A file's second throw. ``dice`` and ``usually`` are tests of single dice, each for one pool or for all.

    A die that meets any of ``dice`` may be thrown again. With ``most_picked``, the player picks among those.
    """

    label: str
    when: FileFormula  # A test of the first throw, which must hold for a second to be allowed.
    dice: tuple[FileFormula, ...]
    usually: tuple[FileFormula, ...]
    most_picked: int | None

    def rethrow(self, evaluator: Evaluator) -> Rethrow:
        """Return which dice a second throw takes, among the pools that the ``evaluator`` has for its setup.

        Refuses a pool whose dice cannot be told apart well enough to throw some of them again.
        """
        may = _test_by_pool(self.dice, evaluator)  # Whether a die may be thrown again, by its pool's key.
        for pool in evaluator.pools:
            if adds_dice(pool.plain_dice):
                raise InputError(f"second_throw: {pool.term.formula} adds dice as it explodes. Write !! in place of !.")
            player_picks_from_pool = self.most_picked and pool.key in may
            if player_picks_from_pool and not pool.plain_dice:
                raise InputError(f"second_throw.pick: {pool.term.formula} is one number, so it has no dice to pick.")
        return Rethrow(may=may, usual=_test_by_pool(self.usually, evaluator), most_picked=self.most_picked)


def _test_by_pool(formulas: Sequence[FileFormula], evaluator: Evaluator) -> dict[str, Score]:
    """Return a test of one die for each pool that the formulas name. A die passes if it meets any of them."""
    tests_by_pool: dict[str, list[Score]] = {}
    for file_formula in formulas:
        try:
            formulas_test_by_pool = evaluator.tests_of_one_die(file_formula.formula)
        except InputError as error:
            raise error_under_key(file_formula.key, error) from None
        for key, test in formulas_test_by_pool.items():
            tests_by_pool.setdefault(key, []).append(test)
    return {key: _any_of(tests) for key, tests in tests_by_pool.items()}


def _any_of(tests: Sequence[Score]) -> Score:
    """Combine tests of one die into a test that passes if any of them does."""
    return lambda value: any(test(value) for test in tests)
