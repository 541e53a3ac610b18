"""A pool of like dice. Each is re-rolled, then explodes; then some are kept; then they are added or counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from msgspec import Struct

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.keeping import sum_of_best, sum_of_best_with_added_dice
from companion.dice.terms import Term
from companion.dice.work_budget import product_steps, spend

NEVER = range(0)
_ONE_IN = 10**9


class Keep(Struct, frozen=True):
    """Keeps ``count`` dice, or with ``dropping`` all but that many. ``highest`` is the end that is kept."""

    count: int
    highest: bool = True
    dropping: bool = False

    def of(self, rolled: int) -> int:
        return max(0, rolled - self.count) if self.dropping else min(self.count, rolled)


@dataclass(frozen=True)
class Pool(Term):
    """With ``compound``, a die's explosions are added to it; without, each is a die of its own."""

    count: int
    die: Die
    keep: Keep | None = None
    explode_on: range = NEVER
    compound: bool = False
    stop_after: int | None = None
    reroll_on: range = NEVER
    reroll_once: bool = False
    success_on: range | None = None
    name: str = ""
    spelling: str = field(default="", compare=False)

    @cached_property
    def throw(self) -> Mapping[int, int]:
        """The weight of each face that a throw can end on, once any re-rolls are done."""
        if self.reroll_on and self.reroll_once:
            return {
                face: len(self.reroll_on) + self.die.sides * (face not in self.reroll_on) for face in self.die.faces
            }
        return {face: 1 for face in self.die.faces if face not in self.reroll_on}

    @cached_property
    def exploding_odds(self) -> tuple[int, int]:
        """A throw explodes in this many ways, out of that many."""
        return sum(self.throw.get(face, 0) for face in self.explode_on), sum(self.throw.values())

    @cached_property
    def explosions(self) -> int:
        """How often one die may explode: its own stop rule, or until the chain's chance is one in a billion."""
        if self.stop_after is not None or not self.explode_on:
            return self.stop_after or 0
        ways, out_of = self.exploding_odds
        count, chain, chain_out_of = 0, _ONE_IN, 1
        while chain > chain_out_of:
            count, chain, chain_out_of = count + 1, chain * ways, chain_out_of * out_of
        return count

    @property
    def notation(self) -> str:
        exploding = "!" if self.explode_on else ""
        keeping = f" keep {self.keep.count}" if self.keep else ""
        return self.name or self.spelling or f"{self.count}{self.die.name}{exploding}{keeping}"

    def score(self, value: int) -> int:
        return value if self.success_on is None else int(value in self.success_on)

    def pools(self) -> tuple[Pool, ...]:
        return (self,)

    def value(self, pools: Iterator[int]) -> int:
        return next(pools)

    def written(self, pools: Iterator[str]) -> str:
        return next(pools)

    def bounds(self) -> tuple[int, int]:
        kept = self.keep.of(self.count) if self.keep else self.count
        most = self.count * (self.explosions + 1) if self.explode_on else kept
        if self.success_on is not None:
            return 0, most
        return min(self.die.lowest * kept, self.die.lowest * most), self.die.faces[-1] * most

    def distribution(self) -> Distribution:
        return _distribution(self)


@lru_cache(maxsize=32)
def _distribution(pool: Pool) -> Distribution:
    keep, adds_dice = pool.keep, bool(pool.explode_on) and not pool.compound
    if keep and adds_dice:
        ranked = sorted(pool.throw.items(), reverse=keep.highest)
        faces = [(pool.score(face), weight, face in pool.explode_on) for face, weight in ranked]
        return sum_of_best_with_added_dice(faces, pool.count, pool.explosions, keep.of)
    one = _one_die(pool, scoring_each_face=adds_dice)
    if keep is None or keep.of(pool.count) == pool.count:
        return (one if adds_dice or pool.success_on is None else one.map(pool.score)).repeated(pool.count)
    ranked = sorted(one.weights.items(), reverse=keep.highest)
    return sum_of_best([(pool.score(value), weight) for value, weight in ranked], pool.count, keep.of(pool.count))


def _one_die(pool: Pool, scoring_each_face: bool) -> Distribution:
    total = sum(pool.throw.values())
    cost = 1 + product_steps(pool.explosions * total.bit_length(), total.bit_length())
    faces = [(pool.score(f) if scoring_each_face else f, w, f in pool.explode_on) for f, w in pool.throw.items()]
    ended: Counter[int] = Counter()
    chains = Counter({0: 1})
    for left in range(pool.explosions, -1, -1):
        spend(len(chains) * len(faces) * cost)
        unthrown = total**left
        longer: Counter[int] = Counter()
        for value, ways in chains.items():
            ending = ways * unthrown
            for score, weight, explodes in faces:
                if left and explodes:
                    longer[value + score] += ways * weight
                else:
                    ended[value + score] += ending * weight
        chains = longer
    return Distribution(ended)
