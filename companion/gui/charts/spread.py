"""The small chart: the chance of each total or margin, in the colour of the outcome that it gives."""

import math

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme
from companion.systems.bins import Bin, bins_of
from companion.systems.odds import Spread


class SpreadChart(BarChart):
    above = 18
    below = 22

    def __init__(self, theme: Theme) -> None:
        self.bins: list[Bin] = []
        self.marked: int | None = None
        self._signed = False
        super().__init__(theme, "Spread of totals")

    def show_spread(self, spread: Spread, marked: int | None) -> None:
        """``marked`` is the value just rolled, if any."""
        self.bins, self.marked, self._signed = bins_of(spread, marked), marked, spread.of_margins
        self.setAccessibleName("Spread of margins" if spread.of_margins else "Spread of totals")
        self.setAccessibleDescription(". ".join(each.text for each in self.bins))
        self.draw_bars([each.height for each in self.bins], [each.tone for each in self.bins], 0.86)

    def annotate(self, painter: QPainter) -> None:
        if not self.bins:
            return
        labels = [f"{each.low:+}" if self._signed and each.low else str(each.low) for each in self.bins]
        room = self.px(8 * max(map(len, labels)) + 8)
        needed = math.ceil(room * len(labels) / self.width())
        every = needed if needed < 3 else 5 * math.ceil(needed / 5)
        single = self.bins[-1].high - self.bins[0].low < len(labels)
        for index, (each, text) in enumerate(zip(self.bins, labels, strict=True)):
            foot = self.point(index + 0.5, 0)
            inside = room / 2 - 5 <= foot.x() <= self.width() - room / 2 + 5
            if (each.low if single else index) % every == 0 and inside:
                self.write(painter, foot + QPointF(0, self.px(17)), room, text, 12, "muted", False)
            if self.marked is not None and each.low <= self.marked <= each.high:
                tip, size = self.point(index + 0.5, each.height) - QPointF(0, 4), self.px(7)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.theme["focus"])
                painter.drawPolygon([tip, tip + QPointF(-size, -1.7 * size), tip + QPointF(size, -1.7 * size)])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.bins:
            index = min(len(self.bins) - 1, event.pos().x() * len(self.bins) // self.width())
            QToolTip.showText(event.globalPos(), self.bins[index].text, self)
            return True
        return bool(super().viewportEvent(event))
