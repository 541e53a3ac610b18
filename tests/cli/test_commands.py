import pytest

from companion.launch import main
from companion.resources import resource
from companion.storage.files import write_file


def test_odds_as_json_and_as_text(cli):
    assert cli("odds", "power-roll", "--characteristic", "2", "--edges", "2", "--json") == {
        "system": "power-roll",
        "outcomes": [
            {"id": "tier_1", "label": "Tier 1", "probability": "0"},
            {"id": "tier_2", "label": "Tier 2", "probability": "9/25"},
            {"id": "tier_3", "label": "Tier 3", "probability": "16/25"},
        ],
    }
    assert "Tier 2 (12 to 16): 43%" in cli("odds", "power-roll", "--skill")


def test_flags_may_come_before_the_system(cli):
    assert cli("roll", "--json", "--who", "runepunk", "--vs-die", "10", "kung-fu")["setup"]["vs_die"] == 10


def test_flags_with_equals_signs_and_negative_faces(cli):
    assert cli("roll", "--who=Bob", "--faces", "-1,0,1,1", "--target=2", "4dF", "--json")["outcome"] == "failure"


def test_every_system_that_is_printed_is_accepted(cli, folder):
    write_file(folder / "homebrew" / "mine.toml", resource("homebrew/d20-check.toml").read_bytes())
    for system in ("dice", "d4+1", folder / "homebrew" / "mine.toml"):
        printed = cli("roll", system, "--json")["system"]
        assert cli("odds", printed, "--json") == cli("odds", system, "--json")


def test_rolls_are_recorded_oldest_first(cli):
    first = cli("roll", "power-roll", "--faces", "7,4", "--characteristic", "-1", "--who", "Zoë", "--json")
    second = cli("roll", "runepunk", "--faces", "1 1 2 1", "--json")
    assert (first["id"], first["faces"], first["total"], first["outcome"]) == (1, [7, 4], 10, "tier_1")
    assert second["reroll_allowed"] is False
    assert "reroll_allowed" not in first
    assert cli("history", "--json") == [first, second]
    assert "Zoë" in cli("history")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("roll", "SYSTEM"),
        ("--port 1", "--share"),
        ("--share history", "either"),
        ("--share --port 70000", "65535"),
        ("roll --seed=3", "SYSTEM"),
        ("roll --exploding 2d6", "SYSTEM first"),
        ("dance", "odds"),
        ("roll chess", "runepunk"),
        ("roll power-roll --edges many", "0 to 9"),
        ("roll power-roll --edge 1", "--edges"),
        ("roll power-roll --die 8", "--characteristic"),
        ("roll power-roll --faces 7,x", "the d10 shows 1 to 10"),
        ("roll power-roll --faces 7", "Too few"),
        ("roll power-roll --seed x", "--seed"),
        ("roll runepunk --vs-modifier 2", "opposed"),
        ("odds kung-fu --die 7", "4, 6, 8, 10, 12"),
    ],
)
def test_bad_input_exits_with_2_and_stores_nothing(arguments, words, capsys, cli):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert not printed.out
    assert cli("history", "--json") == []


def test_a_roll_that_cannot_be_stored_is_not_shown(folder, capsys):
    folder.write_text("a file where the folder should be")
    assert main(["roll", "runepunk"]) == 1
    printed = capsys.readouterr()
    assert str(folder) in printed.err
    assert not printed.out
