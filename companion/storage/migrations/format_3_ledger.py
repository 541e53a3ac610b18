"""Writes the first ledger of a campaign from the snapshots that format 2 kept."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from companion.words import searchable

Json = dict[str, Any]
_Account = tuple[int, str]  # A holder, and a system.


@dataclass(frozen=True)
class Transition:
    """Some of one holder's trackers, before and after. None is a tracker that is not there.

    ``inflicted`` names the conditions that a hit gave, even those that the target already had.
    """

    holder: int
    system: str
    before: Json
    after: Json
    inflicted: Sequence[str] = ()

    @classmethod
    def between(cls, holder: int, system: str, before: Json, after: Json) -> "Transition":
        """Return the transition from one set of trackers to another, holding only those that differ."""
        keys = [key for key in before | after if before.get(key) != after.get(key)]
        return cls(holder, system, {key: before.get(key) for key in keys}, {key: after.get(key) for key in keys})


class LedgerBuilder:
    """Adds events in order. Where one does not start from the state that the last left, it bridges the gap first."""

    def __init__(self, connection: Connection, characters: Mapping[int, Json]) -> None:
        self._connection = connection
        self._characters = characters
        self._states: defaultdict[_Account, Json] = defaultdict(dict)  # The trackers after the events so far.
        self._after_roll = 0  # The id of the roll that the next event follows in the history.

    def with_steps(self, event: Json, transitions: Sequence[Transition]) -> Json:
        """Return an event with a step for each transition, ready for ``add``."""
        steps = [self._step(transition, self._changes(transition, bridging=False)) for transition in transitions]
        return event | {"steps": steps}

    def add(self, event: Json, transitions: Sequence[Transition], at: str | None = None) -> int:
        """Store an event from ``with_steps``, and return its id. ``at`` is its time, which by default is now.

        If a holder's trackers are not where the event starts from, an unlisted event takes them there first.
        """
        if not event.get("struck"):
            for transition in transitions:
                self._bridge(transition.holder, transition.system, transition.before)
        if event["cause"] == "apply":  # In the history, it and every later event come after the roll that it applies.
            self._after_roll = max(self._after_roll, event["roll_id"])
        return self._store(event, transitions, at)

    def bridge_to_present(self, present: Mapping[_Account, Json]) -> None:
        """Add unlisted events as needed, so that the ledger ends at the trackers that the campaign has now."""
        for holder, system in [*self._states, *present]:
            # A tracker that the campaign no longer has is wanted as None, which removes it.
            wanted = dict.fromkeys(self._states[holder, system]) | present.get((holder, system), {})
            self._bridge(holder, system, wanted)

    def add_spending(self, roll_id: int, holder: int, system: str, counter: str, voided: bool) -> None:
        """Record what an old re-roll spent from a counter, so that voiding the re-roll can give it back.

        The count must end as it is now. With 2 tokens left, one event raises them to 3, and the spending takes them
        back to 2. The spending of a ``voided`` re-roll is stored as struck, so it changes nothing and needs no raise.
        """
        counters = self._states[holder, system].get("counters", {})
        if counter not in counters:  # Nobody is counting it.
            return
        # This replaces all the holder's counters. None is lost, as a holder in format 2 had at most one in each game.
        before_spending = {"counters": {counter: counters[counter] + 1}}
        after_spending = {"counters": counters}
        if not voided:
            self._bridge(holder, system, wanted=before_spending)
        spending = Transition(holder, system, before_spending, after_spending)
        step = self._step(spending, [{"change": "spend", "name": counter, "amount": 1}])
        # The event's place among the others is not known, so it is given no words, which keeps it out of the history.
        self._store(
            {"cause": "re-roll", "words": "", "roll_id": roll_id, "struck": voided, "steps": [step]}, [spending]
        )

    def store_present_state(self) -> None:
        """Write each holder's trackers as the events have left them."""
        by_holder: defaultdict[int, Json] = defaultdict(dict)
        for (holder, system), trackers in self._states.items():
            if trackers:
                by_holder[holder][system] = trackers
        for holder, by_system in by_holder.items():
            self._connection.execute("INSERT INTO trackers VALUES (?, ?)", (holder, json.dumps(by_system)))

    def _bridge(self, holder: int, system: str, wanted: Json) -> None:
        """Store an unlisted event that takes a holder's trackers to the ``wanted`` values, if they are not there."""
        state = self._states[holder, system]
        gap = Transition.between(holder, system, {key: state.get(key) for key in wanted}, wanted)
        if gap.after:  # It holds only the trackers that differ, so it is empty if they are as wanted.
            step = self._step(gap, self._changes(gap, bridging=True))
            self._store({"cause": "conversion", "words": "", "steps": [step]}, [gap])

    def _store(self, event: Json, transitions: Sequence[Transition], at: str | None = None) -> int:
        """Write an event and its steps, and return its id. Unless the event is struck out, update the trackers too."""
        struck = bool(event.get("struck"))
        names = [step["name"] for step in event["steps"]]
        columns = (
            at or datetime.now().astimezone().isoformat(timespec="seconds"),
            self._after_roll,
            event["cause"],
            event.get("roll_id"),
            struck,
            searchable(" ".join([event["words"], *names])),
            json.dumps(event | {"steps": []}),
        )
        # The columns are id, at, after_roll, cause, roll_id, struck, revision, search and event.
        event_id = self._connection.execute(
            "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, 0, ?, ?)", columns
        ).lastrowid
        assert event_id
        for step, transition in zip(event["steps"], transitions, strict=True):
            self._store_step(event_id, step, transition, struck)
        return event_id

    def _store_step(self, event_id: int, step: Json, transition: Transition, struck: bool) -> None:
        """Write one step, with its holder's trackers before and after it. A struck step leaves them as they were."""
        holder, system = transition.holder, transition.system
        before = after = self._states[holder, system]
        if not struck:
            after = _without_nones(before | transition.after)
            self._states[holder, system] = after
        self._connection.execute(
            "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)",
            (event_id, holder, system, struck, json.dumps(before), json.dumps(after), json.dumps(step)),
        )

    def _step(self, transition: Transition, changes: list[Json]) -> Json:
        """Return a step as it is stored. The one holder that is not a character is the heroes' side."""
        character = self._characters.get(transition.holder, {"name": "The heroes"})
        return {
            "holder": transition.holder,
            "system": transition.system,
            "name": character["name"],
            "foe": character.get("foe", False),
            "sheet": self._sheet(transition),
            "changes": changes,
        }

    def _sheet(self, transition: Transition) -> Json:
        """Return the sheet of a transition's holder in its game. A side has none."""
        character = self._characters.get(transition.holder, {})
        sheet: Json = character.get("stats", {}).get(transition.system, {})
        return sheet

    def _changes(self, transition: Transition, bridging: bool) -> list[Json]:
        """Return the changes, such as damage or a new condition, that most likely made a transition.

        ``bridging`` is set if the transition only fills a gap between two events. A transition's ``before`` and
        ``after`` may omit the trackers that did not change.
        """
        before, after = transition.before, transition.after
        changes = []
        if "stamina" in after:
            changes += _stamina_changes(before["stamina"], after["stamina"], self._sheet(transition))
        if "conditions" in after:
            changes += _condition_changes(before["conditions"] or [], after["conditions"] or [])
        if "counters" in after:
            changes.append(_counter_change(before["counters"] or {}, after["counters"] or {}, bridging))
        # A hit may have given a condition that the target already had. Comparing before with after misses that gain.
        earlier_conditions = self._states[transition.holder, transition.system].get("conditions", [])
        for condition in after.get("conditions") or earlier_conditions:
            given_by_hit = condition["name"].casefold() in transition.inflicted
            gain = {"change": "gain", "condition": condition}
            if given_by_hit and gain not in changes:
                changes.append(gain)
        return changes


def _without_nones(trackers: Json) -> Json:
    return {key: value for key, value in trackers.items() if value is not None}


def _stamina_changes(before: int | None, after: int | None, sheet: Json) -> list[Json]:
    """Return the change between two amounts of Stamina, if any.

    None means no tracker, which stands for full Stamina. But going from a wound to None is a "set", not healing.
    """
    # A sheet with no maximum is given one too high to limit healing.
    full = sheet.get("max_stamina", 9999) * sheet.get("minions", 1)
    stays_full = {before, after} <= {None, full}
    if stays_full:
        return []
    if before is None and "max_stamina" in sheet:
        before = full
    if before is not None and after is not None:
        if after < before:
            return [{"change": "damage", "amount": before - after, "ignores_defences": True}]
        if after <= full:
            return [{"change": "heal", "amount": after - before}]
    # Neither damage nor healing explains it: the start is unknown, the tracker has gone, or it is above the maximum.
    return [{"change": "set", "key": "stamina", "value": after}]


def _condition_changes(before: list[Json], after: list[Json]) -> list[Json]:
    """Return the changes between two lists of conditions: a loss for each that went, then a gain for each new one."""
    lost = [condition for condition in before if condition not in after]
    gained = [condition for condition in after if condition not in before]
    changes: list[Json] = [{"change": "lose", "name": old["name"], "source": old.get("source")} for old in lost]
    return changes + [{"change": "gain", "condition": new} for new in gained]


def _counter_change(before: Json, after: Json, bridging: bool) -> Json:
    """Return the change to the one counter that format 2 could hold.

    When ``bridging`` a gap between events, the difference is what re-rolls spent or gave back, and so is added.
    """
    (name,) = before | after  # The counter's name is the only key in either.
    if bridging and before and after:
        return {"change": "add", "name": name, "amount": after[name] - before[name]}
    return {"change": "set counter", "name": name, "count": after.get(name)}
