"""Throws some of a homebrew's dice again, while the others stand.

Plain dice are thrown again one by one. A pool that is read as one number, such as 4d6kh3, goes as a whole.
"""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from companion.dice.faces import Draw, FaceSource, WantedFace, die_id_in_slot
from companion.dice.named_pools import NamedPools
from companion.dice.readings import DieScorer
from companion.dice.throwing import Thrown
from companion.errors import InputError
from companion.words import counted

MOST_PICKED = 30  # The most dice that a homebrew can let a player pick.
_SECOND_SLOT = "/second"  # Before a die's own slot, this names its second throw.


class FallenDie(Struct, frozen=True):
    """One value that a pool has given, and the dice that gave it, by their ids. Usually that is one."""

    pool_key: str
    value: int
    die_ids: tuple[str, ...]


class Rethrow(Struct, frozen=True, kw_only=True):
    """Which dice a second throw takes.

    ``may_rethrow`` and ``usually_rethrown`` each have a test of one value, by the key of its pool.
    The player picks up to ``most_picked`` of the dice that may be thrown again. If they do not, the lowest of the
    ``usually_rethrown`` ones are taken. With no ``most_picked`` there is no choice: all the usual ones are taken.
    """

    may_rethrow: Mapping[str, DieScorer]
    usually_rethrown: Mapping[str, DieScorer]
    most_picked: int | None = None

    def allows(self, pool: str, value: int) -> bool:
        """Return whether a die of this pool that shows ``value`` may be thrown again."""
        may_be_rethrown = self.may_rethrow.get(pool)
        return may_be_rethrown is not None and bool(may_be_rethrown(value))

    def usually_takes(self, pool: str, value: int) -> bool:
        """Return whether a die of this pool that shows ``value`` is among those that are thrown again by default.

        If there are more of those than ``most_picked``, ``dice_to_rethrow`` takes only the lowest.
        """
        if not self.allows(pool, value):
            return False
        is_usually_rethrown = self.usually_rethrown.get(pool)
        return is_usually_rethrown is not None and bool(is_usually_rethrown(value))

    def dice_to_rethrow(self, fallen: Sequence[FallenDie], picked: Collection[str] | None) -> list[FallenDie]:
        """Return the dice that are thrown again. ``picked`` names the player's choice, or is None for the usual one."""
        if picked is None or self.most_picked is None:  # With no ``most_picked``, the player is given no choice.
            usual = [die for die in fallen if self.usually_takes(die.pool_key, die.value)]
            lowest_first = sorted(usual, key=lambda die: die.value)
            return lowest_first[: self.most_picked]  # With no limit, that is all of them.
        chosen = []
        for die in fallen:
            name = die.die_ids[0]  # A value that several dice gave, as in 4d6kh3, is picked by the first of them.
            if name in picked and self.allows(die.pool_key, die.value):
                chosen.append(die)
        if len(chosen) > self.most_picked:
            raise InputError(f"Pick at most {counted(self.most_picked, 'die')}.")
        return chosen


def fallen_dice(pools: NamedPools, thrown: Thrown) -> list[FallenDie]:
    """Return each value that a throw of some pools has given, in the order thrown."""
    fallen = []
    for pool in pools.named_pools:
        slots_of_pool = [die.slot for die in thrown.dice if die.name == pool.label]
        # A die that was re-rolled by its notation has a slot for each throw, but is one die.
        # The slot "/d6/0/1" gives "/d6/0".
        die_ids = list(dict.fromkeys(die_id_in_slot(slot) for slot in slots_of_pool))
        values = thrown.values_by_pool[pool.key]
        if pool.plain_dice:  # Each die gives a value of its own.
            for value, die_id in zip(values, die_ids, strict=True):
                fallen.append(FallenDie(pool.key, value, die_ids=(die_id,)))
        else:  # All its dice together give one value, as in 4d6kh3.
            fallen.append(FallenDie(pool_key=pool.key, value=values[0], die_ids=tuple(die_ids)))
    return fallen


class SecondFaces(FaceSource):
    """The faces of a second throw: new ones from ``source`` for the dice ``thrown_again``, and the first for the rest.

    ``thrown_again`` holds those dice's ids. The first throw must already have been drawn from ``source``, as its faces
    are read from there. The new faces get slots of their own, so that a roll's record holds both throws.
    """

    def __init__(self, source: FaceSource, thrown_again: Collection[str]) -> None:
        super().__init__()
        self._source = source
        self._first_by_slot = {draw.slot: draw for draw in source.draws}
        self._thrown_again = thrown_again

    def next(self, wanted: WantedFace) -> Draw:
        """Return a die's first face if it stands, and otherwise draw its second."""
        if die_id_in_slot(wanted.slot) not in self._thrown_again:
            return self._first_by_slot[wanted.slot]
        wanted_again = WantedFace(
            slot=_SECOND_SLOT + wanted.slot, die=wanted.die, description=f"{wanted.description} again"
        )
        self._source.draw(wanted_again)  # This returns only the face, and appends the whole record to ``draws``.
        return self._source.draws[-1]
