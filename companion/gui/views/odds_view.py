"""One roll's odds as charts, with what each outcome does."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from companion.engine.chances import IT_DEPENDS, Odds, Spread, TallyOdds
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

# The spread of totals is left out unless the view is tall enough for the rest. These are the heights of the rest.
_HEIGHT_WITH_OUTCOMES = 290
_HEIGHT_WITHOUT_OUTCOMES = 150
_ROW_HEIGHT = 32
_TEXTS_HEIGHT = 45
_MOST_TALLIES = 3  # Charted, that is. The figures tell of them all.


class OddsView(QWidget):
    """The charts of one roll. A ``brief`` view leaves out the spread of totals, to be read from afar."""

    def __init__(self, theme: Theme, brief: bool = False) -> None:
        super().__init__()
        self.outcomes = OutcomeChart(theme)
        self.parts = RowsChart(theme, "Odds for each")
        self._theme = theme
        self._brief = brief
        self.spread = SpreadChart(theme)
        self.at_least: SpreadChart | None = None
        self.figures = FigureTiles(theme, on_one_line=brief)
        self._spread_title = Line(role="small")
        self._at_least_title = Line("At least", "small")
        self.effects = EffectTexts(theme)
        self.remark = Line(role="effect", shrinks_to=0.7)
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
        """Chart the odds, with an outline of the ``compared`` odds and a pointer at the ``marked`` total."""
        self._last = odds, marked
        self.outcomes.setVisible(odds.shown_by_outcome)
        if odds.shown_by_outcome:
            self.outcomes.show_odds(odds, compared, previewing)
        self._show_effects(odds, forecast)
        self._show_parts(odds, forecast, with_parts)
        self.remark.setText(dropped_line(forecast) or forecast.why_unknown)
        self.remark.setVisible(bool(self.remark.text()))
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

    def _show_effects(self, odds: Odds, forecast: Forecast) -> None:
        texts = []
        if forecast.wordings:
            texts = [(outcome, forecast.wordings.get(outcome.id, Wording())) for outcome in odds.weights]
        self.effects.show_texts(texts, titled=not odds.has_overall_outcome)

    def _show_parts(self, odds: Odds, forecast: Forecast, with_parts: bool) -> None:
        """Draw the odds of each target or member as a bar. Those with the same odds share one.

        Without ``with_parts`` there are no bars, as the caller shows those odds elsewhere.
        """
        bars = []
        if with_parts:
            for names, own_odds, expected_harm in grouped_parts(odds, forecast):
                if expected_harm and len(names) > 1:
                    bars.append(TargetBar(names, own_odds, f"each: {expected_harm}"))
                else:
                    bars.append(TargetBar(names, own_odds, expected_harm))
        if odds.has_overall_outcome:
            with_legend = bool(odds.parts)
        else:
            with_legend = self.effects.isHidden()  # The titles of the effects serve as a legend.
        self.parts.show_rows(bars, with_legend=with_legend)
        self.parts.setVisible(bool(bars))
        # More bars get more of the height, up to a share that still leaves room for the histogram.
        self._layout.setStretchFactor(self.parts, 2 + min(7, len(bars)))

    def _is_cramped(self, odds: Odds) -> bool:
        needed = _HEIGHT_WITHOUT_OUTCOMES
        if odds.has_overall_outcome:
            needed = _HEIGHT_WITH_OUTCOMES
        needed += _ROW_HEIGHT * len(self.parts.rows)
        if not self.effects.isHidden():
            needed += _TEXTS_HEIGHT
        return self._brief or self.height() < self._theme.px(needed)

    def _show_spread(self, odds: Odds, marked: int | None) -> None:
        """Chart each total, the tallies and the chance of at least each total, as far as there is room."""
        cramped = self._is_cramped(odds)
        spread = None
        if odds.outcomes_are_totals or not cramped:
            spread = odds.spread
        self.spread.setVisible(spread is not None)
        if spread:
            self._layout.setStretchFactor(self._spreads, 4)
            self._show_spread_title(odds, spread)
            self._show_tallies(odds.tallies[:_MOST_TALLIES])
            self.spread.show_spread(spread, marked, with_figures=odds.outcomes_are_totals)
        else:
            self._layout.setStretchFactor(self._spreads, 0)
            self._spread_title.hide()
            self._show_tallies(())
        if odds.outcomes_are_totals and not cramped:
            self._show_at_least(spread, marked)
        else:
            self._show_at_least(spread=None, marked=marked)

    def _show_spread_title(self, odds: Odds, spread: Spread) -> None:
        bars = self.parts.rows
        has_grey_bars = IT_DEPENDS in spread.outcomes.values()
        title = spread.name
        if spread.name == "Total":
            title = "Each total"
        if len(bars) > 1:
            title += f" against {bars[0].names[0]}"
        if has_grey_bars:
            title += " (grey: the outcome depends on which dice show it)"
        needs_title = title != "Each total" or odds.numeric or bool(odds.tallies)
        if spread.of_margins:
            title = "Margin: your total less the opponent’s"
        self._spread_title.setText(title)
        self._spread_title.setVisible(needs_title)

    def _show_at_least(self, spread: Spread | None, marked: int | None) -> None:
        """Chart the chance of at least each total. The chart is made at first use, as most rolls have none."""
        self._at_least_title.setVisible(spread is not None)
        if spread and not self.at_least:
            self.at_least = SpreadChart(self._theme, cumulative=True)
            self._layout.addWidget(self.at_least, 4)
        if self.at_least:
            self.at_least.setVisible(spread is not None)
            if spread:
                self.at_least.show_spread(spread, marked, with_figures=True)

    def _show_tallies(self, tallies: Sequence[TallyOdds]) -> None:
        while len(self.tallies) < len(tallies):
            title = Line(role="small")
            chart = SpreadChart(self._theme)
            self._titles.addWidget(title, 1)
            self._spreads.addWidget(chart, 1)
            self.tallies.append((title, chart))
        for place, (title, chart) in enumerate(self.tallies):
            title.setVisible(place < len(tallies))
            chart.setVisible(place < len(tallies))
        for (title, chart), tally in zip(self.tallies, tallies, strict=False):
            spread = tally.spread
            title.setText(spread.name)
            chart.show_spread(spread, marked=None, with_figures=False)
