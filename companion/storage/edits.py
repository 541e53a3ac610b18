"""The campaign's list of edits, which every window and command shares for undo and redo."""

import msgspec

from companion.storage.characters import Character
from companion.storage.database import Database, json_text
from companion.storage.events import Event
from companion.storage.options import CampaignOptions

MOST_EDITS = 100


class EventBeforeAndAfter(msgspec.Struct, frozen=True):
    """An event of the ledger before and after a step. Before it was added, it counts as struck."""

    event_id: int
    before: Event
    after: Event


class Edit(msgspec.Struct, omit_defaults=True, rename={"changed_events": "events"}):
    """All that one step of the undo history changed, each as it was before and after. This is a stored format.

    Characters are kept without their trackers. ``voids`` has the id of each roll that it voided or brought back,
    and whether that roll was voided afterwards.
    """

    characters: list[tuple[Character, Character]] = []
    options: tuple[CampaignOptions, CampaignOptions] | None = None
    changed_events: list[EventBeforeAndAfter] = []
    voids: list[tuple[int, bool]] = []


class ListedEdit(msgspec.Struct, frozen=True):
    """An edit's place in the list, and the words that name it, such as "delete Tam".

    It changes ``character_count`` characters, and ``added_character_ids`` has the ids of those whom it brought into the
    campaign.
    """

    id: int
    words: str
    character_count: int
    added_character_ids: tuple[int, ...]


_EDIT = msgspec.json.Decoder(Edit)
_IDS = msgspec.json.Decoder(tuple[int, ...])


class EditList:
    """Reads and writes the undo history, which holds the newest ``MOST_EDITS`` edits."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, words: str, edit: Edit) -> None:
        """Add an edit to the list, under the ``words`` that name it, such as "delete Tam".

        What had been undone can no longer be redone, and the oldest edits are forgotten.
        """
        with self._db.writing():
            self._db.run("DELETE FROM edits WHERE undone")
            # Before a character is added, they count as removed.
            added_ids = [new.id for old, new in edit.characters if old.removed and not new.removed]
            self._db.run(
                "INSERT INTO edits (words, characters, added, edit, undone) VALUES (?, ?, ?, ?, 0)",
                (words, len(edit.characters), json_text(added_ids), json_text(edit)),
            )
            newest_ids = "SELECT id FROM edits ORDER BY id DESC LIMIT ?"
            self._db.run(f"DELETE FROM edits WHERE id NOT IN ({newest_ids})", (MOST_EDITS,))

    def forget_voids_of(self, roll_ids: list[int]) -> None:
        """Forget the edits that voided or brought back one of these rolls, so that they cannot be undone or redone.

        An edit that also changed a character is kept.
        """
        # ``characters`` counts those whom an edit changed. Each void is a pair, and '$[0]' is its roll's id.
        sql = """DELETE FROM edits WHERE characters = 0 AND EXISTS (
            SELECT 1 FROM json_each(edit, '$.voids') void
            WHERE json_extract(void.value, '$[0]') IN (SELECT value FROM json_each(?)))"""
        self._db.run(sql, (json_text(roll_ids),))

    def next_to_undo_or_redo(self, undoing: bool) -> ListedEdit | None:
        """Return the edit that Undo would take back; or if not ``undoing``, the one that Redo would make again."""
        if undoing:
            clause = "NOT undone ORDER BY id DESC"
        else:
            clause = "undone ORDER BY id"
        rows = self._db.run(f"SELECT id, words, characters, added FROM edits WHERE {clause} LIMIT 1")
        if not rows:
            return None
        edit_id, words, character_count, added_ids = rows[0]
        return ListedEdit(edit_id, words, character_count, self._db.decode(_IDS, added_ids))

    def set_undone(self, edit_id: int, undone: bool) -> None:
        """Mark an edit as undone or as done again. Applying it is for the caller."""
        self._db.run("UPDATE edits SET undone = ? WHERE id = ?", (undone, edit_id))

    def changes_of(self, edit_id: int) -> Edit:
        """Return all that the edit with this id changed, for undoing or redoing it."""
        return self._db.decode(_EDIT, self._db.value("SELECT edit FROM edits WHERE id = ?", edit_id))
