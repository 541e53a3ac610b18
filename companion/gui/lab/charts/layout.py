"""Lays out a whole chart: its title, caption and legend, and then its body."""

import math

from PySide6.QtCore import QRectF, QSize

from companion.gui.lab.charts.bars import Bars, Stacks
from companion.gui.lab.charts.drawing import ChartDrawing
from companion.gui.lab.charts.heat import Heat
from companion.gui.lab.charts.lines import Lines
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import Box, StyledText
from companion.lab.study import Chart, Study

_BODIES = {Chart.LINES: Lines, Chart.STACKS: Stacks, Chart.BARS: Bars, Chart.HEAT: Heat}
_TITLE_SIZE = 15
_ROOM_BESIDE_LONGEST_WORD = 20
# Each entry in the legend is a swatch of colour, and then a name.
_SWATCH_SIZE = 12
_NAME_INDENT = 18
_ENTRY_WIDTH_WITHOUT_NAME = 34  # The indent, and the gap before the next entry.


class ChartLayout:
    """A study's whole chart, which can be drawn at any size from its ``least_width`` up."""

    def __init__(self, study: Study, theme: Theme) -> None:
        self.study = study
        self.theme = theme
        body_class = _BODIES[study.chart]
        self._body = body_class(ChartDrawing(theme), study)
        # Titles and names wrap between words, so the chart must also be as wide as their longest word.
        names = {
            study.title,
            study.caption,
            *(column.name for column in study.columns),
            *(row.group for row in study.rows),
        }
        longest_word = self._body.drawing.longest_word_width(list(names), _TITLE_SIZE, bold=True)
        width_for_words = longest_word + theme.px(_ROOM_BESIDE_LONGEST_WORD)
        self.least_width = math.ceil(max(self._body.least_width(), width_for_words))

    def drawn(self, room: QSize, footnote: str = "") -> tuple[ChartDrawing, QSize]:
        """Draw the chart in the ``room`` that there is, with any ``footnote`` under it.

        Return the drawing and its size, which is larger than ``room`` if the chart does not fit.
        """
        study = self.study
        px = self.theme.px
        width = max(room.width(), self.least_width)
        # A layout is drawn again at each resize, so the body needs an empty drawing each time.
        drawing = ChartDrawing(self.theme)
        self._body.drawing = drawing
        top = drawing.add_paragraph(StyledText(study.title, _TITLE_SIZE, bold=True), 0, px(4), width)
        top = drawing.add_paragraph(StyledText(study.caption, colour="muted"), 0, top, width) + px(6)
        if self._body.needs_legend:
            top = self._legend(drawing, top, width) + px(4)
        body_height = room.height() - top - px(10)
        bottom = self._body.draw(QRectF(0, top, width, body_height))
        if footnote:
            bottom = drawing.add_paragraph(StyledText(footnote), 0, bottom + px(10), width)
        bottom_margin = 2
        return drawing, QSize(width, math.ceil(bottom) + bottom_margin)

    def _legend(self, drawing: ChartDrawing, top: float, width: float) -> float:
        """Draw each column's colour and name, in as many lines as they need, and return where they end."""
        px = self.theme.px
        left = 0.0
        bottom = top
        for column, colour in zip(self.study.columns, drawing.column_colours(self.study), strict=True):
            name_width = min(drawing.text_width(column.name), width - px(_NAME_INDENT))
            needs_new_line = left > 0 and left + px(_NAME_INDENT) + name_width > width
            if needs_new_line:
                left = 0
                top = bottom
            height = drawing.text_height(column.name, name_width) + px(4)
            side = px(_SWATCH_SIZE)
            swatch = QRectF(left, top + (height - side) / 2, side, side)
            drawing.boxes.append(Box(swatch, colour))
            drawing.add_text_in(QRectF(left + px(_NAME_INDENT), top, name_width, height), column.name)
            left = left + name_width + px(_ENTRY_WIDTH_WITHOUT_NAME)
            bottom = max(bottom, top + height)
        return bottom
