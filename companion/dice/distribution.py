"""Exact distributions over whole numbers."""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from companion.dice.packing import bytes_to_hold, pack, unpack
from companion.dice.work_budget import charge_work, product_steps, stop_if_abandoned

# One multiplication cannot be abandoned, so larger ones are cut into blocks of this size.
_BLOCK_BYTES = 24_000
_FEWEST_WORTH_PACKING = 4  # With fewer values than this, it is quicker to add them pair by pair.
_SPARSE_SPAN_PER_VALUE = 4  # Values that lie further apart than this, on average, would pack as mostly zeros.
_KARATSUBA_EXPONENT = 0.585  # Python multiplies huge integers in about longer * shorter**0.585 steps.
_STEPS_TO_STORE_A_VALUE = 4  # The work of sorting one value into a new distribution.
_SUMS_BETWEEN_CHECKS = 64  # How often a long loop sees whether the caller has given up.


class Distribution:
    """Values in rising order, each with a positive whole weight. A value's chance is its share of the total weight."""

    def __init__(self, weights: Mapping[int, int]) -> None:
        charge_work(_STEPS_TO_STORE_A_VALUE * len(weights))
        self.weights = {value: weights[value] for value in sorted(weights) if weights[value]}
        self.total_weight = sum(self.weights.values())

    @classmethod
    def counting_from(cls, first: int, weights: Sequence[int], step: int = 1) -> Distribution:
        """Make a distribution from the weights of values that start at ``first``, and rise or fall by ``step``."""
        values = range(first, first + step * len(weights), step)
        return cls(dict(zip(values, weights, strict=True)))

    @classmethod
    def mixture(cls, parts: Iterable[tuple[int, Distribution]]) -> Distribution:
        """Mix distributions, each in proportion to the number paired with it."""
        parts = list(parts)
        common_total = math.lcm(*(part.total_weight for _, part in parts))
        mixed: defaultdict[int, int] = defaultdict(int)
        for share, part in parts:
            scale = share * (common_total // part.total_weight)
            charge_work(len(part.weights) * product_steps(scale.bit_length(), part.total_weight.bit_length()))
            for value, weight in part.weights.items():
                mixed[value] += weight * scale
        return cls(mixed)

    @classmethod
    def mixed_differences(cls, pairs: Sequence[tuple[Distribution, Distribution]]) -> Distribution:
        """Return the mixture of ``left - right`` for each pair, in proportion to the total of its ``left``.

        As in ``__add__``, weights are packed side by side in integers, so that one multiplication gives the weights of
        all a pair's differences. The pairs are mixed while still packed, which is much quicker than subtracting each.
        It cannot be abandoned part-way, so it is for short distributions only.
        """
        common_total = math.lcm(*(right.total_weight for _, right in pairs))
        total_of_mixture = common_total * sum(left.total_weight for left, _ in pairs)
        bytes_per_weight = bytes_to_hold(total_of_mixture)  # No one weight can be larger.
        bits_per_weight = 8 * bytes_per_weight
        lowest = min(left.lowest - right.highest for left, right in pairs)
        packed_mixture = 0
        for left, right in pairs:
            scale = common_total // right.total_weight  # So that every pair's ``right`` counts out of the same total.
            packed_differences = left._packed_minus(right, bytes_per_weight) * scale
            # The shift lines this pair's differences up with the mixture, whose first weight is that of ``lowest``.
            places_above_lowest = left.lowest - right.highest - lowest
            packed_mixture += packed_differences << (bits_per_weight * places_above_lowest)
        return cls.counting_from(lowest, unpack(packed_mixture, bytes_per_weight))

    def _packed_minus(self, other: Distribution, bytes_per_weight: int) -> int:
        """Return the weights of ``self - other``, from the lowest difference up, packed into one integer."""
        added = self._weights_without_gaps()
        subtracted = other._weights_without_gaps()[::-1]  # Negating the values reverses their order.
        charge_work((len(added) + len(subtracted)) * bytes_per_weight)
        return pack(added, bytes_per_weight) * pack(subtracted, bytes_per_weight)

    @classmethod
    def sum_with_small_range(cls, dice: Sequence[tuple[Distribution, int]]) -> Distribution:
        """Return the sum of some dice, each given with how many there are of it. It is for sums of small range.

        Each die's weights are packed into one integer, so that multiplying adds dice. In decimal, a d2 plus a d3 would
        be 11 * 111 = 1221: the weights of the sums 2, 3, 4 and 5. They stay packed until all the dice have been added.
        """
        total = math.prod([die.total_weight**count for die, count in dice])
        bytes_per_weight = bytes_to_hold(total)
        bits_per_weight = 8 * bytes_per_weight
        lowest_sum = 0
        packed_sum = 1  # With no dice yet, there is one sum, of weight 1.
        for die, count in dice:
            lowest = die.lowest
            lowest_sum += count * lowest
            packed_die = 0
            for value, weight in die.weights.items():
                packed_die += weight << (bits_per_weight * (value - lowest))
            packed_sum *= packed_die**count  # Multiplying packed weights adds dice, so a power adds several of a kind.
        charge_work(bytes_to_hold(packed_sum) * len(dice))  # The sum's range is small, so it is charged afterwards.
        return cls.counting_from(lowest_sum, unpack(packed_sum, bytes_per_weight))

    @property
    def lowest(self) -> int:
        return next(iter(self.weights))

    @property
    def highest(self) -> int:
        return next(reversed(self.weights))

    @cached_property
    def mean(self) -> Fraction:
        weighted_sum = sum(map(operator.mul, self.weights.keys(), self.weights.values()))
        return Fraction(weighted_sum, self.total_weight)

    def chance(self, holds: Callable[[int], bool]) -> Fraction:
        """Return the chance of a value for which ``holds`` is true."""
        return Fraction(sum(weight for value, weight in self.weights.items() if holds(value)), self.total_weight)

    def percentile(self, share: Fraction) -> int:
        """Return the lowest value that at least this ``share`` of all throws are at or under."""
        weight_so_far = 0
        for value, weight in self.weights.items():
            weight_so_far += weight
            # This is weight_so_far / total >= share, in whole numbers.
            if weight_so_far * share.denominator >= self.total_weight * share.numerator:
                return value
        return self.highest

    def shifted(self, amount: int) -> Distribution:
        """Return the distribution with ``amount`` added to every value."""
        if amount:
            return Distribution({value + amount: weight for value, weight in self.weights.items()})
        return self

    def map(self, change: Callable[[int], int]) -> Distribution:
        """Return the distribution of ``change(value)``. Values that become equal have their weights added."""
        mapped: defaultdict[int, int] = defaultdict(int)
        for value, weight in self.weights.items():
            mapped[change(value)] += weight
        return Distribution(mapped)

    def combine(self, other: Distribution, operation: Callable[[int, int], int]) -> Distribution:
        """Return the distribution of ``operation(a, b)``, where a is from this distribution and b from ``other``."""
        steps_to_multiply = product_steps(self.total_weight.bit_length(), other.total_weight.bit_length())
        steps_to_store = 1
        if operation is operator.mul:
            steps_to_store = 20  # Products can all differ, and so fill the memory.
        charge_work(len(self.weights) * len(other.weights) * (steps_to_multiply + steps_to_store))
        combined: defaultdict[int, int] = defaultdict(int)
        for left, left_weight in self.weights.items():
            stop_if_abandoned()
            for right, right_weight in other.weights.items():
                combined[operation(left, right)] += left_weight * right_weight
        return Distribution(combined)

    def higher(self, other: Distribution) -> Distribution:
        """Return the distribution of the higher of two independent values.

        The higher is at most v when both are, so the ways for that are a product. Taking away the ways for it to be
        below v leaves the ways for exactly v.
        """
        values = sorted({*self.weights, *other.weights})
        steps_to_add_up = 3
        steps_to_multiply = product_steps(self.total_weight.bit_length(), other.total_weight.bit_length())
        charge_work(len(values) * (steps_to_add_up + steps_to_multiply))
        weights = {}
        own_ways = others_ways = 0  # The ways for each of the two to be at most ``value``.
        ways_for_lower = 0
        for value in values:
            own_ways += self.weights.get(value, 0)
            others_ways += other.weights.get(value, 0)
            ways_for_at_most = own_ways * others_ways
            weights[value] = ways_for_at_most - ways_for_lower
            ways_for_lower = ways_for_at_most
        return Distribution(weights)

    def __neg__(self) -> Distribution:
        return Distribution({-value: weight for value, weight in self.weights.items()})

    def __sub__(self, other: Distribution) -> Distribution:
        return self + -other

    def __add__(self, other: Distribution) -> Distribution:
        """Return the sum of two independent values.

        Both lists of weights are packed into integers, so that one multiplication does the whole convolution. In
        decimal, a d2 plus a d3 would be 11 * 111 = 1221: the weights of the sums 2, 3, 4 and 5.
        """
        has_few_values = min(len(self.weights), len(other.weights)) < _FEWEST_WORTH_PACKING
        if has_few_values or self._is_sparse() or other._is_sparse():
            return self.combine(other, operator.add)
        left = self._weights_without_gaps()
        right = other._weights_without_gaps()
        bytes_per_weight = bytes_to_hold(self.total_weight * other.total_weight)
        sums = _convolved(left, right, bytes_per_weight)
        return Distribution.counting_from(self.lowest + other.lowest, sums)

    def repeated(self, count: int) -> Distribution:
        """Return the sum of ``count`` independent values. A d6 repeated 3 times is 3d6."""
        if count == 1:
            return self
        span = count * (self.highest - self.lowest)  # How far the highest sum is above the lowest.
        charge_work(self._steps_to_repeat(count, span))
        if self._is_symmetric():  # Only the first half is worked out, as the second mirrors it.
            weights = self._weights_of_lowest_sums(count, last_index=span // 2)
            missing_count = span + 1 - len(weights)
            weights += reversed(weights[:missing_count])
        else:
            weights = self._weights_of_lowest_sums(count, last_index=span)
        return Distribution.counting_from(count * self.lowest, weights)

    def _steps_to_repeat(self, count: int, span: int) -> float:
        """Estimate the work of adding up ``count`` values, whose highest sum is ``span`` above their lowest."""
        bits = self.total_weight.bit_length()
        products_per_sum = len(self.weights) + 2  # One for each value, and a little more to add up and divide.
        factor_bits = bits + 20  # Each weight is first multiplied by a number of up to about a million.
        return span * products_per_sum * product_steps(count * bits, factor_bits)

    def _weights_of_lowest_sums(self, count: int, last_index: int) -> list[int]:
        """Return the weight of each sum of ``count`` values, from the lowest sum to the one ``last_index`` above it.

        This is J. C. P. Miller's recurrence for the powers of a polynomial: each weight follows from those before it.
        Let ``weight`` be that of the value ``gap`` above the lowest, and ``sums[index]`` that of the sum ``index``
        above the lowest sum. Then each gap from 1 to ``index`` gives a part:

            part = ((count + 1) * gap * weight - index * weight) * sums[index - gap]
            sums[index] = sum(parts) / (index * first_weight)
        """
        (lowest, first_weight), *others = self.weights.items()
        # A term is (gap, scaled, weight), where ``scaled`` is (count + 1) * gap * weight: the same at every index.
        terms = [(value - lowest, (count + 1) * (value - lowest) * weight, weight) for value, weight in others]
        sums = [first_weight**count]
        for index in range(1, last_index + 1):
            if index % _SUMS_BETWEEN_CHECKS == 0:
                stop_if_abandoned()
            # This is the hot loop of every large sum, so it stays a comprehension.
            parts = [(scaled - index * weight) * sums[index - gap] for gap, scaled, weight in terms if gap <= index]
            sums.append(sum(parts) // (index * first_weight))
        return sums

    def _is_symmetric(self) -> bool:
        """Return whether the weights read the same from both ends, as those of 2d6 do."""
        sum_of_ends = self.lowest + self.highest
        return all(self.weights.get(sum_of_ends - value) == weight for value, weight in self.weights.items())

    def _is_sparse(self) -> bool:
        """Return whether the values lie far apart, as those of d6*100 do. Their weights would pack as mostly zeros."""
        return self.highest - self.lowest > _SPARSE_SPAN_PER_VALUE * len(self.weights)

    def _weights_without_gaps(self) -> list[int]:
        """Return a weight for every number from the lowest value to the highest, with 0 for one that cannot come up."""
        return [self.weights.get(value, 0) for value in range(self.lowest, self.highest + 1)]


def _convolved(left: list[int], right: list[int], bytes_per_weight: int) -> list[int]:
    """Return the weights of the sum of two values, given the weights of each.

    The result ends in a spare 0. For example, a d2's [1, 1] and a d3's [1, 1, 1] give [1, 2, 2, 1, 0].

    Each list is packed into an integer, with a weight as each digit, and long multiplication does the rest: 11 * 111 is
    1221. Long lists are multiplied block by block, so that the work can be abandoned between blocks.
    """
    block_length = max(1, _BLOCK_BYTES // bytes_per_weight)
    charge_work(_steps_to_multiply_blocks(len(left), len(right), block_length, bytes_per_weight))
    sums = [0] * (len(left) + len(right))  # One more than is needed, as ``unpack`` can give a last weight of 0.
    for left_start in range(0, len(left), block_length):
        left_block = pack(left[left_start : left_start + block_length], bytes_per_weight)
        for right_start in range(0, len(right), block_length):
            stop_if_abandoned()
            right_block = pack(right[right_start : right_start + block_length], bytes_per_weight)
            block_sums = unpack(left_block * right_block, bytes_per_weight)
            for index, weight in enumerate(block_sums, start=left_start + right_start):
                sums[index] += weight
    return sums


def _steps_to_multiply_blocks(left_length: int, right_length: int, block_length: int, bytes_per_weight: int) -> float:
    """Estimate the work of multiplying each block of one list of weights by each block of another."""
    left_bytes = min(left_length, block_length) * bytes_per_weight
    right_bytes = min(right_length, block_length) * bytes_per_weight
    multiplications = math.ceil(left_length / block_length) * math.ceil(right_length / block_length)
    # The 100 and the 0.1 are rough timings, which turn the size of a multiplication into steps of the work budget.
    steps_per_byte: float = min(left_bytes, right_bytes) ** _KARATSUBA_EXPONENT / 100 + 0.1
    return multiplications * max(left_bytes, right_bytes) * steps_per_byte
