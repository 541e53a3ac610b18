"""Runs long work a slice at a time, so that the window never waits for it."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from companion.gui.dialogs.frame import Dialog
from companion.gui.widgets.basic import named

_SLICE_SECONDS = 0.03


class Progress(Dialog):
    """``steps`` yields the share done. Work that ends within its first slice shows no dialog; Cancel drops the rest."""

    def __init__(self, parent: QWidget, title: str, steps: Iterator[float], finished: Callable[[], object]) -> None:
        super().__init__(parent, title)
        self._steps, self._then, self._complete = steps, finished, False
        self.bar = named(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self.fill(self.bar, accept="Done")
        self.confirm.hide()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._work)
        self._timer.start()
        self._work()
        if not self._complete:
            self.open()

    def done(self, code: int) -> None:
        self._timer.stop()
        self._steps = iter(())  # Dropping a generator closes it, and so runs its clean-up.
        super().done(code)

    def _work(self) -> None:
        if not self.attempt(self._slice):
            self._timer.stop()
        elif self._complete:
            self.accept()
            self._then()

    def _slice(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for share in self._steps:
            if time.monotonic() > deadline:
                self.bar.setValue(int(share * 1000))
                return
        self._complete = True
