"""Opens and works a window for the benchmarks."""

import time
from contextlib import redirect_stdout
from io import StringIO

import pyqtgraph as pg
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.engine.controls import Layer
from companion.gameplay.choosing.restoring import with_setup
from companion.games.registry import GAMES
from companion.gui.context import Context
from companion.gui.startup import start_collecting
from companion.gui.window import Window
from companion.launch import main, serve
from companion.storage.files import data_folder
from tests.statblocks import write


def settle():
    """Layout, then the paint that it asks for."""
    for _ in range(3):
        QApplication.processEvents()


def timed(action, settling=True):
    began = time.perf_counter()
    action()
    if settling:
        settle()
    return time.perf_counter() - began


def opened():
    pg.mkQApp()
    collector = start_collecting()
    window = Window(Context(data_folder(), serve))
    window.collector = collector
    window.resize(1366, 768)
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    settle()
    return window


def load(window, system, setup):
    """Sets the GM up with a whole setup, its house rules included."""
    options = window.context.campaign.table.options
    rules = {key: value for key, value in setup.items() if GAMES[system].layer_of(key) is Layer.HOUSE}
    edited = replace(options, house_rules={system: rules})
    window.context.campaign.edit(lambda editor: editor.edit_options("load", options, edited))
    set_up(window, system, setup)


def set_up(window, system, setup):
    window.context.selection.choose(
        lambda now: with_setup(now.with_game(system), "", GAMES[system].flag_set.setup_from_flags(setup))
    )


def seat(window, system, who, kind, targets):
    """Chooses a character of the full table, their kind of roll and their targets."""
    ids = [window.context.campaign.table.character_named(name).id for name in (who, *targets)]

    def seated(now):
        chosen = now.with_game(system).with_character(ids[0])
        return (chosen.with_kind(kind) if kind else chosen).with_targets(()).with_characters_targeted(ids[1:], True)

    window.context.selection.choose(seated)


def roll(window):
    QTest.mouseClick(window.setup.roll, Qt.MouseButton.LeftButton)


def bring(window, characters):
    """Imports a character file, as another process would."""
    with redirect_stdout(StringIO()):
        main(["import", str(write(data_folder() / "characters.json", characters))])
    window.context.campaign.refresh()
