"""What Draw Steel declares for a fight: Stamina, defences, squads and conditions."""

from collections.abc import Sequence

from companion.engine.changes import TakeDamage
from companion.engine.character_rules import Targeting
from companion.engine.conditions import Condition
from companion.engine.controls import Controls, Setup, Stats
from companion.engine.fight import AdjustedSetup, FightRules
from companion.engine.situation import Situation
from companion.engine.stakes import Stakes
from companion.games.power_roll.fight import edges, squads
from companion.games.power_roll.fight.adjusting import adjusted_setup
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.vocabulary import CONDITION_NAMES, VOCABULARY, WITH_SOURCE
from companion.games.power_roll.sheet import FULL_STAMINA, STAMINA


class DrawSteelFight(FightRules):
    health = STAMINA
    full_health = FULL_STAMINA
    vocabulary = VOCABULARY
    conditions = CONDITION_NAMES
    with_source = WITH_SOURCE
    escapable = ("grabbed",)
    keywords = ("melee", "ranged", "strike", "area")
    circumstances = edges.CIRCUMSTANCES
    extra_controls = (
        squads.minions_hit(squads.MOST_MINIONS),
        squads.attackers(squads.MOST_ATTACKERS),
        *edges.CIRCUMSTANCES,
        *edges.SETTING_ASIDE,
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
        if "minions" in target and target_is_hit and (standing := creature_of(target).standing_now) > 1:
            counts.append(squads.minions_hit(standing))
        if "minions" in roller and roller_attacks and (standing := creature_of(roller).standing_now) > 1:
            counts.append(squads.attackers(standing))
        return tuple(counts)

    def free_strike(self, roller: Stats, target_values: Setup) -> int | None:
        """Return a monster's free strike damage, once for each minion who attacks; or None if it has none."""
        if "free_strike" not in roller:
            return None
        return int(roller["free_strike"] * target_values.get("attackers", 1))

    def full_health_of(self, stats: Stats) -> int | None:
        """Return a creature's full Stamina, or None if it has none. A squad's sheet gives it for one minion."""
        if "max_stamina" not in stats:
            return None
        return int(stats["max_stamina"] * stats.get("minions", 1))

    def lowest_health(self, stats: Stats) -> int:
        if _is_squad(stats):
            return 0  # A squad's pool runs out, where one creature's Stamina goes on below 0.
        return self.health.low

    def damage_taken(self, stats: Stats, damage: TakeDamage) -> int:
        if damage.ignores_defences:
            return damage.amount
        return creature_of(stats).stamina_lost_to(damage.amount, damage.types)

    def conditions_after_gaining(self, conditions: Sequence[Condition], new: Condition) -> list[Condition]:
        """Return a creature's conditions with a new one added. A new taunt ends any taunt by someone else."""
        if new.key == "taunted":
            conditions = [old for old in conditions if old.key != "taunted" or old.same_as(new)]
        return super().conditions_after_gaining(conditions, new)

    def standing(self, stats: Stats) -> int:
        """Count the creatures on a sheet whose Stamina is above 0: one or none, or a squad's remaining minions."""
        if _is_squad(stats):
            return creature_of(stats).standing_now
        return super().standing(stats)

    def squad_size(self, stats: Stats) -> int:
        """Return how many minions a squad began with, or 0 if the sheet is one creature's."""
        if _is_squad(stats):
            return int(stats["minions"])
        return 0

    def visible_states(self, stats: Stats) -> list[str]:
        """Return "dying" for a hero at 0 Stamina or less. It is asked only of creatures that are still in the fight."""
        if self.standing(stats):
            return []
        return ["dying"]

    def badly_hurt_words(self, stats: Stats) -> str:
        """Return "winded" for a creature at half its Stamina or less. Minions are never winded."""
        stamina = self.health_of(stats)
        full = self.full_health_of(stats)
        if stamina is not None and full and not _is_squad(stats) and 2 * stamina <= full:
            return "winded"
        return ""

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """Return whether a creature is out of the fight. A hero at 0 Stamina is dying, and goes on acting."""
        falls_at_zero = foe or "minions" in stats
        return falls_at_zero and "stamina" in stats and stats["stamina"] <= 0  # With none given, it is full.

    def public_stats(self, stats: Stats) -> Stats:
        """Return the made-up sheet that players are given in place of a foe's. It is empty unless the foe is a squad.

        A squad seems to be as large as any can be, so that players can choose any number of its minions to hit.
        """
        if "minions" in stats:
            return {"minions": squads.MOST_MINIONS, "max_stamina": 1}  # Any maximum will do, so that they stand.
        return {}

    def largest_squad(self, tags: Sequence[str]) -> int:
        """Return how many monsters with these tags can share a sheet as a squad, or 0 if they are not minions."""
        if any(tag.casefold() == "minion" for tag in tags):
            return squads.MOST_MINIONS
        return 0

    def squad_stats(self, size: int) -> Stats:
        return {"minions": size}

    def health_words(self, stats: Stats, foe: bool) -> list[str]:
        """Describe a creature that is not down, as in "9 of 21" or "3 of 4 minions". A hero at 0 or less is "dying"."""
        if _is_squad(stats):
            return [f"{self.standing(stats)} of {stats['minions']} minions"]
        words = super().health_words(stats, foe)
        if not self.standing(stats):
            words.append("dying")
        return words

    def fall_words(self, before: Stats, after: Stats, foe: bool) -> str:
        """Return "down", "dying" or "3 down" if a change has felled someone; empty if it has not."""
        dropped = self.standing(before) - self.standing(after)
        if dropped <= 0:
            return ""
        if _is_squad(before):
            return f"{dropped} down"
        if foe:
            return "down"
        return "dying"


def _is_squad(stats: Stats) -> bool:
    """Return whether a sheet is for minions who share a pool of Stamina, which needs one minion's ``max_stamina``."""
    return "minions" in stats and "max_stamina" in stats
