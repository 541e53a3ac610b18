"""Every change to characters and to the campaign's options."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.errors import InputError
from companion.gameplay.editing.edit_steps import steps_for_edit
from companion.gameplay.editing.journal import Journal
from companion.gameplay.editing.merging import merge_three_ways
from companion.gameplay.table import Table, TableReader
from companion.storage.characters import GM_ID, Character
from companion.storage.events import Cause, Event
from companion.storage.options import CampaignOptions

if TYPE_CHECKING:
    from companion.exchange.report import Report

_REOPEN = "was changed elsewhere while this was open. Close it and open it again."


class Editor:
    """Changes characters and options.

    Each change is made to the campaign as it is at that moment, so it never saves over someone else's. ``words`` name a
    change in the Undo command, as "delete Tam" does. An editor that is ``for_phones`` acts for the players, and its
    journal marks their actions as coming from a phone.
    """

    def __init__(self, tables: TableReader, for_phones: bool = False) -> None:
        self._tables = tables
        self.campaign = tables.campaign
        self.journal = Journal(tables, for_phones)

    @property
    def table(self) -> Table:
        """The table as it is stored now."""
        return self._tables.read()

    def add(self, character: Character) -> Character:
        """Add a character, and return them as stored, with their ids."""
        [stored] = self._store_characters(f"add {character.name}", [character])
        return stored

    def update_characters(
        self, words: str, character_ids: Iterable[int], change: Callable[[Character], Character]
    ) -> None:
        """Call ``change`` on each of these characters as they are now, and store the results as one undo step.

        ``words`` name the edit for Undo, such as "delete Tam".
        """
        with self.campaign.database.writing():
            changed = [change(self._undeleted_character(character_id)) for character_id in character_ids]
            self._store_characters(words, changed)

    def update_from_table(self, words: str, change: Callable[[Table], Iterable[Character]]) -> None:
        """Call ``change`` on the table as it is now, and store the new or changed characters that it returns."""
        with self.campaign.database.writing():
            self._store_characters(words, change(self._tables.read()))

    def edit_character(self, words: str, opened: Character, edited: Character) -> None:
        """Apply the differences between ``opened`` and ``edited`` to the character as they are stored now.

        ``words`` name the edit for Undo, such as "delete Tam".
        Raises InputError if someone else has changed the same part of the sheet since it was opened.
        """
        with self.campaign.database.writing():
            now = self._undeleted_character(opened.id)
            wanted = _with_changed_moves_marked_not_imported(opened, edited.tidied())
            character, clashed = merge_three_ways(opened, wanted, now)
            if clashed:
                raise InputError(f"The same part of {now.name}’s sheet {_REOPEN}")
            self._store_characters(words, [character])

    def reorder(self, character_id: int, by: int) -> None:
        """Swap a character with their neighbour on their side of the table. ``by`` is -1 for up, and 1 for down."""
        with self.campaign.database.writing():
            character = self._undeleted_character(character_id)
            table = self._tables.read()
            order = [other for other in table.characters.values() if other.id != GM_ID]
            side = [other for other in order if other.is_present and other.foe == character.foe]
            if character not in side:
                return  # They have left the table since the menu was opened.
            neighbours_place = side.index(character) + by
            if not 0 <= neighbours_place < len(side):
                return  # They are already first, or last.
            here = order.index(character)
            there = order.index(side[neighbours_place])
            order[here], order[there] = order[there], order[here]
            moved = [replace(other, position=position) for position, other in enumerate(order, 1)]
            self._store_characters(f"move {character.name}", moved)

    def edit_options(self, words: str, opened: CampaignOptions, edited: CampaignOptions) -> None:
        """Apply the differences between ``opened`` and ``edited`` to the options as they are stored now.

        Raises InputError if someone else has changed the same setting since they were opened.
        """
        with self.campaign.database.writing():
            now = self.campaign.options
            options, clashed = merge_three_ways(opened, edited, now)
            if clashed:
                raise InputError(f"The same setting {_REOPEN}")
            with self.journal.undo_step(words):
                self.journal.put_options(options)

    def import_paths(self, paths: Sequence[Path], report: "Report") -> Iterator[float]:
        """Import files, yielding progress from 0 to 1. Stopping before the end stores nothing."""
        # Imported late, so that the app starts without them.
        from companion.exchange.importing import Arrival, read_paths
        from companion.exchange.reconciling import merge_arrivals, options_after_import

        arrivals: list[Arrival] = []  # ``read_paths`` fills this with the characters that it finds.
        yield from read_paths(paths, self.campaign.options.house_rules, arrivals, report)
        with self.journal.undo_step("the import"):
            table = self._tables.read()
            options = options_after_import(arrivals, table.options, report)
            self.journal.put_options(options)
            characters = merge_arrivals(arrivals, table.not_deleted, options.house_rules, report)
            self._store_characters("characters imported", characters, keeps_wounds=True)
            yield 1.0  # Inside the step, so that a caller who stops here still stores nothing.

    def rollers_undo_would_remove(self) -> list[Character]:
        """Return the characters who have rolled, and whom the next undo would take from the table."""
        latest = self.campaign.edits.next_to_undo_or_redo(undoing=True)
        if latest is None:
            return []
        # Undoing an edit removes those that it added.
        roller_ids = self.campaign.history.rollers_among(latest.added_character_ids)
        return [self._tables.read().characters[roller_id] for roller_id in roller_ids]

    def _undeleted_character(self, character_id: int) -> Character:
        """Return a character as they are stored now. Raises InputError if they have been deleted."""
        character = self._tables.read().characters[character_id]
        if character.removed:
            raise InputError(f"{character.name} has been deleted.")
        return character

    def _store_characters(
        self, words: str, characters: Iterable[Character], keeps_wounds: bool = False
    ) -> list[Character]:
        """Store characters' sheets, record any change to their trackers in the ledger, and return them as stored.

        ``words`` name the undo step. With ``keeps_wounds``, as for an import, health moves along with its maximum
        instead of being set outright.
        """
        with self.journal.undo_step(words):
            table_before = self._tables.read()
            old_and_new = self.journal.put_characters(characters)
            table_after = self._tables.read()
            if steps := steps_for_edit(old_and_new, table_before, table_after, keeps_wounds):
                sentence = words[:1].upper() + words[1:]  # ``capitalize`` would put names in lower case.
                self.journal.record(Event(cause=Cause.EDIT, words=sentence, steps=steps))
        return [new for _, new in old_and_new]


def _with_changed_moves_marked_not_imported(opened: Character, edited: Character) -> Character:
    """Mark each changed move as no longer imported, so that the next import does not overwrite it."""
    moves = []
    for move in edited.moves:
        is_still_as_imported = move.imported and move in opened.moves
        moves.append(replace(move, imported=is_still_as_imported))
    return replace(edited, moves=tuple(moves))
