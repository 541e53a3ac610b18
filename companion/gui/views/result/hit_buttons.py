"""The buttons in each target's row of a result, which halve the hit or change it before it is applied."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, QRect, QRectF, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from companion.gui.widgets.basic import button, named

_GAP = 4
_SHARE_FOR_HALF = 0.38  # Of the room for both buttons, where they have whole words on them.


class HitButtons(QObject):
    """Keeps a pair of buttons for each target, and lays them over the places that a drawing has left for them."""

    halving_toggled = Signal(str)  # With the target's name.
    change_wanted = Signal(str)

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._pairs: dict[str, tuple[QPushButton, QPushButton]] = {}

    def place(self, places: Mapping[str, QRectF], halved: Mapping[str, bool]) -> None:
        """Show a pair of buttons in each of ``places``, and remove any others.

        Both mappings are by the target's name. ``halved`` says whose Half button is pressed in.
        """
        for name in self._pairs.keys() - places.keys():
            for old in self._pairs.pop(name):
                old.hide()
                old.deleteLater()
        for name, place in places.items():
            if name not in self._pairs:
                self._pairs[name] = self._new_pair(name)
            half, change = self._pairs[name]
            _fit_pair(half, change, place.toRect())
            half.setChecked(halved[name])

    def _new_pair(self, name: str) -> tuple[QPushButton, QPushButton]:
        """Make and show the Half and Change buttons for the target of this name. ``_fit_pair`` labels them."""
        half = button("", partial(self.halving_toggled.emit, name), "in_row")
        half.setCheckable(True)
        named(half, f"Half damage to {name}", f"Halve the damage to {name}.")
        change = button("", partial(self.change_wanted.emit, name), "in_row")
        named(
            change, f"Change the hit on {name}", "Add or take off damage, change its type, or skip or add a condition."
        )
        for new in (half, change):
            new.setParent(self._canvas)
            new.show()
        return half, change


def _fit_pair(half: QPushButton, change: QPushButton, area: QRect) -> None:
    """Put two buttons side by side in an area. In a narrow one they show signs instead of words."""
    has_room_for_words = area.width() > 4 * area.height()
    if has_room_for_words:
        width_of_first = round(area.width() * _SHARE_FOR_HALF)
        half.setText("Half")
        change.setText("Change…")
    else:
        width_of_first = (area.width() - _GAP) // 2
        half.setText("½")
        change.setText("…")
    half.setGeometry(QRect(area.left(), area.top(), width_of_first, area.height()))
    change.setGeometry(area.adjusted(width_of_first + _GAP, 0, 0, 0))
