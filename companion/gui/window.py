"""The main window. The Lab and the player display are loaded at first use, to keep starting quick."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QSpinBox, QStackedWidget, QTabBar

from companion.gui.chips import CharacterRow, SavedRolls
from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.phones import PhoneCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import NUMBERED, PEEK
from companion.gui.log.card import LogCard
from companion.gui.menus import add_menus
from companion.gui.odds_card import OddsCard
from companion.gui.panel.card import SetupCard
from companion.gui.result_card import ResultCard
from companion.gui.widgets import GUTTER, column, holder, literal, named, order_focus, row
from companion.systems.registry import GAMES

if TYPE_CHECKING:
    from companion.gui.lab.page import LabPage
    from companion.gui.player_display import PlayerDisplay

_LAB = "lab"


class Window(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.display: PlayerDisplay | None = None
        self.files, self.rolls = FileCommands(self, context), RollCommands(self, context)
        self.characters, self.phones = CharacterCommands(self, context), PhoneCommands(self, context)
        self.tabs = named(QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideNone), "Games")
        self.lab: LabPage | None = None
        self._systems: list[str] = []
        who, what = CharacterRow(context, self.characters), SavedRolls(context, self.characters)
        self.setup, self.odds = SetupCard(context, what, self.rolls.enter_dice), OddsCard(context)
        self.result, self.log = ResultCard(context, self.rolls), LogCard(context, self.rolls.menu)
        self._lay_out(who)
        add_menus(self)
        self.setAcceptDrops(True)
        for name, choose in (("tab", self.tabs.setCurrentIndex), ("who", who.choose), ("what", what.choose)):
            for index in range(9):
                QShortcut(QKeySequence(NUMBERED[name].format(index + 1)), self, partial(choose, index))

        self._list_tabs()
        self._show_name()
        self.tabs.currentChanged.connect(self._choose_tab)
        context.theme.changed.connect(self._size_result)
        context.library.changed.connect(self._list_tabs)
        context.play.rolled_here.connect(self._follow_desk)
        context.desk.chosen.connect(self._follow_desk)
        context.desk.changed.connect(self._show_name)
        context.theme.apply()
        if not self.restoreGeometry(QByteArray.fromBase64(context.settings.now.geometry.encode())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))

    def show_display(self) -> None:
        from companion.gui.player_display import PlayerDisplay

        self.display = self.display or PlayerDisplay(self, self.context)
        self.display.show()
        self.display.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_result()
        self.context.notice.place()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_focus(self._background)
        return super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.import_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == PEEK:
            self.context.play.peek(True)
        elif event.key() == Qt.Key.Key_Escape or (event.text() == "\r" and isinstance(self.focusWidget(), QSpinBox)):
            self._background.setFocus()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == PEEK and not event.isAutoRepeat():
            self.context.play.peek(False)

    def changeEvent(self, event: QEvent) -> None:
        # The key's release goes to another window if this one loses the keyboard.
        if event.type() == QEvent.Type.ActivationChange:
            self.context.play.peek(False)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.lab:
            self.lab.calculator.abandon()
        if self.display:
            self.display.close()
        self.context.remember(geometry=bytes(self.saveGeometry().toBase64().data()).decode())
        self.context.close()

    def _lay_out(self, who: CharacterRow) -> None:
        middle = column(self.odds, self.result, gap=GUTTER, grow=self.odds)
        cards = row(self.setup, middle, gap=GUTTER, grow=middle)
        body = row(column(who, cards, gap=2, grow=cards), self.log, gap=GUTTER)
        body.setStretch(0, 10)
        body.setStretch(1, 3)
        self._pages = QStackedWidget()
        self._pages.addWidget(holder(body))
        layout = column(row(self.tabs, self.phones.strip, grow=self.tabs), self._pages, gap=8, grow=self._pages)
        layout.setContentsMargins(14, 0, 14, GUTTER)
        self._background = holder(layout)
        self.setCentralWidget(self._background)
        self.context.notice.setParent(self)
        # A click on the background takes the focus from a text field, so that single-letter keys work again.
        self._background.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._background.setFocus()

    def _size_result(self) -> None:
        """Fixed, so that nothing moves from one roll to the next."""
        height = self.height()
        self.result.setFixedHeight(min(max(self.context.theme.px(178), height // 4), height * 29 // 100))

    def _list_tabs(self) -> None:
        """Homebrews come last, so that the other tabs keep their keys."""
        desk, in_lab = self.context.desk, self._pages.currentIndex() > 0
        titles = {system: desk.games[system].title for system in GAMES} | {_LAB: "Lab"}
        titles |= {system: game.title for system, game in desk.games.items()}
        self._systems = list(titles)
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles.values():
                self.tabs.addTab(literal(title))
            self.tabs.setCurrentIndex(self._systems.index(_LAB if in_lab else desk.game.id))

    def _choose_tab(self, index: int) -> None:
        system = self._systems[index]
        if system == _LAB and self.lab is None:
            from companion.gui.lab.page import LabPage

            self.lab = LabPage(self.context)
            self._pages.addWidget(self.lab)
        self._pages.setCurrentIndex(system == _LAB)
        if not self.tabs.hasFocus():
            self._background.setFocus()
        if system not in (_LAB, self.context.desk.game.id):
            self.context.desk.choose_game(system)
            self.context.play.show_last_of_game()

    def _follow_desk(self) -> None:
        self.tabs.setCurrentIndex(self._systems.index(self.context.desk.game.id))

    def _show_name(self) -> None:
        self.setWindowTitle(f"{self.context.live.name} – Table Companion")
