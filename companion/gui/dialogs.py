"""The frame that every dialog shares, and the simplest dialogs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from companion.gui.keys import KEYS, UNBOUND
from companion.gui.widgets import GUTTER, STRETCH, Item, button, column, label, row

_ABOUT = """Exact odds before you roll.

The Power Roll and Draw Steel are by MCDM Productions. Runepunk is by the author of the blog Domains of the Chosen. \
Badass Kung Fu Demigods is by the author of its design journal.

Table Companion is independent of them all, and holds none of their text, art or logos.

Built with Qt for Python (LGPL 3) and pyqtgraph. Set in Inter (SIL Open Font License)."""


class Dialog(QDialog):
    """Open it with ``open``, never ``exec``: the table goes on behind it. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def fill(self, *items: Item, accept: str = "", extra: tuple[Item, ...] = (), grow: Item = None) -> None:
        """With no ``accept``, the dialog only has Close."""
        self.confirm = button(accept or "Close", self.accept, "primary")
        self.confirm.setDefault(True)
        cancel = [button("Cancel", self.reject)] if accept else []
        buttons = row(*extra, STRETCH, *cancel, self.confirm)
        layout = column(label(self.windowTitle(), "title"), *items, buttons, gap=GUTTER, grow=grow)
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)


def show_message(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title)
    message = label(text, wrap=True)
    message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    message.setMinimumWidth(460)
    dialog.fill(message)
    dialog.open()


def show_about(parent: QWidget) -> None:
    show_message(parent, "About Table Companion", _ABOUT)


def show_keys(parent: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [*UNBOUND, *((QKeySequence(key).toString(native), words) for key, words in KEYS.values())]
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(4)
    for index, (key, words) in enumerate(keys):
        grid.addWidget(label(key, "heading"), index, 0)
        grid.addWidget(label(words), index, 1)
    dialog = Dialog(parent, "Keys")
    dialog.fill(grid)
    dialog.open()
