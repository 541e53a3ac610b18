"""The large chart: one bar for each outcome, with another setup's odds as a dashed outline."""

import math
from fractions import Fraction

from msgspec import Struct
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from companion.dice.percent import percent, points
from companion.engine.chances import Odds
from companion.engine.outcomes import Outcome
from companion.engine.report import totals_giving
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, Drawing, Writing
from companion.words import joined

_WIDTH = 0.9
_FIGURE_SIZES = [28, 25, 22, 19, 16, 14, 12]
_LARGEST_IN_A_LOW_CHART = 22
_NAME_SIZES = (17, 15, 13, 12, 10, 8)  # The last two differ only where the text has been enlarged.
_SMALL = 13
_VIEWS_MARGIN = 2  # A graphics view asks for this much more than has changed.
_LEAST_HEIGHT_FOR_DETAILS = 140
_LEAST_HEIGHT_FOR_LARGEST = 190


class OutcomeBar(Struct, frozen=True):
    """One outcome's chance. Where an ``outline`` differs from it, one of ``preview`` and ``difference`` says how."""

    outcome: Outcome
    chance: Fraction
    percent: str
    detail: str
    outline: Fraction | None = None
    preview: str = ""  # The chance with the choice that is being pointed at.
    difference: str = ""  # What the last change gained, in points.


class OutcomeChart(BarChart):
    def __init__(self, theme: Theme) -> None:
        self.columns: list[OutcomeBar] = []
        self.drawing = Drawing(theme)  # The figures above the bars.
        self._names = Drawing(theme)
        self._names_drawn_from: object = None
        super().__init__(theme, "Odds of each outcome")

    def show_odds(self, odds: Odds, compared: Odds | None = None, previewing: bool = False) -> None:
        """Show the odds, with any ``compared`` ones as outlines: those from before a change, or a preview of one."""
        compared_chances = {}
        if compared:
            compared_chances = compared.chances()
        self.columns = []
        changes = []
        for outcome, chance in odds.chances().items():
            other = compared_chances.get(outcome)
            preview = ""
            difference = ""
            if other is not None and other != chance and previewing:
                preview = percent(other, places=1)
                changes.append(f"{outcome.label} would be {preview}")
            elif other is not None and other != chance:
                difference = points(chance - other)
                changes.append(f"{outcome.label} {difference} points")
            figure = percent(chance, places=1)
            self.columns.append(
                OutcomeBar(outcome, chance, figure, totals_giving(odds, outcome), other, preview, difference)
            )
        self.draw_bars(
            [float(column.chance) for column in self.columns],
            [column.outcome.tone for column in self.columns],
            _WIDTH,
            tallest=float(max(column.outline or 0 for column in self.columns)),
        )
        lines = [joined(", ", f"{column.outcome.label}: {column.percent}", column.detail) for column in self.columns]
        self.setAccessibleDescription(". ".join(lines + changes))

    def fit(self) -> None:
        """Leave the room that the words need above and below the bars, and lay the words out."""
        self.drawing = Drawing(self.theme)
        if not self.columns:
            return
        pitch = self.width() / len(self.columns)
        figures = self._figures_that_fit(pitch)
        figure_size = self._figure_size(figures, pitch)
        self.above = self.drawing.line_height(figure_size) + self.drawing.line_height(_SMALL)
        # The names seldom change with the odds, and are then neither laid out nor painted again.
        words = [(column.outcome, column.detail) for column in self.columns]
        names_drawn_from = (words, self.size(), self.theme.name, self.theme.scale)
        if names_drawn_from != self._names_drawn_from:
            self._names_drawn_from = names_drawn_from
            self._names = Drawing(self.theme)
            self.below = self._add_names(self._names, top=0, pitch=pitch)
            for name in self._names.texts:  # Only now is it known where the bars end.
                name.area.translate(0, self.height() - self.below)
            self.viewport().update()
        super().fit()
        for index, (column, figure) in enumerate(zip(self.columns, figures, strict=True)):
            top = self.point(index + 0.5, float(max(column.chance, column.outline or 0)))
            self._add_figure(column, Writing(figure, figure_size, bold=True), top - QPointF(0, 2), pitch)

    def changed_area(self) -> QRect:
        return QRect(0, 0, self.width(), math.ceil(self.height() - self.below) + 2)

    def annotate(self, painter: QPainter, area: QRectF) -> None:
        """Draw the outlines, a line in the place of each impossible outcome, and the words."""
        for index, column in enumerate(self.columns):
            if not column.chance:
                painter.setPen(self.theme["line"])
                painter.drawLine(self.point(index + 1 - _WIDTH, 0), self.point(index + _WIDTH, 0))
            if column.outline:
                self.draw_outline(painter, index, _WIDTH, float(column.outline))
        self.drawing.paint(painter, area)
        self._names.paint(painter, area.adjusted(0, 0, 0, -_VIEWS_MARGIN))

    def _figures_that_fit(self, pitch: float) -> list[str]:
        """Return each bar's chance. One too wide for its bar, such as "1 in 4.8 million", is given less exactly."""
        figures = []
        for column in self.columns:
            figure = column.percent
            if self.drawing.width(figure, _FIGURE_SIZES[-1], bold=True) > pitch:
                figure = _rounded(column.chance)
            figures.append(figure)
        return figures

    def _figure_size(self, figures: list[str], pitch: float) -> int:
        """Return the largest size at which every bar's figure fits."""
        sizes = _FIGURE_SIZES
        if self.height() < self.theme.px(_LEAST_HEIGHT_FOR_LARGEST):
            sizes = [size for size in sizes if size <= _LARGEST_IN_A_LOW_CHART]
        widest = max(figures, key=len)
        return next((size for size in sizes if self.drawing.width(widest, size, bold=True) <= pitch - 6), sizes[-1])

    def _add_names(self, drawing: Drawing, top: float, pitch: float) -> float:
        """Write each outcome's name under its bar, and if there is room, its totals. Returns where they end."""
        names = [column.outcome.label for column in self.columns]
        fitting = (size for size in _NAME_SIZES if drawing.longest_word_width(names, size, bold=True) * 1.1 <= pitch)
        size = next(fitting, _NAME_SIZES[-1])
        bottom = top
        for index, column in enumerate(self.columns):
            name = Writing(column.outcome.label, size, column.outcome.tone, bold=True)
            bottom = max(bottom, drawing.paragraph(name, index * pitch, top + drawing.px(3), pitch, CENTRE))
        details = [column.detail for column in self.columns]
        if self.height() < self.theme.px(_LEAST_HEIGHT_FOR_DETAILS) or drawing.longest_word_width(details) > pitch:
            return bottom
        top = bottom
        for index, detail in enumerate(details):
            bottom = max(bottom, drawing.paragraph(Writing(detail, colour="muted"), index * pitch, top, pitch, CENTRE))
        return bottom

    def _add_figure(self, column: OutcomeBar, figure: Writing, foot: QPointF, pitch: float) -> None:
        """Write a bar's chance, standing on ``foot``: as "36% → 21%" in a preview, or with what the last change did.

        If the two parts do not fit side by side, the lesser goes above the other.
        """
        drawing = self.drawing
        lesser = Writing(column.difference, _SMALL, "muted")
        parts = [figure, lesser]
        if column.preview:
            assert column.outline is not None
            preview = column.preview
            if drawing.width(preview, figure.size, bold=True) > pitch:
                preview = _rounded(column.outline)
            for size in (size for size in _FIGURE_SIZES if 16 <= size <= figure.size):
                parts = [Writing(f"{figure.text} →", size, "muted"), Writing(preview, size, bold=True)]
                if self._width_of(parts) <= pitch:
                    break
            else:
                parts = [Writing(f"{figure.text} →", 12, "muted"), Writing(preview, figure.size, bold=True)]
            lesser, figure = parts

        line_height = drawing.line_height(figure.size)
        middle = foot.y() - line_height / 2
        if self._width_of(parts) <= pitch:
            left = foot.x() - self._width_of(parts) / 2
            for part in parts:
                left = drawing.put(part, left, middle) + drawing.px(4)
            return
        drawing.put(figure, foot.x() - drawing.width_of(figure) / 2, middle)
        if drawing.width_of(lesser) <= pitch:
            above = foot.y() - line_height - drawing.line_height(lesser.size) / 2
            drawing.put(lesser, foot.x() - drawing.width_of(lesser) / 2, above)

    def _width_of(self, parts: list[Writing]) -> float:
        widths = [self.drawing.width_of(part) for part in parts if part.text]
        return sum(widths) + self.drawing.px(4) * (len(widths) - 1)


def _rounded(chance: Fraction) -> str:
    """Return a chance in the fewest letters, without ever calling it impossible or certain."""
    if 0 < chance < Fraction(1, 100):
        return "<1%"
    if Fraction(99, 100) < chance < 1:
        return ">99%"
    return f"{round(chance * 100)}%"
