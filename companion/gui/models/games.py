"""Every game that can be played now: those built in, and the homebrews, which reload when saved."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from companion.games.registry import GAMES
from companion.gui.widgets.notice import Notice
from companion.storage.homebrew_folder import HomebrewFolder

# Polled, because editors that save by replacing a file slip out from under a watcher.
_POLL_MS = 400
_MOST_PROBLEMS_SHOWN = 3


class GamesModel(QObject):
    changed = Signal()

    def __init__(self, folder: Path, notice: Notice) -> None:
        super().__init__()
        self.homebrews = HomebrewFolder(folder)
        self._notice = notice
        self.games = dict(GAMES)
        self._warning = ""  # The text of the last reload's warning about homebrew files, or "" if it had none.
        self.refresh()
        self.timer = QTimer(self, interval=_POLL_MS)
        self.timer.timeout.connect(self.refresh)
        self.timer.start()

    def refresh(self) -> None:
        """Reload the homebrews if their files have changed, and warn of their first few problems.

        The warning from the reload before is dismissed, if it is still showing.
        """
        files_changed = self.homebrews.refresh()
        if not files_changed:
            return
        self.games = GAMES | self.homebrews.games
        if self._warning == self._notice.message.text():  # Someone else's message is left alone.
            self._notice.dismiss()
        problems = list(self.homebrews.problems.values())
        self._warning = "\n".join(problems[:_MOST_PROBLEMS_SHOWN])
        if self._warning:
            self._notice.warn(self._warning)
        self.changed.emit()
