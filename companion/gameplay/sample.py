"""The sample table: a small party and their foes, of our own invention, with a sheet in each of the three games."""

from msgspec.structs import replace

from companion.exchange.report import Report
from companion.gameplay.choosing.request import Target
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.session import Session
from companion.resources import resource
from companion.storage.characters import GM_ID

NAME = "Sample table"
_DRAW_STEEL = "power-roll"
_HOUSE_RULES = {_DRAW_STEEL: {"edition": "released"}}


def fill(session: Session) -> None:
    """Put the sample's rules and characters in a new campaign, and start a fight in Draw Steel."""
    editor = session.editor
    options = editor.table.options
    editor.edit_options("choose the sample’s rules", options, replace(options, house_rules=_HOUSE_RULES))
    for _progress in editor.import_paths([resource("sample.json")], Report()):
        pass  # The import happens as its progress is read.
    session.turns.start_fight(editor.table.game(_DRAW_STEEL))


def ready_to_roll(selection: Selection) -> Selection:
    """Return the selection with the first hero chosen, and the first foe as their target.

    The foe is targeted in every game in which the hero has moves. If the selected game is not one of those, the first
    that is becomes selected.
    """
    characters = [character for character in selection.table.characters_at_table.values() if character.id != GM_ID]
    heroes = [character for character in characters if not character.foe]
    foes = [character for character in characters if character.foe]
    if not (heroes and foes):  # The user has played with the sample before, and deleted them.
        return selection
    hero = heroes[0]
    systems_with_moves = {move.system for move in hero.moves}
    systems = [system for system in selection.table.played_games if system in systems_with_moves]
    chosen = selection.with_character(hero.id)
    for system in systems:
        chosen = chosen.with_game(system).with_targets([Target(character_id=foes[0].id)])
    if systems and selection.game.id not in systems:
        return chosen.with_game(systems[0])
    return chosen.with_game(selection.game.id)
