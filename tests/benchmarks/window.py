"""Measurements inside a running window."""

import json
import random
import statistics
import sys
import time
from contextlib import redirect_stdout
from functools import partial

import psutil
import pyqtgraph as pg
from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest

from companion.exchange.exports import export_to
from companion.gameplay.restoring import with_setup
from companion.gui.context import Context
from companion.gui.dialogs.progress import Progress
from companion.gui.startup import start_collecting
from companion.gui.window import Window
from companion.launch import main, serve
from companion.storage.files import data_folder
from companion.systems.controls import Layer
from companion.systems.lab.question import Question, Varied
from companion.systems.lab.setups import LabSetup
from companion.systems.registry import GAMES
from tests.full_table import FOES, HEROES, full_table
from tests.statblocks import write

application, collector, dice = pg.mkQApp(), start_collecting(), random.Random(1)
# For each game: a setup, and the controls that are changed, with the values that they take.
ORDINARY = {
    "Power Roll": ("power-roll", {}, {"characteristic": range(-2, 6), "edges": range(3), "banes": range(3)}),
    "Draw Steel test": (
        "power-roll",
        {"edition": "released", "difficulty": "medium"},
        {"bonus": range(-2, 6), "edges": range(3)},
    ),
    "Runepunk": ("runepunk", {}, {"modifier": range(-10, 11), "difficulty": ["easy", "standard", "hard", "heroic"]}),
    "Runepunk, opposed": ("runepunk", {"opposed": True}, {"modifier": range(-5, 6), "vs_modifier": range(-5, 6)}),
    "Kung Fu": ("kung-fu", {}, {"die": [4, 6, 8, 10, 12], "bonus_dice": range(4), "boosted": [False, True]}),
    "Dice": ("dice", {"expression": "4d6kh3"}, {"modifier": range(-5, 11)}),
}
_EDGES = {"bonus": range(-2, 6), "edges": range(3), "banes": range(3)}
_BOOSTS = {"bonus_dice": range(4), "boosted": [False, True], "modifier": range(-2, 3)}
_DIFFICULTIES = {"modifier": range(-5, 6), "difficulty": ["easy", "standard", "hard", "heroic"]}
# For each: the game, who rolls, the kind of roll, the targets, and the controls that are changed.
FULL_TABLE = {
    "an ability": ("power-roll", "Korva", "ability", ["Warden"], _EDGES),
    "an ability on eight": ("power-roll", "Korva", "ability", FOES, _EDGES),
    "a test": ("power-roll", "Korva", "test", [], _EDGES | {"difficulty": ["easy", "medium", "hard"]}),
    "Runepunk": ("runepunk", "Korva", "", [], _DIFFICULTIES),
    "Runepunk, opposed": ("runepunk", "Korva", "", ["Warden"], _DIFFICULTIES),
    "Kung Fu": ("kung-fu", "Korva", "", ["Jade Ogre"], _BOOSTS),
    "Kung Fu, against five": ("kung-fu", "Jade Ogre", "", HEROES, _BOOSTS),
}


def settle():
    """Layout, then the paint that it asks for."""
    for _ in range(3):
        application.processEvents()


def timed(action, settling=True):
    began = time.perf_counter()
    action()
    if settling:
        settle()
    return time.perf_counter() - began


def opened():
    window = Window(Context(data_folder(), serve))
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
    window.context.selection.choose(lambda now: with_setup(now.with_game(system), "", setup))


def seat(window, system, who, kind, targets):
    """Chooses a character of the full table, their kind of roll and their targets."""
    ids = [window.context.campaign.table.named(name).id for name in (who, *targets)]
    choose = window.context.selection.choose
    choose(lambda now: now.with_game(system).with_character(ids[0]))
    choose(lambda now: (now.with_kind(kind) if kind else now).with_targets(()).with_targeted(ids[1:], True))


def change(window, controls):
    """Sets a control to a new value, through the signal that the panel sends."""
    key = dice.choice(list(controls))
    value = dice.choice([each for each in controls[key] if each != window.context.selection.now.offered(key).value])
    return lambda: window.setup.panel.edited.emit(key, value)


def roll(window):
    QTest.mouseClick(window.setup.roll, Qt.MouseButton.LeftButton)


def repaint():
    window = opened()
    return repaints(window, {name: (partial(load, window, *case[:2]), case[2]) for name, case in ORDINARY.items()})


def repaint_full_table():
    window = opened()
    load(window, "power-roll", {"edition": "released"})
    with redirect_stdout(sys.stderr):
        main(["import", str(write(data_folder() / "table.json", full_table()))])
    window.context.campaign.refresh()
    return repaints(window, {name: (partial(seat, window, *case[:4]), case[4]) for name, case in FULL_TABLE.items()})


def repaints(window, cases):
    bare = pg.PlotWidget()
    bars = pg.BarGraphItem(x=list(range(60)), height=[1] * 60, width=0.8)
    bare.addItem(bars)
    bare.setRange(xRange=(0, 60), yRange=(0, 1))
    # The size of the app's charts, and clear of them.
    bare.resize(window.odds.charts.size())
    bare.move(window.frameGeometry().topRight())
    bare.show()
    assert QTest.qWaitForWindowExposed(bare)
    figures = {}
    for name, (set_up, controls) in cases.items():
        set_up()
        settle()
        times = [], []
        for _ in range(600):
            times[0].append(timed(change(window, controls)))
            assert not isinstance(window.context.odds.odds, str)
            heights = [dice.random() for _ in range(60)]
            times[1].append(timed(lambda heights=heights: bars.setOpts(height=heights)))
        figures[name] = [statistics.quantiles(each, n=20)[-1] for each in times]
    return figures


def history():
    window = opened()
    window.context.restyle(tumble=False)
    model = window.context.campaign
    opening = statistics.median(timed(lambda: model.open(model.campaign.path)) for _ in range(9))
    rolling = statistics.median(timed(lambda: roll(window)) for _ in range(40))
    return {"open": opening, "roll": rolling, "memory": psutil.Process().memory_info().rss}


def pauses():
    """The longest that the window goes without handling events during each long job, and the time of one roll."""
    window = opened()
    context = window.context
    history = context.campaign.campaign.history
    giant = {"die": 12, "bonus_dice": 20, "boosted": True, "champion": True}
    jobs = {
        "search": lambda: window.log.search.setText("no such words"),
        "statistics": window.rolls.judge_luck,
        "export": lambda: Progress(window, "", export_to(data_folder() / "out.csv", history, "csv", False), print),
        "the largest team": lambda: load(window, "kung-fu", giant | {"exploding": True, "team": [giant] * 12}),
        "1500d20": lambda: load(window, "dice", {"expression": "1500d20"}),
        "the Lab's largest grid": lambda: largest_grid(window),
    }
    figures = {"roll": statistics.median(timed(lambda: roll(window)) for _ in range(20))}
    window.tabs.choose(4)
    for system in ("dice", "kung-fu"):
        load(window, system, {})
    for name, job in jobs.items():
        longest, until = timed(job, settling=False), time.perf_counter() + 8
        while time.perf_counter() < until:
            longest = max(longest, timed(application.processEvents, settling=False))
            time.sleep(0.001)
        figures[name] = longest
        window.log.search.clear()
        for dialog in window.findChildren(Progress):
            dialog.reject()
    return figures


def largest_grid(window):
    """As many rolls as a study may have. The Lab has been opened before, so loading it is not counted."""
    window.tabs.choose(4)
    setup = LabSetup(GAMES["kung-fu"], {"die": 12, "vs_die": 12, "exploding": True})
    varied = Varied("modifier", (-20, 19)), Varied("vs_modifier", (0, 29))
    window.tabs.lab.asking.edited.emit(Question((setup,), varied))


def leaks():
    window, memory = opened(), []
    for turn in range(1, 10_001):
        system, setup, controls = list(ORDINARY.values())[turn // 50 % len(ORDINARY)]
        if turn % 50 == 0 or turn == 1:
            load(window, system, setup)
        change(window, controls)()
        roll(window)
        settle()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn in (1000, 10_000):
            memory.append(psutil.Process().memory_info().rss)
    assert window.context.results.latest.id == 10_000
    return memory


print(
    json.dumps({each.__name__: each for each in (repaint, repaint_full_table, history, pauses, leaks)}[sys.argv[1]]())
)
