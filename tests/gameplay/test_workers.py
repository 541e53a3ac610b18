import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import pytest

from companion.dice.work_budget import charge_work
from companion.engine.report import outcome_lines
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.odds.calculations import (
    forecast_calculation,
    odds_calculation,
    run_numbered_works,
    worth_calculation,
)
from companion.gameplay.table import Table
from companion.gameplay.workers import run_in_worker
from companion.games.homebrew.shipped import SHIPPED_IDS, shipped_game
from companion.games.registry import GAMES
from companion.lab.answering import answer_with_throttled_updates
from companion.lab.question import Question
from companion.lab.setups import LabSetup
from companion.storage.files import replacing

APP_WITH_AN_IDLE_WORKER = """
import os, sys
from functools import partial
from companion.gameplay.odds.calculations import run_numbered_works
from companion.gameplay.workers import run_in_worker
[(_, worker_id)] = run_in_worker(partial(run_numbered_works, [(0, os.getpid)]))
print(worker_id, flush=True)
sys.stdin.read()
"""
APP_WITH_A_BUSY_WORKER = """
import sys
from functools import partial
from pathlib import Path
from companion.gameplay.workers import run_in_worker
from tests.gameplay.test_workers import write_for_ever
for worker_id in run_in_worker(partial(write_for_ever, Path(sys.argv[1]))):
    print(worker_id, flush=True)
"""


def answers(*works, abandoned=lambda: False):
    return [answer for _, answer in run_in_worker(partial(run_numbered_works, list(enumerate(works))), abandoned)]


def test_jobs_are_done_in_another_process_which_is_kept():
    assert answers(os.getpid) == answers(os.getpid) != [os.getpid()]


@pytest.mark.parametrize("system", [*GAMES, *SHIPPED_IDS])
def test_every_games_odds_are_the_same_there(system):
    game = GAMES.get(system) or shipped_game(system)
    work = odds_calculation(resolve(RollRequest(system=system), Table({system: game}))).work
    assert outcome_lines(*answers(work)) == outcome_lines(work())


def test_a_fights_worth_and_forecast_are_the_same_there(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre", "Imp")
    roll = laptop.shown
    works = worth_calculation(roll, roll.stakes).work, forecast_calculation(roll, odds_calculation(roll).work()).work
    assert [work() for work in works] == answers(*works)


def test_a_refusal_comes_back_in_its_own_words():
    question = Question((LabSetup(GAMES["dice"], {"expression": "3d"}),))
    with pytest.raises(InputError, match="Column 2"):
        list(run_in_worker(partial(answer_with_throttled_updates, question)))


def test_a_fault_comes_back_with_its_traceback():
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        answers(partial(divmod, 1, 0))


def test_an_abandoned_job_ends_early_and_the_next_is_done_whole():
    endless = [partial(time.sleep, 0.01)] * 1000
    assert len(answers(*endless, abandoned=lambda: True)) < len(endless)
    assert answers(partial(charge_work, 1), partial(abs, -2)) == [None, 2]


def test_a_worker_that_dies_is_told_of_and_replaced():
    with pytest.raises(InputError, match="stopped that work"):
        answers(partial(os._exit, 1))
    assert answers(partial(abs, -2)) == [2]


def write_for_ever(path):
    """A job that begins a file, yields its process's id, and then works until it is abandoned."""
    with replacing(path) as scratch:
        scratch.touch()
        yield os.getpid()
        while True:
            charge_work(1)


def kill_the_app_and_wait_for_its_worker(script, *arguments):
    """Runs a script that prints its worker's id, and kills it. Fails if the worker lives on."""
    command = [sys.executable, "-c", script, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        worker = psutil.Process(int(app.stdout.readline()))
        worker.parent().kill()
    deadline = time.monotonic() + 20
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                worker.kill()
                pytest.fail("The worker outlived the app.")
            time.sleep(0.05)


def test_an_idle_worker_ends_when_the_app_is_killed():
    kill_the_app_and_wait_for_its_worker(APP_WITH_AN_IDLE_WORKER)


def test_a_busy_worker_ends_when_the_app_is_killed_and_leaves_no_half_written_file(tmp_path):
    exports = tmp_path / "exports"
    kill_the_app_and_wait_for_its_worker(APP_WITH_A_BUSY_WORKER, exports / "history.csv")
    assert list(exports.iterdir()) == []


def test_many_jobs_at_once_share_a_few_processes():
    with ThreadPoolExecutor(20) as threads:
        spans = list(threads.map(lambda _: answers(time.time, partial(time.sleep, 0.1), time.time)[::2], range(20)))
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= 6
