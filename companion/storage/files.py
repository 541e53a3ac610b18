"""The user-data folder, and writing files without ever leaving half of one."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from companion.errors import StorageError


def data_folder() -> Path:
    chosen = os.environ.get("COMPANION_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("table-companion", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of ``path`` only if the block completes."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        make_folder(path.parent)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise StorageError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Could not make {folder}: {error.strerror}.") from error
    return folder


def unused_path(folder: Path, name: str, suffix: str, taken: Callable[[Path], bool] = lambda _: False) -> Path:
    """A file name like ``name`` that any system accepts, and that is not taken."""
    stem = re.sub(r"[^\w -]", "", name)[:40].strip() or "Untitled"
    if re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]", stem, re.IGNORECASE):
        stem += "_"  # Windows keeps these names for devices.
    paths = (folder / f"{stem}{f' {number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists() and not taken(path))
