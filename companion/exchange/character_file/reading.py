"""Reads a character file of any version into characters."""

from typing import Any

import msgspec
from msgspec.structs import replace

from companion.errors import InputError
from companion.exchange.character_file.layout import (
    FORMAT,
    MOST_CHARACTERS,
    VERSION,
    VERSION_1_SYSTEM,
    ListedRoll,
    ListedSheet,
)
from companion.exchange.character_file.moves import checked_move
from companion.exchange.character_file.stats import tidied_texts, with_stats
from companion.storage.characters import BySystem, Character
from companion.storage.old_rolls import escaped_by_name
from companion.words import MOST_NAME, tidy_name


def is_character_file(document: object) -> bool:
    """Return whether a JSON document is a character file, or the bare list that `characters --json` prints."""
    if isinstance(document, list):
        return any(isinstance(entry, dict) and "rolls" in entry for entry in document)
    return isinstance(document, dict) and (document.get("format") == FORMAT or "characters" in document)


def read_character_file(document: Any, house_rules: BySystem) -> list[Character]:
    """Return the characters in a character file, or in the bare list that ``characters --json`` prints.

    That list has no version. A move that names no edition is checked under the campaign's ``house_rules``.
    """
    version: object = None
    if isinstance(document, dict):
        version = _checked_version(document)
        document = document.get("characters")
    most_sheets = MOST_CHARACTERS + 1  # The GM has a sheet, but is no character.
    if isinstance(document, list) and len(document) > most_sheets:
        raise InputError(f"It lists more than {MOST_CHARACTERS:,} characters.")
    try:
        sheets = msgspec.convert(document, list[ListedSheet])
    except msgspec.ValidationError as error:
        raise InputError(f"Its characters are not laid out as expected: {error}.") from None
    if version != VERSION:  # This includes a bare list, which may be of any version.
        for sheet in sheets:
            for roll in sheet.rolls or ():
                _bring_up_to_date(roll, of_version_1=version == 1)
    return [_checked_character(sheet, house_rules) for sheet in sheets]


def _checked_version(document: dict[str, Any]) -> int:
    """Return a character file's version. Raises InputError if it has none, or is too new to read."""
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f'It needs "version": {VERSION}.')
    if version > VERSION:
        raise InputError("It was exported by a newer version of Table Companion. Update to read it.")
    return version


def _bring_up_to_date(roll: ListedRoll, of_version_1: bool) -> None:
    """Fill in what older files left unsaid of a move: the condition that it escapes, and its edition.

    The file calls a move a "roll". It is changed in place, and keeps any value that it already has.
    """
    if not roll.escapes:  # Older files said so only by the move's name, as in "Escape Grab".
        roll.escapes = escaped_by_name(roll.system, roll.name)
    if of_version_1 and roll.system == VERSION_1_SYSTEM:
        # A roll with no edition was a playtest roll, whatever the table played.
        roll.setup = {"edition": "playtest"} | (roll.setup or {})


def _checked_character(sheet: ListedSheet, house_rules: BySystem) -> Character:
    """Build the character that a file's sheet describes. An error names the character, and the move at fault."""
    name = tidy_name(sheet.name, "A character’s name")
    # A monster's statblock waits in the bestiary until the GM brings it to the table.
    is_statblock = bool(sheet.monster)
    character = Character(
        name=name,
        foe=sheet.foe or is_statblock,
        hidden=sheet.hidden,
        statblock_name_and_level=sheet.monster,
        at_table=not is_statblock,
        hero_file_id=sheet.hero,
        tags=tuple(map(tidied_texts, sheet.tags)),
        traits=sheet.traits,
    ).tidied()
    # Version 1's ``characteristics`` come first, so that ``stats`` win where a file has both.
    for system, stats in [(VERSION_1_SYSTEM, sheet.characteristics), *sheet.stats.items()]:
        try:
            character = with_stats(character, system, stats)
        except InputError as error:
            raise InputError(f"{name}, stats: {error}") from None
    return _with_checked_moves(character, sheet, house_rules, name)


def _with_checked_moves(character: Character, sheet: ListedSheet, house_rules: BySystem, name: str) -> Character:
    """Add a sheet's rolls, and then its abilities that have no roll. An error starts with the character's ``name``."""
    rolls = sheet.rolls or ()
    # An ability is checked as a roll with no setup would be.
    abilities = [msgspec.convert(ability, ListedRoll, from_attributes=True) for ability in sheet.abilities]
    for place, roll in enumerate([*rolls, *abilities]):
        is_ability = place >= len(rolls)
        try:
            move = checked_move(roll, house_rules.get(roll.system, {}))
            character = character.with_tidied_moves([replace(move, no_roll=is_ability)])
        except InputError as error:
            raise InputError(f"{name}, {roll.name[:MOST_NAME]}: {error}") from None
    return character
