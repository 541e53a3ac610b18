"""What every part of the window shares."""

from pathlib import Path
from typing import Any

from companion.gameplay.players.seats import Serve
from companion.gui.models.awake import StayingAwake
from companion.gui.models.background import JobRunner
from companion.gui.models.backups import BackupSchedule
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.games import GamesModel
from companion.gui.models.late_odds import LateOddsModel
from companion.gui.models.odds import OddsModel
from companion.gui.models.results import ResultsModel
from companion.gui.models.selection import SelectionModel
from companion.gui.models.sharing import Sharing
from companion.gui.theme import Theme
from companion.gui.widgets.notice import Notice
from companion.storage.settings import Settings


class Context:
    """The settings, the theme, the notice that shows messages, and the models, for every part of the window."""

    def __init__(self, folder: Path, serve: Serve) -> None:
        self.settings = Settings(folder)
        self.theme = Theme(self.settings.preferences.theme, self.settings.preferences.text_percent / 100)
        self.notice = Notice()
        self.games = GamesModel(folder, self.notice)
        self.campaign = CampaignModel(self.settings, self.games, self.notice)
        self.backups = BackupSchedule(self.campaign, self.settings, self.notice)
        self.selection = SelectionModel(self.campaign, self.notice)
        self.odds = OddsModel(self.campaign, self.selection)
        self.staying_awake = StayingAwake()
        self.sharing = Sharing(serve, self.campaign, self.games, self.settings, self.staying_awake)
        self.results = ResultsModel(self.campaign, self.notice)
        self.late_odds = LateOddsModel(self.campaign)
        # Once the user starts on the next roll, the last result shrinks to leave room for the odds.
        self.selection.moved_on.connect(self.results.shrink)
        self.enlargement = 1.0  # How many times larger everything is drawn, because the window is large.

    def save_settings(self, **changes: Any) -> None:
        """Store changes to the settings, such as ``theme="dark"``, and tell the user if that fails."""
        with self.notice.showing_errors("Your settings were not saved."):
            self.settings.update(**changes)

    def restyle(self, **changes: Any) -> None:
        """Store any ``changes`` to the settings, then restyle the app for its theme, text size and enlargement."""
        if changes:
            self.save_settings(**changes)
        text_scale = self.settings.preferences.text_percent / 100
        self.theme.choose(self.settings.preferences.theme, text_scale * self.enlargement)
        self.theme.apply()

    def close(self) -> None:
        """Remember what is selected, stop the models' work in the background, and close the campaign."""
        with self.notice.showing_errors():
            self.campaign.remember_selection()
        self.sharing.suspend()
        for background in (*self.odds.findChildren(JobRunner), self.late_odds):
            background.abandon()
        self.games.timer.stop()
        self.backups.close()
        self.campaign.close()
