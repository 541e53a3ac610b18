"""Computes odds at once when that is cheap, and off the GUI thread when it is not."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from companion.dice.work_budget import FULL_BUDGET, INSTANT_BUDGET, OutOfReachError, work_budget
from companion.errors import InputError

T = TypeVar("T")
# The change that asked is drawn before a worker begins to compete for the interpreter.
HEAD_START_MS = 40


class Calculator(QObject, Generic[T]):
    """Only the latest question is answered: asking abandons the one before. A refusal is passed on as the answer."""

    _finished = Signal(object, object)

    def __init__(self, parent: QObject, answered: Callable[[T | InputError], None]) -> None:
        super().__init__(parent)
        self._answered = answered
        self._abandoned = threading.Event()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def ask(self, question: Callable[[], T]) -> bool:
        """True if it has been answered already."""
        self.abandon()
        answer = _attempt(question, INSTANT_BUDGET, threading.Event())
        if not isinstance(answer, OutOfReachError):
            self._answered(answer)
            return True
        self._abandoned = threading.Event()
        worker = threading.Thread(target=self._work, args=(question, self._abandoned), daemon=True)
        QTimer.singleShot(HEAD_START_MS, self, lambda: worker.start())
        return False

    def abandon(self) -> None:
        self._abandoned.set()

    def _work(self, question: Callable[[], T], abandoned: threading.Event) -> None:
        answer = _attempt(question, FULL_BUDGET, abandoned)
        if not abandoned.is_set():
            self._finished.emit(answer, abandoned)

    def _deliver(self, answer: T | InputError, abandoned: threading.Event) -> None:
        if not abandoned.is_set():
            self._answered(answer)


def _attempt(question: Callable[[], T], steps: int, abandoned: threading.Event) -> T | InputError:
    try:
        with work_budget(steps, abandoned.is_set):
            return question()
    except InputError as refusal:
        return refusal.with_traceback(None)
