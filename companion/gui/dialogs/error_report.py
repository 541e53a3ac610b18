"""An unexpected error is logged and owned up to, and the evening goes on."""

import logging
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from companion.errors import StorageError
from companion.gui.dialogs.frame import show_message
from companion.storage.files import make_folder

_MOST_LOG_BYTES = 500_000


class ErrorReporter(QObject):
    """Takes over the process's exception hooks. Libraries' own error reports reach the same file."""

    _happened = Signal()

    def __init__(self, window: QWidget, folder: Path) -> None:
        super().__init__(window)
        self._window, self._path = window, folder / "errors.log"
        self._telling = False
        self.handler = RotatingFileHandler(
            self._path, maxBytes=_MOST_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True
        )
        self.handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        logging.getLogger().addHandler(self.handler)
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda caught: self._catch(caught.exc_type, caught.exc_value, caught.exc_traceback)

    def _catch(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        with suppress(OSError, StorageError):
            make_folder(self._path.parent)
            logging.getLogger("companion").error("Unexpected error", exc_info=(kind, error or kind(), trace))
        self._happened.emit()

    def _tell(self) -> None:
        """One dialog at a time, even for an error that comes with every repaint."""
        if not self._telling:
            self._telling = True
            words = "Sorry, that did not work. Every roll that you have seen is saved, and you can carry on."
            dialog = show_message(self._window, "Something went wrong", f"{words}\n\nThe details are in {self._path}.")
            dialog.finished.connect(self._told)

    def _told(self) -> None:
        self._telling = False
