"""Writes the ledger. The state of the table is its events, replayed, and nothing else writes a tracker."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.engine.changes import CounterChange, GainCondition, LoseCondition, SourceLeaves
from companion.engine.counters import OverspentError
from companion.engine.game import Game
from companion.engine.replaying import Trackers, trackers_after
from companion.errors import InputError
from companion.storage.characters import BySystem
from companion.storage.database import Database, json_text, timestamp
from companion.storage.events import STEP_DECODER, TRACKERS_DECODER, Event, Events, Step
from companion.words import searchable

_READ_AT_ONCE = 100
_MOST_SEARCHED = 1500
_BY_SYSTEM = msgspec.json.Decoder(BySystem)


class WriteResult(Struct, frozen=True):
    """The result of writing an event: its id, and the ids of the rolls whose events were written or replayed."""

    event_id: int
    roll_ids: set[int]


class Ledger:
    """Adds and corrects events, and keeps every holder's trackers in step with them.

    Each step keeps the trackers before and after it. So a correction replays only the holders concerned, from there on,
    and stops at the first step that finds them as it found them before.
    """

    def __init__(self, database: Database, games: Mapping[str, Game]) -> None:
        self._db = database
        self._events = Events(database)
        self._games = games

    def write(self, event: Event, event_id: int | None = None) -> WriteResult:
        """Add an event at the end; or put it in the place of the one with that id, and replay what came after.

        Raises InputError, and changes nothing, if any event would then spend more than a counter holds.
        """
        with self._db.writing():
            self._db.run("UPDATE campaign SET revision = revision + 1")
            former_roll_id = self._db.value("SELECT roll_id FROM events WHERE id = ?", event_id)
            event_id = self._write_event(event, event_id)
            replayed = {event_id}
            for holder, system in self._replace_steps(event_id, event):
                replayed |= self._replay_after(event_id, holder, system)
            roll_ids = {former_roll_id} | self._mark_revised(replayed)
        # The former roll's id is None if the event is new, or belonged to no roll.
        return WriteResult(event_id, roll_ids - {None})

    def _replace_steps(self, event_id: int, event: Event) -> set[tuple[int, str]]:
        """Store an event's steps in the place of any that it had. Returns each old and new step's holder and system."""
        affected = set(self._db.run("SELECT holder, system FROM steps WHERE event_id = ?", (event_id,)))
        self._db.run("DELETE FROM steps WHERE event_id = ?", (event_id,))
        for step in event.steps:
            self._write_step(event_id, event, step)
            affected.add((step.holder, step.system))
        return affected

    def _mark_revised(self, event_ids: set[int]) -> set[int]:
        """Stamp events with the campaign's present revision number, by which other windows find what has changed.

        Returns the ids of the rolls that the events belong to.
        """
        among_events = "id IN (SELECT value FROM json_each(?))"
        parameters = (json_text(list(event_ids)),)
        self._db.run(f"UPDATE events SET revision = (SELECT revision FROM campaign) WHERE {among_events}", parameters)
        rows = self._db.run(f"SELECT roll_id FROM events WHERE {among_events}", parameters)
        return {roll_id for (roll_id,) in rows if roll_id is not None}

    def _write_event(self, event: Event, event_id: int | None) -> int:
        """Write an event without its steps, over the one with this id or else as a new one. Return its id."""
        without_steps = replace(event, steps=())
        columns = event.roll_id, event.cause, event.struck, _search_text(event), json_text(without_steps)
        if event_id:
            sql = "UPDATE events SET roll_id = ?, cause = ?, struck = ?, search = ?, event = ? WHERE id = ?"
            self._db.run(sql, (*columns, event_id))
            return event_id
        # The history shows a new event after the latest roll so far, whichever roll it belongs to.
        latest_roll_id = self._db.value("SELECT max(id) FROM rolls") or 0
        # The revision is 0 only until ``_mark_revised`` stamps the event.
        self._db.run(
            "INSERT INTO events (at, after_roll, revision, roll_id, cause, struck, search, event)"
            " VALUES (?, ?, 0, ?, ?, ?, ?, ?)",
            (timestamp(), latest_roll_id, *columns),
        )
        return int(self._db.value("SELECT last_insert_rowid()"))

    def _write_step(self, event_id: int, event: Event, step: Step) -> None:
        """Write one step with the trackers before and after it. A step that is struck out changes nothing."""
        before = self._events.trackers_before(event_id, step.holder, step.system)
        after = before
        if not event.struck:
            advice_if_overspent = "Take back something else that spent them."
            after = self._trackers_after_step(event_id, step, before, advice_if_overspent)
        self._db.run(
            "INSERT INTO steps (event_id, holder, system, struck, before, after, step) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (event_id, step.holder, step.system, event.struck, json_text(before), json_text(after), json_text(step)),
        )

    def _replay_after(self, event_id: int, holder: int, system: str) -> set[int]:
        """Bring a holder's later steps, and then their present state, up to date. Returns the events replayed."""
        # The trackers before the next id are those just after this event.
        trackers = self._events.trackers_before(event_id + 1, holder, system)
        replayed: set[int] = set()
        for later_id, stored_step, stored_before in self._steps_after(event_id, holder, system):
            if self._db.decode(TRACKERS_DECODER, stored_before) == trackers:
                return replayed  # The step starts as it did before, so nothing from here on changes.
            step = self._db.decode(STEP_DECODER, stored_step)
            after = self._trackers_after_step(later_id, step, trackers, advice="Take that back first.")
            self._db.run(
                "UPDATE steps SET before = ?, after = ? WHERE holder = ? AND system = ? AND event_id = ?",
                (json_text(trackers), json_text(after), holder, system, later_id),
            )
            replayed.add(later_id)
            trackers = after
        self._store_present(holder, system, trackers)
        return replayed

    def _steps_after(self, event_id: int, holder: int, system: str) -> Iterator[tuple[int, str, str]]:
        """Yield a holder's later steps, each as its event's id, the step's JSON, and the JSON of the trackers before.

        They are read a few at a time, because a replay may stop early.
        """
        sql = """SELECT event_id, step, before FROM steps
            WHERE holder = ? AND system = ? AND event_id > ? AND NOT struck ORDER BY event_id LIMIT ?"""
        after_id = event_id
        while rows := self._db.run(sql, (holder, system, after_id, _READ_AT_ONCE)):
            yield from rows
            after_id, _step, _before = rows[-1]

    def _trackers_after_step(self, event_id: int, step: Step, before: Trackers, advice: str) -> Trackers:
        """Return a holder's trackers after a step, given those ``before`` it.

        Raises InputError if the step spends more than a counter holds. The message names the step's event, and
        ends with the ``advice``.
        """
        fight_rules = None
        if step.system in self._games:  # A homebrew may have been removed since.
            fight_rules = self._games[step.system].fight
        try:
            return trackers_after(fight_rules, step.sheet, before, step.changes)
        except OverspentError as error:
            spending = self._events.event(event_id)
            spent_on = "an earlier re-roll"
            if spending.event.words:  # A re-roll from before the campaign had a ledger has no words.
                spent_on = f"“{spending.event.words}” at {spending.at:%H:%M}"
            shortage = f"{step.name} would not have enough {error.counter} for {spent_on}."
            raise InputError(f"{shortage} {advice}") from None

    def _store_present(self, holder: int, system: str, trackers: Trackers) -> None:
        """Store a holder's present trackers in one game, and keep those that they have in other games."""
        stored = self._db.value("SELECT trackers FROM trackers WHERE holder = ?", holder) or "{}"
        by_system = self._db.decode(_BY_SYSTEM, stored) | {system: trackers}
        without_empty_games = {game_id: values for game_id, values in by_system.items() if values}
        self._db.run("INSERT OR REPLACE INTO trackers VALUES (?, ?)", (holder, json_text(without_empty_games)))


def _search_text(event: Event) -> str:
    """Return the words that find an event: its own, and the names of its creatures, conditions and counters."""
    words = [event.words]
    for step in event.steps:
        # Everyone at the table gets a step when someone leaves. A search for their names should not find the event.
        if all(isinstance(change, SourceLeaves) for change in step.changes):
            continue
        words.append(step.name)
        for change in step.changes:
            if isinstance(change, GainCondition):
                words.append(change.condition.name)
            elif isinstance(change, LoseCondition | CounterChange):
                words.append(change.name)
    text = " ".join(words)
    return searchable(text[:_MOST_SEARCHED])
