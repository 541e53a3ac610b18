"""The roll that is shown, and the actions that the window takes on rolls."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from companion.engine.rolling import Picked
from companion.errors import StorageError
from companion.gameplay.session import Session
from companion.gui.models.campaign import FRESH_KINDS, CampaignModel
from companion.gui.widgets.notice import Notice
from companion.storage.entry import Entry
from companion.storage.history import RollUpdate

_NOT_FRESH = False


class ResultsModel(QObject):
    """Holds the roll on the result card (``shown``), and the one on the player display (``on_player_display``).

    If either is secret, it comes without its result. ``peeked_entry`` is the shown roll with its result, while the GM
    peeks. Each is *expanded*, or shown in full, from when it is rolled or picked out until the next roll is being set
    up.
    """

    shown_changed = Signal(bool)  # True when the roll is fresh: its dice have just fallen.
    player_display_changed = Signal()
    rolled_here = Signal()  # A roll was made in this window, and not on a phone or in another window.

    def __init__(self, campaign: CampaignModel, notice: Notice) -> None:
        super().__init__()
        self._campaign = campaign
        self._notice = notice
        self.shown: Entry | None = None
        self.on_player_display: Entry | None = None
        self.peeked_entry: Entry | None = None
        self.shown_is_expanded = False
        self.player_display_is_expanded = False
        self._picked_by_roll: dict[int, Picked] = {}  # Only the last roll whose dice were picked is in it.
        campaign.opened.connect(self._picked_by_roll.clear)
        campaign.rolls_updated_early.connect(self._follow_updates)
        campaign.opened.connect(self._start_on_campaign)
        self._start_on_campaign()

    def show(self, entry: Entry | None, expanded: bool, fresh: bool = False) -> None:
        """Put a roll on the result card, or with None clear the card.

        With ``expanded`` it is shown in full, and otherwise shrunk. ``fresh`` says that its dice have just fallen.
        """
        self.shown = entry
        self.peeked_entry = None
        self.shown_is_expanded = expanded and entry is not None
        self.shown_changed.emit(fresh)

    def picked_in(self, entry: Entry) -> Picked:
        """Return the dice that have been picked here for a roll's second throw, or None if none has been clicked."""
        return self._picked_by_roll.get(entry.id)

    def set_dice_to_rethrow(self, entry: Entry, dice: Picked) -> None:
        """Remember which of a roll's dice are to be thrown again."""
        self._picked_by_roll.clear()
        self._picked_by_roll[entry.id] = dice

    def show_last_of_game(self) -> None:
        """Put the selected game's newest roll on the card, shrunk. If the history cannot be read, nothing changes."""
        with suppress(StorageError):
            game_id = self._campaign.session.selection.game.id
            newest = self._campaign.stored.history.newest(game_id)
            self.show(newest, expanded=False)

    def expand(self) -> None:
        """Show the result on the card in full."""
        if self.shown and not self.shown_is_expanded:
            self.show(self.shown, expanded=True)

    def shrink(self) -> None:
        """Shrink the result, on the card and on the player display, so that the odds have their room."""
        if self.shown_is_expanded:
            self.show(self.shown, expanded=False)
        if self.player_display_is_expanded:
            self.player_display_is_expanded = False
            self.player_display_changed.emit()

    def act(self, action: Callable[[Session], object]) -> None:
        """Take an action, and then read the campaign again to show what changed.

        It is read even if the action raises, because the cause may be a change that another window or a phone made.
        """
        try:
            action(self._campaign.session)
        finally:
            self._campaign.refresh()

    def make_roll(self, action: Callable[[Session], object]) -> None:
        """Take an action that throws dice, and show its roll."""
        self.act(action)
        self.rolled_here.emit()

    def peek(self, held: bool) -> None:
        """Show a secret roll's result while its key or button is ``held``, and hide it again on release."""
        is_peeking = self.peeked_entry is not None
        if self.shown and self.shown.secret and held != is_peeking:
            with self._notice.showing_errors():
                if held:
                    self.peeked_entry = self._campaign.stored.history.entry(self.shown.id, secrets=True)
                else:
                    self.peeked_entry = None
                self.shown_changed.emit(_NOT_FRESH)

    def _start_on_campaign(self) -> None:
        """Show the rolls of a campaign that has just been opened.

        The player display gets the newest roll in any game, and the result card gets the selected game's newest.
        """
        self.on_player_display = None
        with suppress(StorageError):
            self.on_player_display = self._campaign.stored.history.newest()
        self.player_display_is_expanded = False
        self.player_display_changed.emit()
        self.show(None, expanded=False)  # If the history cannot be read, the last campaign's roll must not stay.
        self.show_last_of_game()

    def _follow_updates(self, updates: list[RollUpdate]) -> None:
        """Bring the rolls on the result card and the player display up to date with the history.

        A new roll goes on both. A roll that is revealed or amended goes on the player display, but does not take over
        the result card. Any other update counts only where its roll is already showing.
        """
        on_card = self.shown
        on_display = self.on_player_display
        fresh = False  # Whether a result is being seen for the first time.
        for update in updates:
            if update.kind in FRESH_KINDS:
                fresh = True
            is_already_on_card = on_card is not None and on_card.id == update.entry.id
            if update.kind == "roll" or is_already_on_card:
                on_card = update.entry
            is_already_on_display = on_display is not None and on_display.id == update.entry.id
            if update.kind in ("roll", "reveal", "amend") or is_already_on_display:
                on_display = update.entry
        if on_display is not self.on_player_display:
            self.on_player_display = on_display
            self.player_display_is_expanded = self.player_display_is_expanded or fresh
            self.player_display_changed.emit()
        if on_card is not self.shown:
            was_amended = any(update.kind == "amend" for update in updates)
            self.show(on_card, expanded=self.shown_is_expanded or fresh or was_amended, fresh=fresh)
