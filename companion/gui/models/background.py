"""Runs a job in a worker process, and passes on what it yields."""

from __future__ import annotations

import threading
from collections import deque
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from companion.errors import InputError, StorageError

if TYPE_CHECKING:
    from companion.gameplay.workers import Job

_POLL_MS = 15
# A job waits this long before it starts. The window gets to repaint first, and a job that is replaced at once, as
# when the user clicks again, never reaches the worker.
_HEAD_START_SECONDS = 0.04


class _Run(threading.Thread):
    """Waits for the worker. It touches no Qt object."""

    def __init__(self, job: Job[Any]) -> None:
        super().__init__(daemon=True)
        self._job = job
        self.abandoned = threading.Event()
        self.yielded: deque[Any] = deque()
        self.error: Exception | None = None

    def run(self) -> None:
        """Run the job in a worker process, keeping what it yields or raises. A job soon abandoned is never started."""
        was_abandoned_early = self.abandoned.wait(timeout=_HEAD_START_SECONDS)
        if was_abandoned_early:
            return
        from companion.gameplay.workers import run_in_worker  # Imported late, for a quicker start.

        try:
            for result in run_in_worker(self._job, self.abandoned.is_set):
                self.yielded.append(result)
        except Exception as error:
            self.error = error


class JobRunner(QObject):
    """Runs one job at a time. Starting a job abandons the one before.

    ``yielded`` has all that has come since it was last emitted. A job ends with ``finished``, or with ``failed`` and an
    error whose message is for the user.
    """

    yielded = Signal(object)
    finished = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._run is not None

    def start(self, job: Job[Any]) -> None:
        """Start a job in a worker process, abandoning any that is still running."""
        self.abandon()
        self._run = _Run(job)
        self._run.start()
        self._timer.start()

    def abandon(self) -> None:
        """Tell any running job to stop, and pass on nothing more from it."""
        if self._run:
            self._timer.stop()
            self._run.abandoned.set()
            self._run = None

    def _poll(self) -> None:
        """Pass on what the job has yielded, and whether it has ended."""
        run = self._run
        assert run
        ended = not run.is_alive()  # Asked before the queue is emptied, so that no last value can be missed.
        arrived = [run.yielded.popleft() for _ in range(len(run.yielded))]
        if arrived:
            self.yielded.emit(arrived)
        was_replaced = run is not self._run  # Whoever took the values may have started another job.
        if not ended or was_replaced:
            return
        self.abandon()  # The job is over, so this only stops the timer and forgets the run.
        if run.error is None:
            self.finished.emit()
        elif isinstance(run.error, InputError | StorageError):
            self.failed.emit(run.error)
        else:
            self.failed.emit(InputError("That could not be worked out."))
            raise run.error  # A fault of ours, for the error log.
