"""A heat map: every cell has its figure, on a colour that is stronger for a greater one."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby, product

from PySide6.QtCore import QRectF

from companion.gui.lab.charts.drawing import ChartBody, ChartDrawing, TooltipArea
from companion.gui.widgets.drawing import CENTRE, RIGHT, TEXT_SIZE, Box
from companion.lab.study import Place, Study
from companion.words import joined

# Any stronger, and the figures would not stand out from it.
_FAINTEST = 0.06
_STRONGEST = 0.55
_WIDEST_CELL = 190
_SHORTEST_CELL = 22
_TALLEST_CELL = 72
_BOTTOM_MARGIN = 2
_WIDEST_ROWS_TITLE = 130  # A longer one wraps.
_LARGE_TEXT_SIZE = 16
_SPARE_WIDTH_FOR_LARGE_TEXT = 16
_SHORTEST_CELL_FOR_LARGE_TEXT = 30


class Heat(ChartBody):
    def __init__(self, drawing: ChartDrawing, study: Study) -> None:
        """Word each cell's figure, and measure the column of names and the narrowest that a cell can be."""
        super().__init__(drawing, study)
        places = product(range(len(study.rows)), range(len(study.columns)))
        self._words = {place: self.cell_text(place) for place in places}
        self._cell_values = {place: float(figure) for place, figure in study.figures.items()}
        self._headings = [column.name for column in study.columns]
        # The rows' title stands above their names, so the left column must fit both.
        self._names_width = max(
            drawing.name_width([row.name for row in study.rows]),
            drawing.longest_word_width([study.rows_title], bold=True),
            min(self.px(_WIDEST_ROWS_TITLE), drawing.text_width(study.rows_title, bold=True)),
        )
        self._cells_left = self._names_width + self.px(10)
        heading_width = drawing.longest_word_width(self._headings) + self.px(8)
        # There is room for a typical chance even while the cells are still being worked out.
        figure_width = max(drawing.text_width(words) for words in {"88.88%", *self._words.values()}) + self.px(6)
        self._least_cell_width = max(heading_width, figure_width)

    def least_width(self) -> float:
        """Return the width of the rows' names, plus the room that the cells need, or their title if that is more."""
        for_cells = self._least_cell_width * len(self._headings)
        for_title = self.px(_WIDEST_CELL)  # The title over the columns gets at least the room of one wide cell.
        return self._cells_left + max(for_cells, for_title)

    def draw(self, area: QRectF) -> float:
        """Draw the headings, and each group of rows under its title. Return where the drawing ends."""
        cell_width = self._cell_width(area.width())
        top = self._draw_headings(area.top(), cell_width)
        groups = self._row_groups()
        title_heights = [self._title_height(name, area.width()) for name, _ in groups]
        cell_height = self._cell_height(room_for_rows=area.bottom() - top - sum(title_heights))
        for (group_name, row_indexes), title_height in zip(groups, title_heights, strict=True):
            title_area = QRectF(0, top + self.px(4), area.width(), title_height - self.px(4))
            self.drawing.add_text_in(title_area, group_name, bold=True)
            top = self._draw_rows(row_indexes, top + title_height, cell_width, cell_height)
        return top + _BOTTOM_MARGIN

    def _draw_rows(self, row_indexes: Iterable[int], top: float, cell_width: float, cell_height: float) -> float:
        """Draw some rows, each with its name and its cells, and return where they end."""
        text_size = self._text_size(cell_width, cell_height)
        lowest_figure = min(self._cell_values.values(), default=0)
        highest_figure = max(self._cell_values.values(), default=0)
        for row_index in row_indexes:
            row = self.study.rows[row_index]
            self.drawing.add_text_in(
                QRectF(0, top, self._names_width, cell_height), row.name, row.tone or "text", RIGHT
            )
            for column in range(len(self._headings)):
                cell = QRectF(self._cells_left + cell_width * column, top, cell_width, cell_height)
                self._draw_cell((row_index, column), cell, text_size, lowest_figure, highest_figure)
            top += cell_height
        return top

    def _cell_width(self, chart_width: float) -> float:
        """Return the width at which the cells fill the chart, but no less than their text needs, and up to a limit."""
        width_to_fill = (chart_width - self._cells_left) / len(self._headings)
        return max(self._least_cell_width, min(self.px(_WIDEST_CELL), width_to_fill))

    def _cell_height(self, room_for_rows: float) -> float:
        """Return the height at which the rows fill their room, but no less than their names need, and up to a limit."""
        rows = self.study.rows
        tallest_name = max(self.drawing.text_height(row.name, self._names_width) for row in rows)
        least_height = max(self.px(_SHORTEST_CELL), tallest_name + 2)
        height_to_fill = room_for_rows // len(rows)
        return max(least_height, min(self.px(_TALLEST_CELL), height_to_fill))

    def _row_groups(self) -> list[tuple[str, list[int]]]:
        """Return each group's name, with the indexes of its rows. Rows that are in no group have an empty name."""
        rows = self.study.rows
        groups = []
        for name, indexes in groupby(range(len(rows)), key=lambda index: rows[index].group):
            groups.append((name, list(indexes)))
        return groups

    def _text_size(self, cell_width: float, cell_height: float) -> int:
        """Return the size of the figures, which is large if every one has room to spare in its cell."""
        widths = (self.drawing.text_width(words, _LARGE_TEXT_SIZE) for words in set(self._words.values()))
        all_fit = all(width + self.px(_SPARE_WIDTH_FOR_LARGE_TEXT) < cell_width for width in widths)
        if all_fit and cell_height >= self.px(_SHORTEST_CELL_FOR_LARGE_TEXT):
            return _LARGE_TEXT_SIZE
        return TEXT_SIZE

    def _title_height(self, group_name: str, width: float) -> int:
        """Return the height of the title over a group of rows. A group with no name has none."""
        if not group_name:
            return 0
        return self.drawing.text_height(group_name, width, bold=True) + self.px(8)

    def _draw_headings(self, top: float, cell_width: float) -> float:
        """Draw what stands above the cells, and return the y at which it ends.

        The columns' title is over their names, and the rows' title is in the corner at their left.
        """
        drawing = self.drawing
        study = self.study
        title_width = max(cell_width * len(self._headings), self.px(_WIDEST_CELL))
        title_height = drawing.text_height(study.columns_title, title_width, bold=True) + self.px(2)
        names_height = max(drawing.text_height(name, cell_width) for name in self._headings) + self.px(6)
        corner_height = drawing.text_height(study.rows_title, self._names_width, bold=True) + self.px(6)
        bottom = top + max(title_height + names_height, corner_height)

        names_top = bottom - names_height
        title_area = QRectF(self._cells_left, names_top - title_height, title_width, title_height)
        drawing.add_text_in(title_area, study.columns_title, "muted", CENTRE, bold=True)
        self._draw_column_names(names_top, cell_width, names_height)
        corner_area = QRectF(0, bottom - corner_height, self._names_width, corner_height)
        drawing.add_text_in(corner_area, study.rows_title, "muted", RIGHT, bold=True)
        return bottom

    def _draw_column_names(self, top: float, cell_width: float, height: float) -> None:
        # Only in a before-and-after study do the rows have tones. Its columns are outcomes too, and are coloured alike.
        shows_outcomes = any(row.tone for row in self.study.rows)
        for index, column in enumerate(self.study.columns):
            name_area = QRectF(self._cells_left + cell_width * index, top, cell_width, height)
            ink = "text"
            if shows_outcomes:
                ink = column.tone
            self.drawing.add_text_in(name_area, column.name, ink, CENTRE)

    def _draw_cell(self, place: Place, cell: QRectF, text_size: int, low: float, high: float) -> None:
        """Draw a cell's figure, on a tint that is faintest at ``low`` and strongest at ``high``."""
        drawing = self.drawing
        study = self.study
        value = self._cell_values.get(place)
        inside = cell.adjusted(1, 1, -1, -1)
        if value is not None:
            share = 0.5  # If all the figures are equal, they get the middle tint.
            if high > low:
                share = (value - low) / (high - low)
            strength = _FAINTEST + (_STRONGEST - _FAINTEST) * share
            drawing.boxes.append(Box(inside, drawing.tint("mixed", strength)))
        if place in study.marked_cells:  # The study's finding speaks of this cell, so it gets a ring.
            drawing.boxes.append(Box(inside.adjusted(1, 1, -1, -1), drawing.theme["focus"], filled=False))
        ink = "text"
        if value is None or value == 0:
            ink = "muted"
        drawing.add_text_in(cell, self._words[place], ink, CENTRE, text_size)
        drawing.tooltips.append(TooltipArea(cell, partial(_cell_tooltip, study, place)))


def _cell_tooltip(study: Study, place: Place) -> str:
    """Return a cell's tooltip: its row, its column and its figure.

    As a method, this would make each drawing a cycle of thousands of objects, whose collection pauses the window.
    """
    row_index, column_index = place
    row = study.rows[row_index]
    column = study.columns[column_index]
    lines = [row.group, f"{study.rows_title}: {row.name}", f"{study.columns_title}: {column.name}"]
    return joined("\n", *lines, study.tooltip_text(place))
