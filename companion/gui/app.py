"""Starts the window, or says why it cannot start."""

import builtins
import gc
import importlib
import os
import signal
import sys

from companion.gameplay.players.seats import Serve
from companion.storage.error_log import ErrorLog
from companion.storage.files import data_folder


def open_window(serve: Serve, share_at: tuple[str, int] | None) -> int:
    """Run until the window is closed, and return the exit code.

    ``serve`` starts the server for phones. ``share_at`` is a host and port at which to start it straight away.
    """
    log = ErrorLog(data_folder())

    def fail(cause: str, error: Exception | None = None) -> int:
        """Say why the window did not open, and return the exit code for a failure."""
        from companion.gui.start_failure import report_start_failure

        report_start_failure(log, cause, error)
        return 1

    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not has_display:
        return fail("There is no display. Start it from a desktop session.")
    # From here on garbage is collected by a timer (see startup), and imports are quicker without it.
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or Ctrl+C in the terminal would be lost in Qt's event loop.
    try:
        _load_qt()
        from companion.gui.startup import run

        return run(serve, share_at, log, fail)
    except ImportError as error:
        return fail(f"A library is missing ({error}).", error)
    except Exception as error:
        return fail(f"Something unexpected went wrong ({error!r}).", error)


def _load_qt() -> None:
    """Load PySide6 before pyqtgraph, which would otherwise prefer any PyQt that it finds."""
    plain_import = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    # PySide6 has replaced the import function with one that searches each module's source for "from __feature__".
    # No module here has that line, and the search slows the start.
    builtins.__import__ = plain_import
