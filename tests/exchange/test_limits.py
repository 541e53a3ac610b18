"""Each limit lets in exactly as many as it says."""

from companion.launch import main
from tests.statblocks import write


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
