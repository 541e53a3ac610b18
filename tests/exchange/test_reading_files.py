import json

import pytest

from companion.launch import main
from companion.textfiles import decode

HAMMER = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}


def character_file(*rolls, version=1):
    characters = [{"name": "Zoë", "rolls": list(rolls)}]
    return json.dumps(
        {"format": "table-companion-characters", "version": version, "characters": characters}, ensure_ascii=False
    )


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
        (character_file(HAMMER, version=4), "newer version"),
        (character_file(HAMMER, HAMMER | {"name": "Axe", "setup": {"edges": 99}}), "Zoë, Axe: edges must be"),
        (character_file(HAMMER | {"system": "power_roll"}), "must be one of"),
        (character_file(HAMMER | {"system": "dice", "setup": {"expression": "banana"}}), "Column 1"),
        (character_file(HAMMER | {"system": "homebrew:x", "setup": {"n": float("nan")}}), "whole numbers"),
        ('[{"name": "Longsword", "cost": 15}]', "holds no statblock"),
        (character_file({"name": "Axe"}), "system"),
        (character_file(HAMMER)[:-3], "line 1"),
        ('{"a": 1, "a": 2}', "twice"),
        ('["\\ud800"]', "broken character"),
        ("[" * 100_000, "40 levels"),
        ("[" * 50 + "]" * 50, "40 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause_and_adds_nothing(tmp_path, cli, capsys, text, words):
    (tmp_path / "bad.json").write_text(text, "utf-8")
    assert main(["import", str(tmp_path / "bad.json")]) == 2
    error = capsys.readouterr().err
    assert "bad.json" in error
    assert words in error
    assert cli("characters", "--json") == []


@pytest.mark.parametrize(("encoding", "told"), [("cp1251", True), ("utf-8", False), ("utf-16", False)])
def test_an_encoding_that_is_not_unicode_is_named(tmp_path, cli, encoding, told):
    (tmp_path / "in.json").write_bytes(character_file().replace("Zoë", "Василиса").encode(encoding))
    assert ("Read as Windows-1252: in.json" in cli("import", tmp_path / "in.json")) == told


def test_a_pattern_is_expanded_where_the_shell_has_not(tmp_path, cli):
    for name in ("Ada", "Bo"):
        (tmp_path / f"[new] {name}.json").write_text(character_file().replace("Zoë", name), "utf-8")
    cli("import", tmp_path / "[new] *.json")
    assert [each["name"] for each in cli("characters", "--json")] == ["Ada", "Bo"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["Nguyễn", "№1", "ÉÉ", "Ã©", "charset=cp1252 é"])
def test_sound_utf_8_is_never_taken_for_anything_else(name, encoding):
    text = character_file().replace("Zoë", name)
    assert decode(text.encode(encoding)).text == text
