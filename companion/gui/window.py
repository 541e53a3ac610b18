"""The main window."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QSpinBox

from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.keys import NUMBERED, PEEK
from companion.gui.commands.menus import add_menus
from companion.gui.commands.phones import PhoneCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.views.history_card import HistoryCard
from companion.gui.views.odds_card import OddsCard
from companion.gui.views.result_card import ResultCard
from companion.gui.views.roster import CharacterRow, SavedRolls
from companion.gui.views.setup_card import SetupCard
from companion.gui.views.tabs import Tabs
from companion.gui.widgets.layouts import GUTTER, column, holder, order_focus, row

if TYPE_CHECKING:
    from companion.gui.views.player_display import PlayerDisplay


class Window(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.display: PlayerDisplay | None = None
        self.files, self.rolls = FileCommands(self, context), RollCommands(self, context)
        self.characters, self.phones = CharacterCommands(self, context), PhoneCommands(self, context)
        who, what = CharacterRow(context, self.characters), SavedRolls(context, self.characters)
        self.setup, self.odds = SetupCard(context, what, self.rolls.enter_dice), OddsCard(context)
        self.result, self.log = ResultCard(context, self.rolls), HistoryCard(context, self.rolls.menu)
        self._lay_out(who)
        add_menus(self)
        self.setAcceptDrops(True)
        for name, choose in (("tab", self.tabs.setCurrentIndex), ("who", who.choose), ("what", what.choose)):
            for index in range(9):
                QShortcut(QKeySequence(NUMBERED[name].format(index + 1)), self, partial(choose, index))

        self._show_name()
        self.tabs.currentChanged.connect(self._leave_text_field)
        context.theme.changed.connect(self._size_result)
        context.desk.changed.connect(self._show_name)
        context.theme.apply()
        if not self.restoreGeometry(QByteArray.fromBase64(context.settings.now.geometry.encode())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))

    def show_display(self) -> None:
        from companion.gui.views.player_display import PlayerDisplay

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
        if self.tabs.lab:
            self.tabs.lab.calculator.abandon()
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
        self.tabs = Tabs(self.context, holder(body))
        layout = column(row(self.tabs, self.phones.strip, grow=self.tabs), self.tabs.pages, gap=8, grow=self.tabs.pages)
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

    def _leave_text_field(self) -> None:
        if not self.tabs.hasFocus():
            self._background.setFocus()

    def _show_name(self) -> None:
        self.setWindowTitle(f"{self.context.live.name} – Table Companion")
