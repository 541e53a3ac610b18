"""The undo history. Whatever one action of a user's changes goes through here, and is one step of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from companion.errors import InputError
from companion.gameplay.editing.captaincy import captaincy_events, outdated_captaincy
from companion.gameplay.editing.merging import merge_three_ways
from companion.gameplay.history.roll_view import gm_view
from companion.gameplay.table import TableReader
from companion.storage.characters import Character
from companion.storage.edits import Edit, EventBeforeAndAfter, ListedEdit
from companion.storage.entry import Entry
from companion.storage.events import Cause, Event, StoredEvent
from companion.storage.ledger import Ledger
from companion.storage.options import CampaignOptions
from companion.storage.recorder import Recorder


class Journal:
    """Changes the campaign inside a ``undo_step``, and remembers how to take the step back.

    One that is ``for_phones`` marks the events that it records as a player's.
    """

    def __init__(self, tables: TableReader, for_phones: bool = False) -> None:
        self._tables = tables
        self._campaign = tables.campaign
        self._for_phones = for_phones
        self._open_step: Edit | None = None
        self._corrected_ids: list[int] = []  # Of the events in the ledger that the open step has replaced.

    @property
    def recorder(self) -> Recorder:
        """The writer of stored rolls: it adds, amends and voids them, and keeps their text for searches."""
        return Recorder(self._campaign.database, self._search_text)

    @contextmanager
    def undo_step(self, words: str, undoable: bool = True) -> Iterator[None]:
        """Make the block one transaction and one step, named by ``words`` such as "delete Tam".

        A step within another is part of the outer one. Undo passes over a step that changes nothing, or that is
        not ``undoable``.
        """
        if self._open_step is not None:
            yield
            return
        self._open_step = edit = Edit()
        self._corrected_ids = []
        try:
            with self._campaign.database.writing():
                yield
                if edit.changed_events or edit.characters:
                    self._follow_captains()  # A captain's fall or recovery changes their squad in the same step.
                changed_something = edit != Edit()
                if undoable and changed_something:
                    self._campaign.edits.add(words, edit)
        finally:
            self._open_step = None

    def put_characters(self, characters: Iterable[Character]) -> list[tuple[Character, Character]]:
        """Store characters' sheets. Returns each character as they were and as they are now."""
        pairs = self._campaign.roster.put(characters)
        self._edit.characters += [
            (old.without_trackers, new.without_trackers)
            for old, new in pairs
            if old.without_trackers != new.without_trackers
        ]
        return pairs

    def put_options(self, options: CampaignOptions) -> None:
        """Store the campaign's options as part of the open step, if they have changed."""
        old = self._campaign.options
        if options != old:
            self._campaign.put_options(options)
            self._edit.options = old, options

    def record(self, event: Event) -> int:
        """Add an event to the ledger, and return its id."""
        # What merely follows from a player's roll, such as its cost, is not marked as the player's doing.
        is_direct_action = event.cause in (Cause.BY_HAND, Cause.TURN, Cause.EXTRAS)  # BY_HAND is a change made by hand.
        if self._for_phones and is_direct_action:
            event = replace(event, from_phone=True)
        event_id = self._write(event, event_id=None)
        # Undo puts ``before`` back. Events are never deleted, so for a new one that is the same event, struck out.
        self._edit.changed_events.append(EventBeforeAndAfter(event_id, before=replace(event, struck=True), after=event))
        return event_id

    def reserve_ledger_place(self, roll_id: int) -> None:
        """Keep a place in the ledger for a roll that changes nothing now, in case it is amended or re-rolled.

        The place is an empty event that is already struck out. Undo does not touch it.
        """
        self._write(Event(cause=Cause.APPLY, words="", steps=(), roll_id=roll_id, struck=True), event_id=None)

    def correct(self, stored: StoredEvent, event: Event) -> None:
        """Put an event in the place of a stored one. The table becomes what it would then have been."""
        self._write(event, stored.id)
        self._corrected_ids.append(stored.id)
        self._edit.changed_events.append(EventBeforeAndAfter(stored.id, stored.event, event))

    def strike(self, stored: StoredEvent, struck: bool = True) -> None:
        """Take an event back, so that the ledger replays without it. If ``struck`` is False, bring it back instead."""
        self.correct(stored, replace(stored.event, struck=struck))

    def void(self, roll_id: int, voided: bool) -> None:
        """Void a roll as part of the open step. If ``voided`` is False, bring it back instead."""
        self.recorder.void(roll_id, voided)
        self._edit.voids.append((roll_id, voided))

    def void_roll_on_undo(self, roll_id: int) -> None:
        """Make a roll that has just been stored part of the step, so that undoing the step voids it."""
        voided = False  # The step leaves the roll standing, and Undo reverses that.
        self._edit.voids.append((roll_id, voided))

    def undo_or_redo(self, undoing: bool, offered: ListedEdit | None = None) -> ListedEdit | None:
        """Undo the latest step; or if not ``undoing``, redo the next. Returns that step, or None if there is none.

        ``offered`` is the step that the menu named. If another has since taken its turn, this raises InputError.
        """
        edits = self._campaign.edits
        with self._campaign.database.writing():
            listed = edits.next_to_undo_or_redo(undoing)
            if offered and listed != offered:
                raise InputError("Something else has been changed since.")
            if listed is None:
                return None
            edits.set_undone(listed.id, undone=undoing)
            edit = edits.changes_of(listed.id)
            if undoing:
                edit = _reversed(edit)
            self._make_again(edit)
        return listed

    @property
    def _edit(self) -> Edit:
        """The record of what the open step has changed so far."""
        assert self._open_step is not None, "A change must be made inside a step."
        return self._open_step

    def _follow_captains(self) -> None:
        """Update each squad's benefit from its captain, who may have fallen or recovered in the open undo step."""
        # A correction may have changed whether a captain was up at the time of later events.
        if self._corrected_ids:
            earliest_id = min(self._corrected_ids)
            for stored, replacement in outdated_captaincy(self._tables.read(), self._campaign.events, earliest_id):
                self.correct(stored, replacement)

        # Then follow up the events that this undo step has added.
        hurt_or_healed: set[int] = set()
        new_events = [
            changed.after for changed in self._edit.changed_events if changed.event_id not in self._corrected_ids
        ]
        for new_event in new_events:
            hurt_or_healed.update(step.holder for step in new_event.steps if step.changes_health)
        for event in captaincy_events(self._tables.read(), hurt_or_healed):
            self.record(event)

    def _make_again(self, edit: Edit) -> None:
        """Replay an edit on the campaign as it is now. Other changes made since stay; in a clash, the edit wins."""
        table = self._tables.read()
        characters = []
        for old, new in edit.characters:
            character, _clashed = merge_three_ways(old, new, table.characters[old.id])
            characters.append(character)
        self._campaign.roster.put(characters)
        if edit.options:
            old_options, new_options = edit.options
            options, _clashed = merge_three_ways(old_options, new_options, table.options)
            self._campaign.put_options(options)
        for roll_id, voided in edit.voids:
            self.recorder.void(roll_id, voided)
        for revision in edit.changed_events:
            self._write(revision.after, revision.event_id)

    def _write(self, event: Event, event_id: int | None) -> int:
        """Add an event to the ledger, or replace the one with ``event_id``, and return its id.

        An update is logged for each roll that this affects, so that whoever shows the roll reads it again.
        """
        ledger = Ledger(self._campaign.database, self._tables.last_read.games)
        written = ledger.write(event, event_id)
        for roll_id in sorted(written.roll_ids):
            self.recorder.note_ledger_change(roll_id)
        return written.event_id

    def _search_text(self, entry: Entry) -> str:
        """Return the words by which a search of the history finds a roll."""
        view = gm_view(entry, self._tables.last_read)
        return " ".join([view.line, entry.game_title, *view.arithmetic_lines])


def _reversed(edit: Edit) -> Edit:
    """Return the edit that takes this one back."""
    undoing = Edit(
        characters=[(new, old) for old, new in edit.characters],
        changed_events=[
            EventBeforeAndAfter(changed.event_id, before=changed.after, after=changed.before)
            for changed in reversed(edit.changed_events)
        ],
        voids=[(roll_id, not voided) for roll_id, voided in reversed(edit.voids)],
    )
    if edit.options:
        old_options, new_options = edit.options
        undoing.options = new_options, old_options
    return undoing
