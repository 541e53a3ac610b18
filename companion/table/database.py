"""One connection to a campaign's SQLite file. Each thread and process opens its own."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from companion.errors import StorageError
from companion.table import schema

T = TypeVar("T")
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program has it locked",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is missing or read-only",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    sqlite3.SQLITE_NOTADB: "it is not a Table Companion campaign",
}


class Database:
    """``patience`` is how many seconds to wait for another writer."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
            try:
                self._prepare(patience)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.run(sql, parameters)
        return rows[0][0] if rows else None

    def decode(self, decoder: msgspec.json.Decoder[T], stored: str) -> T:
        try:
            return decoder.decode(stored)
        except (msgspec.DecodeError, TypeError) as error:
            raise self._refusal(_CAUSES[sqlite3.SQLITE_CORRUPT]) from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that is on the disk when the outermost block ends."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def _prepare(self, patience: float) -> None:
        version = self._version()
        self._use_write_ahead_log(patience)
        self.run("PRAGMA synchronous = FULL")
        if version < len(schema.MIGRATIONS):
            with self.writing():
                # Asked again under the lock: another process may have got here first.
                for migration in schema.MIGRATIONS[self._version() :]:
                    for statement in migration:
                        self.run(statement)
                self.run(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def _version(self) -> int:
        """Refuses, before anything is written, a file that is not ours to write to."""
        ((application, version, tables),) = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if application != schema.APPLICATION_ID and (application or version or tables):
            raise self._refusal(_CAUSES[sqlite3.SQLITE_NOTADB])
        if version > len(schema.MIGRATIONS):
            raise self._refusal("it was saved by a newer version of Table Companion")
        return int(version)

    def _use_write_ahead_log(self, patience: float) -> None:
        """SQLite does not wait for this particular lock by itself."""
        deadline = time.monotonic() + patience
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._refusal(_CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))) from error
        except OSError as error:
            raise self._refusal(str(error.strerror).lower()) from error

    def _refusal(self, cause: str) -> StorageError:
        return StorageError(f"Cannot use {self.path}: {cause}.")
