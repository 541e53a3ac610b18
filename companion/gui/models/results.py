"""Rolling, and everything that can be done to the roll on show."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from companion.dice.faces import RandomFaces
from companion.errors import StorageError
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.selection import Desk
from companion.gui.widgets.notice import Notice
from companion.storage.entry import Entry
from companion.storage.history import Change
from companion.storage.recorder import Move, Recorder
from companion.systems.rolling import Roll, roll_game


class Play(QObject):
    """``shown`` is the entry on the result card and ``latest`` the table's last roll. Neither holds a secret result."""

    shown_changed = Signal(bool)  # True when the dice have just fallen.
    latest_changed = Signal(bool)
    rolled_here = Signal()

    def __init__(self, live: CampaignModel, desk: Desk, notice: Notice) -> None:
        super().__init__()
        self._live, self._desk, self._notice = live, desk, notice
        self.shown: Entry | None = None
        self.latest: Entry | None = None
        self.peeked: Entry | None = None
        self._last_own: int | None = None
        live.entries_changed.connect(self._take)
        live.opened.connect(self._begin)
        self._begin()

    def show(self, entry: Entry | None, fresh: bool = False) -> None:
        self.shown, self.peeked = entry, None
        self.shown_changed.emit(fresh)

    def show_last_of_game(self) -> None:
        with suppress(StorageError):
            self.show(self._live.campaign.history.newest(self._desk.game.id))

    def record(self, move: Move, roll: Roll) -> None:
        self._last_own = self._live.campaign.recorder.record(move, roll).id
        self.rolled_here.emit()
        self._live.refresh()

    def roll(self) -> None:
        with self._notice.explaining("Nothing was rolled."):
            self.roll_move(self._desk.move)
            self._desk.spend()

    def roll_move(self, move: Move) -> None:
        self.record(move, roll_game(move.game, move.setup, RandomFaces()))

    def repeat(self) -> None:
        """The last roll made at this laptop, with all its modifiers."""
        if roll_id := self._last_own or (self.latest and self.latest.id):
            with self._notice.explaining("Nothing was rolled."):
                entry = self._live.campaign.history.entry(roll_id, secrets=True)
                self.roll_move(self._desk.in_secret_if_armed(Move.again(entry, self._desk.installed(entry.system))))
                self._desk.spend_secret()

    def restore(self) -> None:
        if self.shown and self.shown.roll:
            entry, setup = self.shown, self.shown.roll.setup
            with self._notice.explaining():
                self._desk.installed(entry.system)
                self._desk.choose_character(entry.character_id)
                self._desk.load(entry.system, setup, entry.what)

    def peek(self, held: bool) -> None:
        if self.shown and self.shown.secret and held != bool(self.peeked):
            with self._notice.explaining():
                self.peeked = self._live.campaign.history.entry(self.shown.id, secrets=True) if held else None
                self.shown_changed.emit(False)

    def reveal(self) -> None:
        if (entry := self.shown) and entry.secret:
            with self._notice.explaining():
                self.revise(lambda recorder: recorder.reveal(entry.id))

    def toggle_void(self) -> None:
        if entry := self.shown:
            with self._notice.explaining():
                self.revise(lambda recorder: recorder.void(entry.id, not entry.voided))

    def revise(self, change: Callable[[Recorder], Entry]) -> None:
        change(self._live.campaign.recorder)
        self._live.refresh()

    def _begin(self) -> None:
        self._last_own = self.latest = None
        with suppress(StorageError):
            self.latest = self._live.campaign.history.newest()
        self.latest_changed.emit(False)
        self.show(None)
        self.show_last_of_game()

    def _take(self, changes: list[Change]) -> None:
        shown, latest = self.shown, self.latest
        fresh = False
        for change in changes:
            fresh |= change.kind in ("roll", "reveal")
            if change.kind == "roll" or (shown and shown.id == change.entry.id):
                shown = change.entry
            if change.kind in ("roll", "reveal", "amend") or (latest and latest.id == change.entry.id):
                latest = change.entry
        if latest is not self.latest:
            self.latest = latest
            self.latest_changed.emit(fresh)
        if shown is not self.shown:
            self.show(shown, fresh)
