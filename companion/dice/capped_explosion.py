"""Dice that explode only until their sum is high enough."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.pool import Pool, Term
from companion.dice.work_budget import charge_work, remembered

# Rough timings for the work budget: of adding one value to a sum, and of counting one throw that several terms read.
_STEPS_PER_SUM = 2
_STEPS_PER_SHARED_THROW = 10


@dataclass(frozen=True)
class CappedExplosion(Term):
    """Plain dice plus one wild die that keeps adding another on its highest face, until the sum reaches a ceiling."""

    plain_dice: Pool
    wild: Die
    wild_name: str
    ceiling: int

    def pools(self) -> tuple[Pool, ...]:
        """Return the plain dice, and then the wild die as a pool of one that explodes on its highest face."""
        wild_pool = Pool(count=1, die=self.wild, explode_on=self.wild.highest_face_range, name=self.wild_name)
        return self.plain_dice, wild_pool

    def pools_after_first_faces(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        """Return the pools, with the wild die limited to the explosions that the plain dice leave room for."""
        base_sum = sum(first_faces[: self.plain_dice.count])
        _, wild_pool = self.pools()
        return self.plain_dice, replace(wild_pool, explosion_limit=self.most_explosions_for(base_sum))

    def value(self, pool_values: Iterator[int]) -> int:
        plain_sum = next(pool_values)
        wild_sum = next(pool_values)
        return plain_sum + wild_sum

    def written(self, pool_texts: Iterator[str]) -> str:
        base_text = next(pool_texts)
        wild_text = next(pool_texts)
        return f"{base_text} + {wild_text}"

    def bounds(self) -> tuple[int, int]:
        """Return a lowest and a highest bound on the sum of the plain dice and the wild die."""
        low, high = self.plain_dice.bounds()
        # The wild die's last throw can take the sum past the ceiling.
        most_before_last_throw = max(high, self.ceiling)
        return low + self.wild.lowest, most_before_last_throw + self.wild.sides

    def distribution(self) -> Distribution:
        """Return the distribution of the sum, from the cache if it has been worked out before."""
        return remembered(self, self._distribution)

    def distribution_given_lowest_wild(self) -> Distribution:
        """Return the sums when the wild die shows its lowest face, and so cannot explode."""
        return self.plain_dice.distribution().shifted(self.wild.lowest)

    def most_explosions_for(self, base: int) -> int:
        """Return how often the wild die may explode when the plain dice come to ``base``.

        It explodes only while the sum is below the ceiling. With a ceiling of 20, a base of 7 and a d6, that is twice:
        at 13 and at 19.
        """
        room_below_ceiling = self.ceiling - 1 - base
        return max(0, room_below_ceiling // self.wild.sides)

    def wild_values(self, explosion_limit: int, highest_limit: int) -> list[tuple[int, int]]:
        """Return each value that the wild die can come to, with its weight.

        The die may explode up to ``explosion_limit`` times. That limit depends on the plain dice, and ``highest_limit``
        is the most that it can be. The weights are scaled to that, so that their total is the same for every limit.
        """
        wild = self.wild
        values = []
        for times_exploded in range(explosion_limit + 1):
            last_faces = wild.faces
            if times_exploded < explosion_limit:
                last_faces = wild.faces[:-1]  # The highest face would explode again.
            unneeded_throws = highest_limit - times_exploded
            weight = wild.sides**unneeded_throws  # Each of those could have shown any face.
            for last_face in last_faces:
                values.append((times_exploded * wild.sides + last_face, weight))
        return values

    def _distribution(self) -> Distribution:
        """Work out the odds of each sum of the plain dice and the wild die, whose explosions they limit."""
        weight_by_base = self.plain_dice.distribution().weights  # A base is what the plain dice come to.
        most_explosions = self.most_explosions_for(min(weight_by_base))  # The lowest base leaves the most room.
        most_wild_values = (most_explosions + 1) * self.wild.sides
        charge_work(len(weight_by_base) * most_wild_values * _STEPS_PER_SUM)
        sums: defaultdict[int, int] = defaultdict(int)
        # Bases that allow as many explosions as each other share one list of the wild die's values.
        for explosions, bases_in_group in groupby(weight_by_base, key=self.most_explosions_for):
            wild_values = self.wild_values(explosions, most_explosions)
            for base in bases_in_group:
                for wild_value, wild_weight in wild_values:
                    sums[base + wild_value] += weight_by_base[base] * wild_weight
        return Distribution(sums)


def shared_throws(terms: tuple[CappedExplosion, ...]) -> Mapping[tuple[int, ...], int]:
    """Return the joint odds of several terms that all read the same throw of the dice.

    Each key has a value for each term, in order, and maps to its weight. The terms may differ only in their ceilings.
    """
    return remembered(terms, partial(_shared_throws, terms))


def _shared_throws(terms: tuple[CappedExplosion, ...]) -> Mapping[tuple[int, ...], int]:
    """Work out, for one throw that all the terms read, the weight of each tuple of their sums. This is not cached."""
    any_term = terms[0]  # They all have the same dice.
    weight_by_base = any_term.plain_dice.distribution().weights  # A base is the sum of all the dice but the wild die.
    wild = any_term.wild
    # The lowest base leaves the most room for explosions below a ceiling.
    most_explosions = max(term.most_explosions_for(min(weight_by_base)) for term in terms)
    throw_count = len(weight_by_base) * (most_explosions + 1) * wild.sides
    charge_work(throw_count * (_STEPS_PER_SHARED_THROW + _STEPS_PER_SUM * len(terms)))
    throws: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for base, weight in weight_by_base.items():
        allowed_explosions = [term.most_explosions_for(base) for term in terms]
        # The most that the wild die can add to each term. With one explosion allowed, a d6 that rolls 6, 6, 3 adds 12.
        wild_caps = [(explosions + 1) * wild.sides for explosions in allowed_explosions]
        # The wild die explodes as often as any term allows. ``most_explosions`` only scales the weights.
        for wild_value, wild_weight in any_term.wild_values(max(allowed_explosions), most_explosions):
            sums = tuple(base + min(wild_value, cap) for cap in wild_caps)
            throws[sums] += weight * wild_weight
    return throws
