"""Characters: their sheets, and what changes every turn."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.engine.counters import COUNTERS, counters_in
from companion.engine.effects import MOST_EFFECT
from companion.engine.moves import Move, move_called, move_with_id
from companion.errors import InputError
from companion.storage.database import Database, json_text
from companion.words import MOST_NAME, tidy, tidy_name

NOBODY = 0  # No stored character has this id.
GM_ID = 1
MOST_MOVES = 60
MOST_TEXT = 4000
MOST_TRAITS = 60
BySystem = dict[str, dict[str, Any]]


class Character(
    msgspec.Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    gc=False,
    rename={
        "hero_file_id": "hero",
        "is_copy": "copy",
        "lends_to_kind": "lends_to",
        "statblock_name_and_level": "monster",
    },
):
    """A hero or a foe, or the GM. This is a stored format.

    A deleted character is only ``removed``, because their history still points at them. ``stats`` and ``trackers`` hold
    each game's by its system, and only the ledger stores trackers. A character is in no reference cycle, so the garbage
    collector is spared going through thousands of them.
    """

    id: int = 0
    name: str
    position: int = 0
    removed: bool = False
    foe: bool = False
    moves: tuple[Move, ...] = ()
    stats: BySystem = {}
    trackers: BySystem = {}
    statblock_name_and_level: str = ""  # The statblock that it was imported from: its name and level.
    hero_file_id: str = ""  # The id of the hero's file that it was imported from.
    is_copy: bool = False  # It was made from a monster for one fight.
    # Set for a list of moves that a kind of monster shares, such as "Goblin". It is no creature.
    lends_to_kind: str = ""
    tags: tuple[str, ...] = ()  # Words to find it by, such as its role.
    traits: tuple[str, ...] = ()  # What its statblock says besides its moves, as plain text.
    at_table: bool = True
    open_to_phones: bool = False
    hidden: bool = False

    @property
    def is_hidden_foe(self) -> bool:
        """Whether the players must not know that this character is there. Only a foe can be hidden."""
        return self.foe and self.hidden

    @property
    def is_creature(self) -> bool:
        """Whether they take turns and can be hit, as anyone does but a trap or other terrain.

        Terrain is told by having tags, which come from its statblock, but no stats.
        """
        is_terrain = bool(self.tags) and not self.stats
        return not is_terrain

    @property
    def playable(self) -> bool:
        """Whether a player could take them on a phone: they are not the GM, a monster, a monster's copy or hidden."""
        return self.id != GM_ID and not (self.statblock_name_and_level or self.is_copy or self.is_hidden_foe)

    @property
    def without_trackers(self) -> "Character":
        """The character without their trackers."""
        return replace(self, trackers={})

    @property
    def is_present(self) -> bool:
        """Whether they can be chosen: they are neither deleted nor waiting in the bestiary."""
        return self.at_table and not self.removed

    def stats_in(self, system: str) -> dict[str, Any]:
        """Return one game's stats and trackers together."""
        return self.stats.get(system, {}) | self.trackers.get(system, {})

    def move_named(self, name: str) -> Move | None:
        """Return the character's move of this name, in any letter case, or None if they have none."""
        return move_called(self.moves, name)

    def with_move(self, move: Move) -> "Character":
        """Return the character with a new move added, or with a stored move replaced by the one given.

        A move is matched by its id. If the character has no move with that id, nothing changes.
        """
        if not move.id:  # A move has no id until it is stored.
            return replace(self, moves=(*self.moves, move))
        moves = list(self.moves)
        if stored := move_with_id(moves, move.id):
            moves[moves.index(stored)] = move
        return replace(self, moves=tuple(moves))

    def with_move_shifted(self, move: Move, by: int) -> "Character":
        """Return the character with a move swapped for the one that is ``by`` places later in the same game.

        A negative ``by`` moves it up. A move that is already at that end of the list stays where it is.
        """
        moves = list(self.moves)
        places_in_game = [place for place, other in enumerate(moves) if other.system == move.system]
        here = moves.index(move)
        wanted = places_in_game.index(here) + by
        last = len(places_in_game) - 1
        within_list = min(max(wanted, 0), last)
        there = places_in_game[within_list]
        moves[here], moves[there] = moves[there], moves[here]
        return replace(self, moves=tuple(moves))

    def with_stat(self, system: str, key: str, value: object, tracker: bool = False) -> "Character":
        """Return the character with one stat set; or if ``tracker``, one tracker. A value of None removes it."""
        if tracker:
            return replace(self, trackers=_with_value(self.trackers, system, key, value))
        return replace(self, stats=_with_value(self.stats, system, key, value))

    def with_trackers(self, system: str, trackers: Mapping[str, object]) -> "Character":
        """Return the character with these trackers of one game set, and the others kept. None removes a tracker."""
        character = self
        for key, value in trackers.items():
            character = character.with_stat(system, key, value, tracker=True)
        return character

    def with_counter(self, system: str, name: str, count: int | None) -> "Character":
        """Return the character with a counter set. With None, it is no longer counted."""
        counters = counters_in(self.stats_in(system)) | {name: count}
        kept = {counter: number for counter, number in counters.items() if number is not None}
        return self.with_trackers(system, {COUNTERS: kept or None})  # With no counters left, the tracker is removed.

    def tidied(self) -> "Character":
        """Return the character with all text tidied. Raises InputError past a limit, or for two moves of one name."""
        name = tidy_name(self.name, "A character’s name")
        if len(self.traits) > MOST_TRAITS:
            raise InputError(f"A character can have at most {MOST_TRAITS} traits.")
        traits = tuple(tidy(trait, "A trait", MOST_TEXT) for trait in self.traits)
        without_moves = replace(self, name=name, moves=(), traits=traits)
        return without_moves.with_tidied_moves(self.moves)

    def with_tidied_moves(self, new_moves: Sequence[Move]) -> "Character":
        """Return the character with more moves, each tidied. Raises InputError for too many, or for a name in use."""
        if len(self.moves) + len(new_moves) > MOST_MOVES:
            raise InputError(f"A character can have at most {MOST_MOVES} moves.")
        moves_by_name = {move.name.casefold(): move for move in self.moves}
        for move in map(_tidied_move, new_moves):
            if move.name.casefold() in moves_by_name:
                raise InputError(f"{self.name} already has “{move.name}”. Choose another name.")
            moves_by_name[move.name.casefold()] = move
        return replace(self, moves=tuple(moves_by_name.values()))


def _with_value(by_system: BySystem, system: str, key: str, value: object) -> BySystem:
    """Return stats or trackers with one value set, or removed if it is None. A game that is left empty is dropped."""
    with_new_value = by_system.get(system, {}) | {key: value}
    without_nones = {name: stat for name, stat in with_new_value.items() if stat is not None}
    stats_by_system = by_system | {system: without_nones}
    return {system_id: stats for system_id, stats in stats_by_system.items() if stats}


def _tidied_move(move: Move) -> Move:
    """Return a move with its texts tidied and its empty outcomes dropped. Text that is too long is refused."""
    outcome_texts = {}
    for outcome, text in move.outcome_texts.items():
        if tidied_text := tidy(text, "An outcome’s text", MOST_EFFECT):
            outcome_texts[outcome] = tidied_text
    return replace(
        move,
        name=tidy_name(move.name, "A move’s name"),
        outcome_texts=outcome_texts,
        cost=tidy(move.cost, "A move’s cost", MOST_NAME),
        text=tidy(move.text, "A move’s text", MOST_TEXT),
    )


GM = Character(id=GM_ID, name="GM")
_SHEET = msgspec.json.Decoder(Character)
_TRACKERS = msgspec.json.Decoder(BySystem)
_STAMPS = "SELECT id, stamp FROM characters"
_READ_AHEAD = 500


class Roster:
    """Reads and writes a campaign's characters.

    A sheet gets a random stamp whenever it is written, so that of a large bestiary only what has changed is read again.
    """

    def __init__(self, database: Database) -> None:
        self._db = database
        self._sheets: dict[tuple[int, int], Character] = {}  # A cache, by id and stamp.

    def everyone(self) -> list[Character]:
        """Return all characters in their order at the table, the GM first and the removed too."""
        with self._db.reading():
            self._refresh_sheets()
            # Holders above 0 are characters, and those below are sides.
            trackers = self._db.run("SELECT holder, trackers FROM trackers WHERE holder > 0")
        characters = {sheet.id: sheet for sheet in self._sheets.values()}
        for character_id, stored in trackers:
            characters[character_id] = replace(characters[character_id], trackers=self._db.decode(_TRACKERS, stored))
        return sorted(characters.values(), key=attrgetter("position", "id"))

    def trackers_by_side(self) -> dict[int, BySystem]:
        """Return the trackers of each side that has any. A side is a holder with an id below 0."""
        rows = self._db.run("SELECT holder, trackers FROM trackers WHERE holder < 0")
        return {side: self._db.decode(_TRACKERS, stored) for side, stored in rows}

    def read_ahead(self) -> bool:
        """Read a batch of changed sheets into the cache, and return whether none is left to read.

        Once they have all been read, ``everyone`` is quick.
        """
        with self._db.reading():
            unread = [id_and_stamp for id_and_stamp in self._db.run(_STAMPS) if id_and_stamp not in self._sheets]
            for character_id, stamp in unread[:_READ_AHEAD]:
                self._sheets[character_id, stamp] = self._read(character_id)
        return len(unread) <= _READ_AHEAD

    def not_deleted(self) -> list[Character]:
        """Return the characters who have not been deleted, including those in the bestiary."""
        return [character for character in self.everyone() if not character.removed]

    def find_or_add_by_name(self, name: str) -> Character:
        """Return the character who has or last had a name.

        An unknown name is stored as a removed character, who can have rolls in the history but is not at the table.
        """
        name = tidy_name(name, "A character’s name")
        with self._db.writing():
            if known := _by_name(self.everyone()).get(name.casefold()):
                return known
            old_and_new_pairs = self.put([Character(name=name, removed=True)])
            _, stranger = old_and_new_pairs[0]
            return stranger

    def put(self, characters: Iterable[Character]) -> list[tuple[Character, Character]]:
        """Store characters' sheets, but not their trackers. Returns an (old, new) pair for each, with ids filled in.

        A character with no id goes to the end of the table. A removed character who returns gets their old id, and so
        their history. The old form of a character who has just been added is the same character, marked as removed.
        """
        with self._db.writing():
            everyone = self.everyone()
            stored = {character.id: character for character in everyone}
            tidied = [character.tidied() for character in characters]
            placed = self._with_move_ids(_with_ids_and_positions(tidied, everyone))
            _refuse_bad_names(stored | {character.id: character for character in placed})
            pairs = []
            changed = []
            for new in placed:
                old = stored.get(new.id) or replace(new, removed=True, trackers={})
                pairs.append((old, new))
                is_newcomer = new.id not in stored
                if is_newcomer or old.without_trackers != new.without_trackers:
                    changed.append(new)
            self._write_sheets(changed)
        return pairs

    def _write_sheets(self, characters: list[Character]) -> None:
        """Write each sheet with a new stamp. If there are any, raise the revision, so that other windows notice."""
        for character in characters:
            sql = "INSERT OR REPLACE INTO characters (id, sheet, stamp) VALUES (?, ?, random())"
            self._db.run(sql, (character.id, json_text(character.without_trackers)))
        if characters:
            self._db.run("UPDATE campaign SET revision = revision + 1")

    def _refresh_sheets(self) -> None:
        """Bring the cache of sheets up to date. Only a sheet whose stamp has changed is read again."""
        current_sheets = {}
        for id_and_stamp in self._db.run(_STAMPS):
            character_id, _stamp = id_and_stamp
            current_sheets[id_and_stamp] = self._sheets.get(id_and_stamp) or self._read(character_id)
        self._sheets = current_sheets

    def _read(self, character_id: int) -> Character:
        """Read one character's sheet from the file, and not from the cache. It has no trackers."""
        return self._db.decode(_SHEET, self._db.value("SELECT sheet FROM characters WHERE id = ?", character_id))

    def _with_move_ids(self, characters: list[Character]) -> list[Character]:
        """Give each move that has no id the campaign's next one."""
        unused_ids = count(start=self._db.value("SELECT next_move_id FROM campaign"))
        numbered = []
        for character in characters:
            moves = tuple(replace(move, id=move.id or next(unused_ids)) for move in character.moves)
            numbered.append(replace(character, moves=moves))
        self._db.run("UPDATE campaign SET next_move_id = ?", (next(unused_ids),))
        return numbered


def _by_name(everyone: list[Character]) -> dict[str, Character]:
    """Return the characters by name in lower case. Of namesakes, one who has not been removed wins."""
    # Of two with one name, the later overwrites the earlier in the dictionary.
    removed_first = sorted(everyone, key=lambda character: not character.removed)
    return {character.name.casefold(): character for character in removed_first}


def _with_ids_and_positions(characters: list[Character], everyone: list[Character]) -> list[Character]:
    """Return the ``characters``, with an id and a place at the end of the table for each one who is new.

    ``everyone`` is those who are already stored. A removed character who comes back gets their old id again.
    """
    removed_by_name = {name: character for name, character in _by_name(everyone).items() if character.removed}
    highest_id = max(character.id for character in everyone)
    last_position = everyone[-1].position  # They are in their order at the table.
    new_ids = count(start=highest_id + 1)
    positions = count(start=last_position + 1)
    placed = []
    for character in characters:
        if character.id != NOBODY:  # They are already stored.
            placed.append(character)
            continue
        namesake = removed_by_name.pop(character.name.casefold(), None)
        if namesake and _is_same_character(namesake, character):
            character_id = namesake.id
        else:
            character_id = next(new_ids)
        placed.append(replace(character, id=character_id, position=next(positions)))
    return placed


def _is_same_character(namesake: Character, newcomer: Character) -> bool:
    """Return whether a newcomer is a removed namesake who has come back.

    They are not if their statblocks differ, or if either was made from a monster for just one fight.
    """
    same_statblock = namesake.statblock_name_and_level == newcomer.statblock_name_and_level
    made_for_one_fight = namesake.is_copy or newcomer.is_copy
    return same_statblock and not made_for_one_fight


def _refuse_bad_names(characters: dict[int, Character]) -> None:
    """Raise InputError if the GM is renamed or deleted, or if two characters who are not deleted share a name."""
    if characters[GM_ID].removed or characters[GM_ID].name != GM.name:
        raise InputError("The GM cannot be renamed or deleted.")
    names_in_use = set()
    for character in characters.values():
        if character.removed:
            continue
        name = character.name.casefold()
        if name in names_in_use:
            raise InputError(f"There is already a character called {character.name}.")
        names_in_use.add(name)
