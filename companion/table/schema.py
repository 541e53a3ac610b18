"""The campaign file's format. A file's version counts the migrations that it has had. Never edit a released one."""

APPLICATION_ID = int.from_bytes(b"TblC")

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        # `versions` comes last, so that scanning the other columns never has to read past it.
        """CREATE TABLE rolls (
            id INTEGER PRIMARY KEY,
            at TEXT NOT NULL,
            who TEXT NOT NULL,
            system TEXT NOT NULL,
            game TEXT NOT NULL,
            reroll_of INTEGER UNIQUE REFERENCES rolls,
            versions TEXT NOT NULL
        )""",
    ),
)
