"""Bounds the work that exact odds may take, and remembers costly results.

Work is counted in steps of roughly a tenth of a microsecond. A *budget* decides what is within reach, and charges
for a remembered result what it first cost, so that depends on neither the machine nor what was asked before.
An *allowance* decides how long a caller will wait, and counts only the work that is really done.
"""

import math
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache
from msgspec import Struct

from companion.errors import InputError

INSTANT_BUDGET = 150_000
BRIEF_BUDGET = 4_000_000
FULL_BUDGET = 60_000_000
# A result's cost stands in for its size, so that a few huge ones or some hundreds of small ones are kept.
_MOST_REMEMBERED = 2 * FULL_BUDGET
_LEAST_SIZE = 200_000
T = TypeVar("T")


class OutOfReachError(InputError):
    """The work would pass its budget."""

    def __init__(self) -> None:
        super().__init__("Exact odds for this roll are out of reach: it has too many possibilities. It still rolls.")


class StoppedError(Exception):
    """The work has used up its allowance, or has been abandoned. It may well be within reach."""


class Allowance(Struct):
    """The steps that a caller will still wait for, over however many pieces of work."""

    steps_left: float = math.inf
    abandoned: Callable[[], bool] = lambda: False

    def in_force(self) -> AbstractContextManager[None]:
        """Return a context in which work raises StoppedError once this allowance is used up or abandoned."""
        return _using(_allowance, self)


class _Budget(Struct):
    """The most steps that one question may take, and how many it has taken so far."""

    limit: float
    spent: float = 0
    paid_for: dict[Hashable, Any] = {}  # The remembered results already charged, by key.

    def charge(self, steps: float) -> None:
        """Count some steps as spent. Raises OutOfReachError if that passes the limit."""
        self.spent += steps
        if self.spent > self.limit:
            raise OutOfReachError


class _Remembered(NamedTuple):
    result: Any
    cost: float


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)
_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)
_results = LRUCache[Hashable, _Remembered](_MOST_REMEMBERED, getsizeof=lambda known: max(known.cost, _LEAST_SIZE))
_results_lock = threading.Lock()


def work_budget(steps: int) -> AbstractContextManager[None]:
    """Return a context in which work raises OutOfReachError past ``steps``.

    If a budget is already in force, that one goes on counting, and ``steps`` is ignored.
    """
    if _budget.get():
        return nullcontext()
    return separate_budget(steps)


def separate_budget(steps: int) -> AbstractContextManager[None]:
    """Return a budget that ignores any outer one, for a check whose answer must not depend on who asks."""
    return _using(_budget, _Budget(steps))


def charge_work(steps: float) -> None:
    """Charge some steps to the budget and the allowance.

    Call this before the work, so that a refusal costs nothing. Callers estimate ``steps`` from rough timings, such as
    the steps that one pass of their loop takes, or that each byte takes.
    """
    if budget := _budget.get():
        budget.charge(steps)
    if allowance := _allowance.get():
        allowance.steps_left -= steps
        if allowance.steps_left < 0 or allowance.abandoned():
            raise StoppedError


def stop_if_abandoned() -> None:
    """Raise ``StoppedError`` if the caller has given up waiting.

    Call this inside a long loop whose work was all charged beforehand, so that the loop can still be stopped.
    """
    charge_work(steps=0)  # Every charge checks whether the caller has given up.


def is_abandoned() -> bool:
    """Return whether the caller has given up waiting. Use this where ``stop_if_abandoned`` cannot stop the work."""
    allowance = _allowance.get()
    return allowance is not None and allowance.abandoned()


def remembered(key: Hashable, work: Callable[[], T]) -> T:
    """Return the result of ``work``, which is cached under ``key``.

    Each budget is charged for the result once, even if it comes from the cache. So whether a roll is within reach does
    not depend on what was worked out before.
    """
    budget = _budget.get() or _Budget(FULL_BUDGET)
    if key not in budget.paid_for:
        known = _cached_or_worked_out(key, work, budget.limit)
        budget.charge(known.cost)
        budget.paid_for[key] = known.result
    return cast(T, budget.paid_for[key])


def _cached_or_worked_out(key: Hashable, work: Callable[[], object], limit: float) -> _Remembered:
    """Return the result of ``work`` and its cost, from the cache if they are there under ``key``.

    Raises OutOfReachError if the work has to be done, and takes more than ``limit`` steps.
    """
    with _results_lock:
        known = _results.get(key)
    if known is None:
        own_budget = _Budget(limit)  # An empty budget measures the cost of this work alone.
        with _using(_budget, own_budget):
            known = _Remembered(work(), own_budget.spent)
        with _results_lock:
            _results[key] = known
    return known


def product_steps(left_bits: int, right_bits: int) -> float:
    """Estimate the steps that it takes to multiply two weights of these bit lengths, and add the product to a third."""
    # A fixed cost, the adding, and the multiplying. The numbers are rough timings.
    return 2 + (left_bits + right_bits) / 400 + left_bits * right_bits / 60_000


@contextmanager
def _using(variable: ContextVar[T | None], value: T) -> Iterator[None]:
    """Give a context variable a value for the length of a ``with`` block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
