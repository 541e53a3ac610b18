"""Dice as data: what any dice can do, and the pool of like dice that all the others are made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from msgspec import Struct

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.keeping import ScoredFace, sum_of_best, sum_of_places
from companion.dice.work_budget import charge_work, product_steps, remembered

NO_FACES = range(0)  # No faces, for a rule that a pool does not have.
_NEGLIGIBLE_ONE_IN = 10**9  # A die stops exploding once its run of explosions is this rare.


class Dice:
    """Whatever one side throws."""

    def pools(self) -> tuple[Pool, ...]:
        """Return the dice, in the order in which they are thrown."""
        raise NotImplementedError

    def pools_after_first_faces(self, first_faces: Sequence[int]) -> tuple[Pool, ...]:
        """Return the pools with any rules that depend on the first face of each die, such as a cap on explosions."""
        return self.pools()

    def distribution(self) -> Distribution:
        """Return the distribution of what the dice come to, before any modifier."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        """The dice as they are shown before they are thrown, such as "2d6 + 1"."""
        raise NotImplementedError


class Term(Dice):
    """Dice that come to one value, which is their only reading."""

    def value(self, pool_values: Iterator[int]) -> int:
        """Return the term's value. ``pool_values`` gives the value of each of its pools, in order."""
        raise NotImplementedError

    def which_pools_count(self, pool_values: Iterator[int]) -> list[bool]:
        """Return whether each pool counts towards the value. ``pool_values`` gives the value of each, in order."""
        # Every pool counts. The zip uses up this term's values, which leaves the iterator ready for the next term.
        return [True for _ in zip(self.pools(), pool_values, strict=False)]

    def written(self, pool_texts: Iterator[str]) -> str:
        """Return the term as arithmetic, with a text from ``pool_texts`` in the place of each pool, from left to right.

        For 2d6 + 1, the text "2d6" gives the formula, and the text "3 + 4" gives the sum that was thrown.
        """
        raise NotImplementedError

    def bounds(self) -> tuple[int, int]:
        """Return a lower and an upper bound on the value. They are quick to find, but the true range may be smaller."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        return self.written(pool.notation for pool in self.pools())


class Keep(Struct, frozen=True):
    """Keeps ``count`` dice, or with ``dropping`` all but that many. ``highest`` is the end that is kept."""

    count: int
    highest: bool = True
    dropping: bool = False

    @property
    def verb(self) -> str:
        """The word for the rule: "keep" or "drop"."""
        if self.dropping:
            return "drop"
        return "keep"

    @property
    def named_end(self) -> str:
        """Which dice the rule names after its ``verb``: "lowest" in "drop the lowest", though the highest are kept."""
        kept_end, dropped_end = "lowest", "highest"
        if self.highest:
            kept_end, dropped_end = "highest", "lowest"
        if self.dropping:
            return dropped_end
        return kept_end

    def number_kept(self, rolled: int) -> int:
        """Return how many dice are kept when ``rolled`` dice are thrown."""
        if self.dropping:
            return max(0, rolled - self.count)
        return min(self.count, rolled)


@dataclass(frozen=True)
class Pool(Term):
    """Several dice of one kind, with their rules.

    Each die may be re-rolled, explode and be raised to a floor. Then some are kept, and added or counted. With
    ``compound``, a die's explosions are added to it; without, each is a die of its own. Each of the ``keeps`` chooses
    among the dice that the one before it has left. A ``group`` sets its dice apart from equal ones in the same throw.
    """

    count: int
    die: Die
    keeps: tuple[Keep, ...] = ()
    explode_on: range = NO_FACES
    compound: bool = False
    explosion_limit: int | None = None
    reroll_on: range = NO_FACES
    reroll_once: bool = False
    # These faces are re-rolled once, but not after an explosion. It is for pools with no other re-roll.
    reroll_first_on: range = NO_FACES
    floor: int | None = None
    success_on: range | None = None
    failure_on: range = NO_FACES
    name: str = ""
    group: str = ""
    spelling: str = field(default="", compare=False)

    @cached_property
    def face_weights(self) -> Mapping[int, int]:
        """The weight of each face that a throw can end on, once any re-rolls are done."""
        standing_faces = [face for face in self.die.faces if face not in self.reroll_on]
        rerolls_just_once = self.reroll_on and self.reroll_once
        if not rerolls_just_once:  # No throw then ends on a face that is re-rolled, and the others are equally likely.
            return dict.fromkeys(standing_faces, 1)
        # With one re-roll, count the pairs of throws. Any face can come second, after each face that is re-rolled.
        # A face that stands can also come first, whatever the unused second throw would have been.
        weights = dict.fromkeys(self.die.faces, len(self.reroll_on))
        for face in standing_faces:
            weights[face] += self.die.sides
        return weights

    @cached_property
    def exploding_and_total_ways(self) -> tuple[int, int]:
        """The number of ways in which one throw explodes, and the number of ways in all."""
        exploding_ways = sum(self.face_weights.get(face, 0) for face in self.explode_on)
        all_ways = sum(self.face_weights.values())
        return exploding_ways, all_ways

    @cached_property
    def most_explosions(self) -> int:
        """How often one die may explode: up to its limit, or else until so long a run is one chance in a billion."""
        if self.explosion_limit is not None:
            return self.explosion_limit
        if not self.explode_on:
            return 0
        ways, out_of = self.exploding_and_total_ways
        count = 0
        # The chance of ``count`` explosions in a row is chain_ways / chain_out_of.
        chain_ways = 1
        chain_out_of = 1
        while chain_ways * _NEGLIGIBLE_ONE_IN > chain_out_of:
            count += 1
            chain_ways *= ways
            chain_out_of *= out_of
        return count

    @property
    def notation(self) -> str:
        """The pool as a formula shows it: its name, its ``spelling`` in notation, or else a form like "3d6! keep 2"."""
        exploding = ""
        if self.explode_on:
            exploding = "!"
        keeping = "".join(f" keep {keep.count}" for keep in self.keeps)
        return self.name or self.spelling or f"{self.count}{self.die.name}{exploding}{keeping}"

    def floored(self, value: int) -> int:
        """Return a die's value, raised to the pool's floor if it has one."""
        if self.floor is None:
            return value
        return max(value, self.floor)

    def score(self, value: int) -> int:
        """Return what a kept die adds: its value; or if successes are counted, 1 for a success and -1 for a failure."""
        value = self.floored(value)
        if self.success_on is None:
            return value
        net_successes = 0
        if value in self.success_on:
            net_successes += 1
        if value in self.failure_on:
            net_successes -= 1
        return net_successes

    def kept_places(self, rolled: int) -> range:
        """Return the places of the dice that are kept, where 0 is the highest die. For 4d6kh3, they are 0, 1 and 2.

        ``rolled`` is the number of dice, including any that explosions have added.
        """
        places = range(rolled)
        for keep in self.keeps:
            count = keep.number_kept(len(places))
            if keep.highest:
                places = places[:count]
            else:
                places = places[len(places) - count :]
        return places

    def pools(self) -> tuple[Pool, ...]:
        return (self,)

    def value(self, pool_values: Iterator[int]) -> int:
        """Return what this pool rolled, which is the next of the values that an expression's pools take in turn."""
        return next(pool_values)

    def written(self, pool_texts: Iterator[str]) -> str:
        """Return the text that stands for this pool in an expression, such as "2d6" or "3 + 4".

        ``pool_texts`` has one for every pool of the expression, in order. Earlier pools have already taken theirs.
        """
        return next(pool_texts)

    def bounds(self) -> tuple[int, int]:
        """Return bounds on the value, from the fewest and the most dice that could count towards it."""
        fewest_dice = len(self.kept_places(self.count))
        if self.explode_on:
            most_dice = self.count * (self.most_explosions + 1)
        else:
            most_dice = fewest_dice
        if self.success_on is not None and self.failure_on:
            return -most_dice, most_dice  # Each success counts 1, and each failure takes 1 away.
        if self.success_on is not None:
            return 0, most_dice
        lowest = self.floored(self.die.lowest)
        highest = self.floored(self.die.faces[-1])
        # If the lowest face is negative, more dice give a lower sum.
        return min(lowest * fewest_dice, lowest * most_dice), highest * most_dice

    def distribution(self) -> Distribution:
        """Return the distribution of the pool's value, from the cache if it has been worked out before."""
        return remembered(self, partial(_distribution, self))


def _distribution(pool: Pool) -> Distribution:
    """Work out a pool's distribution by the quickest method that suits its rules."""
    explosions_add_dice = bool(pool.explode_on) and not pool.compound
    if pool.keeps and explosions_add_dice:
        # How many dice there are to choose from is not known beforehand, which needs the general method.
        best_first = sorted(pool.face_weights.items(), reverse=True)
        faces = [ScoredFace(pool.score(face), weight, explodes=face in pool.explode_on) for face, weight in best_first]
        return sum_of_places(faces, pool.count, pool.most_explosions, pool.kept_places)

    # A die that an explosion adds is scored by itself, so its face must be scored before it joins the first die's sum.
    one_die = _one_die(pool, scoring_each_face=explosions_add_dice)
    kept_places = pool.kept_places(pool.count)
    if len(kept_places) == pool.count:
        # Every die counts, so this is one die added to itself.
        needs_scoring = pool.success_on is not None or pool.floor is not None
        if needs_scoring and not explosions_add_dice:  # Otherwise ``_one_die`` has scored each face.
            one_die = one_die.map(pool.score)
        return one_die.repeated(pool.count)
    return _sum_of_kept(pool, one_die, kept_places)


def _sum_of_kept(pool: Pool, one_die: Distribution, kept_places: range) -> Distribution:
    """Return the distribution of a pool that drops some of a fixed number of dice, such as 4d6kh3.

    ``one_die`` is what each die comes to before it is scored. Among the ``kept_places``, 0 is the highest die.
    """
    # The quick method, ``sum_of_best``, keeps dice from one end, and needs scores that rise or fall with the faces.
    scores = [(pool.score(value), weight) for value, weight in reversed(one_die.weights.items())]
    drops_highest = kept_places.start > 0
    drops_lowest = kept_places.stop < pool.count
    drops_both_ends = drops_highest and drops_lowest
    if drops_both_ends or not _is_ordered([score for score, _ in scores]):
        faces = [ScoredFace(score, weight, explodes=False) for score, weight in scores]
        return sum_of_places(faces, pool.count, explosions=0, places_kept_among=pool.kept_places)
    if drops_highest:
        scores.reverse()  # The lowest dice are kept, so they are the best.
    return sum_of_best(scores, pool.count, len(kept_places))


def _is_ordered(scores: list[int]) -> bool:
    """Return whether the scores only rise or only fall."""
    rising = sorted(scores)
    falling = rising[::-1]
    return scores in (rising, falling)


def _one_die(pool: Pool, scoring_each_face: bool) -> Distribution:
    """Return the distribution of what one die comes to, with all its explosions.

    With ``scoring_each_face``, an exploding die adds up what its faces score, such as 1 for a success, instead of the
    faces themselves. For a die that cannot explode, that flag is ignored and the values are the faces.
    """
    if pool.reroll_first_on:  # Such a pool's explosions never add dice, so it is never asked to score each face.
        return _with_first_face_rerolled(pool)
    if not pool.explode_on:
        return Distribution(pool.face_weights)
    faces = []
    for face, weight in pool.face_weights.items():
        score = face
        if scoring_each_face:
            score = pool.score(face)
        faces.append(ScoredFace(score, weight, explodes=face in pool.explode_on))
    return _sum_with_explosions(faces, pool.most_explosions)


def _with_first_face_rerolled(pool: Pool) -> Distribution:
    """Return what one die comes to if only its first face can be re-rolled. Any explosions are added to it."""
    # For the first throw alone, ``reroll_first_on`` acts just like an ordinary re-roll that is made once.
    first_faces = replace(pool, reroll_on=pool.reroll_first_on, reroll_once=True).face_weights
    cases = []
    for face, weight in first_faces.items():
        if face in pool.explode_on and pool.most_explosions:
            # What follows is one plain exploding die, with one explosion fewer left.
            bare_die = replace(pool, count=1, keeps=(), success_on=None, floor=None, reroll_first_on=NO_FACES)
            later_throws = replace(bare_die, explosion_limit=pool.most_explosions - 1).distribution()
            cases.append((weight, later_throws.shifted(face)))
        else:
            cases.append((weight, Distribution({face: 1})))
    return Distribution.mixture(cases)


def _sum_with_explosions(faces: Sequence[ScoredFace], most_explosions: int) -> Distribution:
    """Return the total score of one die that is thrown again on an exploding face, up to ``most_explosions`` times."""
    total_weight = sum(face.weight for face in faces)
    bits_per_throw = total_weight.bit_length()  # For the work budget: long weights take longer to multiply.
    steps_per_face = 1 + product_steps(most_explosions * bits_per_throw, bits_per_throw)
    plain_tuples = [(face.score, face.weight, face.explodes) for face in faces]  # These unpack faster in the hot loop.
    ways_by_final_value: Counter[int] = Counter()
    # A *chain* is the die's throws so far, and is open while the die must be thrown again. These are the ways for an
    # open chain to have each running total. At first there is one way to have 0.
    open_chains = Counter({0: 1})
    for explosions_left in range(most_explosions, -1, -1):
        charge_work(len(open_chains) * len(faces) * steps_per_face)
        # A chain that ends early also counts the throws that it did not need, so that all share one denominator.
        weight_of_unneeded_throws = total_weight**explosions_left
        longer_chains: Counter[int] = Counter()
        for value, ways in open_chains.items():
            ending_ways = ways * weight_of_unneeded_throws
            for score, weight, explodes in plain_tuples:
                if explosions_left and explodes:
                    longer_chains[value + score] += ways * weight
                else:
                    ways_by_final_value[value + score] += ending_ways * weight
        open_chains = longer_chains
    return Distribution(ways_by_final_value)
