"""Measurements inside a running window."""

import json
import random
import statistics
import sys
from functools import partial

import psutil
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.dice.faces import TypedFaces
from companion.gameplay.fight import by_hand
from companion.games.registry import GAMES
from tests.benchmarks.driving import bring, load, opened, roll, seat, settle, timed
from tests.full_table import FOES, HEROES, full_table

dice = random.Random(1)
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


def change(window, controls):
    """Sets a control to a new value, through the signal that the panel sends."""
    key = dice.choice(list(controls))
    value = dice.choice(
        [each for each in controls[key] if each != window.context.selection.now.offered_control(key).value]
    )
    return lambda: window.setup.panel.edited.emit(key, value)


def repaint():
    window = opened()
    return repaints(window, {name: (partial(load, window, *case[:2]), case[2]) for name, case in ORDINARY.items()})


def repaint_full_table():
    window = opened()
    load(window, "power-roll", {"edition": "released"})
    bring(window, full_table())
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
        times = [], [], []
        for _ in range(600):
            times[0].append(timed(change(window, controls)))
            times[2].append(times[0][-1] + timed(window.setup.refresh_comparisons_if_pending))
            assert not isinstance(window.context.odds.odds, str)
            heights = [dice.random() for _ in range(60)]
            times[1].append(timed(lambda heights=heights: bars.setOpts(height=heights)))
        figures[name] = [statistics.quantiles(each, n=20)[-1] for each in times]
    return figures


def rounds():
    """The list of 14 moves on one foe, with and without a fight. A wound to the foe first makes every figure stale."""
    window = opened()
    load(window, "power-roll", {"edition": "released"})
    table = full_table()
    for creature in table["characters"]:
        creature["stats"]["power-roll"] |= {"max_stamina": 90, "stamina": 90}
        for move in creature["rolls"][1:14:4]:
            if "effects" in move:
                move["effects"]["tier_3"] = "1d6 + 9 + M damage; A < strong, prone"
    bring(window, table)
    model, game = window.context.campaign, GAMES["power-roll"]
    seat(window, game.id, "Korva", "ability", ["Warden"])

    def show_list():
        window.setup.moves.refresh(window.context.selection.now)
        while any("…" in row.accessibleDescription() for row in window.setup.moves._rows):
            settle()

    def lists():
        times = []
        for _ in range(21):
            by_hand.hurt(model.session.editor, model.table.character_named("Warden"), game, 1, "")
            model.session.refresh()
            times.append(timed(show_list))
        return statistics.median(times)

    without = lists()
    window.context.results.act(lambda session: session.turns.start_fight(game))
    with_round = lists()
    assert "down this round" in window.setup.moves._rows[0].accessibleDescription()
    window.context.restyle(tumble=False)
    return {
        "list": without,
        "round": with_round,
        "roll": statistics.median(timed(lambda: roll(window)) for _ in range(21)),
    }


def history():
    window = opened()
    window.context.restyle(tumble=False)
    model = window.context.campaign
    opening = statistics.median(timed(lambda: model.open(model.stored.path)) for _ in range(9))
    rolling = statistics.median(timed(lambda: roll(window)) for _ in range(40))
    return {"open": opening, "roll": rolling, "memory": psutil.Process().memory_info().rss}


def ledger():
    """Each hit is applied, followed by five wounds by hand, and then amended and corrected."""
    window = opened()
    window.context.restyle(tumble=False)
    model, results = window.context.campaign, window.context.results
    opening = statistics.median(timed(lambda: model.open(model.stored.path)) for _ in range(9))
    game, hero = GAMES["power-roll"], model.table.character_named("Korva")
    applying, correcting = [], []
    for _ in range(15):
        model.edit(lambda editor: by_hand.heal(editor, hero, game, 999))
        seat(window, game.id, "Warden", "ability", ["Korva"])
        results.act(lambda session: session.roll(session.selection.resolved, TypedFaces([2, 2])))
        applying.append(timed(window.result.apply_bar.apply))
        for _ in range(5):
            model.edit(lambda editor: by_hand.hurt(editor, hero, game, 1, ""))
        amended = game.setup_of(results.shown.roll) | {"tier": 3}
        results.act(lambda session, setup=amended: session.actions.amend(results.shown, setup, TypedFaces([])))
        assert results.shown.changed_since_applied
        correcting.append(timed(lambda: window.roll_commands.correct_applied(results.shown)))
        assert results.shown.apply_record.version_count == 2
    return {"open": opening, "apply": statistics.median(applying), "correct": statistics.median(correcting)}


def leaks():
    window, memory = opened(), []
    for turn in range(1, 10_001):
        system, setup, controls = list(ORDINARY.values())[turn // 50 % len(ORDINARY)]
        if turn % 50 == 0 or turn == 1:
            load(window, system, setup)
        change(window, controls)()
        roll(window)
        settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn in (1000, 10_000):
            memory.append(psutil.Process().memory_info().rss)
    assert window.context.results.on_player_display.id == 10_000
    return memory


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (repaint, repaint_full_table, rounds, history, ledger, leaks)}
    print(json.dumps(benchmarks[sys.argv[1]]()))
