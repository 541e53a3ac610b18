"""The exact sum of the best dice in a pool, without listing every throw."""

from collections.abc import Sequence
from math import comb

from companion.dice.distribution import Distribution
from companion.dice.effort import spend
from companion.dice.packing import unpack


def sum_of_best(faces: Sequence[tuple[int, int]], count: int, keep: int) -> Distribution:
    """``faces`` pairs each face's score with its weight, best face first. Needs 1 <= keep <= count.

    Every throw has one face that is the worst kept. For each such face and each number of dice that
    beat it, the sums of those better dice are a power of the better faces' polynomial.
    """
    scores = [score for score, _ in faces]
    # Measuring from the best face's end keeps the polynomials short for as long as possible.
    origin, direction = (max(scores), -1) if scores[0] >= scores[-1] else (min(scores), 1)
    worse = sum(weight for _, weight in faces)
    width = count * worse.bit_length() // 8 + 1
    size = keep * (max(scores) - min(scores) + 1) * width
    spend(len(faces) * keep * (keep * (6 + size / 400 + width**2 / 500) + size * width / 3000) + size)

    powers = [1] + [0] * (keep - 1)
    packed = 0
    for score, weight in faces:
        shift = abs(score - origin) * width * 8
        no_better, worse = worse, worse - weight
        for better in range(keep):
            spend(0)
            rest, needed = count - better, keep - better
            too_few = sum([comb(rest, tied) * weight**tied * worse ** (rest - tied) for tied in range(needed)])
            packed += comb(count, better) * (no_better**rest - too_few) * powers[better] << needed * shift
        # Adds this face to every power in place, as Pascal's triangle is built.
        for floor in range(keep - 1):
            spend(0)
            for power in range(keep - 1, floor, -1):
                powers[power] += powers[power - 1] * weight << shift
    return Distribution.counting_from(keep * origin, unpack(packed, width), direction)
