"""The exact odds of a first throw and a second one together, with the usual choice of dice to throw again.

The dice of the first throw are added one at a time, as for any odds. Besides what that throw reads, each case keeps
what the standing dice give to the second throw's readings, and which dice are set aside to be thrown again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.named_pool import NamedPool
from companion.dice.named_pools import NamedPools
from companion.dice.ranking import Ranking
from companion.dice.reading_odds import state_code_for, states_of_one_die
from companion.dice.readings import MOST_POSSIBLE_THROWS, Reading, Readings
from companion.dice.rethrowing import Rethrow
from companion.dice.states import steps_to_unpack
from companion.dice.work_budget import OutOfReachError, charge_work

_STEPS_PER_FACE = 5
_STEPS_PER_PAIR = 15  # Of a case and a face.


class Remainder(NamedTuple):
    """What a first throw leaves for the second: the state of the dice that stand, and the kinds of those set aside."""

    standing_state: int
    set_aside_kinds: tuple[int, ...]  # Places in the list of kinds, lowest first.


class _Kind(NamedTuple):
    """Dice that are alike for a second throw."""

    states_if_thrown: tuple[tuple[int, int], ...]  # Each state that the die can then give, with its weight.
    state_if_standing: int  # What it gives if it stands after all, because lower dice fill the pick.


class _Case(NamedTuple):
    """One way for some dice of the first throw to fall: what they read as, and what they leave for the second."""

    first_state: int = 0
    standing_state: int = 0  # As in ``Remainder``, and so is ``set_aside_kinds``.
    set_aside_kinds: tuple[int, ...] = ()


class TwoThrows:
    """Works out the cases of a ``first`` throw, and then those of the ``second`` that follows some of them.

    ``first`` and ``second`` hold the same dice, each with its own readings. Only the readings that are needed for the
    names in ``first_reads`` and ``second_reads`` are followed.
    """

    def __init__(
        self,
        first: NamedPools,
        first_reads: Collection[str],
        second: NamedPools,
        second_reads: Collection[str],
        rethrow: Rethrow,
    ) -> None:
        self._pools = first.named_pools
        self._rethrow = rethrow
        self._first_readings = _require_no_rankings(first.needed_for(first_reads))
        self._second_readings = _require_no_rankings(second.needed_for(second_reads))
        # Each throw's readings are packed into one integer, a *state*, by a code of that throw's own.
        self._first_packing = state_code_for(self._pools, list(self._first_readings.values()))
        self._second_packing = state_code_for(self._pools, list(self._second_readings.values()))
        # Faces that act alike in a second throw are one *kind*. ``_sort_faces_into_kinds`` fills in the next two.
        self._kinds: list[_Kind] = []
        # An index into ``_kinds`` for each (pool's key, face's value) that is thrown again by default.
        self._kind_by_face: dict[tuple[str, int], int] = {}
        self._sort_faces_into_kinds()
        # A cache for ``_states_of``, by the dice set aside to be thrown again. With none, the only state is 0.
        no_dice: tuple[int, ...] = ()
        self._states_by_set_aside = {no_dice: Distribution({0: 1})}

    def first_throws(self) -> Iterator[tuple[Readings, Remainder, int]]:
        """Yield each case of the first throw: its readings, what it leaves for a second throw, and its weight."""
        cases: dict[_Case, int] = {_Case(): 1}
        for pool in self._pools:
            cases_of_one_die = self._cases_of_one_die(pool)
            for _ in range(pool.starting_dice_count):
                cases = self._with_die(cases, cases_of_one_die)
        charge_work(len(cases) * steps_to_unpack(len(self._first_readings)))
        for (first_state, standing, set_aside), weight in cases.items():
            unpacked_values = self._first_packing.unpack(first_state)
            readings = dict(zip(self._first_readings, unpacked_values, strict=True))
            yield readings, Remainder(standing, set_aside), weight

    def second_throws(self, remainders: Iterable[tuple[Remainder, int]]) -> Iterator[tuple[Readings, int]]:
        """Yield the readings that a second throw can give, with their weights.

        ``remainders`` has what each first throw leaves, with that throw's weight: the dice that stand, and those set
        aside to be thrown again.
        """
        weight_by_state = self._states_after_second_throw(remainders).weights
        # Unpack each state, which is one integer, into its readings.
        charge_work(len(weight_by_state) * steps_to_unpack(len(self._second_readings)))
        for state, weight in weight_by_state.items():
            values = self._second_packing.unpack(state)
            readings = dict(zip(self._second_readings, values, strict=True))
            yield readings, weight

    def _states_after_second_throw(self, remainders: Iterable[tuple[Remainder, int]]) -> Distribution:
        """Return the odds of each state, or packed set of readings, once the dice set aside are thrown again."""
        # First throws that set aside the same dice are taken together, so that those dice are thrown only once.
        standing_by_set_aside = defaultdict[tuple[int, ...], Counter[int]](Counter)
        for remainder, weight in remainders:
            standing_by_set_aside[remainder.set_aside_kinds][remainder.standing_state] += weight
        weighted_throws = []
        for set_aside, weight_by_standing_state in standing_by_set_aside.items():
            standing_states = Distribution(weight_by_standing_state)
            rethrown_states = self._states_of(set_aside)
            states = self._second_packing.combined_states(standing_states, rethrown_states)
            weighted_throws.append((weight_by_standing_state.total(), states))
        return Distribution.mixture(weighted_throws)

    def _sort_faces_into_kinds(self) -> None:
        """Give a kind to each face that is thrown again by default, filling ``_kinds`` and ``_kind_by_face``.

        Faces that are alike for the second throw share a kind, so they make one case, not many. In Vampire, the faces
        1 to 5 of a regular die are all one kind. Kinds are added from the lowest face up, because the lowest dice are
        the first to be picked for a second throw.
        """
        rethrown_faces = []
        for pool in self._pools:
            charge_work(_STEPS_PER_FACE * len(pool.value_distribution.weights))
            # A state is what a die gives to the second throw's readings, packed into one integer.
            states_if_thrown = tuple(states_of_one_die(pool, self._second_packing).weights.items())
            state_by_value = self._second_packing.state_of_die[pool.key]
            for value, state in state_by_value.items():
                if self._rethrow.usually_takes(pool.key, value):
                    kind = _Kind(states_if_thrown, state_if_standing=state)
                    rethrown_faces.append((value, pool.key, kind))
        lowest_first = sorted(rethrown_faces, key=itemgetter(0))
        for value, pool_key, kind in lowest_first:
            self._kind_by_face[pool_key, value] = self._find_or_add_kind(kind)

    def _find_or_add_kind(self, kind: _Kind) -> int:
        """Return the index of a kind of die in ``_kinds``, adding it unless an equal one that is there will serve."""
        all_are_thrown_again = self._rethrow.most_picked is None
        if all_are_thrown_again:
            # Their order does not matter, nor what each would give if it stood. Clear that, so that more kinds match.
            kind = kind._replace(state_if_standing=0)
            if kind in self._kinds:
                return self._kinds.index(kind)
        # If only the lowest few dice are picked, the list must stay in order. So only its last kind can be shared.
        is_same_as_last = self._kinds and self._kinds[-1] == kind
        if not is_same_as_last:
            self._kinds.append(kind)
        return len(self._kinds) - 1

    def _cases_of_one_die(self, pool: NamedPool) -> Counter[_Case]:
        """Return the ways in which one of a pool's dice can fall on the first throw, with their weights.

        Each face is either set aside to be thrown again, or stands, and so counts towards the second throw as it is.
        A *state* is what the face gives to one throw's readings, packed into an integer.
        """
        cases = Counter[_Case]()
        for value, weight in pool.value_distribution.weights.items():
            first_state = self._first_packing.state_of_die[pool.key][value]
            kind_index = self._kind_by_face.get((pool.key, value))
            if kind_index is None:  # The face stands. Only those that are set aside are sorted into kinds.
                second_state = self._second_packing.state_of_die[pool.key][value]
                case = _Case(first_state, standing_state=second_state)
            else:
                case = _Case(first_state, set_aside_kinds=(kind_index,))
            cases[case] += weight
        return cases

    def _with_die(self, cases: dict[_Case, int], one_die: Counter[_Case]) -> dict[_Case, int]:
        """Return the weighted cases of the dice so far together with one more die."""
        charge_work(_STEPS_PER_PAIR * len(cases) * len(one_die))
        with_die = defaultdict[_Case, int](int)
        for case, weight in cases.items():
            for new_die, new_die_weight in one_die.items():
                with_die[self._joined(case, new_die)] += weight * new_die_weight
            if len(with_die) > MOST_POSSIBLE_THROWS:
                raise OutOfReachError
        return with_die

    def _joined(self, so_far: _Case, new_die: _Case) -> _Case:
        """Combine one way for the dice so far to fall with one way for a further die to fall.

        If more dice would then be set aside than the rule lets be thrown again, the highest of them stands instead.
        """
        # The dice that stand are kept only as their *state*: one integer that packs what they give to the second throw.
        standing_state = self._second_packing.combined_state(so_far.standing_state, new_die.standing_state)
        set_aside = sorted(so_far.set_aside_kinds + new_die.set_aside_kinds)
        most = self._rethrow.most_picked
        if most is not None and len(set_aside) > most:
            index_of_highest = set_aside.pop()  # These are indices into ``_kinds``, which has the lowest faces first.
            highest = self._kinds[index_of_highest]
            standing_state = self._second_packing.combined_state(standing_state, highest.state_if_standing)
        first_state = self._first_packing.combined_state(so_far.first_state, new_die.first_state)
        return _Case(first_state, standing_state, tuple(set_aside))

    def _states_of(self, set_aside: tuple[int, ...]) -> Distribution:
        """Return the states, or packed readings, that some dice can give when they are thrown again.

        ``set_aside`` has each die's index in ``_kinds``. The recursion ends at no dice, which is cached from the start.
        """
        if set_aside not in self._states_by_set_aside:
            last_kind = self._kinds[set_aside[-1]]
            last_die = Distribution(dict(last_kind.states_if_thrown))
            others = self._states_of(set_aside[:-1])
            self._states_by_set_aside[set_aside] = self._second_packing.combined_states(others, last_die)
        return self._states_by_set_aside[set_aside]


def _require_no_rankings(readings: Mapping[str, Reading | Ranking]) -> dict[str, Reading]:
    """Return the readings, or raise OutOfReachError if one is a ranking, which cannot be followed die by die."""
    ordinary = {name: reading for name, reading in readings.items() if isinstance(reading, Reading)}
    if len(ordinary) < len(readings):
        raise OutOfReachError
    return ordinary
