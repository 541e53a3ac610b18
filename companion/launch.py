"""Chooses a front. The window is imported only when it is wanted, so the command line never loads Qt."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments:
        from companion.cli.commands import run

        return run(arguments)

    from companion.gui.app import open_window

    return open_window()
