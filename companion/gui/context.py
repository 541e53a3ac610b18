"""What every part of the window shares."""

import sys
from pathlib import Path
from typing import Any

from companion.gui.desk import Desk
from companion.gui.forecast import Forecast
from companion.gui.library import Library
from companion.gui.live import LiveCampaign
from companion.gui.notice import Notice
from companion.gui.play import Play
from companion.gui.safekeeping import Safekeeping
from companion.gui.sharing import Sharing
from companion.gui.theme import Theme
from companion.table.lobby import Serve
from companion.table.settings import Settings

# The GUI thread lets go of the interpreter in most calls into Qt. While a worker computes, it waits this long to get it
# back each time, and at Python's usual 5 ms one repaint would take seconds.
_SWITCH_SECONDS = 0.000_05


class Context:
    def __init__(self, folder: Path, serve: Serve) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.settings = Settings(folder)
        self.theme = Theme(self.settings.now.theme, self.settings.now.text_percent / 100)
        self.notice = Notice()
        self.live = LiveCampaign(self.settings, self.notice)
        self.safekeeping = Safekeeping(self.live, self.notice)
        self.library = Library(folder, self.notice)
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
        self.safekeeping.close()
        self.live.close()
