"""A Draw Steel creature as a fight sees it: its scores, its Stamina and what damage does to it."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, json

from companion.engine.adjusting import UNTYPED
from companion.engine.changes import TakeDamage
from companion.engine.conditions import Condition, conditions_in
from companion.engine.controls import Stats
from companion.engine.effects.clauses import Numbers
from companion.engine.fight import LED
from companion.engine.situation import Participant
from companion.games.power_roll.sheet import CHARACTERISTICS

ANY_DAMAGE_TYPE = "all"
MIGHT_AND_AGILITY = ("might", "agility")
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
    temporary_stamina: int = 0
    full_stamina: int | None = None
    condition_immunities: tuple[str, ...] = ()
    potency_resistance: _Amounts = ()
    stability: int = 0
    from_captain: _Amounts = ()  # What a squad gains from its captain now, such as ("damage", 2).

    @property
    def scores_and_potencies(self) -> Numbers:
        """The numbers that a tier's text can name: each characteristic, and the "strong", "average" and "weak" potency.

        It is empty for a creature that has no characteristics.
        """
        if not self.scores:
            return {}
        strong = max(score for _, score in self.scores)
        return dict(self.scores) | {"strong": strong, "average": strong - 1, "weak": strong - 2}

    def best_characteristic(self, characteristics: Sequence[str]) -> str | None:
        """Return the key of the highest of these characteristics, such as "might"; or None if there are none.

        A tie goes to one that is not Might or Agility, because some conditions hinder rolls that use those two.
        """
        scores = dict(self.scores)
        physical_last = sorted(characteristics, key=lambda key: key in MIGHT_AND_AGILITY)
        return max(physical_last, key=lambda key: scores.get(key, -math.inf), default=None)

    def score_against_potency(self, characteristic: str) -> int | None:
        """Return what a characteristic counts as when a potency tests it, or None if it is not on the sheet."""
        score = dict(self.scores).get(characteristic)
        if score is None:
            return None
        return score + dict(self.potency_resistance).get(characteristic, 0)

    def captain_bonus(self, benefit: str) -> int:
        """Return how much of a ``benefit`` ("edges", "bonus" or "damage") a squad gets from its captain, or else 0."""
        return dict(self.from_captain).get(benefit, 0)

    def count_standing_with(self, stamina: int) -> int:
        """Return how many creatures would be standing with this much Stamina: 1 or 0, or for a squad, its minions."""
        if self.stamina_per_minion:
            return math.ceil(max(0, stamina) / self.stamina_per_minion)
        if stamina > 0:
            return 1
        return 0

    @property
    def count_standing_now(self) -> int:
        """How many creatures are standing at the present Stamina. It is 0 if their Stamina is not known."""
        return self.count_standing_with(self.stamina or 0)

    def count_dropped_by(self, damage: int) -> int | None:
        """Return how many creatures some damage would drop, or None if their Stamina is not known."""
        if damage == 0:
            return 0
        if self.stamina is None:
            return None
        stamina_left = self.stamina - self._past_temporary(damage)
        return self.count_standing_with(self.stamina) - self.count_standing_with(stamina_left)

    def dies_of(self, damage: int) -> bool | None:
        """Return whether some damage would kill a hero who is still alive. None if the sheet does not tell."""
        stamina_lost = self._past_temporary(damage)
        is_minions = bool(self.stamina_per_minion)
        if stamina_lost == 0 or is_minions:
            return False
        if self.stamina is None:
            return None
        stamina_left = self.stamina - stamina_lost
        if stamina_left > 0:
            return False
        if self.full_stamina is None:
            return None
        fatal_stamina = fatal_stamina_for(self.full_stamina)
        was_alive = self.stamina > fatal_stamina
        return was_alive and stamina_left <= fatal_stamina

    def _past_temporary(self, damage: int) -> int:
        """Return the part of some damage that temporary Stamina does not take."""
        return max(0, damage - self.temporary_stamina)

    def damage_after_defences(self, damage: TakeDamage) -> int:
        """Return the damage that the creature takes: plus its highest weakness, less its highest immunity.

        Several types are alternatives, as in "fire or cold damage", and the one that does the most damage
        counts. An amount of 0 stays 0, even with a weakness.
        """
        has_defences = self.immunities or self.weaknesses
        if damage.amount == 0 or damage.ignores_defences or not has_defences:
            return damage.amount
        extra_by_type = []
        for kind in damage.damage_types or [UNTYPED]:
            extra = _highest(self.weaknesses, kind)
            if not damage.ignores_immunity:
                extra -= _highest(self.immunities, kind)
            extra_by_type.append(extra)
        return max(0, damage.amount + max(extra_by_type))

    def conditions_named(self, name: str) -> list[Condition]:
        """Return the creature's conditions of one lower-case name, such as "frightened": one for each source."""
        return [condition for condition in self.conditions if condition.key == name]


def creature_of(stats: Stats) -> Creature:
    """Return the creature that a sheet describes, with its present Stamina and conditions."""
    return _creature(json.encode(stats))  # As bytes, a sheet can be the key of a cache.


@lru_cache(maxsize=256)
def _creature(sheet: bytes) -> Creature:
    """Read a sheet that is given as JSON. Each move in a list asks about each target, so these are remembered."""
    stats = json.decode(sheet)
    stamina_per_minion = None
    temporary_stamina = stats.get("temporary_stamina", 0)
    if has_stamina_pool(stats):
        stamina_per_minion = stamina_of_one_minion(stats)
        temporary_stamina = 0  # A squad has only its pool.
    conditions = tuple(conditions_in(stats))
    weaknesses = list(_amounts(stats.get("weaknesses")))
    for condition in conditions:
        if weakness := weakness_given_by(condition):
            weaknesses.append(weakness)
    return Creature(
        scores=tuple((key, stats[key]) for key in CHARACTERISTICS if key in stats),
        stamina=stats.get("stamina", full_stamina_of(stats)),
        stamina_per_minion=stamina_per_minion,
        immunities=_amounts(stats.get("immunities")),
        weaknesses=tuple(weaknesses),
        conditions=conditions,
        temporary_stamina=temporary_stamina,
        full_stamina=full_stamina_of(stats),
        condition_immunities=tuple(name.casefold() for name in stats.get("condition_immunities", ())),
        potency_resistance=tuple(stats.get("potency_resistance", {}).items()),
        stability=stats.get("stability", 0),
        from_captain=tuple(_from_captain(stats).items()),
    )


def weakness_given_by(condition: Condition) -> tuple[str, int] | None:
    """Return the damage type and the amount in a condition such as "fire weakness 5", or None for any other."""
    if weakness := _GIVEN_WEAKNESS.fullmatch(condition.key):
        kind, amount = weakness.groups()
        return damage_type(kind), int(amount)
    return None


def barred_conditions(participant: Participant) -> tuple[tuple[str, str], ...]:
    """Return each condition that a creature cannot gain, with why not, as in ("slowed", "immune to slowed").

    Someone who is grabbed cannot be grabbed again, unless whoever grabbed them is down.
    """
    creature = creature_of(participant.stats)
    barred = [(name, f"immune to {name}") for name in creature.condition_immunities]
    grabber_is_down = "grabbed" in participant.conditions_with_fallen_source
    if creature.conditions_named("grabbed") and not grabber_is_down:
        barred.append(("grabbed", "already grabbed"))
    return tuple(barred)


def has_stamina_pool(stats: Stats) -> bool:
    """Return whether a sheet is for a squad, and gives one minion's Stamina, from which their pool is worked out."""
    return "minions" in stats and "max_stamina" in stats


def stamina_of_one_minion(squad: Stats) -> int:
    """Return the full Stamina of each minion in a squad, with whatever their captain adds."""
    return int(squad["max_stamina"] + _from_captain(squad).get("stamina", 0))


def full_stamina_of(stats: Stats) -> int | None:
    """Return a creature's full Stamina, or a squad's full pool. None if the sheet does not give it."""
    if has_stamina_pool(stats):
        return stamina_of_one_minion(stats) * int(stats["minions"])
    return stats.get("max_stamina")


def fatal_stamina_for(full_stamina: int) -> int:
    """Return the Stamina at which a hero is dead, which is minus the Stamina at which they are winded."""
    return -(full_stamina // 2)


def is_dead_hero(stats: Stats) -> bool:
    """Return whether a hero's Stamina has fallen as far as minus half of its maximum. False if either is unknown."""
    both_are_known = "stamina" in stats and "max_stamina" in stats
    return both_are_known and stats["stamina"] <= fatal_stamina_for(stats["max_stamina"])


def is_dying(stats: Stats, foe: bool) -> bool:
    """Return whether a creature is a hero who is at 0 Stamina or less, and not yet dead."""
    is_hero = not foe and "minions" not in stats
    return is_hero and "stamina" in stats and stats["stamina"] <= 0 and not is_dead_hero(stats)


def _from_captain(stats: Stats) -> dict[str, int]:
    """Return a squad's "With captain" benefits, if it has a captain who is up."""
    if stats.get(LED):
        return dict(stats.get("with_captain", {}))
    return {}


def _amounts(by_type: dict[str, Any] | None) -> _Amounts:
    """Return a sheet's immunities or weaknesses as pairs of a damage type and an amount."""
    if by_type:
        return tuple((damage_type(kind), amount) for kind, amount in by_type.items())
    return ()


def damage_type(word: str) -> str:
    """Return the type that an immunity or a weakness names. Plain "damage" means every type."""
    if word.casefold() == "damage":
        return ANY_DAMAGE_TYPE
    return word.casefold()


def _highest(amounts: _Amounts, wanted_type: str) -> int:
    """Return the highest of the immunities or weaknesses that apply to a type of damage. They do not stack."""
    return max((amount for listed_type, amount in amounts if listed_type in (wanted_type, ANY_DAMAGE_TYPE)), default=0)
