"""The exact sum of the kept dice in a pool, without listing every throw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import comb
from typing import NamedTuple

from companion.dice.distribution import Distribution
from companion.dice.packing import bytes_to_hold, unpack
from companion.dice.work_budget import charge_work, product_steps, stop_if_abandoned

_STEPS_PER_DEAL = 15  # The work of dealing some dice to one face, besides updating the sums.


class ScoredFace(NamedTuple):
    """What a face adds when it is kept, its weight, and whether it adds another die."""

    score: int
    weight: int
    explodes: bool


def sum_of_best(faces: Sequence[tuple[int, int]], count: int, keep: int) -> Distribution:
    """Return the sum of the best ``keep`` of ``count`` dice, where 1 <= keep <= count.

    ``faces`` pairs each face's score with its weight, best face first. The scores must only rise or only fall.
    """
    best_score, _ = faces[0]
    worst_score, _ = faces[-1]
    total_weight = sum(weight for _, weight in faces)
    all_throws = total_weight**count
    bytes_per_weight = bytes_to_hold(all_throws)
    score_count = abs(best_score - worst_score) + 1
    charge_work(_steps_for_sum_of_best(len(faces), keep, score_count, bytes_per_weight))

    # Count the throws that give the best possible sum, those that fall 1 short of it, and so on.
    packed_counts = _packed_shortfalls(faces, count, keep, bytes_per_weight)
    packed_counts += all_throws  # ``_packed_shortfalls`` leaves its first count, in the lowest bits, this much too low.
    weight_by_shortfall = unpack(packed_counts, bytes_per_weight)
    direction = 1
    if best_score >= worst_score:
        direction = -1  # High scores are best, so falling short lowers the sum.
    return Distribution.counting_from(keep * best_score, weight_by_shortfall, direction)


def _packed_shortfalls(faces: Sequence[tuple[int, int]], count: int, keep: int, bytes_per_weight: int) -> int:
    """Count the throws by their *shortfall*: how far the kept dice fall short of the best face, added up.

    If the best face is 5, then a 3 and a 4 have a shortfall of 2 + 1 = 3. The counts for a shortfall of 0, of 1 and so
    on are packed into one integer (see ``packing``).

    The throws with a shortfall of 0 are not counted directly, but are all the throws less those that fall short. So the
    first count is minus the sum of the others, and the caller adds the number of all throws to it. For the best 2 of
    3d2 this gives [-4, 3, 1], and adding all 8 throws makes that [4, 3, 1].

    The faces are taken from the worst up, and shortfalls are measured from the present one. ``shortfalls[n]`` holds
    counts in that same form, for the throws in which n + 1 of the kept dice show faces taken so far. The last place,
    where all the kept dice do, ends as the answer.
    """
    # For each place in ``shortfalls``, the ways to choose the other kept dice, which show better faces.
    ways_to_choose_better = [comb(count, keep - kept_so_far) for kept_so_far in range(1, keep + 1)]
    shortfalls = [0] * keep
    weight_of_worse = 0  # The total weight of the faces taken so far.
    previous_score, _ = faces[-1]
    for score, weight in reversed(faces):
        stop_if_abandoned()
        gap_bits = abs(score - previous_score) * bytes_per_weight * 8
        if gap_bits:  # This face scores better than the last, so the dice on worse faces fall further short.
            _widen_shortfalls(shortfalls, gap_bits, ways_to_choose_better, weight_of_worse, dropped=count - keep)
        _let_dice_show_face(shortfalls, weight)
        weight_of_worse += weight
        previous_score = score
    return shortfalls[-1]


def _let_dice_show_face(shortfalls: list[int], weight: int) -> None:
    """Update ``shortfalls`` in place, to add the throws in which more of the kept dice show a face of this ``weight``.

    ``shortfalls[n]`` counts the throws in which n + 1 of the kept dice have a face so far (see ``_packed_shortfalls``).
    If b kept dice have none yet, any j of them may show this face, in comb(b, j) * weight**j ways. So that multiple of
    ``shortfalls[n]`` is added to ``shortfalls[n + j]``. Repeated addition gives the multiples, as in Pascal's triangle.
    """
    for end in range(len(shortfalls), 1, -1):
        for place in range(1, end):
            shortfalls[place] += shortfalls[place - 1] * weight


def _steps_for_sum_of_best(face_count: int, keep: int, score_count: int, bytes_per_weight: int) -> float:
    """Estimate the work of ``sum_of_best``. ``score_count`` counts the numbers from the worst score to the best.

    Each face shifts and adds ``keep`` packed integers, many times over. The numbers are rough timings.
    """
    packed_bytes = keep * score_count * bytes_per_weight
    steps_to_shift = 6 + packed_bytes / 300 + bytes_per_weight**2 / 500
    steps_to_add = keep * (1 + packed_bytes / 1500)
    return face_count * keep * (steps_to_shift + steps_to_add) + packed_bytes


def _widen_shortfalls(
    shortfalls: list[int], gap_bits: int, ways_to_choose_better: list[int], weight_of_worse: int, dropped: int
) -> None:
    """Update ``shortfalls`` in place, to measure from the next better face. ``_packed_shortfalls`` explains the list.

    ``shortfalls[n]`` counts the throws in which n + 1 kept dice show worse faces than the new one, by how far those
    dice fall short of it in all. From a 4 to a 5, each falls 1 further short, so three of them add 3 to the shortfall.
    The counts are packed into one integer, and shifting that by ``gap_bits`` adds the gap for one die.

    That integer is stored less the number of throws that it counts. So that number is put back, shifted along with the
    rest, and taken off again.

    ``ways_to_choose_better[n]`` is the number of ways to choose the other kept dice. ``weight_of_worse`` is the weight
    of all the worse faces, and ``dropped`` is the number of dice that are not kept.
    """
    for place, ways in enumerate(ways_to_choose_better):
        kept_on_worse_faces = place + 1
        # If any kept die shows a worse face, so do all the dropped dice.
        throw_count = ways * weight_of_worse ** (kept_on_worse_faces + dropped)
        shift = kept_on_worse_faces * gap_bits
        shortfalls[place] = (shortfalls[place] << shift) + ((throw_count << shift) - throw_count)


class _Undealt(NamedTuple):
    """The dice that have no face yet, and which places among them are kept, counting from the best."""

    exploding: int  # How many show a face that explodes.
    plain: int  # How many show any other face.
    kept_places: range

    def of_kind(self, explodes: bool) -> int:
        """Return how many of these dice show an exploding face; or, if not ``explodes``, a plain one."""
        if explodes:
            return self.exploding
        return self.plain


_ALL_DEALT = _Undealt(exploding=0, plain=0, kept_places=range(0))
# For each state of the deal, the ways to reach each sum of the kept dice.
_SumsByState = dict[_Undealt, Counter[int]]


def sum_of_places(
    faces: Sequence[ScoredFace], count: int, explosions: int, places_kept_among: Callable[[int], range]
) -> Distribution:
    """Return the sum of the kept dice, for pools that ``sum_of_best`` cannot do.

    ``count`` dice are thrown, and each may explode up to ``explosions`` times. ``faces`` come best first.
    ``places_kept_among`` takes a number of dice, and gives the places that are kept, where 0 is the best die.

    There are two *kinds* of face: exploding and plain. This first counts the ways to end with so many dice of each
    kind. Given those two numbers, the dice are independent. So it then *deals* them out: it goes through the faces,
    best first, and tries every number of the remaining dice that could show each one.
    """
    exploding_weight = sum(weight for _, weight, explodes in faces if explodes)
    plain_weight = sum(weight for _, weight, explodes in faces if not explodes)
    total_weight = exploding_weight + plain_weight
    most_bits = count * (explosions + 1) * total_weight.bit_length()  # The size of the largest count of ways.
    steps_per_product = 3 + product_steps(most_bits, right_bits=60)  # The 3 and the 60 are rough, for the estimate.
    endings = _endings_of_one_die(explosions, can_explode=exploding_weight > 0, total_weight=total_weight)
    sums_by_state = _before_dealing(_ways_by_kinds(count, endings, steps_per_product), places_kept_among)

    worse_exploding, worse_plain = exploding_weight, plain_weight  # The weights of the faces that are yet to come.
    for face in faces:
        if face.explodes:
            worse_exploding -= face.weight
        else:
            worse_plain -= face.weight
        sums_by_state = _deal_to_face(face, sums_by_state, worse_exploding, worse_plain, steps_per_product)
    return Distribution(sums_by_state[_ALL_DEALT])


def _before_dealing(ways_by_kinds: Counter[tuple[int, int]], places_kept_among: Callable[[int], range]) -> _SumsByState:
    """Return the states that the deal starts from. No die has a face yet, so all of a state's ways have a sum of 0.

    ``ways_by_kinds`` counts the ways to have each pair (number of exploding dice, number of plain dice), and each pair
    becomes one state. ``places_kept_among`` is given a number of dice, and returns which places among them are kept.
    """
    sums_by_state: _SumsByState = {}
    for (exploding, plain), ways in ways_by_kinds.items():
        undealt = _Undealt(exploding, plain, kept_places=places_kept_among(exploding + plain))
        sums_by_state[undealt] = Counter({0: ways})
    return sums_by_state


def _deal_to_face(
    face: ScoredFace, sums_by_state: _SumsByState, worse_exploding: int, worse_plain: int, steps_per_product: float
) -> _SumsByState:
    """Return the states and sums that follow when any number of the undealt dice show ``face``, the best one left.

    A *state* has how many exploding and plain dice have no face yet, and which places among them are kept.
    ``worse_exploding`` and ``worse_plain`` are the total weights of the worse faces that explode, and that do not.
    ``steps_per_product`` is the work that is charged for multiplying two counts.
    """
    is_last_of_its_kind = worse_plain == 0
    if face.explodes:
        is_last_of_its_kind = worse_exploding == 0
    dealt: defaultdict[_Undealt, Counter[int]] = defaultdict(Counter)
    for state, sums in sums_by_state.items():
        waiting = state.of_kind(face.explodes)
        choices = range(waiting + 1)  # How many of the waiting dice may show this face.
        if is_last_of_its_kind:
            choices = choices[-1:]  # All of them must.
        charge_work(len(choices) * (_STEPS_PER_DEAL + len(sums) * steps_per_product))
        for showing in choices:
            remaining = _after_dealing(state, showing, face.explodes)
            newly_kept = len(state.kept_places) - len(remaining.kept_places)  # The kept places that these dice fill.
            added_score = newly_kept * face.score
            ways = comb(waiting, showing) * face.weight**showing
            if not remaining.kept_places:
                # The remaining dice are all dropped, so any worse faces will do for them.
                ways *= worse_exploding**remaining.exploding * worse_plain**remaining.plain
                remaining = _ALL_DEALT
            new_sums = dealt[remaining]
            for sum_so_far, ways_so_far in sums.items():
                new_sums[sum_so_far + added_score] += ways_so_far * ways
    return dealt


class _Ending(NamedTuple):
    """How one die and its explosions can end: with so many dice on an exploding face, and so many on a plain one.

    ``weight`` stands for the throws that were not needed, so that short and long runs are counted out of one total.
    """

    exploding: int
    plain: int
    weight: int


def _endings_of_one_die(explosions: int, can_explode: bool, total_weight: int) -> list[_Ending]:
    """List the ways in which one die can end, if it may explode up to ``explosions`` times.

    ``total_weight`` is the weight of all its faces, such as 6 for a d6. A die that stops early is multiplied by that
    for each throw that it did not need, so that all the endings count out of the same total.
    """
    endings = [_Ending(exploding=0, plain=1, weight=total_weight**explosions)]  # It shows a plain face at once.
    if can_explode:
        for times_exploded in range(1, explosions + 1):
            throws_not_needed = explosions - times_exploded
            endings.append(_Ending(exploding=times_exploded, plain=1, weight=total_weight**throws_not_needed))
        # At the limit, the last die shows an exploding face too, but adds no other.
        endings.append(_Ending(exploding=explosions + 1, plain=0, weight=1))
    return endings


def _ways_by_kinds(count: int, endings: Sequence[_Ending], steps_per_product: float) -> Counter[tuple[int, int]]:
    """Count the ways in which ``count`` dice can end, by the pair (dice on an exploding face, dice on a plain one).

    The pair includes the dice that explosions add: one exploding d6 that rolls 6, 6 and then 3 ends as (2, 1).
    Which face of its kind a die shows is not counted here.

    ``endings`` are the ways in which one die can end. ``steps_per_product`` is the work that is charged for multiplying
    two counts.
    """
    # Add the dice one at a time, joining every pair so far to every ending.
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
    """Return what is left to deal once ``dice`` dice show the best remaining face.

    ``explodes`` says whether that face explodes.
    """
    # The dealt dice take the best places, from place 0, and the other places move up. If places 1, 2 and 3 are kept
    # and two dice are dealt, place 1 is filled, and places 2 and 3 become 0 and 1.
    kept_places = range(max(0, state.kept_places.start - dice), max(0, state.kept_places.stop - dice))
    if explodes:
        return _Undealt(state.exploding - dice, state.plain, kept_places)
    return _Undealt(state.exploding, state.plain - dice, kept_places)
