"""Shows how far a worker has got with a long job."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from companion.gui.models.background import JobRunner
from companion.gui.widgets.basic import named
from companion.gui.widgets.dialog import Dialog

_UNSEEN_MS = 400  # A job that is done within this time shows no dialog.
_BAR_STEPS = 1000


class ProgressDialog(Dialog):
    """Runs a job, and shows a progress bar unless it is soon done. Cancel abandons the job.

    The ``job`` yields the share done, as floats from 0 to 1, and last of all its result, which ``finished`` is given.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        job: Callable[[], Generator[Any, None, None]],
        finished: Callable[[Any], object],
    ) -> None:
        super().__init__(parent, title)
        self._job = job
        self._on_finished = finished
        self._last_yielded = None
        self.bar = named(QProgressBar(maximum=_BAR_STEPS, textVisible=False), "Progress")
        self.fill(self.bar, accept="Done")
        self.accept_button.hide()  # ``fill`` adds Cancel only beside an ``accept`` button, and only Cancel is wanted.
        self._background = JobRunner(self)
        self._background.yielded.connect(self._take)
        self._background.finished.connect(self._finish)
        self._background.failed.connect(self._fail)

    def start(self) -> None:
        """Start the job. The dialog opens only if the job is still running a moment later."""
        self._background.start(self._job)
        QTimer.singleShot(_UNSEEN_MS, self, self._open_if_busy)

    def done(self, code: int) -> None:
        """Abandon the job if it is still running, and close. Qt calls this however the dialog is closed."""
        self._background.abandon()
        super().done(code)

    def _open_if_busy(self) -> None:
        if self._background.busy:
            self.open()

    def _take(self, arrived: Sequence[Any]) -> None:
        """Keep the newest value that the job has yielded: the share done, which moves the bar, or else its result."""
        self._last_yielded = arrived[-1]
        if isinstance(self._last_yielded, float):
            self.bar.setValue(int(self._last_yielded * _BAR_STEPS))

    def _finish(self) -> None:
        """Close the dialog, and hand on the job's result, which is the last value that it yielded."""
        self.accept()
        self._on_finished(self._last_yielded)

    def _fail(self, error: Exception) -> None:
        """Show why the job failed, opening the dialog if it was not yet in view."""
        self.show_problem(str(error))
        self.open()
