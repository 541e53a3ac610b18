"""A second window for the players, to be read from across the room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from companion.gameplay.audience import Audience
from companion.gameplay.history.roll_view import roll_view
from companion.gui.context import Context
from companion.gui.keys import FULL_SCREEN
from companion.gui.views.montage_card import MontageCard
from companion.gui.views.odds_view import OddsView
from companion.gui.views.result_view import ResultView
from companion.gui.widgets.basic import Line, label
from companion.gui.widgets.layouts import Card, column, row
from companion.words import joined

# Text sizes, as hundredths of the window's height.
_SIZES = {"formula": 6.5, "heading": 4.2, "effect": 3.4, "damage": 4.2, "titled": 3.8, "title": 6}


class PlayerDisplay(QWidget):
    """Shows the table's latest roll, never the one that the GM has picked out or is peeking at."""

    def __init__(self, gms_window: QWidget, context: Context) -> None:
        super().__init__()  # With a parent, Windows would hide it whenever that is minimised.
        self._context = context
        self.setWindowTitle("Player display – Table Companion")
        self.setProperty("role", "window")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.who = Line(role="formula", shrinks_to=0.5)
        self.formula = Line(role="heading", shrinks_to=0.6)
        self.chart = OddsView(context.theme, brief=True)
        self.placeholder = label(role="title", wrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.chart)
        self._pages.addWidget(self.placeholder)
        self.title = Line(role="heading")
        self.result = ResultView(context.theme, "Double-click for full screen.")
        self.montage = MontageCard(context, gm=False)
        odds_card = Card("display-odds")
        self._result_card = Card("display-result")
        odds_card.fill(column(row(self.who, self.formula, gap=30, grow=self.who), self._pages, grow=self._pages))
        self._result_card.fill(column(self.title, self.result, gap=0, grow=self.result))
        layout = column(self.montage, odds_card, self._result_card, gap=14, grow=odds_card)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        QShortcut(QKeySequence(FULL_SCREEN), self, self._toggle_full_screen)
        QShortcut(QKeySequence("Esc"), self, self.showNormal)
        context.odds.changed.connect(self._show_odds)
        context.results.latest_changed.connect(self._show_result)
        context.campaign.table_changed.connect(self._show_result)
        self.setMinimumSize(480, 320)  # Or text that has grown with the window would keep it from shrinking.
        self.resize(960, 600)
        gms_window.destroyed.connect(self.deleteLater)
        gms_screen = gms_window.screen()
        other_screens = [screen for screen in gms_screen.virtualSiblings() if screen is not gms_screen]
        if other_screens:
            self.move(other_screens[0].availableGeometry().topLeft())

    def showEvent(self, event: QShowEvent) -> None:
        self.montage.refresh()
        self._show_odds()
        self._show_result()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle_full_screen()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._result_card.setFixedHeight(self.height() * 34 // 100)
        unit = min(self.height(), self.width() / 1.5) / 100
        rules = [f'QLabel[role="{role}"] {{ font-size: {int(size * unit)}px; }}' for role, size in _SIZES.items()]
        self.setStyleSheet("".join(rules))

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _show_odds(self) -> None:
        if not self.isVisible():
            return
        view = self._context.odds.view(gm=False)
        self.who.setText(joined(" · ", view.who, view.heading))
        self.formula.setText(view.formula)
        self.placeholder.setText(view.placeholder)
        if view.odds:
            self.chart.show_odds(view.odds, view.forecast, with_parts=not view.odds.has_overall_outcome)
            self._pages.setCurrentWidget(self.chart)
        else:
            self._pages.setCurrentWidget(self.placeholder)

    def _show_result(self, fresh: bool = False) -> None:
        if not self.isVisible():
            return
        entry = self._context.results.latest
        view = None
        title = ""
        if entry:
            view = roll_view(entry, Audience(self._context.campaign.table))
            title = view.title
        self.title.setText(title)
        self.result.show_roll(view, fresh and self._context.settings.now.tumble)
