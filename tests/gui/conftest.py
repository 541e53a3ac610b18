import gc

import pytest

from tests.gui.user import User


@pytest.fixture
def gm(qtbot, folder):
    # As in the app, garbage is collected on the GUI thread only.
    gc.disable()
    user = User(qtbot, folder)
    yield user
    user.quit()
    gc.collect(1)
    gc.enable()
