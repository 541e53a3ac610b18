"""An event of the ledger in words. Events tell foes' numbers, so only the GM is shown them."""

from datetime import datetime

from msgspec import Struct

from companion.engine.counters import SIDE_NAMES
from companion.gameplay.history.change_words import change_words
from companion.gameplay.table import Table
from companion.storage.events import Cause, StoredEvent


class EventView(Struct, frozen=True, kw_only=True):
    """``changes`` has a line for each creature or side that the event changes."""

    id: int
    at: datetime
    title: str
    changes: tuple[str, ...]
    cause: Cause
    struck: bool
    roll_id: int | None
    follows_its_roll: bool

    @property
    def line(self) -> str:
        """The whole event on one line, for exports and for screen readers."""
        return f"{self.title} ({'; '.join(self._details)})"

    @property
    def log_lines(self) -> list[str]:
        """What the history shows. Right beside its roll, an event need not name the roll again."""
        if self.follows_its_roll and self.changes:
            return list(self.changes)
        return [self.title, *self._details]

    @property
    def _details(self) -> tuple[str, ...]:
        if self.struck:
            return ("taken back",)
        return self.changes or ("no change",)


def event_view(stored: StoredEvent, table: Table) -> EventView | None:
    """Word an event. Returns None for one that is only bookkeeping, such as a foe's leaving that ended nothing."""
    event = stored.event
    changes = []
    for played in stored.played:
        step = played.step
        words = change_words(table.fight_in(step.system), played.stats_before, played.stats_after, step.foe)
        if words and step.holder in SIDE_NAMES:
            changes.append(words)
        elif words:
            changes.append(f"{step.name}: {words}")
    if event.cause is Cause.CONVERSION or not event.words:
        return None
    if event.cause in (Cause.EDIT, Cause.REROLL) and not changes:
        return None
    title = event.words
    if event.cause is Cause.APPLY:
        title = f"Applied {title}"
    return EventView(
        id=stored.id,
        at=stored.at,
        title=title,
        changes=tuple(changes),
        cause=event.cause,
        struck=event.struck,
        roll_id=event.roll_id,
        follows_its_roll=event.roll_id == stored.after_roll,
    )
