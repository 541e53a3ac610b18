"""Dice as data: what any dice can do, and the pool of like dice that all the others are made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from msgspec import Struct

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.keeping import sum_of_best, sum_of_places
from companion.dice.work_budget import product_steps, remembered, spend

NEVER = range(0)
_ONE_IN = 10**9


class Dice:
    """Whatever one side throws."""

    def pools(self) -> tuple[Pool, ...]:
        """Return the dice, in the order in which they are thrown."""
        raise NotImplementedError

    def settled(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        """Return the pools as they stand once every die has been thrown once."""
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
        """Return the term's value, given each pool's."""
        raise NotImplementedError

    def counting(self, pools: Iterator[int]) -> list[bool]:
        """Return whether each pool counts towards the value, given each pool's."""
        return [True for _ in zip(self.pools(), pools, strict=False)]

    def written(self, pools: Iterator[str]) -> str:
        """Return the term as arithmetic, given each pool's text."""
        raise NotImplementedError

    def bounds(self) -> tuple[int, int]:
        """No value lies outside these, though they may not be reached. They cost nothing to find."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        return self.written(pool.notation for pool in self.pools())


class Keep(Struct, frozen=True):
    """Keeps ``count`` dice, or with ``dropping`` all but that many. ``highest`` is the end that is kept."""

    count: int
    highest: bool = True
    dropping: bool = False

    def of(self, rolled: int) -> int:
        if self.dropping:
            return max(0, rolled - self.count)
        return min(self.count, rolled)


@dataclass(frozen=True)
class Pool(Term):
    """Like dice. Each is re-rolled, explodes and is raised to any floor; some are kept, and added or counted.

    With ``compound``, a die's explosions are added to it; without, each is a die of its own.

    Each of the ``keeps`` chooses among the dice that the one before it has left. A ``group`` sets its dice
    apart from like ones in the same throw.
    """

    count: int
    die: Die
    keeps: tuple[Keep, ...] = ()
    explode_on: range = NEVER
    compound: bool = False
    stop_after: int | None = None
    reroll_on: range = NEVER
    reroll_once: bool = False
    floor: int | None = None
    success_on: range | None = None
    failure_on: range = NEVER
    name: str = ""
    group: str = ""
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
        exploding = ""
        if self.explode_on:
            exploding = "!"
        keeping = "".join(f" keep {keep.count}" for keep in self.keeps)
        return self.name or self.spelling or f"{self.count}{self.die.name}{exploding}{keeping}"

    def floored(self, value: int) -> int:
        if self.floor is None:
            return value
        return max(value, self.floor)

    def score(self, value: int) -> int:
        """Return what a kept die adds."""
        value = self.floored(value)
        if self.success_on is None:
            return value
        return (value in self.success_on) - (value in self.failure_on)

    def kept(self, rolled: int) -> range:
        """Return the places of the dice that are kept, counting from the highest."""
        places = range(rolled)
        for keep in self.keeps:
            count = keep.of(len(places))
            if keep.highest:
                places = places[:count]
            else:
                places = places[len(places) - count :]
        return places

    def pools(self) -> tuple[Pool, ...]:
        return (self,)

    def value(self, pools: Iterator[int]) -> int:
        return next(pools)

    def written(self, pools: Iterator[str]) -> str:
        return next(pools)

    def bounds(self) -> tuple[int, int]:
        kept = len(self.kept(self.count))
        if self.explode_on:
            most = self.count * (self.explosions + 1)
        else:
            most = kept
        if self.success_on is not None:
            return -most * bool(self.failure_on), most
        lowest = self.floored(self.die.lowest)
        return min(lowest * kept, lowest * most), self.floored(self.die.faces[-1]) * most

    def distribution(self) -> Distribution:
        return remembered(self, partial(_distribution, self))


def _distribution(pool: Pool) -> Distribution:
    adds_dice, kept = bool(pool.explode_on) and not pool.compound, pool.kept(pool.count)
    if pool.keeps and adds_dice:
        ranked = sorted(pool.throw.items(), reverse=True)
        faces = [(pool.score(face), weight, face in pool.explode_on) for face, weight in ranked]
        return sum_of_places(faces, pool.count, pool.explosions, pool.kept)
    one = _one_die(pool, scoring_each_face=adds_dice)
    if len(kept) == pool.count:
        plain = adds_dice or (pool.success_on is None and pool.floor is None)
        return (one if plain else one.map(pool.score)).repeated(pool.count)
    scores = [(pool.score(value), weight) for value, weight in reversed(one.weights.items())]
    if (kept.start and kept.stop < pool.count) or not _is_ordered([score for score, _ in scores]):
        return sum_of_places([(score, weight, False) for score, weight in scores], pool.count, 0, pool.kept)
    return sum_of_best(scores[::-1] if kept.start else scores, pool.count, len(kept))


def _is_ordered(scores: list[int]) -> bool:
    return sorted(scores) in (scores, scores[::-1])


def _one_die(pool: Pool, scoring_each_face: bool) -> Distribution:
    if not pool.explode_on:
        return Distribution(pool.throw)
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
