"""Dice terms: what is thrown and how it adds up. Each gives one value for a throw, and the distribution of all."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from companion.dice.distribution import Distribution

if TYPE_CHECKING:
    from companion.dice.pool import Pool

NATURAL = "natural"  # The reading that all dice give: what they come to, before any modifier.
MOST_FALLS = 50_000
Readings = Mapping[str, int]

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Derived(Struct, frozen=True):
    """A number that is worked out from the readings in ``reads``, in about this many ``steps`` of work."""

    reads: frozenset[str]
    of: Callable[[Readings], int]
    steps: int = 1


class Dice:
    """Whatever one side throws."""

    def pools(self) -> tuple[Pool, ...]:
        """The dice, in the order in which they are thrown."""
        raise NotImplementedError

    def settled(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        """The pools as they stand once every die has been thrown once."""
        return self.pools()

    def distribution(self) -> Distribution:
        """That of the natural reading."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        raise NotImplementedError


class Term(Dice):
    """Dice that come to one value, which is their only reading."""

    def value(self, pools: Iterator[int]) -> int:
        """The term's value, given each pool's."""
        raise NotImplementedError

    def counting(self, pools: Iterator[int]) -> list[bool]:
        """Whether each pool counts towards the value, given each pool's."""
        return [True for _ in zip(self.pools(), pools, strict=False)]

    def written(self, pools: Iterator[str]) -> str:
        """The term as arithmetic, given each pool's text."""
        raise NotImplementedError

    def bounds(self) -> tuple[int, int]:
        """No value lies outside these, though they may not be reached. They cost nothing to find."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        return self.written(pool.notation for pool in self.pools())


@dataclass(frozen=True)
class Constant(Term):
    number: int

    def pools(self) -> tuple[Pool, ...]:
        return ()

    def value(self, pools: Iterator[int]) -> int:
        return self.number

    def written(self, pools: Iterator[str]) -> str:
        return str(self.number)

    def bounds(self) -> tuple[int, int]:
        return self.number, self.number

    def distribution(self) -> Distribution:
        return Distribution({self.number: 1})


@dataclass(frozen=True)
class Wrapped(Term):
    """A term with a minus sign, brackets or a label."""

    inner: Term
    sign: int = 1
    brackets: bool = False
    label: str = ""

    def pools(self) -> tuple[Pool, ...]:
        return self.inner.pools()

    def value(self, pools: Iterator[int]) -> int:
        return self.sign * self.inner.value(pools)

    def counting(self, pools: Iterator[int]) -> list[bool]:
        return self.inner.counting(pools)

    def written(self, pools: Iterator[str]) -> str:
        if self.sign < 0:
            return f"-{_operand(self.inner, pools)}"
        text = self.inner.written(pools)
        return f"({text})" if self.brackets else f"{text} {self.label}"

    def bounds(self) -> tuple[int, int]:
        low, high = sorted(self.sign * end for end in self.inner.bounds())
        return low, high

    def distribution(self) -> Distribution:
        return -self.inner.distribution() if self.sign < 0 else self.inner.distribution()


@dataclass(frozen=True)
class Arithmetic(Term):
    """Division rounds down. Whoever builds one must have made sure that the divisor is never 0."""

    left: Term
    symbol: str
    right: Term

    def pools(self) -> tuple[Pool, ...]:
        return self.left.pools() + self.right.pools()

    def value(self, pools: Iterator[int]) -> int:
        return _OPERATIONS[self.symbol](self.left.value(pools), self.right.value(pools))

    def counting(self, pools: Iterator[int]) -> list[bool]:
        return self.left.counting(pools) + self.right.counting(pools)

    def written(self, pools: Iterator[str]) -> str:
        left = self.left.written(pools) if self.symbol in "+-" else _operand(self.left, pools)
        right = self.right.written(pools) if self.symbol == "+" else _operand(self.right, pools)
        return f"{left} {self.symbol} {right}"

    def bounds(self) -> tuple[int, int]:
        low, high = self.right.bounds()
        rights = [low, high]
        if self.symbol == "/":
            rights = [each for each in (low, high, -1, 1) if each and low <= each <= high]
        corners = [_OPERATIONS[self.symbol](left, right) for left in self.left.bounds() for right in rights]
        return min(corners), max(corners)

    def distribution(self) -> Distribution:
        left, right = self.left.distribution(), self.right.distribution()
        if self.symbol in "+-":
            return left + (right if self.symbol == "+" else -right)
        return left.combine(right, _OPERATIONS[self.symbol])


def _operand(term: Term, pools: Iterator[str]) -> str:
    """A pool's dice are written as a sum, which needs brackets where a single number would not."""
    text = term.written(pools)
    whole = isinstance(term, Arithmetic) or (isinstance(term, Wrapped) and not term.label)
    return text if whole or " + " not in text else f"({text})"
