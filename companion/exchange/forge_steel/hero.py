"""Makes a character of a hero's file."""

from typing import Any

from msgspec.structs import replace

from companion.engine.counters import COUNTERS
from companion.engine.moves import Move
from companion.engine.situation import Participant, Situation
from companion.exchange.character_file import with_stats
from companion.exchange.forge_steel.abilities import Abilities
from companion.exchange.forge_steel.counters import counters, resource_reminders, resource_stats
from companion.exchange.forge_steel.features import Features
from companion.exchange.forge_steel.node import Node
from companion.exchange.forge_steel.numbers import HeroNumbers
from companion.exchange.markup import without_markdown
from companion.games.power_roll import GAME
from companion.games.power_roll.fight.vocabulary import CONDITION_NAMES
from companion.storage.characters import MOST_MOVES, Character
from companion.words import MOST_NAME, free_name, tidy_name

SUFFIXES = (".ds-hero", ".drawsteel-hero")
_OTHER_CREATURES = ("Summon", "Summon Choice", "Companion", "Retainer", "Fixture")  # Types of feature.
_ENDS = {"Save Ends": {"ends": "save"}, "End Of Turn": {"ends": "turn"}}


def is_hero(document: object) -> bool:
    """Return whether a JSON document is a hero's file, which has no marker but its keys."""
    return isinstance(document, dict) and document.keys() >= {"class", "ancestry", "culture", "career", "state"}


def read_hero(document: dict[str, Any], fallback_name: str, remarks: list[str]) -> Character:
    """Return the hero in a file. Adds to ``remarks`` whatever could not be read, and each choice that was made.

    ``fallback_name`` is for a hero who has no name in the file.
    """
    hero = Node(document)
    hero_remarks = list[str]()  # These join ``remarks`` at the end, each headed by the hero's name.
    features = Features(hero)
    numbers = HeroNumbers(hero, features)
    sheet = numbers.sheet() | resource_stats(features, numbers, hero_remarks)
    character = _hero_without_numbers(hero, features, fallback_name)
    trackers = _current_trackers(hero, sheet) | {COUNTERS: counters(hero, features, sheet)}
    character = with_stats(character, GAME.id, sheet | trackers)
    for move in Abilities(hero, features, numbers, hero_remarks).moves():
        character = _with_move(character, move, sheet, hero_remarks)
    hero_remarks += _left_out(hero, features)
    remarks += [f"{character.name}: {remark}." for remark in hero_remarks]
    return character.tidied()


def _hero_without_numbers(hero: Node, features: Features, fallback_name: str) -> Character:
    """Return a character with the hero's name, class and reminders, but no stats or moves yet."""
    name = tidy_name(hero.text("name") or fallback_name[:MOST_NAME], "A hero’s name")
    class_name = tidy_name(hero.node("class").text("name")[:MOST_NAME] or "No class", "A class")
    file_id = hero.text("id")[:MOST_NAME]  # A later import of the same hero is recognised by this.
    return Character(name=name, hero_file_id=file_id, tags=(class_name,), traits=tuple(resource_reminders(features)))


def _left_out(hero: Node, features: Features) -> list[str]:
    """Return a remark on each thing in the file that bears on a fight, but that the import leaves out."""
    remarks = []
    for feature in features.of_type("Roll Modifier"):
        remarks.append(f"“{feature.text('name')}” gives edges or banes, which are left to the table")
    for kind in _OTHER_CREATURES:
        for feature in features.of_type(kind):
            remarks.append(f"“{feature.text('name')}” is left out; add it as a character if it is to fight")
    if tokens := hero.node("state").number("heroTokens"):
        remarks.append(f"their hero tokens ({tokens}) are left out, as the party shares one count")
    return remarks


def _with_move(character: Character, move: Move, sheet: dict[str, Any], remarks: list[str]) -> Character:
    """Return the character with a move added, under a name that none of their other moves has.

    Adds to ``remarks`` if there is no room for it, or if its damage cannot be worked out from the hero's ``sheet``.
    """
    named = replace(move, name=free_name(move.name, is_taken=character.move_named, bracketed=True))
    stakes = GAME.stakes(Situation(roller=Participant(stats=sheet), outcome_texts=move.outcome_texts))
    if len(character.moves) == MOST_MOVES:
        remarks.append(f"{named.name} is left out, as a character has at most {MOST_MOVES} moves")
        return character
    damage_is_unreadable = stakes.deals_damage and stakes.mean_damage() is None
    if damage_is_unreadable:
        remarks.append(f"the damage of {named.name} could not be read")
    return character.with_move(named)


def _current_trackers(hero: Node, sheet: dict[str, Any]) -> dict[str, Any]:
    """Return the hero's current Stamina, temporary Stamina and conditions.

    Stamina is None if the ``sheet`` has no maximum. Each of the others is None if the hero has none.
    """
    state = hero.node("state")
    conditions = []
    for condition in state.nodes("conditions"):
        name = condition.text("type").lower()
        if name not in CONDITION_NAMES:  # It is one of the player's own, which is known by its text.
            name = without_markdown(condition.text("text")).lower()[:MOST_NAME]
        if name:
            how_it_ends = _ENDS.get(condition.text("ends").title(), {})
            conditions.append({"name": name, **how_it_ends})
    stamina = None
    if "max_stamina" in sheet:
        stamina = sheet["max_stamina"] - state.number("staminaDamage")
    temporary = max(0, state.number("staminaTemp"))
    return {"stamina": stamina, "temporary_stamina": temporary or None, "conditions": conditions or None}
