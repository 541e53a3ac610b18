import pytest
from PySide6.QtWidgets import QFileDialog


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
