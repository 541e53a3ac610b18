"""Works a formula out as far as a setup allows. What is left is a function of readings of the dice."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from companion.dice.die import BLANK, number_in
from companion.dice.named_pool import NamedPool, explodes_into_new_dice
from companion.dice.notation.text import LARGEST_VALUE
from companion.dice.ranking import Ranking, best_dice, highest_set, largest_set, nth_highest
from companion.dice.readings import DerivedNumber, DieScorer, Fold, Reading
from companion.engine.check import TOTAL
from companion.engine.controls import Setup
from companion.errors import InputError
from companion.games.homebrew.formulas import (
    ALL_DICE,
    FIRST,
    FOLDS,
    RANKINGS,
    SECOND_THROW,
    SYMBOLS,
    THROWN_TOTAL,
    FaceValuesByPool,
    Formula,
)
from companion.games.homebrew.operations import (
    OPERATIONS,
    CompiledFormula,
    checked_size,
    compile_if,
    compile_operation,
    constant_value,
)

_DIE = "die"  # The name of the one reading inside a fold: the die that is being looked at.
_FOLDS: dict[str, Fold] = {"count": sum, "sum": sum, "highest": max, "lowest": min, "any": max}


_RANKING_RULES = {"best": best_dice, "nth": nth_highest, "highest_set": highest_set, "largest_set": largest_set}


class Evaluator:
    """Works out formulas for one setup and its pools, none of which is empty.

    ``readings`` collects the readings of the dice that the formulas so far may need. For a second throw, give the
    evaluator of the ``first_throw``. ``carried`` then collects the numbers of that throw which the formulas ask for.
    """

    def __init__(self, setup: Setup, pools: Sequence[NamedPool] = (), first_throw: "Evaluator | None" = None) -> None:
        self._setup = setup
        self.pools = pools
        self._first_throw = first_throw
        self.carried: dict[str, DerivedNumber] = {}
        self._compiled_by_formula: dict[Formula, CompiledFormula] = {}
        self.readings: dict[str, Reading | Ranking] = {}

    def number(self, formula: Formula) -> int:
        """Return the value of a formula that reads no dice."""
        if formula.operation == "control":  # The usual case, as for a pool's size, needs no working out.
            return int(self._setup[str(formula.argument)])
        return int(self._value(formula).evaluate({}))

    def derived(self, formula: Formula) -> DerivedNumber:
        """Return the means to work a formula out, as a whole number, from the readings of any throw."""
        compiled = self._value(formula)
        evaluate = compiled.evaluate
        is_sum_over_dice = compiled.summed_scores is not None
        if is_sum_over_dice:  # It is a whole number already, which saves a call for every throw.
            return DerivedNumber(reads=compiled.reads, evaluate=evaluate, cost=formula.size)
        # A test gives True or False, which ``int`` turns into 1 or 0.
        return DerivedNumber(reads=compiled.reads, evaluate=lambda readings: int(evaluate(readings)), cost=formula.size)

    def tests_of_one_die(self, formula: Formula) -> dict[str, DieScorer]:
        """Return a test such as ``red < 6`` as a function of one die's value, for each pool that it speaks of.

        If the formula is only a pool's name, such as ``red``, every die of that pool passes the test.
        """
        tests = {}
        for pool in self.pools:
            speaks_of_pool = pool.key in formula.pools or ALL_DICE in formula.pools
            if not speaks_of_pool:
                continue
            if formula.operation == "die":  # The formula is only the pool's name.
                tests[pool.key] = _as_score(constant_value(1))
            else:
                tests[pool.key] = _as_score(self._value(formula, pool))
        return tests

    def _value(self, formula: Formula, pool: NamedPool | None = None) -> CompiledFormula:
        """Compile a formula into a function of the dice's readings, remembering the result if it can.

        With a ``pool``, the formula is about one of that pool's dice.
        """
        if formula.pools:  # Its value differs from pool to pool, so it cannot be remembered by the formula alone.
            return self._node_value(formula, pool)
        if formula not in self._compiled_by_formula:
            self._compiled_by_formula[formula] = self._node_value(formula, pool=None)
        return self._compiled_by_formula[formula]

    def _node_value(self, formula: Formula, pool: NamedPool | None) -> CompiledFormula:
        """Compile a formula to a constant or a function of the dice. With a ``pool``, it is about one of its dice."""
        operation = formula.operation
        if operation == "number":
            return constant_value(int(formula.argument))
        if operation == "control":
            control_key = str(formula.argument)
            return constant_value(int(self._setup[control_key]))
        if operation == THROWN_TOTAL:
            return CompiledFormula(evaluate=itemgetter(TOTAL), bound=LARGEST_VALUE, reads=frozenset([TOTAL]))
        if operation == "is":  # Whether a choice is set to one option, as in position == 'risky'.
            choice_key = str(formula.parts[0].argument)
            option_id = formula.argument
            return constant_value(self._setup[choice_key] == option_id)
        if operation == "die":
            assert pool
            return _number_on_die(pool)
        return self._compound_value(formula, pool)

    def _compound_value(self, formula: Formula, pool: NamedPool | None) -> CompiledFormula:
        """Work out a node that reads whole pools, depends on which throw this is, or applies an operator."""
        if formula.operation in FOLDS:
            return self._fold_value(formula)
        if formula.operation == SYMBOLS:
            return self._symbols_value(formula.face_values_by_pool)
        if formula.operation in RANKINGS:
            return self._ranking_value(formula)
        if formula.operation == SECOND_THROW:
            is_second_throw = self._first_throw is not None  # Only a second throw's evaluator is given the first's.
            return constant_value(is_second_throw)
        if formula.operation == FIRST:
            return self._on_first_throw(formula.parts[0])
        return self._operator_value(formula, pool)

    def _symbols_value(self, worths: FaceValuesByPool) -> CompiledFormula:
        """Work out what some symbols add up to over all the dice. ``worths`` says what each pool's faces add."""
        scoring_by_pool = _scoring_of_symbols(worths)
        scores = {}
        bound = 0  # How far from 0 the result can be.
        for pool in self.pools:
            if pool.key in scoring_by_pool:
                worth_of_face, most_per_die = scoring_by_pool[pool.key]
                scores[pool.key] = worth_of_face
                bound += most_per_die * pool.starting_dice_count
        return self._add_reading(Reading(sum, scores), bound)

    def _ranking_value(self, formula: Formula) -> CompiledFormula:
        """Work out a function that looks at dice in order, such as best(dice, 2).

        Its first argument says which dice take part, and the second, its *size*, how many of them it wants.
        """
        which_dice, *sizes = formula.parts
        size = 1  # For largest_set, which has none.
        if sizes:
            size = self.number(sizes[0])
        test_by_pool = self.tests_of_one_die(which_dice)  # Each test says whether a die of that pool takes part.
        if size < 1 or not test_by_pool:
            return constant_value(0)
        numbers = {}  # By a pool's key, a function that gives the number on one of its dice.
        bound = 0  # How far from 0 the result can be.
        for pool in self.pools:
            if pool.key in test_by_pool:
                _refuse_unless_rankable(pool, formula.operation)
                shown = _number_on_die(pool)
                numbers[pool.key] = _as_score(shown)
                most_per_die = max(1, shown.bound)  # For largest_set, even a die that shows 0 counts as 1.
                bound += most_per_die * pool.most_dice
        ranking = Ranking(
            rule=_RANKING_RULES[formula.operation], size=size, number_of_by_pool=numbers, takes_part=test_by_pool
        )
        return self._add_reading(ranking, bound)

    def _on_first_throw(self, formula: Formula) -> CompiledFormula:
        """Work out first(…), which is what a formula came to on the first throw.

        During the first throw, that is simply the formula. During the second those dice are gone, so the formula is
        noted in ``carried``, and its number is later looked up like a reading.
        """
        if self._first_throw is None:  # There is no earlier throw, so this is the first.
            return self._value(formula)
        name = f"first {len(self.carried)}"
        self.carried[name] = self._first_throw.derived(formula)
        bound = self._first_throw._value(formula).bound
        return CompiledFormula(evaluate=itemgetter(name), bound=bound, reads=frozenset([name]))

    def _operator_value(self, formula: Formula, pool: NamedPool | None) -> CompiledFormula:
        """Work out an operator or a function. A branch that the setup rules out is skipped, so it may divide by 0."""
        operation = formula.operation
        first = self._value(formula.parts[0], pool)
        first_is_constant = not first.reads
        if first_is_constant and (settled := self._settled_by_constant(formula, first, pool)):
            return settled
        parts = [first, *(self._value(part, pool) for part in formula.parts[1:])]
        if operation == "if":
            return compile_if(*parts)
        if operation in ("+", "-"):
            left, right = parts
            if left.summed_scores is not None and right.summed_scores is not None:
                # Two sums over dice, as in "successes - failures", become one sum of each die's net score. One reading
                # in the place of two leaves far fewer cases for the odds to go through.
                scores = _combined_scores(OPERATIONS[operation], left.summed_scores, right.summed_scores)
                return self._add_reading(Reading(sum, scores), left.bound + right.bound)
        return compile_operation(operation, parts)

    def _settled_by_constant(
        self, formula: Formula, first: CompiledFormula, pool: NamedPool | None
    ) -> CompiledFormula | None:
        """Return the value of an "if", "or" or "and" that its constant ``first`` part settles, or else None."""
        holds = first.evaluate({})  # A constant needs no readings.
        if formula.operation == "if":
            _test, then, otherwise = formula.parts
            if holds:
                return self._value(then, pool)
            return self._value(otherwise, pool)
        if formula.operation == "or" and holds:
            return constant_value(1)
        if formula.operation == "and" and not holds:
            return constant_value(0)
        return None

    def _fold_value(self, formula: Formula) -> CompiledFormula:
        """Work out a function of whole pools, such as count(dice >= 5).

        Each die gets a score, here 1 or 0. The *fold*, which is sum, max or min, combines the scores into one reading.
        """
        fold = _FOLDS[formula.operation]
        pool_name = formula.argument
        pools = [pool for pool in self.pools if pool_name in (pool.key, ALL_DICE)]
        if not pools:  # The pool has no dice in this setup.
            return constant_value(0)
        score_by_pool = {}
        bound = 0  # How far from 0 the result can be.
        for pool in pools:
            die_score = self._score_of_one_die(formula, pool)
            if fold is sum:
                if die_score.bound == 0:
                    continue  # These dice add nothing.
                bound += die_score.bound * pool.most_dice
            else:  # The result is a single die's score. Allowing for one die from every pool is a safe overestimate.
                bound += die_score.bound
            score_by_pool[pool.key] = _as_score(die_score)
        return self._add_reading(Reading(fold, score_by_pool, is_test=formula.operation == "any"), bound)

    def _score_of_one_die(self, formula: Formula, pool: NamedPool) -> CompiledFormula:
        """Work out what one die of a pool scores in a function over the pool's dice, such as count(…) or sum(…).

        In count(dice >= 5), a die scores 1 for a 5 or more, and otherwise 0.
        """
        (argument,) = formula.parts
        argument_is_pool_name = argument.operation == "die"  # As in sum(dice), but not count(dice >= 5).
        # Dice such as "2d6 + 1" give only their total, which can be summed but cannot be read die by die.
        is_plain_sum = formula.operation == "sum" and argument_is_pool_name
        if not (pool.is_read_die_by_die or is_plain_sum):
            advice = f"Write {pool.key} by itself, or make it plain dice"
            raise InputError(f"{pool.term.formula} is one number, so {formula.operation}(…) cannot read it. {advice}.")
        value = self._value(argument, pool)
        if formula.operation not in ("any", "count"):
            return value
        # Under any(…) and count(…), a die scores 1 or 0. With no test, as in count(dice), every die scores 1.
        if argument_is_pool_name:
            return constant_value(1)
        return compile_operation("!=", [value, constant_value(0)])

    def _add_reading(self, reading: Reading | Ranking, bound: int) -> CompiledFormula:
        """Add a reading to ``self.readings``, and return a compiled formula that looks up its number in a throw.

        That number is never further from 0 than ``bound``.
        """
        name = str(len(self.readings))  # Readings are named "0", "1" and so on.
        self.readings[name] = reading
        summed_scores = None  # A sum keeps its scores, so that adding or subtracting two sums can make one reading.
        if isinstance(reading, Reading) and reading.fold is sum:
            summed_scores = reading.scores
        return CompiledFormula(
            evaluate=itemgetter(name), bound=checked_size(bound), reads=frozenset([name]), summed_scores=summed_scores
        )


def _refuse_unless_rankable(pool: NamedPool, function: str) -> None:
    """Refuse a pool whose dice cannot be put in order: it has symbols, is one number, or can gain more dice."""
    dice = pool.plain_dice
    has_symbols = dice and any(mark != BLANK and number_in(mark) is None for mark in dice.die.marks)
    if has_symbols:
        raise InputError(f"{function}(…) reads numbers, and {pool.key} has symbols. Count those by their names.")
    if not pool.is_read_die_by_die:
        raise InputError(f"{pool.term.formula} is one number, so {function}(…) cannot read it. Make it plain dice.")
    if explodes_into_new_dice(dice):
        raise InputError(f"{pool.term.formula} adds dice as it explodes, so {function}(…) cannot read it. Write !!.")


def _as_score(one_die: CompiledFormula) -> DieScorer:
    """Return a function that takes what a die shows, and works out ``one_die``, a formula about that die alone."""
    return lambda shown: int(one_die.evaluate({_DIE: shown}))


def _number_on_die(pool: NamedPool) -> CompiledFormula:
    """Return a formula for the number that one of a pool's dice shows. A marked face with no number counts as 0."""
    if not (pool.plain_dice and pool.plain_dice.die.marks):
        return CompiledFormula(evaluate=itemgetter(_DIE), bound=pool.largest_value, reads=frozenset([_DIE]))
    numbers = [number_in(mark) or 0 for mark in pool.plain_dice.die.marks]
    furthest_from_zero = max(map(abs, numbers))
    # A marked die's value is the place of its face, counted from 1.
    return CompiledFormula(
        evaluate=lambda readings: numbers[readings[_DIE] - 1], bound=furthest_from_zero, reads=frozenset([_DIE])
    )


@lru_cache(maxsize=256)
def _scoring_of_symbols(worths: FaceValuesByPool) -> dict[str, tuple[DieScorer, int]]:
    """Return how to score each pool's dice, by the pool's key, when a formula adds up some symbols.

    ``worths`` pairs each pool's key with what each of its faces adds. A pool whose faces all add 0 is left out.
    Each pool gets a pair: a function from a face, counted from 1, to what it adds; and how far from 0 that can be.
    """
    scoring_by_pool: dict[str, tuple[DieScorer, int]] = {}
    for pool_key, worth_of_each_face in worths:
        if any(worth_of_each_face):
            worth_by_face = dict(enumerate(worth_of_each_face, start=1))
            score_of_face = worth_by_face.__getitem__
            furthest_from_zero = max(map(abs, worth_of_each_face))
            scoring_by_pool[pool_key] = (score_of_face, furthest_from_zero)
    return scoring_by_pool


def _combined_scores(
    operation: Callable[[int, int], int], left: Mapping[str, DieScorer], right: Mapping[str, DieScorer]
) -> dict[str, DieScorer]:
    """Add or subtract two sums over dice, by combining the scores of each pool."""

    def combined_score(pool_key: str) -> DieScorer:
        left_score = left.get(pool_key, lambda _: 0)
        right_score = right[pool_key]
        return lambda value: operation(left_score(value), right_score(value))

    scores = dict(left)  # A pool that is only on the left keeps its score.
    for pool_key in right:
        scores[pool_key] = combined_score(pool_key)
    return scores
