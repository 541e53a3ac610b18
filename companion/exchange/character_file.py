"""The file in which one GM hands characters to another. Version 2 adds sheets to version 1."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from companion.dice.notation.advice import RuleInWordsError
from companion.engine.controls import Layer
from companion.engine.game import Game
from companion.engine.layering import whole_setup, without_sheet
from companion.engine.moves import Move
from companion.engine.records import MOST_LISTED, ShortText
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError, quoted
from companion.games import power_roll
from companion.games.homebrew import PREFIX
from companion.games.registry import GAMES
from companion.storage.characters import GM_ID, BySystem, Character
from companion.words import MOST_NAME, tidy_name

FORMAT = "table-companion-characters"
VERSION = 2
_Words = Annotated[tuple[ShortText, ...], msgspec.Meta(max_length=MOST_LISTED)]


class _Roll(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """``damage`` is written for other programs, and is not read."""

    name: str
    system: str
    setup: dict[str, Any] | msgspec.UnsetType = msgspec.UNSET
    uses: _Words = ()
    keywords: _Words = ()
    effects: dict[str, str] = {}
    most_targets: Annotated[int, msgspec.Meta(ge=0, le=99)] = 0
    cost: str = ""
    text: str = ""
    imported: bool = False
    damage: dict[str, Any] = {}


class _Sheet(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """``characteristics`` is version 1's place for a monster's. It is still written, for older programs."""

    name: str
    rolls: tuple[_Roll, ...] | msgspec.UnsetType = msgspec.UNSET
    foe: bool = False
    stats: BySystem = {}
    monster: Annotated[str, msgspec.Meta(max_length=2 * MOST_NAME)] = ""
    characteristics: dict[str, int] = {}
    hero: Annotated[str, msgspec.Meta(max_length=MOST_NAME)] = ""
    tags: _Words = ()
    traits: tuple[str, ...] = ()


def listing(characters: Iterable[Character], house_rules: BySystem) -> list[Any]:
    """Characters as the file holds them. The GM is listed only once they have saved a move."""
    sheets = [_sheet(each, house_rules) for each in characters if each.id != GM_ID or each.moves]
    return list(msgspec.to_builtins(sheets))


def character_file_text(characters: Iterable[Character], house_rules: BySystem) -> str:
    document = {"format": FORMAT, "version": VERSION, "characters": listing(characters, house_rules)}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def listed_setup(move: Move, character: Character, house_rules: BySystem) -> dict[str, Any]:
    """What a move rolls now, its sheet and the house rules included, so that it reads rightly with neither at hand."""
    game = GAMES.get(move.system)
    if game is None:
        return move.setup
    return game.compact(whole_setup(game, house_rules.get(game.id, {}), character.stats_in(game.id), move))


def stored_move(move: Move, character: Character, house_rules: BySystem) -> Move:
    """A move from a file, less what its sheet and the house rules give it, so that it follows when they change."""
    game = GAMES.get(move.system)
    if game is None or character.monster:
        return move
    own = without_sheet(game, character.stats_in(game.id), move.uses, move.setup)
    defaults = {each.key: each.default for each in game.controls if each.layer is Layer.HOUSE}
    house = defaults | house_rules.get(game.id, {})
    return replace(move, setup={key: value for key, value in own.items() if key not in house or house[key] != value})


def is_character_file(document: object) -> bool:
    """The bare list that `characters --json` prints counts too."""
    if isinstance(document, list):
        return any(isinstance(each, dict) and "rolls" in each for each in document)
    return isinstance(document, dict) and (document.get("format") == FORMAT or "characters" in document)


def read_character_file(document: Any) -> list[Character]:
    version: object = VERSION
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
    characters = [_character(sheet) for sheet in sheets]
    return (
        [replace(each, moves=tuple(map(_of_version_1, each.moves))) for each in characters]
        if version == 1
        else characters
    )


def _of_version_1(move: Move) -> Move:
    """In version 1 a roll with no edition was a playtest roll, whatever the table played."""
    return replace(move, setup={"edition": "playtest"} | move.setup) if move.system == power_roll.GAME.id else move


def _sheet(character: Character, house_rules: BySystem) -> _Sheet:
    rolls = tuple(_roll(move, character, house_rules) for move in character.moves)
    stats = {system: character.stats_in(system) for system in character.stats | character.trackers}
    scores = stats.get(power_roll.GAME.id, {}) if character.monster else {}
    characteristics = {key: scores[key] for key in power_roll.GAME.table.usable if key in scores}
    return _Sheet(
        character.name,
        rolls,
        character.foe,
        stats,
        character.monster,
        characteristics,
        character.hero,
        character.tags,
        character.traits,
    )


def _roll(move: Move, character: Character, house_rules: BySystem) -> _Roll:
    stakes = GAMES[move.system].table.stakes if move.system in GAMES else Stakes
    means = stakes(
        Situation(roller=Participant(stats=character.stats_in(move.system)), effects=move.effects)
    ).mean_damage()
    return _Roll(
        name=move.name,
        system=move.system,
        setup=listed_setup(move, character, house_rules),
        uses=move.uses,
        keywords=move.keywords,
        effects=move.effects,
        most_targets=move.most_targets,
        cost=move.cost,
        text=move.text,
        imported=move.imported,
        damage={outcome: str(mean) for outcome, mean in (means or {}).items()},
    )


def _character(sheet: _Sheet) -> Character:
    name = tidy_name(sheet.name, "A character’s name")
    foe = sheet.foe or bool(sheet.monster)
    character = Character(
        name=name,
        foe=foe,
        monster=sheet.monster,
        at_table=not sheet.monster,
        hero=sheet.hero,
        tags=tuple(map(_tidied, sheet.tags)),
        traits=sheet.traits,
    ).tidied()
    for system, stats in [(power_roll.GAME.id, sheet.characteristics), *sheet.stats.items()]:
        try:
            character = with_stats(character, system, stats)
        except InputError as error:
            raise InputError(f"{name}, stats: {error}") from None
    for roll in sheet.rolls or ():
        try:
            character = character.with_move(_move(roll)).tidied()
        except InputError as error:
            raise InputError(f"{name}, {roll.name[:MOST_NAME]}: {error}") from None
    return character


def with_stats(character: Character, system: str, stats: dict[str, Any]) -> Character:
    """Raises InputError for a stat that the game does not have, or a value that it does not take."""
    if system.startswith(PREFIX):
        for key, value in _kept_as_it_came(stats).items():
            character = character.with_stat(system, key, value, False)
        return character
    if system not in GAMES:
        raise InputError(f"There is no system {quoted(system)}. Use one of {', '.join(GAMES)}.")
    table = GAMES[system].table
    known = {control.key: control for control in (*table.stats, *table.trackers)}
    for key, value in stats.items():
        if key not in known:
            raise InputError(f"{system} has no stat {quoted(key)}. Its stats are: {', '.join(known) or 'none'}.")
        if value is not None:
            character = character.with_stat(
                system, key, _tidied(known[key].validate(value)), known[key] in table.trackers
            )
    return character


def _kept_as_it_came(values: dict[str, Any]) -> dict[str, Any]:
    """A homebrew may not be installed yet, so its values cannot be checked any further."""
    if not all(isinstance(value, str | int) for value in values.values()):
        raise InputError("A homebrew's controls take whole numbers, text, true or false.")
    return values


def _tidied(value: Any) -> Any:
    """A stat with each text in it on one line."""
    if isinstance(value, dict):
        return {_tidied(key): _tidied(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_tidied(each) for each in value]
    return tidy_name(value, "A word") if value and isinstance(value, str) else value


def _move(roll: _Roll) -> Move:
    setup, game = roll.setup or {}, GAMES.get(roll.system)
    if game:
        setup = _checked_setup(game, setup)
    elif roll.system.startswith(PREFIX):
        setup = _kept_as_it_came(setup)
    else:
        raise InputError(f"Its system must be one of {', '.join(GAMES)}, or start with {PREFIX}")
    usable, uses = game.table.usable if game else {}, tuple(key.strip().casefold() for key in roll.uses)
    if unknown := [key for key in uses if key not in usable]:
        raise InputError(f"It cannot use {quoted(unknown[0])}. It can use: {', '.join(usable) or 'nothing'}.")
    return Move(
        name=roll.name,
        system=roll.system,
        setup=setup,
        uses=uses,
        keywords=tuple(map(_tidied, roll.keywords)),
        effects=roll.effects,
        most_targets=roll.most_targets,
        cost=roll.cost,
        text=roll.text,
        imported=roll.imported,
    )


def _checked_setup(game: Game, setup: dict[str, Any]) -> dict[str, Any]:
    """A house rule that is spelt out is kept even at its default: without it, the move would follow the table's."""
    try:
        game.check(setup)
    except RuleInWordsError as error:
        # A file may mean such words as a comment, so the move is taken in, and says what to write when it is chosen.
        game.check(setup | {"expression": error.as_comment})
    spelt_out = {key: value for key, value in setup.items() if game.layer_of(key) is Layer.HOUSE}
    return game.compact(game.validate(setup)) | spelt_out
