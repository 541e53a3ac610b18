"""Says why the window could not open. It uses no Qt, which may be what failed."""

import ctypes
import os
import shutil
import subprocess
import sys

from companion.storage.error_log import ErrorLog
from companion.system_libraries import advice, install_commands, missing_libraries

_TITLE = "Table Companion"
_ERROR_ICON = 0x10
# The first of these that the system has shows the message, which is added as a last argument.
_ALERTS = (
    ("osascript", "-e", "on run argv", "-e", f'display alert "{_TITLE}" message (item 1 of argv)', "-e", "end run"),
    ("zenity", "--error", "--no-markup", f"--title={_TITLE}", "--text"),
    ("kdialog", "--title", _TITLE, "--error"),
)


def report_start_failure(log: ErrorLog, cause: str, error: BaseException | None = None) -> None:
    """Log why the window did not open, and print it. If nobody would see that, show it in a box too."""
    message = f"Table Companion cannot open its window. {_advice_on_missing_libraries() or cause}"
    log.write(message, error)
    message += f"\nThis is also in {log.path}. The command line needs no window: table-companion --help"
    if sys.stderr:
        print(message, file=sys.stderr, flush=True)
    printed_to_a_terminal = sys.stderr and sys.stderr.isatty()
    if not printed_to_a_terminal:
        _alert(message)


def _advice_on_missing_libraries() -> str:
    """Return advice on installing what Qt lacks to reach a Linux display; empty if that is not the trouble."""
    if sys.platform != "linux":
        return ""
    if os.environ.get("DISPLAY"):
        platform = "xcb"  # Qt's name for X11.
    elif os.environ.get("WAYLAND_DISPLAY"):
        platform = "wayland"
    else:
        return ""
    libraries = missing_libraries(platform)
    if libraries:
        return advice(f"Qt needs {', '.join(libraries)}.", install_commands(libraries))
    return ""


def _alert(message: str) -> None:
    """Show a message in one of the system's own boxes, if it has any."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, _TITLE, _ERROR_ICON)
    else:
        for program, *arguments in _ALERTS:
            if shutil.which(program):
                subprocess.Popen([program, *arguments, message])
                return
