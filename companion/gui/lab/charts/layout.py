"""Lays out a whole chart: its title, caption and legend, and then its body."""

import math

from PySide6.QtCore import QRectF, QSize

from companion.gui.lab.charts.bars import Bars, Stacks
from companion.gui.lab.charts.drawing import TEXT_SIZE, Box, Drawing
from companion.gui.lab.charts.heat import Heat
from companion.gui.lab.charts.lines import Lines
from companion.gui.theme import Theme
from companion.lab.study import Chart, Study

_BODIES = {Chart.LINES: Lines, Chart.STACKS: Stacks, Chart.BARS: Bars, Chart.HEAT: Heat}
_TITLE_SIZE = 15


class ChartLayout:
    def __init__(self, study: Study, theme: Theme) -> None:
        self.study = study
        self.theme = theme
        self._body = _BODIES[study.chart](Drawing(theme), study)
        names = {
            study.title,
            study.caption,
            *(column.name for column in study.columns),
            *(row.group for row in study.rows),
        }
        longest_word = self._body.drawing.narrowest(list(names), _TITLE_SIZE, bold=True)
        self.least_width = math.ceil(max(self._body.least_width(), longest_word + theme.px(20)))

    def drawn(self, room: QSize, footnote: str = "") -> tuple[Drawing, QSize]:
        """Return the drawing and its size, which is more than the room if it has to be."""
        study = self.study
        px = self.theme.px
        width = max(room.width(), self.least_width)
        drawing = self._body.drawing = Drawing(self.theme)
        top = drawing.paragraph(px(4), width, study.title, "text", _TITLE_SIZE, bold=True)
        top = drawing.paragraph(top, width, study.caption, "muted", TEXT_SIZE) + px(6)
        if self._body.legend:
            top = self._legend(drawing, top, width) + px(4)
        bottom = self._body.draw(QRectF(0, top, width, room.height() - top - px(10)))
        if footnote:
            bottom = drawing.paragraph(bottom + px(10), width, footnote, "text", TEXT_SIZE)
        return drawing, QSize(width, math.ceil(bottom) + 2)

    def _legend(self, drawing: Drawing, top: float, width: float) -> float:
        """Draw each column's colour and name, in as many lines as they need, and return where they end."""
        px = self.theme.px
        left = 0.0
        bottom = top
        for column, colour in zip(self.study.columns, drawing.column_colours(self.study), strict=True):
            room = min(drawing.width(column.name), width - px(18))
            needs_new_line = left > 0 and left + px(18) + room > width
            if needs_new_line:
                left = 0
                top = bottom
            height = drawing.height(column.name, room) + px(4)
            drawing.boxes.append(Box(QRectF(left, top + (height - px(12)) / 2, px(12), px(12)), colour))
            drawing.write(QRectF(left + px(18), top, room, height), column.name)
            left = left + room + px(34)
            bottom = max(bottom, top + height)
        return bottom
