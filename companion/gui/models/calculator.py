"""Answers some calculations: at once where that is quick, and from a worker process where it is not."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from companion.dice.work_budget import Allowance
from companion.gameplay.odds.calculations import Calculation, run_numbered_works
from companion.gui.models.background import JobRunner

T = TypeVar("T")


class Calculator(QObject, Generic[T]):
    """Keeps an answer for each calculation that was last asked for, and signals those that come later.

    ``steps`` is how much work ``ask`` does at once, over all its calculations. Those that do not fit go to a worker,
    and have ``pending`` as their answer meanwhile. If the worker fails, their answer is ``unknown(reason)``.
    """

    changed = Signal()

    def __init__(self, parent: QObject, steps: int, pending: T, unknown: Callable[[str], T]) -> None:
        super().__init__(parent)
        self._work_allowance = steps
        self._pending_placeholder = pending
        self._make_unknown_result = unknown
        self.results: list[T] = []
        self._waiting: dict[int, Calculation[T]] = {}  # Those that the worker has, by their place in ``results``.
        self._background = JobRunner(self)
        self._background.yielded.connect(self._take)
        self._background.failed.connect(self._give_up)

    def ask(self, calculations: Sequence[Calculation[T]]) -> None:
        """Answer the quick calculations now, and hand the rest to the worker, unless it already has those."""
        allowance = Allowance(self._work_allowance)
        waiting_before = self._waiting
        self.results = []
        self._waiting = {}
        for place, calculation in enumerate(calculations):
            answer = calculation.result_if_quick(allowance)
            if answer is None:
                answer = self._pending_placeholder
                self._waiting[place] = calculation
            self.results.append(answer)
        if not self._waiting:
            self._background.abandon()
        elif self._waiting != waiting_before:
            works = [(place, calculation.work) for place, calculation in self._waiting.items()]
            self._background.start(partial(run_numbered_works, works))

    def _take(self, arrived: Sequence[tuple[int, T]]) -> None:
        """Put the worker's answers in their places, and cache them for the next time that they are asked for."""
        for place, answer in arrived:
            calculation = self._waiting.pop(place)
            self.results[place] = calculation.cache_result(answer)
        self.changed.emit()

    def _give_up(self, error: Exception) -> None:
        """Answer every calculation that is still waiting as unknown, because the worker has failed."""
        for place in self._waiting:
            self.results[place] = self._make_unknown_result(str(error))
        self._waiting = {}
        self.changed.emit()
