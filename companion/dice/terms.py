"""Dice terms: what is thrown and how it adds up. Each gives one value for a throw, and the distribution of all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.effort import spend
from companion.dice.keeping import sum_of_best

NEVER = range(0)
_ONE_IN = 10**9


class Term:
    def pools(self) -> tuple[Pool, ...]:
        """The dice, in the order in which they are thrown."""
        raise NotImplementedError

    def value(self, pools: Iterator[int]) -> int:
        """The term's value, given each pool's."""
        raise NotImplementedError

    def written(self, pools: Iterator[str]) -> str:
        """The term as arithmetic, given each pool's text."""
        raise NotImplementedError

    def distribution(self) -> Distribution:
        raise NotImplementedError

    def settled(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        """The pools as they stand once every die has been thrown once."""
        return self.pools()

    @property
    def formula(self) -> str:
        return self.written(pool.notation for pool in self.pools())


@dataclass(frozen=True)
class Keep:
    count: int

    def of(self, rolled: int) -> int:
        return min(self.count, rolled)


@dataclass(frozen=True)
class Pool(Term):
    """Like dice, which explode and are then kept."""

    count: int
    die: Die
    keep: Keep | None = None
    explode_on: range = NEVER
    compound: bool = False
    stop_after: int | None = None
    name: str = ""

    @cached_property
    def explosions(self) -> int:
        """How often one die may explode: its own stop rule, or until the chain's chance is one in a billion."""
        if self.stop_after is not None:
            return self.stop_after
        count = 0
        while self.explode_on and len(self.explode_on) ** count * _ONE_IN > self.die.sides**count:
            count += 1
        return count

    @property
    def notation(self) -> str:
        exploding = "!" if self.explode_on else ""
        keeping = f" keep {self.keep.count}" if self.keep else ""
        return self.name or f"{self.count}{self.die.name}{exploding}{keeping}"

    def pools(self) -> tuple[Pool, ...]:
        return (self,)

    def value(self, pools: Iterator[int]) -> int:
        return next(pools)

    def written(self, pools: Iterator[str]) -> str:
        return next(pools)

    def distribution(self) -> Distribution:
        return _pool_distribution(self)


@lru_cache(maxsize=64)
def _pool_distribution(pool: Pool) -> Distribution:
    one = _one_die(pool)
    if pool.keep is None or pool.keep.of(pool.count) == pool.count:
        return one.repeated(pool.count)
    return sum_of_best(list(one.weights.items())[::-1], pool.count, pool.keep.count)


def _one_die(pool: Pool) -> Distribution:
    weights: Counter[int] = Counter()
    chains = Counter({0: 1})
    for left in range(pool.explosions, -1, -1):
        spend(len(chains) * pool.die.sides * 3)
        unthrown = pool.die.sides**left
        longer: Counter[int] = Counter()
        for value, ways in chains.items():
            for face in pool.die.faces:
                if left and face in pool.explode_on:
                    longer[value + face] += ways
                else:
                    weights[value + face] += ways * unthrown
        chains = longer
    return Distribution(weights)


@dataclass(frozen=True)
class Climb(Term):
    """Plain dice plus one wild die that keeps adding another on its highest face, until the sum reaches a ceiling."""

    base: Pool
    wild: Die
    wild_name: str
    ceiling: int

    def pools(self) -> tuple[Pool, ...]:
        return self.base, Pool(1, self.wild, explode_on=self.wild.top, name=self.wild_name)

    def settled(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        return self.base, self._wild_pool(self._explosions(sum(first_faces[: self.base.count])))

    def value(self, pools: Iterator[int]) -> int:
        return next(pools) + next(pools)

    def written(self, pools: Iterator[str]) -> str:
        return f"{next(pools)} + {next(pools)}"

    def distribution(self) -> Distribution:
        bases: dict[int, dict[int, int]] = {}
        for base, weight in self.base.distribution().weights.items():
            bases.setdefault(self._explosions(base), {})[base] = weight
        return Distribution.mixture(
            (sum(weights.values()), Distribution(weights) + self._wild_pool(explosions).distribution())
            for explosions, weights in bases.items()
        )

    def given_lowest_wild(self) -> Distribution:
        """The sums when the wild die shows its lowest face, and so cannot explode."""
        return self.base.distribution().map(lambda base: base + self.wild.lowest)

    def _explosions(self, base: int) -> int:
        return max(0, (self.ceiling - 1 - base) // self.wild.sides)

    def _wild_pool(self, explosions: int) -> Pool:
        return replace(self.pools()[1], stop_after=explosions)
