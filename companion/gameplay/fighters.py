"""Who takes part in a fight."""

from companion.engine.counters import counters_in
from companion.engine.game import Game
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID, Character


def fighters_still_up(table: Table, game: Game) -> list[Character]:
    """Return the creatures at the table who are not down, including any that are hidden from the players.

    Those whose sheets are all for other games are left out, unless that is so of everyone, as on the Dice tab.
    """
    creatures = [
        character for character in table.characters_at_table.values() if character.id != GM_ID and character.is_creature
    ]
    in_this_game = [creature for creature in creatures if not _is_only_in_other_games(creature, game)]
    if not in_this_game:
        in_this_game = creatures
    return [creature for creature in in_this_game if table.is_in_play(creature, game)]


def _is_only_in_other_games(creature: Character, game: Game) -> bool:
    """Return whether a creature has moves, stats or counters in some games, but none in this one."""
    systems = {move.system for move in creature.moves}
    systems.update(system for system, stats in creature.stats.items() if stats)
    systems.update(system for system, trackers in creature.trackers.items() if counters_in(trackers))
    return bool(systems) and game.id not in systems
