"""The exact sum of the kept dice in a pool, without listing every throw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from math import comb

from companion.dice.distribution import Distribution
from companion.dice.packing import unpack
from companion.dice.work_budget import product_steps, spend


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


def sum_of_places(
    faces: Sequence[tuple[int, int, bool]], count: int, explosions: int, kept_of: Callable[[int], range]
) -> Distribution:
    """As ``sum_of_best``, where each face also says whether it adds a die, and ``kept_of`` which places are kept.

    Once it is known how many dice show an exploding face and how many do not, the dice of each kind are independent.
    So this counts the ways to reach each such pair, then deals the dice out to the faces, best first.
    """
    left = {kind: sum(weight for _, weight, explodes in faces if explodes == kind) for kind in (True, False)}
    total = left[True] + left[False]
    cost = 3 + product_steps(count * (explosions + 1) * total.bit_length(), 60)
    endings = [(run, 1, total ** (explosions - run)) for run in range(explosions + 1)] + [(explosions + 1, 0, 1)]
    endings = endings if left[True] else endings[:1]
    pairs = Counter({(0, 0): 1})
    for _ in range(count):
        spend(len(pairs) * len(endings) * cost)
        longer: Counter[tuple[int, int]] = Counter()
        for ((wild, plain), ways), (more_wild, more_plain, weight) in product(pairs.items(), endings):
            longer[wild + more_wild, plain + more_plain] += ways * weight
        pairs = longer

    # A state is the exploding dice and the other dice that are still to be dealt, and the places to keep among them.
    states = {(wild, plain, kept_of(wild + plain)): Counter({0: ways}) for (wild, plain), ways in pairs.items()}
    finished = 0, 0, range(0)
    for score, weight, explodes in faces:
        left[explodes] -= weight
        dealt: defaultdict[tuple[int, int, range], Counter[int]] = defaultdict(Counter)
        for (wild, plain, places), sums in states.items():
            waiting = wild if explodes else plain
            choices = range(waiting + 1) if left[explodes] else [waiting]
            spend(len(choices) * (15 + len(sums) * cost))
            for here in choices:
                later = range(max(0, places.start - here), max(0, places.stop - here))
                ways, kept = comb(waiting, here) * weight**here, len(places) - len(later)
                state = (wild - here * explodes, plain - here * (not explodes), later)
                if not state[2]:
                    ways, state = ways * left[True] ** state[0] * left[False] ** state[1], finished
                for so_far, before in sums.items():
                    dealt[state][so_far + kept * score] += before * ways
        states = dealt
    return Distribution(states[finished])
