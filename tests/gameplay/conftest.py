import pytest

from tests.gameplay.table import Laptop


@pytest.fixture
def laptop(folder):
    """A session with no window, at a small table under Draw Steel rules."""
    opened = Laptop(folder)
    opened.seat_the_party()
    yield opened
    opened.close()


@pytest.fixture
def other(laptop, folder):
    """A second session on the same campaign."""
    opened = Laptop(folder)
    yield opened
    opened.close()
