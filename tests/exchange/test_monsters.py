from contextlib import closing

from companion.launch import main
from companion.storage.campaign import current_campaign
from companion.storage.settings import Settings
from tests.statblocks import statblock, write


def test_a_statblock_becomes_a_character_and_skips_are_explained(tmp_path, cli):
    printed = cli("import", write(tmp_path / "imp.json", statblock(bonus=6) | {"might": "+3"}))
    assert "Mud Imp, Bog: it has tiers but no roll of its own" in printed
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
        assert f"{added} added" in printed.out and "'featureblock', is not a statblock" in printed.out
        assert "broken.json" in printed.err and "all.json" in printed.err
    assert [each["name"] for each in cli("characters", "--json")] == ["Mud Imp", "Bog Hag", "Mud Imp (level 5)"]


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
        assert not campaign.history.has(campaign.roster.present()[-1].id)
