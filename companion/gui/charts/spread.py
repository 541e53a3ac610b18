"""The small chart: the chance of each total or margin, in the colour of the outcome that it gives."""

import math
from fractions import Fraction

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from companion.dice.percent import percent
from companion.engine.bins import Bin, bins_of
from companion.engine.chances import Spread
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme

_ROUND_STEP = 5  # Labels fall on multiples of this, unless every bar or every other bar has room for one.
_MOST_BARS_WITH_DECIMALS = 13
_LONGEST_FIGURE = len("<0.01%")  # A longer one, such as "1 in 46,656", is left to the tooltip.
_OVERHANG = 3  # How far a label's box may pass the chart's edge, in pixels.
_FIGURE_GAP = 3  # The least pixels between one bar's chance and the next.
_BAR_WIDTH = 0.86  # The share of its place that a bar fills.


class SpreadChart(BarChart):
    """A bar for each total. If ``cumulative``, a bar shows the chance of at least that total."""

    def __init__(self, theme: Theme, cumulative: bool = False) -> None:
        self.bins: list[Bin] = []
        self._heights: list[float] = []
        self.rolled_value: int | None = None  # The total or margin just rolled, which an arrow points at.
        self._shows_margins = False
        self._with_figures = False  # Whether the bars' chances are written above them.
        self._cumulative = cumulative
        super().__init__(theme, "Spread of totals")

    def show_spread(self, spread: Spread, marked: int | None, with_figures: bool) -> None:
        """Show a spread. ``marked`` is the value just rolled, if any; ``with_figures`` writes each bar's chance."""
        self.bins = bins_of(spread, marked)
        self.rolled_value = marked
        self._shows_margins = spread.of_margins
        self._with_figures = with_figures
        if self._cumulative:
            name = "Chance of at least each total"
        elif spread.name in ("Margin", "Total"):
            name = f"Spread of {spread.name.lower()}s"
        else:
            name = f"Spread: {spread.name}"
        self.setAccessibleName(name)
        likeliest = max(self.bins, key=lambda bar: bar.weight)
        self.setAccessibleDescription(f"Most likely {likeliest.text}. “As text” lists them all.")
        self._heights = [self._weight(bar) / bar.total_weight for bar in self.bins]
        self.draw_bars(self._heights, [bar.tone for bar in self.bins], width=_BAR_WIDTH)

    def lay_out(self) -> None:
        """Scale the bars, leaving room for the labels below them, and for the arrow and any chances above."""
        self.pixels_below_bars = self.theme.px(20)
        self.pixels_above_bars = self.theme.px(16)  # For the arrow over the total that was rolled.
        if self._with_figures:
            self.pixels_above_bars += self.theme.px(18)
        super().lay_out()

    def annotate(self, painter: QPainter, area: QRectF) -> None:
        """Label the bars that have room, and point at the total that was rolled."""
        if not self.bins:
            return
        self._write_labels(painter)
        if self._with_figures:
            self._write_chances(painter)
            self._draw_marker(painter, lift=17)  # Clear of the bar's chance.
        else:
            self._draw_marker(painter, lift=4)

    def _write_labels(self, painter: QPainter) -> None:
        """Write the totals under as many bars as have room for them."""
        # The longest label is at one end. Each gets room for that many digits, and one more as a gap.
        longest_label = max(len(self._label(self.bins[0])), len(self._label(self.bins[-1])))
        room = self.theme.text_width("0" * (longest_label + 1), 12)
        for index in self._labelled_bars(room):
            under_bar = self.pixel_position(index + 0.5, 0, down=15)
            self.write(painter, under_bar, room, self._label(self.bins[index]), size=12, colour="muted")

    def _draw_marker(self, painter: QPainter, lift: int) -> None:
        """Draw an arrow that points down at the total that was rolled, ``lift`` pixels above its bar."""
        for index, bar in enumerate(self.bins):
            if self.rolled_value is not None and bar.low <= self.rolled_value <= bar.high:
                tip = self.pixel_position(index + 0.5, self._heights[index], down=-lift)
                half_width = self.theme.px(7)
                height = 1.7 * half_width  # So that its three sides are about equal.
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.theme["focus"])
                painter.drawPolygon([tip, tip + QPointF(-half_width, -height), tip + QPointF(half_width, -height)])

    def _write_chances(self, painter: QPainter) -> None:
        """Write a chance above each bar that ``_labelled_bars`` picks, which is not all of them if they are narrow.

        A figure is left out if it is too long, or would run into the one before or off the chart.
        """
        decimal_places = 0
        if len(self.bins) <= _MOST_BARS_WITH_DECIMALS:
            decimal_places = 1
        usual_length = len("100%") + decimal_places
        usual_width = self.theme.text_width("0" * usual_length, size=12)
        leftmost_free_x = 0.0
        for index in self._labelled_bars(usual_width):
            bar = self.bins[index]
            figure = percent(Fraction(self._weight(bar), bar.total_weight), decimal_places)
            middle_of_bar = index + 0.5
            above_bar = self.pixel_position(middle_of_bar, self._heights[index], down=-4)
            half_width = self.theme.text_width(figure, size=12) / 2
            left = above_bar.x() - half_width
            right = above_bar.x() + half_width
            has_room = leftmost_free_x <= left and right <= self.width()
            if has_room and len(figure) <= _LONGEST_FIGURE:
                self.write(painter, above_bar, self.width(), figure, size=12)
                leftmost_free_x = right + _FIGURE_GAP

    def _labelled_bars(self, label_width: float) -> list[int]:
        """Return the indexes of the bars to label, so that labels this wide neither overlap nor pass the edges.

        If not all fit, those at round values are chosen, such as 5, 10 and 15.
        """
        bar_width = self.width() / len(self.bins)
        bars_per_label = math.ceil(label_width / bar_width)
        if bars_per_label > 2:  # Round up, so that every third bar becomes every fifth.
            bars_per_label = _ROUND_STEP * math.ceil(bars_per_label / _ROUND_STEP)
        # A label is centred on its bar, so the first and last bars may lack the room beside them.
        room_lacking = (label_width - bar_width) / 2 - _OVERHANG
        bars_skipped = max(0, math.ceil(room_lacking / bar_width))
        inside = range(bars_skipped, len(self.bins) - bars_skipped)
        value_count = self.bins[-1].high - self.bins[0].low + 1
        one_bar_per_value = value_count <= len(self.bins)  # In a wide spread, a bar covers several values.
        if one_bar_per_value:
            return [index for index in inside if self.bins[index].low % bars_per_label == 0]
        return [index for index in inside if index % bars_per_label == 0]

    def _label(self, bar: Bin) -> str:
        """Return the text under a bar, which is its lowest value. A margin has a sign, as in "+3"."""
        if self._shows_margins and bar.low != 0:
            return f"{bar.low:+}"
        return str(bar.low)

    def _weight(self, bar: Bin) -> int:
        """Return the number of ways, out of ``bar.total_weight``, that the bar's height stands for."""
        if self._cumulative:
            return bar.weight_at_or_above
        return bar.weight

    def viewportEvent(self, event: QEvent) -> bool:
        """Show the figures of the bar under the pointer as a tooltip."""
        if isinstance(event, QHelpEvent) and self.bins:
            bars_left_of_pointer = event.pos().x() * len(self.bins) // self.width()
            index = min(bars_left_of_pointer, len(self.bins) - 1)
            QToolTip.showText(event.globalPos(), self.bins[index].text, self)
            return True
        return bool(super().viewportEvent(event))
