"""The user-data folder, and writing files without ever leaving half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise StorageError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
