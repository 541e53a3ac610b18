"""--who, --move and --at."""

import shlex
from fractions import Fraction

import pytest
from msgspec.structs import replace

import companion
from companion.launch import main
from companion.storage.characters import Character
from tests.gameplay.table import Laptop, move


@pytest.fixture(autouse=True)
def laptop(folder):
    opened = Laptop(folder)
    opened.seat_the_party()
    yield opened
    opened.close()


def chances(outcomes):
    return {each["id"]: Fraction(each["probability"]) for each in outcomes}


@pytest.mark.parametrize(
    ("arguments", "setup"),
    [
        (
            "power-roll --who korva --move HAMMER --at ogre --edges 1",
            {"edition": "released", "characteristic": 2, "edges": 1},
        ),
        (
            "power-roll --who Tam --move agility --difficulty hard",
            {"edition": "released", "characteristic": 3, "difficulty": "hard"},
        ),
        (
            "power-roll --who Tam --move might --opposed --at Ogre",
            {"edition": "released", "characteristic": -1, "opposed": True, "vs_characteristic": 4},
        ),
        ("runepunk --who Korva --move Sneak --difficulty hard", {"modifier": 4, "difficulty": "hard"}),
        ("runepunk --who Korva --move Sneak --at Ogre", {"modifier": 4, "opposed": True, "vs_modifier": 2}),
        (
            "kung-fu --who Tam --move Crane --at Ogre",
            {"die": 12, "vs_die": 10, "vs_power_level": 2, "vs_champion": True},
        ),
        (
            "kung-fu --who Imp --move Bite --at Korva:whip --vs-busted",
            {"die": 6, "vs_die": 6, "vs_power_level": 2, "vs_busted": True},
        ),
        (
            "kung-fu --who Imp --move Bite --at Tam --at Korva",
            {"die": 6, "team": [{"die": 12}, {"die": 10, "power_level": 2}]},
        ),
    ],
)
def test_a_move_has_the_odds_of_its_whole_setup(cli, arguments, setup):
    printed = cli("odds", *arguments.split(), "--json")
    assert chances(printed["outcomes"]) == companion.odds(arguments.split()[0], **setup)


def test_a_roll_is_stored_under_its_character_move_and_target(cli):
    roll = cli("roll", "power-roll", "--who", "korva", "--move", "hammer", "--at", "Ogre", "--faces", "8,6", "--json")
    assert (roll["who"], roll["name"], roll["steps"]) == ("Korva", "Hammer", ["8 + 6, Might +2 = 16", "6 damage"])
    assert "Korva · Hammer on Ogre: Tier 2" in cli("history")


@pytest.mark.parametrize("edition", ["released", "playtest"])
def test_several_targets_each_have_their_outcomes(cli, edition):
    arguments = f"odds power-roll --who Korva --move Hammer --at Ogre --at Imp --edition {edition} --json"
    assert [part["name"] for part in cli(*arguments.split())["parts"]] == ["Ogre", "Imp"]


def test_the_windows_scene_is_ignored(cli, laptop):
    laptop.pick("Korva", "Sneak")
    laptop.set(difficulty="epic")
    laptop.target("Ogre")
    assert cli("roll", "runepunk", "--who", "Korva", "--move", "Sneak", "--json")["setup"]["difficulty"] == "standard"


@pytest.mark.parametrize(
    ("game", "saved", "flags", "cause"),
    [
        ("power-roll", {}, ["--difficulty", "none", "--group", "[{}]"], "needs a difficulty"),
        ("power-roll", {"resisted": True}, ["--difficulty", "easy"], "difficulty would be ignored"),
        ("kung-fu", {"target": 9}, ["--team", "[{}]"], "team would be ignored"),
    ],
)
def test_flags_that_contradict_a_move_are_refused(laptop, capsys, game, saved, flags, cause):
    laptop.set(edition="released")
    laptop.edit(lambda editor: editor.add(Character(name="Zed").with_move(move("Odd", game, **saved))))
    assert main(["odds", game, "--who", "Zed", "--move", "Odd", *flags]) == 2
    assert cause in capsys.readouterr().err


def test_without_a_move_no_sheet_or_house_rule_is_read(cli):
    setup = cli("roll", "power-roll", "--who", "Korva", "--json")["setup"]
    assert (setup["edition"], setup["characteristic"]) == ("playtest", 0)


def test_a_name_may_hold_a_colon(cli, laptop):
    laptop.edit(
        lambda editor: editor.update_characters(
            "rename", [laptop.character("Ogre").id], lambda c: replace(c, name="A: B")
        )
    )
    assert "2d12 vs 4d4" in cli("odds", "kung-fu", "--who", "Tam", "--move", "Crane", "--at", "a: b:Bellow")


def test_a_homebrews_own_control_keeps_its_flag(cli, tmp_path):
    (path := tmp_path / "chess.toml").write_text(
        'version = 1\nname = "C"\ndice = "d2"\noutcomes = [{id = "a"}, {id = "b", from = 3}]\n'
        'controls = [{key = "move", kind = "number", add = 1}, {key = "at", kind = "toggle", add = 1}]\n'
    )
    assert cli("roll", path, "--who", "Korva", "--move", "-1", "--at", "--faces", "2", "--json")["total"] == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("power-roll --who Korba --move Hammer", "Did you mean Korva?"),
        ("power-roll --who Korva --move Hamer", "Did you mean Hammer?"),
        ("runepunk --who Korva --move Hammer", "In Runepunk, Korva has no move"),
        ("kung-fu --who Korva --move Fist --at Oger", "Did you mean Ogre?"),
        ("kung-fu --who Korva --move Fist --at Ogre:Smush", "Did you mean Smash?"),
        ("power-roll --move Hammer", "both --who and --move"),
        ("power-roll --who Korva --at Ogre", "both --who and --move"),
        ("runepunk --who Korva --move Sneak --at Ogre --at Imp", "at most 1 target"),
        ("power-roll --who Korva --move 'Saving throw' --at Ogre", "takes no target"),
        ("power-roll --who Korva --move 'Saving throw' --edges 1", "would be ignored"),
        ("power-roll --who Korva --move Hammer --at Ogre:Club", "does not answer"),
        ("power-roll --who Korva --move Hammer --at Korva", "cannot be a target"),
        ("power-roll --who Korva --move Might --opposed --at 'Ogre:Saving throw'", "cannot answer"),
        ("power-roll --who Korva --move Hammer --edges 10", "0 to 9"),
        ("power-roll --who Korva --move Hammer --edition chess", "playtest"),
        ("kung-fu --who Korva --move Fist --at Ogre --target 9", "would be ignored"),
    ],
)
def test_bad_input_exits_with_2_and_stores_nothing(arguments, words, capsys, cli):
    assert main(["roll", *shlex.split(arguments)]) == 2
    assert words in capsys.readouterr().err
    assert cli("history", "--json") == []
