"""Reads the history: rolls, and the events among them. Every read is bounded, however long the campaign has run."""

import heapq
import math
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

import msgspec
from msgspec import Struct

from companion.errors import InputError
from companion.storage.database import Database, json_text
from companion.storage.entry import Entry, Version
from companion.storage.events import Events, Position, StoredEvent
from companion.storage.old_rolls import brought_up_to_date
from companion.words import searchable

_VERSIONS = msgspec.json.Decoder(tuple[Version, ...])
_MOST_WORDS = 20
_SEARCHED_AT_ONCE = 1000  # Few enough not to pause the window, even when they must come from the disk.
_READ_AT_ONCE = 200
_SELECT = """SELECT id, at, character_id, who, what, system, game, reroll_of, secret, voided, note, versions,
    EXISTS (SELECT 1 FROM rolls later WHERE later.reroll_of = rolls.id AND NOT later.voided),
    (SELECT id FROM events WHERE roll_id = rolls.id AND cause = 'apply' AND NOT struck) FROM rolls"""
# Positions before and after everything in the history.
START: Position = (0, 0)
END: Position = (2**62, 0)


class _Row(NamedTuple):
    """The columns that ``_SELECT`` reads for one roll. SQLite gives 0 or 1 for a truth value."""

    id: int
    at: str
    character_id: int
    who: str
    what: str
    system: str
    game: str
    reroll_of: int | None
    secret: int
    voided: int
    note: str
    versions: str  # As JSON.
    rerolled: int
    applying_event_id: int | None


HistoryRecord = Entry | StoredEvent


class Filter(Struct, frozen=True):
    """What a search of the history asks for. A field that is left at its default matches everything."""

    text: str = ""
    character_id: int | None = None
    system: str | None = None

    @property
    def words(self) -> list[str]:
        """The words that a record must all contain, in lower case and without accents. Only the first few count."""
        return searchable(self.text).split()[:_MOST_WORDS]


class Page(Struct, frozen=True):
    """Rolls and events, newest first. The next page is the one before ``next_page_before``; at START there is none."""

    records: list[HistoryRecord]
    next_page_before: Position


class RollUpdate(Struct, frozen=True):
    """One thing that has happened to a roll. Its ``kind`` is a word such as "roll", "amend" or "void"."""

    id: int
    kind: str
    entry: Entry


class History:
    """Looks up, searches and pages through a campaign's rolls and events. It writes nothing."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._events = Events(database)

    def entry(self, roll_id: int, secrets: bool = False) -> Entry:
        """Return the roll with this id. If it is secret, its name, note and dice are read only with ``secrets``."""
        if found := self._select("id = ?", roll_id, secrets=secrets):
            return found[0]
        raise InputError(f"There is no roll {roll_id}.")

    def newest_id(self) -> int:
        """Return the id of the last roll, or 0 if there are no rolls."""
        return self._db.value("SELECT max(id) FROM rolls") or 0

    def newest(self, system: str | None = None) -> Entry | None:
        """Return the last roll of one game, or of any game if no ``system`` is given. None if there is no such roll."""
        if system:
            entries = self._select("system = ? ORDER BY id DESC LIMIT 1", system)
        else:
            entries = self.newest_rolls(1)
        if entries:
            return entries[0]
        return None

    def rollers_among(self, character_ids: Iterable[int]) -> list[int]:
        """Return the ids of those characters who have made a roll."""
        sql = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM rolls WHERE character_id = value)"
        return [character_id for (character_id,) in self._db.run(sql, (json_text(list(character_ids)),))]

    def mentioned_among(self, character_ids: Iterable[int]) -> list[int]:
        """Return the ids of the given characters who have made a roll, or whose trackers an event has changed."""
        sql = """SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM rolls WHERE character_id = value)
            OR EXISTS (SELECT 1 FROM steps WHERE holder = value AND before != after)"""
        return [character_id for (character_id,) in self._db.run(sql, (json_text(list(character_ids)),))]

    def has_secret_since(self, system: str, roll_id: int) -> bool:
        """Return whether a roll of that game, from that id on, is still secret."""
        sql = "SELECT 1 FROM rolls WHERE system = ? AND id >= ? AND secret LIMIT 1"
        return bool(self._db.value(sql, system, roll_id))

    def rolls_after(self, system: str, roll_id: int, limit: int) -> list[Entry]:
        """Return the first rolls of a game after that id, oldest first."""
        return self._select("system = ? AND id > ? ORDER BY id LIMIT ?", system, roll_id, limit)

    def newest_rolls_by(self, character_id: int, limit: int) -> list[Entry]:
        """Return a character's last rolls, newest first, with their secrets."""
        return self._select("character_id = ? ORDER BY id DESC LIMIT ?", character_id, limit, secrets=True)

    def with_rerolls(self, entry: Entry) -> list[Entry]:
        """Return a first roll and every re-roll that has stood in for it, given any one of them."""
        while entry.reroll_of:
            entry = self.entry(entry.reroll_of)
        family = [entry]
        for member in family:  # The list grows as re-rolls are found.
            family += self._select("reroll_of = ?", member.id)
        return family

    def with_same_dice(self, entry: Entry) -> list[Entry]:
        """Return a first roll and every roll that has reused its dice, given any one of them."""
        entry = self.entry(entry.id, secrets=True)
        while entry.origin.reused_roll_id:
            entry = self.entry(entry.origin.reused_roll_id, secrets=True)
        # This picks the rolls whose first version has ?1 as its ``reused_roll_id``, which is stored as "instead_of".
        # The inner query uses an index of the rolls that reused any dice, which keeps it from reading every later roll.
        reuses = """id IN (SELECT id FROM rolls INDEXED BY rolls_with_reused_dice WHERE instr(versions, '"instead_of":')
            AND id > ?1) AND json_extract(versions, '$[0].origin.instead_of') = ?1"""
        family = [entry]
        for member in family:  # The list grows as reuses are found.
            family += self._select(reuses, member.id, secrets=True)
        return family

    def of_same_attempt(self, entry: Entry) -> list[Entry]:
        """Return a roll, and every roll that is linked to it by a re-roll or by reused dice."""
        first_roll = self.with_rerolls(entry)[0]
        rolls = []
        for reuse in self.with_same_dice(first_roll):
            rolls += self.with_rerolls(reuse)
        return rolls

    def newest_rolls(self, limit: int, before_id: float = math.inf) -> list[Entry]:
        """Return the last rolls, or the last of those before an id, newest first."""
        return self._select("id < ? ORDER BY id DESC LIMIT ?", before_id, limit)

    def game_titles(self) -> dict[str, str]:
        """Return the title of every system that has been rolled, even if it is no longer installed."""
        titles = {}
        system = ""
        # Jump through the index from one system to the next, so as not to read every roll.
        while system := self._db.value("SELECT min(system) FROM rolls WHERE system > ?", system):
            titles[system] = self._db.value("SELECT game FROM rolls WHERE system = ? ORDER BY id DESC LIMIT 1", system)
        return titles

    def page(self, wanted: Filter, before: Position, limit: int) -> Page:
        """Return a page of the ``wanted`` rolls and events that come before a position, newest first.

        It has at most ``limit`` rolls and ``limit`` events. It can be short, or empty, and still not be the last.
        """
        rolls = self._page_of_rolls(wanted, before, limit)
        events = self._page_of_events(wanted, before, limit)
        # Both searches go back in time. The page ends where the one that went less far back stopped, because anything
        # older has been searched for rolls or for events, but not for both.
        resume = max(rolls.next_page_before, events.next_page_before)
        records = [record for record in (*rolls.records, *events.records) if record.position >= resume]
        return Page(sorted(records, key=attrgetter("position"), reverse=True), resume)

    def events_changed(self, after_revision: int, since: Position) -> list[StoredEvent]:
        """Return the events, from a position on, that have been added, corrected or replayed after a revision."""
        # The + keeps SQLite from using the index on after_roll, so that it starts from the few revised events.
        clause = "id IN (SELECT id FROM events WHERE revision > ?) AND (+after_roll, id) >= (?, ?)"
        return self._events.select(clause, after_revision, *since)

    def batches(self, secrets: bool = False) -> Iterator[tuple[float, list[Entry]]]:
        """Yield the rolls, oldest first, with the share done so far. Secret ones are left out unless asked for."""
        last = self.newest_id()
        for start in range(0, last, _READ_AT_ONCE):
            end = min(last, start + _READ_AT_ONCE)
            entries = self._select("id > ? AND id <= ? ORDER BY id", start, end, secrets=secrets)
            # A secret roll that was read without ``secrets`` has no versions.
            readable = [entry for entry in entries if entry.versions]
            share_done = end / last
            yield share_done, readable

    def batches_with_events(self, secrets: bool = False) -> Iterator[tuple[float, list[HistoryRecord]]]:
        """Yield the rolls as ``batches`` does, with each event in its place among them."""
        last_roll = self.newest_id()
        rolls = chain.from_iterable(entries for _, entries in self.batches(secrets))
        records: Iterator[HistoryRecord] = heapq.merge(rolls, self._all_events(secrets), key=attrgetter("position"))
        while batch := list(islice(records, _READ_AT_ONCE)):
            roll_reached, _ = batch[-1].position
            share_done = roll_reached / max(1, last_roll)  # There may be events but no rolls.
            yield min(1, share_done), batch  # Something may have been added since ``last_roll`` was read.

    def last_update_id(self) -> int:
        """Return the id of the last update to any roll, or 0 if there has been none."""
        return self._db.value("SELECT max(id) FROM roll_updates") or 0

    def updates_after(self, update_id: int) -> list[RollUpdate]:
        """Return the next few updates to rolls; ask again until there are none. Each holds its roll's present entry."""
        sql = "SELECT id, kind, roll_id FROM roll_updates WHERE id > ? LIMIT ?"
        rows = self._db.run(sql, (update_id, _READ_AT_ONCE))
        if not rows:
            return []
        roll_ids = [roll_id for _, _, roll_id in rows]
        entries = self._select("id IN (SELECT value FROM json_each(?))", json_text(roll_ids))
        entries_by_id = {entry.id: entry for entry in entries}
        return [RollUpdate(later_id, kind, entries_by_id[roll_id]) for later_id, kind, roll_id in rows]

    def _all_events(self, secrets: bool) -> Iterator[StoredEvent]:
        """Yield the events, oldest first. Those that belong to a secret roll are left out unless asked for."""
        of_secret_roll = "EXISTS (SELECT 1 FROM rolls WHERE rolls.id = roll_id AND secret)"
        clause = f"id > ? AND (? OR NOT {of_secret_roll}) ORDER BY id LIMIT ?"  # The second ? is ``secrets``.
        last_id = 0
        while events := self._events.select(clause, last_id, secrets, _READ_AT_ONCE):
            yield from events
            last_id = events[-1].id

    def _page_of_rolls(self, wanted: Filter, before: Position, limit: int) -> Page:
        """Return the newest matching rolls before a position. Only so many are searched, so a page may be short."""
        highest_id = self._last_roll_id_before(before)
        lowest_id = max(0, highest_id - _SEARCHED_AT_ONCE + 1)
        conditions: list[tuple[str, object]] = [("id <= ?", highest_id), ("id >= ?", lowest_id)]
        conditions += [("character_id = ?", wanted.character_id), ("system = ?", wanted.system)]
        clause, values = _where(conditions, wanted)  # This leaves out each condition whose value is None.
        entries = self._select(f"{clause} ORDER BY id DESC LIMIT ?", *values, limit)
        page_is_full = len(entries) == limit
        if page_is_full:
            return Page(list(entries), next_page_before=entries[-1].position)
        oldest_searched: Position = (lowest_id, 0)  # A position is (roll id, event id), and a roll has no event id.
        return Page(list(entries), next_page_before=oldest_searched)

    def _page_of_events(self, wanted: Filter, before: Position, limit: int) -> Page:
        """Return the newest matching events before a position. Only so many are searched, so a page may be short."""
        # An event's id rises with its position, so the page is a run of ids.
        highest_id = self._last_event_id_before(before)
        lowest_id = highest_id - _SEARCHED_AT_ONCE + 1
        # An event matches a character or a game if any of its steps does. The {} takes the name of the column.
        has_step = "EXISTS (SELECT 1 FROM steps INDEXED BY steps_by_event WHERE event_id = events.id AND {} = ?)"
        conditions: list[tuple[str, object]] = [("id <= ?", highest_id), ("id >= ?", lowest_id)]
        conditions += [(has_step.format("holder"), wanted.character_id), (has_step.format("system"), wanted.system)]
        clause, values = _where(conditions, wanted)  # It leaves out any condition whose value is None.
        events = self._events.select(f"{clause} ORDER BY id DESC LIMIT ?", *values, limit)
        page_is_full = len(events) == limit
        if page_is_full:
            return Page(list(events), next_page_before=events[-1].position)
        reached_first_event = lowest_id <= 1
        if reached_first_event:
            return Page(list(events), next_page_before=START)
        after_roll = self._db.value("SELECT after_roll FROM events WHERE id = ?", lowest_id)
        oldest_searched: Position = (after_roll, lowest_id)
        return Page(list(events), next_page_before=oldest_searched)

    def _last_roll_id_before(self, position: Position) -> int:
        """Return the id of the last roll that comes before a position in the history."""
        roll_id, event_id = position
        if event_id:  # The position is an event's, so ``roll_id`` is the roll just before that event.
            last_id = roll_id
        else:
            last_id = roll_id - 1
        return min(last_id, self.newest_id())  # A position such as END is past the newest roll.

    def _last_event_id_before(self, position: Position) -> int:
        """Return the id of the last event that comes before a position in the history, or 0 if there is none."""
        roll_id, event_id = position
        if event_id:  # The position is an event's, and not a roll's.
            return event_id - 1
        sql = "SELECT id FROM events WHERE after_roll < ? ORDER BY after_roll DESC, id DESC LIMIT 1"
        return self._db.value(sql, roll_id) or 0

    def _select(self, clause: str, *parameters: object, secrets: bool = False) -> list[Entry]:
        """Return the rolls that an SQL ``WHERE`` clause picks."""
        rows = self._db.run(f"{_SELECT} WHERE {clause}", parameters)
        return [self._entry_from(_Row(*columns), secrets) for columns in rows]

    def _entry_from(self, row: _Row, secrets: bool) -> Entry:
        """Build an entry from its row. Unless ``secrets`` is set, a secret roll has no move name, note or dice."""
        versions: tuple[Version, ...] = ()
        applying_event = None
        if row.secret and not secrets:
            row = row._replace(what="", note="")
        else:
            decoded = self._db.decode(_VERSIONS, row.versions)
            versions = tuple(brought_up_to_date(version, row.system, row.what) for version in decoded)
            if row.applying_event_id:
                applying_event = self._events.event(row.applying_event_id)
        return Entry(
            id=row.id,
            at=datetime.fromisoformat(row.at),
            character_id=row.character_id,
            roller_name=row.who,
            move_name=row.what,
            system=row.system,
            game_title=row.game,
            reroll_of=row.reroll_of,
            secret=bool(row.secret),
            voided=bool(row.voided),
            note=row.note,
            versions=versions,
            was_rerolled=bool(row.rerolled),
            applying_event=applying_event,
        )


def _where(conditions: list[tuple[str, object]], wanted: Filter) -> tuple[str, list[object]]:
    """Return the SQL that follows ``WHERE`` in a query, and its parameters.

    Each of the ``conditions`` is some SQL and its one parameter, and is left out if the parameter is None. A condition
    is added for each word that is searched for.
    """
    clauses = []
    parameters: list[object] = []
    for sql, parameter in conditions:
        if parameter is not None:
            clauses.append(sql)
            parameters.append(parameter)
    for word in wanted.words:
        clauses.append("instr(search, ?)")  # True if the row's ``search`` column contains the word.
        parameters.append(word)
    return " AND ".join(clauses), parameters
