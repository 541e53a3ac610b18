"""Pools that are thrown together and read by name, and the exact odds of any readings of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import add

from companion.dice.distribution import Distribution
from companion.dice.pool import Dice, Pool, Term
from companion.dice.readings import MOST_FALLS, NATURAL, Derived, Readings
from companion.dice.work_budget import OutOfReachError, spend

Score = Callable[[int], int]
Fold = Callable[[Iterable[int]], int]  # One of sum, max and min.
_MOST_PAIRS = 2_000_000  # Of states and faces in one step, each of which could need memory of its own.


@dataclass(frozen=True)
class NamedPool:
    """Plain dice are read one by one. Where some are kept, counted or added up, they are read as one number."""

    key: str
    label: str
    tone: str
    term: Term

    @property
    def plain(self) -> Pool | None:
        term = self.term
        if isinstance(term, Pool) and not term.keeps and term.success_on is None:
            return term
        return None

    @property
    def die_by_die(self) -> bool:
        """Whether each value that is read is what one die shows."""
        term = self.term
        if not isinstance(term, Pool) or term.success_on is not None:
            return False
        return not term.keeps or all(len(term.kept(count)) == 1 for count in (term.count, _most_dice(term)))

    @property
    def most_dice(self) -> int:
        """How many values it can give to be read."""
        if self.plain:
            return _most_dice(self.plain)
        return 1

    @property
    def most_value(self) -> int:
        return max(map(abs, (replace(self.plain, count=1) if self.plain else self.term).bounds()))


@dataclass(frozen=True)
class Reading:
    """Scores each die of some pools, by the pool's key, and takes the ``fold`` of the scores. Of no dice it is 0."""

    fold: Fold
    scores: Mapping[str, Score]

    def of(self, values: Mapping[str, Sequence[int]]) -> int:
        scored = [score(value) for key, score in self.scores.items() for value in values[key]]
        if scored:
            return self.fold(scored)
        return 0


@dataclass(frozen=True)
class NamedPools(Dice):
    """``total`` stands as their natural reading, and is called ``total_name``. Two are equal if their dice are."""

    named: tuple[NamedPool, ...]
    readings: Mapping[str, Reading] = field(compare=False)
    total: Derived = field(compare=False)
    total_name: str = field(compare=False)
    caption: str = field(compare=False)

    @property
    def formula(self) -> str:
        return self.caption

    def pools(self) -> tuple[Pool, ...]:
        return tuple(replace(pool, group=each.label) for each in self.named for pool in each.term.pools())

    def read(self, values: Mapping[str, Sequence[int]]) -> Readings:
        """Return every reading of one throw, given the values in each pool."""
        return self.with_total({name: reading.of(values) for name, reading in self.readings.items()})

    def with_total(self, readings: Readings) -> Readings:
        return {**readings, NATURAL: self.total.of(readings)}

    def needed_for(self, reads: Collection[str]) -> dict[str, Reading]:
        """Those of the ``readings`` that are asked for, or that the total needs if it is."""
        names = {*reads, *(self.total.reads if NATURAL in reads else ())}
        return {name: reading for name, reading in self.readings.items() if name in names}

    def distribution(self) -> Distribution:
        return self.distribution_of(self.total)

    def distribution_of(self, number: Derived) -> Distribution:
        falls, weights = self.falls(number.reads), Counter[int]()
        spend(len(falls) * number.steps)
        for readings, weight in falls:
            weights[number.of(readings)] += weight
        return Distribution(weights)

    def falls(self, reads: Collection[str]) -> list[tuple[Readings, int]]:
        """Each set of values that these readings can have together, with its weight."""
        needed = self.needed_for(reads)
        read = read_together(self.named, list(needed.values()))
        falls: list[tuple[Readings, int]] = [(dict(zip(needed, each, strict=True)), weight) for each, weight in read]
        if NATURAL not in reads:
            return falls
        spend(len(falls) * (5 + self.total.steps))
        return [(self.with_total(readings), weight) for readings, weight in falls]


def read_together(pools: Sequence[NamedPool], readings: Sequence[Reading]) -> Iterable[tuple[list[int], int]]:
    """Each set of values that one throw can give the readings, with its weight. The dice are folded in one by one."""
    read = [pool for pool in pools if any(pool.key in reading.scores for reading in readings)]
    values = {pool.key: _values(pool) for pool in read}
    code = _Code(readings, values, dice=sum(pool.most_dice for pool in read))
    states = Distribution({0: 1})
    for each in read:
        one = _one_die(each, values[each.key], code)
        for _ in range(each.plain.count if each.plain else 1):
            states = code.together(states, one)
    if len(states.weights) > MOST_FALLS:
        raise OutOfReachError
    spend(len(states.weights) * (10 + 5 * len(readings)))
    return ((code.values(state), weight) for state, weight in states.weights.items())


class _Code:
    """Holds what some dice make of all the readings in one integer, so that adding a die is two operations.

    A highest or lowest has a run of the low bits, filled as far as the rank of its score. Sums lie above those.
    """

    def __init__(self, readings: Sequence[Reading], values: Mapping[str, Distribution], dice: int) -> None:
        self._fields: list[tuple[int, int, list[int] | None]] = [(0, 0, None)] * len(readings)
        self.of_die = {key: dict.fromkeys(distribution.weights, 0) for key, distribution in values.items()}
        self._bits = self._ranks = 0
        for place, reading in sorted(enumerate(readings), key=lambda pair: pair[1].fold is sum):
            scored = [(key, value, score(value)) for key, score in reading.scores.items() for value in self.of_die[key]]
            if reading.fold is sum:
                ranked, width = None, (dice * max((abs(each[2]) for each in scored), default=0)).bit_length() + 1
            else:
                ranked = sorted({score for *_, score in scored}, reverse=reading.fold is min)
                width, ranks = len(ranked), {score: rank for rank, score in enumerate(ranked)}
                self._ranks = (1 << self._bits + width) - 1
            spend(len(scored) * (5 + (self._bits + width) / 100))
            for key, value, score in scored:
                self.of_die[key][value] += (score if ranked is None else (2 << ranks[score]) - 1) << self._bits
            self._fields[place] = self._bits, width, ranked
            self._bits += width
        # Half of each sum's range is added before it is read, so that a negative one borrows nothing from the next.
        self._halves = sum(1 << start + width - 1 for start, width, ranked in self._fields if ranked is None)

    def together(self, some: Distribution, more: Distribution) -> Distribution:
        pairs, ranks = len(some.weights) * len(more.weights) * (1 + self._bits // 500), self._ranks
        if pairs > _MOST_PAIRS:
            raise OutOfReachError
        spend(pairs)
        return more.combine(some, (lambda one, other: one + other - (one & other & ranks)) if ranks else add)

    def values(self, state: int) -> list[int]:
        state, values = state + self._halves, []
        for start, width, ranked in self._fields:
            bits = state >> start & (1 << width) - 1
            if ranked is None:
                values.append(bits - (1 << width - 1))
            else:
                values.append(ranked[bits.bit_length() - 1] if bits else 0)
        return values


def _adds_dice(pool: Pool | None) -> bool:
    return bool(pool and pool.explode_on and not pool.compound)


def _most_dice(pool: Pool) -> int:
    return pool.count * (pool.explosions + 1 if _adds_dice(pool) else 1)


def _values(named: NamedPool) -> Distribution:
    """Return what one of its dice can show."""
    pool = named.plain
    if pool is None:
        return named.term.distribution()
    if pool.compound:
        return replace(pool, count=1).distribution()
    return Distribution(pool.throw).map(pool.floored)


def _one_die(named: NamedPool, values: Distribution, code: _Code) -> Distribution:
    """Return the states that one die gives, together with any dice that its explosions add."""
    codes, pool = code.of_die[named.key], named.plain
    chain = values.map(codes.__getitem__)
    if pool and _adds_dice(pool):
        exploding, ending = (
            Distribution(
                {face: weight for face, weight in pool.throw.items() if (face in pool.explode_on) == kind}
            ).map(lambda face: codes[pool.floored(face)])
            for kind in (True, False)
        )
        for _ in range(pool.explosions):
            parts = [(exploding.total, code.together(exploding, chain)), (ending.total, ending)]
            chain = Distribution.mixture(part for part in parts if part[0])
    return chain
