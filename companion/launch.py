"""Starts the window or the command line. Each is imported only when wanted, so the command line never loads Qt."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.gameplay.players.seats import Lobby, Server


def main(arguments: Sequence[str] | None = None) -> int:
    """Open the window, or run the command that the arguments name. Return the exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
    if not arguments:
        return _open_window(share_at=None)

    from companion.cli.commands import run

    return run(arguments, _open_window)


def serve(lobby: Lobby, host: str, port: int) -> Server:
    """Start the server for players' phones. The window is handed this function, as it may not import ``web``."""
    from companion.web.server import PhoneServer

    return PhoneServer(lobby, host, port)


def _open_window(share_at: tuple[str, int] | None) -> int:
    """Run the window, and return the exit status. ``share_at`` is a host and a port at which to serve phones."""
    from companion.gui.app import open_window

    return open_window(serve, share_at)
