"""What Draw Steel declares for a fight: Stamina, defences, squads and conditions."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from companion.engine.chances import Odds
from companion.engine.changes import TakeDamage
from companion.engine.character_rules import Targeting
from companion.engine.conditions import Condition, with_condition
from companion.engine.controls import Controls, Setup, Stats
from companion.engine.counters import counters_in
from companion.engine.fight import AdjustedSetup, Blow, FightRules, Recovery, Toll
from companion.engine.moves import Action
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes
from companion.games.power_roll.counters import RECOVERIES, heroic_resource
from companion.games.power_roll.fight import edges, squads
from companion.games.power_roll.fight.adjusting import adjusted_setup
from companion.games.power_roll.fight.bleeding import bleeding_due
from companion.games.power_roll.fight.blows import blows_of
from companion.games.power_roll.fight.creature import (
    barred_conditions,
    creature_of,
    full_stamina_of,
    has_stamina_pool,
    is_dead_hero,
    stamina_of_one_minion,
)
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.vocabulary import (
    CONDITION_NAMES,
    CONDITIONS_WITH_SOURCE,
    CUSTOM_CONDITION_EFFECTS,
    VOCABULARY,
)
from companion.games.power_roll.sheet import CAPTAIN, FULL_STAMINA, STAMINA, TEMPORARY_STAMINA
from companion.words import counted, listed

_ACTIONS: dict[Action, str] = {
    "main": "Main action",
    "maneuver": "Maneuver",
    "triggered": "Triggered",
    "villain": "Villain action",
    "none": "Free",
}
_MINIONS_TO_AN_EV = 4  # A minion's statblock gives the encounter value of this many.


class DrawSteelFight(FightRules):
    health_control = STAMINA
    full_health_control = FULL_STAMINA
    temporary_health_control = TEMPORARY_STAMINA
    captain_control = CAPTAIN
    custom_condition_effects = CUSTOM_CONDITION_EFFECTS
    action_labels = _ACTIONS
    vocabulary = VOCABULARY
    conditions = CONDITION_NAMES
    conditions_with_source = CONDITIONS_WITH_SOURCE
    escapable_conditions = ("grabbed",)
    has_round_odds = True
    keywords = ("melee", "ranged", "strike", "area")
    circumstances = edges.CIRCUMSTANCE_SWITCHES
    situation_controls = (
        squads.minions_hit_control(squads.MOST_MINIONS),
        squads.attackers_control(squads.MOST_ATTACKERS),
        *edges.CIRCUMSTANCE_SWITCHES,
        *edges.IGNORE_SWITCHES,
    )

    def stakes(self, situation: Situation) -> Stakes:
        return DrawSteelStakes(situation)

    def adjusted_setup(self, setup: Setup, values: Setup, situation: Situation) -> AdjustedSetup:
        return adjusted_setup(setup, values, situation)

    def squad_count_controls(self, targeting: Targeting, roller: Stats, target: Stats) -> Controls:
        """Return the controls for how many of a target squad are hit, and how many of the roller's squad attack.

        Each is offered only for a squad that has more than one minion standing.
        """
        # An ally or an opponent in a test answers with a roll, and is not hit.
        target_is_hit = not targeting.targets_answer
        roller_attacks = targeting.role == "target"  # Not so in a test, or when the targets roll to resist.
        counts = []
        if "minions" in target and target_is_hit:
            standing = creature_of(target).count_standing_now
            if standing > 1:
                counts.append(squads.minions_hit_control(standing))
        if "minions" in roller and roller_attacks:
            standing = creature_of(roller).count_standing_now
            if standing > 1:
                counts.append(squads.attackers_control(standing))
        return tuple(counts)

    def values_for_most_attackers(self, roller: Stats) -> Setup:
        """Return the choice that has a squad attack one target with as many minions as may: up to three.

        It is empty for a roller who is not a squad.
        """
        if "minions" not in roller:
            return {}
        return {"attackers": min(creature_of(roller).count_standing_now, squads.MOST_ATTACKERS)}

    def blows(self, situation: Situation, odds: Odds) -> list[Blow]:
        """Return what each tier does to the roll's one target, for the odds of a round."""
        return blows_of(situation, odds)

    def toll_for_acting(self, situation: Situation) -> Toll | None:
        """Return the Stamina that the roller loses for making this move, which is only ever to bleeding."""
        return bleeding_due(situation)

    def free_strike(self, roller: Stats, target_values: Setup) -> TakeDamage | None:
        """Return a monster's free strike damage, once for each minion who attacks; or None if it has none.

        ``target_values`` are what was chosen for the target, such as the number of attackers. A captain adds once.
        """
        if "free_strike" not in roller:
            return None
        attackers = target_values.get("attackers", 1)
        from_captain = creature_of(roller).captain_bonus("damage")
        amount = roller["free_strike"] * attackers + from_captain
        if "free_strike_type" in roller:
            return TakeDamage(amount, (roller["free_strike_type"].casefold(),))
        return TakeDamage(amount)

    def full_health_of(self, stats: Stats) -> int | None:
        return full_stamina_of(stats)

    def temporary_health_of(self, stats: Stats) -> int:
        """Return a creature's temporary Stamina. A squad cannot have any."""
        if has_stamina_pool(stats):
            return 0
        return super().temporary_health_of(stats)

    def recovery(self, stats: Stats) -> Recovery | None:
        """Return what spending a Recovery heals, which is a third of full Stamina.

        It is None for a squad, and for a sheet that counts no Recoveries or gives no full Stamina.
        """
        counts_recoveries = RECOVERIES.name in counters_in(stats)
        if not counts_recoveries or "max_stamina" not in stats or has_stamina_pool(stats):
            return None
        stamina_healed = stats["max_stamina"] // 3
        return Recovery(name="a Recovery", counter=RECOVERIES.name, healing=stamina_healed)

    def least_count(self, stats: Stats, counter: str) -> int:
        """Return the least that a counter can hold. Only a heroic resource can go below 0, as a talent's does."""
        if counter == heroic_resource(stats):
            return -int(stats.get("resource_debt", 0))
        return 0

    def counter_help(self, stats: Stats, counter: str) -> str:
        """Return what a hero gains of their heroic resource each turn. There is nothing to say of any other counter."""
        if counter == heroic_resource(stats) and "resource_per_turn" in stats:
            return f"In a fight, {stats['resource_per_turn']} is added at the start of each of their turns."
        return ""

    def trackers_when_led(self, stats: Stats, led: bool) -> dict[str, Any]:
        """Return a squad's trackers once it has gained its captain (``led``) or lost them.

        The pool moves by the captain's bonus to Stamina for each minion who is standing. That alone drops none.
        """
        trackers = super().trackers_when_led(stats, led)
        standing = self.count_standing(stats)
        pool_is_full = "stamina" not in stats  # With no value stored, Stamina is full.
        # A full pool stays full, and an empty one empty.
        if not has_stamina_pool(stats) or pool_is_full or not standing:
            return trackers
        old_per_minion = stamina_of_one_minion(stats)
        new_per_minion = stamina_of_one_minion({**stats, **trackers})
        new_pool = stats["stamina"] + standing * (new_per_minion - old_per_minion)
        least_that_keeps_them_standing = (standing - 1) * new_per_minion + 1
        return trackers | {"stamina": max(new_pool, least_that_keeps_them_standing)}

    def captains_benefit(self, stats: Stats) -> str:
        """Describe what a squad gains while it has a captain, as in "+2 damage on strikes"."""
        benefit = stats.get("with_captain", {})
        words = []
        if benefit.get("edges"):
            words.append(f"{counted(benefit['edges'], 'edge')} on strikes")
        for key, what in (("bonus", "on strikes"), ("damage", "damage on strikes"), ("stamina", "Stamina each")):
            if benefit.get(key):
                words.append(f"{benefit[key]:+} {what}")
        return listed(words)

    def why_not_gained(self, creature: Participant, condition: Condition) -> str:
        """Return why a creature cannot gain a condition, as in "immune to slowed"; or "" if it can."""
        reason_by_condition = dict(barred_conditions(creature))
        return reason_by_condition.get(condition.key, "")

    def lowest_health(self, stats: Stats) -> int:
        """Return the lowest that damage can take a creature's Stamina."""
        if has_stamina_pool(stats):
            return 0  # A squad's pool runs out, where one creature's Stamina goes on below 0.
        return self.health_control.low

    def damage_taken(self, stats: Stats, damage: TakeDamage) -> int:
        """Return the Stamina that a creature loses to some damage, after its weaknesses and immunities."""
        return creature_of(stats).damage_after_defences(damage)

    def conditions_after_gaining(self, stats: Stats, new: Condition) -> list[Condition]:
        """Return a creature's conditions with a new one added, unless it is immune.

        Being frightened or taunted by someone new ends the old one. Someone who is grabbed stays with the first grab.
        """
        creature = creature_of(stats)
        same_from_others = [old for old in creature.conditions_named(new.key) if not old.same_as(new)]
        is_grabbed_by_another = new.key == "grabbed" and bool(same_from_others)
        if new.key in creature.condition_immunities or is_grabbed_by_another:
            return list(creature.conditions)
        if new.key in ("frightened", "taunted"):
            kept = [old for old in creature.conditions if old not in same_from_others]
            return with_condition(kept, new)
        return with_condition(creature.conditions, new)

    def count_standing(self, stats: Stats) -> int:
        """Count a squad's remaining minions. Any other sheet counts as 1, or as 0 once its Stamina is 0 or less."""
        if has_stamina_pool(stats):
            return creature_of(stats).count_standing_now
        return super().count_standing(stats)

    def squad_size(self, stats: Stats) -> int:
        """Return how many minions a squad began with, or 0 if the sheet is one creature's."""
        if has_stamina_pool(stats):
            return int(stats["minions"])
        return 0

    def visible_states(self, stats: Stats) -> list[str]:
        """Return ["dying"] for a creature at 0 Stamina or less, and otherwise no states.

        Callers ask only about creatures that are not down. A foe is down at 0 Stamina, so the dying are heroes.
        """
        if self.count_standing(stats):
            return []
        return ["dying"]

    def badly_hurt_words(self, stats: Stats) -> str:
        """Return "winded" for a creature at half its Stamina or less. Minions are never winded."""
        stamina = self.health_of(stats)
        full = self.full_health_of(stats)
        if stamina is None or not full or has_stamina_pool(stats):
            return ""
        if 2 * stamina <= full:
            return "winded"
        return ""

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """Return whether a creature is out of the fight. A hero at 0 Stamina is dying, and acts until they die."""
        falls_at_zero = foe or "minions" in stats
        if falls_at_zero:
            return "stamina" in stats and stats["stamina"] <= 0  # A missing "stamina" means full Stamina.
        return is_dead_hero(stats)

    def can_act(self, stats: Stats) -> bool:
        """Return whether a creature that is not down can take its turn. An unconscious one cannot."""
        return not creature_of(stats).conditions_named("unconscious")

    def public_stats(self, stats: Stats) -> Stats:
        """Return the made-up sheet that players are given in place of a foe's. It is empty unless the foe is a squad.

        A squad seems to be as large as any can be, so that players can choose any number of its minions to hit.
        """
        if "minions" in stats:
            # Any positive maximum will do. It only has to make every minion count as standing.
            return {"minions": squads.MOST_MINIONS, "max_stamina": 1}
        return {}

    def largest_squad(self, tags: Sequence[str]) -> int:
        """Return how many monsters with these tags can share a sheet as a squad, or 0 if they are not minions."""
        if any(tag.casefold() == "minion" for tag in tags):
            return squads.MOST_MINIONS
        return 0

    def squad_stats(self, size: int) -> Stats:
        """Return the stats that turn one minion's sheet into that of a squad of this size."""
        return {"minions": size}

    def encounter_words(self, foes: Sequence[Stats]) -> str:
        """Return the foes' total encounter value, as in "EV 24". Any whose sheet gives none are counted apart."""
        rated = [foe for foe in foes if "ev" in foe]
        if not rated:
            return ""
        total = Fraction()
        for foe in rated:
            if "minions" in foe:  # A minion's EV is for a set number of them, whatever the size of this squad.
                total += Fraction(foe["ev"] * foe["minions"], _MINIONS_TO_AN_EV)
            else:
                total += foe["ev"]
        words = f"EV {float(total):g}"
        if len(rated) < len(foes):
            words += f", and {len(foes) - len(rated)} whose EV is not known"
        return words

    def down_word(self, stats: Stats, foe: bool) -> str:
        """Return the word for a creature that is out of the fight. A hero is out only once they are dead."""
        if foe or "minions" in stats:
            return "down"
        return "dead"

    def health_words(self, stats: Stats, foe: bool) -> list[str]:
        """Describe a creature that is not down, as in "9 of 21" or "3 of 4 minions". A hero at 0 or less is "dying"."""
        if has_stamina_pool(stats):
            return [f"{self.count_standing(stats)} of {stats['minions']} minions"]
        words = super().health_words(stats, foe)
        if not self.count_standing(stats):
            words.append("dying")
        return words

    def fall_words(self, before: Stats, after: Stats, foe: bool) -> str:
        """Return "down", "dying", "dead" or "3 down" if a change has felled someone; empty if it has not."""
        has_gone_down = self.is_down(after, foe) and not self.is_down(before, foe)
        if has_gone_down and not has_stamina_pool(before):
            return self.down_word(after, foe)
        dropped = self.count_standing(before) - self.count_standing(after)
        if dropped <= 0:
            return ""
        if has_stamina_pool(before):
            return f"{dropped} down"
        return "dying"  # Only a hero can drop to 0 Stamina without going down.
