"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from companion.gui.dialogs import show_about, show_keys
from companion.gui.keys import KEYS

if TYPE_CHECKING:
    from companion.gui.window import Window


def add_menus(window: Window) -> None:
    context, bar = window.context, window.menuBar()

    add(bar.addMenu("&File"), "&Quit", window.close, "quit")

    table = bar.addMenu("&Table")
    add(table, "&Roll", context.roll, "roll")
    add(table, "R&e-roll", context.reroll, "reroll")
    add(table, "Restore this roll’s &setup", context.restore, "restore")
    add(table, "&Copy the odds", window.odds.copy, "copy_odds")

    def use_light(light: bool) -> None:
        context.remember(theme="light" if light else "dark")
        context.theme.apply(context.settings.now.theme, context.theme.scale)

    view = bar.addMenu("&View")
    _add_switch(view, "&Light theme", context.settings.now.theme == "light", use_light, "theme")
    _add_switch(view, "&Tumbling dice", context.settings.now.tumble, lambda on: context.remember(tumble=on))

    help_menu = bar.addMenu("&Help")
    add(help_menu, "&Keys", lambda: show_keys(window), "keys")
    add(help_menu, "&About", lambda: show_about(window))


def add(menu: QMenu, text: str, chosen: Callable[[], object], key: str = "") -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: chosen())
    if key:
        action.setShortcut(QKeySequence(KEYS[key][0]))
        action.setAutoRepeat(False)
    return action


def _add_switch(menu: QMenu, text: str, on: bool, switched: Callable[[bool], object], key: str = "") -> None:
    action: QAction = add(menu, text, lambda: switched(action.isChecked()), key)
    action.setCheckable(True)
    action.setChecked(on)
