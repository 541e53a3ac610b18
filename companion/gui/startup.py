"""Builds the application and runs it."""

import gc
import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from companion.gameplay.players.seats import Serve
from companion.gui.context import Context
from companion.gui.dialogs.error_report import ErrorReporter
from companion.gui.window import Window
from companion.storage.error_log import ErrorLog
from companion.storage.files import data_folder

_GARBAGE_CHECK_MS = 2000
# Older objects are many, and are seldom garbage, so only one collection in this many goes through them.
_MIDDLE_GENERATION_EVERY = 10
_ALL_GENERATIONS_EVERY = 100


def run(serve: Serve, share_at: tuple[str, int] | None, log: ErrorLog, fail: Callable[[str], int]) -> int:
    """Open the window, and return the exit code once it is closed.

    ``serve`` starts the server for phones. ``share_at`` is a host and port at which to start it straight away.
    If Qt finds no display, ``fail`` is given the cause, and returns the code to exit with.
    """
    application = _application(fail)
    application.setApplicationName("Table Companion")
    application.setDesktopFileName("table-companion")
    garbage_timer = start_collecting()
    window = Window(Context(data_folder(), serve))
    ErrorReporter(window, log)  # It installs itself as the exception hook, and the window keeps it alive.
    window.show()
    if share_at:
        window.phones.share(*share_at)
    code = application.exec()
    garbage_timer.stop()
    return code


class _GarbageTimer(QTimer):
    """Collects garbage at each tick, if enough objects have been made since the last collection.

    It counts its own collections to know when older objects are due. Python's counts would not do, as on 3.14.0 to
    3.14.4 they never call for a full collection.
    """

    def __init__(self) -> None:
        super().__init__()
        self._collections = 0
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        new_objects = gc.get_count()[0]
        usual_threshold = gc.get_threshold()[0]  # Python itself would collect above this many.
        if new_objects <= usual_threshold:
            return
        self._collections += 1
        if self._collections % _ALL_GENERATIONS_EVERY == 0:
            gc.collect()
        elif self._collections % _MIDDLE_GENERATION_EVERY == 0:
            gc.collect(generation=1)
        else:
            gc.collect(generation=0)


def start_collecting() -> QTimer:
    """Collect garbage on the GUI thread only, as Qt objects must not be destroyed by a worker."""
    gc.disable()
    # What has been imported stays for good, and going through it all would pause the window for a quarter of a second.
    gc.freeze()
    timer = _GarbageTimer()
    timer.start(_GARBAGE_CHECK_MS)
    return timer


def _application(fail: Callable[[str], int]) -> QApplication:
    """Return Qt's application. If there is no display to reach, report that with ``fail`` and exit."""

    def leave_before_qt_aborts(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            os._exit(fail("The display does not answer."))

    previous = qInstallMessageHandler(leave_before_qt_aborts)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)
    return application
