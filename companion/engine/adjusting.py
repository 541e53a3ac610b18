"""How the GM changes what a roll does to one target before applying it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.changes import TakeDamage
from companion.engine.conditions import Condition
from companion.words import listed

UNTYPED = "untyped"


class Adjustment(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={"damage_change": "extra", "skipped_condition_names": "skipped", "added_conditions": "added"},
):
    """The GM's changes to one target's hit. This is a stored format."""

    halved: bool = False
    damage_change: int = 0  # Damage that is added, or taken off if it is below 0. It comes before any halving.
    damage_type: str = ""  # The type that all the damage has instead of its own, which may be UNTYPED.
    skipped_condition_names: tuple[str, ...] = ()  # The names of the move's conditions that are not given.
    added_conditions: tuple[Condition, ...] = ()

    @property
    def words(self) -> list[str]:
        """A phrase for each change besides halving, such as ["3 more damage", "but not prone"]."""
        words = []
        if self.damage_change > 0:
            words.append(f"{self.damage_change} more damage")
        elif self.damage_change < 0:
            words.append(f"{-self.damage_change} less damage")
        if self.damage_type:
            words.append(f"as {self.damage_type} damage")
        if self.skipped_condition_names:
            words.append(f"but not {listed(self.skipped_condition_names, 'or')}")
        return words + [condition.name for condition in self.added_conditions]

    def with_portion_for_added_damage(self, portions: list[TakeDamage]) -> list[TakeDamage]:
        """Return a hit's portions of damage, making sure that there is one for the GM's damage to be added to.

        A portion is one amount with its type, such as 5 fire. A hit with none gets a portion of 0 if damage is added.
        """
        if self.damage_change > 0 and not portions:
            return [TakeDamage(0)]
        return portions

    def in_place_of_unknown_damage(self) -> list[TakeDamage] | None:
        """Return what the GM adds, as the whole damage of a hit whose own damage could not be worked out.

        It is halved and retyped like any other. Returns None if the GM has added no damage, so it is still unknown.
        """
        if self.damage_change <= 0:
            return None
        [amount] = adjusted_amounts(amounts=[0], extra=self.damage_change, halved=self.halved)
        return [self.retyped(TakeDamage(amount))]

    def retyped(self, damage: TakeDamage) -> TakeDamage:
        """Return the damage with the type that the GM chose, or unchanged if they chose none."""
        if not self.damage_type:
            return damage
        if self.damage_type == UNTYPED:
            return replace(damage, damage_types=())
        return replace(damage, damage_types=(self.damage_type,))

    def conditions(self, of_the_move: Iterable[Condition]) -> list[Condition]:
        """Return the conditions that the target gains: the move's, less those that are skipped, and then the GM's."""
        kept = [condition for condition in of_the_move if condition.name not in self.skipped_condition_names]
        return [*kept, *self.added_conditions]


NO_ADJUSTMENT = Adjustment()


def adjusted_amounts(amounts: Sequence[int], extra: int, halved: bool) -> list[int]:
    """Return the portions of damage in one hit, with ``extra`` added to their total, which may then be ``halved``.

    A hit of 5 fire and 3 cold damage has the ``amounts`` [5, 3].
    """
    adjusted = _with_extra(amounts, extra)
    if halved:
        return _halved(adjusted)
    return adjusted


def _with_extra(amounts: Sequence[int], extra: int) -> list[int]:
    """Add ``extra`` to the first amount. If ``extra`` is negative, what that amount cannot cover comes off the next.

    For example, [5, 3] becomes [7, 3] with an extra of 2, and [0, 2] with an extra of -6.
    """
    adjusted = []
    left_to_add = extra
    for amount in amounts:
        new_amount = amount + left_to_add
        adjusted.append(max(0, new_amount))
        left_to_add = min(0, new_amount)  # Only what would go below 0 is passed on.
    return adjusted


def _halved(amounts: Sequence[int]) -> list[int]:
    """Halve the amounts so that their total is rounded down only once: [5, 3] becomes [2, 2], not [2, 1]."""
    halves: list[int] = []
    total_so_far = 0
    for amount in amounts:
        total_so_far += amount
        halves.append(total_so_far // 2 - sum(halves))
    return halves
