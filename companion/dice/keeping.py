"""The exact sum of the kept dice in a pool, without listing every throw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from math import comb

from companion.dice.distribution import Distribution
from companion.dice.packing import slot_bytes, unpack
from companion.dice.work_budget import product_steps, spend


def sum_of_best(faces: Sequence[tuple[int, int]], count: int, keep: int) -> Distribution:
    """``faces`` pairs each face's score with its weight, best face first. Needs 1 <= keep <= count.

    The scores must only rise or only fall. The faces are taken from the worst up. ``shortfalls[n]`` is a packed
    polynomial for the throws in which n + 1 of the kept dice show the faces so far: how far those fall short of this
    face. The number of all such throws is kept taken off its constant term, which spares counting ties.
    """
    best, last = faces[0][0], faces[-1][0]
    direction, total = -1 if best >= last else 1, sum(weight for _, weight in faces)
    width = slot_bytes(total**count)
    size = keep * (abs(best - last) + 1) * width
    spend(len(faces) * keep * (6 + size / 300 + width**2 / 500 + keep * (1 + size / 1500)) + size)

    # For each number of kept dice among the faces so far: the ways to pick the better dice, and how many are not.
    picks = [(comb(count, keep - kept), count - keep + kept, kept) for kept in range(1, keep + 1)]
    shortfalls, worse = [0] * keep, 0
    for score, weight in reversed(faces):
        spend(0)
        if gap := abs(score - last) * width * 8:
            for place, (ways, dice, kept) in enumerate(picks):
                throws = ways * worse**dice
                shortfalls[place] = (shortfalls[place] << kept * gap) + ((throws << kept * gap) - throws)
        # Some of the better dice may show this face. They are added in as Pascal's triangle is built.
        for end in range(keep, 1, -1):
            for place in range(1, end):
                shortfalls[place] += shortfalls[place - 1] * weight
        worse, last = worse + weight, score
    return Distribution.counting_from(keep * best, unpack(shortfalls[-1] + total**count, width), direction)


def sum_of_places(
    faces: Sequence[tuple[int, int, bool]], count: int, explosions: int, kept_of: Callable[[int], range]
) -> Distribution:
    """As ``sum_of_best`` for any scores, where a face also says if it adds a die, and ``kept_of`` the places kept.

    Once it is known how many dice show an exploding face and how many do not, the dice of each kind are independent.
    So this counts the ways to reach each such pair, then deals the dice out to the faces, best first.
    """
    left = {kind: sum(weight for _, weight, explodes in faces if explodes == kind) for kind in (True, False)}
    total = left[True] + left[False]
    cost = 3 + product_steps(count * (explosions + 1) * total.bit_length(), 60)
    endings = [(run, 1, total ** (explosions - run)) for run in range(explosions + 1)] + [(explosions + 1, 0, 1)]
    if left[True]:
        endings = endings
    else:
        endings = endings[:1]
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
            if explodes:
                waiting = wild
            else:
                waiting = plain
            if left[explodes]:
                choices = range(waiting + 1)
            else:
                choices = [waiting]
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
