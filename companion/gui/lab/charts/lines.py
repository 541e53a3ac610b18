"""A line for each column, across the rows."""

import math
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from companion.gui.lab.charts.drawing import ChartBody, ChartDrawing, Polyline, TooltipArea
from companion.gui.widgets.drawing import CENTRE, RIGHT, Box
from companion.lab.study import Study, Unit

_MOST_DOTS = 45
_LEAST_PLOT_WIDTH = 320
_LEAST_PLOT_HEIGHT = 150
_ABOVE_PLOT = 10
_ABOVE_NAMES = 8
_AROUND_NAMES = 12  # Above and below them together.
_RING_RADIUS = 7
_MOST_TICK_STEPS = 6
_ROUNDING_SLACK = 1e-9  # So that a float's error adds no tick at either end.


class Lines(ChartBody):
    """A chart of lines. Numbers along the foot are thinned out to fit, but names all stay, and wrap."""

    def __init__(self, drawing: ChartDrawing, study: Study) -> None:
        """Work out each point's value and the ticks of the upright scale, and measure the labels of both axes."""
        super().__init__(drawing, study)
        self.needs_legend = len(study.columns) > 1
        self._unit = study.columns[0].unit
        if self._unit is Unit.NUMBER:
            multiplier = 1
            always_on_scale = []
        else:
            multiplier = 100  # Chances and their differences are plotted as percentages.
            chance_solved_for = float(study.chance_to_solve_for or 0)
            always_on_scale = [0, chance_solved_for * 100]
        # Each point's value on the upright scale, by (row, column).
        self._plotted = {place: float(figure) * multiplier for place, figure in study.figures.items()}
        self._ticks = _ticks([*self._plotted.values(), *always_on_scale])
        self._tick_words = [f"{tick:.10g}" for tick in self._ticks]  # So 0.30000000000000004 reads "0.3".
        if self._unit is Unit.CHANCE:
            self._tick_words = [f"{words}%" for words in self._tick_words]
        gap_beside_label = self.px(8)
        self._axis_width = max(map(drawing.text_width, self._tick_words)) + gap_beside_label
        self._names = [row.name for row in study.rows]
        self._rows_are_words = any(row.number is None for row in study.rows)
        self._name_width = drawing.longest_word_width(self._names) + gap_beside_label

    def least_width(self) -> float:
        """Return the width of the upright scale, plus a plot that has room for the names along its foot."""
        names_to_fit = 2  # Numbers can be thinned out.
        if self._rows_are_words:
            names_to_fit = len(self._names)
        return self._axis_width + max(self.px(_LEAST_PLOT_WIDTH), self._name_width * names_to_fit)

    def draw(self, area: QRectF) -> float:
        """Draw the scale, the names along the foot, and the lines. Return where the drawing ends."""
        drawing = self.drawing
        study = self.study
        px = self.px
        width = area.width() - self._axis_width
        # The study's rows run from left to right, ``step`` apart. A name may be as wide as several of them.
        step = width / max(1, len(self._names))
        rows_per_name = math.ceil(self._name_width / step)
        names_height = max((drawing.text_height(name, step * rows_per_name) for name in self._names), default=0)
        title_height = drawing.text_height(study.rows_title, width)
        # The plot gets the height that the names and the title below it leave.
        plot = QRectF(self._axis_width, area.top() + px(_ABOVE_PLOT), width, 0)
        height_left = area.bottom() - plot.top() - names_height - title_height - px(_AROUND_NAMES)
        plot.setHeight(max(px(_LEAST_PLOT_HEIGHT), height_left))

        self._draw_scale(plot)
        self._add_tooltips(plot, step)
        self._draw_names(plot, step, rows_per_name, names_height)
        title_area = QRectF(plot.left(), plot.bottom() + names_height + px(_AROUND_NAMES), width, title_height)
        drawing.add_text_in(title_area, study.rows_title, "muted", CENTRE)
        self._draw_lines(plot, step)
        return title_area.bottom()

    def _draw_names(self, plot: QRectF, step: float, rows_per_name: int, height: float) -> None:
        """Write one name in every ``rows_per_name`` under the plot, centred on its row. Rows are ``step`` apart."""
        name_room = step * rows_per_name
        top = plot.bottom() + self.px(_ABOVE_NAMES)
        for row, name in enumerate(self._names):
            row_left = plot.left() + step * row
            overhang = (name_room - step) / 2  # How far the name's room reaches past its row, on each side.
            label = QRectF(row_left - overhang, top, name_room, height)
            is_inside_chart = label.left() >= 0 and label.right() <= plot.right() + 0.5  # Half a pixel for rounding.
            if is_inside_chart and self._is_named(row, rows_per_name):
                self.drawing.add_text_in(label, name, "muted", CENTRE)

    def _add_tooltips(self, plot: QRectF, step: float) -> None:
        """Give each row an upright strip of the plot, ``step`` wide, in which the pointer shows its figures."""
        for row in range(len(self._names)):
            strip = QRectF(plot.left() + step * row, plot.top(), step, plot.height())
            self.drawing.tooltips.append(TooltipArea(strip, partial(self.row_tooltip, row)))

    def _is_named(self, row: int, rows_per_name: int) -> bool:
        """Return whether a row is named at the foot, where there is room for one name in every ``rows_per_name``.

        If the rows are consecutive numbers, the round ones are named, such as -5, 0, 5 and 10.
        """
        rows = self.study.rows
        first = rows[0].number
        own = rows[row].number
        last = rows[-1].number
        if first is not None and own is not None and last is not None:
            are_consecutive = abs(last - first) + 1 == len(rows)
            if are_consecutive:
                return own % _round_step(rows_per_name) == 0
        return row % rows_per_name == 0

    def _draw_scale(self, plot: QRectF) -> None:
        """Draw a faint line and a figure for each tick, and a dashed line at the chance that is aimed for."""
        drawing = self.drawing

        def across_plot(y: float) -> list[QPointF]:
            return [QPointF(plot.left(), y), QPointF(plot.right(), y)]

        for tick, words in zip(self._ticks, self._tick_words, strict=True):
            y = self._y(plot, tick)
            drawing.lines.append(Polyline(across_plot(y), drawing.tint("line", 0.6)))
            height = drawing.text_height(words, self._axis_width)
            label = QRectF(0, y - height / 2, self._axis_width - self.px(8), height)
            drawing.add_text_in(label, words, "muted", RIGHT)
        if self.study.chance_to_solve_for is not None:
            aim_percent = float(self.study.chance_to_solve_for) * 100
            y = self._y(plot, aim_percent)
            drawing.lines.append(Polyline(across_plot(y), drawing.theme["text"], dashed=True))

    def _draw_lines(self, plot: QRectF, step: float) -> None:
        """Draw each column as a line, with its points ``step`` apart, and ring the study's marked points."""

        def point(row: int, column: int) -> QPointF:
            """Return where a cell's figure is plotted: in the middle of its row's strip, at its height on the scale."""
            return QPointF(plot.left() + step * (row + 0.5), self._y(plot, self._plotted[row, column]))

        for column, colour in enumerate(self.drawing.column_colours(self.study)):
            places = [(row, column) for row in range(len(self._names))]
            # A line breaks wherever a figure is missing.
            for has_figures, run in groupby(places, key=lambda place: place in self._plotted):
                if has_figures:
                    self._add_line([point(*place) for place in run], colour)
        for place in self.study.marked_cells:
            centre = point(*place)
            to_corner = QPointF(_RING_RADIUS, _RING_RADIUS)
            ring = QRectF(centre - to_corner, centre + to_corner)
            self.drawing.boxes.append(Box(ring, self.drawing.theme["focus"], filled=False))

    def _add_line(self, points: list[QPointF], colour: QColor) -> None:
        """Add a line through some points. It has dots if they are few, and is dashed if it would hide another."""
        is_lone_point = len(points) == 1  # It has no line, so only a dot can show it.
        dots = len(self._names) <= _MOST_DOTS or is_lone_point
        hides_another_line = any(line.points == points for line in self.drawing.lines)
        self.drawing.lines.append(Polyline(points, colour, width=2.5, dashed=hides_another_line, dots=dots))

    def _y(self, plot: QRectF, value: float) -> float:
        """Return the y coordinate of a value on the chart's scale."""
        low, high = self._ticks[0], self._ticks[-1]
        pixels_above_foot = plot.height() * (value - low) / (high - low)
        return plot.bottom() - pixels_above_foot


def _round_step(least: float) -> float:
    """Round a step up to 1, 2 or 5 times a power of ten. For example, 3 gives 5, and 12 gives 20."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= least)


def _ticks(heights: list[float]) -> list[float]:
    """Return a few round numbers that span the heights. For example, 3 to 47 gives 0, 10, 20, 30, 40 and 50."""
    low, high = min(heights, default=0), max(heights, default=100)
    is_flat = high - low < 1e-6
    if is_flat:
        high = low + 1  # A scale needs some height.
    step = _round_step((high - low) / _MOST_TICK_STEPS)
    first = math.floor(low / step + _ROUNDING_SLACK)
    last = math.ceil(high / step - _ROUNDING_SLACK)
    return [step * multiple for multiple in range(first, last + 1)]
