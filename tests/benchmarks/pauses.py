"""The longest that the window goes without handling events during each long job, and the time of one roll."""

import json
import statistics
import time
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from companion.gameplay.campaign_jobs import export_history
from companion.games.registry import GAMES
from companion.gui.dialogs.progress import ProgressDialog
from companion.gui.models.background import JobRunner
from companion.lab.question import Question, Varied
from companion.lab.setups import LabSetup
from companion.storage.files import data_folder
from tests.benchmarks.driving import bring, load, opened, roll, seat, set_up, settle, timed
from tests.benchmarks.imports import bestiary

GIANT = {"die": 12, "bonus_dice": 20, "boosted": True, "champion": True}
TEAM = GIANT | {"exploding": True, "team": [GIANT | {"bonus_dice": 20 - place} for place in range(12)]}
MOVES = [{"name": f"Move {n}", "system": "dice", "setup": {"expression": f"{200 + n}d20"}} for n in range(60)]
DAMAGE = {f"tier_{tier}": f"{17 + tier}d100 damage" for tier in (1, 2, 3)}
METEOR = {"name": "Meteor", "system": "power-roll", "setup": {"edition": "released"}, "effects": DAMAGE}
FOES = [{"name": f"Foe {n}", "foe": True, "stats": {"power-roll": {"max_stamina": 900 + n}}} for n in range(12)]
SECONDS_AFTER, MOST_SECONDS = 3, 20


def longest_pause(window, job):
    """Watches until the workers are done. A wait for the interpreter counts, as the clock never stops."""
    began = last = busy = time.perf_counter()
    longest = 0
    job()
    while last - busy < SECONDS_AFTER and last - began < MOST_SECONDS:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.001)
        busy = last if any(each.busy for each in backgrounds(window)) else busy
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def backgrounds(window):
    owners = (window, window.context.odds, window.context.campaign)
    return [each for owner in owners for each in owner.findChildren(JobRunner)]


def export(window):
    job = window.context.campaign.make_worker_job(
        partial(export_history, data_folder() / "out.csv", "csv", False, False)
    )
    ProgressDialog(window, "", job, print).start()


def largest_grid(window):
    window.tabs.choose(4)
    setup = LabSetup(GAMES["kung-fu"], {"die": 12, "vs_die": 12, "exploding": True})
    varied = Varied("modifier", (-20, 19)), Varied("vs_modifier", (0, 29))
    window.tabs.lab.question_card.edited.emit(Question((setup,), varied))


def edit_a_sheet(window):
    hero = window.context.campaign.table.character_named("Hoarder")
    window.context.campaign.edit(
        lambda editor: editor.edit_character("edit", hero, hero.with_stat("kung-fu", "champion", True))
    )


def pauses():
    window, monsters = opened(), bestiary(data_folder() / "bestiary", 4000)
    figures = {"roll": statistics.median(timed(lambda: roll(window)) for _ in range(20))}
    # Loading a tab's code and widgets is no part of a job.
    window.tabs.choose(4)
    load(window, "dice", {})
    load(window, "kung-fu", {"exploding": True})
    bring(window, [{"name": "Hoarder", "rolls": MOVES}, {"name": "Mage", "rolls": [METEOR]}, *FOES])
    settle()
    jobs = {
        "search": lambda: window.record.history.search.setText("no such words"),
        "statistics": window.roll_commands.judge_luck,
        "export": partial(export, window),
        "choosing the costliest team": partial(set_up, window, "kung-fu", TEAM),
        "Roll on that team": partial(roll, window),
        "1500d20": partial(set_up, window, "dice", {"expression": "1500d20"}),
        "60 costly moves": partial(window.roster.choose, 1),
        "20d100 damage on twelve foes": partial(
            seat, window, "power-roll", "Mage", "", [each["name"] for each in FOES]
        ),
        "importing 4,000 monsters": partial(window.files.import_paths, [monsters]),
        "undoing that": window.character_commands.undo.undo,
        "redoing it": window.character_commands.undo.redo,
        "an edit beside them": partial(edit_a_sheet, window),
        "the Lab's largest grid": partial(largest_grid, window),
    }
    for name, job in jobs.items():
        figures[name] = longest_pause(window, job)
        window.record.history.search.clear()
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        settle()
    assert len(window.context.campaign.table.bestiary) == 4000
    return figures


if __name__ == "__main__":
    print(json.dumps(pauses()))
