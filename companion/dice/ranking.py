"""Readings that go through the dice from the highest number down: the best few, the nth highest, and sets.

Each is a small rule that is shown one number at a time, with how many dice show it. A throw and the odds use the same
rule. The odds deal the dice out to the numbers in the same order, so they never list whole throws.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from math import comb, prod
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.dice.readings import MOST_POSSIBLE_THROWS, DieScorer
from companion.dice.states import StateCode
from companion.dice.work_budget import OutOfReachError, charge_work

_STEPS_PER_DEAL = 25


class RuleProgress(NamedTuple):
    """How far a rule has got: its ``result`` so far, and how many more dice it ``wants`` to see. At 0 it has finished.

    For ``highest_set`` those dice must all show one number. ``largest_set`` never finishes, so its count stays at 1.
    """

    wants: int
    result: int = 0


Rule = Callable[[RuleProgress, int, int], RuleProgress]  # It is given a number, and how many dice show that.


def best_dice(progress: RuleProgress, number: int, count: int) -> RuleProgress:
    """Advance the sum of the best dice: add the ``count`` dice that show ``number``, or as many as are still wanted."""
    taken = min(progress.wants, count)
    return RuleProgress(progress.wants - taken, progress.result + taken * number)


def nth_highest(progress: RuleProgress, number: int, count: int) -> RuleProgress:
    """Advance the search for the nth highest die past the ``count`` dice that show ``number``.

    ``progress.wants`` starts at n. If the nth highest die is among these dice, ``number`` is the result.
    """
    is_searching = progress.wants > 0
    if is_searching and count >= progress.wants:
        return RuleProgress(wants=0, result=number)
    return RuleProgress(max(0, progress.wants - count), progress.result)


def highest_set(progress: RuleProgress, number: int, count: int) -> RuleProgress:
    """Advance the search for the highest set: stop at ``number`` if as many dice show it as are wanted."""
    is_searching = progress.wants > 0
    if is_searching and count >= progress.wants:
        return RuleProgress(wants=0, result=number)
    return progress


def largest_set(progress: RuleProgress, _number: int, count: int) -> RuleProgress:
    """Advance the search for the largest set: keep the largest ``count`` of dice that have shown one number."""
    return RuleProgress(progress.wants, max(progress.result, count))


class Ranking(Struct, frozen=True):
    """A reading made by a ``rule`` that starts by wanting ``size`` dice.

    By each pool's key, ``number_of_by_pool`` gives the number that a die shows, and ``takes_part`` whether the rule
    sees it.
    """

    rule: Rule
    size: int
    number_of_by_pool: Mapping[str, DieScorer]
    takes_part: Mapping[str, DieScorer]

    @property
    def finds_sets(self) -> bool:
        """Whether the rule looks for dice that show the same number."""
        return self.rule in (highest_set, largest_set)

    def of(self, values: Mapping[str, Sequence[int]]) -> int:
        """Return the reading for one throw, given the values in each pool by its key."""
        progress = RuleProgress(self.size)
        numbers_highest_first = [number for number, _ in self._dice_best_first(values)]
        for number, count in Counter(numbers_highest_first).items():  # A Counter keeps the order, which the rule needs.
            progress = self.rule(progress, number, count)
        return progress.result

    def dice_seen(self, pool_key: str, value: int) -> int:
        """Return 1 if the rule sees a die of this pool that shows this value, and otherwise 0."""
        if pool_key in self.takes_part and self.takes_part[pool_key](value):
            return 1
        return 0

    def dice_to_underline(self, values: Mapping[str, Sequence[int]]) -> list[tuple[str, int]]:
        """Return the dice that give a throw's reading, each as its pool's key and its place in that pool."""
        numbered_dice = self._dice_best_first(values)
        best_first = [die for _number, die in numbered_dice]
        if self.rule is best_dice:
            return best_first[: self.size]
        if self.rule is nth_highest:
            return best_first[self.size - 1 : self.size]  # That one die, or none if there are too few.
        # ``highest_set`` and ``largest_set`` use the highest group of equal dice that is large enough.
        least_size = self.size
        if self.rule is largest_set:
            size_of_largest_set = self.of(values)
            least_size = max(2, size_of_largest_set)  # A lone die is not shown as a set.
        for _number, group in groupby(numbered_dice, key=itemgetter(0)):
            equal_dice = [die for _number, die in group]
            if len(equal_dice) >= least_size:
                return equal_dice
        return []

    def _dice_best_first(self, values: Mapping[str, Sequence[int]]) -> list[tuple[int, tuple[str, int]]]:
        """Return the dice that take part, highest number first, each as ``(number, (pool's key, place in pool))``."""
        dice = []
        for key, takes_part in self.takes_part.items():
            for place, value in enumerate(values[key]):
                if takes_part(value):
                    number = self.number_of_by_pool[key](value)
                    dice.append((number, (key, place)))
        return sorted(dice, key=lambda numbered: numbered[0], reverse=True)


class Handful(NamedTuple):
    """Some dice of one pool that are all alike. ``die_distribution`` is what each can show."""

    key: str
    size: int
    die_distribution: Distribution


class _Deal(NamedTuple):
    """One way to have dealt dice out to the numbers so far."""

    left: tuple[int, ...]  # How many dice of each handful have yet to be dealt.
    state: int  # What the dealt dice give to the ordinary readings.
    progress: tuple[RuleProgress, ...]  # For each ranking.
    counts: tuple[int, ...]  # For each ranking, the dice that have been dealt to the number in hand.


class _Face(NamedTuple):
    """A value that one handful's dice can show."""

    number: int
    handful: int  # Its place in the list.
    weight: int
    state: int  # What one such die gives to the ordinary readings.
    seen_by_ranking: tuple[int, ...]  # For each ranking, 1 if it sees such a die, and otherwise 0.
    is_lowest_of_handful: bool


def ranked_together(
    handfuls: Sequence[Handful], rankings: Sequence[Ranking], code: StateCode
) -> dict[tuple[int, ...], Counter[int]]:
    """Return the odds of the rankings' results, together with those of the other readings of the same dice.

    A key has one result for each ranking. Its value has the weight of each *state*: the other readings, as ``code``
    packs them.

    The numbers are taken from the highest down, asking each time how many of the remaining dice show that number.
    A *deal* is one set of answers so far: for 4d6, one die shows a 6, two show a 5, and one is left to show less.
    """
    deals = {_nothing_dealt(handfuls, rankings): 1}  # Each unfinished deal, with its weight.
    no_counts = (0,) * len(rankings)
    # For each handful, the ways for one of its dice to show a face that has not been reached yet.
    ways_per_die = [handful.die_distribution.total_weight for handful in handfuls]
    states_by_results = defaultdict[tuple[int, ...], Counter[int]](Counter)

    for number, faces in groupby(_faces_best_first(handfuls, rankings, code), key=lambda face: face.number):
        # Let any of the remaining dice show this number.
        for face in faces:
            deals = _dealt_to(face, deals, code)
            ways_per_die[face.handful] -= face.weight

        # Tell each ranking how many dice show it. A deal is finished once no die is left, or the rest change nothing.
        unfinished = defaultdict[_Deal, int](int)
        for deal, weight in deals.items():
            per_ranking = zip(rankings, deal.progress, deal.counts, strict=True)
            progress = tuple(ranking.rule(so_far, number, count) for ranking, so_far, count in per_ranking)
            # There are no other readings, and no ranking wants more dice.
            nothing_reads_the_rest = code.is_empty and not any(so_far.wants for so_far in progress)
            if nothing_reads_the_rest or not any(deal.left):
                # Each die left shows any lower face. So two d6s that are left after the 6s and 5s have 4 ** 2 ways.
                ways_for_the_rest = prod(map(pow, ways_per_die, deal.left))
                results = tuple(so_far.result for so_far in progress)
                states_by_results[results][deal.state] += weight * ways_for_the_rest
            else:
                unfinished[_Deal(deal.left, deal.state, progress, no_counts)] += weight
        deals = unfinished
    return states_by_results


def _nothing_dealt(handfuls: Sequence[Handful], rankings: Sequence[Ranking]) -> _Deal:
    """Return the deal to start from, in which every die is left and no ranking has seen any."""
    return _Deal(
        left=tuple(handful.size for handful in handfuls),
        state=0,
        progress=tuple(RuleProgress(ranking.size) for ranking in rankings),
        counts=(0,) * len(rankings),
    )


def _faces_best_first(handfuls: Sequence[Handful], rankings: Sequence[Ranking], code: StateCode) -> list[_Face]:
    """Return every face of every handful, from the highest number down.

    A handful is some like dice of one pool. Each *value* that they can show is a face, which is ranked by its *number*.
    """
    faces = []
    for handful_index, (pool_key, _size, die_distribution) in enumerate(handfuls):
        weight_by_value = die_distribution.weights
        charge_work(_STEPS_PER_DEAL * len(weight_by_value))
        # Every ranking reads the same number from a die, so any one that knows this pool will do.
        number_of = next(
            ranking.number_of_by_pool[pool_key] for ranking in rankings if pool_key in ranking.number_of_by_pool
        )
        best_first = sorted(weight_by_value, key=number_of, reverse=True)
        for value in best_first:
            face = _Face(
                number=number_of(value),
                handful=handful_index,
                weight=weight_by_value[value],
                state=code.state_of_die[pool_key][value],
                seen_by_ranking=tuple(ranking.dice_seen(pool_key, value) for ranking in rankings),
                is_lowest_of_handful=value == best_first[-1],
            )
            faces.append(face)
    return sorted(faces, key=lambda face: face.number, reverse=True)


def _dealt_to(face: _Face, deals: Mapping[_Deal, int], code: StateCode) -> dict[_Deal, int]:
    """Return the deals that follow from these once none, some or all of the remaining dice show a ``face``.

    A *deal* is one way for the dice so far to have fallen. Each is given, and returned, with its weight.
    """
    dealt = defaultdict[_Deal, int](int)
    for deal, weight in deals.items():
        dice_left = deal.left[face.handful]
        charge_work(_STEPS_PER_DEAL * (dice_left + 1))  # From none of them to all of them may show the face.
        for new_deal, ways in _ways_to_deal(face, deal, code):
            dealt[new_deal] += weight * ways
        if len(dealt) > MOST_POSSIBLE_THROWS:
            raise OutOfReachError
    return dealt


def _ways_to_deal(face: _Face, deal: _Deal, code: StateCode) -> Iterator[tuple[_Deal, int]]:
    """Yield each deal that follows when none, one, two or more dice show ``face``, with the ways for that to happen.

    A *deal* records how the dice so far have fallen, and how many are ``left`` in each *handful* of like dice. Faces
    are dealt from the highest down. A *ranking*, such as "the best three", sees only some dice: ``deal.counts`` has,
    for each ranking, how many of the dice that it sees show this face's number.
    """
    available = deal.left[face.handful]  # ``face.handful`` is the index of the handful whose dice have this face.
    left = list(deal.left)
    state = deal.state  # The readings other than rankings, such as a sum, which ``code`` packs into one integer.
    for taken in range(available + 1):  # How many of the handful's remaining dice show this face.
        # No die may be left over after its handful's lowest face, as it would have nothing to show.
        if taken == available or not face.is_lowest_of_handful:
            left[face.handful] = available - taken
            by_ranking = zip(deal.counts, face.seen_by_ranking, strict=True)
            counts = tuple(count + taken * is_seen for count, is_seen in by_ranking)  # ``is_seen`` is 1 or 0.
            ways = comb(available, taken) * face.weight**taken  # Which dice show it, and how each can.
            yield _Deal(left=tuple(left), state=state, progress=deal.progress, counts=counts), ways
        state = code.combined_state(state, face.state)  # The next pass has one more such die.
