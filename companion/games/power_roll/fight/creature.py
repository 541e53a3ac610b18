"""A Draw Steel creature as a fight sees it: its scores, its Stamina and what damage does to it."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, json

from companion.engine.conditions import Condition, conditions_in
from companion.engine.controls import Stats
from companion.engine.effects.clauses import Numbers
from companion.games.power_roll.sheet import CHARACTERISTICS

ALL = "all"
UNTYPED = "untyped"
_GIVEN_WEAKNESS = re.compile(r"(\w+) weakness (\d{1,4})")
_Amounts = tuple[tuple[str, int], ...]  # Pairs such as ("might", 2) or ("fire", 5). Unlike a dict, they can be hashed.


class Creature(Struct, frozen=True, cache_hash=True):
    """A creature in a fight. A number that is not on its sheet is None.

    For a squad, ``stamina_per_minion`` is one minion's Stamina, and ``stamina`` is the whole pool.
    """

    scores: _Amounts = ()
    stamina: int | None = None
    stamina_per_minion: int | None = None
    immunities: _Amounts = ()
    weaknesses: _Amounts = ()
    conditions: tuple[Condition, ...] = ()

    @property
    def numbers(self) -> Numbers:
        """The numbers that a tier's text can name: each characteristic, and the "strong", "average" and "weak" potency.

        It is empty for a creature that has no characteristics.
        """
        if not self.scores:
            return {}
        strong = max(score for _, score in self.scores)
        return dict(self.scores) | {"strong": strong, "average": strong - 1, "weak": strong - 2}

    def standing_with(self, stamina: int) -> int:
        """Return how many creatures would be standing with this much Stamina: 1 or 0, or for a squad, its minions."""
        if self.stamina_per_minion:
            return math.ceil(max(0, stamina) / self.stamina_per_minion)
        if stamina > 0:
            return 1
        return 0

    @property
    def standing_now(self) -> int:
        """How many creatures are standing at the present Stamina. It is 0 if their Stamina is not known."""
        return self.standing_with(self.stamina or 0)

    def dropped_by(self, damage: int) -> int | None:
        """Return how many creatures some damage would drop, or None if their Stamina is not known."""
        if damage == 0:
            return 0
        if self.stamina is None:
            return None
        return self.standing_with(self.stamina) - self.standing_with(self.stamina - damage)

    def stamina_lost_to(self, amount: int, types: Sequence[str]) -> int:
        """Return the Stamina lost to some damage: its highest weakness is added, and its highest immunity taken off.

        Several ``types`` are alternatives, as in "fire or cold damage", and the one that does the most damage counts.
        An amount of 0 stays 0, even with a weakness.
        """
        if amount == 0 or not (self.immunities or self.weaknesses):
            return amount
        extra_by_type = []
        for kind in types or [UNTYPED]:
            extra_by_type.append(_highest(self.weaknesses, kind) - _highest(self.immunities, kind))
        return max(0, amount + max(extra_by_type))

    def conditions_named(self, name: str) -> list[Condition]:
        return [condition for condition in self.conditions if condition.key == name]


def creature_of(stats: Stats) -> Creature:
    """Return the creature that a sheet describes, with its present Stamina and conditions."""
    return _creature(json.encode(stats))  # As bytes, a sheet can be the key of a cache.


@lru_cache(maxsize=256)
def _creature(sheet: bytes) -> Creature:
    """Read a sheet that is given as JSON. Each move in a list asks about each target, so these are remembered."""
    stats = json.decode(sheet)
    full_stamina = stats.get("max_stamina")
    stamina_per_minion = None
    if full_stamina and stats.get("minions"):  # A squad's sheet gives the maximum for one minion.
        stamina_per_minion = full_stamina
        full_stamina = stamina_per_minion * stats["minions"]
    conditions = tuple(conditions_in(stats))
    weaknesses = list(_amounts(stats.get("weaknesses")))
    for condition in conditions:
        if weakness := _GIVEN_WEAKNESS.fullmatch(condition.key):
            kind, amount = weakness.groups()  # Of a condition such as "fire weakness 5".
            weaknesses.append((damage_type(kind), int(amount)))
    return Creature(
        scores=tuple((key, stats[key]) for key in CHARACTERISTICS if key in stats),
        stamina=stats.get("stamina", full_stamina),
        stamina_per_minion=stamina_per_minion,
        immunities=_amounts(stats.get("immunities")),
        weaknesses=tuple(weaknesses),
        conditions=conditions,
    )


def _amounts(by_type: dict[str, Any] | None) -> _Amounts:
    """Return a sheet's immunities or weaknesses as pairs of a damage type and an amount."""
    if by_type:
        return tuple((damage_type(kind), amount) for kind, amount in by_type.items())
    return ()


def damage_type(word: str) -> str:
    """Return the type that an immunity or a weakness names. Plain "damage" means every type."""
    if word.casefold() == "damage":
        return ALL
    return word.casefold()


def _highest(amounts: _Amounts, wanted_type: str) -> int:
    """Return the highest of the immunities or weaknesses that apply to a type of damage. They do not stack."""
    return max((amount for listed_type, amount in amounts if listed_type in (wanted_type, ALL)), default=0)
