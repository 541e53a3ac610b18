"""The step that brings a campaign of format 2 to format 3. No stored roll is rewritten."""

import json
import re
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from companion.storage.migrations.format_3_ledger import Json, LedgerBuilder, Transition

_HEROES_SIDE = -1
_SCHEMA = (
    "ALTER TABLE changes RENAME TO roll_updates",
    "ALTER TABLE trackers RENAME TO old_trackers",
    "CREATE TABLE trackers (holder INTEGER PRIMARY KEY, trackers TEXT NOT NULL)",
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        at TEXT NOT NULL,
        after_roll INTEGER NOT NULL,
        cause TEXT NOT NULL,
        roll_id INTEGER REFERENCES rolls,
        struck INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        search TEXT NOT NULL,
        event TEXT NOT NULL
    )""",
    "CREATE INDEX events_among_rolls ON events (after_roll)",
    "CREATE INDEX events_by_roll ON events (roll_id) WHERE roll_id IS NOT NULL",
    "CREATE INDEX events_by_revision ON events (revision)",
    """CREATE TABLE steps (
        event_id INTEGER NOT NULL REFERENCES events,
        holder INTEGER NOT NULL,
        system TEXT NOT NULL,
        struck INTEGER NOT NULL,
        before TEXT NOT NULL,
        after TEXT NOT NULL,
        step TEXT NOT NULL
    )""",
    "CREATE TABLE calls (id INTEGER PRIMARY KEY AUTOINCREMENT, character INTEGER UNIQUE, request TEXT NOT NULL)",
    "CREATE TABLE players (character INTEGER PRIMARY KEY, choices TEXT NOT NULL)",
    "CREATE INDEX steps_by_event ON steps (event_id)",
    "CREATE UNIQUE INDEX steps_by_holder ON steps (holder, system, event_id)",
    """CREATE INDEX rolls_with_reused_dice ON rolls (id) WHERE instr(versions, '"instead_of":')""",
)


def add_ledger(connection: Connection) -> None:
    """Add the ledger, and fill it with events that lead to the table as it stands.

    Format 2 kept snapshots: one for each applied roll, and one for each edit that could still be undone. Each becomes
    an event, so that it can still be taken back.
    """
    for statement in _SCHEMA:
        connection.execute(statement)
    conversion = _Conversion(connection)
    conversion.convert_characters()
    conversion.convert_snapshots()
    connection.execute("DROP TABLE applied")
    connection.execute("DROP TABLE old_trackers")


class _Conversion:
    """Converts one campaign's characters, applied rolls and edits from format 2, once the new tables exist."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._characters = self._json_by_id("SELECT id, sheet FROM characters")
        self._applied = self._json_by_id("SELECT roll_id, applied FROM applied")
        self._ledger = LedgerBuilder(connection, self._characters)
        # By a roll's id: the (event id, event) of the latest time that the roll was applied.
        self._applications: dict[int, tuple[int, Json]] = {}
        # Removed characters sort first, so that of two namesakes the one who is present wins.
        by_presence = sorted(self._characters.values(), key=lambda character: not character.get("removed"))
        self._ids_by_name = {character["name"].casefold(): character["id"] for character in by_presence}
        # When each roll was last applied: the update's id, which gives the order, and its time.
        updates = connection.execute("SELECT roll_id, id, at FROM roll_updates WHERE kind = 'apply' ORDER BY id")
        self._last_applied = {roll_id: (update_id, at) for roll_id, update_id, at in updates}

    def convert_characters(self) -> None:
        """Rewrite every stored sheet in format 3."""
        for character_id, character in self._characters.items():
            sheet = json.dumps(_character_of_format_3(character))
            self._connection.execute("UPDATE characters SET sheet = ? WHERE id = ?", (sheet, character_id))

    def convert_snapshots(self) -> None:
        """Write the ledger from format 2's applied rolls and edits, in the order in which they happened.

        Edits that had been undone come last, as struck events, so that they can still be redone.
        """
        edits = self._json_by_id("SELECT id, edit FROM edits ORDER BY id")
        undone = {edit_id for (edit_id,) in self._connection.execute("SELECT id FROM edits WHERE undone")}
        self._add_applications_before(list(edits.values()))
        # Next come the edits that have not been undone, oldest first.
        for edit_id, edit in edits.items():
            if edit_id not in undone:
                self._convert_edit(edit_id, edit, undone=False)
        self._reach_present_state()
        self._add_rerolls()
        for edit_id in sorted(undone):
            self._convert_edit(edit_id, edits[edit_id], undone=True)
        self._ledger.store_present_state()

    def _add_applications_before(self, edits: Sequence[Json]) -> None:
        """Add an event for each roll that stood applied before the first of the edits, in the order of applying."""
        # Start from the rolls as they now stand applied, and wind each edit back, newest first.
        application_by_roll: dict[int, Json | None] = dict(self._applied)  # None for a roll that was not applied then.
        for edit in reversed(edits):
            if edit.get("applied"):
                roll_id, application_before, _application_after = edit["applied"]
                application_by_roll[roll_id] = application_before
        for roll_id in sorted(application_by_roll, key=lambda roll_id: self._last_applied[roll_id]):
            if application := application_by_roll[roll_id]:
                self._add_application(roll_id, application, undone=False)

    def _convert_edit(self, edit_id: int, edit: Json, undone: bool) -> None:
        """Turn an edit's changes to trackers into events, and rewrite the edit so that Undo strikes those events.

        ``undone`` says that the user has already undone the edit, so its events are added as struck out.
        """
        # An edit may take back a roll's Apply, make a new one, or both. ``applied_before`` and ``applied_after`` record
        # the roll's hits on either side of the edit. Each is None if the roll was not applied then.
        roll_id, applied_before, applied_after = edit.get("applied") or (0, None, None)
        revisions = []  # Each is an event as it was before and after the edit, for undo and redo.
        if applied_before:
            revisions.append(self._retire_application(roll_id, undone))
        if transitions := self._transitions_of_edit(edit, applied_after):  # All its changes but those of a new Apply.
            event = self._ledger.with_steps({"cause": "conversion", "words": ""}, transitions)
            event_id = self._ledger.add(event | {"struck": undone}, transitions)
            revisions.append(_addition(event_id, event))
        if applied_after:
            revisions.append(self._add_application(roll_id, applied_after, undone))
        self._rewrite_edit(edit_id, edit, revisions)

    def _rewrite_edit(self, edit_id: int, edit: Json, revisions: list[Json]) -> None:
        """Store an edit in format 3, with the ``revisions`` of the events that now record its changes to trackers."""
        changed_sheets = []
        for old, new in edit.get("characters", []):
            old_sheet, new_sheet = _character_of_format_3(old), _character_of_format_3(new)
            if old_sheet != new_sheet:  # Otherwise only their trackers changed.
                changed_sheets.append([old_sheet, new_sheet])
        converted: Json = {"characters": changed_sheets, "events": revisions}
        if edit.get("options"):
            converted["options"] = [_without(options, "pools") for options in edit["options"]]
        self._connection.execute("UPDATE edits SET edit = ? WHERE id = ?", (json.dumps(converted), edit_id))

    def _add_application(self, roll_id: int, applied: Json, undone: bool) -> Json:
        """Add the event that applies a roll, struck if it was ``undone``.

        ``applied`` is format 2's record of the hits. Returns a *revision*: the event's id, with its forms before and
        after being added. The edit that applied the roll stores that, for undo and redo.
        """
        system, who, what = self._one_row("SELECT system, who, what FROM rolls WHERE id = ?", roll_id)
        hits = applied["impact"].get("hits", [])
        transitions = [self._transition_of_hit(hit, system) for hit in hits if hit.get("character")]
        impact = applied["impact"] | {"hits": [_hit_of_format_3(hit) for hit in hits]}
        words = " · ".join(filter(None, [who, what]))
        event = {"cause": "apply", "words": words, "roll_id": roll_id, "applied": applied | {"impact": impact}}
        event = self._ledger.with_steps(event, transitions)
        _update_id, applied_at = self._last_applied[roll_id]
        event_id = self._ledger.add(event | {"struck": undone}, transitions, applied_at)
        self._applications[roll_id] = event_id, event  # For ``_retire_application``, if a later edit takes it back.
        return _addition(event_id, event)

    def _retire_application(self, roll_id: int, undone: bool) -> Json:
        """Unmark a roll as applied, for an edit that took its Apply back. Return the revision for that edit.

        The Apply's event stays in the ledger as a plain "conversion", with its changes to trackers, because the edit's
        own event reverses those. If the edit was itself ``undone``, the roll still stands applied, so nothing is
        written: the revision is only for a redo.
        """
        event_id, event = self._applications[roll_id]
        retired = _without(event, "applied") | {"cause": "conversion"}
        if not undone:
            sql = "UPDATE events SET cause = 'conversion', event = ? WHERE id = ?"
            # An event is stored without its steps. They have a table of their own, and stay there.
            self._connection.execute(sql, (json.dumps(retired | {"steps": []}), event_id))
        return {"event_id": event_id, "before": event, "after": retired}

    def _transition_of_hit(self, hit: Json, system: str) -> Transition:
        """Return what one of format 2's hits did to its target's trackers."""
        before = self._trackers(hit.get("before", {}))
        after = self._trackers(hit.get("after", {}))
        return Transition(hit["character"], system, before, after, hit.get("inflicted", []))

    def _transitions_of_edit(self, edit: Json, applied: Json | None) -> list[Transition]:
        """Return what an edit did to characters' trackers and to the hero tokens, apart from applying a roll.

        ``applied`` is the record of the roll that the edit ended by applying, if any. Those hits get an event of
        their own, so each target's transition stops at the trackers that they had just before the hit.
        """
        hit_by_target = {}
        if applied:
            hit_by_target = {hit["character"]: hit for hit in applied["impact"].get("hits", []) if hit.get("character")}
        transitions = []
        for old, new in edit.get("characters", []):
            hit = None
            if "power-roll" in old.get("trackers", {}) | new.get("trackers", {}):  # Only the Power Roll had hits.
                hit = hit_by_target.pop(new["id"], None)
            transitions += self._transitions_of_character(old, new, hit)
        # The hits that remain are on targets whom the edit left unchanged: a correction took an earlier hit back, and
        # dealt an equal one. Record the taking back here, so that the new hit's own event does not hurt them twice.
        transitions += [self._taking_back(hit) for hit in hit_by_target.values()]
        if edit.get("options"):
            transitions += _transitions_of_tokens(*edit["options"])
        # A transition holds only the trackers that differ, so one with an empty ``after`` changed nothing.
        return [transition for transition in transitions if transition.after]

    def _transitions_of_character(self, old: Json, new: Json, hit: Json | None) -> list[Transition]:
        """Return how an edit changed one character's trackers in each game.

        If the edit ended by dealing them a ``hit``, what the hit did is left out, as it gets an event of its own.
        """
        old_trackers = old.get("trackers", {})
        new_trackers = new.get("trackers", {})
        transitions = []
        for system in old_trackers | new_trackers:
            start = old_trackers.get(system, {})
            end = new_trackers.get(system, {})
            if hit and system == "power-roll":
                trackers_before_hit = hit.get("before", {})
                end = end | trackers_before_hit
            transitions.append(Transition.between(new["id"], system, self._trackers(start), self._trackers(end)))
        return transitions

    def _taking_back(self, hit: Json) -> Transition:
        """Return the transition that undoes a hit, from its target's trackers after it to those before it."""
        with_hit = self._trackers(hit.get("after", {}))
        without_hit = self._trackers(hit.get("before", {}))
        return Transition.between(hit["character"], "power-roll", with_hit, without_hit)

    def _reach_present_state(self) -> None:
        """Bring the ledger to the trackers that format 2 stored, and move the hero tokens out of the options."""
        present = {}
        for holder, by_system in self._json_by_id("SELECT id, trackers FROM old_trackers").items():
            for system, trackers in by_system.items():
                present[holder, system] = self._trackers(trackers)
        options = json.loads(self._one_row("SELECT options FROM campaign")[0])
        tokens_left_by_system = options.get("pools", {})  # Format 2 kept the hero tokens under this key.
        for system, tokens_left in tokens_left_by_system.items():
            present[_HEROES_SIDE, system] = _tokens(tokens_left)
        self._ledger.bridge_to_present(present)
        self._connection.execute("UPDATE campaign SET options = ?", (json.dumps(_without(options, "pools")),))

    def _add_rerolls(self) -> None:
        """Record what each re-roll spent, so that voiding it still gives that back."""
        rerolls = "SELECT id, character_id, system, voided, versions FROM rolls WHERE reroll_of IS NOT NULL"
        for roll_id, roller, system, voided, versions in self._connection.execute(rerolls).fetchall():
            origin = json.loads(versions)[-1].get("origin", {})
            if not origin.get("rerolled"):  # A re-roll of format 1 does not say who made it.
                continue
            target_id_by_name = origin.get("members", {})
            if system == "power-roll":  # Its re-rolls are paid for with the heroes' shared tokens.
                self._ledger.add_spending(roll_id, _HEROES_SIDE, system, "Hero tokens", bool(voided))
            elif origin["rerolled"][-1] == "":  # The last side listed made this re-roll, and "" is the roller.
                self._ledger.add_spending(roll_id, roller, system, "Re-rolls", bool(voided))
            elif target_ids := list(target_id_by_name.values()):  # The opponent, who is the target, made it.
                self._ledger.add_spending(roll_id, target_ids[0], system, "Re-rolls", bool(voided))

    def _trackers(self, old: Json) -> Json:
        """Convert trackers: re-rolls become a counter, and a condition's source becomes an id where it can."""
        trackers = _without(old, "rerolls")
        if "rerolls" in old:
            trackers["counters"] = {"Re-rolls": old["rerolls"]}
        if old.get("conditions"):
            trackers["conditions"] = [self._condition(condition) for condition in old["conditions"]]
        return trackers

    def _condition(self, old: Json) -> Json:
        """Convert a condition: drop its empty fields, and replace the name of its source with that character's id.

        The name stays if no character has it, or if that character has been removed.
        """
        condition = {key: value for key, value in old.items() if value}
        if source := old.get("source"):
            source_id = self._ids_by_name.get(source.casefold())
            if source_id and not self._characters[source_id].get("removed"):
                condition["source"] = source_id
        return condition

    def _json_by_id(self, sql: str) -> dict[int, Json]:
        """Run a query whose rows are an id and some JSON, and return the decoded JSON by id."""
        return {row_id: json.loads(text) for row_id, text in self._connection.execute(sql)}

    def _one_row(self, sql: str, *parameters: object) -> Any:
        return self._connection.execute(sql, parameters).fetchone()


def _tokens(left: int | None) -> Json:
    """Return the trackers of a side that has this many hero tokens ``left``. None means that they are not counted."""
    if left is None:
        return {}
    return {"counters": {"Hero tokens": left}}


def _addition(event_id: int, event: Json) -> Json:
    """Return the revision that adds an event. Before it is added, an event counts as struck."""
    return {"event_id": event_id, "before": event | {"struck": True}, "after": event}


def _without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}


def _hit_of_format_3(old: Json) -> Json:
    """Return a hit without what the ledger now records: the snapshots, and who went down or was dying."""
    hit = _without(old, "before", "after", "change", "inflicted", "down")
    if damage := hit.get("actual", {}).get("damage"):
        # Take an ending such as ", dying" or ", 2 down" off the words for the damage.
        hit["actual"] = hit["actual"] | {"damage": re.sub(r"(^|, )(\d+ down|down|dying)$", "", damage)}
    return hit


def _character_of_format_3(old: Json) -> Json:
    """Convert a character: drop their trackers, which the ledger now keeps, and convert each of their moves."""
    return _without(old, "trackers") | {"moves": [_move_of_format_3(move) for move in old.get("moves", [])]}


def _move_of_format_3(old: Json) -> Json:
    """Convert a move, adding the kind of roll that its flags implied, and the escape that its name implied."""
    move = dict(old)
    flags = old.get("setup", {})
    if old["system"] == "power-roll":
        move["setup"] = _power_roll_setup(flags)
        if re.fullmatch(r"escape grab( \(.*\))?", old["name"].casefold()):
            move["escapes"] = "grabbed"
    elif old["system"] in ("kung-fu", "dice") and flags.get("target") is not None:
        move["setup"] = {"against": "number"} | flags
    elif old["system"] == "kung-fu" and flags.get("team") is not None:
        move["setup"] = {"against": "team"} | flags
    return move


def _power_roll_setup(flags: Json) -> Json:
    """Return a Power Roll setup with a ``kind`` and a ``test_by``, in place of the switches that format 2 had."""
    setup = _without(flags, "saving_throw", "opposed")
    if setup.get("difficulty") == "none":
        del setup["difficulty"]
    if flags.get("saving_throw"):
        return {"kind": "save"} | setup
    if flags.get("opposed"):
        return {"kind": "test", "test_by": "opposed", "vs_characteristic": 0} | setup
    if flags.get("group") is not None and not flags.get("resisted"):
        # A resisted ability has a group too, which lists its targets, but it is no group test.
        return {"kind": "test", "test_by": "group"} | setup
    if "difficulty" in setup:
        return {"kind": "test", "test_by": "alone"} | setup
    return setup


def _transitions_of_tokens(old_options: Json, new_options: Json) -> list[Transition]:
    """Return what an edit did to the hero tokens in each game. Format 2 kept them in the options, as "pools"."""
    old_pools = old_options.get("pools", {})
    new_pools = new_options.get("pools", {})
    transitions = []
    for system in old_pools | new_pools:
        before, after = _tokens(old_pools.get(system)), _tokens(new_pools.get(system))
        transitions.append(Transition.between(_HEROES_SIDE, system, before, after))
    return transitions
