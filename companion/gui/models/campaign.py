"""The open campaign and its session, with signals for whatever changes in it, whoever changed it."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from companion.errors import StorageError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.session import Session
from companion.gameplay.table import Table
from companion.gui.models.games import GamesModel
from companion.gui.models.roll_animation import RollAnimation
from companion.gui.widgets.notice import Notice
from companion.storage.campaign import Campaign, current_campaign, new_campaign
from companion.storage.files import syncing_service
from companion.storage.history import RollUpdate
from companion.storage.settings import Settings

_LOCK_TIMEOUT_SECONDS = 2
_POLL_MS = 150
_MOST_RECENT = 8
_SYNCED = (
    "This campaign seems to be on {}, which can damage it or lose its latest rolls while it is open. "
    "Play from a local folder, and use File > Save a copy to keep one there."
)
FRESH_KINDS = ("roll", "reveal")  # The kinds of update with which a result is first seen.
T = TypeVar("T")


class CampaignModel(QObject):
    opened = Signal()
    table_changed = Signal()  # The games, characters or options have changed.
    refreshed = Signal()  # The campaign has been read again, whether or not anything had changed.
    rolls_updated = Signal(list)  # The updates to rolls since the last signal, such as new rolls and amendments.
    rolls_updated_early = Signal(list)  # The same, but sent first, and without waiting for a new roll's animation.

    def __init__(self, settings: Settings, games: GamesModel, notice: Notice) -> None:
        super().__init__()
        self._settings = settings
        self._games = games
        self._notice = notice
        self._last_update: int | None = None  # The id of the last roll update seen; None until the file has been read.
        self._data_version: int | None = None  # SQLite's count of writes by others, when last polled.
        self._announced: Table | None = None  # The table as it was when last signalled.
        self.animation = RollAnimation(self)
        self._begin(current_campaign(settings, _LOCK_TIMEOUT_SECONDS))
        with notice.showing_errors():
            # ``desk_of`` is the key of the campaign whose selection the settings remember.
            self.session.resume(
                settings.preferences, same_campaign=settings.preferences.desk_of == self.path_in_settings
            )
            if settings.preferences.drafts and self.usable:  # An older release's settings: store them in today's form.
                self.remember_selection()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.poll)
        self._timer.start()
        games.changed.connect(self._follow_games)

    @property
    def stored(self) -> Campaign:
        """The campaign in its file."""
        return self.session.campaign

    @property
    def table(self) -> Table:
        return self.session.table

    @property
    def path_in_settings(self) -> str:
        """The campaign's path as settings keep it: relative where it can be, so that the data folder can move."""
        path = self.stored.path
        folder = self._settings.folder
        if path.is_relative_to(folder):
            return str(path.relative_to(folder))
        return str(path)

    @property
    def usable(self) -> bool:
        """Whether the campaign's file has been read successfully since it was opened."""
        return self._last_update is not None  # The first successful read sets it.

    def open(self, path: Path) -> None:
        """Close this campaign, and open the one in the file at ``path``."""
        self._switch(Campaign(path, _LOCK_TIMEOUT_SECONDS, settings=self._settings))

    def create(self, name: str) -> None:
        """Close this campaign, and open a new one of that name."""
        self._switch(new_campaign(self._settings.folder, name, _LOCK_TIMEOUT_SECONDS))

    def rename(self, name: str) -> None:
        self.stored.rename(name)
        self.refresh()

    def edit(self, change: Callable[[Editor], T]) -> T:
        """Make a change to characters or options, and tell the window of it."""
        result = change(self.session.editor)
        self._notice.dismiss_if_offering("Undo", "Redo")  # Any such offer was about an earlier change.
        self.refresh()
        return result

    def make_worker_job(self, work: Callable[[Campaign], Iterator[T]]) -> Callable[[], Generator[T, None, None]]:
        """Return a job for a worker process, which opens this campaign's file and yields what ``work`` yields."""
        from companion.gameplay.campaign_jobs import on_campaign  # Imported late, for a quicker start.

        return partial(on_campaign, self.stored.path, work)

    def refresh(self) -> None:
        """Read the campaign again, and signal what has changed.

        Call this after writing; polling notices other writers. While a new roll's dice are landing, only
        ``rolls_updated_early`` is emitted, for the result card. The other signals wait until the verdict shows, because
        the history and the roster would give it away.
        """
        self.animation.finish()  # Any signals that are still waiting for an earlier roll's verdict go first.
        if self._last_update is None:  # The campaign could not be read when it was opened, so try again.
            self._read_start()
            self.opened.emit()
            return
        self.session.refresh()
        updates: list[RollUpdate] = []
        while batch := self.stored.history.updates_after(self._last_update):
            self._last_update = batch[-1].id
            updates += batch
        first_seen = [update.entry for update in updates if update.kind in FRESH_KINDS]
        ids_to_animate = [entry.id for entry in first_seen if not entry.secret]
        is_animating = bool(ids_to_animate) and self._settings.preferences.tumble  # The "Rolls with motion" setting.
        if is_animating:
            self.animation.start(ids_to_animate[-1], after_verdict=partial(self._announce, updates))
        if updates:
            self.rolls_updated_early.emit(updates)
        if not is_animating:
            self._announce(updates)

    def poll(self) -> None:
        """Refresh if another window or a phone has written to the campaign.

        Thousands of new sheets are read over several calls, so that the window never stalls.
        """
        if self.usable and not self.animation.withholds_verdict:
            # A fault here is told when the user next does something that needs the file.
            with suppress(StorageError):
                version = self.stored.database.value("PRAGMA data_version")
                others_have_written = version != self._data_version
                # ``read_ahead`` reads a batch of the changed sheets, and returns True once none is left.
                if others_have_written and self.stored.roster.read_ahead():
                    self.refresh()
                    self._data_version = version

    def remember_selection(self) -> None:
        """Keep what is selected for the next start."""
        if self.usable:
            # ``desk_of`` says which campaign the selection belongs to.
            self._settings.update(desk_of=self.path_in_settings, **self.session.preferences_to_save())

    def close(self) -> None:
        """Stop watching the campaign, and close its file. A roll that is being animated is shown whole first."""
        self.animation.finish()
        self._timer.stop()
        self.stored.close()

    def _announce(self, updates: list[RollUpdate]) -> None:
        """Emit the signals that follow a refresh: for the table if it has changed, and for any updates to rolls."""
        if self.table is not self._announced:
            self._announced = self.table
            with suppress(StorageError):  # This may run from a timer, where there is nobody to tell.
                self.name = self.stored.name
            self.table_changed.emit()
        self.refreshed.emit()
        if updates:
            self.rolls_updated.emit(updates)

    def _begin(self, campaign: Campaign) -> None:
        """Start a session on a campaign, and warn if it cannot be read or lies in a synced folder."""
        self.session = Session(campaign, lambda: self._games.games, lambda: self._settings.preferences.keep_modifiers)
        # Start as if nothing had been read. That is how it stays if ``_read_start`` fails below.
        self.name = campaign.path.stem
        self._last_update = None
        self._data_version = None
        self._announced = self.table
        with self._notice.showing_errors("The odds work, but nothing can be rolled."):
            self._read_start()
            if service := syncing_service(campaign.path):
                self._notice.warn(_SYNCED.format(service))

    def _read_start(self) -> None:
        """Read the campaign for the first time, which makes it ``usable``. Earlier rolls are not signalled as news."""
        self.session.refresh()
        self.name = self.stored.name
        self._announced = self.table
        self._last_update = self.stored.history.last_update_id()

    def _switch(self, campaign: Campaign) -> None:
        """Change to another campaign. One that cannot be read is refused while the old one is still open."""
        self.animation.finish()
        campaign.check_readable()
        closed_key = self.path_in_settings
        closed_name = self.name
        selected_game_id = self.session.selection.game.id
        with suppress(StorageError):
            self.stored.back_up_if_quick(min_age_seconds=0)  # However recent the last backup is.
        self.stored.close()
        self._notice.dismiss()
        self._begin(campaign)
        if selected_game_id in self.table.played_games:
            self.session.select(self.session.selection.with_game(selected_game_id))
        self.opened.emit()
        self._store_recent(closed_key, closed_name)

    def _store_recent(self, closed_key: str, closed_name: str) -> None:
        """Store which campaign is open, and put the one that was just closed at the top of the recent ones."""
        recent = {closed_key: closed_name}
        for key, name in self._settings.preferences.recent.items():
            recent.setdefault(key, name)
        recent.pop(self.path_in_settings, None)  # The open campaign is not listed among them.
        newest = list(recent.items())[:_MOST_RECENT]
        self._settings.update(campaign=self.path_in_settings, recent=dict(newest))

    def _follow_games(self) -> None:
        """Signal a new table, because a homebrew game has been added, edited or removed."""
        # Even if the campaign cannot be read, the session has taken up the new games.
        with suppress(StorageError):
            self.session.refresh()
        self._announced = self.table
        self.table_changed.emit()
        self.refreshed.emit()
