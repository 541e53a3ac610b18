"""What is chosen at this laptop, with a signal for when that changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.session import Session
from companion.gui.models.campaign import CampaignModel
from companion.gui.widgets.notice import Notice

SelectionChange = Callable[[Selection], Selection]


class SelectionModel(QObject):
    changed = Signal()
    moved_on = Signal()  # The user has started on the next roll.
    game_chosen = Signal()  # A game has been asked for, even if it is the same one.

    def __init__(self, campaign: CampaignModel, notice: Notice) -> None:
        super().__init__()
        self._campaign = campaign
        self._notice = notice
        self._announced = self.now  # The selection as it was when ``changed`` was last signalled.
        campaign.opened.connect(self.signal_if_changed)
        campaign.refreshed.connect(self.signal_if_changed)

    @property
    def now(self) -> Selection:
        """The selection as it is now."""
        return self._campaign.session.selection

    @property
    def roll(self) -> ResolvedRoll:
        """The selected roll, as it is shown on the screen."""
        return self.now.resolved

    def choose(self, choice: SelectionChange) -> None:
        """Change who rolls, in which game or with what, and bring that game's tab to the front."""
        with self._changing() as session:
            session.select(choice(self.now))
        self.game_chosen.emit()

    def change_roll(self, choice: SelectionChange) -> None:
        """Change the selected roll. Its odds before the change are then drawn dashed."""
        with self._changing() as session:
            session.select(choice(self.now), before=self.roll)

    def change_target_choices(self, choice: SelectionChange) -> None:
        """Change one target's own choices.

        Unlike ``change_roll``, this does not signal ``moved_on``. That would shrink the last result, and so move the
        target's row from under the pointer.
        """
        with self._notice.showing_errors():
            self._campaign.session.select(choice(self.now), before=self.roll)
        self.signal_if_changed()

    def set_value(self, key: str, value: object) -> None:
        """Set one control of the selected roll."""
        table_before = self.now.table
        with self._changing() as session:
            session.set_value(key, value)
            if session.table is not table_before:  # It was a house rule or a stat, which are stored in the campaign.
                self._campaign.refresh()

    def set_secret(self, secret: bool) -> None:
        """Switch Secret on or off for the next roll."""
        with self._changing() as session:
            # The earlier roll that the odds are compared with stays the same.
            session.select(self.now.with_secret(secret), before=session.roll_before_change)

    def show_to_players(self) -> None:
        """Let the player display show a scene that was hidden because it was set up for a secret roll."""
        with self._changing() as session:
            session.show_to_players()

    def signal_if_changed(self) -> None:
        """Signal ``changed``, if the selection has changed since that was last signalled."""
        if self.now is not self._announced:
            self._announced = self.now
            self.changed.emit()

    @contextmanager
    def _changing(self) -> Iterator[Session]:
        """Yield the session to be changed. A refusal is shown in the notice, and any change is then signalled."""
        self._campaign.animation.finish()
        with self._notice.showing_errors():
            yield self._campaign.session
        self.moved_on.emit()
        self.signal_if_changed()
