"""Pools that are thrown together and read by name, and the exact odds of any readings of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from companion.dice.distribution import Distribution
from companion.dice.named_pool import NamedPool
from companion.dice.pool import Dice, Pool
from companion.dice.ranking import Ranking
from companion.dice.reading_odds import read_together
from companion.dice.readings import NATURAL, DerivedNumber, Reading, Readings
from companion.dice.work_budget import charge_work

_STEPS_TO_ADD_THE_TOTAL = 5  # For the work budget.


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

    ``total_formula`` stands as their natural reading, and is called ``total_name``. For a second throw,
    ``standing_values`` has the values that stay as they fell, by their pool's key, and ``carried_readings`` has any
    readings of the first throw.
    """

    named_pools: tuple[NamedPool, ...]
    readings: Mapping[str, Reading | Ranking] = field(compare=False)
    total_formula: DerivedNumber = field(compare=False)
    total_name: str = field(compare=False)
    caption: str = field(compare=False)
    standing_values: Mapping[str, Sequence[int]] = field(default_factory=dict, compare=False)
    carried_readings: Readings = field(default_factory=dict, compare=False)

    @property
    def formula(self) -> str:
        """The dice as they are shown before they are thrown: the homebrew's own caption, or a list of the pools."""
        return self.caption

    def pools(self) -> tuple[Pool, ...]:
        """Return the dice of every named pool in turn, each marked with that pool's label as its ``group``."""
        pools = []
        for named in self.named_pools:
            for pool in named.term.pools():
                pools.append(replace(pool, group=named.label))
        return tuple(pools)

    def read(self, values: Mapping[str, Sequence[int]]) -> Readings:
        """Return every reading of one throw, given the values in each pool."""
        readings = {name: reading.of(values) for name, reading in self.readings.items()}
        return self.with_total({**readings, **self.carried_readings})

    def with_total(self, readings: Readings) -> Readings:
        """Return the readings with their total added, under the name ``NATURAL``."""
        return {**readings, NATURAL: self.total_formula.evaluate(readings)}

    def dice_to_underline(self, values: Mapping[str, Sequence[int]]) -> set[tuple[str, int]]:
        """Return the dice to underline in one throw, each as its pool's key and its place there.

        They are those that the total picks out, such as the best two. If it picks none, they are the first set of equal
        dice that any other formula finds. ``values`` has what each pool's dice show.
        """
        readings = _NotingReadings(self.read(values))
        self.total_formula.evaluate(readings)  # The result is not wanted, only which readings it asks for.
        marked: set[tuple[str, int]] = set()
        for name in readings.asked_for:
            if name in self.readings:  # A reading that was carried over from a first throw has no dice in this throw.
                marked.update(self.readings[name].dice_to_underline(values))
        if marked:
            return marked
        for reading in self.readings.values():
            if isinstance(reading, Ranking) and reading.finds_sets:
                equal_dice = set(reading.dice_to_underline(values))
                if equal_dice:
                    return equal_dice
        return set()

    def needed_for(self, reads: Collection[str]) -> dict[str, Reading | Ranking]:
        """Return the readings that are named in ``reads``. Asking for the total asks for all that it is made of."""
        names = set(reads)
        if NATURAL in reads:
            names |= self.total_formula.reads
        return {name: reading for name, reading in self.readings.items() if name in names}

    def distribution(self) -> Distribution:
        return self.distribution_of(self.total_formula)

    def distribution_of(self, number: DerivedNumber) -> Distribution:
        """Return the distribution of a number that is worked out from the readings of these pools."""
        throws = self.possible_throws(number.reads)
        weights = Counter[int]()
        charge_work(len(throws) * number.cost)
        for readings, weight in throws:
            weights[number.evaluate(readings)] += weight
        return Distribution(weights)

    def possible_throws(self, reads: Collection[str]) -> list[tuple[dict[str, int], int]]:
        """Return each combination of values that the readings named in ``reads`` can take, with its weight.

        A combination is a dict of values by name, which also has any readings that are carried over from a first throw.
        To ask for the total, put ``NATURAL`` in ``reads``. The dict then has it too, and the readings that it needs.
        """
        needed = self.needed_for(reads)
        total_is_wanted = NATURAL in reads
        possible_values = list(read_together(self.named_pools, list(needed.values()), self.standing_values))
        if total_is_wanted:
            charge_work(len(possible_values) * (_STEPS_TO_ADD_THE_TOTAL + self.total_formula.cost))
        throws = []
        for values, weight in possible_values:
            value_by_name = dict(zip(needed, values, strict=True))
            value_by_name.update(self.carried_readings)
            if total_is_wanted:
                value_by_name[NATURAL] = self.total_formula.evaluate(value_by_name)
            throws.append((value_by_name, weight))
        return throws
