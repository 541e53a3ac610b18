"""Copies of a campaign: where they are kept, how one is made, and which are deleted."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from urllib.parse import quote

from companion.storage.files import replacing

_NEWEST_KEPT = 3
_DAYS_KEPT = 5
_AUTOMATIC = "auto"  # This word is in the name of each automatic backup.
_UNCONVERTED = " unconverted"  # This ends the name of a backup made for a conversion, until that succeeds.
_STEPS_BETWEEN_CHECKS = 10_000
_SECONDS_IN_A_DAY = 86_400


def backups_folder(campaign: Path) -> Path:
    """Return the folder for the backups of the campaign file at this path. Each campaign has its own."""
    return campaign.parent / "backups" / campaign.name


def backups_of(campaign: Path) -> list[Path]:
    """Return a campaign's backups, newest first."""
    with suppress(OSError):
        # A backup's name starts with its date and time, so the names sort by age.
        return sorted(backups_folder(campaign).glob("[0-9]*.sqlite"), reverse=True)
    return []


def automatic_label(state: str) -> str:
    """Return the label of an automatic backup. ``state`` is any text that changes whenever the campaign does."""
    return f"{_AUTOMATIC} {state}"


def back_up(campaign: Path, label: str, abandoned: Callable[[], bool]) -> Path:
    """Make a backup, delete old ones, and return the new one's path. The copy stops if ``abandoned`` returns True."""
    date_and_time = f"{datetime.now(UTC):%Y-%m-%d %H%M%S.%f}"
    target = backups_folder(campaign) / f"{date_and_time} {label}.sqlite"
    copy_campaign(campaign, target, abandoned)
    _delete_old_backups(campaign)
    return target


def back_up_before_converting(campaign: Path, version: int) -> Path:
    """Back up a campaign that is about to be converted from format ``version``, and return the backup's path.

    The backup takes the place of any that an earlier, failed conversion made.
    """
    from_failures = [path for path in backups_of(campaign) if path.stem.endswith(_UNCONVERTED)]
    backup = back_up(campaign, f"format {version}{_UNCONVERTED}", abandoned=lambda: False)
    for path in from_failures:
        path.unlink(missing_ok=True)
    return backup


def keep_for_good(backup: Path) -> None:
    """Rename the backup from before a conversion that has succeeded, so that no later conversion deletes it."""
    lasting_stem = backup.stem.removesuffix(_UNCONVERTED)
    backup.rename(backup.with_stem(lasting_stem))


def copy_campaign(campaign: Path, target: Path, abandoned: Callable[[], bool]) -> None:
    """Copy a campaign to ``target``, as a single file. The copy stops with an error if ``abandoned`` returns True.

    Copying reads every row, so it fails on a damaged campaign. A damaged backup therefore never replaces a sound one.
    """
    with replacing(target) as scratch, closing(sqlite3.connect(read_only_uri(campaign.absolute()), uri=True)) as source:
        source.set_progress_handler(abandoned, _STEPS_BETWEEN_CHECKS)
        # The copy is written with this connection's settings. On macOS, a plain sync leaves it in the drive's cache.
        source.execute("PRAGMA fullfsync = ON")
        source.execute("VACUUM INTO ?", (os.fspath(scratch),))


def read_only_uri(path: PurePath) -> str:
    """Return the URI with which SQLite opens a file read-only.

    SQLite refuses a URI that names another host, so the server of a network share stays in the path:
    //server/share/x becomes file:////server/share/x?mode=ro.
    """
    path_bytes = os.fsencode(path.as_posix().removeprefix("/"))
    quoted_path = quote(path_bytes, safe="/:")
    return f"file:///{quoted_path}?mode=ro"


def _delete_old_backups(campaign: Path) -> None:
    """Delete a campaign's old backups, and any that a crash left half written."""
    surplus = _surplus_backups(campaign)
    with suppress(OSError):
        for path in [*surplus, *_unfinished_backups(campaign)]:
            path.unlink(missing_ok=True)


def _surplus_backups(campaign: Path) -> set[Path]:
    """Return the automatic backups that are neither among the newest few, nor the last of a recent day.

    A backup that was made before converting the campaign is not automatic, and so is never surplus.
    """
    automatic = [path for path in backups_of(campaign) if f" {_AUTOMATIC} " in path.name]  # Newest first.
    last_of_day = {}
    for path in reversed(automatic):  # Oldest first, so that each day ends up with its last backup.
        day, _, _ = path.name.partition(" ")
        last_of_day[day] = path
    last_of_recent_days = list(last_of_day.values())[-_DAYS_KEPT:]
    kept = {*automatic[:_NEWEST_KEPT], *last_of_recent_days}
    return set(automatic) - kept


def _unfinished_backups(campaign: Path) -> list[Path]:
    """Return the half-written backups that a crash left behind.

    A backup is a .part file while it is being written, so only those that are over a day old count.
    """
    day_ago = datetime.now(UTC).timestamp() - _SECONDS_IN_A_DAY
    return [path for path in backups_folder(campaign).glob(".*.part") if path.stat().st_mtime < day_ago]
