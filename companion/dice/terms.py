"""The terms that join pools into an expression: constants, signs and arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from companion.dice.distribution import Distribution
from companion.dice.pool import Pool, Term

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


@dataclass(frozen=True)
class Constant(Term):
    """A plain number in an expression, such as the 3 in 2d6+3. It has no dice."""

    number: int

    def pools(self) -> tuple[Pool, ...]:
        return ()

    def value(self, pool_values: Iterator[int]) -> int:
        return self.number

    def written(self, pool_texts: Iterator[str]) -> str:
        return str(self.number)

    def bounds(self) -> tuple[int, int]:
        return self.number, self.number

    def distribution(self) -> Distribution:
        return Distribution({self.number: 1})


@dataclass(frozen=True)
class Wrapped(Term):
    """A term with exactly one of: a minus sign, which is a ``sign`` of -1; brackets; or a label."""

    inner: Term
    sign: int = 1
    brackets: bool = False
    label: str = ""

    def pools(self) -> tuple[Pool, ...]:
        return self.inner.pools()

    def value(self, pool_values: Iterator[int]) -> int:
        return self.sign * self.inner.value(pool_values)

    def which_pools_count(self, pool_values: Iterator[int]) -> list[bool]:
        """Return whether each pool counts. A sign, brackets or a label drop no dice, so the inner term decides."""
        return self.inner.which_pools_count(pool_values)

    def written(self, pool_texts: Iterator[str]) -> str:
        """Return the inner term with what wraps it: "-2d6", "(2d6)" or "2d6 [fire]"."""
        if self.sign < 0:
            return f"-{_operand_text(self.inner, pool_texts)}"
        text = self.inner.written(pool_texts)
        if self.brackets:
            return f"({text})"
        return f"{text} {self.label}"

    def bounds(self) -> tuple[int, int]:
        """Return the inner term's bounds. A minus sign negates them, which also swaps them."""
        low, high = sorted(self.sign * end for end in self.inner.bounds())
        return low, high

    def distribution(self) -> Distribution:
        if self.sign < 0:
            return -self.inner.distribution()
        return self.inner.distribution()


@dataclass(frozen=True)
class Arithmetic(Term):
    """Two terms and an operator. Division rounds down, and the caller must rule out a divisor of 0."""

    left: Term
    symbol: str
    right: Term

    def pools(self) -> tuple[Pool, ...]:
        return self.left.pools() + self.right.pools()

    def value(self, pool_values: Iterator[int]) -> int:
        """Return the result of the operation. The left side takes its pools' values first, and then the right."""
        left = self.left.value(pool_values)
        right = self.right.value(pool_values)
        return _OPERATIONS[self.symbol](left, right)

    def which_pools_count(self, pool_values: Iterator[int]) -> list[bool]:
        """Return whether each pool counts towards the value: those of the left side, and then those of the right."""
        return self.left.which_pools_count(pool_values) + self.right.which_pools_count(pool_values)

    def written(self, pool_texts: Iterator[str]) -> str:
        """Return the two sides with the symbol between them.

        A thrown pool is written as a sum, so it may need brackets: 2d6*2 gives "(3 + 4) * 2", and 10-2d6 gives
        "10 - (3 + 4)". It needs none on either side of a plus, or to the left of a minus.
        """
        if self.symbol in ("+", "-"):
            left = self.left.written(pool_texts)
        else:
            left = _operand_text(self.left, pool_texts)
        if self.symbol == "+":
            right = self.right.written(pool_texts)
        else:
            right = _operand_text(self.right, pool_texts)
        return f"{left} {self.symbol} {right}"

    def bounds(self) -> tuple[int, int]:
        """Return the least and the greatest result of the operation on the extreme values of the two sides."""
        low, high = self.right.bounds()
        right_extremes = [low, high]
        if self.symbol == "/":
            # A quotient is most extreme at the ends of the divisor's range, or at the divisors nearest to 0.
            right_extremes = [divisor for divisor in (low, high, -1, 1) if divisor != 0 and low <= divisor <= high]
        operation = _OPERATIONS[self.symbol]
        results = []
        for left in self.left.bounds():
            results += [operation(left, right) for right in right_extremes]
        return min(results), max(results)

    def distribution(self) -> Distribution:
        left, right = self.left.distribution(), self.right.distribution()
        if self.symbol == "+":
            return left + right
        if self.symbol == "-":
            return left - right
        return left.combine(right, _OPERATIONS[self.symbol])


def _operand_text(term: Term, pool_texts: Iterator[str]) -> str:
    """Return a term's text for use beside a minus, times or divide sign, in brackets if it would be misread.

    ``pool_texts`` yields the text for each pool, in order. A thrown pool is written as a sum, so 2d6*2 must become
    "(3 + 4) * 2".
    """
    text = term.written(pool_texts)
    # Arithmetic, a minus sign and brackets were typed that way, so they already have any brackets that they need.
    is_negated_or_bracketed = isinstance(term, Wrapped) and (term.sign < 0 or term.brackets)
    is_already_clear = isinstance(term, Arithmetic) or is_negated_or_bracketed
    is_written_as_sum = " + " in text
    if is_written_as_sum and not is_already_clear:
        return f"({text})"
    return text
