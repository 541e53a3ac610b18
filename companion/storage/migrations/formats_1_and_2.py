"""The steps that make a campaign of format 1, and bring that to format 2."""

import json
from collections.abc import Mapping
from itertools import count
from sqlite3 import Connection
from typing import Any

APPLICATION_ID = int.from_bytes(b"TblC")
Remembered = Mapping[str, Mapping[str, Any]]  # The choices of the whole table that settings version 1 kept.


def create(connection: Connection, _: Remembered) -> None:
    """Make the tables of an empty campaign in format 1, which the later migrations build on."""
    for statement in (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE campaign (name TEXT NOT NULL, revision INTEGER NOT NULL)",
        "INSERT INTO campaign VALUES ('', 0)",
        "CREATE TABLE characters (id INTEGER PRIMARY KEY, sheet TEXT NOT NULL)",
        """INSERT INTO characters VALUES (1, '{"id": 1, "name": "GM"}')""",
        # The large columns come last, so that a search never has to read past them.
        """CREATE TABLE rolls (
            id INTEGER PRIMARY KEY,
            at TEXT NOT NULL,
            character_id INTEGER NOT NULL REFERENCES characters,
            who TEXT NOT NULL,
            what TEXT NOT NULL,
            system TEXT NOT NULL,
            game TEXT NOT NULL,
            reroll_of INTEGER REFERENCES rolls,
            secret INTEGER NOT NULL,
            voided INTEGER NOT NULL DEFAULT 0,
            search TEXT NOT NULL DEFAULT '',
            note TEXT NOT NULL DEFAULT '',
            versions TEXT NOT NULL
        )""",
        "CREATE INDEX rerolls ON rolls (reroll_of) WHERE reroll_of IS NOT NULL",
        "CREATE INDEX rolls_by_system ON rolls (system)",
        "CREATE INDEX rolls_by_character ON rolls (character_id)",
        """CREATE TABLE changes (
            id INTEGER PRIMARY KEY,
            roll_id INTEGER NOT NULL REFERENCES rolls,
            at TEXT NOT NULL,
            kind TEXT NOT NULL
        )""",
    ):
        connection.execute(statement)


def add_sheets(connection: Connection, remembered: Remembered) -> None:
    """Convert format 1 to 2: give moves ids, characters stats, and the campaign its house rules.

    ``remembered`` holds the table's choices from the old settings file. The table of rolls is not touched.
    """
    for statement in (
        "ALTER TABLE campaign ADD COLUMN options TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE campaign ADD COLUMN next_move_id INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE characters ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX stamps ON characters (stamp)",
        "CREATE TABLE trackers (id INTEGER PRIMARY KEY REFERENCES characters, trackers TEXT NOT NULL)",
        "CREATE TABLE scenes (system TEXT PRIMARY KEY, scene TEXT NOT NULL)",
        "CREATE TABLE applied (roll_id INTEGER PRIMARY KEY REFERENCES rolls, applied TEXT NOT NULL)",
        """CREATE TABLE edits (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            words TEXT NOT NULL,
            undone INTEGER NOT NULL,
            characters INTEGER NOT NULL,
            added TEXT NOT NULL,
            edit TEXT NOT NULL
        )""",
        """CREATE TABLE late_odds (
            roll_id INTEGER NOT NULL REFERENCES rolls,
            version INTEGER NOT NULL,
            source TEXT NOT NULL,
            chances TEXT,
            PRIMARY KEY (roll_id, version)
        )""",
        "CREATE INDEX owed_odds ON late_odds (roll_id) WHERE chances IS NULL",
        # Format 1 did not store odds that were slow to work out, so note those rolls as still owed their odds.
        # Homebrews' rolls are skipped, as their files may have changed since. '$[#-1]' is a roll's last version.
        # The last test skips a roll whose outcome is only its total; || '' turns that total into text.
        """INSERT INTO late_odds SELECT id, json_array_length(versions), '', NULL FROM rolls
            WHERE system NOT LIKE 'homebrew:%' AND json_valid(versions)
            AND json_extract(versions, '$[#-1].chances') IS NULL
            AND json_extract(versions, '$[#-1].roll.outcome') != json_extract(versions, '$[#-1].roll.total') || ''""",
    ):
        connection.execute(statement)
    # The edition of the Power Roll that the table played becomes a house rule.
    edition = remembered.get("power-roll", {}).get("edition")
    options = {}
    if edition in ("playtest", "released", "2d6"):
        options = {"house_rules": {"power-roll": {"edition": edition}}}
    else:
        edition = "playtest"  # This is the default, so it needs no house rule.
    # Convert each sheet, and number the moves through the whole campaign.
    move_ids = count(1)
    for character_id, stored in connection.execute("SELECT id, sheet FROM characters").fetchall():
        sheet = _sheet_upgraded_to_format_2(json.loads(stored), edition)
        for move in sheet["moves"]:
            move["id"] = next(move_ids)
        connection.execute("UPDATE characters SET sheet = ? WHERE id = ?", (json.dumps(sheet), character_id))
    connection.execute("UPDATE campaign SET options = ?, next_move_id = ?", (json.dumps(options), next(move_ids)))


def _sheet_upgraded_to_format_2(old: dict[str, Any], house_edition: object) -> dict[str, Any]:
    """Convert a sheet so that every move rolls as it did.

    Afterwards, a move names its edition only if that is not the table's, or if it is a foe's.
    """
    renamed = {"rolls": "moves", "seated": "at_table", "invited": "open_to_phones"}
    sheet: dict[str, Any] = {"moves": [], "stats": {}, "foe": bool(old.get("monster"))}
    sheet |= {renamed.get(key, key): value for key, value in old.items() if key != "characteristics"}
    if old.get("characteristics"):
        sheet["stats"]["power-roll"] = old["characteristics"]
    # A Power Roll move that named no edition was a playtest roll.
    for move in sheet["moves"]:
        if move["system"] == "power-roll":
            edition = move["setup"].pop("edition", "playtest")
            if edition != house_edition or sheet["foe"]:
                move["setup"]["edition"] = edition
    is_gm = old["id"] == 1
    if not is_gm:  # The GM gets no stats.
        _move_shared_values_to_stats(sheet)
    return sheet


def _move_shared_values_to_stats(sheet: dict[str, Any]) -> None:
    """Make a stat of the Power Level, and of being a Champion, if all of a character's Kung Fu moves agree on it."""
    kung_fu_setups = [move["setup"] for move in sheet["moves"] if move["system"] == "kung-fu"]
    for key in ("power_level", "champion"):
        # A move with a "target" rolls against a number. Power Level does nothing there, and so was not saved.
        setups_to_compare = kung_fu_setups
        if key == "power_level":
            setups_to_compare = [setup for setup in kung_fu_setups if "target" not in setup]
        values = {setup.get(key) for setup in setups_to_compare}
        if len(values) == 1 and None not in values:
            sheet["stats"].setdefault("kung-fu", {})[key] = values.pop()
            for setup in kung_fu_setups:
                setup.pop(key, None)
