"""What the Lab's charts add to a drawing: lines, tooltips and shades of colour."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from companion.gui.theme import Theme
from companion.gui.widgets.drawing import Drawing
from companion.lab.study import Place, Study, Unit

SCROLL_BAR_WIDTH = 12  # The room that is left for one beside a chart or a table.
_TINY_ONE_IN = 10_000  # A chart shows any rarer chance as "<0.01%".
_WIDEST_NAME = 250
_SHADE_STEP = 0.78  # The strength of a column's colour, as a share of the next one's with the same tone.


class Polyline(Struct, frozen=True):
    points: Sequence[QPointF]
    colour: QColor
    width: float = 1
    dashed: bool = False
    dots: bool = False


class TooltipArea(Struct, frozen=True):
    """The ``words`` to show while the pointer is in an ``area``."""

    area: QRectF
    words: Callable[[], str]


class ChartDrawing(Drawing):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.lines: list[Polyline] = []
        self.shapes.append(self._paint_lines)
        self.tooltips: list[TooltipArea] = []
        # For each tone: its red, green and blue, each paired with that of the card behind it.
        self._blends: dict[str, list[tuple[int, int]]] = {}

    def name_width(self, names: Sequence[str], bold: bool = False) -> int:
        """Return the width for a column of names. Very long ones wrap."""
        widest = max((self.text_width(name, bold=bold) for name in names), default=0)
        capped = min(widest, self.theme.px(_WIDEST_NAME))
        return max(capped, self.longest_word_width(names, bold=bold))  # A word is never split.

    def tint(self, tone: str, strength: float) -> QColor:
        """Return a tone's colour blended with the card's. A ``strength`` of 1 is the tone, and 0 is the card."""
        if tone not in self._blends:
            full = self.theme[tone]
            card = self.theme["card"]
            self._blends[tone] = [(full.red(), card.red()), (full.green(), card.green()), (full.blue(), card.blue())]
        red, green, blue = (
            round(strength * of_tone + (1 - strength) * of_card) for of_tone, of_card in self._blends[tone]
        )
        return QColor(red, green, blue)

    def column_colours(self, study: Study) -> list[QColor]:
        """Return each column's colour. Columns that share a tone get stronger shades of it in turn."""
        tones = [column.tone for column in study.columns]
        colours = []
        for index, tone in enumerate(tones):
            later_with_same_tone = tones[index + 1 :].count(tone)
            colours.append(self.tint(tone, _SHADE_STEP**later_with_same_tone))
        return colours

    def _paint_lines(self, painter: QPainter) -> None:
        for line in self.lines:
            _paint_line(painter, line)


def _paint_line(painter: QPainter, line: Polyline) -> None:
    pen = QPen(line.colour, line.width)
    if line.dashed:
        pen.setStyle(Qt.PenStyle.DashLine)
    painter.setPen(pen)
    painter.drawPolyline(QPolygonF(list(line.points)))
    if line.dots:
        painter.setBrush(line.colour)
        dot_radius = line.width
        for point in line.points:
            painter.drawEllipse(point, dot_radius, dot_radius)


class ChartBody:
    """One kind of chart, for one study. If it needs a legend, its columns are told apart by colour."""

    needs_legend = False

    def __init__(self, drawing: ChartDrawing, study: Study) -> None:
        self.drawing = drawing
        self.study = study
        self.px = drawing.theme.px

    def least_width(self) -> float:
        """Return the narrowest width, in pixels, at which this chart can be read. With less room, it scrolls."""
        raise NotImplementedError

    def draw(self, area: QRectF) -> float:
        """Draw the chart, and return the y of its bottom edge, which is below ``area`` if the chart does not fit."""
        raise NotImplementedError

    def cell_text(self, place: Place) -> str:
        """Return a cell's text, short enough for a chart. The tooltip and the table give tiny chances in full."""
        cell = self.study.cells.get(place)
        # Whether 0 < cell < 1/10,000, asked in whole numbers, which is quicker than comparing fractions.
        tiny = isinstance(cell, Fraction) and 0 < cell.numerator * _TINY_ONE_IN < cell.denominator
        _, column = place
        if tiny and self.study.columns[column].unit is Unit.CHANCE:
            return "<0.01%"
        return self.study.cell_text(place)

    def row_tooltip(self, row: int) -> str:
        """Return a row's name and all its figures, one to a line."""
        study = self.study
        cells = (f"{column.name}: {study.tooltip_text((row, index))}" for index, column in enumerate(study.columns))
        return "\n".join([f"{study.rows_title}: {study.rows[row].name}", *cells])
