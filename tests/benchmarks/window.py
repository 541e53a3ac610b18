"""Measurements inside a running window."""

import json
import random
import statistics
import sys
import time

import psutil
import pyqtgraph as pg
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest

from companion.exchange.exports import export_to
from companion.gui.context import Context
from companion.gui.dialogs.progress import Progress
from companion.gui.window import Window
from companion.launch import serve
from companion.storage.files import data_folder

application, collector, dice = pg.mkQApp(), GarbageCollector(interval=2), random.Random(1)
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


def change(window, controls):
    """Sets a control to a new value, through the signal that its widget sends."""
    key = dice.choice(list(controls))
    value = dice.choice([each for each in controls[key] if each != window.context.desk.draft[key]])
    return lambda: window.setup.form.fields[key].edited.emit(key, value)


def roll(window):
    QTest.mouseClick(window.setup.roll, Qt.MouseButton.LeftButton)


def repaint():
    window, bare = opened(), pg.PlotWidget()
    bars = pg.BarGraphItem(x=list(range(60)), height=[1] * 60, width=0.8)
    bare.addItem(bars)
    bare.setRange(xRange=(0, 60), yRange=(0, 1))
    # The size of the app's charts, and clear of them.
    bare.resize(window.odds.charts.size())
    bare.move(window.frameGeometry().topRight())
    bare.show()
    assert QTest.qWaitForWindowExposed(bare)
    figures = {}
    for name, (system, setup, controls) in ORDINARY.items():
        window.context.desk.load(system, setup)
        settle()
        times = [], []
        for _ in range(600):
            times[0].append(timed(change(window, controls)))
            assert window.context.forecast.odds
            heights = [dice.random() for _ in range(60)]
            times[1].append(timed(lambda heights=heights: bars.setOpts(height=heights)))
        figures[name] = [statistics.quantiles(each, n=20)[-1] for each in times]
    return figures


def history():
    window = opened()
    window.context.restyle(tumble=False)
    live = window.context.live
    opening = statistics.median(timed(lambda: live.open(live.campaign.path)) for _ in range(9))
    rolling = statistics.median(timed(lambda: roll(window)) for _ in range(40))
    return {"open": opening, "roll": rolling, "memory": psutil.Process().memory_info().rss}


def pauses():
    """The longest that the window goes without handling events during each long job, and the time of one roll."""
    window = opened()
    context = window.context
    history = context.live.campaign.history
    giant = {"die": 12, "bonus_dice": 20, "boosted": True, "champion": True}
    jobs = {
        "search": lambda: window.log.search.setText("no such words"),
        "statistics": window.rolls.judge_luck,
        "export": lambda: Progress(window, "", export_to(data_folder() / "out.csv", history, "csv", False), print),
        "the largest team": lambda: context.desk.load("kung-fu", giant | {"exploding": True, "team": [giant] * 12}),
        "1500d20": lambda: context.desk.load("dice", {"expression": "1500d20"}),
    }
    figures = {"roll": statistics.median(timed(lambda: roll(window)) for _ in range(20))}
    for system in ("dice", "kung-fu"):
        context.desk.choose_game(system)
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


def leaks():
    window, memory = opened(), []
    for turn in range(1, 10_001):
        system, setup, controls = list(ORDINARY.values())[turn // 50 % len(ORDINARY)]
        if turn % 50 == 0 or turn == 1:
            window.context.desk.load(system, setup)
        change(window, controls)()
        roll(window)
        settle()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn in (1000, 10_000):
            memory.append(psutil.Process().memory_info().rss)
    assert window.context.play.latest.id == 10_000
    return memory


print(json.dumps({"repaint": repaint, "history": history, "pauses": pauses, "leaks": leaks}[sys.argv[1]]()))
