"""The campaign file's format. A file's version counts the migrations that it has had. Never edit a released one."""

APPLICATION_ID = int.from_bytes(b"TblC")

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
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
    ),
)
