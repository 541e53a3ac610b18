"""What a hero's file changes besides their sheet: the campaign's rules, and their Stamina."""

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


def with_wounds_kept(hero: Character, stored: Character, from_file: Character) -> Character:
    """Return a hero who has been imported again, with the damage and the counters that they had at the table.

    ``hero`` is the result of merging the campaign's ``stored`` character with the one ``from_file``.
    """
    stored_stats = stored.stats_in(SYSTEM)
    file_stats = from_file.stats_in(SYSTEM)
    # The file gives only the counters that the table has never kept.
    for name, count in counters_in(file_stats).items():
        if name not in counters_in(stored_stats):
            hero = hero.with_counter(SYSTEM, name, count)
    # An early release imported neither a level nor temporary Stamina. Its heroes take the file's temporary Stamina.
    came_from_early_release = "level" not in stored_stats
    if came_from_early_release and "temporary_stamina" not in stored_stats:
        hero = hero.with_trackers(SYSTEM, {"temporary_stamina": file_stats.get("temporary_stamina")})
    if "max_stamina" not in file_stats:
        return hero
    stamina = file_stats["stamina"]  # The file's own count stands only if the table has kept none.
    if "max_stamina" in stored_stats and "stamina" in stored_stats:
        damage = stored_stats["max_stamina"] - stored_stats["stamina"]
        stamina = file_stats["max_stamina"] - damage
    return hero.with_trackers(SYSTEM, {"stamina": max(LOWEST_STAMINA, stamina)})
