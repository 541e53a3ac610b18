import gc
import weakref

import pytest

from companion.gui.startup import start_collecting


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def timer(qapp):
    """The app's garbage timer, stopped so that a test can make it tick."""
    timer = start_collecting()
    timer.stop()
    yield timer
    gc.unfreeze()
    gc.enable()


def make_garbage():
    """Leaves enough new cycles to be worth a collection."""
    for _ in range(gc.get_threshold()[0] * 2):
        Cycle()


def test_a_new_cycle_is_freed_by_the_timer_and_not_before(timer):
    cycle = weakref.ref(Cycle())
    make_garbage()
    assert cycle() is not None
    timer.timeout.emit()
    assert cycle() is None


def test_a_cycle_that_was_long_in_use_is_freed_in_the_end(timer):
    in_use = Cycle()
    gc.collect()  # Whatever survives this is in the oldest generation.
    cycle = weakref.ref(in_use)
    del in_use
    for _ in range(200):
        make_garbage()
        timer.timeout.emit()
    assert cycle() is None
