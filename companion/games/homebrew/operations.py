"""A formula's arithmetic and tests, applied to values that may still depend on how the dice fall."""

import operator
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from companion.dice.notation.text import LARGEST_VALUE
from companion.dice.readings import DieScorer, Readings
from companion.errors import InputError
from companion.games.homebrew.formulas import (
    ADD_ALL,
)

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
OPERATIONS: dict[str, Callable[..., int]] = _TESTS | {
    "+": operator.add,
    ADD_ALL: lambda *numbers: sum(numbers),
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": min,
    "max": max,
    "abs": abs,
    "%": operator.mod,
}


class CompiledFormula(Struct, frozen=True):
    """A formula that has been worked out as far as it can be. ``evaluate`` gives its number for some readings.

    It is never further from 0 than ``bound``. ``reads`` names the readings that it needs; with none it is a constant,
    and ``evaluate({})`` gives it. If it is only a sum over dice, ``summed_scores`` has what a die of each pool adds to
    it.
    """

    evaluate: Callable[[Readings], int]
    bound: int
    reads: frozenset[str] = frozenset()
    summed_scores: Mapping[str, DieScorer] | None = None


def compile_if(test: CompiledFormula, then: CompiledFormula, otherwise: CompiledFormula) -> CompiledFormula:
    """Return the value of an "if" whose test reads the dice. Only the branch that is taken is worked out."""

    def evaluate(readings: Readings) -> int:
        if test.evaluate(readings):
            return then.evaluate(readings)
        return otherwise.evaluate(readings)

    reads = test.reads | then.reads | otherwise.reads
    return CompiledFormula(evaluate, bound=max(then.bound, otherwise.bound), reads=reads)


def constant_value(number: int) -> CompiledFormula:
    """Return a value that is the same however the dice fall."""
    return CompiledFormula(evaluate=lambda _: number, bound=abs(number))


def compile_operation(operation: str, parts: Sequence[CompiledFormula]) -> CompiledFormula:
    """Apply an operation to its parts: now if they read no dice, or else once the dice have fallen."""
    apply = OPERATIONS[operation]
    if operation in ("/", "%"):
        _dividend, divisor = parts
        if divisor.evaluate({}) == 0:  # A divisor never reads the dice, so it is known already.
            raise InputError("this divides by zero. Give the control a higher min, or test it first with if.")
    reads = frozenset[str]().union(*(part.reads for part in parts))
    if reads:
        return CompiledFormula(_deferred(apply, parts), _largest_result(operation, parts), reads)
    operands = [part.evaluate({}) for part in parts]  # Constants need no readings.
    number = apply(*operands)
    checked_size(abs(number))  # This raises if it is too large.
    return constant_value(number)


def _deferred(apply: Callable[..., int], parts: Sequence[CompiledFormula]) -> Callable[[Readings], int]:
    """Return a function that works the parts out from a throw's readings, and passes them to ``apply``."""
    functions = [part.evaluate for part in parts]
    if len(parts) != 2:
        return lambda readings: apply(*[function(readings) for function in functions])
    # Two parts are the usual case. It is spelt out for speed, as it runs for every way that the dice can fall.
    left, right = functions
    if not parts[1].reads:  # As in "hits >= 3".
        constant = right({})
        return lambda readings: apply(left(readings), constant)
    return lambda readings: apply(left(readings), right(readings))


def _largest_result(operation: str, parts: Sequence[CompiledFormula]) -> int:
    """Return how far from 0 an operation's result can be. Raises InputError if that is past the largest number."""
    if operation in _TESTS:  # A test gives 1 or 0.
        return 1
    sizes = [part.bound for part in parts]
    if operation == "*":
        left, right = sizes
        return checked_size(left * right)
    if operation in ("+", "-"):
        return checked_size(sum(sizes))
    return checked_size(max(sizes))  # Such as min, max or a division, which never exceeds its largest part.


def checked_size(bound: int) -> int:
    """Return ``bound`` unchanged. Raises InputError if it is past the largest number allowed."""
    if bound > LARGEST_VALUE:
        raise InputError(f"a number can be at most {LARGEST_VALUE:,}, and this could be more.")
    return bound
