"""Choosing a squad's captain."""

from companion.engine.changes import SetLed, SetTracker
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight.by_hand import record_by_hand
from companion.gameplay.fighters import fighters_still_up
from companion.gameplay.table import Table
from companion.storage.characters import Character


def can_have_captain(squad: Character, game: Game) -> bool:
    """Return whether a character is a squad of minions, in a game whose squads have captains."""
    fight = game.fight
    return bool(fight and fight.captain_control and fight.squad_size(squad.stats_in(game.id)))


def possible_captains(table: Table, game: Game, squad: Character) -> list[Character]:
    """Return those who are up and could lead a squad."""
    return [fighter for fighter in fighters_still_up(table, game) if table.can_lead(fighter, squad, game)]


def set_captain(editor: Editor, squad: Character, game: Game, captain: Character | None) -> str:
    """Give a squad a captain, or with None take theirs away. Returns what came of it, in words."""
    assert game.fight
    assert game.fight.captain_control
    table = editor.table
    captain_id = None
    words = f"No captain for {squad.name}"
    if captain:
        if captain.id not in [possible.id for possible in possible_captains(table, game, squad)]:
            raise InputError(f"{captain.name} cannot lead {squad.name}.")
        captain_id = captain.id
        words = f"{captain.name} leads {squad.name}"
    name_the_captain = SetTracker(game.fight.captain_control.key, captain_id)
    is_led = captain is not None
    step = table.step_for(squad.id, game.id, name_the_captain, SetLed(is_led))
    record_by_hand(editor, words=words, undo_words=f"change {squad.name}’s captain", steps=[step])
    return words
