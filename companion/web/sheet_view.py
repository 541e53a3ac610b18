"""What a phone shows of the table: its own character, their counters, and everyone else as anyone could see them."""

from collections.abc import Sequence

from companion.engine.counters import HEROES_SIDE
from companion.engine.game import Game
from companion.gameplay.audience import Audience
from companion.gameplay.fight.counting import CounterView, counters_of, counters_of_sides
from companion.gameplay.fight.creature_view import CreatureView, creatures_in_view
from companion.gameplay.players.player import PlayerSession
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.web.views import JsonObject
from companion.words import joined


def table_as_seen(player: PlayerSession) -> JsonObject:
    """Return the player's own state, and the party and the foes just as the player display has them."""
    selection = player.non_secret_selection
    game = selection.game
    table = selection.table
    creatures = creatures_in_view(game, Audience(table))
    [own_view] = [creature for creature in creatures if creature.id == player.character_id]
    return {
        "system": game.id,
        "me": _creature(own_view) | _own_state(own_view, selection.character, game, table),
        "turn_of": next((creature.name for creature in creatures if creature.has_turn), ""),
        "round": table.fight_state(game.id).round,
        "fight": _fight_line(table, game, creatures),
        "party": [_creature(creature) for creature in creatures],
    }


def _fight_line(table: Table, game: Game, creatures: Sequence[CreatureView]) -> str:
    """Return one line with the round, whose turn it is, and the counters that the heroes share."""
    parts = []
    if round_number := table.fight_state(game.id).round:
        parts.append(f"Round {round_number}")
    parts += [f"{creature.name}’s turn" for creature in creatures if creature.has_turn]
    for counter in counters_of_sides(table, game):
        if counter.holder == HEROES_SIDE and counter.count is not None:
            parts.append(f"{counter.name}: {counter.count}")
    return " · ".join(parts)


def _creature(creature: CreatureView) -> JsonObject:
    """Return a creature's row in the party. The parts of its health bar are shares of the bar's whole length."""
    bar = None
    if health := creature.bar:
        bar = {
            "share": max(0, health.now) / health.health_spanned,
            "temporary": health.temporary / health.health_spanned,
            "low": health.is_low,
        }
    return {
        "id": creature.id,
        "name": creature.name,
        "foe": creature.foe,
        "colour": creature.colour,
        "mark": creature.turn_symbol,
        "has_turn": creature.has_turn,
        "bar": bar,
        "states": creature.status_words,
        "line": joined(" · ", creature.beside_name, *creature.status_words, *creature.remarks),
    }


def _own_state(view: CreatureView, character: Character, game: Game, table: Table) -> JsonObject:
    """Return what only a character's own player is given: two summary lines, their counters, and a way to heal."""
    stats = character.stats_in(game.id)
    counters = counters_of(game, character)
    main_counter = ""  # Shown in the page's header, beside their health.
    if counters and not counters[0].seldom_used:
        main_counter = f"{counters[0].name} {counters[0].count}"
    recovery_label = ""
    if game.fight and (recovery := game.fight.recovery(stats)):
        recovery_label = f"Spend {recovery.name} to heal {recovery.healing}"
    return {
        "brief": joined(" · ", view.beside_name, main_counter),
        "state": game.state_line(stats, character.foe),
        "counters": [_counter(counter) for counter in counters],
        "recovery": recovery_label,
    }


def _counter(counter: CounterView) -> JsonObject:
    """Return one of the player's counters as the page takes it. ``least`` is the lowest that it can go."""
    return {"name": counter.name, "count": counter.count, "least": counter.least, "help": counter.help}
