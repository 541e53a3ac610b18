"""A *state*: what several readings of some dice come to so far, packed into one integer."""

from collections.abc import Mapping, Sequence
from operator import add
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.readings import Reading
from companion.dice.work_budget import OutOfReachError, charge_work

MOST_PAIRS = 2_000_000  # Of states and faces in one step, each of which could need memory of its own.
_BITS_OF_A_USUAL_STATE = 500

# Rough timings, for the work budget.
_STEPS_PER_STATE = 10
_STEPS_PER_FIELD = 5
_BITS_PER_STEP = 100


def steps_to_unpack(reading_count: int) -> int:
    """Estimate the work of turning one state back into this many readings."""
    return _STEPS_PER_STATE + _STEPS_PER_FIELD * reading_count


class _BitField(NamedTuple):
    """Where one reading lies in a state. A highest or lowest has its possible scores ``ranked``; a sum has None."""

    start: int
    width: int
    ranked: list[int] | None


class StateCode:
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
        field_by_place = {}  # A place is an index into ``readings``.
        # The highest and lowest readings come first, so that ``_rank_mask`` is one run of low bits.
        places_with_sums_last = sorted(range(len(readings)), key=lambda place: readings[place].fold is sum)
        for place in places_with_sums_last:
            field_by_place[place] = self._add_field(readings[place], most_dice)
        self._fields = [field_by_place[place] for place in range(len(readings))]  # Back in the readings' own order.
        # A negative sum borrows from the field above it, which would spoil both. So before a state is unpacked, this
        # bias is added. It lifts each sum by half its field's range: in 4 bits, -3 becomes 5.
        self._bias = 0
        for start, width, ranked in self._fields:
            is_sum = ranked is None
            if is_sum:
                half_of_range = 1 << (width - 1)
                self._bias += half_of_range << start

    @property
    def is_empty(self) -> bool:
        """Whether there are no readings, so that every state is 0."""
        return not self._fields

    def combined_state(self, one: int, other: int) -> int:
        """Return the state of two sets of dice together.

        Readings that are sums are added. Those that take a highest or a lowest, in the bits of ``_rank_mask``, need a
        bitwise "or" instead. One addition serves for both, because a | b is a + b - (a & b).
        """
        return one + other - (one & other & self._rank_mask)

    def all_together(self, dice: Sequence[tuple[Distribution, int]]) -> Distribution:
        """Return the distribution of states when all these dice are thrown together.

        ``dice`` has a pair for each kind of die: the states of one such die, and how many of them are thrown.
        """
        states = Distribution({0: 1})  # With no dice yet, the only state is 0.
        for one_die, count in dice:
            for _ in range(count):
                states = self.combined_states(states, one_die)
        return states

    def combined_states(self, some: Distribution, more: Distribution) -> Distribution:
        """Return the states of two sets of dice that are thrown together."""
        every_reading_is_a_sum = not self._rank_mask
        if len(self._fields) == 1 and not every_reading_is_a_sum:
            # The one reading is a highest or a lowest. A lowest is ranked in reverse, so the larger state always wins.
            return some.higher(more)
        # Each state of ``some`` is paired with each of ``more``. A state of many bits takes the memory of several.
        size_of_state = 1 + self._bits_used // _BITS_OF_A_USUAL_STATE
        cost_in_pairs = len(some.weights) * len(more.weights) * size_of_state
        if cost_in_pairs > MOST_PAIRS:
            raise OutOfReachError
        charge_work(cost_in_pairs)
        if every_reading_is_a_sum:
            return more.combine(some, add)
        return more.combine(some, self.combined_state)

    def unpack(self, state: int) -> list[int]:
        """Unpack a state into the value of each reading."""
        state += self._bias  # This lifts each sum by half its range, so that none is negative.
        values = []
        for start, width, ranked in self._fields:
            bits = (state >> start) & ((1 << width) - 1)
            if ranked is None:  # The reading is a sum, and not a highest or a lowest.
                half_of_range = 1 << (width - 1)
                values.append(bits - half_of_range)
            elif bits:  # The bits 1, 11 and 111 stand for the ranks 0, 1 and 2.
                values.append(ranked[bits.bit_length() - 1])
            else:
                values.append(0)  # The highest or lowest of no dice.
        return values

    def _add_field(self, reading: Reading, most_dice: int) -> _BitField:
        """Give a reading the next free bits of a state, and record what each value of each die puts in those bits."""
        scores_by_pool = {}  # What the reading scores for each value of a pool's die, in ``state_of_die``'s order.
        distinct_scores: set[int] = set()
        for pool_key, score_of in reading.scores.items():
            die_values = self.state_of_die[pool_key].keys()
            scores_by_pool[pool_key] = list(map(score_of, die_values))
            distinct_scores.update(scores_by_pool[pool_key])
        bit_field, bits_by_score = self._reserve_bits(reading, distinct_scores, most_dice)

        face_count = sum(map(len, scores_by_pool.values()))
        charge_work(face_count * (_STEPS_PER_FIELD + self._bits_used / _BITS_PER_STEP))
        for pool_key, scores in scores_by_pool.items():
            state_by_value = self.state_of_die[pool_key]
            for value, score in zip(state_by_value.keys(), scores, strict=True):
                state_by_value[value] += bits_by_score[score] << bit_field.start
        return bit_field

    def _reserve_bits(self, reading: Reading, scores: set[int], most_dice: int) -> tuple[_BitField, dict[int, int]]:
        """Take the next free bits for a reading. Return where they are, and what each of a die's ``scores`` puts there.

        A sum gets enough bits for ``most_dice`` dice. A highest or a lowest gets one bit for each distinct score.
        """
        start = self._bits_used
        if reading.fold is sum:
            largest_sum = most_dice * max(map(abs, scores), default=0)
            bit_field = _BitField(start, width=largest_sum.bit_length() + 1, ranked=None)  # One more bit for the sign.
            bits_by_score = {score: score for score in scores}
        else:
            ranked = sorted(scores, reverse=reading.fold is min)
            bit_field = _BitField(start, len(ranked), ranked)
            # Ranks 0, 1 and 2 become the bits 1, 11 and 111, so a bitwise OR of two dice keeps the better rank.
            bits_by_score = {score: (2 << rank) - 1 for rank, score in enumerate(ranked)}
            end = start + bit_field.width
            self._rank_mask = (1 << end) - 1  # Every bit so far, because these fields all come before the sums.
        self._bits_used += bit_field.width
        return bit_field, bits_by_score
