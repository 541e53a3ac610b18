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
        self._telling = False
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda _kind, error, _trace: self._catch(error)
        threading.excepthook = lambda caught: self._catch(caught.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        self._log.write("Unexpected error", error)
        self._happened.emit()

    def _tell(self) -> None:
        """Own up to an error. There is one dialog at a time, even for an error that comes with every repaint."""
        if not self._telling:
            self._telling = True
            words = "Sorry, that did not work. Every roll that you have seen is saved, and you can carry on."
            dialog = show_message(
                self._window, "Something went wrong", f"{words}\n\nThe details are in {self._log.path}."
            )
            dialog.finished.connect(self._told)

    def _told(self) -> None:
        self._telling = False
