"""The exact sum of the kept dice in a pool, without listing every throw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import comb
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.packing import bytes_to_hold, unpack
from companion.dice.work_budget import charge_work, product_steps, stop_if_abandoned


class ScoredFace(NamedTuple):
    """What a face adds when it is kept, its weight, and whether it adds another die."""

    score: int
    weight: int
    explodes: bool


def sum_of_best(faces: Sequence[tuple[int, int]], count: int, keep: int) -> Distribution:
    """Return the sum of the best ``keep`` of ``count`` dice, where 1 <= keep <= count.

    ``faces`` pairs each face's score with its weight, best face first. The scores must only rise or only fall.

    The faces are taken one at a time, from the worst up. ``shortfalls[n]`` counts the throws in which n + 1 of the kept
    dice show faces taken so far, by how far in all those dice fall short of the present face. It is a list of counts
    packed into one integer (see ``packing``): the first is for a shortfall of 0, the next for 1, and so on. So a shift
    to the left raises every shortfall at once.

    The first count is stored less the number of all such throws, which spares counting ties. That is added back last.
    """
    best_score, _ = faces[0]
    previous_score, _ = faces[-1]
    # The result is counted in steps away from the best sum: downwards if the best score is the highest.
    direction = 1
    if best_score >= previous_score:
        direction = -1
    total_weight = sum(weight for _, weight in faces)
    bytes_per_weight = bytes_to_hold(total_weight**count)
    size = keep * (abs(best_score - previous_score) + 1) * bytes_per_weight
    # An estimate of the time: each face shifts and adds ``keep`` integers of up to ``size`` bytes, many times over.
    steps_per_kept_die = 6 + size / 300 + bytes_per_weight**2 / 500 + keep * (1 + size / 1500)
    charge_work(len(faces) * keep * steps_per_kept_die + size)

    # If ``kept`` of the kept dice show the faces so far, so do all the dropped dice. The other kept dice are better.
    picks = []
    for kept in range(1, keep + 1):
        better_dice = keep - kept
        ways_to_pick_them = comb(count, better_dice)
        picks.append((ways_to_pick_them, count - better_dice, kept))
    shortfalls = [0] * keep
    weight_of_worse = 0
    for score, weight in reversed(faces):
        stop_if_abandoned()
        gap_bits = abs(score - previous_score) * bytes_per_weight * 8
        if gap_bits:  # Each kept die so far falls further short of this face than of the last, by the gap between them.
            for place, (ways, worse_dice, kept) in enumerate(picks):
                throws = ways * weight_of_worse**worse_dice
                shift = kept * gap_bits
                shortfalls[place] = (shortfalls[place] << shift) + ((throws << shift) - throws)
        # Some of the better dice may show this face. They are added in as Pascal's triangle is built.
        for end in range(keep, 1, -1):
            for place in range(1, end):
                shortfalls[place] += shortfalls[place - 1] * weight
        weight_of_worse += weight
        previous_score = score
    weights = unpack(shortfalls[-1] + total_weight**count, bytes_per_weight)
    return Distribution.counting_from(keep * best_score, weights, direction)


class _Undealt(NamedTuple):
    """The dice that have no face yet, and which places among them are kept, counting from the best."""

    exploding: int
    plain: int
    kept_places: range


_ALL_DEALT = _Undealt(exploding=0, plain=0, kept_places=range(0))


def sum_of_places(
    faces: Sequence[ScoredFace], count: int, explosions: int, places_kept_among: Callable[[int], range]
) -> Distribution:
    """Return the sum of the kept dice, for pools that ``sum_of_best`` cannot do.

    ``count`` dice are thrown, and each may explode up to ``explosions`` times. ``faces`` come best first.
    ``places_kept_among`` takes a number of dice, and gives the places that are kept, where 0 is the best die.

    Once it is known how many dice show an exploding face and how many do not, the dice of each kind are independent.
    So this counts the ways to reach each such pair, then deals the dice out to the faces, best first.
    """
    exploding_weight = sum(weight for _, weight, explodes in faces if explodes)
    plain_weight = sum(weight for _, weight, explodes in faces if not explodes)
    total_weight = exploding_weight + plain_weight
    steps_per_product = 3 + product_steps(count * (explosions + 1) * total_weight.bit_length(), right_bits=60)
    can_explode = exploding_weight > 0
    ways_by_kinds = _ways_by_kinds(count, explosions, can_explode, total_weight, steps_per_product)

    # For each state of the deal, the ways to reach each sum of the kept dice. At first none is dealt, so the sum is 0.
    sums_by_state = {}
    for (exploding, plain), ways in ways_by_kinds.items():
        sums_by_state[_Undealt(exploding, plain, places_kept_among(exploding + plain))] = Counter({0: ways})
    for score, weight, explodes in faces:
        # From here on, these two are the weights of the faces that are worse than this one.
        if explodes:
            exploding_weight -= weight
        else:
            plain_weight -= weight
        dealt: defaultdict[_Undealt, Counter[int]] = defaultdict(Counter)
        for state, sums in sums_by_state.items():
            waiting = state.plain
            worse_weight = plain_weight
            if explodes:
                waiting = state.exploding
                worse_weight = exploding_weight
            choices = range(waiting + 1)  # How many of the waiting dice may show this face.
            if not worse_weight:
                choices = choices[-1:]  # This is the last face of its kind, so all that wait must show it.
            charge_work(len(choices) * (15 + len(sums) * steps_per_product))
            for showing in choices:
                later = _after_dealing(state, showing, explodes)
                newly_kept = len(state.kept_places) - len(later.kept_places)
                added_score = newly_kept * score
                ways = comb(waiting, showing) * weight**showing
                if not later.kept_places:
                    # The remaining dice are all dropped, so any worse faces will do for them.
                    ways *= exploding_weight**later.exploding * plain_weight**later.plain
                    later = _ALL_DEALT
                later_sums = dealt[later]
                for sum_so_far, ways_so_far in sums.items():
                    later_sums[sum_so_far + added_score] += ways_so_far * ways
        sums_by_state = dealt
    return Distribution(sums_by_state[_ALL_DEALT])


class _Ending(NamedTuple):
    """How one die and its explosions can end: with so many dice on an exploding face, and so many on a plain one.

    ``weight`` stands for the throws that were not needed, so that short and long runs are counted out of one total.
    """

    exploding: int
    plain: int
    weight: int


def _ways_by_kinds(
    count: int, explosions: int, can_explode: bool, total_weight: int, steps_per_product: float
) -> Counter[tuple[int, int]]:
    """Count the ways in which ``count`` dice can end, by the pair (dice on an exploding face, dice on a plain one).

    The pair includes the dice that explosions add: one exploding d6 that rolls 6, 6 and then 3 ends as (2, 1).
    Which face of its kind a die shows is not counted here.

    If any face ``can_explode``, each die may do so up to ``explosions`` times. ``total_weight`` is the weight of all
    a die's faces, such as 6 for a d6. A run that stops early is multiplied by it for each throw that it did not need.
    ``steps_per_product`` is the work that is charged for multiplying two counts.
    """
    endings = [_Ending(exploding=0, plain=1, weight=total_weight**explosions)]
    if can_explode:
        for run in range(1, explosions + 1):
            endings.append(_Ending(exploding=run, plain=1, weight=total_weight ** (explosions - run)))
        # At the limit, the last die shows an exploding face too, but adds no other.
        endings.append(_Ending(exploding=explosions + 1, plain=0, weight=1))
    ways_by_kinds = Counter({(0, 0): 1})
    for _ in range(count):
        charge_work(len(ways_by_kinds) * len(endings) * steps_per_product)
        with_next_die: Counter[tuple[int, int]] = Counter()
        for (exploding, plain), ways in ways_by_kinds.items():
            for more_exploding, more_plain, weight in endings:
                with_next_die[exploding + more_exploding, plain + more_plain] += ways * weight
        ways_by_kinds = with_next_die
    return ways_by_kinds


def _after_dealing(state: _Undealt, dice: int, explodes: bool) -> _Undealt:
    """Return what is left to deal once ``dice`` dice show the best remaining face. ``explodes`` is that face's kind."""
    kept_places = range(max(0, state.kept_places.start - dice), max(0, state.kept_places.stop - dice))
    if explodes:
        return _Undealt(state.exploding - dice, state.plain, kept_places)
    return _Undealt(state.exploding, state.plain - dice, kept_places)
