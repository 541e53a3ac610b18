"""The odds before a roll: both charts, and the same figures as text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QStackedLayout

from companion.gui.context import Context
from companion.gui.views.odds_view import OddsView
from companion.gui.widgets.basic import Line, button, label, named
from companion.gui.widgets.layouts import Card, column, row
from companion.systems.report import figure_lines, outcome_lines, spread_lines


class OddsCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("odds")
        self._context = context
        self.charts = OddsView(context.theme)
        self.caption = Line(role="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.problem = label(role="name", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Odds as text")
        self.as_text = button(
            "As text", self._refresh, "quiet", "Show the same figures as text, for reading or copying."
        )
        self.as_text.setCheckable(True)

        self._pages = QStackedLayout()
        for page in (self.charts, self.text, self.problem):
            self._pages.addWidget(page)
        header = row(label("Odds before you roll", "heading"), self.caption, self.as_text, grow=self.caption)
        self.fill(column(header, self._pages, grow=self._pages))
        context.forecast.changed.connect(self._refresh)
        context.play.shown_changed.connect(self._refresh)
        self._refresh()

    def copy(self) -> None:
        QApplication.clipboard().setText(self._words())

    def _refresh(self) -> None:
        forecast = self._context.forecast
        odds, compared = forecast.odds, forecast.compared
        if not (odds and compared and odds.comparable_with(compared)):
            compared = None
        self.caption.setText(forecast.caption if compared and not self.as_text.isChecked() else "")
        if odds is None:
            self.problem.setText(forecast.problem)
            self._pages.setCurrentWidget(self.problem)
        elif self.as_text.isChecked():
            self.text.setPlainText(self._words())
            self._pages.setCurrentWidget(self.text)
        else:
            self.charts.show_odds(odds, self._context.desk.effects, compared, forecast.previewing, self._marked())
            self._pages.setCurrentWidget(self.charts)

    def _marked(self) -> int | None:
        """The roll on show, if it was made with the setup that is charted."""
        entry, desk = self._context.play.shown, self._context.desk
        if not (
            entry and entry.roll and entry.system == desk.game.id and desk.game.salvage(entry.roll.setup) == desk.setup
        ):
            return None
        return entry.roll.total if entry.roll.margin is None else entry.roll.margin

    def _words(self) -> str:
        forecast = self._context.forecast
        if forecast.odds is None or forecast.check is None:
            return forecast.problem
        heading = [f"{self._context.desk.game.title}: {forecast.check.formula}", forecast.check.why]
        summary = figure_lines if forecast.odds.of_totals else outcome_lines
        lines = [*filter(None, heading), "", *summary(forecast.odds, self._context.desk.effects)]
        return "\n".join([*lines, "", *spread_lines(forecast.odds.spread)] if forecast.odds.spread else lines)
