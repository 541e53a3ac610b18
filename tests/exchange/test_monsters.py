from contextlib import closing

import pytest

from companion.exchange.markup import aimed_at
from companion.launch import main
from companion.storage.campaign import current_campaign
from companion.storage.settings import Settings
from tests.statblocks import full_statblock, statblock, write


def test_a_statblock_becomes_a_character_and_skips_are_explained(tmp_path, cli):
    printed = cli("import", write(tmp_path / "imp.json", statblock(bonus=6) | {"might": "+3"}))
    assert "Mud Imp, Bog: it has tiers but names no roll or test" in printed
    (imp,) = cli("characters", "--json")
    assert imp["characteristics"] == {"might": 3, "agility": 2}
    assert [(roll["name"], roll["setup"]) for roll in imp["rolls"]] == [
        ("Splat", {"edition": "released", "characteristic": 5, "bonus": 1}),
        ("Splat (2)", {"edition": "released", "characteristic": -1}),
    ]
    assert imp["rolls"][0]["effects"]["tier_2"] == "4 mud damage; stuck"


def test_a_tree_with_namesakes_strangers_and_a_broken_file(tmp_path, cli, capsys):
    tree = tmp_path / "tree"
    write(tree / "a" / "imp.json", statblock())
    write(tree / "b" / "c" / "imp.JSON", statblock(level=5))
    write(tree / "trap.json", {"type": "featureblock", "name": "Pit"})
    write(tree / "all.json", {"monsters": [{"type": "statblock", "name": 3}, statblock(), statblock("Bog Hag")]})
    (tree / "a" / "broken.json").write_text("{")
    for added in ("3 monsters", "0 characters"):
        assert main(["import", str(tree)]) == 2
        printed = capsys.readouterr()
        assert f"{added} added" in printed.out
        assert "Pit is not a statblock" in printed.out
        assert "broken.json" in printed.err
        assert "all.json" in printed.err
    assert [each["name"] for each in cli("characters", "--json")] == [
        "Mud Imp (level 1)",
        "Bog Hag",
        "Mud Imp (level 5)",
    ]


def test_a_monster_never_merges_with_a_player_and_survives_a_handover(tmp_path, cli, monkeypatch):
    cli("import", write(tmp_path / "hero.json", [{"name": "Mud Imp", "rolls": []}]))
    cli("import", write(tmp_path / "imp.json", statblock()))
    sheets = cli("characters", "--json")
    assert [(each["name"], len(each["rolls"])) for each in sheets] == [("Mud Imp", 0), ("Mud Imp (level 1)", 2)]
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "another GM"))
    cli("import", write(tmp_path / "all.json", sheets), tmp_path / "imp.json")
    assert cli("characters", "--json") == sheets


def test_a_monster_does_not_inherit_a_namesakes_history(tmp_path, cli, folder):
    cli("roll", "2d6", "--who", "Mud Imp")
    cli("import", write(tmp_path / "imp.json", statblock()))
    with closing(current_campaign(Settings(folder))) as campaign:
        assert not campaign.history.rollers_among([campaign.roster.not_deleted()[-1].id])


def test_a_monster_keeps_its_statblock(tmp_path, cli):
    cli("import", write(tmp_path / "chief.json", full_statblock()))
    (chief,) = cli("characters", "--json")
    cudgel, fog, jab = chief["rolls"]
    sheet = {"might": -1, "agility": 2, "max_stamina": 40, "free_strike": 3, "immunities": {"all": 1, "poison": 4}}
    assert (chief["stats"]["power-roll"], chief["tags"]) == (sheet | {"level": 1}, ["Leader", "Brute", "Reedfolk"])
    assert chief["traits"][1:] == ["Slippery: It is <b>hard</b> to hold."]
    assert (cudgel["keywords"], cudgel["text"]) == (["melee", "strike"], "One creature. Effect: It hoots.")
    assert cudgel["effects"]["tier_3"] == "7 damage; M < 2 dazed (save ends)"
    assert (fog["cost"], fog["uses"], fog["setup"]) == (
        "3 Malice",
        ["agility"],
        {"edition": "released", "resisted": True},
    )
    assert jab["setup"]["characteristic"] == 2


def test_the_newer_layouts_malice_block_is_read(tmp_path, cli):
    tiers = {"low": "4 damage", "mid": "2 damage", "high": "Nothing"}
    mist = {"name": "Mist", "intro": "Each makes a **[Might](scc.v1:x) test.**", "power_roll": {"tiers": tiers}}
    cli(
        "import",
        write(
            tmp_path / "m.json", {"type": "featureblock", "kind": "malice", "name": "Reed Malice", "features": [mist]}
        ),
    )
    cli("import", write(tmp_path / "chief.json", full_statblock()))
    (chief,) = cli("characters", "--json")
    roll = chief["rolls"][-1]
    assert (roll["uses"], roll["text"], roll["damage"]["tier_1"]) == (["might"], "Each makes a Might test.", "4")


def test_a_monster_in_two_files_counts_once_and_details_wait_to_be_asked_for(tmp_path, cli):
    imps = [statblock(f"Imp {number}") for number in range(12)]
    paths = [write(tmp_path / f"{name}.json", imps) for name in "ab"]
    lines = cli("import", *paths).splitlines()
    assert lines[10:] == [
        "… and 14 more: --details lists them all.",
        "12 monsters added; 24 new moves. 24 things skipped.",
    ]
    assert len(cli("import", "--details", *paths).splitlines()) == 25


def test_the_report_counts_characters_and_monsters_apart(tmp_path, cli):
    party = write(tmp_path / "party.json", [{"name": "Ilse", "rolls": []}])
    imps = write(tmp_path / "imps.json", [statblock("Imp"), statblock("Greater Imp")])
    assert "1 character and 2 monsters added" in cli("import", party, imps)


def test_a_monster_from_before_statblocks_gains_its_own_once_and_keeps_the_tables_changes(tmp_path, cli):
    texts = {
        "tier_1": "3 damage",
        "tier_2": "5 damage",
        "tier_3": "7 damage; M < 2 [dazed](scc.v1:x/dazed) (save ends)",
    }
    club = {
        "name": "Club",
        "system": "power-roll",
        "setup": {"edition": "released", "characteristic": 4},
        "effects": texts,
    }
    old = {"name": "Boss", "monster": "Reed Chief (level 1)", "characteristics": {"might": 3}, "rolls": [club]}
    cli("import", write(tmp_path / "old.json", {"version": 1, "characters": [old]}))
    path = write(tmp_path / "chief.json", full_statblock())
    assert "1 updated" in cli("import", path)
    assert "1 already here" in cli("import", path)
    (boss,) = cli("characters", "--json")
    assert [boss["stats"]["power-roll"][key] for key in ("might", "max_stamina")] == [3, 40]
    assert [roll["name"] for roll in boss["rolls"]] == ["Club", "Fog", "Jab"]
    club = boss["rolls"][0]
    assert (club["setup"]["characteristic"], club["keywords"], "scc" in str(club)) == (4, ["melee", "strike"], False)


def test_an_old_move_with_no_texts_is_matched_by_its_name_and_not_to_another_with_none(tmp_path, cli):
    cudgel = {"name": "Cudgel", "system": "power-roll", "setup": {"edition": "released"}}
    old = {"name": "Boss", "monster": "Reed Chief (level 1)", "rolls": [cudgel]}
    cli("import", write(tmp_path / "old.json", {"version": 1, "characters": [old]}))
    chief = full_statblock()
    chief["features"].append({"name": "Shout", "usage": "Maneuver", "cost": "1 Malice", "effects": [{"effect": "Hi."}]})
    cli("import", write(tmp_path / "chief.json", chief))
    (boss,) = cli("characters", "--json")
    assert [roll["name"] for roll in boss["rolls"]] == ["Cudgel", "Fog", "Jab"]
    assert boss["rolls"][0]["keywords"] == ["melee", "strike"]


def test_a_namesake_that_comes_later_gives_the_first_its_level_too(tmp_path, cli):
    for level in (1, 5):
        cli("import", write(tmp_path / "imp.json", statblock(level=level)))
    assert [each["name"] for each in cli("characters", "--json")] == ["Mud Imp (level 1)", "Mud Imp (level 5)"]


@pytest.mark.parametrize(
    ("target", "aim"),
    [
        ("Self", "self"),
        ("Self; see below", "self"),
        ("Self or one ally", "allies"),
        ("Three Allies", "allies"),
        ("Self and each ally in the area", "allies"),
        ("Self or one creature", ""),
        ("Each ally and enemy in the area", ""),
        ("One enemy", ""),
    ],
)
def test_a_moves_target_says_whether_it_is_for_allies_or_oneself(target, aim):
    assert aimed_at(target, ["You shift 2 squares"]) == aim
    assert aimed_at(target, ["You shift 2 squares", "3 damage"]) == ""
