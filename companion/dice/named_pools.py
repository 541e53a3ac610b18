"""Pools that are thrown together and read by name, and the exact odds of any readings of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import add
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.pool import Dice, Pool, Term
from companion.dice.readings import MOST_POSSIBLE_THROWS, NATURAL, Derived, Readings
from companion.dice.work_budget import OutOfReachError, charge_work

Score = Callable[[int], int]
Fold = Callable[[Iterable[int]], int]  # One of sum, max and min.
_MOST_PAIRS = 2_000_000  # Of states and faces in one step, each of which could need memory of its own.


@dataclass(frozen=True)
class NamedPool:
    """A pool that a homebrew's formulas read by its ``key``.

    Plain dice are read one by one. Where some are kept, counted or added up, they are read as one number.
    """

    key: str
    label: str
    tone: str
    term: Term

    @property
    def plain_dice(self) -> Pool | None:
        """The pool, if its dice are read one by one; otherwise None."""
        term = self.term
        if isinstance(term, Pool) and not term.keeps and term.success_on is None:
            return term
        return None

    @property
    def is_read_die_by_die(self) -> bool:
        """Whether every value that the pool gives is one die's own, as in 3d6 or 2d20kh1, and not a sum or a count."""
        term = self.term
        if not isinstance(term, Pool) or term.success_on is not None:
            return False
        if not term.keeps:
            return True
        # Exactly one die must be kept, whether no dice explode or all do.
        return all(len(term.kept_places(count)) == 1 for count in (term.count, _most_dice(term)))

    @property
    def most_dice(self) -> int:
        """The most values that one throw of the pool can give. A pool that is read as one number gives one."""
        if self.plain_dice:
            return _most_dice(self.plain_dice)
        return 1

    @property
    def largest_value(self) -> int:
        """A bound on the absolute size of any one value that the pool gives."""
        term = self.term
        if self.plain_dice:
            term = replace(self.plain_dice, count=1)
        return max(map(abs, term.bounds()))


@dataclass(frozen=True)
class Reading:
    """One number that is read from some pools, such as their highest die or how many sixes they show.

    ``scores`` has, by each pool's key, a function that scores one die. ``fold`` combines the scores. With no dice, the
    reading is 0.
    """

    fold: Fold
    scores: Mapping[str, Score]

    def of(self, values: Mapping[str, Sequence[int]]) -> int:
        """Return the reading for one throw, given the values in each pool by its key."""
        scored: list[int] = []
        for key, score in self.scores.items():
            scored += map(score, values[key])
        if scored:
            return self.fold(scored)
        return 0


@dataclass(frozen=True)
class NamedPools(Dice):
    """Several named pools that are thrown together. Two are equal if their dice are.

    ``total`` stands as their natural reading, and is called ``total_name``.
    """

    named: tuple[NamedPool, ...]
    readings: Mapping[str, Reading] = field(compare=False)
    total: Derived = field(compare=False)
    total_name: str = field(compare=False)
    caption: str = field(compare=False)

    @property
    def formula(self) -> str:
        return self.caption

    def pools(self) -> tuple[Pool, ...]:
        pools = []
        for named in self.named:
            for pool in named.term.pools():
                pools.append(replace(pool, group=named.label))
        return tuple(pools)

    def read(self, values: Mapping[str, Sequence[int]]) -> Readings:
        """Return every reading of one throw, given the values in each pool."""
        return self.with_total({name: reading.of(values) for name, reading in self.readings.items()})

    def with_total(self, readings: Readings) -> Readings:
        """Return the readings with their total added, under the name ``NATURAL``."""
        return {**readings, NATURAL: self.total.of(readings)}

    def needed_for(self, reads: Collection[str]) -> dict[str, Reading]:
        """Return the readings that are named in ``reads``. Asking for the total asks for all that it is made of."""
        names = set(reads)
        if NATURAL in reads:
            names |= self.total.reads
        return {name: reading for name, reading in self.readings.items() if name in names}

    def distribution(self) -> Distribution:
        return self.distribution_of(self.total)

    def distribution_of(self, number: Derived) -> Distribution:
        """Return the distribution of a number that is worked out from the readings of these pools."""
        throws = self.possible_throws(number.reads)
        weights = Counter[int]()
        charge_work(len(throws) * number.steps)
        for readings, weight in throws:
            weights[number.of(readings)] += weight
        return Distribution(weights)

    def possible_throws(self, reads: Collection[str]) -> list[tuple[Readings, int]]:
        """Return each combination of values that the readings named in ``reads`` can take, with its weight."""
        needed = self.needed_for(reads)
        throws: list[tuple[Readings, int]] = []
        for values, weight in read_together(self.named, list(needed.values())):
            throws.append((dict(zip(needed, values, strict=True)), weight))
        if NATURAL not in reads:
            return throws
        charge_work(len(throws) * (5 + self.total.steps))
        return [(self.with_total(readings), weight) for readings, weight in throws]


def read_together(pools: Sequence[NamedPool], readings: Sequence[Reading]) -> Iterable[tuple[list[int], int]]:
    """Return each set of values that one throw can give the readings, with its weight.

    The dice are added one at a time. A *state* is what every reading comes to so far, packed into one integer.
    """
    keys_read: set[str] = set()
    for reading in readings:
        keys_read.update(reading.scores)
    pools_read = [pool for pool in pools if pool.key in keys_read]
    values_by_pool = {pool.key: _values(pool) for pool in pools_read}
    code = _StateCode(readings, values_by_pool, most_dice=sum(pool.most_dice for pool in pools_read))
    states = Distribution({0: 1})  # With no dice yet, the only state is 0.
    for pool in pools_read:
        one_die = _one_die(pool, values_by_pool[pool.key], code)
        dice = 1  # A pool that is read as one number counts as a single die.
        if pool.plain_dice:
            dice = pool.plain_dice.count
        for _ in range(dice):
            states = code.together(states, one_die)
    if len(states.weights) > MOST_POSSIBLE_THROWS:
        raise OutOfReachError
    charge_work(len(states.weights) * (10 + 5 * len(readings)))
    return ((code.values(state), weight) for state, weight in states.weights.items())


class _BitField(NamedTuple):
    """Where one reading lies in a state. A highest or lowest has its possible scores ``ranked``; a sum has None."""

    start: int
    width: int
    ranked: list[int] | None


class _StateCode:
    """Packs all the readings of some dice into one integer, a state, so that adding a die is two operations.

    A reading that takes the highest or lowest score has a run of the low bits, filled as far as the rank of its score.
    For the highest of some d4s, a 2 is 0011 and a 3 is 0111, so a bitwise "or" gives the higher. Readings that are sums
    lie in the bits above. ``state_of_die`` is looked up by a pool's key, and then by the value that the die shows.
    """

    def __init__(self, readings: Sequence[Reading], values_by_pool: Mapping[str, Distribution], most_dice: int) -> None:
        """Lay out a field of bits for each reading.

        ``values_by_pool`` has what one die can show, by its pool's key. A sum has room for ``most_dice`` dice.
        """
        # Each die's state starts at 0, and ``_add_field`` adds each reading's bits to it.
        self.state_of_die = {key: dict.fromkeys(values.weights, 0) for key, values in values_by_pool.items()}
        self._bits_used = 0
        self._rank_mask = 0  # The bits of all the readings that take a highest or a lowest.
        fields = {}
        # The highest and lowest readings come first, so that ``_rank_mask`` is one run of low bits.
        sums_last = sorted(range(len(readings)), key=lambda place: readings[place].fold is sum)
        for place in sums_last:
            fields[place] = self._add_field(readings[place], most_dice)
        self._fields = [fields[place] for place in range(len(readings))]
        # Half of each sum's range is added before it is read, so that a negative one borrows nothing from the next.
        self._halves = sum(1 << (start + width - 1) for start, width, ranked in self._fields if ranked is None)

    def together(self, some: Distribution, more: Distribution) -> Distribution:
        """Return the states of two sets of dice that are thrown together."""
        size_of_state = 1 + self._bits_used // 500  # A very long state takes the memory of several.
        pairs = len(some.weights) * len(more.weights) * size_of_state
        if pairs > _MOST_PAIRS:
            raise OutOfReachError
        charge_work(pairs)
        rank_mask = self._rank_mask
        if not rank_mask:  # Every reading is a sum.
            return more.combine(some, add)
        # This adds the sums, and takes the bitwise "or" of the ranks, because a | b is a + b - (a & b).
        return more.combine(some, lambda one, other: one + other - (one & other & rank_mask))

    def values(self, state: int) -> list[int]:
        """Unpack a state into the value of each reading."""
        state += self._halves
        values = []
        for start, width, ranked in self._fields:
            bits = (state >> start) & ((1 << width) - 1)
            if ranked is None:
                half_of_range = 1 << (width - 1)  # This was added above, with ``_halves``.
                values.append(bits - half_of_range)
            elif bits:  # The bits 1, 11 and 111 stand for the ranks 0, 1 and 2.
                values.append(ranked[bits.bit_length() - 1])
            else:
                values.append(0)  # The highest or lowest of no dice.
        return values

    def _add_field(self, reading: Reading, most_dice: int) -> _BitField:
        """Give a reading the next free bits of a state, and record what each value of each die puts in those bits.

        A sum gets enough bits for ``most_dice`` dice. A highest or a lowest gets one bit for each distinct score.
        """
        scores = {}
        for key, score_of in reading.scores.items():
            for value in self.state_of_die[key]:
                scores[key, value] = score_of(value)
        start = self._bits_used
        if reading.fold is sum:
            largest_sum = most_dice * max(map(abs, scores.values()), default=0)
            bit_field = _BitField(start, width=largest_sum.bit_length() + 1, ranked=None)  # One more bit for the sign.
            bits_by_score = {score: score for score in scores.values()}
        else:
            ranked = sorted(set(scores.values()), reverse=reading.fold is min)
            bit_field = _BitField(start, len(ranked), ranked)
            # Ranks 0, 1 and 2 become the bits 1, 11 and 111.
            bits_by_score = {score: (2 << rank) - 1 for rank, score in enumerate(ranked)}
            self._rank_mask = (1 << (start + len(ranked))) - 1
        self._bits_used += bit_field.width
        charge_work(len(scores) * (5 + self._bits_used / 100))
        for (key, value), score in scores.items():
            self.state_of_die[key][value] += bits_by_score[score] << start
        return bit_field


def _adds_dice(pool: Pool | None) -> bool:
    """Return whether a pool's explosions are dice of their own, instead of being added to the die that exploded."""
    return bool(pool and pool.explode_on and not pool.compound)


def _most_dice(pool: Pool) -> int:
    """Return the most dice that a pool can end up with, counting those that its explosions add."""
    if _adds_dice(pool):
        return pool.count * (pool.most_explosions + 1)
    return pool.count


def _values(named: NamedPool) -> Distribution:
    """Return what one die of a pool can show; or for a pool that is read as one number, that number."""
    pool = named.plain_dice
    if pool is None:
        return named.term.distribution()
    if pool.compound:
        return replace(pool, count=1).distribution()
    return Distribution(pool.face_weights).map(pool.floored)


def _one_die(named: NamedPool, values: Distribution, code: _StateCode) -> Distribution:
    """Return the states that one die gives, together with any dice that its explosions add.

    ``values`` is what one die can show. A state is the value of every reading, packed into one integer by ``code``.
    """
    state_by_value = code.state_of_die[named.key]
    pool = named.plain_dice
    chain = values.map(state_by_value.__getitem__)  # So far, one die with no explosions after it.
    if not (pool and _adds_dice(pool)):
        return chain
    exploding_faces = {face: weight for face, weight in pool.face_weights.items() if face in pool.explode_on}
    ending_faces = {face: weight for face, weight in pool.face_weights.items() if face not in pool.explode_on}
    exploding = Distribution(exploding_faces).map(lambda face: state_by_value[pool.floored(face)])
    ending = Distribution(ending_faces).map(lambda face: state_by_value[pool.floored(face)])
    # Each pass lets the chain run one die longer: its first die either explodes into the chain so far, or ends it.
    for _ in range(pool.most_explosions):
        parts = [(exploding.total, code.together(exploding, chain)), (ending.total, ending)]
        chain = Distribution.mixture((share, states) for share, states in parts if share)
    return chain
