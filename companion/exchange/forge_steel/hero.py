"""Makes a character of a hero's file."""

from typing import Any

from msgspec.structs import replace

from companion.engine.moves import Move
from companion.engine.situation import Participant, Situation
from companion.exchange.character_file import with_stats
from companion.exchange.forge_steel.abilities import Abilities
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.games.power_roll import GAME
from companion.games.power_roll.fight.vocabulary import CONDITION_NAMES
from companion.storage.characters import MOST_MOVES, Character
from companion.words import MOST_NAME, free_name, tidy_name

SUFFIXES = (".ds-hero", ".drawsteel-hero")
_ENDS = {"Save Ends": {"ends": "save"}, "End Of Turn": {"ends": "turn"}}


def is_hero(document: object) -> bool:
    """Return whether a JSON document is a hero's file, which has no marker but its keys."""
    return isinstance(document, dict) and document.keys() >= {"class", "ancestry", "culture", "career", "state"}


def read_hero(document: dict[str, Any], fallback_name: str, remarks: list[str]) -> Character:
    """Return the hero in a file. Adds to ``remarks`` whatever could not be read, and each choice that was made."""
    hero = Node(document)
    heros_remarks = list[str]()
    features = Features(hero)
    numbers = HeroNumbers(hero, features)
    name = tidy_name(hero.text("name") or fallback_name[:MOST_NAME], "A hero’s name")
    sheet = numbers.sheet()
    class_name = tidy_name(hero.node("class").text("name")[:MOST_NAME] or "No class", "A class")
    file_id = hero.text("id")[:MOST_NAME]  # A later import of the same hero is recognised by this.
    character = Character(name=name, hero=file_id, tags=(class_name,))
    character = with_stats(character, GAME.id, sheet | _wounds(hero, sheet))
    for move in Abilities(hero, features, numbers, heros_remarks).moves():
        character = _with_move(character, move, sheet, heros_remarks)
    heros_remarks += [
        f"“{node.text('name')}” gives edges or banes, which are left to the table"
        for node in features.of_type("Roll Modifier")
    ]
    remarks += [f"{name}: {remark}." for remark in heros_remarks]
    return character.tidied()


def _with_move(character: Character, move: Move, sheet: dict[str, Any], remarks: list[str]) -> Character:
    """Add a move under a free name. Adds to ``remarks`` if there is no room, or if its damage cannot be read."""
    named = replace(move, name=free_name(move.name, is_taken=character.move_named, bracketed=True))
    stakes = GAME.stakes(Situation(roller=Participant(stats=sheet), effects=move.effects))
    if len(character.moves) == MOST_MOVES:
        remarks.append(f"{named.name} is left out, as a character has at most {MOST_MOVES} moves")
        return character
    damage_is_unreadable = stakes.deals_damage and stakes.mean_damage() is None
    if damage_is_unreadable:
        remarks.append(f"the damage of {named.name} could not be read")
    return character.with_move(named)


def _wounds(hero: Node, sheet: dict[str, Any]) -> dict[str, Any]:
    """Return the hero's current Stamina and conditions. Either is None if the file does not give it."""
    state = hero.node("state")
    conditions = []
    for condition in state.nodes("conditions"):
        name = condition.text("type").lower()
        if name in CONDITION_NAMES:
            how_it_ends = _ENDS.get(condition.text("ends").title(), {})
            conditions.append({"name": name, **how_it_ends})
    stamina = None
    if "max_stamina" in sheet:
        stamina = sheet["max_stamina"] - state.number("staminaDamage")
    return {"stamina": stamina, "conditions": conditions or None}
