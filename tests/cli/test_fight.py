"""--with, --apply, and a move's damage on the command line."""

import shlex

import pytest

from companion.launch import main
from tests.statblocks import write

HAMMER = {
    "name": "Hammer",
    "system": "power-roll",
    "setup": {"edition": "released"},
    "uses": ["might"],
    "keywords": ["melee", "strike"],
    "effects": {"tier_1": "3 + M damage", "tier_2": "6 + M damage", "tier_3": "1d4 + 9 damage; M < strong, prone"},
}
KORVA = "power-roll --who Korva --move Hammer"


@pytest.fixture(autouse=True)
def party(tmp_path, cli):
    sheets = {
        "Korva": {"might": 2},
        "Raider": {"might": 1, "max_stamina": 15, "stamina": 8, "conditions": [{"name": "prone"}]},
        "Archers": {"minions": 8, "max_stamina": 3, "stamina": 14},
    }
    characters = [{"name": name, "stats": {"power-roll": stats}, "rolls": [HAMMER]} for name, stats in sheets.items()]
    cli("import", write(tmp_path / "party.json", {"version": 2, "characters": characters}))


def sheet(cli, name):
    return next(each for each in cli("characters", "--json") if each["name"] == name)["stats"]["power-roll"]


@pytest.mark.parametrize(
    ("arguments", "damage", "drops"),
    [
        ("", "1531/200", None),
        ("--at Raider", "863/100", "79/100"),
        ("--at Raider --edges 1", "256/25", "1"),
        ("--at Raider --with High-Ground --with cover", "863/100", "79/100"),
        ("--at Archers --at Archers", "1531/100", "107/25"),
        ("--at Raider --tier 1", "5", "0"),
    ],
)
def test_expected_damage_and_drops(cli, arguments, damage, drops):
    printed = cli("odds", *shlex.split(f"{KORVA} {arguments}"), "--json")
    assert (printed["expected_damage"], printed["expected_drops"]) == (damage, drops)


def test_a_circumstance_that_does_not_apply_says_so(capsys):
    assert main(["odds", *KORVA.split(), "--with", "enemy-adjacent"]) == 0
    printed = capsys.readouterr()
    assert (printed.out[:9], printed.err) == (
        "2d10 + 2 ",
        "table-companion: Enemy adjacent does not apply to this roll.\n",
    )


def test_apply_changes_the_sheet_and_the_log_has_the_damage_and_the_reason(cli):
    printed = cli("roll", *KORVA.split(), "--at", "Raider", "--faces", "9,8,3", "--apply")
    assert printed.splitlines()[-1] == "Raider: 8 → -4, dying"
    assert sheet(cli, "Raider")["stamina"] == -4
    assert cli("history", "--json")[0]["steps"][1:] == ["Raider is prone", "12 damage, dying; prone"]


def test_without_apply_no_sheet_changes(cli):
    cli("roll", *KORVA.split(), "--at", "Raider")
    assert sheet(cli, "Raider")["stamina"] == 8


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (f"{KORVA} --apply", "--apply needs a target"),
        (f"{KORVA} --with flank", "Did you mean flanking?"),
        (f"{KORVA} --at Raider --at Raider", "only once"),
        (KORVA + " --at Archers" * 6, "at most 5 times"),
        (f"{KORVA} --at Raider --faces 9,8 --apply", "a damage d4"),
        ("power-roll --with cover", "both --who and --move"),
    ],
)
def test_bad_input_exits_with_2_and_stores_nothing(arguments, words, capsys, cli):
    assert main(["roll", *shlex.split(arguments)]) == 2
    assert words in capsys.readouterr().err
    assert (cli("history", "--json"), sheet(cli, "Raider")["stamina"]) == ([], 8)
