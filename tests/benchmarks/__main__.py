"""Runs the benchmarks: all, or those named. Each figure is a ratio of two things measured in this run."""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from tests.benchmarks.odds import CASES, HOMEBREWS

ROOT = Path(__file__).parents[2]
missed = []


def child(module, *arguments, folder=""):
    """Every measurement has a fresh process, so that nothing is cached."""
    environment = os.environ | {"COMPANION_DATA_DIR": str(folder)}
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))


def alternating(rounds, *measures):
    """The median of each figure of each measure. They take turns, so that a busy moment hits them alike."""
    runs = [[measure() for measure in measures] for _ in range(rounds)]
    return [
        {key: statistics.median(run[key] for run in column) for key in column[0]} for column in zip(*runs, strict=True)
    ]


def report(name, ratio, detail, at_most=None, at_least=None):
    held = ratio <= at_most if at_most else ratio >= at_least
    target = f"at most {at_most}" if at_most else f"at least {at_least}"
    print(f"{'ok    ' if held else 'MISSED'} {name:<46}{ratio:7.2f}x  {target:<12} {detail}", flush=True)
    missed.extend([] if held else [name])


def compare(name, ours, base, key, at_most):
    scale, unit = (1e-6, "MB") if key == "memory" else (1000, "ms")
    report(name, ours[key] / base[key], f"{ours[key] * scale:.1f} / {base[key] * scale:.1f} {unit}", at_most)


def odds(_):
    beside_icepool(CASES, each=3, mean=20)
    beside_icepool(HOMEBREWS, each=3, mean=3)


def beside_icepool(names, each, mean):
    ratios = []
    for name in names:
        ours, theirs = alternating(
            11, *(lambda side=side, name=name: child("odds", side, name) for side in ("ours", "icepool"))
        )
        assert ours["answer"] == theirs["answer"], name
        ratios.append(theirs["time"] / ours["time"])
        report(
            f"odds: {name}", ratios[-1], f"{theirs['time'] * 1000:.1f} / {ours['time'] * 1000:.2f} ms", at_least=each
        )
    report("odds: geometric mean", statistics.geometric_mean(ratios), "", at_least=mean)


def start(folder):
    child("campaigns", folder, 1000)
    child("seating", folder=folder)
    ours, bare = alternating(21, lambda: child("start", "app", folder=folder), lambda: child("start", "bare"))
    compare("start to first paint: time", ours, bare, "time", 1.3)
    compare("start to first paint: memory", ours, bare, "memory", 1.4)


def repaint(folder):
    for benchmark, title, target in (
        ("repaint", "control to repaint, p95", 5),
        ("repaint_full_table", "full table", 8),
    ):
        for name, (chart, bare, with_comparisons) in child("window", benchmark, folder=folder / benchmark).items():
            compare(f"{title}: {name}", {"time": chart}, {"time": bare}, "time", target)
            print(f"{'':9}with the figures of the other moves and options: {with_comparisons / bare:.2f}x")


def rounds(folder):
    folders = (folder / str(number) for number in count())
    (times,) = alternating(5, lambda: child("window", "rounds", folder=next(folders)))
    compare(
        "the list with the round's odds, beside without", {"time": times["round"]}, {"time": times["list"]}, "time", 10
    )
    compare("the same, beside one roll", {"time": times["round"]}, {"time": times["roll"]}, "time", 5)


def history(folder):
    sizes = (1_000_000, 1000)
    for size in sizes:
        child("campaigns", folder / str(size), size)
    huge, small = alternating(
        11, *(lambda size=size: child("window", "history", folder=folder / str(size)) for size in sizes)
    )
    compare("a million rolls: opening", huge, small, "open", 1.5)
    compare("a million rolls: rolling", huge, small, "roll", 1.5)
    compare("a million rolls: memory", huge, small, "memory", 1.2)


def ledger(folder):
    sizes = (100_000, 100)
    for size in sizes:
        assert child("ledgers", size, folder=folder / str(size)) == size

    def measure(size):
        """On a copy, as measuring adds events."""
        with tempfile.TemporaryDirectory(dir=folder) as copy:
            shutil.copytree(folder / str(size), copy, dirs_exist_ok=True)
            return child("window", "ledger", folder=copy)

    huge, small = alternating(7, *(lambda size=size: measure(size) for size in sizes))
    compare("100,000 events: Apply", huge, small, "apply", 1.5)
    compare("100,000 events: a correction", huge, small, "correct", 1.5)
    compare("100,000 events: opening", huge, small, "open", 1.5)


def pauses(folder):
    def measure():
        with tempfile.TemporaryDirectory(dir=folder) as fresh:
            child("campaigns", fresh, 1_000_000)
            return child("pauses", folder=fresh)

    (longest,) = alternating(3, measure)
    one_roll = {"time": longest.pop("roll")}
    for name, pause in longest.items():
        compare(f"longest pause: {name}", {"time": pause}, one_roll, "time", 5)


def imports(folder):
    folders = (folder / str(number) for number in count())
    many, few = alternating(
        5, *(lambda size=size: child("imports", size, folder=next(folders)) for size in (4000, 400))
    )
    compare("importing 4,000 monsters, beside 400", many, few, "time", 12)


def leaks(folder):
    early, late = child("window", "leaks", folder=folder)
    compare("memory after 10,000 rolls and changes", {"memory": late}, {"memory": early}, "memory", 1.1)


compileall.compile_dir(ROOT / "companion", quiet=1)
benchmarks = {each.__name__: each for each in (odds, start, repaint, rounds, history, ledger, pauses, imports, leaks)}
for chosen in sys.argv[1:] or benchmarks:
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[chosen](Path(scratch))
sys.exit(1 if missed else 0)
