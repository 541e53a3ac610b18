"""The open campaign, with signals for whatever changes in it, whoever changed it."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer, Signal

from companion.errors import InputError, StorageError
from companion.gui.widgets.notice import Notice
from companion.storage.campaign import Campaign, current_campaign, new_campaign
from companion.storage.characters import GM, Character, Roster
from companion.storage.settings import Settings

_LOCK_TIMEOUT_SECONDS = 2
_POLL_MS = 150
_MOST_RECENT = 8


class _Edit(Struct):
    words: str
    before: list[Character]
    after: list[Character]


class CampaignModel(QObject):
    opened = Signal()
    roster_changed = Signal()
    entries_changed = Signal(list)

    def __init__(self, settings: Settings, notice: Notice) -> None:
        super().__init__()
        self._settings, self._notice = settings, notice
        self._undo: deque[_Edit] = deque(maxlen=100)
        self._seen: int | None = None  # The last change passed on; None until the file has been read.
        self._revision = self._data_version = -1
        self._begin(current_campaign(settings, _LOCK_TIMEOUT_SECONDS))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    @property
    def key(self) -> str:
        """The campaign's path as settings keep it: relative where it can be, so that the data folder can move."""
        path, folder = self.campaign.path, self._settings.folder
        return str(path.relative_to(folder) if path.is_relative_to(folder) else path)

    @property
    def usable(self) -> bool:
        return self._seen is not None

    @property
    def seated(self) -> list[Character]:
        return [each for each in self.characters if each.seated]

    def character(self, character_id: int) -> Character | None:
        return next((each for each in self.characters if each.id == character_id), None)

    def open(self, path: Path) -> None:
        self._switch(Campaign(path, _LOCK_TIMEOUT_SECONDS))

    def create(self, name: str) -> None:
        self._switch(new_campaign(self._settings.folder, name, _LOCK_TIMEOUT_SECONDS))

    def rename(self, name: str) -> None:
        self.campaign.rename(name)
        self.refresh()

    def edit(self, words: str, change: Callable[[Roster], list[Character]]) -> None:
        """``words`` names the change in the Undo command."""
        with self.campaign.database.writing():
            if self.campaign.revision != self._revision:
                raise InputError("The characters have just been changed elsewhere. Try again.")
            before = change(self.campaign.roster)
            ids = {each.id for each in before}
            after = [each for each in self.campaign.roster.everyone() if each.id in ids]
        self._notice.withdraw(self.undo)
        self._undo.append(_Edit(words, before, after))
        self.refresh()

    @property
    def undoable(self) -> str:
        return self._undo[-1].words if self._undo else ""

    def undo(self) -> None:
        if self._undo:
            with self._notice.explaining("Nothing was undone."):
                edit, roster = self._undo[-1], self.campaign.roster
                with self.campaign.database.writing():
                    now = {each.id: each for each in roster.everyone()}
                    if any(now[each.id] != each for each in edit.after):
                        raise InputError("That would also undo a later import, or a change made in another window.")
                    roster.put(edit.before)
                self._notice.tell(f"Undone: {self._undo.pop().words}.")
                self.refresh()

    def refresh(self) -> None:
        """Call after writing. Other writers are noticed by polling."""
        if self._seen is None:
            self._read_start()
            self.opened.emit()
            return
        if self.campaign.revision != self._revision:
            self._read_roster()
            self.roster_changed.emit()
        while changes := self.campaign.history.changes_after(self._seen):
            self._seen = changes[-1].id
            self.entries_changed.emit(changes)

    def close(self) -> None:
        self._timer.stop()
        self.campaign.close()

    def _begin(self, campaign: Campaign) -> None:
        self.campaign, self.name, self.characters = campaign, campaign.path.stem, [GM]
        self._seen = None
        self._revision = self._data_version = -1
        self._undo.clear()
        with self._notice.explaining("The odds work, but nothing can be rolled."):
            self._read_start()

    def _read_start(self) -> None:
        self._read_roster()
        self._seen = self.campaign.history.last_change()

    def _read_roster(self) -> None:
        self._revision, self.name = self.campaign.revision, self.campaign.name
        self.characters = self.campaign.roster.present()

    def _switch(self, campaign: Campaign) -> None:
        """A campaign that cannot be read is refused while the old one is still open."""
        campaign.roster.present()
        previous = {self.key: self.name}
        with suppress(StorageError):
            self.campaign.back_up_if_quick(after_seconds=0)
        self.campaign.close()
        self._notice.dismiss()
        self._begin(campaign)
        self.opened.emit()
        recent = [
            item for item in ({**previous, **self._settings.now.recent} | previous).items() if item[0] != self.key
        ]
        self._settings.update(campaign=self.key, recent=dict(recent[:_MOST_RECENT]))

    def _poll(self) -> None:
        if self.usable:
            # A fault here is told when the user next does something that needs the file.
            with suppress(StorageError):
                version = self.campaign.database.value("PRAGMA data_version")
                if version != self._data_version:
                    self.refresh()
                    self._data_version = version
