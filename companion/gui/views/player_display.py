"""A second window for the players, to be read from across the room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedLayout, QWidget

from companion.gui.context import Context
from companion.gui.views.odds_view import OddsView
from companion.gui.views.result_view import ResultView
from companion.gui.widgets.basic import Line, label
from companion.gui.widgets.layouts import Card, column, row

# Text sizes, as hundredths of the window's height.
_SIZES = {"formula": 7.5, "heading": 4.5, "steps": 3.8, "effect": 3, "title": 6}


class PlayerDisplay(QWidget):
    """Shows the table's latest roll, never the one that the GM has picked out or is peeking at."""

    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._context = context
        self.setWindowTitle("Player display – Table Companion")
        self.setProperty("role", "window")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.who, self.formula = Line(role="formula", least=0.6), Line(role="formula", least=0.5)
        self.chart, self.instead = OddsView(context.theme, brief=True), label(role="title", wrap=True)
        self.instead.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.chart)
        self._pages.addWidget(self.instead)
        self.title, self.result = Line(role="heading"), ResultView(context.theme, "Double-click for full screen.")
        odds, last = Card("display-odds"), Card("display-result")
        odds.fill(column(row(self.who, self.formula, gap=30, grow=self.who), self._pages, grow=self._pages))
        last.fill(column(self.title, self.result, gap=0, grow=self.result))
        layout = column(odds, last, gap=14, grow=odds)
        self._last = last
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        QShortcut(QKeySequence("F11"), self, self._toggle_full_screen)
        QShortcut(QKeySequence("Esc"), self, self.showNormal)
        context.forecast.changed.connect(self._show_odds)
        context.play.latest_changed.connect(self._show_result)
        self._show_odds()
        self._show_result(fresh=False)
        self.setMinimumSize(480, 320)  # Or text that has grown with the window would keep it from shrinking.
        self.resize(960, 600)
        if others := [screen for screen in parent.screen().virtualSiblings() if screen is not parent.screen()]:
            self.move(others[0].availableGeometry().topLeft())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._toggle_full_screen()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._last.setFixedHeight(self.height() * 36 // 100)
        unit = min(self.height(), self.width() / 1.5) / 100
        self.setStyleSheet(
            "".join(f'QLabel[role="{r}"] {{ font-size: {int(s * unit)}px; }}' for r, s in _SIZES.items())
        )

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _show_odds(self) -> None:
        desk, forecast = self._context.desk, self._context.forecast
        self.who.setText("" if desk.veiled else f"{desk.character.name} · {desk.move.what or desk.game.title}")
        self.formula.setText(forecast.check.formula if forecast.check and not desk.veiled else "")
        if forecast.odds and not desk.veiled:
            self.chart.show_odds(forecast.odds, desk.effects)
            self._pages.setCurrentWidget(self.chart)
        else:
            self.instead.setText("The GM is rolling in secret." if desk.veiled else "")
            self._pages.setCurrentWidget(self.instead)

    def _show_result(self, fresh: bool) -> None:
        entry = self._context.play.latest
        self.title.setText((entry.title if entry.roll else entry.who) if entry else "")
        self.result.show_entry(entry, fresh and self._context.settings.now.tumble)
