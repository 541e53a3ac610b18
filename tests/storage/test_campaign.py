import json
import random
import subprocess
import sys

import pytest

from companion.launch import main
from companion.storage.entry import Chance
from companion.storage.luck import Luck, chi_square_tail

HAMMER = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}


def character_file(*rolls, version=1):
    characters = [{"name": "Zoë", "rolls": list(rolls)}]
    return json.dumps(
        {"format": "table-companion-characters", "version": version, "characters": characters}, ensure_ascii=False
    )


def test_twenty_rolls_at_once_on_a_new_folder_lose_nothing(cli):
    command = [sys.executable, "-m", "companion", "roll", "runepunk", "--json", "--who"]
    running = [subprocess.Popen([*command, f"P{number % 3}"], stdout=subprocess.PIPE) for number in range(20)]
    printed = [json.loads(each.communicate()[0]) for each in running]
    assert sorted(printed, key=lambda roll: roll["id"]) == cli("history", "--json")
    assert cli("characters", "--json") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"])
def test_a_character_file_reads_the_same_however_it_was_saved(tmp_path, cli, encoding):
    (tmp_path / "in.json").write_bytes((character_file(HAMMER) + "\r\n").encode(encoding))
    cli("import", tmp_path / "in.json")
    assert cli("characters", "--json") == [{"name": "Zoë", "rolls": [HAMMER]}]


def test_importing_never_overwrites_and_never_repeats(tmp_path, cli):
    for setup in ({"bonus": 1}, {"bonus": 2}, {"bonus": 2}, {"bonus": 1}):
        (tmp_path / "in.json").write_text(character_file(HAMMER | {"setup": setup}), "utf-8")
        cli("import", tmp_path / "in.json")
    assert [roll["name"] for roll in cli("characters", "--json")[0]["rolls"]] == ["Hammer", "Hammer (2)"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (character_file(HAMMER, version=3), "newer version"),
        (character_file(HAMMER, HAMMER | {"name": "Axe", "setup": {"edges": 99}}), "Zoë, Axe: edges must be"),
        (character_file(HAMMER | {"system": "power_roll"}), "must be one of"),
        (character_file(HAMMER | {"system": "dice", "setup": {"expression": "banana"}}), "Column 1"),
        (character_file(HAMMER | {"system": "homebrew:x", "setup": {"n": float("nan")}}), "whole numbers"),
        ('[{"name": "Longsword", "cost": 15}]', "neither a statblock"),
        (character_file({"name": "Axe"}), "system"),
        (character_file(HAMMER)[:-3], "line 1"),
        ('{"a": 1, "a": 2}', "twice"),
        ('["\\ud800"]', "broken character"),
        ("[" * 100_000, "40 levels"),
        ("[" * 50 + "]" * 50, "40 levels"),
        (" " * 10_000_001, "10,000 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause_and_adds_nothing(tmp_path, cli, capsys, text, words):
    (tmp_path / "bad.json").write_text(text, "utf-8")
    assert main(["import", str(tmp_path / "bad.json")]) == 2
    error = capsys.readouterr().err
    assert "bad.json" in error and words in error
    assert cli("characters", "--json") == []


@pytest.mark.parametrize(("statistic", "freedom"), [(3.841, 1), (11.070, 5), (16.919, 9), (18.307, 10), (123.225, 99)])
def test_chi_square_matches_the_tables(statistic, freedom):
    assert chi_square_tail(statistic, freedom) == pytest.approx(0.05, abs=1e-4)


def test_fair_dice_are_called_unusual_at_most_one_time_in_a_hundred():
    dice = random.Random(1)
    chances = (Chance("1", "", "", 0.55), Chance("2", "", "", 0.35), Chance("3", "", "", 0.1))
    alarms = 0
    for _ in range(1500):
        luck = Luck()
        for _ in range(30):
            faces = dice.choices(range(1, 11), k=2)
            luck.faces["d10"].update(faces)
            luck.count_outcome("", chances, str(1 + (sum(faces) > 11) + (sum(faces) > 16)))
        alarms += luck.verdict.startswith("Really")
    assert 0 < alarms <= 15
