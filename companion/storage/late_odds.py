"""Odds that are worked out after their roll is stored. They have their own table, as a roll is never overwritten."""

import msgspec
from msgspec import Struct

from companion.storage.database import Database, json_text
from companion.storage.entry import Chance, Entry

_CHANCES = msgspec.json.Decoder(tuple[Chance, ...])


class OwedOdds(Struct, frozen=True):
    """A version of a roll whose odds have yet to be worked out.

    Versions count from 1. ``homebrew_text`` is a homebrew's text as it was for the roll, and otherwise empty.
    """

    roll_id: int
    version: int
    homebrew_text: str


class LateOdds:
    """Notes which rolls were saved before their odds were ready, and stores those odds when they come."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def owe(self, owed: OwedOdds) -> None:
        """Note that a roll's odds have yet to be worked out. Until then its ``chances`` are NULL."""
        self._db.run("INSERT INTO late_odds VALUES (?, ?, ?, NULL)", (owed.roll_id, owed.version, owed.homebrew_text))

    def newest_owed(self) -> OwedOdds | None:
        """Return the newest roll whose odds have yet to be worked out, or None if every roll has its odds."""
        sql = "SELECT roll_id, version, source FROM late_odds WHERE chances IS NULL ORDER BY roll_id DESC LIMIT 1"
        rows = self._db.run(sql)
        if not rows:
            return None
        roll_id, version, homebrew_text = rows[0]
        return OwedOdds(roll_id, version, homebrew_text=homebrew_text)

    def put(self, owed: OwedOdds, chances: tuple[Chance, ...]) -> None:
        """Store odds that were owed. Empty ``chances`` mean that the odds are too costly to work out."""
        with self._db.writing(synced=False):
            # The source, a homebrew's text, was kept only to work these odds out.
            sql = "UPDATE late_odds SET source = '', chances = ? WHERE roll_id = ? AND version = ?"
            self._db.run(sql, (json_text(chances), owed.roll_id, owed.version))

    def chances_of(self, entry: Entry) -> tuple[Chance, ...]:
        """Return the odds of a roll's last version, whenever they were stored. Empty if there are none."""
        if chances := entry.versions[-1].chances:
            return chances
        sql = "SELECT chances FROM late_odds WHERE roll_id = ? AND version = ?"
        stored = self._db.value(sql, entry.id, len(entry.versions))
        if stored:
            return self._db.decode(_CHANCES, stored)
        return ()
