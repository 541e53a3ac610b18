"""What phones need after a restart: the GM's open calls, and what each player has chosen. Both are kept as JSON."""

from companion.storage.database import Database


class Phones:
    """Reads and writes the rolls that the GM has asked of phones (the calls), and each player's choices."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def call_json_by_id(self) -> dict[int, str]:
        """Return the request of each open call, by the call's id. An id is never used twice."""
        return dict(self._db.run("SELECT id, request FROM calls ORDER BY id"))

    def put_call(self, character_id: int, request: str) -> None:
        """Store a call, in the place of any that is open for that character."""
        with self._db.writing():
            self._db.run("INSERT OR REPLACE INTO calls (character, request) VALUES (?, ?)", (character_id, request))

    def end_call(self, call_id: int) -> None:
        """Forget a roll that the GM asked of a phone, because it is no longer open."""
        with self._db.writing():
            self._db.run("DELETE FROM calls WHERE id = ?", (call_id,))

    def progress_json_of(self, character_id: int) -> str | None:
        """Return the JSON of what a character's player has chosen on their phone, or None if nothing is stored."""
        progress_json: str | None = self._db.value("SELECT choices FROM players WHERE character = ?", character_id)
        return progress_json

    def put_progress_json(self, character_id: int, progress_json: str) -> None:
        """Store a player's progress: their choices, and which of their requests have been carried out.

        It changes with a tap, so this does not wait for the disk.
        """
        with self._db.writing(synced=False):
            self._db.run("INSERT OR REPLACE INTO players VALUES (?, ?)", (character_id, progress_json))

    def clear(self) -> None:
        """Forget every call and every choice."""
        with self._db.writing():
            self._db.run("DELETE FROM calls")
            self._db.run("DELETE FROM players")
