"""The tabs. Every game shares the table's page; the Lab has its own, which is loaded at first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from companion.games.registry import GAMES
from companion.gui.context import Context
from companion.gui.widgets.basic import literal

if TYPE_CHECKING:
    from companion.gui.lab.page import LabPage

_LAB = "lab"


class Tabs(QTabBar):
    def __init__(self, context: Context, table: QWidget) -> None:
        super().__init__(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        self.setAccessibleName("Games")
        self._context = context
        self._systems: list[str] = []
        self.lab: LabPage | None = None
        self.pages = QStackedWidget()
        self.pages.addWidget(table)
        self._fill()
        self.currentChanged.connect(self._choose)
        context.campaign.table_changed.connect(self._fill)
        context.campaign.opened.connect(self._fill)
        context.results.rolled_here.connect(self.show_table)
        context.selection.game_chosen.connect(self.show_table)

    def choose(self, index: int) -> None:
        """Open a tab by its number, which it keeps when others are hidden."""
        if index < self.count() and self.isTabVisible(index):
            self.setCurrentIndex(index)

    def show_table(self) -> None:
        self.setCurrentIndex(self._systems.index(self._context.selection.now.game.id))

    def _fill(self) -> None:
        """Make the tabs afresh. Homebrews come last, so that the other tabs keep their keys."""
        selection = self._context.selection.now
        in_lab = self.pages.currentIndex() > 0
        table = selection.table
        titles = {system: game.title for system, game in GAMES.items()} | {_LAB: "Lab"}
        titles |= {system: game.title for system, game in table.games.items()}
        self._systems = list(titles)
        with QSignalBlocker(self):
            while self.count():
                self.removeTab(0)
            for system, title in titles.items():
                index = self.addTab(literal(title))
                self.setTabVisible(index, system == _LAB or system in table.played_games)
            if in_lab:
                self.setCurrentIndex(self._systems.index(_LAB))
            else:
                self.show_table()

    def _choose(self, index: int) -> None:
        context = self._context
        system = self._systems[index]
        if system == _LAB and self.lab is None:
            from companion.gui.lab.page import LabPage

            self.lab = LabPage(context)
            self.pages.addWidget(self.lab)
        self.pages.setCurrentIndex(system == _LAB)
        if system not in (_LAB, context.selection.now.game.id):
            context.selection.choose(lambda now: now.with_game(system))
            context.results.show_last_of_game()
