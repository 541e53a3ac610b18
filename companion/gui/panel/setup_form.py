"""A form for a whole setup, with no character behind it: for the Lab, and for amending a roll."""

from collections.abc import Collection

from PySide6.QtCore import Signal

from companion.engine.controls import Control, Members, Setup
from companion.engine.game import Game
from companion.gameplay.choosing.panel import setup_controls
from companion.gui.panel.controls import ControlPanel
from companion.gui.panel.fields import Field
from companion.gui.panel.members import MemberList
from companion.gui.theme import Theme


class SetupForm(ControlPanel):
    """``draft`` keeps the values of hidden controls for when they come back."""

    changed = Signal()

    def __init__(self, game: Game, theme: Theme, draft: Setup) -> None:
        super().__init__(theme)
        self.game = game
        self.aside: Collection[str] = ()
        self.edited.connect(self._set)
        self._show(draft)

    def set_aside(self, keys: Collection[str]) -> None:
        """Greys out the controls whose values are set elsewhere."""
        self.aside = keys
        for key, field in self.fields.items():
            field.setEnabled(key not in keys)

    def make_field(self, control: Control) -> Field:
        if isinstance(control, Members):
            return MemberList(control, lambda own: SetupForm(self.game.of_member(control), self.theme, own))
        field = super().make_field(control)
        field.setEnabled(control.key not in self.aside)
        return field

    def _set(self, key: str, value: object) -> None:
        self._show(self.game.changed(self.draft, key, value))
        self.changed.emit()

    def _show(self, draft: Setup) -> None:
        self.draft = draft
        self.show_controls(setup_controls(self.game, draft), self.game.sides)
