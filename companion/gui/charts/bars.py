"""What every bar chart here shares: reused bars, a fixed range, and one pass that draws all the text."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QResizeEvent, QTransform

from companion.gui.theme import Theme

# A narrower bar's corners would not be seen, and square ones are far quicker to draw.
_ROUNDED_FROM_PIXELS = 40
_CORNER_RADIUS = 4
_EVERYWHERE = QRectF(0, -1e9, 1e5, 2e9)  # In the chart's units: larger than any chart.
_LEAST_BAR_PIXELS = 2
_OVERRUN_PIXELS = 4  # How far a line may pass its room before it is cut short.
_LEAST_PLOT_PIXELS = 10  # The tallest bar's height, however little room the text leaves.
_LEAST_TALLEST = 1e-9  # The scale divides by the tallest bar, which must not be zero.


class _RoundedBars(pg.GraphicsObject):  # type: ignore[misc]
    """Bars at x = 0.5, 1.5 and so on. pyqtgraph's own bar item takes longer to prepare its data than we do to paint."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.heights: Sequence[float] = ()
        self.tones: Sequence[str] = ()
        self.bar_width = 1.0

    def boundingRect(self) -> QRectF:
        """Return the whole chart, which saves measuring the bars on every change."""
        return _EVERYWHERE

    def paint(self, painter: QPainter, *_: object) -> None:
        """Paint the bars. This is done in pixels, not the chart's units, so that the corners are not stretched."""
        chart_to_pixels = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        painter.setPen(Qt.PenStyle.NoPen)
        for tone, bars in self._bars_by_tone(chart_to_pixels).items():
            painter.setBrush(self._theme[tone])
            if bars[0].width() < _ROUNDED_FROM_PIXELS:  # They are all equally wide.
                painter.drawRects(bars)
            else:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for bar in bars:
                    painter.drawRoundedRect(bar, _CORNER_RADIUS, _CORNER_RADIUS)

    def _bars_by_tone(self, chart_to_pixels: QTransform) -> dict[str, list[QRect]]:
        """Return the bars' rectangles in pixels, grouped by colour. Any bar above zero is tall enough to be seen."""
        pixels_per_bar = chart_to_pixels.m11()  # The scale in x.
        pixels_per_unit_height = -chart_to_pixels.m22()  # The scale in y, which is negative as pixels count downwards.
        charts_left = chart_to_pixels.dx()
        foot = round(chart_to_pixels.dy())
        width = pixels_per_bar * self.bar_width
        whole_width = max(1, int(width))
        bars_by_tone: dict[str, list[QRect]] = {}
        for index, (height_in_units, tone) in enumerate(zip(self.heights, self.tones, strict=True)):
            if height_in_units:
                centre = charts_left + (index + 0.5) * pixels_per_bar
                left = round(centre - width / 2)
                height = max(_LEAST_BAR_PIXELS, round(height_in_units * pixels_per_unit_height))
                bars_by_tone.setdefault(tone, []).append(QRect(left, foot - height, whole_width, height))
        return bars_by_tone


class BarChart(pg.GraphicsView):  # type: ignore[misc]
    """A chart of upright bars. Room is left above and below them for text, which ``annotate`` draws."""

    pixels_above_bars: float = 0
    pixels_below_bars: float = 0

    def __init__(self, theme: Theme, name: str) -> None:
        self.theme = theme
        self._bar_count = 1  # Never 0, even with no bars, as ``lay_out`` divides by it.
        self._tallest = 1.0
        # ``lay_out`` sets these three.
        self._pixels_per_bar = 1.0  # From one bar to the next.
        self._pixels_per_unit_height = 1.0
        self._foot = 1.0  # Pixels from the top of the chart to the foot of the bars.
        self.bars: _RoundedBars | None = None  # Set first, as the base class may call ``resizeEvent``, which reads it.
        super().__init__(background=None)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # Files dropped on a chart are for the window.
        # One change is one paint, of this widget alone: not a second for the scene, or one for the card behind.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        # No plot and no view box: they would build axes and menus, and work out ranges, which is slow and never shown.
        self.bars = _RoundedBars(theme)
        self.addItem(self.bars)
        theme.changed.connect(self.resetCachedContent)
        theme.changed.connect(self.lay_out)

    def draw_bars(self, heights: Sequence[float], tones: Sequence[str], width: float, tallest: float = 0) -> None:
        """Draw a bar of each height, in the colour of its tone.

        ``width`` is the share of its place that a bar fills: at 1, the bars touch. The chart is scaled to its tallest
        bar, or to ``tallest`` if that is more.
        """
        assert self.bars
        self._bar_count = len(heights) or 1
        self._tallest = max(tallest, *heights, _LEAST_TALLEST)
        self.bars.tones = tones
        self.bars.heights = heights
        self.bars.bar_width = width
        self.lay_out()

    def annotate(self, painter: QPainter, area: QRectF) -> None:
        """Draw the chart's words and marks. A subclass may skip any that lie outside ``area``."""
        raise NotImplementedError

    def changed_area(self) -> QRect:
        """Return the part of the chart to repaint when the bars change. A subclass may narrow it."""
        return QRect(self.rect())

    def pixel_position(self, x: float, y: float, down: float = 0) -> QPointF:
        """Return where a place in the chart is, in pixels. Bar ``i`` stands between x = i and x = i + 1.

        ``y`` is the height above the bars' foot, in the same units as the ``heights`` given to ``draw_bars``.
        ``down`` moves the point down by that many pixels at the usual scale, or up if it is negative.
        """
        from_left = x * self._pixels_per_bar
        from_top = self._foot - y * self._pixels_per_unit_height
        return QPointF(from_left, from_top + down * self.theme.scale)

    def write(
        self,
        painter: QPainter,
        at: QPointF,
        room: float,
        text: str,
        *,
        size: float,
        colour: str = "text",
        bold: bool = False,
    ) -> None:
        """Write a line with its baseline centred on ``at``. If wider than ``room``, it shrinks or ends in "…"."""
        needed = self.theme.text_width(text, size, bold)
        if needed > room:
            size = int(size * room / needed)
            metrics = self.theme.metrics(size, bold)
            # The theme has a smallest size, so the text may still be too wide.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + _OVERRUN_PIXELS)
            needed = metrics.horizontalAdvance(text)
        painter.setPen(self.theme[colour])
        left = at.x() - needed / 2
        top = at.y() - self.theme.metrics(size, bold).ascent()
        self.theme.write_line(painter, QPointF(round(left), round(top)), text, size, bold)

    def draw_outline(self, painter: QPainter, index: int, width: float, height: float) -> None:
        """Draw a dashed bar in the place of bar ``index``. ``width`` and ``height`` are as for ``draw_bars``."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(self.theme["text"], 1, Qt.PenStyle.DashLine))
        # The bar is centred in its place, which runs from x = index to x = index + 1.
        top_left = self.pixel_position(index + (1 - width) / 2, height)
        bottom_right = self.pixel_position(index + (1 + width) / 2, 0)
        bar = QRectF(top_left, bottom_right).toRect()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, on=False)  # Sharper, and much quicker for dashes.
        # Qt draws just outside a rectangle's right and bottom. This puts the line outside its left and top too.
        painter.drawRect(bar.adjusted(-1, -1, 0, 0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, self.theme["card"])

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        """Draw the chart's words and marks. Qt calls this after it has painted the bars."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.annotate(painter, area)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.bars:  # There are none yet if the base class resizes while it is being made.
            self.lay_out()

    def lay_out(self) -> None:
        """Scale the bars to fill the chart, less the room for text above and below them."""
        self._pixels_per_bar = self.width() / self._bar_count
        self._foot = self.height() - self.pixels_below_bars
        tallest_in_pixels = max(_LEAST_PLOT_PIXELS, self._foot - self.pixels_above_bars)
        self._pixels_per_unit_height = tallest_in_pixels / self._tallest
        assert self.bars
        # The bars' heights count up from their foot, whereas pixels count down from the top.
        x_scale = self._pixels_per_bar
        y_scale = -self._pixels_per_unit_height
        y_shift = self._foot
        self.bars.setTransform(QTransform(x_scale, 0, 0, y_scale, 0, y_shift))
        self.viewport().update(self.changed_area())
