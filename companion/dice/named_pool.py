"""One of a homebrew's pools: some dice, and the name by which formulas read them."""

from dataclasses import replace
from functools import cache, cached_property

from msgspec import Struct

from companion.dice.distribution import Distribution
from companion.dice.pool import Pool, Term


class NamedPool(Struct, frozen=True, dict=True):
    """A pool that a homebrew's formulas read by its ``key``.

    Plain dice are read one by one. Where some are kept, counted or added up, they are read as one number.
    """

    key: str
    label: str
    tone: str
    term: Term

    @cached_property
    def plain_dice(self) -> Pool | None:
        """The pool if it is just dice, such as 3d6. None if it keeps only some, counts successes or is another term."""
        term = self.term
        if not isinstance(term, Pool):
            return None
        counts_successes = term.success_on is not None
        if term.keeps or counts_successes:
            return None
        return term

    @property
    def is_read_die_by_die(self) -> bool:
        """Whether every value that the pool gives is one die's own, and not a sum or a count.

        That is true of ``plain_dice``, such as 3d6, and also of a pool that keeps just one die, such as 2d20kh1.
        """
        term = self.term
        if not isinstance(term, Pool) or term.success_on is not None:
            return False
        if not term.keeps:
            return True
        kept_if_none_explode = len(term.kept_places(rolled=term.count))
        kept_if_all_explode = len(term.kept_places(rolled=_most_dice(term)))
        return kept_if_none_explode == 1 and kept_if_all_explode == 1

    @property
    def starting_dice_count(self) -> int:
        """How many dice the pool starts with. A pool that is read as one number, such as 4d6kh3, counts as one die."""
        if self.plain_dice:
            return self.plain_dice.count
        return 1

    @property
    def most_dice(self) -> int:
        """The most values that one throw of the pool can give. A pool that is read as one number gives one."""
        if self.plain_dice:
            return _most_dice(self.plain_dice)
        return 1

    @cached_property
    def value_distribution(self) -> Distribution:
        """What one die of the pool can show; or for a pool that is read as one number, that number."""
        pool = self.plain_dice
        if pool is None:
            return self.term.distribution()
        if pool.die.marks:  # A marked die has no rules, such as a re-roll.
            return _equally_likely(pool.die.faces)
        if pool.compound or pool.reroll_first_on:  # ``face_weights`` does not allow for these two rules.
            return replace(pool, count=1).distribution()
        if pool.floor is None:
            return Distribution(pool.face_weights)
        return Distribution(pool.face_weights).map(pool.floored)

    @property
    def largest_value(self) -> int:
        """A bound on the absolute size of any one value that the pool gives."""
        term = self.term
        if self.plain_dice and self.plain_dice.count > 1:
            term = replace(self.plain_dice, count=1)  # Plain dice give a value each, and not their sum.
        low, high = term.bounds()
        return max(abs(low), abs(high))


def explodes_into_new_dice(pool: Pool | None) -> bool:
    """Return whether a pool's explosions are dice of their own, instead of being added to the die that exploded."""
    return bool(pool and pool.explode_on and not pool.compound)


@cache
def _equally_likely(faces: range) -> Distribution:
    return Distribution(dict.fromkeys(faces, 1))


def _most_dice(pool: Pool) -> int:
    """Return the most dice that a pool can end up with, counting those that its explosions add."""
    if explodes_into_new_dice(pool):
        return pool.count * (pool.most_explosions + 1)
    return pool.count
