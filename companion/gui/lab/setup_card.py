"""A game and a setup to study. It is the lab's own, and never moves the table's controls."""

from PySide6.QtCore import Signal

from companion.gui.context import Context
from companion.gui.panel.setup_form import SetupForm
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.layouts import STRETCH, Card, clear, column, holder, row, scrolling
from companion.systems.controls import Setup


class LabSetupCard(Card):
    changed = Signal()

    def __init__(self, context: Context, name: str, setup: Setup) -> None:
        super().__init__("setup")
        self._context = context
        self.game = next(iter(context.games.games.values()))
        self.games = named(ComboBox(), f"Game {name}")
        self.games.activated.connect(lambda: self.load(self.games.currentData(), {}))
        take = button(
            f"Copy the table’s setup to {name}", self._take, "quiet", "Study what was last set up on a game’s tab."
        )
        take.setText("From the table")
        self._holder = column()
        controls = scrolling(holder(column(self._holder, STRETCH)))
        self.fill(
            column(
                row(heading := label(f"Setup {name}", "heading"), take, grow=heading),
                self.games,
                controls,
                grow=controls,
            )
        )
        context.games.changed.connect(self._reload)
        self.load(self.game.id, setup)

    @property
    def draft(self) -> Setup:
        return self.form.draft

    def load(self, system: str, setup: Setup) -> None:
        games = self._context.games.games
        self.game = games.get(system) or next(iter(games.values()))
        self.games.offer({game.id: game.title for game in games.values()})
        self.games.setCurrentIndex(list(games).index(self.game.id))
        clear(self._holder)
        self.form = SetupForm(self.game, self._context.theme, self.game.salvage(setup))
        self.form.changed.connect(self.changed)
        self._holder.addWidget(self.form)
        self.changed.emit()

    def _take(self) -> None:
        roll = self._context.selection.roll
        self.load(roll.game.id, roll.setup)

    def _reload(self) -> None:
        self.load(self.game.id, self.draft)
