"""Makes a character of a hero's file."""

from typing import Any

from msgspec.structs import replace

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
    hero, heros_remarks = Node(document), list[str]()
    features = Features(hero)
    numbers = HeroNumbers(hero, features)
    name = tidy_name(hero.text("name") or fallback_name[:MOST_NAME], "A hero’s name")
    sheet, tags = numbers.sheet(), (tidy_name(hero.node("class").text("name")[:MOST_NAME] or "No class", "A class"),)
    character = with_stats(
        Character(name=name, hero=hero.text("id")[:MOST_NAME], tags=tags), GAME.id, sheet | _wounds(hero, sheet)
    )
    for move in Abilities(hero, features, numbers, heros_remarks).moves():
        named = replace(move, name=free_name(move.name, character.move_named, bracketed=True))
        stakes = GAME.stakes(Situation(roller=Participant(stats=sheet), effects=move.effects))
        if len(character.moves) == MOST_MOVES:
            heros_remarks.append(f"{named.name} is left out, as a character has at most {MOST_MOVES} moves")
            continue
        if stakes.deals_damage and stakes.mean_damage() is None:
            heros_remarks.append(f"the damage of {named.name} could not be read")
        character = character.with_move(named)
    heros_remarks += [
        f"“{node.text('name')}” gives edges or banes, which are left to the table"
        for node in features.of("Roll Modifier")
    ]
    remarks += [f"{name}: {remark}." for remark in heros_remarks]
    return character.tidied()


def _wounds(hero: Node, sheet: dict[str, Any]) -> dict[str, Any]:
    state = hero.node("state")
    conditions = [
        {"name": node.text("type").lower(), **_ENDS.get(node.text("ends").title(), {})}
        for node in state.nodes("conditions")
        if node.text("type").lower() in CONDITION_NAMES
    ]
    stamina = None
    if "max_stamina" in sheet:
        stamina = sheet["max_stamina"] - state.number("staminaDamage")
    return {"stamina": stamina, "conditions": conditions or None}
