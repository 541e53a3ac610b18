import gc
import json
import os

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtWidgets import QApplication

from companion.dice.faces import RandomFaces
from companion.launch import main
from tests.gameplay.table import Laptop
from tests.gui.user import User

os.environ["QT_QPA_PLATFORM"] = os.environ.get("COMPANION_TEST_PLATFORM", "offscreen")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # No test asks the real system to stay awake.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """No test touches the real user-data folder."""
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def pytest_xdist_auto_num_workers():
    return os.cpu_count() + 1  # Tests spend some of their time waiting for a browser or a worker.


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the window, the browser and slow tests")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [test for test in items if not is_slow(test)]


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would go through all the tests and modules again.


def is_slow(test):
    return "gm" in getattr(test, "fixturenames", ()) or test.get_closest_marker("slow") is not None


@pytest.fixture
def load_dice(monkeypatch):
    """Decides the app's next random faces. All of them must be used."""
    queue, chance = [], RandomFaces.next

    def loaded(source, wanted):
        return wanted.drawn(queue.pop(0), False) if queue else chance(source, wanted)

    monkeypatch.setattr(RandomFaces, "next", loaded)
    yield lambda *faces: queue.extend(faces)
    assert not queue


@pytest.fixture
def cli(capsys):
    """Runs a command that must succeed, and returns what it printed: parsed, with --json."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert code == 0, printed.err
        return json.loads(printed.out) if "--json" in arguments else printed.out

    return run


@pytest.fixture
def gm(qtbot, folder):
    # As in the app, garbage is collected on the GUI thread only.
    gc.disable()
    user = User(qtbot, folder)
    yield user
    user.quit()
    QApplication.instance().setStyleSheet("")  # The next window is built before it is styled, as in the app.
    gc.collect(1)
    gc.enable()


@pytest.fixture
def empty(folder):
    """A session with no window and nobody seated, under Draw Steel rules."""
    opened = Laptop(folder)
    opened.set(edition="released")
    yield opened
    opened.close()
