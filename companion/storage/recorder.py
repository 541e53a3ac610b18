"""Adds to the history of rolls. Nothing is returned before it is on the disk, and no roll is ever overwritten."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import astuple

from companion.storage.database import Database, json_text, timestamp
from companion.storage.entry import Entry, Version
from companion.storage.history import History
from companion.words import searchable, tidy

MOST_NOTE = 500
_MOST_SEARCHED = 1500  # Characters of each roll.


class RollDetails(Struct, frozen=True):
    """What is stored of a roll beside its versions, in the order of its columns."""

    character_id: int
    roller_name: str  # The roller's name.
    move_name: str  # The move's name, if the roll has one.
    system: str  # The game's id.
    game_title: str  # The game's title.
    secret: bool
    reroll_of: int | None = None


class Recorder:
    """Stores rolls and changes to them. Whether a change is allowed is for gameplay to say.

    Each method returns the entry as anyone may see it. ``search_text`` gives the words that a search is to find an
    entry by.
    """

    def __init__(self, database: Database, search_text: Callable[[Entry], str]) -> None:
        self._db = database
        self._history = History(database)
        self._search_text = search_text

    def add(self, details: RollDetails, version: Version) -> Entry:
        """Store a new roll, whose dice and result are its first ``version``, and return its entry."""
        with self._db.writing():
            self._db.run(
                "INSERT INTO rolls (at, character_id, who, what, system, game, secret, reroll_of, versions)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (timestamp(), *astuple(details), json_text([version])),
            )
            return self._log_update(self._db.value("SELECT last_insert_rowid()"), kind="roll")

    def amend(self, entry: Entry, version: Version) -> Entry:
        """Add a corrected version to a roll, after its earlier ones, and return its entry."""
        return self._set_column(entry.id, kind="amend", column="versions", value=json_text([*entry.versions, version]))

    def void(self, roll_id: int, voided: bool) -> Entry:
        """Void a roll; or if not ``voided``, bring it back."""
        if voided:
            return self._set_column(roll_id, kind="void", column="voided", value=True)
        return self._set_column(roll_id, kind="unvoid", column="voided", value=False)

    def reveal(self, roll_id: int) -> Entry:
        """Make a secret roll public, and return its entry."""
        return self._set_column(roll_id, kind="reveal", column="secret", value=False)

    def annotate(self, roll_id: int, note: str) -> Entry:
        """Replace a roll's note, and return its entry. Raises InputError if the note is too long."""
        return self._set_column(roll_id, kind="note", column="note", value=tidy(note, "A note", MOST_NOTE))

    def note_ledger_change(self, roll_id: int) -> Entry:
        """Note that what a roll did to the table has changed, so that everyone who shows the roll reads it again."""
        with self._db.writing():
            return self._log_update(roll_id, kind="apply")

    def _set_column(self, roll_id: int, kind: str, column: str, value: object) -> Entry:
        """Change one column of a roll, log that as an update of this ``kind``, and return the roll's entry."""
        with self._db.writing():
            self._db.run(f"UPDATE rolls SET {column} = ? WHERE id = ?", (value, roll_id))
            return self._log_update(roll_id, kind)

    def _log_update(self, roll_id: int, kind: str) -> Entry:
        """Log an update to a roll, refresh its search text, and return its entry."""
        entry = self._history.entry(roll_id)
        # Made from what anyone may see, so a search cannot find a secret result.
        words = self._search_text(entry)
        self._db.run("UPDATE rolls SET search = ? WHERE id = ?", (searchable(words[:_MOST_SEARCHED]), roll_id))
        self._db.run("INSERT INTO roll_updates VALUES (NULL, ?, ?, ?)", (roll_id, timestamp(), kind))
        # The original counts as re-rolled only while it has a re-roll that is not voided, so it has changed too.
        if entry.reroll_of and kind in ("roll", "void", "unvoid"):
            self._log_update(entry.reroll_of, kind="rerolled")
        return entry
