"""The tabs. Every game shares the table's page; the Lab has its own, which is loaded at first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from companion.gui.context import Context
from companion.gui.widgets.basic import literal
from companion.systems.registry import GAMES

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
        self._list()
        self.currentChanged.connect(self._choose)
        context.library.changed.connect(self._list)
        context.play.rolled_here.connect(self._follow_desk)
        context.desk.chosen.connect(self._follow_desk)

    def _list(self) -> None:
        """Homebrews come last, so that the other tabs keep their keys."""
        desk, in_lab = self._context.desk, self.pages.currentIndex() > 0
        titles = {system: desk.games[system].title for system in GAMES} | {_LAB: "Lab"}
        titles |= {system: game.title for system, game in desk.games.items()}
        self._systems = list(titles)
        with QSignalBlocker(self):
            while self.count():
                self.removeTab(0)
            for title in titles.values():
                self.addTab(literal(title))
            self.setCurrentIndex(self._systems.index(_LAB if in_lab else desk.game.id))

    def _choose(self, index: int) -> None:
        context, system = self._context, self._systems[index]
        if system == _LAB and self.lab is None:
            from companion.gui.lab.page import LabPage

            self.lab = LabPage(context)
            self.pages.addWidget(self.lab)
        self.pages.setCurrentIndex(system == _LAB)
        if system not in (_LAB, context.desk.game.id):
            context.desk.choose_game(system)
            context.play.show_last_of_game()

    def _follow_desk(self) -> None:
        self.setCurrentIndex(self._systems.index(self._context.desk.game.id))
