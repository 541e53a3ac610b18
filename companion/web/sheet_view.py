"""What a phone shows of the table: its own character, their counters, and everyone else as anyone could see them."""

from companion.engine.counters import HEROES_SIDE
from companion.engine.game import Game
from companion.gameplay.audience import Audience
from companion.gameplay.fight.counting import CounterView, counters_of, counters_of_sides
from companion.gameplay.fight.creature_view import CreatureView, creatures_in_view
from companion.gameplay.players.player import PlayerSession
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.web.views import View
from companion.words import joined


def table_as_seen(player: PlayerSession) -> View:
    """Return the player's own state, and the party and the foes just as the player display has them."""
    selection = player.non_secret_selection
    game = selection.game
    table = selection.table
    creatures = creatures_in_view(game, Audience(table))
    fight_words = []
    if round_number := table.fight_state(game.id).round:
        fight_words.append(f"Round {round_number}")
    fight_words += [f"{creature.name}’s turn" for creature in creatures if creature.has_turn]
    for counter in counters_of_sides(table, game):
        if counter.holder == HEROES_SIDE and counter.count is not None:
            fight_words.append(f"{counter.name}: {counter.count}")
    [own_view] = [creature for creature in creatures if creature.id == player.character_id]
    return {
        "system": game.id,
        "me": _creature(own_view) | _own_state(own_view, selection.character, game, table),
        "turn_of": next((creature.name for creature in creatures if creature.has_turn), ""),
        "round": round_number,
        "fight": " · ".join(fight_words),
        "party": [_creature(creature) for creature in creatures],
    }


def _creature(creature: CreatureView) -> View:
    bar = None
    if health := creature.bar:
        bar = {
            "share": max(0, health.now) / health.length,
            "temporary": health.temporary / health.length,
            "low": health.is_low,
        }
    return {
        "id": creature.id,
        "name": creature.name,
        "foe": creature.foe,
        "colour": creature.colour,
        "mark": creature.mark,
        "has_turn": creature.has_turn,
        "bar": bar,
        "states": creature.states,
        "line": joined(" · ", creature.beside_name, *creature.states, *creature.remarks),
    }


def _own_state(view: CreatureView, character: Character, game: Game, table: Table) -> View:
    """Return what only a character's own player is given: their counters, and what they can heal themselves with."""
    stats = character.stats_in(game.id)
    counters = counters_of(table, game, character)
    first_counter = [f"{counter.name} {counter.count}" for counter in counters[:1] if not counter.seldom_used]
    recovery_label = ""
    if game.fight and (recovery := game.fight.recovery(stats)):
        recovery_label = f"Spend {recovery.name} to heal {recovery.healing}"
    return {
        "brief": joined(" · ", view.beside_name, *first_counter),
        "state": game.state_line(stats, character.foe),
        "counters": [_counter(counter) for counter in counters],
        "recovery": recovery_label,
    }


def _counter(counter: CounterView) -> View:
    return {"name": counter.name, "count": counter.count, "least": counter.least, "help": counter.help}
