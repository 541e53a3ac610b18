"""Makes changes to a creature's or a side's trackers. A preview, Apply and every correction all come through here."""

from collections.abc import Iterable
from typing import Any

from companion.engine.changes import (
    AddToCounter,
    Change,
    ConditionChange,
    CounterChange,
    EndConditions,
    GainCondition,
    GainTemporary,
    Heal,
    HealthChange,
    LoseCondition,
    PassSave,
    SetCounter,
    SetLed,
    SetTracker,
    SourceLeaves,
    StartAfresh,
    TakeDamage,
    UseUp,
)
from companion.engine.conditions import CONDITIONS, Condition, conditions_as_stored, conditions_in
from companion.engine.controls import Stats
from companion.engine.counters import COUNTERS, MOST_COUNTED, OverspentError, counters_in
from companion.engine.fight import FightRules
from companion.errors import InputError

Trackers = dict[str, Any]  # What changes every turn, in one game: health, conditions and counters.


def trackers_after(fight: FightRules | None, sheet: Stats, trackers: Stats, changes: Iterable[Change]) -> Trackers:
    """Return one creature's or side's trackers once an event's changes have been made, in order.

    ``sheet`` holds the lasting stats, such as full health. ``fight`` is None for a game that keeps no wounds or
    conditions, and a change that needs its rules then raises InputError. Spending more than a counter holds raises
    OverspentError.
    """
    at_start = {**sheet, **trackers}
    after = dict(trackers)
    for change in changes:
        stats = {**sheet, **after}
        if isinstance(change, CounterChange):
            least = least_count(fight, stats, change.name)
            after[COUNTERS] = _counters_after(counters_in(stats), change, least) or None
        elif isinstance(change, SetTracker):
            after[change.key] = change.value
        elif isinstance(change, UseUp):
            already_used = after.get(change.tracker, ())
            after[change.tracker] = sorted({*already_used, change.name})
        elif isinstance(change, StartAfresh):  # Only the counters are kept.
            after = {COUNTERS: after.get(COUNTERS)}
        elif fight is None:
            raise InputError("That game no longer keeps wounds or conditions.")
        elif isinstance(change, SetLed):
            after |= fight.trackers_when_led(stats, change.led)
        elif isinstance(change, HealthChange):
            after |= _health_after(fight, stats, change)
        else:  # A condition is gained or ended.
            # A squad gains no condition if this event's earlier changes have felled all the minions that were hit.
            dropped = fight.count_standing(at_start) - fight.count_standing(stats)
            after[CONDITIONS] = conditions_as_stored(_conditions_after(fight, stats, change, dropped))
        # None takes a tracker away. With no tracker of health, a creature is at full health.
        after = {key: value for key, value in after.items() if value is not None}
    return after


def least_count(fight: FightRules | None, stats: Stats, counter: str) -> int:
    """Return the least that one of a creature's counters can hold. It is 0 unless the game lets them run up a debt."""
    if fight is None:
        return 0
    return fight.least_count(stats, counter)


def _counters_after(counters: dict[str, int], change: CounterChange, least: int) -> dict[str, int]:
    """Return the counters after a change. Adding to or spending one that nobody is counting does nothing.

    ``least`` is the lowest that the changed counter may go. Spending past it raises OverspentError, unless the change
    is to be made only ``if_able``.
    """
    if isinstance(change, SetCounter):
        if change.count is None:  # It is no longer counted.
            return {name: count for name, count in counters.items() if name != change.name}
        return counters | {change.name: change.count}
    if change.name not in counters:
        return counters
    count = counters[change.name]
    if isinstance(change, AddToCounter):
        return counters | {change.name: min(max(count + change.amount, least), MOST_COUNTED)}
    # The only kind left is Spend.
    if count - change.amount >= least:
        return counters | {change.name: count - change.amount}
    if change.if_able:
        return counters
    raise OverspentError(change.name)


def _health_after(fight: FightRules, stats: Stats, change: HealthChange) -> Trackers:
    """Return the new values of health and of temporary health after ``change``, for the trackers that it affects.

    The result is empty if the sheet has no health.
    """
    health = fight.health_of(stats)
    if health is None:
        return {}
    if isinstance(change, TakeDamage):
        return _after_damage(fight, stats, health, change)
    if isinstance(change, GainTemporary):
        return _after_grant(fight, stats, change.amount)
    if isinstance(change, Heal):
        # With no full health on the sheet, healing stops at the most that the stat can be.
        full = fight.full_health_of(stats) or fight.full_health_control.high
        healed = min(health + change.amount, full)
        new_health = max(health, healed)  # Healing never lowers someone who is above full.
    else:
        # The only kind left is ShiftHealth: full health has moved, and a wounded creature's health moves with it.
        if fight.health_control.key not in stats:
            return {}  # An unhurt creature has no tracker, and so is at the new full health already.
        new_health = max(health + change.amount, fight.health_control.low)
    if new_health == health:
        return {}
    return {fight.health_control.key: new_health}


def _after_damage(fight: FightRules, stats: Stats, health: int, damage: TakeDamage) -> Trackers:
    """Return the trackers that damage changes, given the ``health`` before it. Temporary health is lost first."""
    trackers: Trackers = {}
    taken = fight.damage_taken(stats, damage)
    if fight.temporary_health_control and not damage.bypasses_temporary:
        temporary = fight.temporary_health_of(stats)
        absorbed = min(temporary, taken)
        trackers[fight.temporary_health_control.key] = (temporary - absorbed) or None  # None takes the tracker away.
        taken -= absorbed
    # Health that is already below the game's lowest stays where it is, so that damage never heals.
    lowest = min(health, fight.lowest_health(stats))
    new_health = max(health - taken, lowest)
    if new_health != health:
        trackers[fight.health_control.key] = new_health
    return trackers


def _after_grant(fight: FightRules, stats: Stats, amount: int) -> Trackers:
    """Return the tracker that a grant of temporary health changes, if it does."""
    if fight.temporary_health_control is None:
        return {}  # The game has no temporary health.
    if fight.squad_size(stats):
        return {}  # A squad can have none.
    if amount <= fight.temporary_health_of(stats):
        return {}  # Grants do not add up: only a larger one replaces what the creature has.
    return {fight.temporary_health_control.key: amount}


def _conditions_after(fight: FightRules, stats: Stats, change: ConditionChange, dropped: int) -> list[Condition]:
    """Return the conditions after one is gained or ended. ``dropped`` is how many of a squad this step has felled."""
    conditions = conditions_in(stats)
    if not isinstance(change, GainCondition):
        return [condition for condition in conditions if not _ends(change, condition)]
    minions_hit = change.minions_hit  # This is 0 unless the creature is a squad.
    if 0 < minions_hit <= dropped:
        return conditions  # The minions that were hit have all dropped, so nobody is left to have it.
    return fight.conditions_after_gaining(stats, change.condition)


def _ends(change: LoseCondition | EndConditions | PassSave | SourceLeaves, condition: Condition) -> bool:
    """Return whether the change ends this condition."""
    if isinstance(change, EndConditions):
        # ``ends`` says when a condition ends, such as "turn" or "save". A change with None matches every condition.
        ending_matches = change.ends is None or condition.ends == change.ends
        return ending_matches and condition.key not in change.kept
    if isinstance(change, PassSave):
        return condition.save_name == change.against  # Each is the name of a save, such as "dazed and slowed".
    if isinstance(change, SourceLeaves):
        return condition.is_from(change.character_id, change.name)
    # The only kind left is LoseCondition.
    name_matches = condition.key == change.name.casefold()
    source_matches = change.any_source or condition.source == change.source
    return name_matches and source_matches
