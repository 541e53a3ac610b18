"""The see-through buttons over a result's dice, with which a player picks those to throw again."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from companion.dice.faces import die_id_in_slot
from companion.dice.throwing import ThrownDie
from companion.gameplay.rolls.reroll_advice import DicePick
from companion.gui.widgets.basic import button, named
from companion.gui.widgets.dice import described_die


class DieButtons(QObject):
    """Keeps a button for each die that can be picked. One that is picked is drawn as a ring."""

    clicked = Signal(str)  # With the die's name in the roll.

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._buttons: dict[str, QPushButton] = {}

    def place(self, dice: Sequence[tuple[ThrownDie, QRectF]], pick: DicePick | None) -> None:
        """Lay a button over each of the drawn ``dice`` that the ``pick`` allows, and remove any others."""
        stale_names = set(self._buttons)
        for number, (die, square) in enumerate(dice, 1):
            name = die_id_in_slot(die.slot)  # Such as "/d6/0", which is the same for every throw of this die.
            if pick is None or not die.kept or name not in pick.pickable:
                continue
            stale_names.discard(name)
            die_button = self._buttons.get(name) or self._new_button(name)
            named(die_button, f"Die {number}", f"{described_die(die)}. Click to choose whether it is thrown again.")
            die_button.setGeometry(square.toRect())
            die_button.setChecked(name in pick.picked)
        for name in stale_names:
            old = self._buttons.pop(name)
            old.hide()
            old.deleteLater()

    def _new_button(self, name: str) -> QPushButton:
        """Make, show and keep the button for the die that has this name in the roll."""
        new = button("", partial(self.clicked.emit, name), "over_die")
        new.setCheckable(True)
        new.setParent(self._canvas)
        new.show()
        self._buttons[name] = new
        return new
