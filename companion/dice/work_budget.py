"""Bounds the work that exact odds may take, so that a caller can refuse quickly or give up.

Work is counted in steps of roughly a tenth of a microsecond. It is counted, not timed, so what is
within reach does not depend on the machine.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from companion.errors import InputError

INSTANT_BUDGET = 150_000
BRIEF_BUDGET = 4_000_000
FULL_BUDGET = 60_000_000


class OutOfReachError(InputError):
    def __init__(self) -> None:
        super().__init__("Exact odds for this roll are out of reach: it has too many possibilities. It still rolls.")


@dataclass
class _Budget:
    steps: float
    abandoned: Callable[[], bool]


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


def work_budget(steps: int, abandoned: Callable[[], bool] = lambda: False) -> AbstractContextManager[None]:
    """Work inside raises OutOfReachError once it passes ``steps`` or is abandoned. The outermost budget rules."""
    return _using(_current.get() or _Budget(steps, abandoned))


def separate_budget(steps: int) -> AbstractContextManager[None]:
    """For a check whose answer must not depend on who asks."""
    return _using(_Budget(steps, lambda: False))


@contextmanager
def _using(granted: _Budget) -> Iterator[None]:
    token = _current.set(granted)
    try:
        yield
    finally:
        _current.reset(token)


def spend(steps: float) -> None:
    """Call before the work, so that a refusal costs nothing. Long loops call it with 0 to notice abandonment."""
    current = _current.get()
    if current is not None:
        current.steps -= steps
        if current.steps < 0 or current.abandoned():
            raise OutOfReachError


def product_steps(left_bits: int, right_bits: int) -> float:
    """The cost of multiplying two weights and adding the product to a third."""
    return 2 + (left_bits + right_bits) / 400 + left_bits * right_bits / 60_000
