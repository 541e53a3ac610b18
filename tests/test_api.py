import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import companion
from tests.exhaustive import possible


def cases(name):
    return json.loads((Path(__file__).parent / "cases" / name).read_text("utf-8"))


@pytest.mark.parametrize("case", cases("odds.json"), ids=lambda case: f"{case['system']} {case['setup']}")
def test_odds_cases(case):
    odds = companion.odds(case["system"], **case["setup"])
    assert possible(odds) == {outcome: Fraction(chance) for outcome, chance in case["nonzero_odds"].items()}


@pytest.mark.parametrize("case", cases("rolls.json"), ids=lambda case: f"{case['system']} {case['faces']}")
def test_roll_cases(case):
    result = companion.roll(case["system"], faces=case["faces"], **case["setup"])
    assert (result.total, result.outcome, result.faces) == (case["total"], case["outcome"], tuple(case["faces"]))
    assert result.reroll_allowed == case.get("reroll_allowed")


def test_outcomes_run_from_worst_to_best_with_impossible_ones():
    assert next(iter(companion.odds("power-roll", edges=2).items())) == ("tier_1", 0)
    assert list(companion.odds("kung-fu")) == ["lose", "tie", "win"]


def test_a_seed_repeats_and_no_seed_asks_the_operating_system(monkeypatch):
    assert companion.roll("runepunk", seed=7) == companion.roll("runepunk", seed=7)
    monkeypatch.setattr(random.SystemRandom, "choice", lambda _, faces: faces[2])
    assert companion.roll("power-roll").faces == (3, 3)


def test_zero_on_a_d10_is_ten():
    assert companion.roll("power-roll", faces=[0, 4]).faces == (10, 4)


@pytest.mark.parametrize(
    ("system", "arguments", "words"),
    [
        ("chess", {}, "power-roll"),
        (None, {}, "power-roll"),
        ("power-roll", {"edge": 1}, "edges"),
        ("power-roll", {"characteristic": 6}, "-5 to 5"),
        ("power-roll", {"bonus": 10**5000}, "-99 to 99"),
        ("power-roll", {"bonus": True}, "whole number"),
        ("power-roll", {"bonus": 1.0}, "whole number"),
        ("power-roll", {"skill": "no"}, "true or false"),
        ("power-roll", {"edition": ["2d6"]}, "playtest"),
        ("power-roll", {"edition": "2d6", "skill": True}, "2d10"),
        ("runepunk", {"per_level": 1}, "opposed"),
        ("kung-fu", {"die": 7}, "4, 6, 8, 10, 12"),
        ("kung-fu", {"bonus_dice": -1}, "0 to 20"),
        ("kung-fu", {"target": 9, "power_level": 2}, "contest"),
        ("kung-fu", {"target": 9, "vs_die": 6}, "contest"),
        ("power-roll", {"faces": [7]}, "face 2 is needed"),
        ("power-roll", {"faces": [7, 4, 1]}, "uses 2"),
        ("power-roll", {"faces": [11, 4]}, "1 to 10"),
        ("power-roll", {"faces": "74"}, "list"),
        ("runepunk", {"faces": [0, 1, 1, 1]}, "1 to 6"),
        ("runepunk", {"faces": [1, 1, 1, 8]}, "exploding Chaos die"),
        ("power-roll", {"faces": [7, 4], "seed": 1}, "not both"),
        ("power-roll", {"seed": "x"}, "whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_what_is_allowed(system, arguments, words):
    with pytest.raises(companion.InputError, match=words):
        companion.roll(system, **arguments)


def test_an_ignored_control_is_fine_at_its_default():
    assert companion.odds("runepunk", per_level=-1, vs_modifier=0) == companion.odds("runepunk")


def test_the_api_and_command_line_import_no_qt_and_odds_store_nothing(folder):
    program = (
        "import sys, os, companion; from companion.launch import main;"
        "companion.roll('kung-fu'); main(['odds', 'runepunk']);"
        f"assert not os.path.exists({str(folder)!r}); main(['roll', 'runepunk']);"
        "assert not {'PySide6', 'pyqtgraph', 'aiohttp'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
