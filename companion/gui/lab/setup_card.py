"""A game and a setup to study. It is the lab's own, and never moves the table's controls."""

from PySide6.QtCore import Signal

from companion.gui.context import Context
from companion.gui.panel.form import Form
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.layouts import Card, clear, column, holder, row, scrolling
from companion.systems.controls import Setup


class LabSetupCard(Card):
    changed = Signal()

    def __init__(self, context: Context, name: str, setup: Setup) -> None:
        super().__init__("setup")
        self._context = context
        self.game = next(iter(context.library.games.values()))
        self.games = named(ComboBox(), f"Game {name}")
        self.games.activated.connect(lambda: self.load(self.games.currentData(), {}))
        take = button(
            f"Copy the table’s setup to {name}", self._take, "quiet", "Study what was last set up on a game’s tab."
        )
        take.setText("From the table")
        self._holder = column()
        controls = scrolling(holder(self._holder))
        self.fill(
            column(
                row(heading := label(f"Setup {name}", "heading"), take, grow=heading),
                self.games,
                controls,
                grow=controls,
            )
        )
        context.library.changed.connect(self._reload)
        self.load(self.game.id, setup)

    @property
    def draft(self) -> Setup:
        return self.form.draft

    def load(self, system: str, setup: Setup) -> None:
        games = self._context.library.games
        self.game = games.get(system) or next(iter(games.values()))
        self.games.offer({game.id: game.title for game in games.values()})
        self.games.setCurrentIndex(list(games).index(self.game.id))
        clear(self._holder)
        self.form = Form(self.game, self._context.theme, self._context.live)
        self.form.drafted.connect(self._show)
        self._holder.addWidget(self.form)
        self._show(self.game.salvage(setup))

    def _take(self) -> None:
        self.load(self._context.desk.game.id, self._context.desk.draft)

    def _reload(self) -> None:
        self.load(self.game.id, self.draft)

    def _show(self, draft: Setup) -> None:
        self.form.show_setup(draft)
        self.changed.emit()
