"""Dice that explode only until their sum is high enough."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.pool import Pool
from companion.dice.terms import Term
from companion.dice.work_budget import spend


@dataclass(frozen=True)
class CappedExplosion(Term):
    """Plain dice plus one wild die that keeps adding another on its highest face, until the sum reaches a ceiling."""

    base: Pool
    wild: Die
    wild_name: str
    ceiling: int

    def pools(self) -> tuple[Pool, ...]:
        return self.base, Pool(1, self.wild, explode_on=self.wild.top, name=self.wild_name)

    def settled(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        return self.base, self._wild_pool(self.explosions(sum(first_faces[: self.base.count])))

    def value(self, pools: Iterator[int]) -> int:
        return next(pools) + next(pools)

    def written(self, pools: Iterator[str]) -> str:
        return f"{next(pools)} + {next(pools)}"

    def bounds(self) -> tuple[int, int]:
        low, high = self.base.bounds()
        return low + self.wild.lowest, max(high, self.ceiling) + self.wild.sides

    @lru_cache(maxsize=64)  # noqa: B019 - it is a small frozen value, so holding on to it costs nothing.
    def distribution(self) -> Distribution:
        bases: dict[int, dict[int, int]] = {}
        for base, weight in self.base.distribution().weights.items():
            bases.setdefault(self.explosions(base), {})[base] = weight
        return Distribution.mixture(
            (sum(weights.values()), Distribution(weights) + self._wild_pool(explosions).distribution())
            for explosions, weights in bases.items()
        )

    def given_lowest_wild(self) -> Distribution:
        """The sums when the wild die shows its lowest face, and so cannot explode."""
        return self.base.distribution().map(lambda base: base + self.wild.lowest)

    def explosions(self, base: int) -> int:
        """How often the wild die may explode when the plain dice come to ``base``."""
        return max(0, (self.ceiling - 1 - base) // self.wild.sides)

    def _wild_pool(self, explosions: int) -> Pool:
        return replace(self.pools()[1], stop_after=explosions)


@lru_cache(maxsize=64)
def shared_throws(terms: tuple[CappedExplosion, ...]) -> Mapping[tuple[int, ...], int]:
    """The weight of each set of values that one throw gives ``terms``, which may differ only in their ceilings."""
    bases, wild = terms[0].base.distribution().weights, terms[0].wild
    deepest = max(term.explosions(min(bases)) for term in terms)
    spend(len(bases) * (deepest + 1) * wild.sides * (10 + 2 * len(terms)))
    throws: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for base, weight in bases.items():
        allowed = [term.explosions(base) for term in terms]
        most = max(allowed)
        for highest_faces in range(most + 1):
            share = weight * wild.sides ** (deepest - highest_faces)
            for last in wild.faces if highest_faces == most else wild.faces[:-1]:
                whole = highest_faces * wild.sides + last
                throws[tuple(base + min(whole, (each + 1) * wild.sides) for each in allowed)] += share
    return throws
