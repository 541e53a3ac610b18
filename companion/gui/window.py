"""The main window."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QSpinBox

from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.phones import PhoneCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import PEEK
from companion.gui.menus import MenuParts, add_menus
from companion.gui.models.background import Background
from companion.gui.views.history_card import HistoryCard
from companion.gui.views.montage_card import MontageCard
from companion.gui.views.odds_card import OddsCard
from companion.gui.views.result_card import ResultCard
from companion.gui.views.roster import RosterCard
from companion.gui.views.setup_card import SetupCard
from companion.gui.views.tabs import Tabs
from companion.gui.widgets.basic import button
from companion.gui.widgets.layouts import GUTTER, WINDOW_FRAME, as_widget, column, order_focus, row

if TYPE_CHECKING:
    from companion.gui.views.player_display import PlayerDisplay

_BETWEEN_CARDS = 10
_WIDTH_FOR_HISTORY = 960
_ROSTER_WIDTH = 200
_SHOW_ODDS_HELP = "Since the secret roll, the player display has hidden the odds, as they would tell its difficulty."


class Window(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.display: PlayerDisplay | None = None
        self.files = FileCommands(self, context)
        self.rolls = RollCommands(self, context)
        self.characters = CharacterCommands(self, context)
        self.phones = PhoneCommands(self, context)
        self.roster = RosterCard(context, self.characters)
        self.setup = SetupCard(context, self.characters, self.rolls)
        self.odds = OddsCard(context)
        self.result = ResultCard(context, self.rolls)
        self.montage = MontageCard(context, gm=True)
        self.log = HistoryCard(context, self.rolls)
        self._show_odds = button("Show the odds to players", context.selection.show_to_players, tip=_SHOW_ODDS_HELP)
        self._lay_out()
        self._add_menus()
        self.setAcceptDrops(True)

        for card in (self.roster, self.setup, self.montage, self.odds, self.result):
            card.refresh()
        self._follow_selection()
        self.tabs.currentChanged.connect(self._leave_text_field)
        context.theme.changed.connect(self._fit_cards)
        context.selection.changed.connect(self._follow_selection)
        context.campaign.table_changed.connect(self._fit_cards)
        context.campaign.opened.connect(self._fit_cards)
        context.theme.apply()
        # Until the window is shown, nested layouts keep room for buttons that are hidden, which would widen it.
        for layout in self.findChildren(QLayout):
            layout.invalidate()
        if not self.restoreGeometry(QByteArray.fromBase64(context.settings.now.geometry.encode())):
            self.resize(first_size(self.screen().availableSize()))

    def show_display(self) -> None:
        from companion.gui.views.player_display import PlayerDisplay

        self.display = self.display or PlayerDisplay(self, self.context)
        self.display.show()
        self.display.raise_()
        self._follow_selection()

    def go_to_moves(self) -> None:
        self.tabs.show_table()
        self.setup.moves.take_focus()

    def go_to_targets(self) -> None:
        self.tabs.show_table()
        self.roster.focus_targets()

    def go_to_search(self) -> None:
        """Put the cursor in the history's search, unfolding the history if need be."""
        self.tabs.show_table()
        self.log.show()
        self.log.search.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cards()
        self.context.notice.place()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Move the focus for Tab. The order is worked out afresh each time, as controls come and go."""
        order_focus(self._central)
        return super().focusNextPrevChild(forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.import_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Peek while that key is held. Esc, or Enter in a number box, leaves the field so that letter keys work."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ends_a_number = is_enter and isinstance(self.focusWidget(), QSpinBox)
        if event.key() == PEEK:
            self.context.results.peek(True)
        elif event.key() == Qt.Key.Key_Escape or ends_a_number:
            self._central.setFocus()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == PEEK and not event.isAutoRepeat():
            self.context.results.peek(False)

    def changeEvent(self, event: QEvent) -> None:
        """End any peek when the window loses the keyboard, as the key's release would go to another window."""
        if event.type() == QEvent.Type.ActivationChange:
            self.context.results.peek(False)
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        for background in self.findChildren(Background):
            background.abandon()
        if self.display:
            self.display.close()
        self.context.remember(geometry=bytes(self.saveGeometry().toBase64().data()).decode())
        self.context.close()

    def _lay_out(self) -> None:
        middle = column(self.montage, self.odds, self.result, gap=_BETWEEN_CARDS, grow=self.odds)
        body = row(self.roster, self.setup, middle, self.log, gap=_BETWEEN_CARDS)
        body.setStretchFactor(middle, 9)
        body.setStretchFactor(self.log, 4)
        self.tabs = Tabs(self.context, as_widget(body))
        layout = column(
            row(self.tabs, self._show_odds, self.phones.strip, grow=self.tabs),
            self.tabs.pages,
            gap=6,
            grow=self.tabs.pages,
        )
        layout.setContentsMargins(GUTTER, 0, GUTTER, GUTTER)
        self._central = as_widget(layout)
        self.setCentralWidget(self._central)
        self.context.notice.setParent(self)
        self.context.notice.beside = self.result
        # A click on the background takes the focus from a text field, so that single-letter keys work again.
        self._central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._central.setFocus()

    def _add_menus(self) -> None:
        """Build the menus, handing them the commands that belong to the cards, and those that take a number."""
        of_cards: dict[str, Callable[[], object]] = {
            "apply": self.result.applying.apply,
            "copy_odds": self.odds.copy,
            "compare": self.go_to_moves,
            "targets": self.go_to_targets,
            "search": self.go_to_search,
            "display": self.show_display,
        }
        numbered: dict[str, Callable[[int], object]] = {
            "tab": self.tabs.choose,
            "who": self.roster.choose,
            "what": self.characters.moves.choose,
        }
        add_menus(
            MenuParts(
                widget=self,
                context=self.context,
                files=self.files,
                rolls=self.rolls,
                characters=self.characters,
                phones=self.phones,
                of_cards=of_cards,
                numbered=numbered,
            )
        )

    def _fit_cards(self) -> None:
        """Size the result card, and fold the history away if there is no room for it.

        The result's height is fixed, so that nothing moves from one roll to the next.
        """
        height = self.height()
        px = self.context.theme.px
        self.result.setFixedHeight(min(max(px(184), height // 4), height * 29 // 100))
        width_needed = _WIDTH_FOR_HISTORY
        if self.context.campaign.table.has_characters:
            width_needed += _ROSTER_WIDTH
        self.log.setVisible(self.width() >= px(width_needed))

    def _leave_text_field(self) -> None:
        """Drop the focus after a change of tab, unless the arrow keys are running through the tabs."""
        if not self.tabs.hasFocus():
            self._central.setFocus()

    def _follow_selection(self) -> None:
        selection = self.context.selection.now
        self.setWindowTitle(f"{self.context.campaign.name} – Table Companion")
        self._show_odds.setVisible(
            self.display is not None and self.context.campaign.session.concealed and not selection.secret
        )


def first_size(available: QSize) -> QSize:
    """Return the size of the very first window, on a screen that has this much room for it and its frame."""
    return (available - WINDOW_FRAME).boundedTo(QSize(1366, 768))
