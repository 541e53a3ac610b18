"""Commands on homebrew games."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.gui.context import Context
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.storage.files import make_folder
from companion.storage.homebrew_folder import examples


def new_homebrew(parent: QWidget, context: Context) -> None:
    """Ask for a new game's name and the example to start from, and then create its file."""
    name = named(QLineEdit(placeholderText="Name"), "Name")
    example = named(ComboBox(), "Start from")
    # The box shows each example's title, and its data is the text of the example's file.
    example.set_options({text: title for title, text in examples().items()})
    dialog = Dialog(parent, "New homebrew")
    dialog.fill(
        name,
        label("Start from", "heading"),
        example,
        accept="Create",
        submit=lambda: add_homebrew(context, name.text(), example.currentData()),
    )
    dialog.open()


def add_homebrew(context: Context, name: str, text: str) -> None:
    """Save a new game's file, and open its tab if the file reads as a game."""
    path = context.games.homebrews.add(name, text)
    context.games.refresh()
    if game := context.games.homebrews.game_in(path):
        context.selection.choose(lambda now: now.with_game(game.id))
        context.notice.tell(
            f"Saved {path}. The tab updates whenever you save that file.", "Edit the file", lambda: _open(path)
        )


def open_homebrew_folder(context: Context) -> None:
    with context.notice.showing_errors():
        _open(make_folder(context.games.homebrews.folder))


def _open(path: Path) -> None:
    """Open a file or a folder in the system's own program for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
