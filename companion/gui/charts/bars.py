"""What every bar chart here shares: reused bars, a fixed range, and one pass that draws all the text."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QResizeEvent, QTransform

from companion.gui.theme import Theme


class _RoundedBars(pg.BarGraphItem):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__(x=[], height=[], width=1, pen=QPen(Qt.PenStyle.NoPen))
        self._theme = theme
        self.tones: Sequence[str] = ()

    def paint(self, painter: QPainter, *_: object) -> None:
        """Paints in pixels, where a corner is round and a possible outcome is never too thin to see."""
        scale, width = painter.worldTransform(), self.opts["width"]
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for x, height, tone in zip(self.opts["x"], self.opts["height"], self.tones, strict=True):
            if height:
                bar = scale.mapRect(QRectF(x - width / 2, 0, width, height))
                bar.setTop(min(bar.top(), bar.bottom() - 1.5))
                radius = min(4, bar.width() / 10)
                painter.setBrush(self._theme[tone])
                painter.drawRoundedRect(bar, radius, radius)


class BarChart(pg.PlotWidget):  # type: ignore[misc]
    """``above`` and ``below`` are the pixels left for text. Subclasses draw that text in ``annotate``."""

    above = 0
    below = 0

    def __init__(self, theme: Theme, name: str) -> None:
        self.theme = theme
        self._count, self._tallest = 1, 1.0
        self.bars: _RoundedBars | None = None
        super().__init__(background=None, enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumHeight(60)
        self.setAcceptDrops(False)  # Files dropped on a chart are for the window.
        plot = self.getPlotItem()
        plot.showAxes(False)
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.disableAutoRange()
        self.bars = _RoundedBars(theme)
        plot.addItem(self.bars, ignoreBounds=True)
        theme.changed.connect(self._fit)

    @property
    def zoom(self) -> float:
        """How much larger than usual the text is drawn."""
        return 1

    def draw_bars(self, heights: Sequence[float], tones: Sequence[str], width: float, tallest: float = 0) -> None:
        assert self.bars
        self._count, self._tallest = len(heights) or 1, max(tallest, *heights, 1e-9)
        self.bars.tones = tones
        self.bars.setOpts(x=[index + 0.5 for index in range(len(heights))], height=list(heights), width=width)
        self._fit()

    def annotate(self, painter: QPainter) -> None:
        raise NotImplementedError

    def point(self, x: float, y: float) -> QPointF:
        """Where a place in the chart is, in pixels. Bar ``i`` stands between x = i and x = i + 1."""
        point: QPointF = self.getPlotItem().vb.mapViewToScene(QPointF(x, y))
        return point

    def write(
        self, painter: QPainter, at: QPointF, room: float, text: str, size: float, colour: str, bold: bool
    ) -> float:
        """Writes text centred on a baseline, smaller if it must be to fit the room. Returns its width."""
        font = self.theme.font(size * self.zoom, bold)
        needed = QFontMetricsF(font).horizontalAdvance(text)
        if needed > room:
            font.setPixelSize(max(10, int(font.pixelSize() * room / needed)))
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 4)
            needed = QFontMetricsF(font).horizontalAdvance(text)
        painter.setFont(font)
        painter.setPen(self.theme[colour])
        painter.drawText(QPointF(at.x() - needed / 2, at.y()), text)
        return needed

    def draw_outline(self, painter: QPainter, index: int, width: float, height: float) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(self.theme["text"], 1.3, Qt.PenStyle.DashLine))
        corners = self.point(index + (1 - width) / 2, height), self.point(index + (1 + width) / 2, 0)
        painter.drawRoundedRect(QRectF(*corners), 4, 4)

    def px(self, size: float) -> float:
        return size * self.zoom * self.theme.scale

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.annotate(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.bars:
            self._fit()

    def _fit(self) -> None:
        above, below = self.px(self.above), self.px(self.below)
        per_pixel = self._tallest / max(10, self.height() - above - below)
        y_range = (-below * per_pixel, self._tallest + above * per_pixel)
        self.getPlotItem().vb.setRange(xRange=(0, self._count), yRange=y_range, padding=0)
        self.viewport().update()
