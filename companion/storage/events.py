"""The events of the ledger, and reading them. Only ``ledger`` writes them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.engine.adjusting import Adjustment
from companion.engine.changes import Change, HealthChange
from companion.engine.situation import Extra, Impact
from companion.storage.database import Database

# A place in the history: a roll's id and 0, or the id of the roll before an event and the event's own.
Position = tuple[int, int]


class Cause(StrEnum):
    APPLY = "apply"  # A roll was applied.
    REROLL = "re-roll"
    COST = "cost"  # A roll's move was paid for.
    TOLL = "toll"  # A creature lost health for making a roll, as from bleeding.
    TURN = "turn"  # A turn started or ended.
    ROUND = "round"  # A fight or a round started, a fight ended, or the heroes rested.
    CAPTAIN = "captain"  # A squad's captain was hurt or healed, or left.
    EXTRAS = "extras"  # A player chose what to spend on their roll, such as surges. Apply pays for it.
    BY_HAND = "hand"  # The GM dealt damage, healed, or changed a condition or a counter.
    EDIT = "edit"  # A sheet was edited or imported, or someone came to the table or left it.
    CONVERSION = "conversion"  # It happened before the campaign had a ledger.


class Step(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What one event does to one holder in one game. This is a stored format.

    The ``holder`` is a character's id, or a side. Their ``name`` and ``sheet`` are as they were at the time, so that
    a later edit changes no replay.
    """

    holder: int
    system: str
    name: str
    foe: bool = False
    sheet: dict[str, Any] = {}
    changes: tuple[Change, ...] = ()

    @property
    def changes_health(self) -> bool:
        """Whether any of its changes is to the holder's health, as damage and healing are."""
        return any(isinstance(change, HealthChange) for change in self.changes)


class ApplyRecord(Struct, frozen=True, omit_defaults=True, rename={"version_count": "versions"}):
    """How a roll was applied. ``version_count`` is the roll's at that time. This is a stored format."""

    version_count: int
    impact: Impact
    extras: tuple[Extra, ...] = ()
    adjustments: dict[str, Adjustment] = {}  # By the target's name.


class Event(Struct, frozen=True, omit_defaults=True, kw_only=True, rename={"apply_record": "applied"}):
    """Something that changed trackers. One that is ``struck`` has been taken back. This is a stored format."""

    cause: Cause
    words: str
    steps: tuple[Step, ...]
    roll_id: int | None = None
    apply_record: ApplyRecord | None = None
    extras: tuple[Extra, ...] = ()  # Those that a player has chosen.
    from_phone: bool = False  # A player did it. What merely follows from a roll, such as its cost, is not marked.
    struck: bool = False

    @property
    def is_by_hand(self) -> bool:
        """Whether someone chose to make this event, so that the GM can take it back alone from the history.

        A toll counts, because it is offered to the GM and never taken unasked. So does a player's choice of extras.
        """
        return self.cause in (Cause.BY_HAND, Cause.TOLL, Cause.EXTRAS)


class PlayedStep(Struct, frozen=True):
    """A step, with the holder's trackers before and after it as the ledger now stands."""

    step: Step
    before: dict[str, Any]
    after: dict[str, Any]

    @property
    def stats_before(self) -> dict[str, Any]:
        """The holder's sheet and trackers together, just before the step."""
        return self.step.sheet | self.before

    @property
    def stats_after(self) -> dict[str, Any]:
        """The holder's sheet and trackers together, just after the step."""
        return self.step.sheet | self.after


class StoredEvent(Struct, frozen=True):
    """An event as the ledger has it, with what each of its steps did.

    ``previous_roll_id`` is the id of the last roll that was made before it, or 0 if there was none.
    """

    id: int
    at: datetime
    previous_roll_id: int
    event: Event
    played_steps: tuple[PlayedStep, ...]

    @property
    def position(self) -> Position:
        """The event's place in the history: after the roll before it, and then in the order of events' ids."""
        return self.previous_roll_id, self.id

    def played_step_of(self, holder: int | None) -> PlayedStep | None:
        """Return this event's step for a character or a side, or None if it has none for them."""
        return next((played for played in self.played_steps if played.step.holder == holder), None)


STEP_DECODER = msgspec.json.Decoder(Step)
TRACKERS_DECODER = msgspec.json.Decoder(dict[str, Any])
_EVENT = msgspec.json.Decoder(Event)


class Events:
    """Reads the ledger's events, each with its steps."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def event(self, event_id: int) -> StoredEvent:
        return self.select("id = ?", event_id)[0]

    def of_roll(self, roll_id: int, cause: Cause) -> StoredEvent | None:
        """Return a roll's latest event of one cause, such as its Apply, even if it was taken back; or else None."""
        events = self.select("roll_id = ? AND cause = ? ORDER BY id DESC LIMIT 1", roll_id, cause)
        if events:
            return events[0]
        return None

    def last_of(self, holder: int, system: str) -> StoredEvent:
        """Return the latest event that has a step for a holder, and has not been taken back. There must be one."""
        sql = "SELECT max(event_id) FROM steps WHERE holder = ? AND system = ? AND NOT struck"
        return self.event(self._db.value(sql, holder, system))

    def trackers_before(self, event_id: int, holder: int, system: str) -> dict[str, Any]:
        """Return a holder's trackers as they were just before an event."""
        sql = """SELECT after FROM steps WHERE holder = ? AND system = ? AND event_id < ? AND NOT struck
            ORDER BY event_id DESC LIMIT 1"""
        after_previous_step = self._db.value(sql, holder, system, event_id)
        return self._db.decode(TRACKERS_DECODER, after_previous_step or "{}")

    def last_revision(self) -> int:
        """Return the campaign's revision when an event was last added, corrected or replayed."""
        return self._db.value("SELECT max(revision) FROM events") or 0

    def is_latest_change(self, event_id: int) -> bool:
        """Return whether no event, sheet or option has changed since this event was last written."""
        sql = "SELECT 1 FROM events WHERE id = ? AND revision = (SELECT revision FROM campaign)"
        return bool(self._db.value(sql, event_id))

    def came_or_left_after(self, event_id: int, holder: int, system: str) -> bool:
        """Return whether a creature was brought to the table, or sent away, after an event."""
        # Coming and going both reset a creature's trackers, with a change that is stored as "afresh".
        sql = """SELECT 1 FROM steps WHERE holder = ? AND system = ? AND event_id > ? AND NOT struck
            AND instr(step, '"change":"afresh"') LIMIT 1"""
        return bool(self._db.value(sql, holder, system, event_id))

    def select(self, clause: str, *parameters: object) -> list[StoredEvent]:
        """Return the events that an SQL ``WHERE`` clause picks, each with its steps."""
        events = []
        with self._db.reading():
            rows = self._db.run(f"SELECT id, at, after_roll, event FROM events WHERE {clause}", parameters)
            for event_id, at, previous_roll_id, stored in rows:
                played_steps = self._played_steps(event_id)
                # An event is stored without its steps, which have a table of their own.
                steps = tuple(played_step.step for played_step in played_steps)
                event = replace(self._db.decode(_EVENT, stored), steps=steps)
                events.append(
                    StoredEvent(
                        event_id,
                        at=datetime.fromisoformat(at),
                        previous_roll_id=previous_roll_id,
                        event=event,
                        played_steps=played_steps,
                    )
                )
        return events

    def _played_steps(self, event_id: int) -> tuple[PlayedStep, ...]:
        """Return an event's steps in their stored order, each with its holder's trackers before and after the step."""
        decode = self._db.decode
        rows = self._db.run("SELECT step, before, after FROM steps WHERE event_id = ? ORDER BY rowid", (event_id,))
        return tuple(
            PlayedStep(
                step=decode(STEP_DECODER, step),
                before=decode(TRACKERS_DECODER, before),
                after=decode(TRACKERS_DECODER, after),
            )
            for step, before, after in rows
        )
