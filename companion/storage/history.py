"""Reads the record of rolls. Every read is bounded, however long the campaign has run."""

from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec
from msgspec import Struct

from companion.errors import InputError
from companion.storage.database import Database, encoded
from companion.storage.entry import Applied, Entry, Version
from companion.words import searchable

_VERSIONS = msgspec.json.Decoder(tuple[Version, ...])
_APPLIED = msgspec.json.Decoder(Applied)
_SEARCHED_AT_ONCE = 1000  # Few enough not to pause the window, even when they must come from the disk.
_READ_AT_ONCE = 200
_SELECT = """SELECT id, at, character_id, who, what, system, game, reroll_of, secret, voided, note, versions,
    EXISTS (SELECT 1 FROM rolls later WHERE later.reroll_of = rolls.id AND NOT later.voided),
    (SELECT applied FROM applied WHERE roll_id = rolls.id) FROM rolls"""


class Filter(Struct, frozen=True):
    text: str = ""
    character_id: int | None = None
    system: str | None = None


class Page(Struct, frozen=True):
    """The next page is the one before ``resume``; there is none when that is 1."""

    entries: list[Entry]
    resume: int


class Change(Struct, frozen=True):
    id: int
    kind: str
    entry: Entry


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    def entry(self, roll_id: int, secrets: bool = False) -> Entry:
        if found := self._select("id = ?", roll_id, secrets=secrets):
            return found[0]
        raise InputError(f"There is no roll {roll_id}.")

    def newest_id(self) -> int:
        return self._db.value("SELECT max(id) FROM rolls") or 0

    def newest(self, system: str | None = None) -> Entry | None:
        clause, parameters = ("system = ?", [system]) if system else ("1", [])
        return next(iter(self._select(f"{clause} ORDER BY id DESC LIMIT 1", *parameters)), None)

    def rollers_among(self, character_ids: Iterable[int]) -> list[int]:
        """Those who have made a roll."""
        sql = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM rolls WHERE character_id = value)"
        return [each for (each,) in self._db.run(sql, (encoded(list(character_ids)),))]

    def has_secret_since(self, system: str, roll_id: int) -> bool:
        """Whether a roll of that game, from that id on, is still secret."""
        sql = "SELECT 1 FROM rolls WHERE system = ? AND id >= ? AND secret LIMIT 1"
        return bool(self._db.value(sql, system, roll_id))

    def after(self, system: str, roll_id: int, limit: int) -> list[Entry]:
        """The first rolls of a game after that id, oldest first."""
        return self._select("system = ? AND id > ? ORDER BY id LIMIT ?", system, roll_id, limit)

    def newest_of(self, character_id: int, limit: int) -> list[Entry]:
        """A character's last rolls, newest first, with their secrets."""
        return self._select("character_id = ? ORDER BY id DESC LIMIT ?", character_id, limit, secrets=True)

    def applied_after(self, roll_id: int) -> list[Applied]:
        """What the next few rolls that were applied did."""
        rows = self._db.run("SELECT applied FROM applied WHERE roll_id > ? LIMIT ?", (roll_id, _READ_AT_ONCE))
        return [self._db.decode(_APPLIED, stored) for (stored,) in rows]

    def games(self) -> dict[str, str]:
        """The title of every system that has been rolled, even if it is no longer installed."""
        titles, system = {}, ""
        while system := self._db.value("SELECT min(system) FROM rolls WHERE system > ?", system):
            titles[system] = self._db.value("SELECT game FROM rolls WHERE system = ? ORDER BY id DESC LIMIT 1", system)
        return titles

    def page(self, wanted: Filter, before: int, limit: int) -> Page:
        """Newest first. A page can be short, or empty, and still not be the last."""
        floor = max(1, before - _SEARCHED_AT_ONCE)
        tests: list[tuple[str, object]] = [("id < ?", before), ("id >= ?", floor)]
        tests += [("instr(search, ?)", word) for word in searchable(wanted.text).split()[:20]]
        tests += [("character_id = ?", wanted.character_id), ("system = ?", wanted.system)]
        clauses, values = zip(*(test for test in tests if test[1] is not None), strict=True)
        entries = self._select(f"{' AND '.join(clauses)} ORDER BY id DESC LIMIT ?", *values, limit)
        return Page(entries, entries[-1].id if len(entries) == limit else floor)

    def batches(self, secrets: bool = False) -> Iterator[tuple[float, list[Entry]]]:
        """Oldest first, with the share done so far. Secret rolls are left out altogether unless asked for."""
        last = self.newest_id()
        for start in range(0, last, _READ_AT_ONCE):
            end = min(last, start + _READ_AT_ONCE)
            entries = self._select("id > ? AND id <= ? ORDER BY id", start, end, secrets=secrets)
            yield end / last, [entry for entry in entries if entry.versions]

    def last_change(self) -> int:
        return self._db.value("SELECT max(id) FROM changes") or 0

    def changes_after(self, change_id: int) -> list[Change]:
        """The next few; ask again until there are none. Each carries its entry as that is now."""
        rows = self._db.run("SELECT id, kind, roll_id FROM changes WHERE id > ? LIMIT ?", (change_id, _READ_AT_ONCE))
        return [Change(change, kind, self.entry(roll_id)) for change, kind, roll_id in rows]

    def _select(self, clause: str, *parameters: object, secrets: bool = False) -> list[Entry]:
        entries = []
        for row in self._db.run(f"{_SELECT} WHERE {clause}", parameters):
            id_, at, character, who, what, system, game, reroll_of, secret, voided, note, stored, rerolled, done = row
            versions: tuple[Version, ...] = ()
            if secret and not secrets:
                what = note = ""
            else:
                versions = self._db.decode(_VERSIONS, stored)
            applied = self._db.decode(_APPLIED, done) if done and versions else None
            head = (id_, datetime.fromisoformat(at), character, who, what, system, game, reroll_of)
            entries.append(Entry(*head, bool(secret), bool(voided), note, versions, bool(rerolled), applied))
        return entries
