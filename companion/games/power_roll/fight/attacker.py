"""Gathers, from the sheets of those in a roll, the numbers that decide what an ability does to each target."""

from companion.engine.situation import Participant, Situation
from companion.games.power_roll.fight.creature import barred_conditions, creature_of
from companion.games.power_roll.fight.damage import Attack


class Attacker:
    """The roller of one ability, with what is the same against every target."""

    def __init__(self, situation: Situation) -> None:
        self.creature = creature_of(situation.roller.stats)
        self._roller = situation.roller
        self._is_area = is_area(situation)
        self._captains_damage = 0
        if is_strike(situation):  # A captain adds to no other kind of move.
            self._captains_damage = self.creature.captain_bonus("damage")

    def attack_on(self, target: Participant) -> Attack:
        """Gather all that decides what the ability does to one target, before any surges are spent."""
        return Attack(
            roller=self.creature,
            target=creature_of(target.stats),
            is_area=self._is_area,
            minions_hit=target.explicit_values.get("minions_hit", 1),
            extra_attackers_damage=extra_attackers_damage(self._roller, target),
            captains_damage=self._captains_damage,
            target_is_hero=bool(target.character_id) and not target.foe,
            barred_conditions=barred_conditions(target),
            adjustment=target.adjustment,
        )


def extra_attackers_damage(squad: Participant, target: Participant) -> int | None:
    """Return the extra damage when several of a squad attack one target: a free strike for each minion after the first.

    It is 0 for a lone attacker, and None if the squad's sheet gives no free strike.
    """
    extra_attackers: int = target.explicit_values.get("attackers", 1) - 1
    if not extra_attackers:
        return 0
    free_strike: int | None = squad.stats.get("free_strike")
    if free_strike is None:
        return None
    return extra_attackers * free_strike


def is_area(situation: Situation) -> bool:
    return any(word.casefold() == "area" for word in situation.keywords)


def is_strike(situation: Situation) -> bool:
    return any(word.casefold() == "strike" for word in situation.keywords)
