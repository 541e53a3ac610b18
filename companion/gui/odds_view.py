"""One roll's odds as charts, with what each outcome does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gui.charts.outcomes import OutcomeChart
from companion.gui.charts.rows import Row, RowsChart
from companion.gui.charts.spread import SpreadChart
from companion.gui.theme import Theme
from companion.gui.widgets import Line, clear, column, label, named, row
from companion.systems.effects import Effects
from companion.systems.odds import Odds
from companion.systems.report import damage_words, figure_lines

_MOST_EFFECT_SHOWN = 270


class OddsView(QWidget):
    """``brief`` leaves out the spread of totals, for a screen that is read from afar."""

    def __init__(self, theme: Theme, brief: bool = False) -> None:
        super().__init__()
        self.outcomes, self.parts = OutcomeChart(theme), RowsChart(theme, "Odds for each")
        self.spread = None if brief else SpreadChart(theme)
        self.figures, self._spread_title = (
            Line(role="steps", least=0.7),
            Line("Margin: your total less the opponent’s", "muted"),
        )
        self.figures.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._effects = row(gap=10)
        self._texts: list[str] = []
        self._layout = column(self.outcomes, self._effects, self.parts, self.figures, self._spread_title, gap=2)
        self._layout.setStretchFactor(self.outcomes, 8)
        if self.spread:
            self._layout.addWidget(self.spread, 4)
        self.setLayout(self._layout)

    def show_odds(
        self,
        odds: Odds,
        effects: Effects,
        compared: Odds | None = None,
        previewing: bool = False,
        marked: int | None = None,
    ) -> None:
        self.outcomes.setVisible(odds.overall)
        if odds.overall:
            self.outcomes.show_odds(odds, compared, previewing)
        texts = {outcome.label: effects.get(outcome.id, "") for outcome in (odds.weights if effects else ())}
        self._show_effects([text if odds.overall or not text else f"{name}: {text}" for name, text in texts.items()])
        self.parts.show_rows([Row(name, part, damage_words(part, effects)) for name, part in odds.parts])
        self.parts.setVisible(bool(odds.parts))
        self._layout.setStretchFactor(self.parts, 2 + min(7, len(odds.parts)))
        self.figures.setText("   ·   ".join(figure_lines(odds, effects)))
        self.figures.setVisible(bool(self.figures.text()))
        self._spread_title.setVisible(bool(self.spread and odds.spread and odds.spread.of_margins))
        if self.spread:
            self.spread.setVisible(odds.spread is not None)
            if odds.spread:
                self.spread.show_spread(odds.spread, marked)

    def _show_effects(self, texts: list[str]) -> None:
        if texts == self._texts:
            return
        self._texts = texts
        clear(self._effects)
        for text in texts if any(texts) else ():
            most = _MOST_EFFECT_SHOWN // len(texts)
            words = label(text if len(text) <= most else f"{text[: most - 1]}…", "effect", wrap=True)
            words.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            words.setSizePolicy(QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred))
            words.setWordWrap(True)
            self._effects.addWidget(named(words, text, text), 1)
