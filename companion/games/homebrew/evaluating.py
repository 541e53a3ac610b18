"""Works a formula out as far as a setup allows. What is left is a function of readings of the dice."""

import operator
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

from msgspec import Struct

from companion.dice.die import number_in
from companion.dice.named_pools import Fold, NamedPool, Reading, Score
from companion.dice.notation.grammar import LARGEST
from companion.dice.readings import Derived, Readings
from companion.engine.check import TOTAL
from companion.engine.controls import Setup
from companion.errors import InputError
from companion.games.homebrew.formulas import ADD_ALL, ALL_DICE, FOLDS, THROWN_TOTAL, Formula

_DIE = "die"
_FOLDS: dict[str, Fold] = {"count": sum, "sum": sum, "highest": max, "lowest": min, "any": max}
_TESTS: dict[str, Callable[..., int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": lambda one, other: bool(one and other),
    "or": lambda one, other: bool(one or other),
    "not": operator.not_,
}
_OPERATIONS: dict[str, Callable[..., int]] = _TESTS | {
    "+": operator.add,
    ADD_ALL: lambda *numbers: sum(numbers),
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": min,
    "max": max,
    "abs": abs,
    "if": lambda test, then, otherwise: then if test else otherwise,
}


class _Value(Struct, frozen=True):
    """It is never further from 0 than ``most``. If it is only a sum over dice, ``summed`` has each pool's scores."""

    of: Callable[[Readings], int]
    most: int
    reads: frozenset[str] = frozenset()
    summed: Mapping[str, Score] | None = None


class Evaluator:
    """``readings`` collects those that the formulas given so far may need. ``pools`` has none that is empty."""

    def __init__(self, setup: Setup, pools: Sequence[NamedPool] = ()) -> None:
        self._setup, self._pools = setup, pools
        self._known: dict[Formula, _Value] = {}
        self.readings: dict[str, Reading] = {}

    def number(self, formula: Formula) -> int:
        """Return the value of a formula that reads no dice."""
        return int(self._value(formula).of({}))

    def derived(self, formula: Formula) -> Derived:
        value = self._value(formula)
        of = value.of
        return Derived(value.reads, lambda readings: int(of(readings)), formula.size)

    def _value(self, formula: Formula, pool: NamedPool | None = None) -> _Value:
        """With a ``pool``, it is about one die of that pool."""
        if formula.pools:
            return self._worked_out(formula, pool)
        if formula not in self._known:
            self._known[formula] = self._worked_out(formula, None)
        return self._known[formula]

    def _worked_out(self, formula: Formula, pool: NamedPool | None) -> _Value:
        operation, about = formula.operation, formula.about
        if operation in ("number", "control"):
            return _constant(int(self._setup[str(about)] if operation == "control" else about))
        if operation == THROWN_TOTAL:
            return _Value(itemgetter(TOTAL), LARGEST, frozenset([TOTAL]))
        if operation == "is":
            return _constant(self._setup[str(formula.parts[0].about)] == about)
        if operation in ("die", "symbol"):
            assert pool
            return _face(pool, str(about) if operation == "symbol" else "")
        if operation in FOLDS:
            return self._folded(formula)
        first = self._value(formula.parts[0], pool)
        # What the setup has settled is not looked at further, so a test can guard a division.
        if operation == "if" and not first.reads:
            return self._value(formula.parts[1 if first.of({}) else 2], pool)
        if operation in ("and", "or") and not first.reads and bool(first.of({})) == (operation == "or"):
            return _constant(operation == "or")
        parts = [first, *(self._value(part, pool) for part in formula.parts[1:])]
        if operation in ("+", "-") and first.summed is not None and parts[1].summed is not None:
            # One reading in the place of two leaves far fewer ways for the dice to fall.
            scores = _merged(_OPERATIONS[operation], first.summed, parts[1].summed)
            return self._reading(sum, scores, first.most + parts[1].most)
        return _applied(operation, parts)

    def _folded(self, formula: Formula) -> _Value:
        (inner,), fold = formula.parts, _FOLDS[formula.operation]
        pools = [pool for pool in self._pools if formula.about in (pool.key, ALL_DICE)]
        scores, most = {}, 0
        for pool in pools:
            if not pool.die_by_die and (formula.operation, inner.operation) not in (("sum", "die"), ("sum", "symbol")):
                cure = f"Write {pool.key} by itself, or make it plain dice"
                raise InputError(
                    f"{pool.term.formula} is one number, so {formula.operation}(…) cannot read it. {cure}."
                )
            one = self._value(inner, pool)
            if formula.operation in ("any", "count"):
                if inner.operation != "die":
                    one = _applied("!=", [one, _constant(0)])
                else:
                    one = _constant(1)
            if fold is sum and not one.most:
                continue  # Such as dice that lack the symbol.
            scores[pool.key] = _score(one)
            most += one.most * (pool.most_dice if fold is sum else 1)
        if pools:
            return self._reading(fold, scores, most)
        return _constant(0)

    def _reading(self, fold: Fold, scores: Mapping[str, Score], most: int) -> _Value:
        name = str(len(self.readings))
        self.readings[name] = Reading(fold, scores)
        return _Value(itemgetter(name), _bounded(most), frozenset([name]), scores if fold is sum else None)


def _constant(number: int) -> _Value:
    return _Value(lambda _: number, abs(number))


def _score(one: _Value) -> Score:
    return lambda value: int(one.of({_DIE: value}))


def _face(pool: NamedPool, symbol: str) -> _Value:
    """Return the number on one die, or how many of a symbol it shows."""
    if pool.plain:
        marks = pool.plain.die.marks
    else:
        marks = ()
    if symbol and symbol not in "".join(marks):
        return _constant(0)
    if not marks:
        return _Value(itemgetter(_DIE), pool.most_value, frozenset([_DIE]))
    numbers = [mark.count(symbol) if symbol else number_in(mark) or 0 for mark in marks]
    return _Value(lambda readings: numbers[readings[_DIE] - 1], max(map(abs, numbers)), frozenset([_DIE]))


def _merged(
    operation: Callable[[int, int], int], left: Mapping[str, Score], right: Mapping[str, Score]
) -> dict[str, Score]:
    def both(key: str) -> Score:
        one, other = left.get(key, lambda _: 0), right[key]
        return lambda value: operation(one(value), other(value))

    return {**left, **{key: both(key) for key in right}}


def _applied(operation: str, parts: Sequence[_Value]) -> _Value:
    apply, functions = _OPERATIONS[operation], [part.of for part in parts]
    if operation == "/" and not parts[1].of({}):
        raise InputError("this divides by zero. Give the control a higher min, or test it first with if.")
    reads = frozenset[str]().union(*(part.reads for part in parts))
    if not reads:
        number = apply(*(function({}) for function in functions))
        _bounded(abs(number))
        return _constant(number)
    sizes = [part.most for part in parts]
    if operation == "*":
        most = sizes[0] * sizes[1]
    elif operation in ("+", "-"):
        most = sum(sizes)
    else:
        most = max(sizes)
    if operation in _TESTS:
        most = 1
    else:
        most = _bounded(most)
    if len(functions) == 2:
        one, other = functions
        return _Value(lambda readings: apply(one(readings), other(readings)), most, reads)
    return _Value(lambda readings: apply(*[function(readings) for function in functions]), most, reads)


def _bounded(most: int) -> int:
    if most > LARGEST:
        raise InputError(f"a number can be at most {LARGEST:,}, and this could be more.")
    return most
