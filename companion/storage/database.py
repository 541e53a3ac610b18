"""One connection to a campaign's SQLite file. Each thread and process opens its own."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from companion.errors import StorageError, UnusableCampaignError
from companion.storage import migrations
from companion.storage.backups import (
    back_up,
    back_up_before_converting,
    backups_folder,
    backups_of,
    copy_campaign,
    keep_for_good,
)

T = TypeVar("T")
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program has it locked",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is missing or read-only",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
}
_DAMAGED = "the file is damaged"
_FOREIGN = "it is not a Table Companion campaign"
_NEWER = "it was saved by a newer version of Table Companion"
# A file this small is checked through on opening. A larger one is checked by its backups, in the background.
_MOST_BYTES_TO_CHECK = 4_000_000
_PRIMARY_CODE_MASK = 0xFF  # SQLite's extended error codes have the primary code in their lowest byte.
_LOCK_RETRY_SECONDS = 0.01
_NEW_FILE = 0  # The format version of a file that has no tables yet.


def json_text(value: object) -> str:
    """Return a value as the JSON that a column holds."""
    return msgspec.json.encode(value).decode()


def timestamp() -> str:
    """Return the local time as a column holds it."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def _current_format() -> int:
    """Return the format version that this release writes. Each migration adds one."""
    return len(migrations.MIGRATIONS)


class Database:
    """A connection whose errors are worded for users. Once the file is found unusable, it writes no more.

    ``lock_timeout`` is how many seconds to wait for another writer. With ``create``, a missing file is made.
    ``old_house_rules`` are those that version 1 of the settings kept, which a campaign of format 1 takes over.
    """

    def __init__(self, path: Path, lock_timeout: float, create: bool, old_house_rules: migrations.Remembered) -> None:
        self.path = path
        self.fault: UnusableCampaignError | None = None  # Why the file is unusable, once that has been found.
        self.rollback_count = 0  # When this rises, anything read earlier may have been rolled back.
        # If there are backups, a missing or empty file is a loss to report, not a new campaign.
        self._backed_up = bool(backups_of(path))
        self._create = create and not self._backed_up
        with self._explaining_errors():
            if self._create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.is_file():
                raise self._unusable("it has been moved or deleted")
            self._connection = sqlite3.connect(path, timeout=lock_timeout, isolation_level=None)
            try:
                self._prepare(lock_timeout, old_house_rules)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run one SQL statement, and return all its rows. Any failure is raised as a StorageError."""
        with self._explaining_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        """Return the first column of a query's first row, or None if it has no rows."""
        rows = self.run(sql, parameters)
        if rows:
            return rows[0][0]
        return None

    def decode(self, decoder: msgspec.json.Decoder[T], stored: str) -> T:
        """Decode a column's JSON. If that fails, the file is damaged and is marked as unusable."""
        try:
            return decoder.decode(stored)
        except (msgspec.DecodeError, TypeError) as error:
            raise self._unusable(_DAMAGED) from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Make every read in the block see the campaign as it was at the first."""
        self.run("SAVEPOINT reading")
        try:
            yield
        finally:
            if self._connection.in_transaction:  # An error may have rolled back, which also ends the savepoint.
                self.run("RELEASE reading")

    @contextmanager
    def writing(self, synced: bool = True) -> Iterator[None]:
        """Make the block a transaction, which is on the disk when the outermost block ends.

        One that is not ``synced`` does not wait for the disk: it survives a kill, but perhaps not a power cut.
        """
        if self._connection.in_transaction:  # A nested block is part of the outer block's transaction.
            yield
            return
        with self._transaction(synced):
            # A newer version may have migrated the file since this connection was opened.
            files_format = self.value("PRAGMA user_version")
            if files_format != _current_format():
                raise self._unusable(_NEWER)
            yield

    @contextmanager
    def _transaction(self, synced: bool) -> Iterator[None]:
        """Commit the block's writes together or not at all. If ``synced``, wait until they are on the disk."""
        if self.fault:
            raise self.fault
        if synced:
            self.run("PRAGMA synchronous = FULL")
        else:
            self.run("PRAGMA synchronous = NORMAL")
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self.rollback_count += 1
            self._connection.rollback()
            raise

    def back_up(self, label: str, abandoned: Callable[[], bool] = lambda: False) -> None:
        """Make a backup with ``label`` in its name, and delete old ones. It stops if ``abandoned`` returns True."""
        with self._explaining_errors():
            back_up(self.path, label, abandoned)

    def copy_to(self, target: Path, abandoned: Callable[[], bool]) -> None:
        """Write a copy of the campaign.

        It refuses to replace an open campaign, because SQLite would apply that campaign's write-ahead log to the copy.
        """
        write_ahead_log = target.with_name(f"{target.name}-wal")  # SQLite keeps this file while a campaign is open.
        if write_ahead_log.exists():
            raise StorageError(f"{target} is a campaign that is open, or was not closed. Choose another name.")
        with self._explaining_errors():
            copy_campaign(self.path, target, abandoned)

    def _prepare(self, lock_timeout: float, old_house_rules: migrations.Remembered) -> None:
        """Check the file for damage if it is small, make its writes safe, and bring it up to the current format."""
        # On macOS, a plain sync leaves the data in the drive's own cache. Elsewhere this does nothing.
        self.run("PRAGMA fullfsync = ON")
        version = self._version()
        worth_checking = version != _NEW_FILE and self.path.stat().st_size <= _MOST_BYTES_TO_CHECK
        if worth_checking and self.value("PRAGMA quick_check(1)") != "ok":
            raise self._unusable(_DAMAGED)
        self._use_write_ahead_log(lock_timeout)
        if version == _NEW_FILE:
            self._migrate(old_house_rules={})  # A new campaign takes nothing from old settings.
        elif version < _current_format():
            self._migrate(old_house_rules)

    def _migrate(self, old_house_rules: migrations.Remembered) -> None:
        """Back the file up, and convert it to the newest format in one transaction."""
        with self._transaction(synced=True):
            # Asked again under the lock: another process may have got here first.
            version = self._version()
            backup = None
            is_older_campaign = _NEW_FILE < version < _current_format()
            if is_older_campaign:
                backup = back_up_before_converting(self.path, version)
            for step in migrations.MIGRATIONS[version:]:
                try:
                    step(self._connection, old_house_rules)
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    # The stored JSON is not laid out as its format says.
                    raise self._unusable(_DAMAGED) from error
            self.run(f"PRAGMA user_version = {_current_format()}")
        if backup:
            keep_for_good(backup)

    def _version(self) -> int:
        """Return the file's format version, or _NEW_FILE. Refuses a file that is not ours to write to."""
        # SQLite keeps two numbers for an app's own use: one marks the file as ours, and the other is its version.
        ((application_id, version, table_count),) = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        is_blank = not (application_id or version or table_count)
        is_ours = application_id == migrations.APPLICATION_ID
        if not is_ours and not is_blank:
            raise self._unusable(_FOREIGN)
        if version == _NEW_FILE and not self._create:
            raise self._not_a_campaign()
        if version > _current_format():
            raise self._unusable(_NEWER)
        return int(version)

    def _use_write_ahead_log(self, lock_timeout: float) -> None:
        """Switch to a write-ahead log. SQLite does not wait for this particular lock by itself, so this does."""
        deadline = time.monotonic() + lock_timeout
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                is_locked = error.sqlite_errorcode & _PRIMARY_CODE_MASK == sqlite3.SQLITE_BUSY
                if not is_locked or time.monotonic() > deadline:
                    raise
                time.sleep(_LOCK_RETRY_SECONDS)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        """Turn any error of SQLite's or the system's into a StorageError that names the cause."""
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK
            if code == sqlite3.SQLITE_CORRUPT:
                raise self._unusable(_DAMAGED) from error
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_campaign() from error
            raise StorageError(f"Cannot use {self.path}: {_CAUSES.get(code, error)}.") from error
        except OSError as error:
            raise StorageError(f"Cannot use {self.path}: {str(error.strerror).lower()}.") from error

    def _not_a_campaign(self) -> UnusableCampaignError:
        """Return the error for a file with no campaign in it. A file with backups once held one, so it is damaged."""
        if self._backed_up:
            return self._unusable(_DAMAGED)
        return self._unusable(_FOREIGN)

    def _unusable(self, cause: str) -> UnusableCampaignError:
        """Mark the file as unusable, which stops all further writes, and return the error to raise."""
        backed_up = bool(backups_of(self.path))
        backups = "It has no backups."
        if backed_up:
            backups = f"Its backups are in {backups_folder(self.path)}."
        self.fault = UnusableCampaignError(f"Cannot use {self.path}: {cause}. {backups}", self.path, backed_up)
        return self.fault
