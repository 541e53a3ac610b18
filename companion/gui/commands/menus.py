"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from companion.gui.commands.keys import add_command
from companion.gui.dialogs.help import show_about, show_keys
from companion.storage.settings import TEXT_PERCENTS

if TYPE_CHECKING:
    from companion.gui.window import Window


def add_menus(window: Window) -> None:
    bar = window.menuBar()
    bar.addMenu(window.files.menu)
    window.files.menu.addSeparator()
    add_command(window.files.menu, "&Quit", window.close, "quit")
    _fill_table(bar.addMenu("&Table"), window)
    bar.addMenu(window.characters.menu)
    _fill_view(bar.addMenu("&View"), window)
    help_menu = bar.addMenu("&Help")
    add_command(help_menu, "&Keys", lambda: show_keys(window), "keys")
    add_command(help_menu, "&About", lambda: show_about(window))


def _fill_table(menu: QMenu, window: Window) -> None:
    context = window.context
    add_command(menu, "R&oll", context.play.roll, "roll")
    add_command(menu, "Re&peat the last roll", context.play.repeat, "repeat")
    add_command(menu, "Enter my &dice…", window.rolls.enter_dice, "real_dice")
    add_command(menu, "&Secret on or off", lambda: context.desk.keep_secret(not context.desk.secret), "secret")
    keeping = context.settings.now.keep_modifiers
    _add_switch(menu, "&Keep modifiers after a roll", keeping, lambda on: context.remember(keep_modifiers=on))
    menu.addSeparator()
    add_command(menu, "&Invite players…", window.phones.invite, "invite")
    add_command(menu, "Ca&ll for this roll", window.phones.call, "call")
    menu.addSeparator()
    menu.addMenu(window.rolls.menu)
    add_command(menu, "&Copy the odds", window.odds.copy, "copy_odds")
    add_command(menu, "Search the &history", window.log.search.setFocus, "search")
    add_command(menu, "&Are my dice cursed?", window.rolls.judge_luck)


def _fill_view(menu: QMenu, window: Window) -> None:
    context, now = window.context, window.context.settings.now

    def resize_text(by: int) -> None:
        if (percent := context.settings.now.text_percent + by * TEXT_PERCENTS.step) in TEXT_PERCENTS:
            context.restyle(text_percent=percent)

    add_command(menu, "&Player display", window.show_display, "display")
    menu.addSeparator()
    add_command(menu, "L&arger text", lambda: resize_text(1), "larger")
    add_command(menu, "&Smaller text", lambda: resize_text(-1), "smaller")
    _add_switch(
        menu, "&Light theme", now.theme == "light", lambda on: context.restyle(theme="light" if on else "dark"), "theme"
    )
    _add_switch(menu, "&Tumbling dice", now.tumble, lambda on: context.remember(tumble=on))


def _add_switch(menu: QMenu, text: str, on: bool, switched: Callable[[bool], object], key: str = "") -> None:
    action: QAction = add_command(menu, text, lambda: switched(action.isChecked()), key)
    action.setCheckable(True)
    action.setChecked(on)
