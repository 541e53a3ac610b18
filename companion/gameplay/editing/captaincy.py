"""Keeps each squad's benefit from its captain in step with whether that captain is up."""

from companion.engine.changes import Change, SetLed, SetTracker
from companion.engine.fight import LED
from companion.gameplay.table import Table
from companion.storage.events import Cause, Event


def captaincy_events(table: Table) -> list[Event]:
    """Return an event for each squad that has the benefit of a captain who is not up, or lacks that of one who is."""
    events = []
    for game in table.games.values():
        if not (game.fight and game.fight.captain):
            continue
        link = game.fight.captain.key
        for squad in table.at_table.values():
            trackers = squad.trackers.get(game.id, {})
            captain = table.captain_of(squad, game)
            should_be_led = table.is_in_play(captain, game)
            changes: list[Change] = []
            if should_be_led != bool(trackers.get(LED)):
                changes.append(SetLed(should_be_led))
            if captain and not captain.seated:  # If they are brought back, it will be for another fight.
                changes.append(SetTracker(link, None))
            if not changes:
                continue
            words = f"No captain for {squad.name}"
            if captain and should_be_led:
                words = f"{captain.name} leads {squad.name}"
            events.append(Event(cause=Cause.CAPTAIN, words=words, steps=(table.step_for(squad.id, game.id, *changes),)))
    return events
