"""The exact odds of a first throw and a second one together, with the usual choice of dice to throw again.

The dice of the first throw are added one at a time, as for any odds. Besides what that throw reads, each case keeps
what the standing dice give to the second throw's readings, and which dice are set aside to be thrown again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.named_pools import NamedPool, NamedPools, state_code_for, states_of_one_die
from companion.dice.readings import MOST_POSSIBLE_THROWS, Readings
from companion.dice.rethrowing import Rethrow
from companion.dice.work_budget import OutOfReachError, charge_work

_STEPS_PER_PAIR = 12  # Of a case and a face.


class Remainder(NamedTuple):
    """What a first throw leaves for the second: the state of the dice that stand, and the kinds of those set aside."""

    standing: int
    set_aside: tuple[int, ...]  # Places in the list of kinds, lowest first.


class _Kind(NamedTuple):
    """Dice that are alike for a second throw."""

    states_if_thrown: tuple[tuple[int, int], ...]  # Each state that the die can then give, with its weight.
    state_if_left: int  # What it gives if it stands after all, because lower dice fill the pick.


_Case = tuple[int, int, tuple[int, ...]]  # The first throw's state, and then the two parts of a ``Remainder``.


class TwoThrows:
    """Works out the cases of a ``first`` throw, and then those of the ``second`` that follows some of them.

    The two are the same dice, with their own readings. Only the readings named in the ``reads`` are followed.
    """

    def __init__(
        self,
        first: NamedPools,
        first_reads: Collection[str],
        second: NamedPools,
        second_reads: Collection[str],
        rethrow: Rethrow,
    ) -> None:
        self._pools = first.named
        self._rethrow = rethrow
        self._first_readings = first.needed_for(first_reads)
        self._second_readings = second.needed_for(second_reads)
        self._first_code = state_code_for(self._pools, list(self._first_readings.values()))
        self._second_code = state_code_for(self._pools, list(self._second_readings.values()))
        self._kinds: list[_Kind] = []
        self._kind_by_face: dict[tuple[str, int], int] = {}  # By a pool's key and a value. Absent if it stands.
        self._sort_faces_into_kinds()
        self._states_by_set_aside = {tuple[int, ...](): Distribution({0: 1})}

    def first_throws(self) -> Iterator[tuple[Readings, Remainder, int]]:
        """Yield each case of the first throw: its readings, what it leaves for a second throw, and its weight."""
        cases: dict[_Case, int] = {(0, 0, ()): 1}
        for pool in self._pools:
            faces = self._cases_of_one_die(pool)
            for _ in range(pool.dice_thrown):
                cases = self._with_die(cases, faces)
        charge_work(len(cases) * (10 + 5 * len(self._first_readings)))
        for (state, standing, set_aside), weight in cases.items():
            readings = dict(zip(self._first_readings, self._first_code.values(state), strict=True))
            yield readings, Remainder(standing, set_aside), weight

    def second_throws(self, remainders: Iterable[tuple[Remainder, int]]) -> Iterator[tuple[Readings, int]]:
        """Yield the readings that a second throw can give, with their weights, after these weighted remainders."""
        standing_by_set_aside = defaultdict[tuple[int, ...], Counter[int]](Counter)
        for remainder, weight in remainders:
            standing_by_set_aside[remainder.set_aside][remainder.standing] += weight
        parts = []
        for set_aside, standing in standing_by_set_aside.items():
            states = self._second_code.together(Distribution(standing), self._states_of(set_aside))
            parts.append((standing.total(), states))
        weight_by_state = Distribution.mixture(parts).weights
        charge_work(len(weight_by_state) * (10 + 5 * len(self._second_readings)))
        for state, weight in weight_by_state.items():
            yield dict(zip(self._second_readings, self._second_code.values(state), strict=True)), weight

    def _sort_faces_into_kinds(self) -> None:
        """Give a kind to each face that is usually thrown again. Kinds are listed in the order of being picked."""
        faces = []
        for place, pool in enumerate(self._pools):
            values = pool.values
            charge_work(5 * len(values.weights))
            states_if_thrown = tuple(states_of_one_die(pool, self._second_code).weights.items())
            for value in values.weights:
                if self._rethrow.usually_takes(pool.key, value):
                    faces.append((value, place, pool.key, states_if_thrown))
        for value, _place, key, states_if_thrown in sorted(faces):
            if self._rethrow.most_picked is None:  # All are thrown again, so their order does not matter.
                kind = _Kind(states_if_thrown, state_if_left=0)
                if kind not in self._kinds:
                    self._kinds.append(kind)
                self._kind_by_face[key, value] = self._kinds.index(kind)
            else:  # Only neighbours can be merged, or the wrong dice would count as the lowest.
                kind = _Kind(states_if_thrown, self._second_code.state_of_die[key][value])
                if self._kinds[-1:] != [kind]:
                    self._kinds.append(kind)
                self._kind_by_face[key, value] = len(self._kinds) - 1

    def _cases_of_one_die(self, pool: NamedPool) -> Counter[_Case]:
        """Return the cases of a first throw that has only one die of a pool."""
        cases = Counter[_Case]()
        for value, weight in pool.values.weights.items():
            state = self._first_code.state_of_die[pool.key][value]
            if (pool.key, value) in self._kind_by_face:
                cases[state, 0, (self._kind_by_face[pool.key, value],)] += weight
            else:
                cases[state, self._second_code.state_of_die[pool.key][value], ()] += weight
        return cases

    def _with_die(self, cases: dict[_Case, int], faces: Counter[_Case]) -> dict[_Case, int]:
        """Return the cases with one more die. If too many are then set aside, the highest of those stands."""
        charge_work(_STEPS_PER_PAIR * len(cases) * len(faces))
        most = self._rethrow.most_picked
        with_die = defaultdict[_Case, int](int)
        for (state, standing, set_aside), weight in cases.items():
            for (faces_state, faces_standing, faces_kind), faces_weight in faces.items():
                now_standing = self._second_code.sum_of(standing, faces_standing)
                now_aside = tuple(sorted(set_aside + faces_kind))
                if most is not None and len(now_aside) > most:
                    now_standing = self._second_code.sum_of(now_standing, self._kinds[now_aside[-1]].state_if_left)
                    now_aside = now_aside[:-1]
                with_die[self._first_code.sum_of(state, faces_state), now_standing, now_aside] += weight * faces_weight
            if len(with_die) > MOST_POSSIBLE_THROWS:
                raise OutOfReachError
        return with_die

    def _states_of(self, set_aside: tuple[int, ...]) -> Distribution:
        """Return the states that some dice can give when they are thrown again."""
        if set_aside not in self._states_by_set_aside:
            last_die = Distribution(dict(self._kinds[set_aside[-1]].states_if_thrown))
            others = self._states_of(set_aside[:-1])
            self._states_by_set_aside[set_aside] = self._second_code.together(others, last_die)
        return self._states_by_set_aside[set_aside]
