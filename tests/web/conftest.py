import pytest

from tests.statblocks import statblock, write

HAMMER = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}
ODD_NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture
def sheets(tmp_path, cli):
    characters = [{"name": name, "rolls": [HAMMER]} for name in ("Korva", ODD_NAME, "Villain")]
    cli("import", write(tmp_path / "party.json", characters), write(tmp_path / "imp.json", statblock()))
