"""Backs the open campaign up as the evening goes on, and offers a backup when a campaign cannot be used."""

import threading
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from companion.errors import StorageError, UnusableCampaignError
from companion.gui.models.campaign import CampaignModel
from companion.gui.widgets.notice import Notice
from companion.storage.campaign import BACKUP_SECONDS, Campaign, restored_copy
from companion.storage.settings import Settings

# Soon after opening, but not while the window is still starting.
_FIRST_MS = 5000


class BackupSchedule(QObject):
    """Backs up the open campaign on a timer, and once more when the window closes."""

    _failed = Signal(object)

    def __init__(self, campaign: CampaignModel, settings: Settings, notice: Notice) -> None:
        super().__init__()
        self._campaign_model = campaign
        self._settings = settings
        self._notice = notice
        self._closing = threading.Event()
        self.backup_thread: threading.Thread | None = None
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._back_up)
        self._failed.connect(self._report, Qt.ConnectionType.QueuedConnection)
        notice.restore_wanted.connect(self._restore)
        campaign.opened.connect(self._schedule_first_backup)
        self._schedule_first_backup()

    def close(self) -> None:
        """Stop any backup that is under way, and make a last one if that is quick."""
        self.timer.stop()
        self._closing.set()
        if self.backup_thread:
            self.backup_thread.join(timeout=1)
        with suppress(StorageError):
            self._campaign_model.stored.back_up_if_quick(min_age_seconds=0)  # However recent the last backup is.

    def _schedule_first_backup(self) -> None:
        self.timer.start(_FIRST_MS)

    def _back_up(self) -> None:
        """Set the timer for the next backup, and start one on a thread unless the last is still running."""
        self.timer.start(BACKUP_SECONDS * 1000)
        last_is_running = self.backup_thread is not None and self.backup_thread.is_alive()
        if self._campaign_model.usable and not last_is_running:
            self.backup_thread = threading.Thread(
                target=self._work, args=(self._campaign_model.stored.path,), daemon=True
            )
            self.backup_thread.start()

    def _work(self, path: Path) -> None:
        """Back up a campaign. This runs on a thread, and so opens a connection of its own."""
        campaign = Campaign(path)
        try:
            # ``min_age_seconds`` is how old the last backup must be. The timer has already spaced them out.
            campaign.back_up(min_age_seconds=0, abandoned=self._closing.is_set)
        except StorageError as error:
            if not self._closing.is_set():
                self._failed.emit(error)
        finally:
            campaign.close()

    def _report(self, error: StorageError) -> None:
        """Say that a backup failed. If the open campaign turned out to be damaged, stop writing to the campaign."""
        if isinstance(error, UnusableCampaignError) and error.path == self._campaign_model.stored.path:
            self._campaign_model.stored.stop_writing(error)
        self._notice.show_error("No backup was made.", error)

    def _restore(self, path: Path) -> None:
        """Open a copy of the latest backup of the campaign at ``path``, which cannot be used itself."""
        with self._notice.showing_errors():
            copy = restored_copy(path, self._settings)
            self._campaign_model.open(copy)
            self._notice.tell(f"This is a copy of the latest backup, saved as {copy.name}. {path.name} is untouched.")
