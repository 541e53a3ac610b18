"""Each limit lets in exactly as many as it says, and whatever is exported is within them."""

import json

import pytest
from msgspec.structs import replace

from companion.engine.moves import Move
from companion.errors import InputError
from companion.exchange.character_file import MOST_CHARACTERS, MOST_KB, character_file_text, read_character_file
from companion.launch import main
from companion.storage.characters import GM, MOST_MOVES, MOST_TEXT, Character
from tests.statblocks import write


def crowd(size, moves=()):
    return [Character(id=GM.id + number, name=f"Hero {number}", moves=moves) for number in range(1, size + 1)]


def test_files_in_a_folder(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("companion.exchange.importing.MOST_FILES", 2)
    (party := tmp_path / "party").mkdir()
    for name in "AB":
        write(party / f"{name}.json", [{"name": name, "rolls": []}])
    assert "2 characters added" in cli("import", party)
    write(party / "C.json", [{"name": "C", "rolls": []}])
    assert main(["import", str(party)]) == 2
    assert "more than 2 files" in capsys.readouterr().err


def test_characters_in_a_campaign(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("companion.exchange.reconciling.MOST_CHARACTERS", 2)
    assert "2 characters added" in cli("import", write(tmp_path / "a.json", [{"name": n, "rolls": []} for n in "AB"]))
    third = write(tmp_path / "b.json", [{"name": "C", "rolls": []}])
    assert main(["import", str(third)]) == 2
    assert "at most 2 characters" in capsys.readouterr().err


def test_a_file_past_the_size_limit_is_refused(tmp_path, capsys):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MOST_KB * 1000 + 1)
    assert main(["import", str(tmp_path / "huge.json")]) == 2
    assert "limit of 100,000 kB" in capsys.readouterr().err


def test_a_file_of_too_many_characters_is_refused_before_any_is_checked():
    with pytest.raises(InputError, match="more than 5,000 characters"):
        read_character_file(["not a character"] * (MOST_CHARACTERS + 2), house_rules={})


def test_an_export_of_11_megabytes_imports(cli, tmp_path):
    text = "🎲" * MOST_TEXT  # Four bytes each, so that few moves are needed.
    moves = tuple(Move(name=f"Move {number}", system="dice", text=text) for number in range(MOST_MOVES))
    exported = tmp_path / "all.json"
    assert exported.write_bytes(character_file_text(crowd(12, moves), {}).encode()) > 11_000_000
    assert "12 characters added; 720 new moves" in cli("import", exported)


def test_an_export_holds_the_gm_and_as_many_characters_as_an_import():
    gm = replace(GM, moves=(Move(name="Weather", system="dice"),))
    exported = json.loads(character_file_text([gm, *crowd(MOST_CHARACTERS)], {}))
    assert len(read_character_file(exported, house_rules={})) == MOST_CHARACTERS + 1
    with pytest.raises(InputError, match="at most 5,000 characters"):
        character_file_text(crowd(MOST_CHARACTERS + 1), {})


def test_an_export_is_measured_in_bytes(monkeypatch):
    monkeypatch.setattr("companion.exchange.character_file.writing.MOST_KB", 1)
    assert character_file_text([Character(name="Zoë", traits=("e" * 500,))], {})
    with pytest.raises(InputError, match="limit of 1 kB"):
        character_file_text([Character(name="Zoë", traits=("ë" * 500,))], {})


@pytest.mark.parametrize(
    ("character", "words"),
    [
        (GM, "no characters to export"),
        (Character(name="Ada", trackers={"power-roll": {"counters": {"Clarity": -3}}}), "Ada, stats: counters"),
        (
            Character(name="Bo", moves=(Move(name="Stats", system="dice", setup={"expression": "4d6 drop lowest"}),)),
            "Bo, Stats: .*4d6dl1",
        ),
    ],
    ids=["nobody", "a debt that the sheet no longer allows", "notation that an old release saved"],
)
def test_what_would_not_import_is_not_exported(character, words):
    with pytest.raises(InputError, match=words):
        character_file_text([character], {})
