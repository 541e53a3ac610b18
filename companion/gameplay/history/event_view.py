"""An event of the ledger in words. Events tell foes' numbers, so only the GM is shown them."""

from datetime import datetime

from msgspec import Struct

from companion.engine.changes import SetLed, SetTracker, StartAfresh, UseUp
from companion.engine.counters import SIDE_NAMES
from companion.engine.fight import FightRules
from companion.engine.replaying import trackers_after
from companion.gameplay.history.change_words import change_words
from companion.gameplay.table import Table
from companion.storage.events import Cause, Event, PlayedStep, StoredEvent
from companion.words import joined

_TOLD_ONLY_FOR_THEIR_CHANGES = (Cause.EDIT, Cause.REROLL, Cause.COST, Cause.TURN)


class EventView(Struct, frozen=True, kw_only=True):
    """An event in words. ``changes`` has a line for each creature or side that it changes."""

    id: int
    at: datetime
    title: str
    changes: tuple[str, ...]
    cause: Cause
    struck: bool  # It has been taken back.
    is_by_hand: bool  # Someone made it without a roll, so the GM can take it back by itself.
    came_to_nothing: bool  # It was meant to change someone, and they are just as they were.
    roll_id: int | None  # The roll that it applied, or the re-roll that it paid for.
    follows_its_roll: bool  # No other roll was made between that roll and this event.

    @property
    def line(self) -> str:
        """The whole event on one line, for exports and for screen readers."""
        if self._details:
            return f"{self.title} ({'; '.join(self._details)})"
        return self.title

    @property
    def log_lines(self) -> list[str]:
        """What the history shows. Right beside its roll, an event need not name the roll again."""
        title_only_names_the_roll = self.cause is not Cause.TOLL  # A toll's title says why the health was lost.
        if self.follows_its_roll and self.changes and title_only_names_the_roll:
            return list(self.changes)
        return [self.title, *self._details]

    @property
    def _details(self) -> tuple[str, ...]:
        """What follows the title: the changes, or else why there are none."""
        if self.struck:
            return ("taken back",)
        if self.came_to_nothing:
            return ("no change",)
        return self.changes


def event_view(stored: StoredEvent, table: Table, only_holder: int | None = None) -> EventView | None:
    """Put an event into words. With ``only_holder``, tell only what it did to that character or side.

    Returns None for an event that is only bookkeeping, such as a foe's leaving that ended nothing.
    """
    event = stored.event
    changes = _lines_of_changes(stored, table, only_holder)
    if _is_only_bookkeeping(stored, has_changes_to_tell=bool(changes)):
        return None
    title = event.words
    if event.cause is Cause.APPLY:
        title = f"Applied {title}"
    if event.from_phone:
        title += ", by phone"
    return EventView(
        id=stored.id,
        at=stored.at,
        title=title,
        changes=tuple(changes),
        cause=event.cause,
        struck=event.struck,
        is_by_hand=event.is_by_hand,
        came_to_nothing=not changes and _was_meant_to_change_someone(event),
        roll_id=event.roll_id,
        follows_its_roll=event.roll_id == stored.previous_roll_id,
    )


def _lines_of_changes(stored: StoredEvent, table: Table, only_holder: int | None) -> list[str]:
    """Return a line for each character or side that an event changed; with ``only_holder``, for that one alone."""
    lines = []
    for played in stored.played_steps:
        step = played.step
        if only_holder is not None and step.holder != only_holder:
            continue
        words = _step_words(played, table.fight_rules_in(step.system))
        if words and step.holder in SIDE_NAMES:  # A side's counter says whose it is, as "Hero tokens" does.
            lines.append(words)
        elif words:
            lines.append(f"{step.name}: {words}")
    return lines


def _is_only_bookkeeping(stored: StoredEvent, has_changes_to_tell: bool) -> bool:
    """Return whether an event is to be left out of the history."""
    event = stored.event
    if event.cause is Cause.CONVERSION:  # It holds the state from before the campaign had a ledger.
        return True
    if not event.words:  # It only keeps a place in the ledger.
        return True
    if event.cause in _TOLD_ONLY_FOR_THEIR_CHANGES:
        return not (has_changes_to_tell or event.from_phone)
    if event.cause is Cause.CAPTAIN:  # One is recorded whenever a captain is hurt, even if the squad stays as it was.
        return all(played.before == played.after for played in stored.played_steps)
    return False


def _was_meant_to_change_someone(event: Event) -> bool:
    """Return whether an event should have changed someone, so that the history says so if it did not.

    That is true of applying a roll, and of damage, healing, a condition or a counter that is entered by hand.
    """
    if event.cause is Cause.BY_HAND:
        # Using up an action, choosing a captain or typing in a value may rightly show no change.
        changes = [change for step in event.steps for change in step.changes]
        return any(not isinstance(change, UseUp | SetLed | SetTracker) for change in changes)
    return event.cause is Cause.APPLY


def _step_words(played: PlayedStep, fight: FightRules | None) -> str:
    """Say what one step did to its holder, as in "15 → 8, slowed".

    An arrow reads as healing or a wound, so these changes of health get none:

    - A monster's return to full health, when it is brought to the table again, is left out.
    - Health that was typed in reads as "Stamina set to 12".
    """
    step = played.step
    before = played.stats_before
    after = played.stats_after
    words = []
    if fight and StartAfresh() in step.changes:
        # Compare with the state just after starting afresh, so that this change is not told.
        before = step.sheet | trackers_after(fight, step.sheet, played.before, [StartAfresh()])
    keys_set_outright = [change.key for change in step.changes if isinstance(change, SetTracker)]
    if fight and fight.health_control.key in keys_set_outright:
        health = fight.health_of(after)
        if health is not None and health != fight.health_of(before):
            words.append(f"{fight.health_control.label} set to {health}")
            before = before | {fight.health_control.key: health}  # So that it is not told again below.
    words.append(change_words(fight, before, after, step.foe))
    return joined(", ", *words)
