import pytest
from PySide6.QtWidgets import QFileDialog

from tests.full_table import table_with_counters
from tests.statblocks import write


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Answers the system's own Save dialog, which Qt cannot type into."""

    def choose(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        return tmp_path / name

    return choose


@pytest.fixture
def open_files(monkeypatch):
    def choose(*paths):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(paths[0]), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path) for path in paths], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(paths[0]))

    return choose


@pytest.fixture
def table(gm, cli, tmp_path):
    """The GM's window with a full table, under Draw Steel rules."""
    gm.choose("Rules", "Draw Steel")
    cli("import", write(tmp_path / "table.json", table_with_counters()))
    gm.wait(lambda: bool(gm.all("Korva")))
    return gm


@pytest.fixture
def party(gm, cli, tmp_path):
    """Korva, with Hammer (+2) and Sneak (Runepunk); and Zoë, who is chosen, with a d12 Kick."""
    hammer = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}
    sneak = {"name": "Sneak", "system": "runepunk", "setup": {"modifier": 3}}
    kick = {"name": "Kick", "system": "kung-fu", "setup": {"die": 12}}
    characters = [{"name": "Korva", "rolls": [hammer, sneak]}, {"name": "Zoë", "rolls": [kick]}]
    cli("import", write(tmp_path / "party.json", characters))
    gm.wait(lambda: bool(gm.all("Zoë")))
    gm.press("Ctrl+3")
    gm.click("Zoë")
    return gm
