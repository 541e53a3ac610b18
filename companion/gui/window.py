"""The main window."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QTabBar

from companion.gui.context import Context
from companion.gui.log.card import LogCard
from companion.gui.menus import add_menus
from companion.gui.odds_card import OddsCard
from companion.gui.panel.card import SetupCard
from companion.gui.result_card import ResultCard
from companion.gui.widgets import GUTTER, column, holder, literal, named, row


class Window(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.setWindowTitle("Table Companion")
        self.tabs = named(QTabBar(drawBase=False, expanding=False), "Games")
        for game in context.desk.games.values():
            self.tabs.addTab(literal(game.title))
        self.setup, self.odds = SetupCard(context), OddsCard(context)
        self.result, self.log = ResultCard(context), LogCard(context)

        middle = column(self.odds, self.result, gap=GUTTER, grow=self.odds)
        body = row(self.setup, middle, self.log, gap=GUTTER, grow=middle)
        layout = column(self.tabs, body, context.notice, gap=10, grow=body)
        layout.setContentsMargins(14, 0, 14, GUTTER)
        background = holder(layout)
        self.setCentralWidget(background)
        # A click on the background takes the focus from a text field, so that single-letter keys work again.
        background.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        background.setFocus()
        add_menus(self)
        for index in range(9):
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, partial(self.tabs.setCurrentIndex, index))

        self._follow_desk()
        self.tabs.currentChanged.connect(self._choose_tab)
        context.desk.changed.connect(self._follow_desk)
        if not self.restoreGeometry(QByteArray.fromBase64(context.settings.now.geometry.encode())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))

    def closeEvent(self, event: QCloseEvent) -> None:
        desk = self.context.desk
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.context.remember(geometry=geometry, tab=desk.game.id, remembered=desk.remembered())
        self.context.close()

    def _choose_tab(self, index: int) -> None:
        system = list(self.context.desk.games)[index]
        if system != self.context.desk.game.id:
            self.context.desk.choose_game(system)
            self.context.show(next((entry for entry in self.log.model.rows if entry.system == system), None))

    def _follow_desk(self) -> None:
        self.tabs.setCurrentIndex(list(self.context.desk.games).index(self.context.desk.game.id))
