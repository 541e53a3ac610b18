"""The tabs. Every game shares the table's page; the Lab has its own, which is loaded at first use."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from companion.games.registry import GAMES
from companion.gui.context import Context
from companion.gui.widgets.basic import escape_ampersands

if TYPE_CHECKING:
    from companion.gui.lab.page import LabPage

_LAB = "lab"
_TABLE_PAGE = 0
_LAB_PAGE = 1


class Tabs(QTabBar):
    """The bar with a tab for each game and for the Lab. ``pages`` holds the two pages that it switches between."""

    def __init__(self, context: Context, table_page: QWidget) -> None:
        super().__init__(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        self.setAccessibleName("Games")
        self._context = context
        self._tab_ids: list[str] = []  # For each tab, a game's id or ``_LAB``.
        self.lab: LabPage | None = None
        self.pages = QStackedWidget()
        self.pages.addWidget(table_page)  # Every game's tab shows this one page. The Lab's is added at first use.
        self._make_tabs()
        self.currentChanged.connect(self._open_tab)
        context.campaign.table_changed.connect(self._make_tabs)
        context.campaign.opened.connect(self._make_tabs)
        context.results.rolled_here.connect(self.show_selected_game)
        context.selection.game_chosen.connect(self.show_selected_game)

    def choose(self, index: int) -> None:
        """Open the tab at ``index``, unless it is hidden or there is none. Hidden tabs count towards the index."""
        if index < self.count() and self.isTabVisible(index):
            self.setCurrentIndex(index)

    def show_selected_game(self) -> None:
        """Open the tab of the selected game, leaving the Lab if that is open."""
        self.setCurrentIndex(self._tab_ids.index(self._context.selection.now.game.id))

    def _make_tabs(self) -> None:
        """Make the tabs afresh. Homebrews come last, so that the other tabs keep their shortcuts."""
        selection = self._context.selection.now
        in_lab = self.pages.currentIndex() == _LAB_PAGE
        table = selection.table
        titles = {game_id: game.title for game_id, game in GAMES.items()}
        titles[_LAB] = "Lab"
        for game_id, game in table.games.items():  # This adds the homebrews. A built-in game keeps its place.
            titles[game_id] = game.title
        self._tab_ids = list(titles)
        with QSignalBlocker(self):
            while self.count():
                self.removeTab(0)
            for tab_id, title in titles.items():
                index = self.addTab(escape_ampersands(title))
                self.setTabVisible(index, tab_id == _LAB or tab_id in table.played_games)
            if in_lab:
                self.setCurrentIndex(self._tab_ids.index(_LAB))
            else:
                self.show_selected_game()

    def open_question(self, path: Path) -> None:
        """Go to the Lab, and open a question's file there."""
        self.setCurrentIndex(self._tab_ids.index(_LAB))
        assert self.lab
        self.lab.open_file(path)

    def _open_tab(self, index: int) -> None:
        """Show a tab's page. The Lab is made when it is first opened, and a game's tab selects that game."""
        context = self._context
        tab_id = self._tab_ids[index]
        if tab_id == _LAB:
            if self.lab is None:
                from companion.gui.lab.page import LabPage  # Imported late, for a quicker start.

                self.lab = LabPage(context)
                self.pages.addWidget(self.lab)
            self.pages.setCurrentIndex(_LAB_PAGE)
            return
        self.pages.setCurrentIndex(_TABLE_PAGE)
        if tab_id != context.selection.now.game.id:
            context.selection.choose(lambda now: now.with_game(tab_id))
            context.results.show_last_of_game()
