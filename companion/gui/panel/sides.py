"""The switch between the two sides of a contest, and filling either from a saved roll."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from companion.gui.commands.keys import add_command
from companion.gui.models.campaign import CampaignModel
from companion.gui.widgets.basic import button, literal, menu_button
from companion.gui.widgets.layouts import row
from companion.systems.game import Game


class Sides(QWidget):
    """Without ``paged``, both sides are in view, and there is only filling."""

    faced = Signal(bool)
    filled = Signal(object, bool)  # A saved roll's setup, and whether it is for the opponent.

    def __init__(self, game: Game, live: CampaignModel, paged: bool) -> None:
        super().__init__()
        self._game, self._live = game, live
        menu = QMenu(self)
        self._lists = [menu.addMenu(literal(side)) for side in game.sides]
        menu.aboutToShow.connect(self._list_saved_rolls)
        fill = menu_button("Fill from a saved roll", menu, "segment", "Take a side from a saved roll.")
        fill.setText("Fill" if paged else "Fill a side from a saved roll")
        self._buttons = [
            button(side, partial(self.faced.emit, bool(opponent)), "segment", "Show this side’s controls.")
            for opponent, side in enumerate(game.sides if paged else ())
        ]
        layout = row(gap=4)
        for side_button in self._buttons:
            side_button.setCheckable(True)
            layout.addWidget(side_button, 2)
        layout.addWidget(fill, 1)
        self.setLayout(layout)

    def show_facing(self, opponent: bool) -> None:
        for index, side in enumerate(self._buttons):
            side.setChecked(index == opponent)

    def _list_saved_rolls(self) -> None:
        rolls = [(who, roll) for who in self._live.seated for roll in who.rolls if roll.system == self._game.id]
        for opponent, menu in enumerate(self._lists):
            menu.clear()
            for who, roll in rolls:
                add_command(
                    menu, literal(f"{who.name} · {roll.name}"), partial(self.filled.emit, roll.setup, bool(opponent))
                )
            if not rolls:
                menu.addAction("No saved rolls for this game").setEnabled(False)
