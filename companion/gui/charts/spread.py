"""The small chart: the chance of each total or margin, in the colour of the outcome that it gives."""

import math
from fractions import Fraction

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from companion.dice.percent import percent
from companion.engine.bins import Bin, bins_of
from companion.engine.chances import Spread
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme


class SpreadChart(BarChart):
    above = 18
    below = 22

    def __init__(self, theme: Theme, cumulative: bool = False) -> None:
        self.bins: list[Bin] = []
        self._heights: list[float] = []
        self.marked: int | None = None
        self._signed, self._with_figures, self._cumulative = False, False, cumulative
        super().__init__(theme, "Spread of totals")

    def show_spread(self, spread: Spread, marked: int | None, with_figures: bool) -> None:
        """Show a spread. ``marked`` is the value just rolled, if any."""
        self.bins, self.marked, self._signed = bins_of(spread, marked), marked, spread.of_margins
        self._with_figures, self.above = with_figures, 18
        if with_figures:
            self.above = 34
        if self._cumulative:
            name = "Chance of at least each total"
        elif spread.name in ("Margin", "Total"):
            name = f"Spread of {spread.name.lower()}s"
        else:
            name = f"Spread: {spread.name}"
        self.setAccessibleName(name)
        likeliest = max(self.bins, key=lambda bar: bar.weight)
        self.setAccessibleDescription(f"Most likely {likeliest.text}. “As text” lists them all.")
        self._heights = [self._weight(bar) / bar.total for bar in self.bins]
        self.draw_bars(self._heights, [bar.tone for bar in self.bins], 0.86)

    def annotate(self, painter: QPainter) -> None:
        if not self.bins:
            return
        room = self.px(8 * max(len(self._label(self.bins[0])), len(self._label(self.bins[-1]))) + 8)
        for index in self._spaced(room):
            self.write(
                painter, self.point(index + 0.5, 0, 17), room, self._label(self.bins[index]), size=12, colour="muted"
            )
        marker_lift = 4
        if self._with_figures:
            self._write_figures(painter)
            marker_lift = 17
        for index, bar in enumerate(self.bins):
            if self.marked is not None and bar.low <= self.marked <= bar.high:
                tip, size = self.point(index + 0.5, self._heights[index], -marker_lift), self.px(7)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.theme["focus"])
                painter.drawPolygon([tip, tip + QPointF(-size, -1.7 * size), tip + QPointF(size, -1.7 * size)])

    def _write_figures(self, painter: QPainter) -> None:
        """Write each bar's chance above it, unless that would run into the one before or off the chart."""
        places, clear_from = 0, 0.0
        if len(self.bins) < 14:
            places = 1
        for index in self._spaced(self.px(28 + 10 * places)):
            figure = percent(Fraction(self._weight(self.bins[index]), self.bins[index].total), places)
            at = self.point(index + 0.5, self._heights[index], -4)
            half = self.theme.width(figure, 11) / 2
            if len(figure) < 7 and clear_from <= at.x() - half and at.x() + half <= self.width():
                self.write(painter, at, self.width(), figure, size=11)
                clear_from = at.x() + half + 3

    def _spaced(self, room: float) -> list[int]:
        """Return the bars that can have a label this wide: at round values, and clear of the edges."""
        pitch = self.width() / len(self.bins)
        needed = math.ceil(room / pitch)
        if needed < 3:
            every = needed
        else:
            every = 5 * math.ceil(needed / 5)
        edge = max(0, math.ceil((room / 2 - 5) / pitch - 0.5))
        inside = range(edge, len(self.bins) - edge)
        one_bar_per_value = self.bins[-1].high - self.bins[0].low < len(self.bins)
        if one_bar_per_value:
            return [index for index in inside if self.bins[index].low % every == 0]
        return [index for index in inside if index % every == 0]

    def _label(self, bar: Bin) -> str:
        if self._signed and bar.low:
            return f"{bar.low:+}"
        return str(bar.low)

    def _weight(self, bar: Bin) -> int:
        if self._cumulative:
            return bar.at_least
        return bar.weight

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.bins:
            index = min(len(self.bins) - 1, event.pos().x() * len(self.bins) // self.width())
            QToolTip.showText(event.globalPos(), self.bins[index].text, self)
            return True
        return bool(super().viewportEvent(event))
