"""What every part of the window shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from companion.dice.faces import RandomFaces
from companion.errors import InputError, StorageError
from companion.gui.desk import Desk
from companion.gui.forecast import Forecast
from companion.gui.notice import Notice
from companion.gui.theme import Theme
from companion.systems.registry import GAMES
from companion.table.campaign import Campaign, first_campaign
from companion.table.history import Entry
from companion.table.settings import Settings

_PATIENCE_SECONDS = 2


class Context(QObject):
    rolled = Signal()
    shown_changed = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.settings = Settings(folder)
        self.theme = Theme(self.settings.now.theme)
        self.notice = Notice()
        self.campaign = Campaign(first_campaign(folder), _PATIENCE_SECONDS)
        self.desk = Desk(GAMES, self.settings.now.tab, self.settings.now.remembered)
        self.forecast = Forecast(self.desk)
        self.shown: Entry | None = None
        self.fresh = False

    @contextmanager
    def explaining(self, what: str = "") -> Iterator[None]:
        """Tells the user of a refusal or a storage fault, after ``what`` did not happen, and carries on."""
        try:
            yield
        except (InputError, StorageError) as error:
            self.notice.warn(f"{what} {error}".strip())

    def remember(self, **changes: Any) -> None:
        with self.explaining("Your settings were not saved."):
            self.settings.update(**changes)

    def show(self, entry: Entry | None, fresh: bool = False) -> None:
        self.shown, self.fresh = entry, fresh
        self.shown_changed.emit()

    def roll(self) -> None:
        with self.explaining("Nothing was rolled."):
            self._made(self.campaign.history.roll(self.desk.game, self.desk.setup, RandomFaces()))

    def reroll(self) -> None:
        if entry := self.shown:
            with self.explaining("Nothing was rolled."):
                game = self.desk.games[entry.system]
                self._made(self.campaign.history.roll(game, entry.roll.setup, RandomFaces(), entry.who, entry.id))

    def restore(self) -> None:
        if self.shown:
            self.desk.load(self.shown.system, self.shown.roll.setup)

    def close(self) -> None:
        self.forecast.stop()
        self.campaign.close()

    def _made(self, entry: Entry) -> None:
        self.rolled.emit()
        self.show(entry, fresh=True)
