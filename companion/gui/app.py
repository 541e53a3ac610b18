"""Starts the window, or says why it cannot start."""

import gc
import os
import signal
import sys

from companion.gameplay.seats import Serve

_NO_DISPLAY = (
    "Table Companion cannot open its window: {}.\n"
    "Start it from a desktop session, or use the command line: table-companion --help"
)


def open_window(serve: Serve, share_at: tuple[str, int] | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print(_NO_DISPLAY.format("there is no display"), file=sys.stderr)
        return 1
    # From here on garbage is collected by a timer (see startup), and imports are quicker without it.
    gc.disable()
    try:
        from companion.gui.startup import run
    except ImportError as error:
        print(_NO_DISPLAY.format(f"a library is missing ({error})"), file=sys.stderr)
        return 1
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(serve, share_at, _NO_DISPLAY)
