"""Lists characters as a character file holds them."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.conditions import CONDITIONS, conditions_as_stored, conditions_in
from companion.engine.counters import COUNTERS, counters_in
from companion.engine.layering import whole_setup
from companion.engine.moves import Move
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.exchange.character_file.layout import (
    FORMAT,
    MOST_CHARACTERS,
    MOST_KB,
    VERSION,
    VERSION_1_SYSTEM,
    ListedAbility,
    ListedRoll,
    ListedSheet,
    counter_rules,
)
from companion.exchange.character_file.reading import read_character_file
from companion.games.registry import GAMES
from companion.storage.characters import GM_ID, BySystem, Character

_WHOLE_CAMPAIGN_INSTEAD = "To hand over the whole campaign, choose File > Save a copy."


def listed_characters(everyone: Collection[Character], house_rules: BySystem) -> list[Any]:
    """Return the characters as the file holds them, less the deleted. The GM is listed only once they have a move."""
    names = {character.id: character.name for character in everyone}
    sheets = [_listed_character(character, house_rules, names) for character in everyone if _is_listed(character)]
    return list(msgspec.to_builtins(sheets))


def character_file_text(characters: Collection[Character], house_rules: BySystem) -> str:
    """Return the JSON text of a character file that holds these characters.

    Raises InputError if the file could not be imported: it is empty, is past a limit, or has a value that is refused.
    """
    listed_ids = [character.id for character in characters if _is_listed(character)]
    if not listed_ids:
        raise InputError("There are no characters to export.")
    character_count = len(listed_ids) - listed_ids.count(GM_ID)  # The GM may be listed, but is no character.
    if character_count > MOST_CHARACTERS:
        raise InputError(f"A file can hold at most {MOST_CHARACTERS:,} characters. {_WHOLE_CAMPAIGN_INSTEAD}")
    document = {"format": FORMAT, "version": VERSION, "characters": listed_characters(characters, house_rules)}
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    if len(text.encode()) > MOST_KB * 1000:
        raise InputError(f"The file would be larger than the limit of {MOST_KB:,} kB. {_WHOLE_CAMPAIGN_INSTEAD}")
    try:
        read_character_file(json.loads(text), house_rules={})
    except InputError as error:
        raise InputError(f"Nothing was exported, as the file could not be imported. {error}") from None
    return text


def _is_listed(character: Character) -> bool:
    """Return whether a character belongs in the file."""
    is_gm_without_moves = character.id == GM_ID and not character.moves
    is_list_of_shared_moves = bool(character.lends_to_kind)  # Such as the goblins' Malice features.
    return not (character.removed or is_list_of_shared_moves or is_gm_without_moves)


def flags_for_file(move: Move, character: Character, house_rules: BySystem) -> dict[str, Any]:
    """Return the flags that the file lists for a move: those that have an effect and are not at their defaults.

    Values from the sheet and the house rules are included, so that the move can be rolled with neither at hand.
    """
    game = GAMES.get(move.system)
    if game is None:  # A homebrew's move is listed as it is stored.
        return move.setup
    setup = whole_setup(game, house_rules.get(game.id, {}), character.stats_in(game.id), move)
    every_flag = game.flag_set.flags_from_setup(setup)
    return game.flag_set.non_default_values(every_flag)


def _characteristics_among(power_roll_stats: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out the characteristics, such as Might, from a sheet's Power Roll stats."""
    characteristic_keys = GAMES[VERSION_1_SYSTEM].character_rules.addable_stat_labels
    return {key: power_roll_stats[key] for key in characteristic_keys if key in power_roll_stats}


def _listed_character(character: Character, house_rules: BySystem, names: Mapping[int, str]) -> ListedSheet:
    """Return a character as the file lists them. ``names`` has every character's name by id, for conditions."""
    systems = list(character.stats | character.trackers)  # Each game in which they have either.
    stats = {system: _listed_stats(character, system, names) for system in systems}
    characteristics = {}
    if character.statblock_name_and_level:
        # Programs written for version 1 look for a monster's scores here, so they are given a second time.
        characteristics = _characteristics_among(stats.get(VERSION_1_SYSTEM, {}))
    rolls = []
    abilities = []
    for move in character.moves:
        if move.no_roll:
            abilities.append(msgspec.convert(move, ListedAbility, from_attributes=True))
        else:
            rolls.append(_listed_move(move, character, house_rules))
    return ListedSheet(
        name=character.name,
        rolls=tuple(rolls),
        abilities=tuple(abilities),
        foe=character.foe,
        hidden=character.is_hidden_foe,
        stats=stats,
        monster=character.statblock_name_and_level,
        characteristics=characteristics,
        hero=character.hero_file_id,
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
    for rule in counter_rules(system):
        if rule.file_key and rule.name in counters:
            stats[rule.file_key] = counters.pop(rule.name)
    # Each of these is None if it is empty, so that it is left out of the file.
    stats[CONDITIONS] = conditions_as_stored(conditions)
    stats[COUNTERS] = counters or None
    return {key: value for key, value in stats.items() if value is not None}


def _listed_trackers(character: Character, system: str, names: Mapping[int, str]) -> dict[str, Any]:
    """Return one game's trackers, with a squad's captain given by name, from ``names``, instead of by id.

    What is tracked only while a fight lasts, such as the actions that have been used, is left out.
    """
    keys_to_list = {COUNTERS}
    if game := GAMES.get(system):
        keys_to_list.update(game.tracker_controls)
    trackers = {key: value for key, value in character.trackers.get(system, {}).items() if key in keys_to_list}
    if game and game.fight and game.fight.captain_control:
        captain_key = game.fight.captain_control.key
        if captain_id := trackers.get(captain_key):
            trackers[captain_key] = names.get(captain_id, captain_id)
    return trackers


def _listed_move(move: Move, character: Character, house_rules: BySystem) -> ListedRoll:
    """Return a move as the file lists it, with the mean damage of each outcome for other programs to read."""
    # Stakes work out what the outcomes' texts do. A homebrew has the plain ones, and a built-in game its own.
    make_stakes: Callable[[Situation], Stakes] = Stakes
    if move.system in GAMES:
        make_stakes = GAMES[move.system].stakes
    situation = Situation(roller=Participant(stats=character.stats_in(move.system)), outcome_texts=move.outcome_texts)
    mean_by_outcome = make_stakes(situation).mean_damage() or {}
    return ListedRoll(
        name=move.name,
        system=move.system,
        setup=flags_for_file(move, character, house_rules),
        uses=move.stats_to_add,
        keywords=move.keywords,
        effects=move.outcome_texts,
        most_targets=move.most_targets,
        aimed_at=move.aimed_at,
        escapes=move.escaped_condition,
        action=move.action,
        spends=move.spends,
        effect_choices=move.effect_choices,
        cost=move.cost,
        text=move.text,
        imported=move.imported,
        damage={outcome: str(mean) for outcome, mean in mean_by_outcome.items()},
    )
