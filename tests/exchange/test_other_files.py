"""A file that adds nothing fails, and is told what it seems to be."""

import pytest

from companion.launch import main
from tests.statblocks import statblock, write

ACTOR = {"name": "Korva", "type": "hero", "img": "korva.png", "system": {"stamina": {"value": 30}}, "items": []}
MONSTER = {"id": "imp", "name": "Imp", "encounterValue": 3, "characteristics": [{"characteristic": "Might"}]}
GROUP = {"id": "imps", "name": "Imps", "information": [], "malice": [], "monsters": [MONSTER]}


@pytest.fixture
def failed_import(capsys):
    """Runs an import that must exit with 2, and returns what it printed."""

    def run(*paths):
        assert main(["import", *map(str, paths)]) == 2
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (ACTOR, "a Foundry VTT actor"),
        ([ACTOR], "a Foundry VTT actor"),
        (GROUP, "a Forge Steel monster group"),
        (MONSTER, "a Forge Steel monster."),
        ({"data": {"classes": [], "race": {}, "baseHitPoints": 8}}, "a D&D Beyond character"),
        ({"type": "featureblock", "name": "Pit"}, "Pit is not a statblock, and has no roll"),
        ({"type": "spell"}, "its type, 'spell', is not a statblock"),
        ({"type": {"of": "spell"}}, "an entry with no name is not a statblock"),
        ({"type": "statblock", "name": {"en": "Imp"}}, "an entry with no name is not laid out"),
        ({"monsters": [{"name": name} for name in "ABCDE"]}, "'C' is not a statblock; and 2 more"),
        ({"monsters": []}, "holds no statblock"),
        ({"version": 3, "characters": []}, "lists none"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_adds_nothing_fails_and_says_why(tmp_path, failed_import, document, words):
    printed = failed_import(write(tmp_path / "picked.json", document))
    assert "picked.json" in printed.err
    assert words in printed.err
    assert "{" not in printed.out + printed.err


def test_our_own_history_is_recognised(tmp_path, cli, failed_import):
    cli("roll", "2d6")
    assert "a Table Companion history" in failed_import(write(tmp_path / "rolls.json", cli("history", "--json"))).err


def test_a_file_that_is_not_json_goes_by_its_name(tmp_path, failed_import):
    homebrew = tmp_path / "game.toml"
    assert "no such file" in failed_import(homebrew).err
    homebrew.write_text("version = 2", "utf-8")
    assert "a homebrew game" in failed_import(homebrew).err


def test_the_other_files_are_imported_all_the_same(tmp_path, failed_import):
    printed = failed_import(write(tmp_path / "actor.json", ACTOR), write(tmp_path / "imp.json", statblock()))
    assert "1 monster added" in printed.out


def test_a_file_that_was_imported_before_is_no_failure(tmp_path, cli):
    imp = write(tmp_path / "imp.json", statblock())
    cli("import", imp)
    assert "1 already here" in cli("import", imp)


def test_a_folder_fails_only_if_none_of_its_files_adds_anything(tmp_path, cli, failed_import):
    downloads = tmp_path / "downloads"
    write(downloads / "group.json", GROUP)
    assert "None of its files adds anything" in failed_import(downloads).err
    write(downloads / "imp.json", statblock())
    assert "Skipped group.json: it seems to be a Forge Steel monster group." in cli("import", downloads)
