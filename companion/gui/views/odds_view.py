"""One roll's odds as charts, with what each outcome does."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from companion.engine.chances import IT_DEPENDS, Odds, TallyOdds
from companion.engine.report import dropped_line, grouped_parts, named_figures
from companion.engine.situation import Wording
from companion.engine.stakes import Forecast
from companion.gui.charts.figures import FigureTiles
from companion.gui.charts.outcomes import OutcomeChart
from companion.gui.charts.rows import RowsChart, TargetBar
from companion.gui.charts.spread import SpreadChart
from companion.gui.theme import Theme
from companion.gui.views.effect_texts import EffectTexts
from companion.gui.widgets.basic import Line
from companion.gui.widgets.layouts import column, row

_LEAST_HEIGHT = 290  # Below this, as with large text in a small window, the outcomes need all the room.
_LEAST_BESIDE_ROWS, _ROW, _TEXTS = 150, 32, 45
_MOST_TALLIES = 3  # Charted, that is. The figures tell of them all.


class OddsView(QWidget):
    """``brief`` leaves out the spread of totals, for a screen that is read from afar."""

    def __init__(self, theme: Theme, brief: bool = False) -> None:
        super().__init__()
        self.outcomes, self.parts = OutcomeChart(theme), RowsChart(theme, "Odds for each")
        self._theme, self._brief = theme, brief
        self.spread = SpreadChart(theme)
        self.at_least: SpreadChart | None = None
        self.figures = FigureTiles(theme, on_one_line=brief)
        self._spread_title, self._at_least_title = Line(role="small"), Line("At least", "small")
        self.effects, self.remark = EffectTexts(theme), Line(role="effect", least=0.7)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._last: tuple[Odds, int | None] | None = None
        self.tallies: list[tuple[Line, SpreadChart]] = []
        self._titles, self._spreads = row(self._spread_title, gap=16), row(self.spread, gap=16)
        self._titles.setStretch(0, 1)
        self._spreads.setStretch(0, 1)
        self._layout = column(
            self.outcomes,
            self.effects,
            self.parts,
            self.figures,
            self.remark,
            self._titles,
            self._spreads,
            self._at_least_title,
            gap=4,
        )
        self._layout.setStretchFactor(self.outcomes, 8)
        self.setLayout(self._layout)

    def show_odds(
        self,
        odds: Odds,
        forecast: Forecast,
        compared: Odds | None = None,
        previewing: bool = False,
        marked: int | None = None,
        with_parts: bool = True,
    ) -> None:
        self._last = odds, marked
        self.outcomes.setVisible(odds.by_outcome)
        if odds.by_outcome:
            self.outcomes.show_odds(odds, compared, previewing)
        if with_parts:
            groups = grouped_parts(odds, forecast)
        else:
            groups = []
        if forecast.wordings:
            worded = odds.weights
        else:
            worded = ()
        self.effects.show_texts(
            [(outcome, forecast.wordings.get(outcome.id, Wording())) for outcome in worded],
            not odds.has_overall_outcome,
        )
        self.parts.show_rows(
            [
                TargetBar(names, part, f"each: {words}" if words and len(names) > 1 else words)
                for names, part, words in groups
            ],
            with_legend=bool(odds.parts) if odds.has_overall_outcome else self.effects.isHidden(),
        )
        self.remark.setText(dropped_line(forecast) or forecast.why_unknown)
        self.remark.setVisible(bool(self.remark.text()))
        self.parts.setVisible(bool(groups))
        self._layout.setStretchFactor(self.parts, 2 + min(7, len(groups)))
        self.figures.show_figures(named_figures(odds, forecast))
        self.figures.setVisible(bool(self.figures.figures))
        self._show_spread(odds, marked)

    def mark(self, marked: int | None) -> None:
        """Point at the total that was rolled, or at none."""
        if self._last and self._last[1] != marked:
            self._last = self._last[0], marked
            self._show_spread(*self._last)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._brief:
            self.figures.zoom = max(1, self.height() / 290 / self._theme.scale)
            self.figures.updateGeometry()
        if self._last:
            self._show_spread(*self._last)

    def _show_spread(self, odds: Odds, marked: int | None) -> None:
        rows = self.parts.rows
        least = (_LEAST_HEIGHT if odds.has_overall_outcome else _LEAST_BESIDE_ROWS) + _ROW * len(rows)
        cramped = self._brief or self.height() < self._theme.px(least + _TEXTS * (not self.effects.isHidden()))
        spread = None
        if odds.outcomes_are_totals or not cramped:
            spread = odds.spread
        self.spread.setVisible(spread is not None)
        self._layout.setStretchFactor(self._spreads, 4 if spread else 0)
        unsure = spread and IT_DEPENDS in spread.outcomes.values()
        titled = spread and (unsure or spread.name != "Total" or odds.numeric or odds.tallies or len(rows) > 1)
        self._spread_title.setVisible(bool(titled))
        self._show_tallies(odds.tallies[:_MOST_TALLIES] if spread else ())
        if spread:
            if spread.name == "Total":
                title = "Each total"
            else:
                title = spread.name
            if len(rows) > 1:
                title += f" against {rows[0].names[0]}"
            if unsure:
                title += " (grey: the outcome depends on which dice show it)"
            self._spread_title.setText("Margin: your total less the opponent’s" if spread.of_margins else title)
            self.spread.show_spread(spread, marked, with_figures=odds.outcomes_are_totals)
        cumulative = None
        if odds.outcomes_are_totals and not cramped:
            cumulative = spread
        self._at_least_title.setVisible(cumulative is not None)
        if cumulative and not self.at_least:
            self.at_least = SpreadChart(self._theme, cumulative=True)
            self._layout.addWidget(self.at_least, 4)
        if self.at_least:
            self.at_least.setVisible(cumulative is not None)
            if cumulative:
                self.at_least.show_spread(cumulative, marked, with_figures=True)

    def _show_tallies(self, tallies: Sequence[TallyOdds]) -> None:
        while len(self.tallies) < len(tallies):
            title, chart = Line(role="small"), SpreadChart(self._theme)
            self._titles.addWidget(title, 1)
            self._spreads.addWidget(chart, 1)
            self.tallies.append((title, chart))
        for place, (title, chart) in enumerate(self.tallies):
            title.setVisible(place < len(tallies))
            chart.setVisible(place < len(tallies))
        for (title, chart), spread in zip(self.tallies, (tally.spread for tally in tallies), strict=False):
            title.setText(spread.name)
            chart.show_spread(spread, None, with_figures=False)
