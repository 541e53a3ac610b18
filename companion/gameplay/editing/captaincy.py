"""Keeps each squad's benefit from its captain in step with whether that captain is up."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from companion.engine.changes import Change, SetLed, SetTracker
from companion.engine.fight import LED
from companion.engine.game import Game
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.storage.events import Cause, Event, Events, StoredEvent


def captaincy_events(table: Table, hurt_or_healed: Container[int]) -> list[Event]:
    """Return the events that make each squad led if its captain is up, and not led otherwise.

    A squad whose captain's id is in ``hurt_or_healed`` gets one even if nothing changes for it now. That keeps a place
    in the ledger, in case a correction makes the captain fall at that point.
    """
    events = []
    for game in table.games.values():
        if not (game.fight and game.fight.captain_control):
            continue
        for character in table.characters_at_table.values():  # One who is not a squad has no captain, so gets no event.
            if event := _captaincy_event(table, game, character, hurt_or_healed):
                events.append(event)
    return events


def _captaincy_event(table: Table, game: Game, squad: Character, hurt_or_healed: Container[int]) -> Event | None:
    """Return the event that brings one squad in line with its captain, or None if it needs none."""
    assert game.fight
    assert game.fight.captain_control
    is_led = bool(table.trackers_of(squad.id, game.id).get(LED))
    captain = table.captain_of(squad, game)
    should_be_led = table.is_in_play(captain, game)
    changes: list[Change] = []
    captains_health_changed = captain and captain.id in hurt_or_healed
    if should_be_led != is_led or captains_health_changed:
        changes.append(SetLed(should_be_led))
    if captain and not captain.is_present:
        # The squad forgets a captain who has left the table. If they come back, it will be for another fight.
        changes.append(SetTracker(game.fight.captain_control.key, None))
    if not changes:
        return None
    step = table.step_for(squad.id, game.id, *changes)
    return Event(cause=Cause.CAPTAIN, words=_captaincy_words(squad.name, captain, should_be_led), steps=(step,))


def outdated_captaincy(table: Table, events: Events, corrected_id: int) -> Iterator[tuple[StoredEvent, Event]]:
    """Yield each captaincy event that a correction has made wrong, with what it should be.

    ``corrected_id`` is the id of the event that was corrected. Only events after it are looked at.
    """
    for stored in events.select("id > ? AND cause = ? AND NOT struck ORDER BY id", corrected_id, Cause.CAPTAIN):
        [played] = stored.played_steps  # Its only step is the squad's.
        step = played.step
        game = table.game(step.system)
        assert game.fight
        assert game.fight.captain_control
        captain_id_or_name = played.after.get(game.fight.captain_control.key)
        captain = table.by_id_or_name(captain_id_or_name)
        if captain is None:  # The event is about a captain who left, which no correction changes.
            continue
        stats_then = captain.stats.get(game.id, {}) | events.trackers_before(stored.id, captain.id, game.id)
        was_up = not game.is_down(stats_then, captain.foe)
        right_changes = (SetLed(was_up),)
        if step.changes != right_changes:
            right_step = replace(step, changes=right_changes)
            right_words = _captaincy_words(step.name, captain, was_up)
            yield stored, replace(stored.event, words=right_words, steps=(right_step,))


def _captaincy_words(squad_name: str, captain: Character | None, is_led: bool) -> str:
    if captain and is_led:
        return f"{captain.name} leads {squad_name}"
    return f"No captain for {squad_name}"
