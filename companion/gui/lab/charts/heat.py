"""A heat map: every cell has its figure, on a colour that is stronger for a greater one."""

from functools import partial
from itertools import groupby, product

from PySide6.QtCore import QRectF

from companion.gui.lab.charts.drawing import CENTRE, RIGHT, TEXT_SIZE, Body, Box, Drawing, Spot
from companion.lab.study import Place, Study
from companion.words import joined

# Any stronger, and the figures would not stand out from it.
_FAINTEST = 0.06
_STRONGEST = 0.55
_WIDEST, _SHORTEST, _TALLEST = 190, 22, 72  # Of a cell.
_LARGE_TEXT_SIZE = 16


class Heat(Body):
    def __init__(self, drawing: Drawing, study: Study) -> None:
        super().__init__(drawing, study)
        places = product(range(len(study.rows)), range(len(study.columns)))
        self._words = {place: self.figure(place) for place in places}
        self._heats = {place: float(figure) for place, figure in study.figures.items()}
        self._headings = [column.name for column in study.columns]
        self._names_width = max(
            drawing.name_width([row.name for row in study.rows]), drawing.narrowest([study.rows_title], bold=True)
        )
        self._names_width = max(self._names_width, min(self.px(130), drawing.width(study.rows_title, bold=True)))
        self._cells_left = self._names_width + self.px(10)
        self._cell_width = drawing.narrowest([*self._headings]) + self.px(8)
        self._cell_width = max(
            self._cell_width, *(drawing.width(words) + self.px(6) for words in {"88.88%", *self._words.values()})
        )

    def least_width(self) -> float:
        return self._cells_left + max(self._cell_width * len(self._headings), self.px(_WIDEST))

    def draw(self, area: QRectF) -> float:
        """Draw the headings, and each group of rows under its title. Return where the drawing ends."""
        drawing = self.drawing
        study = self.study
        px = self.px
        width = max(self._cell_width, min(px(_WIDEST), (area.width() - self._cells_left) / len(self._headings)))
        top = self._head(area.top(), width)
        groups = []
        for name, run in groupby(range(len(study.rows)), lambda index: study.rows[index].group):
            groups.append((name, list(run)))
        title_heights = [self._title_height(name, area.width()) for name, _ in groups]
        least = max(px(_SHORTEST), *(drawing.height(row.name, self._names_width) + 2 for row in study.rows))
        height = max(least, min(px(_TALLEST), (area.bottom() - top - sum(title_heights)) // len(study.rows)))
        size = self._text_size(width, height)
        low, high = min(self._heats.values(), default=0), max(self._heats.values(), default=0)
        for (name, indexes), title_height in zip(groups, title_heights, strict=True):
            drawing.write(QRectF(0, top + px(4), area.width(), title_height - px(4)), name, bold=True)
            top += title_height
            for index in indexes:
                row = study.rows[index]
                drawing.write(QRectF(0, top, self._names_width, height), row.name, row.tone or "text", RIGHT)
                for column in range(len(self._headings)):
                    cell = QRectF(self._cells_left + width * column, top, width, height)
                    self._draw_cell((index, column), cell, size, low, high)
                top += height
        return top + 2

    def _text_size(self, cell_width: float, cell_height: float) -> int:
        """Return the size of the figures, which is large if every one has room to spare in its cell."""
        widths = (self.drawing.width(words, _LARGE_TEXT_SIZE) for words in set(self._words.values()))
        all_fit = all(width + self.px(16) < cell_width for width in widths)
        if all_fit and cell_height >= self.px(30):
            return _LARGE_TEXT_SIZE
        return TEXT_SIZE

    def _title_height(self, group_name: str, width: float) -> int:
        if not group_name:
            return 0
        return self.drawing.height(group_name, width, bold=True) + self.px(8)

    def _head(self, top: float, width: float) -> float:
        """Draw the titles and the columns' names, and return where they end."""
        drawing = self.drawing
        study = self.study
        across = max(width * len(self._headings), self.px(_WIDEST))
        title = drawing.height(study.columns_title, across, bold=True) + self.px(2)
        names = max(drawing.height(name, width) for name in self._headings) + self.px(6)
        height = max(title + names, drawing.height(study.rows_title, self._names_width, bold=True) + self.px(6))
        place = QRectF(self._cells_left, top + height - names - title, across, title)
        drawing.write(place, study.columns_title, "muted", CENTRE, bold=True)
        toned = any(row.tone for row in study.rows)
        for index, column in enumerate(study.columns):
            place = QRectF(self._cells_left + width * index, top + height - names, width, names)
            ink = "text"
            if toned:
                ink = column.tone
            drawing.write(place, column.name, ink, CENTRE)
        corner = drawing.height(study.rows_title, self._names_width, bold=True) + self.px(6)
        place = QRectF(0, top + height - corner, self._names_width, corner)
        drawing.write(place, study.rows_title, "muted", RIGHT, bold=True)
        return top + height

    def _draw_cell(self, place: Place, cell: QRectF, size: int, low: float, high: float) -> None:
        """Draw a cell's figure, on a tint that is faintest at ``low`` and strongest at ``high``."""
        drawing = self.drawing
        study = self.study
        heat = self._heats.get(place)
        inside = cell.adjusted(1, 1, -1, -1)
        if heat is not None:
            share = 0.5
            if high > low:
                share = (heat - low) / (high - low)
            drawing.boxes.append(Box(inside, drawing.tint("mixed", _FAINTEST + (_STRONGEST - _FAINTEST) * share)))
        if place in study.marked:
            drawing.boxes.append(Box(inside.adjusted(1, 1, -1, -1), drawing.theme["focus"], filled=False))
        ink = "muted"
        if heat:
            ink = "text"
        drawing.write(cell, self._words[place], ink, CENTRE, size)
        drawing.spots.append(Spot(cell, partial(_cell_words, study, place)))


def _cell_words(study: Study, place: Place) -> str:
    """Return a cell's words for under the pointer.

    As a method, this would make each drawing a cycle of thousands of objects, whose collection pauses the window.
    """
    row_index, column_index = place
    row = study.rows[row_index]
    column = study.columns[column_index]
    lines = [row.group, f"{study.rows_title}: {row.name}", f"{study.columns_title}: {column.name}"]
    return joined("\n", *lines, study.explained(place))
