"""The small charts under the bars: each total, any tallies, and for plain dice the chance of at least each total."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLayout, QWidget

from companion.engine.chances import IT_DEPENDS, Odds, Spread, TallyOdds
from companion.gui.charts.spread import SpreadChart
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ShrinkingLabel
from companion.gui.widgets.layouts import column, row

_MOST_TALLIES = 3  # Charted, that is. The figures tell of them all.
_LEAST_FOR_TWO_CHARTS = 220


class Spreads(QWidget):
    """The charts of how a roll's totals and tallies are spread, each under its title."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.totals = SpreadChart(theme)
        self.at_least: SpreadChart | None = None
        self.tally_charts: list[tuple[ShrinkingLabel, SpreadChart]] = []
        self._title = ShrinkingLabel(role="small")
        self._at_least_title = ShrinkingLabel("At least", "small")
        # Each tally's title and chart are added to these two rows later, beside those of the totals.
        self._titles = row(self._title, gap=16, grow=self._title)
        self._charts = row(self.totals, gap=16, grow=self.totals)
        self._layout = column(self._titles, self._charts, self._at_least_title, gap=2, grow=self._charts)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # Its owner decides its size.
        self.setLayout(self._layout)

    def show_odds(self, odds: Odds, marked: int | None) -> None:
        """Chart the odds' spread, with a pointer at the ``marked`` total."""
        spread = odds.spread
        assert spread
        self.totals.show_spread(spread, marked, with_figures=odds.outcomes_are_totals)
        self._show_title(odds, spread)
        self._show_tallies(odds.tallies[:_MOST_TALLIES])

        has_room_for_two = self.height() >= self._theme.px(_LEAST_FOR_TWO_CHARTS)
        self._show_at_least(spread, marked, with_at_least=odds.outcomes_are_totals and has_room_for_two)

    def _show_at_least(self, spread: Spread, marked: int | None, with_at_least: bool) -> None:
        """Show the second chart, of the chance of at least each total; or hide it, unless ``with_at_least``."""
        self._at_least_title.setVisible(with_at_least)
        if with_at_least and not self.at_least:  # It is made at first use, as most rolls have none.
            self.at_least = SpreadChart(self._theme, cumulative=True)
            self._layout.addWidget(self.at_least, stretch=1)
        if self.at_least:
            self.at_least.setVisible(with_at_least)
            if with_at_least:
                self.at_least.show_spread(spread, marked, with_figures=True)

    def _show_title(self, odds: Odds, spread: Spread) -> None:
        """Set the chart's title. Hide a plain "Each total" if the totals only decide the outcomes shown above."""
        title = spread.name
        if spread.name == "Total":
            title = "Each total"
        totals_per_bar = max(bar.high - bar.low + 1 for bar in self.totals.bins)
        if odds.outcomes_are_totals and totals_per_bar > 1:  # A bar's chance then covers several totals.
            title = f"Totals, {totals_per_bar:,} to a bar"
        if any(bar.tone == IT_DEPENDS.tone for bar in self.totals.bins):
            title += " (grey: it depends on the dice)"
        if spread.of_margins:
            title = "Margin: your total less the opponent’s"

        is_plain_totals = title == "Each total"
        total_itself_matters = odds.total_matters
        has_charts_beside_it = bool(odds.tallies)  # The titles then tell the charts apart.
        needs_title = not is_plain_totals or total_itself_matters or has_charts_beside_it
        self._title.setText(title)
        self._title.setVisible(needs_title)

    def _show_tallies(self, tallies: Sequence[TallyOdds]) -> None:
        """Chart each tally, a further number that the dice give, beside the totals. Spare charts are hidden."""
        while len(self.tally_charts) < len(tallies):
            title = ShrinkingLabel(role="small")
            chart = SpreadChart(self._theme)
            self._titles.addWidget(title, stretch=1)
            self._charts.addWidget(chart, stretch=1)
            self.tally_charts.append((title, chart))
        for place, (title, chart) in enumerate(self.tally_charts):
            title.setVisible(place < len(tallies))
            chart.setVisible(place < len(tallies))
        for (title, chart), tally in zip(self.tally_charts, tallies, strict=False):
            spread = tally.spread
            title.setText(spread.name)
            chart.show_spread(spread, marked=None, with_figures=False)
