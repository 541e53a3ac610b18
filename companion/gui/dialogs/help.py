"""The Help menu’s dialogs."""

from collections.abc import Iterable

from PySide6.QtWidgets import QGridLayout, QWidget

from companion.engine.game import Game
from companion.gui.keys import all_keys
from companion.gui.widgets.basic import label
from companion.gui.widgets.dialog import Dialog, show_message

_ABOUT = """Exact odds before you roll.

The Power Roll and Draw Steel are by MCDM Productions. Runepunk is by the author of the blog Domains of the Chosen. \
Badass Kung Fu Demigods is by the author of its design journal.

Table Companion is independent of them all, and holds none of their text, art or logos.

Built with Qt for Python (LGPL 3) and pyqtgraph. Set in Inter (SIL Open Font License)."""


def show_about(parent: QWidget) -> None:
    show_message(parent, "About Table Companion", _ABOUT)


def show_keys(parent: QWidget, games: Iterable[Game], move_word: str) -> None:
    """Show every key and what it does, in two columns."""
    keys = all_keys(games, move_word)
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(4)
    lines_per_side = (len(keys) + 1) // 2
    for index, (key, words) in enumerate(keys):
        side, line = divmod(index, lines_per_side)  # The left side is 0, and the right 1.
        key_column = side * 2  # Each side has a column of keys and a column of words.
        grid.addWidget(label(key, "heading"), line, key_column)
        grid.addWidget(label(words), line, key_column + 1)
    dialog = Dialog(parent, "Keys")
    dialog.fill(grid)
    dialog.open()
