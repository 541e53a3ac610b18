"""Counts seen, as bars, against counts expected, as dashed outlines."""

import math

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme

_BAR_WIDTH_SHARE = 0.8
_MOST_LABELS = 20
_ROOM_FOR_EXPECTED = 170
_LABEL_GAP = 4  # In pixels.


class Count(Struct, frozen=True):
    name: str
    seen: int
    expected: float
    tone: str


class CountChart(BarChart):
    def __init__(self, theme: Theme, name: str) -> None:
        self.counts: list[Count] = []
        super().__init__(theme, name)
        self.setMinimumHeight(theme.px(70))

    def show_counts(self, counts: list[Count]) -> None:
        """Draw a bar for each count seen, on a scale that also fits those expected."""
        self.counts = counts
        self.setAccessibleDescription(
            ". ".join(f"{count.name}: {count.seen} seen, {count.expected:.1f} expected" for count in counts)
        )
        heights = [count.seen for count in counts]
        tones = [count.tone for count in counts]
        highest_expected = max((count.expected for count in counts), default=1)
        self.draw_bars(heights, tones, _BAR_WIDTH_SHARE, tallest=highest_expected)

    def lay_out(self) -> None:
        """Scale the bars, leaving a line for the counts above them and a line for the names below."""
        self.pixels_above_bars = self.pixels_below_bars = self.theme.px(24)
        super().lay_out()

    def annotate(self, painter: QPainter, area: QRectF) -> None:
        """Outline the count expected over each bar, and write the names and counts that fit."""
        if not self.counts:
            self.write(painter, QPointF(self.rect().center()), self.width(), "No rolls yet", size=15, colour="muted")
        # With many bars, as for a d100, only the last of every few is named, and no counts are written.
        bars_per_label = math.ceil(len(self.counts) / _MOST_LABELS)
        for index, count in enumerate(self.counts):
            self.draw_outline(painter, index, _BAR_WIDTH_SHARE, count.expected)
            pixels_per_bar = self.width() / len(self.counts)
            room = pixels_per_bar * bars_per_label - _LABEL_GAP
            centre = index + 0.5
            is_last_of_its_run = index % bars_per_label == bars_per_label - 1
            if is_last_of_its_run:
                under_bar = self.pixel_position(centre, 0, down=18)
                self.write(painter, under_bar, room, count.name, size=13)
            if bars_per_label == 1:
                above_bar = self.pixel_position(centre, max(count.seen, count.expected), down=-6)
                words = f"{count.seen:,}"
                if room > self.theme.px(_ROOM_FOR_EXPECTED):
                    words += f" seen, {count.expected:,.1f} expected"
                self.write(painter, above_bar, room, words, size=14, bold=True)
