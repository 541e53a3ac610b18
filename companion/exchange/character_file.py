"""The file in which one GM hands characters to another. Version 2 added sheets, and version 3 fights."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from companion.dice.notation.advice import RuleInWordsError
from companion.engine.conditions import CONDITIONS, as_tracker, conditions_in
from companion.engine.controls import Layer, Setup
from companion.engine.counters import COUNTERS, MOST_COUNTED, CounterRule, Spending, counter_field, counters_in
from companion.engine.effects import MOST_EFFECT
from companion.engine.game import Game
from companion.engine.layering import whole_setup, without_sheet
from companion.engine.moves import MAIN_ACTION, Action, Aim, Move
from companion.engine.records import MOST_LISTED, Record, ShortText
from companion.engine.replaying import least_count
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError, quoted
from companion.games.homebrew import PREFIX
from companion.games.registry import GAMES
from companion.storage.characters import GM_ID, BySystem, Character
from companion.storage.old_rolls import escaped_by_name
from companion.words import MOST_NAME, tidy, tidy_name

FORMAT = "table-companion-characters"
VERSION = 3
# Version 1 had stats for this system alone, and kept a monster's under a separate key, ``characteristics``.
_VERSION_1_SYSTEM = "power-roll"
_COUNTERS_STAT = Record(
    key=COUNTERS,
    label="Counters",
    help="",
    shape=Annotated[
        dict[ShortText, Annotated[int, msgspec.Meta(le=MOST_COUNTED)]], msgspec.Meta(max_length=MOST_LISTED)
    ],
    example=f'{{"Fury": 4}}, with counts from 0 to {MOST_COUNTED}',
)
_Words = Annotated[tuple[ShortText, ...], msgspec.Meta(max_length=MOST_LISTED)]


class _Roll(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A move as the file has it. ``damage`` is written for other programs, and is not read."""

    name: str
    system: str
    setup: dict[str, Any] | msgspec.UnsetType = msgspec.UNSET
    uses: _Words = ()
    keywords: _Words = ()
    effects: dict[str, str] = {}
    most_targets: Annotated[int, msgspec.Meta(ge=0, le=99)] = 0
    aimed_at: Aim = ""
    escapes: str = ""
    action: Action = MAIN_ACTION
    spends: Spending = {}
    cost: str = ""
    text: str = ""
    effect_choices: Annotated[dict[ShortText, dict[str, str]], msgspec.Meta(max_length=MOST_LISTED)] = {}
    imported: bool = False
    damage: dict[str, Any] = {}


class _Ability(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A move that has no roll. These are listed apart, because older programs take all of ``rolls`` for rolls."""

    name: str
    system: str
    keywords: _Words = ()
    action: Action = MAIN_ACTION
    spends: Spending = {}
    cost: str = ""
    text: str = ""
    imported: bool = False


class _Sheet(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A character as the file has them.

    ``characteristics`` is where version 1 kept a monster's scores. It is still written, for older programs.
    """

    name: str
    rolls: tuple[_Roll, ...] | msgspec.UnsetType = msgspec.UNSET
    abilities: tuple[_Ability, ...] = ()
    foe: bool = False
    hidden: bool = False
    stats: BySystem = {}
    monster: Annotated[str, msgspec.Meta(max_length=2 * MOST_NAME)] = ""
    characteristics: dict[str, int] = {}
    hero: Annotated[str, msgspec.Meta(max_length=MOST_NAME)] = ""
    tags: _Words = ()
    traits: tuple[str, ...] = ()


def listing(everyone: Collection[Character], house_rules: BySystem) -> list[Any]:
    """Return the characters as the file holds them, less the deleted. The GM is listed only once they have a move."""
    names = {character.id: character.name for character in everyone}
    sheets = []
    for character in everyone:
        is_gm_without_moves = character.id == GM_ID and not character.moves
        if not (character.removed or character.lends_to or is_gm_without_moves):
            sheets.append(_listed_character(character, house_rules, names))
    return list(msgspec.to_builtins(sheets))


def character_file_text(characters: Collection[Character], house_rules: BySystem) -> str:
    document = {"format": FORMAT, "version": VERSION, "characters": listing(characters, house_rules)}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def listed_setup(move: Move, character: Character, house_rules: BySystem) -> dict[str, Any]:
    """Return a move's whole setup, as the flags that the file lists.

    Values from the sheet and the house rules are included, so that the move can be rolled with neither at hand.
    """
    game = GAMES.get(move.system)
    if game is None:  # A homebrew's move is listed as it is stored.
        return move.setup
    setup = whole_setup(game, house_rules.get(game.id, {}), character.stats_in(game.id), move)
    every_flag = game.flags.write(setup)
    return game.flags.compact(every_flag)  # Without those that have no effect or are at their defaults.


def stored_move(move: Move, character: Character, house_rules: BySystem) -> Move:
    """Return a move from a file as it is to be stored.

    Values that come from the sheet or the house rules are left out, so that the move follows when those change.
    A homebrew's move and a monster's are stored as they came.
    """
    game = GAMES.get(move.system)
    if game is None or character.monster:
        return move
    defaults = {control.key: control.default for control in game.controls if control.layer is Layer.HOUSE}
    house = defaults | house_rules.get(game.id, {})
    setup = {}
    for key, value in without_sheet(game, character.stats_in(game.id), move.uses, move.setup).items():
        repeats_house_rule = key in house and house[key] == value
        if not repeats_house_rule:
            setup[key] = value
    return replace(move, setup=setup)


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
    if version != VERSION:
        for sheet in sheets:
            for roll in sheet.rolls or ():
                _bring_up_to_date(roll, of_version_1=version == 1)
    return [_checked_character(sheet, house_rules) for sheet in sheets]


def _bring_up_to_date(roll: _Roll, of_version_1: bool) -> None:
    """Fill in the fields of a move that older versions of the file lacked. A bare list may be of any version."""
    roll.escapes = roll.escapes or escaped_by_name(roll.system, roll.name)
    if of_version_1 and roll.system == _VERSION_1_SYSTEM:
        # A roll with no edition was a playtest roll, whatever the table played.
        roll.setup = {"edition": "playtest"} | (roll.setup or {})


def _listed_character(character: Character, house_rules: BySystem, names: Mapping[int, str]) -> _Sheet:
    """Return a character as the file lists them. ``names`` has every character's name by id, for conditions."""
    stats = {system: _listed_stats(character, system, names) for system in character.stats | character.trackers}
    characteristics = {}
    if character.monster:
        # Programs written for version 1 look for a monster's scores here, so they are given a second time.
        scores = stats.get(_VERSION_1_SYSTEM, {})
        characteristic_keys = GAMES[_VERSION_1_SYSTEM].character_rules.usable
        characteristics = {key: scores[key] for key in characteristic_keys if key in scores}
    return _Sheet(
        name=character.name,
        rolls=tuple(_listed_move(move, character, house_rules) for move in character.moves if not move.no_roll),
        abilities=tuple(
            msgspec.convert(move, _Ability, from_attributes=True) for move in character.moves if move.no_roll
        ),
        foe=character.foe,
        hidden=character.is_hidden_foe,
        stats=stats,
        monster=character.monster,
        characteristics=characteristics,
        hero=character.hero,
        tags=character.tags,
        traits=character.traits,
    )


def _listed_stats(character: Character, system: str, names: Mapping[int, str]) -> dict[str, Any]:
    """Return one game's stats as the file lists them.

    A condition's source is given by name, from ``names``, instead of by id. A counter for which the game declares a
    ``file_key``, such as "rerolls", is listed as a stat with that key, and not among the other counters.
    """
    stats = character.stats.get(system, {}) | _listed_trackers(character, system, names)
    conditions = []
    for condition in conditions_in(stats):
        if isinstance(condition.source, int):
            conditions.append(replace(condition, source=names[condition.source]))
        else:
            conditions.append(condition)
    counters = counters_in(stats)
    for rule in _counter_rules(system):
        if rule.file_key and rule.name in counters:
            stats[rule.file_key] = counters.pop(rule.name)
    stats |= {CONDITIONS: as_tracker(conditions), COUNTERS: counters or None}
    return {key: value for key, value in stats.items() if value is not None}


def _listed_trackers(character: Character, system: str, names: Mapping[int, str]) -> dict[str, Any]:
    """Return one game's trackers, with a squad's captain given by name, from ``names``, instead of by id.

    What is tracked only while a fight lasts, such as the actions that have been used, is left out.
    """
    keys_to_list = {COUNTERS}
    if game := GAMES.get(system):
        keys_to_list.update(game.trackers)
    trackers = {key: value for key, value in character.trackers.get(system, {}).items() if key in keys_to_list}
    if game and game.fight and game.fight.captain and (captain_id := trackers.get(game.fight.captain.key)):
        trackers[game.fight.captain.key] = names.get(captain_id, captain_id)
    return trackers


def _counter_rules(system: str) -> list[CounterRule]:
    """Return the counters that a built-in game declares for each creature, as opposed to a whole side."""
    if system not in GAMES:
        return []
    return [rule for rule in GAMES[system].counters if rule.side is None]


def _listed_move(move: Move, character: Character, house_rules: BySystem) -> _Roll:
    """Return a move as the file lists it, with the mean damage of each outcome for other programs to read."""
    # Stakes work out what the outcomes' texts do. A homebrew has the plain ones, and a built-in game its own.
    make_stakes: Callable[[Situation], Stakes] = Stakes
    if move.system in GAMES:
        make_stakes = GAMES[move.system].stakes
    situation = Situation(roller=Participant(stats=character.stats_in(move.system)), effects=move.effects)
    mean_by_outcome = make_stakes(situation).mean_damage() or {}
    return _Roll(
        name=move.name,
        system=move.system,
        setup=listed_setup(move, character, house_rules),
        uses=move.uses,
        keywords=move.keywords,
        effects=move.effects,
        most_targets=move.most_targets,
        aimed_at=move.aimed_at,
        escapes=move.escapes,
        action=move.action,
        spends=move.spends,
        effect_choices=move.effect_choices,
        cost=move.cost,
        text=move.text,
        imported=move.imported,
        damage={outcome: str(mean) for outcome, mean in mean_by_outcome.items()},
    )


def _checked_character(sheet: _Sheet, house_rules: BySystem) -> Character:
    """Build the character that a file's sheet describes. An error names the character, and the move at fault."""
    name = tidy_name(sheet.name, "A character’s name")
    # A monster's statblock waits in the bestiary until the GM brings it to the table.
    is_statblock = bool(sheet.monster)
    character = Character(
        name=name,
        foe=sheet.foe or is_statblock,
        hidden=sheet.hidden,
        monster=sheet.monster,
        at_table=not is_statblock,
        hero=sheet.hero,
        tags=tuple(map(_tidied, sheet.tags)),
        traits=sheet.traits,
    ).tidied()
    # Version 1's ``characteristics`` come first, so that ``stats`` win where a file has both.
    for system, stats in [(_VERSION_1_SYSTEM, sheet.characteristics), *sheet.stats.items()]:
        try:
            character = with_stats(character, system, stats)
        except InputError as error:
            raise InputError(f"{name}, stats: {error}") from None
    return _with_checked_moves(character, sheet, house_rules, name)


def _with_checked_moves(character: Character, sheet: _Sheet, house_rules: BySystem, name: str) -> Character:
    """Add a sheet's rolls, and then its abilities that have no roll. An error starts with the character's ``name``."""
    rolls = [(roll, False) for roll in sheet.rolls or ()]
    rolls += [(msgspec.convert(ability, _Roll, from_attributes=True), True) for ability in sheet.abilities]
    for roll, no_roll in rolls:
        try:
            move = replace(_checked_move(roll, house_rules.get(roll.system, {})), no_roll=no_roll)
            character = character.with_tidied_moves([move])
        except InputError as error:
            raise InputError(f"{name}, {roll.name[:MOST_NAME]}: {error}") from None
    return character


def with_stats(character: Character, system: str, stats: dict[str, Any]) -> Character:
    """Add one game's stats from a file. Raises InputError for one that the game does not have or cannot take."""
    if system not in GAMES and not system.startswith(PREFIX):
        raise InputError(f"There is no system {quoted(system)}. Use one of {', '.join(GAMES)}.")
    stats = dict(stats)  # A copy, as the counters are taken out of it.
    counters = _pop_counters(stats, system)
    fight = None
    if game := GAMES.get(system):
        character = _with_checked_stats(character, game, stats)
        fight = game.fight
    else:
        for key, value in _checked_homebrew_values(stats).items():
            character = character.with_stat(system, key, value)
    for name, count in counters.items():
        least = least_count(fight, character.stats_in(system), name)
        if count < least:
            raise InputError(f"counters must have counts from {least} to {MOST_COUNTED}, not {count} for {name}.")
        character = character.with_counter(system, name, count)
    return character


def _with_checked_stats(character: Character, game: Game, stats: dict[str, Any]) -> Character:
    """Add a built-in game's stats and trackers, other than counters."""
    system = game.id
    control_by_key = {control.key: control for control in game.character_rules.stats} | dict(game.trackers)
    for key, value in stats.items():
        if key not in control_by_key:
            counter_keys = [rule.file_key for rule in _counter_rules(system) if rule.file_key]
            keys = [*control_by_key, *counter_keys, COUNTERS]
            raise InputError(f"{system} has no stat {quoted(key)}. Its stats are: {', '.join(keys)}.")
        if value is not None:
            checked = _tidied(control_by_key[key].validate(value))
            is_tracker = key in game.trackers
            character = character.with_stat(system, key, checked, is_tracker)
    return character


def _pop_counters(stats: dict[str, Any], system: str) -> dict[str, int]:
    """Take the counters out of a file's stats, and return them by name."""
    counters = {}
    # A homebrew may have a stat of its own called "counters". Such a stat is never a dict.
    if system in GAMES or isinstance(stats.get(COUNTERS), dict):
        counters = _tidied(_COUNTERS_STAT.validate(stats.pop(COUNTERS, None) or {}))
    for rule in _counter_rules(system):
        # A counter that the game declares takes the game's spelling, whatever letter case the file used.
        spellings = [name for name in counters if name.casefold() == rule.name.casefold()]
        for name in spellings:
            counters[rule.name] = counters.pop(name)
        # Some counters are listed as a stat of their own, such as "rerolls".
        if rule.file_key and (count := stats.pop(rule.file_key, None)) is not None:
            counters[rule.name] = counter_field(rule.file_key).validate(count)
    return dict(counters)


def _checked_homebrew_values(values: dict[str, Any]) -> dict[str, Any]:
    """Return a homebrew's values, checked only for type, because the homebrew may not be installed yet."""
    if not all(isinstance(value, str | int) for value in values.values()):
        raise InputError("A homebrew's controls take whole numbers, text, true or false.")
    return values


def _tidied(value: Any) -> Any:
    """Return a stat with each text in it on one line."""
    if isinstance(value, dict):
        return {_tidied(key): _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    if value and isinstance(value, str):
        return tidy_name(value, "A word")
    return value


def _tidied_choices(choices: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Return a move's other versions of its outcomes' texts, with each name and text on one line."""
    tidied = {}
    for name, effects in choices.items():
        texts = {outcome: tidy(text, "An outcome’s text", MOST_EFFECT) for outcome, text in effects.items()}
        tidied[tidy_name(name, "A choice’s name")] = texts
    return tidied


def _checked_move(roll: _Roll, house_rules: Setup) -> Move:
    """Check a move from a file, and build it. A homebrew's setup is checked only for the types of its values."""
    setup = roll.setup or {}
    game = GAMES.get(roll.system)
    if game:
        setup = _checked_setup(game, setup, house_rules)
    elif roll.system.startswith(PREFIX):
        setup = _checked_homebrew_values(setup)
    else:
        raise InputError(f"Its system must be one of {', '.join(GAMES)}, or start with {PREFIX}")
    uses = _checked_uses(roll, game)
    _check_escape(roll, game)
    return Move(
        name=roll.name,
        system=roll.system,
        setup=setup,
        uses=uses,
        keywords=tuple(map(_tidied, roll.keywords)),
        effects=roll.effects,
        most_targets=roll.most_targets,
        aimed_at=roll.aimed_at,
        escapes=roll.escapes,
        action=roll.action,
        spends=_tidied(roll.spends),
        effect_choices=_tidied_choices(roll.effect_choices),
        cost=roll.cost,
        text=roll.text,
        imported=roll.imported,
    )


def _checked_uses(roll: _Roll, game: Game | None) -> tuple[str, ...]:
    """Return the keys of the stats that a move uses. Raises InputError for one that its game does not offer."""
    usable: Collection[str] = ()
    if game:
        usable = game.character_rules.usable
    uses = tuple(key.strip().casefold() for key in roll.uses)
    for key in uses:
        if key not in usable:
            raise InputError(f"It cannot use {quoted(key)}. It can use: {', '.join(usable) or 'nothing'}.")
    return uses


def _check_escape(roll: _Roll, game: Game | None) -> None:
    """Raise InputError if a move escapes a condition that cannot be escaped in its game."""
    escapable: tuple[str, ...] = ()
    if game and game.fight:
        escapable = game.fight.escapable
    if roll.escapes and roll.escapes not in escapable:
        raise InputError(
            f"It cannot escape {quoted(roll.escapes)}. It can escape: {', '.join(escapable) or 'nothing'}."
        )


def _checked_setup(game: Game, flags: Setup, house_rules: Setup) -> dict[str, Any]:
    """Check the flags of a move in a file, and return the setup to store.

    Flags at their defaults are dropped. But a house rule that the file spells out is kept even then: without it, the
    move would follow the campaign's.
    """
    try:
        every_flag = _checked_flags(game, {**house_rules, **flags})
    except InputError:
        if not house_rules:
            raise
        # Accept a move that is valid under the game's default rules, too. A flag that the house rules do not allow
        # does nothing until the house rules change.
        every_flag = _checked_flags(game, flags)
    not_at_default = game.flags.compact(every_flag)
    moves_own_flags = {key: value for key, value in not_at_default.items() if game.layer_of(key) is not Layer.HOUSE}
    house_rules_spelt_out = {key: value for key, value in flags.items() if game.layer_of(key) is Layer.HOUSE}
    return game.flags.read_move(moves_own_flags | house_rules_spelt_out)


def _checked_flags(game: Game, flags: Setup) -> Setup:
    """Return every flag's value. Raises InputError if they could not be rolled."""
    # ``game.check`` builds the dice for a setup. They are not needed here, only the error if that cannot be done.
    try:
        game.check(game.flags.checked(flags))
    except RuleInWordsError as error:
        # The dice expression has words that look like a rule, but the file may mean them as a comment. So accept the
        # move if the rest is valid. The error's advice is shown when the move is chosen.
        game.check(game.flags.checked({**flags, "expression": error.as_comment}))
    return game.flags.validate(flags)
