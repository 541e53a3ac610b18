"""Ways for a campaign file to become unusable, and what the app should call each."""

import sqlite3
from contextlib import closing


def _run(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.execute(statement)


def _overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


def _swap_for_another_database(path):
    path.unlink()
    _run(path, "CREATE TABLE recipes (name)")


SPOILERS = {
    "header": (lambda path: _overwrite(path, 0, 100), "damaged"),
    "pages": (lambda path: _overwrite(path, 3 * 4096, 4096), "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
    "emptied": (lambda path: path.write_bytes(b""), "damaged"),
    "not ours": (_swap_for_another_database, "not a Table Companion campaign"),
    "newer": (lambda path: _run(path, "PRAGMA user_version = 999"), "newer version"),
}
