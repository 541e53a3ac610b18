"""Has a worker store the odds of any roll that could not wait for them, whichever front made it."""

from contextlib import suppress

from companion.errors import StorageError
from companion.gameplay.odds.stored_odds import store_all_owed_odds
from companion.gui.models.background import JobRunner
from companion.gui.models.campaign import CampaignModel


class LateOddsModel(JobRunner):
    """Starts the job whenever odds are owed. After a fault they stay owed, and the next roll tries again."""

    def __init__(self, campaign: CampaignModel) -> None:
        super().__init__(campaign)
        self._campaign = campaign
        campaign.opened.connect(self._look_for_owed)
        campaign.rolls_updated.connect(self._look_for_owed)
        self.finished.connect(self._look_for_owed)
        self._look_for_owed()

    def _look_for_owed(self) -> None:
        """Start the worker, if it is idle and some roll has been stored without its odds."""
        with suppress(StorageError):
            if not self.busy and self._campaign.usable and self._campaign.stored.late_odds.newest_owed():
                self.start(self._campaign.make_worker_job(store_all_owed_odds))
