"""Finds monsters, brings them to the table, and clears the foes from it."""

import math
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.engine.counters import COUNTERS
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import MOST_NAME, free_name, joined, searchable

MOST_BROUGHT = 24
_SEARCH = re.compile(r"level\s*(\d+)|(\S+)")  # Either a level, as in "level 2", or any other word.
_NO_NUMBER = 0  # As the first number for a name: give it a number only if the bare name is taken.


def matching_monsters(monsters: list[Character], search: str) -> list[Character]:
    """Return the monsters that have every word of a search in their name, level, role, keywords or moves."""
    words = []
    for level, word in _SEARCH.findall(searchable(search)):
        if level:
            words.append(f"level {level})")  # It is written "(level 2)", and the bracket keeps 2 from finding 20.
        else:
            words.append(word)

    def matches(monster: Character) -> bool:
        statblock_name_and_level = monster.statblock_name_and_level
        names = [monster.name, statblock_name_and_level, *monster.tags, *(move.name for move in monster.moves)]
        text = searchable(" ".join(names))
        return all(word in text for word in words)

    return sorted(filter(matches, monsters), key=lambda character: character.name)


def game_of(table: Table, monster: Character) -> Game:
    """Return the game in which a monster has moves or stats; or if it has neither, the campaign's first."""
    systems_with_moves = [move.system for move in monster.moves]
    systems_with_stats = list(monster.stats)
    for system in systems_with_moves + systems_with_stats:
        if system in table.games:
            return table.games[system]
    return next(iter(table.played_games.values()))


def encounter_words(table: Table, foes: Sequence[Character]) -> str:
    """Say how strong some foes are together, as in "EV 24". It is empty if no game has a measure of them."""
    words = []
    for game in table.games.values():
        if game.fight:
            words.append(game.fight.encounter_words([foe.stats_in(game.id) for foe in foes]))
    return joined(", ", *words)


def comes_in_squads(table: Table, monster: Character) -> bool:
    return _squad_rules(table, monster) is not None


def characters_to_bring(table: Table, monster_id: int, number: int, hidden: bool = False) -> list[Character]:
    """Return the characters to store when monsters are brought to the table, ``hidden`` from the players or not.

    Minions come as squads. Any other monster comes as numbered copies, except that a single one comes as itself if
    neither it nor a copy of it is at the table yet.
    """
    monster = replace(table.characters[monster_id], hidden=hidden)
    if monster.removed:
        raise InputError(f"{monster.name} has been deleted.")
    if not 0 < number <= MOST_BROUGHT:
        raise InputError(f"Bring from 1 to {MOST_BROUGHT} at once.")
    if squad_rules := _squad_rules(table, monster):
        system, fight = squad_rules
        return _squads(table, monster, number, system, fight)
    if number == 1 and not (monster.at_table or _has_copy_at_table(table, monster)):
        return [replace(monster, at_table=True)]
    first_number = 1
    if monster.at_table:
        first_number = 2  # The monster itself counts as the first.
    names = _free_names(table, monster.name, first=first_number)
    return [_copy(monster, next(names)) for _ in range(number)]


def _has_copy_at_table(table: Table, monster: Character) -> bool:
    """Return whether a numbered copy of a monster, such as "Orc 2", is at the table."""
    for foe in table.characters_at_table.values():
        name_without_number = foe.name.rstrip("0123456789 ")
        if foe.is_copy and name_without_number == monster.name:
            return True
    return False


def sent_away(foe: Character) -> Character:
    """Return a foe as they are after leaving the table. A copy is deleted, and anyone else goes to the bestiary."""
    if foe.is_copy:
        return replace(foe, removed=True)
    return replace(foe, at_table=False)


def foes_sent_away(table: Table) -> list[Character]:
    """Return every foe at the table, as they are to be stored once they have left it."""
    return [sent_away(character) for character in table.characters_at_table.values() if character.foe]


def _squad_rules(table: Table, monster: Character) -> tuple[str, FightRules] | None:
    """Return the system and the rules of the game in which a monster comes in squads, if there is one."""
    for system, game in table.games.items():
        if game.fight and game.fight.largest_squad(monster.tags):  # It is 0 for a monster that is no minion.
            return system, game.fight
    return None


def _squads(table: Table, monster: Character, number: int, system: str, fight: FightRules) -> list[Character]:
    """Share a number of minions evenly among as few squads as will hold them."""
    squad_count = math.ceil(number / fight.largest_squad(monster.tags))
    short_name = monster.name[: MOST_NAME - len(" squad 999")]  # Leave room for the ending.
    first_number = 1
    if squad_count == 1:
        first_number = _NO_NUMBER  # A lone squad is plain "Goblin squad", unless that name is taken.
    names = _free_names(table, f"{short_name} squad", first=first_number)
    squads = []
    for place in range(squad_count):
        size = number // squad_count
        if place < number % squad_count:
            size += 1  # The first squads take those who are left over.
        squad = _copy(monster, next(names))
        for key, value in fight.squad_stats(size).items():
            squad = squad.with_stat(system, key, value)
        squads.append(squad)
    return squads


def _copy(monster: Character, name: str) -> Character:
    """Return an unhurt copy of a monster, with the counters that the monster has. Storing it gives it new ids."""
    moves = tuple(replace(move, id=0) for move in monster.moves)
    counters = {}
    for system, trackers in monster.trackers.items():
        if COUNTERS in trackers:
            counters[system] = {COUNTERS: trackers[COUNTERS]}
    # The bestiary lists everyone who has a ``statblock_name_and_level``, so the copy is given none.
    return replace(
        monster,
        id=0,
        name=name,
        statblock_name_and_level="",
        is_copy=True,
        at_table=True,
        trackers=counters,
        moves=moves,
    )


def _free_names(table: Table, name: str, first: int) -> Iterator[str]:
    """Yield names that nobody has yet, such as "Orc 2" and "Orc 3", numbered from ``first``.

    When ``first`` is _NO_NUMBER, the names start with a plain "Orc", unless that name is taken.
    """
    given: set[str] = set()

    def is_taken(wanted: str) -> bool:
        return wanted in given or table.character_named(wanted) is not None

    while True:
        free = free_name(name, is_taken, first_number=first)
        given.add(free)
        yield free
