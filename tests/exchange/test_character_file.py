import re
from pathlib import Path

import pytest

from companion.launch import main
from tests.gameplay.table import Laptop
from tests.statblocks import write

STATS = {
    "power-roll": {
        "might": 2,
        "agility": 1,
        "skills": ["Climb"],
        "max_stamina": 30,
        "immunities": {"fire": 5},
        "weaknesses": {"all": 2},
        "stamina": 24,
        "conditions": [{"name": "prone"}, {"name": "frightened", "source": "Marsh Witch"}],
    },
    "kung-fu": {"power_level": 2, "champion": True},
    "runepunk": {"rerolls": 2},
}
HAMMER = {
    "name": "Hammer",
    "system": "power-roll",
    "setup": {"edition": "released"},
    "uses": ["might", "agility"],
    "keywords": ["melee", "strike"],
    "effects": {"tier_1": "3 + M damage"},
}
FIST = {"name": "Iron fist", "system": "kung-fu", "setup": {"die": 10}}
ARCHERS = {"name": "Reed Archers", "foe": True, "rolls": [], "stats": {"power-roll": {"minions": 8, "max_stamina": 3}}}


def file_of(*characters):
    return {"format": "table-companion-characters", "version": 2, "characters": list(characters)}


@pytest.fixture
def listed(tmp_path, cli):
    cli(
        "import",
        write(tmp_path / "in.json", file_of({"name": "Korva", "stats": STATS, "rolls": [HAMMER, FIST]}, ARCHERS)),
    )
    return cli("characters", "--json")


def test_a_sheet_comes_through_whole(listed):
    assert (listed[0]["stats"], listed[1]) == (STATS, ARCHERS)


def test_a_listed_setup_shows_what_the_sheet_gives_it(listed):
    assert listed[0]["rolls"] == [
        HAMMER | {"setup": {"edition": "released", "characteristic": 2}, "damage": {"tier_1": "5"}},
        FIST | {"setup": {"die": 10, "power_level": 2, "champion": True}},
    ]


def test_a_listing_imported_again_changes_nothing(listed, tmp_path, cli):
    assert "added, 2 already here" in cli("import", write(tmp_path / "again.json", listed))


def test_the_sheet_wins_over_a_listed_setup(listed, tmp_path, cli, monkeypatch):
    listed[0]["stats"] = {"power-roll": {"might": 4}, "kung-fu": {"power_level": 5}}
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "another GM"))
    cli("import", write(tmp_path / "raised.json", listed))
    hammer, fist = cli("characters", "--json")[0]["rolls"]
    assert (hammer["setup"]["characteristic"], fist["setup"]["power_level"]) == (4, 5)


def test_a_score_past_five_is_not_added_twice_after_a_round_trip(tmp_path, cli, monkeypatch):
    giant = {"name": "Giant", "stats": {"power-roll": {"might": 7}}, "rolls": [HAMMER | {"setup": {"bonus": 1}}]}
    cli("import", write(tmp_path / "in.json", file_of(giant)))
    listed = cli("characters", "--json")
    assert listed[0]["rolls"][0]["setup"] == {"characteristic": 5, "bonus": 3}
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "another GM"))
    cli("import", write(tmp_path / "out.json", listed))
    assert cli("characters", "--json") == listed


def test_someone_who_is_here_gains_only_the_stats_that_they_lack(listed, tmp_path, cli):
    cli(
        "import",
        write(tmp_path / "more.json", file_of({"name": "korva", "stats": {"power-roll": {"might": 5, "reason": 1}}})),
    )
    stats = cli("characters", "--json")[0]["stats"]["power-roll"]
    assert (stats["might"], stats["reason"]) == (2, 1)


@pytest.mark.parametrize(
    ("character", "words"),
    [
        ({"stats": {"chess": {}}}, "no system 'chess'"),
        ({"stats": {"power-roll": {"mite": 2}}}, "no stat 'mite'"),
        ({"stats": {"power-roll": {"might": "two"}}}, "might must be a whole number"),
        ({"stats": {"power-roll": {"skills": "Climb"}}}, '["Climb"]'),
        ({"stats": {"power-roll": {"conditions": ["prone"]}}}, '"name": "frightened"'),
        ({"stats": {"kung-fu": {"power_level": 11}}}, "1 to 10"),
        ({"rolls": [HAMMER | {"uses": ["luck"]}]}, "cannot use 'luck'"),
        ({"rolls": [FIST | {"uses": ["might"]}]}, "It can use: nothing"),
        ({"rolls": [FIST, FIST]}, "already has “"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(tmp_path, cli, capsys, character, words):
    assert main(["import", str(write(tmp_path / "bad.json", file_of({"name": "Korva"} | character)))]) == 2
    error = capsys.readouterr().err
    assert "Korva" in error
    assert words in error
    assert cli("characters", "--json") == []


def test_the_manuals_example_imports(tmp_path, cli):
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    (tmp_path / "in.json").write_text(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    cli("import", tmp_path / "in.json")
    assert "Might +2" in cli("odds", "power-roll", "--who", "Korva", "--move", "Hammer")


def test_a_roll_of_version_1_keeps_its_edition_at_a_draw_steel_table(tmp_path, cli, folder):
    laptop = Laptop(folder)
    laptop.set(edition="released")
    laptop.close()
    for version in (1, 2):
        sheet = {"name": f"V{version}", "rolls": [{"name": "Axe", "system": "power-roll", "setup": {}}]}
        cli("import", write(tmp_path / "in.json", file_of(sheet) | {"version": version}))
    assert [each["rolls"][0]["setup"] for each in cli("characters", "--json")] == [{}, {"edition": "released"}]


def test_words_in_a_sheet_are_tidied(tmp_path, cli):
    cli(
        "import",
        write(tmp_path / "in.json", file_of({"name": "K", "stats": {"power-roll": {"skills": [" Read\nrunes "]}}})),
    )
    assert cli("characters", "--json")[0]["stats"]["power-roll"]["skills"] == ["Read runes"]
