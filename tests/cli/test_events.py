"""Events in the history's exports, and counters in the character file."""

import csv

import pytest

from companion.launch import main
from tests.statblocks import write

HAMMER = {"name": "Hammer", "system": "power-roll", "effects": {"tier_1": "3 damage; taunted"}}


@pytest.fixture
def bring(cli, tmp_path):
    return lambda *characters: cli("import", write(tmp_path / "characters.json", list(characters)))


@pytest.fixture
def applied(cli, bring):
    bring(
        {"name": "Korva", "rolls": [HAMMER]},
        {"name": "Ogre", "foe": True, "rolls": [], "stats": {"power-roll": {"max_stamina": 20}}},
    )
    cli("roll", "power-roll", "--who", "Korva", "--move", "Hammer", "--at", "Ogre", "--faces", "1,1", "--apply")


def test_json_and_csv_have_only_rolls_unless_asked(cli, applied):
    assert [each["name"] for each in cli("history", "--json")] == ["Hammer"]
    assert len(list(csv.DictReader(cli("history", "--csv").splitlines()))) == 1


def test_json_has_events_when_asked(cli, applied):
    roll, event = cli("history", "--json", "--events")
    assert event | {"at": ""} == {
        "event": 1,
        "at": "",
        "name": "Applied Korva · Hammer on Ogre",
        "changes": ["Ogre: 20 → 17, taunted"],
        "roll": roll["id"],
        "taken_back": False,
    }


@pytest.mark.parametrize("flags", [[], ["--markdown"], ["--csv", "--events"]])
def test_the_other_forms_have_events(cli, applied, flags):
    assert "Ogre: 20 → 17, taunted" in cli("history", *flags).splitlines()[-1]


def test_a_conditions_source_is_listed_by_name(cli, applied):
    conditions = cli("characters", "--json")[1]["stats"]["power-roll"]["conditions"]
    assert conditions == [{"name": "taunted", "source": "Korva"}]


@pytest.mark.parametrize("system", ["power-roll", "runepunk", "kung-fu", "dice", "homebrew:mine"])
def test_any_game_has_counters_and_an_import_only_adds_those_that_are_missing(cli, bring, system):
    for counters in ({"Fury": 4}, {"Fury": 1, "Luck": 0}):
        bring({"name": "Korva", "rolls": [], "stats": {system: {"counters": counters}}})
    assert cli("characters", "--json")[0]["stats"] == {system: {"counters": {"Fury": 4, "Luck": 0}}}


@pytest.mark.parametrize("stats", [{"rerolls": 2}, {"counters": {"re-rolls": 2}}])
def test_runepunks_rerolls_keep_their_own_key(cli, bring, stats):
    bring({"name": "Vex", "rolls": [], "stats": {"runepunk": stats}})
    assert cli("characters", "--json")[0]["stats"] == {"runepunk": {"rerolls": 2}}


@pytest.mark.parametrize("counters", [{"Fury": -1}, {"Fury": "4"}, {"Fury": 1000}, ["Fury"], {"": 1}])
def test_a_bad_counter_is_refused(tmp_path, capsys, counters):
    file = write(tmp_path / "bad.json", [{"name": "Vex", "rolls": [], "stats": {"kung-fu": {"counters": counters}}}])
    assert main(["import", str(file)]) == 2
    assert "Vex, stats: counters must " in capsys.readouterr().err
