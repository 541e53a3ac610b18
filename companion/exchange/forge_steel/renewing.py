"""What a hero's file changes besides their sheet: the campaign's rules, and their Stamina."""

from companion.engine.controls import Stats
from companion.engine.counters import counters_in
from companion.games.power_roll.controls import SYSTEM
from companion.games.power_roll.sheet import LOWEST_STAMINA
from companion.storage.characters import Character
from companion.storage.options import CampaignOptions


def with_draw_steel_rules(options: CampaignOptions) -> CampaignOptions:
    """Return the options with Draw Steel rules, unless the campaign has already chosen an edition."""
    if "edition" in options.house_rules.get(SYSTEM, {}):
        return options
    return options.with_rule(SYSTEM, "edition", "released")  # Draw Steel itself, rather than a playtest or a draft.


def with_trackers_carried_over(hero: Character, stored: Character, from_file: Character) -> Character:
    """Return a hero who has been imported again, with the damage and the counters that they had at the table.

    ``hero`` already has the sheet ``from_file``, and still has the trackers of the campaign's ``stored`` character.
    """
    stored_stats = stored.stats_in(SYSTEM)
    file_stats = from_file.stats_in(SYSTEM)
    # The file gives only the counters that the table has never counted.
    for name, count in counters_in(file_stats).items():
        if name not in counters_in(stored_stats):
            hero = hero.with_counter(SYSTEM, name, count)
    # An early release imported neither a level nor temporary Stamina. Its heroes take the file's temporary Stamina.
    came_from_early_release = "level" not in stored_stats
    if came_from_early_release and "temporary_stamina" not in stored_stats:
        hero = hero.with_trackers(SYSTEM, {"temporary_stamina": file_stats.get("temporary_stamina")})
    if "max_stamina" in file_stats:
        hero = hero.with_trackers(SYSTEM, {"stamina": _stamina_after_import(stored_stats, file_stats)})
    return hero


def _stamina_after_import(stored_stats: Stats, file_stats: Stats) -> int:
    """Return the file's full Stamina less the damage taken at the table; or if none was tracked, the file's Stamina."""
    stamina: int = file_stats["stamina"]
    if "max_stamina" in stored_stats and "stamina" in stored_stats:
        damage = stored_stats["max_stamina"] - stored_stats["stamina"]
        stamina = file_stats["max_stamina"] - damage
    return max(LOWEST_STAMINA, stamina)
