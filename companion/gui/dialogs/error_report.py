"""An unexpected error is logged and owned up to, and the evening goes on."""

import sys
import threading

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from companion.gui.widgets.dialog import show_message
from companion.storage.error_log import ErrorLog


class ErrorReporter(QObject):
    """Takes over the process's exception hooks."""

    _happened = Signal()

    def __init__(self, window: QWidget, log: ErrorLog) -> None:
        super().__init__(window)
        self._window = window
        self._log = log
        self._dialog_is_open = False
        self._happened.connect(self._apologise, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda _kind, error, _trace: self._catch(error)
        threading.excepthook = lambda caught: self._catch(caught.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        """Log an error from any thread, and have the window's thread tell the user."""
        self._log.write("Unexpected error", error)
        self._happened.emit()

    def _apologise(self) -> None:
        """Tell the user that something went wrong. Only one dialog is open at a time, as an error may keep coming."""
        if not self._dialog_is_open:
            self._dialog_is_open = True
            words = "Sorry, that did not work. Every roll that you have seen is saved, and you can carry on."
            dialog = show_message(
                self._window, "Something went wrong", f"{words}\n\nThe details are in {self._log.path}."
            )
            dialog.finished.connect(self._note_dialog_closed)

    def _note_dialog_closed(self) -> None:
        self._dialog_is_open = False
