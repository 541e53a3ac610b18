"""The user-data folder, and writing files without ever leaving half of one."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from platformdirs import user_data_path

from companion.errors import StorageError
from companion.words import free_name

# A virus scanner, an indexer or another of our windows holds a file only for a moment.
_RETRY_SECONDS = (0.01, 0.03, 0.1)
_SYNCED = re.compile(r"(OneDrive|Dropbox|Google ?Drive|My Drive|iCloud ?Drive|Nextcloud|ownCloud|pCloud ?Drive)\b.*")

MOST_STEM = 40  # The characters of a name that go into its file's name.


def data_folder() -> Path:
    """Return the folder of the user's campaigns and settings: COMPANION_DATA_DIR if set, or the system's usual one."""
    chosen = os.environ.get("COMPANION_DATA_DIR")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path("table-companion", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of ``path`` only if the block completes."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        make_folder(path.parent)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        _replace(path, scratch)
    except OSError as error:
        raise StorageError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _replace(path: Path, scratch: Path) -> None:
    """Put the scratch file in place, trying a few times: Windows will not replace a file that is open."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(seconds)
    try:  # The last try, whose failure is reported.
        scratch.replace(path)
    except PermissionError as error:
        cause = "another program has it open, or it is read-only. Close it there, and try again"
        raise StorageError(f"Could not write {path}: {cause}.") from error


def write_file(path: Path, data: bytes) -> None:
    """Write a whole file. If that fails, whatever was at ``path`` stays as it was, and StorageError is raised."""
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def make_folder(folder: Path) -> Path:
    """Make a folder and its parents if they are missing, and return it. Raises StorageError if that fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Could not make {folder}: {error.strerror}.") from error
    return folder


def syncing_service(path: PurePath) -> str:
    """Return the service that seems to sync a file, such as "Dropbox", going by its folders' names; or "" if none."""
    if path.drive.startswith("\\\\"):  # As in \\server\share on Windows.
        return "a network share"
    if "Mobile Documents" in path.parts:  # The real name of iCloud Drive's folder on macOS.
        return "iCloud Drive"
    for folder_name in path.parent.parts:
        if match := _SYNCED.fullmatch(folder_name):
            return match[1]  # The service's name alone, such as "OneDrive" of "OneDrive - Personal".
    return ""


def unused_path(folder: Path, name: str, suffix: str, taken: Callable[[Path], bool] = lambda _: False) -> Path:
    """Return a path in ``folder`` for a new file, with a name like ``name`` that any operating system accepts.

    The name gets a number if the file exists, or if ``taken`` returns True for its path.
    """
    without_punctuation = re.sub(r"[^\w -]", "", name)
    stem = without_punctuation[:MOST_STEM].strip() or "Untitled"
    if re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]", stem, re.IGNORECASE):
        stem += "_"  # Windows keeps these names for devices.

    def is_taken(file_stem: str) -> bool:
        path = folder / f"{file_stem}{suffix}"
        return path.exists() or taken(path)

    free_stem = free_name(stem, is_taken)
    return folder / f"{free_stem}{suffix}"
