"""The small chart: the chance of each total or margin, in the colour of the outcome that it gives."""

import math

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from companion.dice.percent import percent
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme
from companion.systems.bins import Bin, bins_of
from companion.systems.odds import Spread


class SpreadChart(BarChart):
    above = 18
    below = 22

    def __init__(self, theme: Theme, cumulative: bool = False) -> None:
        self.bins: list[Bin] = []
        self.marked: int | None = None
        self._signed, self._with_figures, self._cumulative = False, False, cumulative
        super().__init__(theme, "Spread of totals")

    def show_spread(self, spread: Spread, marked: int | None, with_figures: bool) -> None:
        """``marked`` is the value just rolled, if any."""
        self.bins, self.marked, self._signed = bins_of(spread, marked), marked, spread.of_margins
        self._with_figures, self.above = with_figures, 34 if with_figures else 18
        name = "Spread of margins" if spread.of_margins else "Spread of totals"
        self.setAccessibleName("Chance of at least each total" if self._cumulative else name)
        self.setAccessibleDescription(". ".join(each.text for each in self.bins))
        self.draw_bars([self._height(each) for each in self.bins], [each.tone for each in self.bins], 0.86)

    def annotate(self, painter: QPainter) -> None:
        if not self.bins:
            return
        labels = [f"{each.low:+}" if self._signed and each.low else str(each.low) for each in self.bins]
        room = self.px(8 * max(map(len, labels)) + 8)
        needed = math.ceil(room * len(labels) / self.width())
        every = needed if needed < 3 else 5 * math.ceil(needed / 5)
        wide = every * math.ceil(self.px(28 if len(labels) > 13 else 38) * len(labels) / self.width() / every)
        single = self.bins[-1].high - self.bins[0].low < len(labels)
        for index, (each, text) in enumerate(zip(self.bins, labels, strict=True)):
            foot = self.point(index + 0.5, 0)
            inside = room / 2 - 5 <= foot.x() <= self.width() - room / 2 + 5
            if (each.low if single else index) % every == 0 and inside:
                self.write(painter, foot + QPointF(0, self.px(17)), room, text, 12, "muted", False)
            top = self.point(index + 0.5, self._height(each)) - QPointF(0, 4)
            if self._with_figures and inside and (each.low if single else index) % wide == 0:
                figure = percent(each.at_least if self._cumulative else each.chance, 1 if len(labels) < 14 else 0)
                if len(figure) < 6:
                    self.write(painter, top, self.px(46), figure, 11, "text", False)
                top -= QPointF(0, self.px(13))
            if self.marked is not None and each.low <= self.marked <= each.high:
                tip, size = top, self.px(7)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.theme["focus"])
                painter.drawPolygon([tip, tip + QPointF(-size, -1.7 * size), tip + QPointF(size, -1.7 * size)])

    def _height(self, each: Bin) -> float:
        return float(each.at_least if self._cumulative else each.chance)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.bins:
            index = min(len(self.bins) - 1, event.pos().x() * len(self.bins) // self.width())
            QToolTip.showText(event.globalPos(), self.bins[index].text, self)
            return True
        return bool(super().viewportEvent(event))
