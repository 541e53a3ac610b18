"""Finds monsters, brings them to the table, and clears the foes from it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from companion.errors import InputError
from companion.gameplay.fight import SYSTEM
from companion.gameplay.table import Table
from companion.games.power_roll.choices import MOST_MINIONS
from companion.storage.characters import Character
from companion.words import MOST_NAME, free_name, searchable

MOST_BROUGHT = 24
_SEARCH = re.compile(r"level\s*(\d+)|(\S+)")


def found(monsters: list[Character], search: str) -> list[Character]:
    """Those that have every word in their name, level, role, keywords or moves. "level 2" is one word."""
    # A monster's level is written "(level 2)", and the bracket keeps 2 from finding 20.
    words = [f"level {level})" if level else word for level, word in _SEARCH.findall(searchable(search))]

    def matches(monster: Character) -> bool:
        names = [monster.name, monster.monster, *monster.tags, *(move.name for move in monster.moves)]
        text = searchable(" ".join(names))
        return all(word in text for word in words)

    return sorted(filter(matches, monsters), key=lambda each: each.name)


def is_minion(monster: Character) -> bool:
    return any(tag.casefold() == "minion" for tag in monster.tags)


def brought(table: Table, monster_id: int, number: int) -> list[Character]:
    """The characters to store. Minions come as squads; one alone comes as itself, and several as numbered copies."""
    monster = table.characters[monster_id]
    if monster.removed:
        raise InputError(f"{monster.name} has been deleted.")
    if not 0 < number <= MOST_BROUGHT:
        raise InputError(f"Bring from 1 to {MOST_BROUGHT} at once.")
    has_copies = any(each.copy and each.name.rstrip("0123456789 ") == monster.name for each in table.at_table.values())
    if number == 1 and not (monster.at_table or has_copies or is_minion(monster)):
        return [replace(_healed(monster), at_table=True)]
    moves = tuple(replace(move, id=0) for move in monster.moves)
    copy = replace(monster, id=0, monster="", copy=True, at_table=True, trackers={}, moves=moves)
    if not is_minion(monster):
        names = _free_names(table, monster.name, first=1 + monster.at_table)
        return [replace(copy, name=next(names)) for _ in range(number)]
    squads = -(-number // MOST_MINIONS)
    sizes = [len(range(place, number, squads)) for place in range(squads)]
    names = _free_names(table, f"{monster.name[: MOST_NAME - 10]} squad", first=int(squads > 1))
    return [replace(copy, name=next(names)).with_stat(SYSTEM, "minions", size) for size in sizes]


def sent_away(foe: Character) -> Character:
    """A copy is deleted. Anyone else waits, healed, to be brought again."""
    if foe.copy:
        return replace(foe, removed=True)
    return replace(_healed(foe), at_table=False)


def cleared(table: Table) -> list[Character]:
    return [sent_away(each) for each in table.at_table.values() if each.foe]


def _healed(foe: Character) -> Character:
    return replace(foe, trackers={key: own for key, own in foe.trackers.items() if key != SYSTEM})


def _free_names(table: Table, name: str, first: int) -> Iterator[str]:
    given: set[str] = set()
    while True:
        free = free_name(name, lambda wanted: wanted in given or table.named(wanted), first_number=first)
        given.add(free)
        yield free
