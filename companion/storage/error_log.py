"""The log of unexpected errors, for a bug report."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from companion.errors import StorageError
from companion.storage.files import make_folder

_MOST_BYTES = 500_000


class ErrorLog:
    """The file errors.log. Once this exists, libraries' own error reports reach it too."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "errors.log"
        self.handler = RotatingFileHandler(self.path, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)
        self.handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        logging.getLogger().addHandler(self.handler)

    def write(self, message: str, error: BaseException | None) -> None:
        """Add an error to the log. If that fails nothing is done, as there is nowhere left to say so."""
        with suppress(OSError, StorageError):
            make_folder(self.path.parent)
            logging.getLogger("companion").error("%s", message, exc_info=error)
