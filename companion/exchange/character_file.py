"""The file in which one GM hands characters to another."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from companion.errors import InputError
from companion.exchange.steel_compendium import CHARACTERISTICS, Score
from companion.storage.characters import GM_ID, Character, SavedRoll
from companion.systems.homebrew import PREFIX
from companion.systems.registry import GAMES
from companion.words import MOST_NAME, tidy_name

FORMAT = "table-companion-characters"
VERSION = 1
_Characteristic = Annotated[str, msgspec.Meta(pattern=f"^({'|'.join(CHARACTERISTICS)})$")]


class _Sheet(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    rolls: tuple[SavedRoll, ...]
    monster: Annotated[str, msgspec.Meta(max_length=2 * MOST_NAME)] = ""
    characteristics: dict[_Characteristic, Score] = {}


def listing(characters: Iterable[Character]) -> list[Any]:
    """The GM is listed only once they have saved a roll."""
    sheets = [
        _Sheet(each.name, each.rolls, each.monster, each.characteristics)
        for each in characters
        if each.id != GM_ID or each.rolls
    ]
    return list(msgspec.to_builtins(sheets))


def character_file_text(characters: Iterable[Character]) -> str:
    document = {"format": FORMAT, "version": VERSION, "characters": listing(characters)}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def is_character_file(document: object) -> bool:
    """The bare list that `characters --json` prints counts too."""
    if isinstance(document, list):
        return any(isinstance(each, dict) and "rolls" in each for each in document)
    return isinstance(document, dict) and (document.get("format") == FORMAT or "characters" in document)


def read_character_file(document: Any) -> list[Character]:
    if isinstance(document, dict):
        version = document.get("version")
        if type(version) is not int or version < 1:
            raise InputError(f'It needs "version": {VERSION}.')
        if version > VERSION:
            raise InputError("It was exported by a newer version of Table Companion. Update to read it.")
        document = document.get("characters")
    try:
        sheets = msgspec.convert(document, list[_Sheet])
    except msgspec.ValidationError as error:
        raise InputError(f"Its characters are not laid out as expected: {error}.") from None
    return [_character(sheet) for sheet in sheets]


def _character(sheet: _Sheet) -> Character:
    character = Character(
        name=tidy_name(sheet.name, "A character’s name"),
        monster=sheet.monster,
        seated=not sheet.monster,
        characteristics=sheet.characteristics,
    )
    for roll in sheet.rolls:
        try:
            if game := GAMES.get(roll.system):
                game.check(roll.setup)
                roll = replace(roll, setup=game.compact(game.validate(roll.setup)))
            elif not roll.system.startswith(PREFIX):
                raise InputError(f"Its system must be one of {', '.join(GAMES)}, or start with {PREFIX}")
            # A homebrew may not be installed yet, so its roll is kept as it came.
            elif not all(isinstance(value, str | int) for value in roll.setup.values()):
                raise InputError("A homebrew's controls take whole numbers, text, true or false.")
            character = character.saving(roll)
        except InputError as error:
            raise InputError(f"{character.name}, {roll.name[:80]}: {error}") from None
    return character
