"""What every part of the window shares."""

import sys
from pathlib import Path
from typing import Any

from companion.gameplay.seats import Serve
from companion.gui.models.backups import BackupSchedule
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.games import GamesModel
from companion.gui.models.odds import Forecast
from companion.gui.models.results import Play
from companion.gui.models.selection import Desk
from companion.gui.models.sharing import Sharing
from companion.gui.theme import Theme
from companion.gui.widgets.notice import Notice
from companion.storage.settings import Settings

# The GUI thread lets go of the interpreter in most calls into Qt. While a worker computes, it waits this long to get it
# back each time, and at Python's usual 5 ms one repaint would take seconds.
_SWITCH_SECONDS = 0.000_05


class Context:
    def __init__(self, folder: Path, serve: Serve) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.settings = Settings(folder)
        self.theme = Theme(self.settings.now.theme, self.settings.now.text_percent / 100)
        self.notice = Notice()
        self.live = CampaignModel(self.settings, self.notice)
        self.backups = BackupSchedule(self.live, self.notice)
        self.library = GamesModel(folder, self.notice)
        self.desk = Desk(self.library, self.live, self.settings)
        self.forecast = Forecast(self.desk)
        self.sharing = Sharing(serve, self.live, self.library, self.desk, self.settings)
        self.play = Play(self.live, self.desk, self.notice)

    def remember(self, **changes: Any) -> None:
        with self.notice.explaining("Your settings were not saved."):
            self.settings.update(**changes)

    def restyle(self, **changes: Any) -> None:
        self.remember(**changes)
        self.theme.choose(self.settings.now.theme, self.settings.now.text_percent / 100)
        self.theme.apply()

    def close(self) -> None:
        with self.notice.explaining():
            self.desk.remember()
        self.sharing.stop()
        self.forecast.stop()
        self.library.timer.stop()
        self.backups.close()
        self.live.close()
