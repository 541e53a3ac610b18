"""Builds the application and runs it."""

import gc
import os
import sys
from collections.abc import Callable

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from companion.gameplay.players.seats import Serve
from companion.gui.context import Context
from companion.gui.dialogs.error_report import ErrorReporter
from companion.gui.window import Window
from companion.storage.error_log import ErrorLog
from companion.storage.files import data_folder


def run(serve: Serve, share_at: tuple[str, int] | None, log: ErrorLog, fail: Callable[[str], int]) -> int:
    """Open the window, and return the exit code once it is closed.

    ``serve`` starts the server for phones. ``share_at`` is a host and port at which to start it straight away.
    If Qt finds no display, ``fail`` is given the cause, and returns the code to exit with.
    """
    application = _application(fail)
    application.setApplicationName("Table Companion")
    application.setDesktopFileName("table-companion")
    collector = start_collecting()
    window = Window(Context(data_folder(), serve))
    ErrorReporter(window, log)
    window.show()
    if share_at:
        window.phones.share(*share_at)
    code = application.exec()
    collector.timer.stop()
    return code


def start_collecting() -> GarbageCollector:
    """Collect garbage on the GUI thread only, as Qt objects must not be destroyed by a worker."""
    # What has been imported stays for good, and going through it all would pause the window for a quarter of a second.
    gc.freeze()
    return GarbageCollector(interval=2)


def _application(fail: Callable[[str], int]) -> QApplication:
    """Return Qt's application. If there is no display to reach, report that with ``fail`` and exit."""

    def leave_before_qt_aborts(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            os._exit(fail("The display does not answer."))

    previous = qInstallMessageHandler(leave_before_qt_aborts)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)
    return application
