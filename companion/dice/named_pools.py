"""Pools that are thrown together and read by name, and the exact odds of any readings of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from companion.dice.distribution import Distribution
from companion.dice.pool import Dice, Pool, Term
from companion.dice.ranking import Handful, Ranking, ranked_together
from companion.dice.readings import MOST_POSSIBLE_THROWS, NATURAL, Derived, Reading, Readings
from companion.dice.states import StateCode
from companion.dice.work_budget import OutOfReachError, charge_work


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
    def dice_thrown(self) -> int:
        """How many dice the pool starts with. One that is read as one number counts as a single die."""
        if self.plain_dice:
            return self.plain_dice.count
        return 1

    @property
    def most_dice(self) -> int:
        """The most values that one throw of the pool can give. A pool that is read as one number gives one."""
        if self.plain_dice:
            return _most_dice(self.plain_dice)
        return 1

    @cached_property
    def values(self) -> Distribution:
        """What one die of the pool can show; or for a pool that is read as one number, that number."""
        pool = self.plain_dice
        if pool is None:
            return self.term.distribution()
        if pool.compound or pool.reroll_first:
            return replace(pool, count=1).distribution()
        if pool.floor is None:
            return Distribution(pool.face_weights)
        return Distribution(pool.face_weights).map(pool.floored)

    @property
    def largest_value(self) -> int:
        """A bound on the absolute size of any one value that the pool gives."""
        term = self.term
        if self.plain_dice and self.plain_dice.count > 1:
            term = replace(self.plain_dice, count=1)
        return max(map(abs, term.bounds()))


class _NotingReadings(dict[str, int]):
    """Readings that note which of them a formula asks for. An "if" asks only for those of the branch that it takes."""

    def __init__(self, readings: Readings) -> None:
        super().__init__(readings)
        self.asked_for: set[str] = set()

    def __getitem__(self, name: str) -> int:
        self.asked_for.add(name)
        return super().__getitem__(name)


@dataclass(frozen=True)
class NamedPools(Dice):
    """Several named pools that are thrown together. Two are equal if their dice are.

    ``total`` stands as their natural reading, and is called ``total_name``. For a second throw, ``standing`` has the
    values that stay as they fell, by their pool's key, and ``carried`` has any readings of the first throw.
    """

    named: tuple[NamedPool, ...]
    readings: Mapping[str, Reading | Ranking] = field(compare=False)
    total: Derived = field(compare=False)
    total_name: str = field(compare=False)
    caption: str = field(compare=False)
    standing: Mapping[str, Sequence[int]] = field(default_factory=dict, compare=False)
    carried: Readings = field(default_factory=dict, compare=False)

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
        readings = {name: reading.of(values) for name, reading in self.readings.items()}
        return self.with_total({**readings, **self.carried})

    def with_total(self, readings: Readings) -> Readings:
        """Return the readings with their total added, under the name ``NATURAL``."""
        return {**readings, NATURAL: self.total.of(readings)}

    def dice_to_mark(self, values: Mapping[str, Sequence[int]]) -> set[tuple[str, int]]:
        """Return the dice that one throw's total singles out, by their pool's key and their place there.

        If it singles out none, they are those of the first set that any other formula finds.
        """
        readings = _NotingReadings(self.read(values))
        self.total.of(readings)  # The result is not wanted, only which readings it asks for.
        marked = set()
        for name in readings.asked_for & self.readings.keys():
            marked.update(self.readings[name].dice_used(values))
        for reading in self.readings.values():
            if not marked and isinstance(reading, Ranking) and reading.finds_sets:
                marked.update(reading.dice_used(values))
        return marked

    def needed_for(self, reads: Collection[str]) -> dict[str, Reading | Ranking]:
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
        for values, weight in read_together(self.named, list(needed.values()), self.standing):
            throws.append((dict(zip(needed, values, strict=True), **self.carried), weight))
        if NATURAL not in reads:
            return throws
        charge_work(len(throws) * (5 + self.total.steps))
        return [(self.with_total(readings), weight) for readings, weight in throws]


def read_together(
    pools: Sequence[NamedPool], readings: Sequence[Reading | Ranking], standing: Mapping[str, Sequence[int]]
) -> Iterator[tuple[list[int], int]]:
    """Yield each set of values that one throw can give the readings, with its weight.

    ``standing`` has the values of any dice that are not thrown, by their pool's key. A *state* is what the ordinary
    readings come to so far, packed into one integer. Dice that no ranking reads are added one by one.
    """
    ordinary = [reading for reading in readings if isinstance(reading, Reading)]
    rankings = [reading for reading in readings if isinstance(reading, Ranking)]
    ranked = [pool for pool in pools if any(pool.key in ranking.numbers for ranking in rankings)]
    unranked = [pool for pool in pools if pool not in ranked and any(pool.key in read.scores for read in ordinary)]
    code = state_code_for([*ranked, *unranked], ordinary)
    others = _states_of(unranked, code, standing)
    states_by_results = {tuple[int, ...](): others}
    if rankings:
        found = ranked_together(_handfuls(ranked, standing), rankings, code)
        states_by_results = {results: code.together(Distribution(found[results]), others) for results in found}
    throws = sum(len(states.weights) for states in states_by_results.values())
    if throws > MOST_POSSIBLE_THROWS:
        raise OutOfReachError
    charge_work(throws * (10 + 5 * len(readings)))
    places_of_rankings = [place for place, reading in enumerate(readings) if isinstance(reading, Ranking)]
    for results, states in states_by_results.items():
        for state, weight in states.weights.items():
            values = code.values(state)
            for place, result in zip(places_of_rankings, results, strict=True):
                values.insert(place, result)
            yield values, weight


def _states_of(pools: Sequence[NamedPool], code: StateCode, standing: Mapping[str, Sequence[int]]) -> Distribution:
    """Return the states that some pools give together, where the ``standing`` values are not thrown."""
    dice = []
    for pool in pools:
        standing_values = standing.get(pool.key, ())
        dice += [(Distribution({code.state_of_die[pool.key][value]: 1}), 1) for value in standing_values]
        dice.append((states_of_one_die(pool, code), pool.dice_thrown - len(standing_values)))
    return code.all_together(dice)


def _handfuls(pools: Sequence[NamedPool], standing: Mapping[str, Sequence[int]]) -> list[Handful]:
    """Group the pools' dice into those that are alike. Dice that stand can show only the value that they have."""
    handfuls = []
    for pool in pools:
        standing_values = Counter(standing.get(pool.key, ()))
        handfuls.append(Handful(pool.key, pool.dice_thrown - standing_values.total(), pool.values))
        handfuls += [Handful(pool.key, count, Distribution({value: 1})) for value, count in standing_values.items()]
    return handfuls


def state_code_for(pools: Sequence[NamedPool], readings: Sequence[Reading]) -> StateCode:
    """Return the code that packs these readings of these pools into one state."""
    values_by_pool = {pool.key: pool.values for pool in pools}
    return StateCode(readings, values_by_pool, most_dice=sum(pool.most_dice for pool in pools))


def adds_dice(pool: Pool | None) -> bool:
    """Return whether a pool's explosions are dice of their own, instead of being added to the die that exploded."""
    return bool(pool and pool.explode_on and not pool.compound)


def _most_dice(pool: Pool) -> int:
    """Return the most dice that a pool can end up with, counting those that its explosions add."""
    if adds_dice(pool):
        return pool.count * (pool.most_explosions + 1)
    return pool.count


def states_of_one_die(named: NamedPool, code: StateCode) -> Distribution:
    """Return the states that one die gives, together with any dice that its explosions add.

    A state is the value of every reading, packed into one integer by ``code``.
    """
    state_by_value = code.state_of_die[named.key]
    pool = named.plain_dice
    chain = named.values.map(state_by_value.__getitem__)  # So far, one die with no explosions after it.
    if not (pool and adds_dice(pool)):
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
