"""Horizontal bars, each beside its row's name, so that long names and many of them can all be read."""

from fractions import Fraction
from functools import partial
from itertools import product

from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor

from companion.gui.lab.charts.drawing import ChartBody, ChartDrawing, Polyline, TooltipArea
from companion.gui.widgets.drawing import CENTRE, LEFT, RIGHT, Box
from companion.lab.study import Place, Study, Unit

_SHORTEST_ROW = 24
_TALLEST_ROW = 64
_THICKEST_BAR = 48
_SHORTEST_STACK = 420
_LEAST_ROOM_FOR_A_BAR = 40
_AIM_MARK_LENGTH = 8
_SEAM = 1.5  # Between the parts of a stacked bar.
_SHORTEST_BAR = 2  # So that a figure just above zero can be seen.
_RING_MARGINS = QMarginsF(3, 2, 5, 2)
_LEAST_MARGIN = 1 / 9  # Above and below a bar, as a share of its row.
# So that a small figure has a short bar, even if it is the greatest.
_LEAST_SCALE = {Unit.CHANCE: Fraction(1, 2), Unit.POINTS: Fraction(1, 5), Unit.NUMBER: Fraction(1)}


class _NamedRows(ChartBody):
    """A chart with the rows' names down the left. The bars start at x = ``bars_left``."""

    def __init__(self, drawing: ChartDrawing, study: Study) -> None:
        super().__init__(drawing, study)
        self._names_width = drawing.name_width([row.name for row in study.rows])
        self.bars_left = self._names_width + self.px(12)
        self.figures = study.figures

    def draw_row_names(self, area: QRectF) -> list[QRectF]:
        """Write each row's name down the left, and return the area that is left for each row's bars."""
        drawing = self.drawing
        px = self.px
        rows = self.study.rows
        tallest_name = max(drawing.text_height(row.name, self._names_width) for row in rows)
        least_height = max(px(_SHORTEST_ROW), tallest_name + px(4))
        height_to_fill_area = area.height() // len(rows)
        height = max(least_height, min(px(_TALLEST_ROW), height_to_fill_area))
        margin = self._margin_around_bars(height)
        row_areas = []
        for index, row in enumerate(rows):
            whole = QRectF(0, area.top() + index * height, area.width(), height)
            drawing.add_text_in(QRectF(0, whole.top(), self._names_width, height), row.name, "text", RIGHT)
            drawing.tooltips.append(TooltipArea(whole, partial(self.row_tooltip, index)))
            row_areas.append(whole.adjusted(self.bars_left, margin, 0, -margin))
        return row_areas

    def _margin_around_bars(self, row_height: float) -> float:
        """Return the room to leave above and below a row's bars, so that they neither touch nor grow too thick."""
        least_margin = int(row_height * _LEAST_MARGIN)
        margin_around_thickest_bar = (row_height - self.px(_THICKEST_BAR)) // 2
        return max(least_margin, margin_around_thickest_bar)


class Stacks(_NamedRows):
    """A row's chances add up to one bar. Each part has its figure, if that fits."""

    needs_legend = True

    def least_width(self) -> float:
        return self.bars_left + self.px(_SHORTEST_STACK)

    def draw(self, area: QRectF) -> float:
        """Draw each row as one bar, divided among the columns. Return where the drawing ends."""
        colours = self.drawing.column_colours(self.study)
        row_areas = self.draw_row_names(area)
        for row, room in enumerate(row_areas):
            # A row is worked out all at once, so if its first cell has no figure, none of them has.
            first_cell = (row, 0)
            if first_cell in self.figures:
                self._draw_stack(row, room, colours)
            else:
                self.drawing.add_text_in(room, self.cell_text(first_cell), "muted")
        return row_areas[-1].bottom()

    def _draw_stack(self, row: int, room: QRectF, colours: list[QColor]) -> None:
        """Fill the ``room`` with a part for each column, as wide as its chance, and write the chances that fit."""
        drawing = self.drawing
        left = room.left()
        for column, colour in enumerate(colours):
            width = room.width() * float(self.figures[row, column])
            words = self.cell_text((row, column))
            part = QRectF(left, room.top(), max(1, width - _SEAM), room.height())
            if width:
                drawing.boxes.append(Box(part, colour))
            if drawing.text_width(words) <= part.width():
                ink = "text"
                # Of the columns that share a tone, only the last has it at full strength. The others have tints of it.
                is_full_strength = colour == drawing.theme[self.study.columns[column].tone]
                if is_full_strength:
                    ink = "on_tone"  # The colour of text that can be read on a strong background.
                drawing.add_text_in(part, words, ink, CENTRE)
            left += width


class Bars(_NamedRows):
    """A panel of bars for each column, with their figures at their ends. Panels of one unit share a scale."""

    def __init__(self, drawing: ChartDrawing, study: Study) -> None:
        """Word each cell's figure, and measure the room that the widest needs at the end of its bar."""
        super().__init__(drawing, study)
        places = product(range(len(study.rows)), range(len(study.columns)))
        self._bar_labels = {place: self.cell_text(place) for place in places}
        widest_label = max(drawing.text_width(words, bold=True) for words in self._bar_labels.values())
        self._figure_width = widest_label + self.px(14)
        if len(study.columns) > 1:
            self._headings = [column.name for column in study.columns]
        else:
            self._headings = []  # A lone panel needs no heading.

    def least_width(self) -> float:
        """Return the width of the rows' names, plus a panel for each column that holds a short bar and its heading."""
        for_bar_and_figure = self._figure_width + self.px(_LEAST_ROOM_FOR_A_BAR)
        for_heading = self.drawing.longest_word_width(self._headings, bold=True) + self.px(8)
        return self.bars_left + max(for_bar_and_figure, for_heading) * len(self.study.columns)

    def draw(self, area: QRectF) -> float:
        """Draw the columns' panels of bars side by side, under their headings. Return where the drawing ends."""
        study = self.study
        px = self.px
        panel_width = (area.width() - self.bars_left) / len(study.columns)
        heading_height = self._draw_headings(area.top(), panel_width)
        row_areas = self.draw_row_names(area.adjusted(0, heading_height, 0, 0))
        self._draw_bars(row_areas, panel_width)
        if study.chance_to_solve_for is not None:
            self._draw_aim(study.chance_to_solve_for, row_areas, panel_width)
        return row_areas[-1].bottom() + px(_AIM_MARK_LENGTH)

    def _draw_headings(self, top: float, panel_width: float) -> int:
        """Write each panel's heading, and return the height that they take."""
        drawing = self.drawing
        px = self.px
        width = panel_width - px(8)
        heights = [drawing.text_height(name, width, bold=True) + px(4) for name in self._headings]
        height = max(heights, default=0)
        for index, name in enumerate(self._headings):
            panel_left = self.bars_left + panel_width * index
            drawing.add_text_in(QRectF(panel_left, top, width, height), name, "muted", bold=True)
        return height

    def _draw_bars(self, row_areas: list[QRectF], panel_width: float) -> None:
        """Draw each figure as a bar in its column's panel, with its label."""
        drawing = self.drawing
        study = self.study
        full_scale = {column.unit: self._full_scale(column.unit) for column in study.columns}
        full_width = panel_width - self._figure_width
        for row, column in self._bar_labels:
            area = row_areas[row]
            value = self.figures.get((row, column))
            bar = QRectF(area.left() + panel_width * column, area.top(), 0, area.height())
            if value:
                share = abs(value) / full_scale[study.columns[column].unit]
                bar.setWidth(max(_SHORTEST_BAR, full_width * float(share)))
                tone = study.rows[row].tone or study.columns[column].tone
                drawing.boxes.append(Box(bar, drawing.theme[tone]))
            self._label_bar((row, column), bar)

    def _label_bar(self, place: Place, bar: QRectF) -> None:
        """Write a bar's label at its end, and put a ring round both if the study's finding is about this bar."""
        drawing = self.drawing
        words = self._bar_labels[place]
        label = QRectF(bar.right() + self.px(6), bar.top(), drawing.text_width(words, bold=True), bar.height())
        ink = "text"
        if place not in self.figures:
            ink = "muted"
        drawing.add_text_in(label, words, ink, LEFT, bold=True)
        if place in self.study.marked_cells:
            ring = QRectF(bar.topLeft(), label.bottomRight()).marginsAdded(_RING_MARGINS)
            drawing.boxes.append(Box(ring, drawing.theme["focus"], filled=False))

    def _draw_aim(self, aim: Fraction, row_areas: list[QRectF], panel_width: float) -> None:
        """Mark the chance that was solved for. The mark is drawn between the bars, so that it crosses no figure."""
        full_bar_width = panel_width - self._figure_width
        share_of_full_bar = float(aim / self._full_scale(Unit.CHANCE))
        x = self.bars_left + full_bar_width * share_of_full_bar
        for row_area in row_areas:
            ends = [QPointF(x, row_area.bottom()), QPointF(x, row_area.bottom() + self.px(_AIM_MARK_LENGTH))]
            self.drawing.lines.append(Polyline(ends, self.drawing.theme["text"], width=1.5))

    def _full_scale(self, unit: Unit) -> Fraction:
        """Return the figure that a bar of full length stands for.

        That is the largest figure in this unit, whatever its sign, but at least the unit's ``_LEAST_SCALE``.
        """
        columns = self.study.columns
        sizes = [abs(figure) for (_, column), figure in self.figures.items() if columns[column].unit is unit]
        chance_solved_for = self.study.chance_to_solve_for or Fraction()  # Its mark must be on the scale too.
        return max([*sizes, chance_solved_for, _LEAST_SCALE[unit]])
