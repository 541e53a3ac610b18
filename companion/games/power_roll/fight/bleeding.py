"""When a bleeding creature loses Stamina for acting."""

from companion.engine.fight import Toll
from companion.engine.situation import Situation
from companion.games.power_roll.controls import ABILITY, SAVING_THROW
from companion.games.power_roll.fight.creature import MIGHT_AND_AGILITY, creature_of, is_dying


def bleeding_due(situation: Situation) -> Toll | None:
    """Return the Stamina that the roller loses to bleeding for this move, or None if they lose none.

    A dying hero bleeds as if they had the condition.
    """
    roller = situation.roller
    bleeds = creature_of(roller.stats).conditions_named("bleeding") or is_dying(roller.stats, roller.foe)
    if not (bleeds and _strains_the_roller(situation)):
        return None
    if "level" not in roller.stats:
        return Toll("Bleeding", amount="", missing_stat="Level")
    return Toll("Bleeding", f"1d6 + {roller.stats['level']}")


def _strains_the_roller(situation: Situation) -> bool:
    """Return whether a move is a main action, a triggered action, or a roll that uses Might or Agility."""
    roller = situation.roller
    kind = roller.explicit_values.get("kind", ABILITY)
    if kind == SAVING_THROW:
        return False
    if kind == ABILITY and situation.action in ("main", "triggered"):
        return True
    # Others make the roll.
    if roller.explicit_values.get("resisted") or roller.explicit_values.get("test_by") == "group":
        return False
    characteristic_rolled = creature_of(roller.stats).best_characteristic(roller.stats_to_add)
    return characteristic_rolled in MIGHT_AND_AGILITY
