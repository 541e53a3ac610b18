"""Answers the Lab's question off the GUI thread, and passes the study on as it fills in."""

import threading
from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from companion.dice.work_budget import FULL_BUDGET, work_budget
from companion.errors import InputError
from companion.systems.lab.answering import answer
from companion.systems.lab.question import Question
from companion.systems.lab.study import Study

# A quick study is done before the first look, so it never shows half filled.
_LOOK_EVERY_MS = 150


class _Run:
    """The worker replaces ``latest``, and the GUI thread only reads it."""

    def __init__(self, steps: Iterator[Study]) -> None:
        self.steps = steps
        self.latest: Study | InputError | None = None
        self.abandoned = threading.Event()
        self.drawing = threading.Lock()

    def should_stop(self) -> bool:
        """Waits while the GUI thread lays the study out, which would take far longer beside a busy worker."""
        with self.drawing:
            return self.abandoned.is_set()


class StudyRunner(QObject):
    """Only the latest question is answered. ``progressed`` gives the study so far, or the refusal."""

    progressed = Signal(object)
    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._shown: Study | InputError | None = None
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        self._finished.connect(self._look, Qt.ConnectionType.QueuedConnection)

    def ask(self, question: Question) -> None:
        self.abandon()
        self._run = _Run(answer(question))
        self._timer.start()
        threading.Thread(target=self._work, args=(self._run,), daemon=True).start()

    def abandon(self) -> None:
        self._timer.stop()
        if self._run:
            self._run.abandoned.set()
        self._run = None

    def _work(self, run: _Run) -> None:
        """Each step has a whole budget, so one roll that is out of reach costs the others nothing."""
        try:
            while not (run.abandoned.is_set() or (isinstance(run.latest, Study) and run.latest.complete)):
                with work_budget(FULL_BUDGET, run.should_stop):
                    run.latest = next(run.steps)
        except InputError as refusal:
            run.latest = refusal.with_traceback(None)
        except Exception:
            run.latest = InputError("This study could not be worked out.")
            raise
        finally:
            if not run.abandoned.is_set():
                self._finished.emit()

    def _look(self) -> None:
        run = self._run
        if run is None or (latest := run.latest) is None or latest is self._shown:
            return
        self._shown = latest
        if not isinstance(latest, Study) or latest.complete:
            self._timer.stop()
        with run.drawing:
            self.progressed.emit(latest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
