import pytest

from tests.statblocks import statblock, write

HAMMER = {"name": "Hammer", "system": "power-roll", "setup": {"characteristic": 2}}
ODD_NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture
def party(tmp_path, cli):
    sheets = [{"name": name, "rolls": [HAMMER]} for name in ("Korva", ODD_NAME, "Villain")]
    cli("import", write(tmp_path / "party.json", sheets), write(tmp_path / "imp.json", statblock()))
