"""Checks the stats, trackers and counters that a file gives a character."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from companion.engine.counters import COUNTERS, MOST_COUNTED, counter_control
from companion.engine.game import Game
from companion.engine.records import MOST_LISTED, ShortText, StructuredStat
from companion.engine.replaying import least_count
from companion.errors import InputError, quoted
from companion.exchange.character_file.layout import counter_rules
from companion.games.homebrew import PREFIX
from companion.games.registry import GAMES
from companion.storage.characters import Character
from companion.words import tidy_name

_COUNTERS_STAT = StructuredStat(
    key=COUNTERS,
    label="Counters",
    help="",
    shape=Annotated[
        dict[ShortText, Annotated[int, msgspec.Meta(le=MOST_COUNTED)]], msgspec.Meta(max_length=MOST_LISTED)
    ],
    example=f'{{"Fury": 4}}, with counts from 0 to {MOST_COUNTED}',
)


def with_stats(character: Character, system: str, stats: dict[str, Any]) -> Character:
    """Add one game's stats from a file. Raises InputError for one that the game does not have or cannot take."""
    is_homebrew = system.startswith(PREFIX)
    if system not in GAMES and not is_homebrew:
        raise InputError(f"There is no system {quoted(system)}. Use one of {', '.join(GAMES)}.")
    stats = dict(stats)  # A copy, as the counters are taken out of it.
    counters = _pop_counters(stats, system)
    if is_homebrew:
        for key, value in checked_homebrew_values(stats).items():
            character = character.with_stat(system, key, value)
    else:
        character = _with_checked_stats(character, GAMES[system], stats)
    return _with_checked_counters(character, system, counters)


def _with_checked_counters(character: Character, system: str, counters: Mapping[str, int]) -> Character:
    """Add counters to a character who already has their other stats. Raises InputError for a count that is too low."""
    fight = None
    if system in GAMES:
        fight = GAMES[system].fight
    for name, count in counters.items():
        # This is 0, unless the character's stats let the counter go into debt.
        least = least_count(fight, character.stats_in(system), name)
        if count < least:
            raise InputError(f"counters must have counts from {least} to {MOST_COUNTED}, not {count} for {name}.")
        character = character.with_counter(system, name, count)
    return character


def _with_checked_stats(character: Character, game: Game, stats: dict[str, Any]) -> Character:
    """Add a built-in game's stats and trackers, other than counters."""
    system = game.id
    control_by_key = {control.key: control for control in game.character_rules.stat_controls} | dict(
        game.tracker_controls
    )
    for key, value in stats.items():
        if key not in control_by_key:
            counter_keys = [rule.file_key for rule in counter_rules(system) if rule.file_key]
            keys = [*control_by_key, *counter_keys, COUNTERS]
            raise InputError(f"{system} has no stat {quoted(key)}. Its stats are: {', '.join(keys)}.")
        if value is not None:
            checked = tidied_texts(control_by_key[key].validate(value))
            is_tracker = key in game.tracker_controls
            character = character.with_stat(system, key, checked, is_tracker)
    return character


def _pop_counters(stats: dict[str, Any], system: str) -> dict[str, int]:
    """Take the counters out of a file's stats, and return them by name."""
    counters = {}
    # A homebrew may have a stat of its own called "counters". Such a stat is never a dict.
    is_built_in_game = system in GAMES
    if is_built_in_game or isinstance(stats.get(COUNTERS), dict):
        as_listed = stats.pop(COUNTERS, None) or {}
        counters = tidied_texts(_COUNTERS_STAT.validate(as_listed))
    for rule in counter_rules(system):
        # A counter that the game declares takes the game's spelling, whatever letter case the file used.
        spellings = [name for name in counters if name.casefold() == rule.name.casefold()]
        for name in spellings:
            counters[rule.name] = counters.pop(name)
        # Some counters are listed as a stat of their own, such as "rerolls".
        if rule.file_key:
            count = stats.pop(rule.file_key, None)
            if count is not None:
                counters[rule.name] = counter_control(rule.file_key).validate(count)
    return dict(counters)


def checked_homebrew_values(values: dict[str, Any]) -> dict[str, Any]:
    """Return a homebrew's values, checked only for type, because the homebrew may not be installed yet."""
    if not all(isinstance(value, str | int) for value in values.values()):
        raise InputError("A homebrew's controls take whole numbers, text, true or false.")
    return values


def tidied_texts(value: Any) -> Any:
    """Return a value from a file with each string in it tidied as a name is, however deep in lists and dicts it lies.

    Raises InputError if a string is too long for a name, or shows nothing. An empty string is left as it is.
    """
    if isinstance(value, dict):
        return {tidied_texts(key): tidied_texts(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tidied_texts(item) for item in value]
    if value and isinstance(value, str):
        return tidy_name(value, what="A word")
    return value
