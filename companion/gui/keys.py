"""Every key, in one place. The window binds them by name, and menus and Help show them."""

import sys
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from companion.engine.game import Game
from companion.words import listed

PEEK = Qt.Key.Key_F9
FULL_SCREEN = "F11"
_REVEAL = "Shift+F9"
_MONSTERS = "Ctrl+M"
if sys.platform == "darwin":
    # On a Mac, Qt makes Ctrl the Command key, and Meta the Control key. F9, F11 and Command-M are the system's there.
    PEEK = Qt.Key.Key_K
    FULL_SCREEN = "Ctrl+Meta+F"
    _REVEAL = "Shift+K"
    _MONSTERS = "Ctrl+B"
# The keys that take a digit in place of {}. They choose a tab, who rolls, and what move they roll.
DIGIT_SHORTCUTS = {"tab": "Ctrl+{}", "who": "{}", "what": "Alt+{}"}
# Each command's keys, and what Help says that they do, by the command's name.
KEYS = {
    "roll": ("Ctrl+R", "Roll"),
    "repeat": ("R", "Repeat the last roll"),
    "real_dice": ("D", "Enter real dice"),
    "secret": ("S", "Make the next roll secret"),
    "reveal": (_REVEAL, "Reveal a secret roll"),
    "reroll": ("Ctrl+Shift+R", "Re-roll, where the rules allow it"),
    "amend": ("A", "Amend the roll that is shown"),
    "apply": ("P", "Apply the roll’s damage and conditions"),
    "turn": ("F", "Start a fight, and then start or end a turn"),
    "void": ("V", "Void the roll, or bring it back"),
    "note": ("N", "Write a note on the roll"),
    "copy_roll": ("Ctrl+C", "Copy the roll as text"),
    "restore": ("Ctrl+L", "Set the roll up again"),
    "copy_odds": ("Ctrl+Shift+C", "Copy the odds as text"),
    "add_character": ("Ctrl+N", "Add a character"),
    "save_roll": ("Ctrl+S", "Save this roll as a {move}"),
    "sheet": ("Ctrl+E", "Edit the sheet"),
    "monsters": (_MONSTERS, "Bring monsters to the table"),
    "wounds": ("W", "Deal damage, heal, or change conditions"),
    "compare": ("Ctrl+K", "Go to the {move}s, to compare them"),
    "targets": ("T", "Go to the targets; Space chooses one"),
    "undo": ("Ctrl+Z", "Undo the last change to the table"),
    "redo": ("Ctrl+Shift+Z", "Redo the change"),
    "search": ("Ctrl+F", "Search the history"),
    "invite": ("Ctrl+I", "Invite players’ phones"),
    "call": ("C", "Call for this roll on a phone"),
    "call_several": ("Shift+C", "Call for this roll on several phones"),
    "open": ("Ctrl+O", "Open a campaign"),
    "display": ("Ctrl+P", "Open the player display"),
    "larger": ("Ctrl+=", "Larger text"),
    "smaller": ("Ctrl+-", "Smaller text"),
    "theme": ("Ctrl+T", "Dark or light theme"),
    "guide": ("Shift+F1", "Open the guide"),
    "keys": ("F1", "Show this list"),
    "quit": ("Ctrl+Q", "Quit"),
}


def shortcut_text(keys: str | Qt.Key) -> str:
    """Return keys as this system writes them, such as ⌘R on a Mac."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def key_for(command: str) -> str:
    """Return the keys of a command in ``KEYS`` as this system writes them. For "roll", that is Ctrl+R or ⌘R."""
    keys, _ = KEYS[command]
    return shortcut_text(keys)


def all_keys(games: Iterable[Game], move_word: str) -> list[tuple[str, str]]:
    """Return every key as this system writes it, with what it does.

    ``move_word`` is what the selected game calls a move, such as "skill".
    """
    numbered = {}  # Each is a series, such as "Alt+1, Alt+2, …".
    for name, keys in DIGIT_SHORTCUTS.items():
        numbered[name] = f"{shortcut_text(keys.format(1))}, {shortcut_text(keys.format(2))}, …"
    commands = [(shortcut_text(keys), words.format(move=move_word)) for keys, words in KEYS.values()]
    return [
        (numbered["tab"], "Choose a tab"),
        (numbered["who"], "Choose who rolls, from the top"),
        (numbered["what"], f"Choose a {move_word}, from the top"),
        *_keys_of_controls(games),
        (f"Hold {shortcut_text(PEEK)}", "Peek at a secret roll"),
        ("Tab, Space, arrows", "Go to a control, press it, change it"),
        ("Esc", "Leave a text field, so that the letter keys work"),
        *commands,
        (shortcut_text(FULL_SCREEN), "On the player display: full screen"),
    ]


def _keys_of_controls(games: Iterable[Game]) -> list[tuple[str, str]]:
    """Return a row of help for each letter that steps through a control: the letter, and the controls that have it."""
    labels_by_key: dict[str, list[str]] = {}
    for game in games:
        for control in game.controls:
            if control.hotkey:
                labels = labels_by_key.setdefault(control.hotkey, [])
                if control.label not in labels:
                    labels.append(control.label)
    return [(key, f"{listed(labels, 'or')}; Shift goes back") for key, labels in labels_by_key.items()]


def add_command(menu: QMenu, text: str, chosen: Callable[[], object], key: str = "") -> QAction:
    """Add an item to a menu, which calls ``chosen`` when it is picked.

    ``key`` is a name in ``KEYS``, such as "roll", whose keys are shown beside the item. They are only shown: the
    window binds them, so that they work with every menu shut.
    """
    if key:
        text += f"\t{key_for(key)}"
    action = menu.addAction(text)
    action.setMenuRole(QAction.MenuRole.NoRole)  # Or macOS would move one such as About each time that it is added.
    action.triggered.connect(lambda: chosen())  # Qt would pass whether it is ticked.
    return action


def tick(action: QAction, on: bool) -> None:
    """Give a menu item a box, ticked or not."""
    action.setCheckable(True)
    action.setChecked(on)


def point_below(widget: QWidget) -> QPoint:
    """Return where a button's menu opens."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def one_use_menu(window: QWidget) -> QMenu:
    """Return a menu for one use, which deletes itself when it closes."""
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
