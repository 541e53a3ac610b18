"""The large chart: one bar for each outcome, with another setup's odds as a dashed outline."""

import math
from fractions import Fraction
from itertools import pairwise

from msgspec import Struct
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from companion.dice.percent import percent, percentage_points_text
from companion.engine.chances import Odds
from companion.engine.outcomes import Outcome
from companion.engine.report import totals_giving
from companion.gui.charts.bars import BarChart
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, Drawing, StyledText
from companion.words import joined

_BAR_WIDTH = 0.9  # As a share of its column.
_FIGURE_SIZES = [28, 25, 22, 19, 16, 14, 12]
_LARGEST_IN_A_LOW_CHART = 22
_NAME_SIZES = (17, 15, 13, 12, 10, 8)  # The last two differ only where the text has been enlarged.
_SMALL = 13
_SMALLEST_SIDE_BY_SIDE = 16  # For the two figures of a preview.
_SIZE_ABOVE_PREVIEW = 12  # For the present chance, when it does not fit beside the previewed one.
_VIEWS_MARGIN = 2  # A graphics view asks for this much more than has changed.
_FIGURE_LIFT = 2  # Pixels between a bar and its figure.
_FIGURE_GAP = 6  # The least pixels between one bar's figure and the next.
_PART_GAP = 4  # Between the two parts of a figure.
_NAME_GAP = 8  # The least pixels between one bar's name and the next, unless a single word needs them.
_NAME_SLACK = 1.1  # A name needs this many times its own width.
_LEAST_HEIGHT_FOR_DETAILS = 140
_LEAST_HEIGHT_FOR_LARGEST = 190


class OutcomeBar(Struct, frozen=True):
    """One outcome's chance. If ``compared_chance`` differs, ``previewed_percent`` or ``difference`` says how."""

    outcome: Outcome
    chance: Fraction
    percent: str
    totals_text: str  # The totals that give the outcome.
    compared_chance: Fraction | None = None  # From the odds that are compared with these. It is drawn as an outline.
    previewed_percent: str = ""  # The chance with the choice that is being pointed at.
    difference: str = ""  # What the last change gained, in points.


class OutcomeChart(BarChart):
    def __init__(self, theme: Theme) -> None:
        self.columns: list[OutcomeBar] = []
        self.chances_drawing = Drawing(theme)  # The figures above the bars.
        self._names = Drawing(theme)  # The outcomes' names, under the bars.
        self._names_drawn_from: object = None  # Their words, the chart's size and its theme, when they were last drawn.
        super().__init__(theme, "Odds of each outcome")

    def show_odds(self, odds: Odds, compared: Odds | None = None, previewing: bool = False) -> None:
        """Show the odds, with any ``compared`` odds as dashed outlines.

        ``compared`` is usually the odds from before the last change. If ``previewing``, it is the odds that the choice
        under the pointer would give.
        """
        compared_chances = {}
        if compared:
            compared_chances = compared.chances()
        self.columns = [
            _outcome_bar(odds, outcome, chance, compared_chances.get(outcome), previewing)
            for outcome, chance in odds.chances().items()
        ]
        tallest_outline = float(max(column.compared_chance or 0 for column in self.columns))
        self.draw_bars(
            [float(column.chance) for column in self.columns],
            [column.outcome.tone for column in self.columns],
            _BAR_WIDTH,
            tallest=tallest_outline,  # So that an outline above every bar still fits in the chart.
        )
        self.setAccessibleDescription(_description(self.columns))

    def lay_out(self) -> None:
        """Leave the room that the words need above and below the bars, and lay the words out."""
        self.chances_drawing = Drawing(self.theme)
        if not self.columns:
            return
        column_width = self.width() / len(self.columns)
        figures = self._percents_that_fit(column_width)
        figure_size = self._figure_size(figures, column_width)
        # Over each bar there is room for its chance, and for a smaller line such as what the last change gained.
        self.pixels_above_bars = self.chances_drawing.line_height(figure_size) + self.chances_drawing.line_height(
            _SMALL
        )
        self._lay_out_names(column_width)
        super().lay_out()  # Scale the bars to the room that is left, so that each chance can be placed over its bar.
        for index, (column, figure) in enumerate(zip(self.columns, figures, strict=True)):
            taller_of_bar_and_outline = float(max(column.chance, column.compared_chance or 0))
            top_centre = self.pixel_position(index + 0.5, taller_of_bar_and_outline)
            foot_of_figure = top_centre - QPointF(0, _FIGURE_LIFT)
            self._add_percent(column, StyledText(figure, figure_size, bold=True), foot_of_figure, column_width)

    def _lay_out_names(self, column_width: float) -> None:
        """Lay out the words under the bars, and set ``pixels_below_bars`` to their height.

        Most changes to the odds leave the words as they were, so they are laid out and painted only when they differ.
        """
        words = [(column.outcome, column.totals_text) for column in self.columns]
        names_drawn_from = (words, self.size(), self.theme.name, self.theme.scale)
        if names_drawn_from != self._names_drawn_from:
            self._names_drawn_from = names_drawn_from
            self._names = Drawing(self.theme)
            self.pixels_below_bars = self._add_names(self._names, top=0, column_width=column_width)
            for name in self._names.texts:  # Only now is it known where the bars end.
                name.area.translate(0, self.height() - self.pixels_below_bars)
            self.viewport().update()

    def changed_area(self) -> QRect:
        """Return the area to repaint for new odds: all but the outcomes' names at the foot, which do not change."""
        foot_of_bars = math.ceil(self.height() - self.pixels_below_bars)
        spare_pixels = 2  # For the lines that are drawn along the foot.
        return QRect(0, 0, self.width(), foot_of_bars + spare_pixels)

    def annotate(self, painter: QPainter, area: QRectF) -> None:
        """Draw a line in the place of each impossible outcome, an outline for each compared chance, and the words."""
        for index, column in enumerate(self.columns):
            if not column.chance:
                painter.setPen(self.theme["line"])
                # The line is centred in its column, which runs from x = index to x = index + 1.
                inset = 1 - _BAR_WIDTH
                left_end = self.pixel_position(index + inset, 0)
                right_end = self.pixel_position(index + 1 - inset, 0)
                painter.drawLine(left_end, right_end)
            if column.compared_chance:
                self.draw_outline(painter, index, _BAR_WIDTH, float(column.compared_chance))
        self.chances_drawing.paint(painter, area)
        # Qt adds a margin to the area that has changed. The margin overlaps the names, so it is taken off again.
        # Otherwise the names would be repainted whenever the bars are.
        changed_area = area.adjusted(0, 0, 0, -_VIEWS_MARGIN)
        self._names.paint(painter, changed_area)

    def _percents_that_fit(self, column_width: float) -> list[str]:
        """Return each bar's chance. One too wide for its bar, such as "1 in 4.8 million", is given less exactly."""
        smallest_size = _FIGURE_SIZES[-1]
        figures = []
        for column in self.columns:
            figure = column.percent
            if self.chances_drawing.text_width(figure, smallest_size, bold=True) > column_width:
                figure = _rounded(column.chance)
            figures.append(figure)
        return figures

    def _figure_size(self, figures: list[str], column_width: float) -> int:
        """Return the largest text size that suits the chart's height and fits the longest figure, or the smallest."""
        sizes = _FIGURE_SIZES
        if self.height() < self.theme.px(_LEAST_HEIGHT_FOR_LARGEST):
            sizes = [size for size in sizes if size <= _LARGEST_IN_A_LOW_CHART]
        longest = max(figures, key=len)
        for size in sizes:
            if self.chances_drawing.text_width(longest, size, bold=True) <= column_width - _FIGURE_GAP:
                return size
        return sizes[-1]

    def _add_names(self, drawing: Drawing, top: float, column_width: float) -> float:
        """Write each outcome's name under its bar, and below that its totals if they fit. Return the y at the end."""
        labels = [column.outcome.label for column in self.columns]
        size = _name_size(drawing, labels, column_width)
        are_crowded = drawing.longest_word_width(labels, size, bold=True) + drawing.px(_NAME_GAP) > column_width
        if are_crowded:
            labels = _with_shared_first_word_said_once(labels)
        names = [
            StyledText(text=label, size=size, colour=column.outcome.tone, bold=True)
            for label, column in zip(labels, self.columns, strict=True)
        ]
        names_bottom = _write_in_columns(drawing, names, top + drawing.px(3), column_width)
        totals = [column.totals_text for column in self.columns]
        chart_is_too_short = self.height() < self.theme.px(_LEAST_HEIGHT_FOR_DETAILS)
        if chart_is_too_short or drawing.longest_word_width(totals) > column_width:
            return names_bottom
        muted_totals = [StyledText(text, colour="muted") for text in totals]
        return _write_in_columns(drawing, muted_totals, names_bottom, column_width)

    def _add_percent(self, column: OutcomeBar, figure: StyledText, foot: QPointF, column_width: float) -> None:
        """Write a bar's chance, standing on ``foot``: as "36% → 21%" in a preview, or with what the last change did.

        If the two parts do not fit side by side, the muted one goes above the bold one.
        """
        if column.previewed_percent:
            muted, bold = self._preview_parts(column, figure, column_width)
            parts = [muted, bold]
        else:
            bold = figure
            muted = StyledText(text=column.difference, size=_SMALL, colour="muted")
            parts = [bold, muted]
        if self._width_of(parts) <= column_width:
            self._put_side_by_side(parts, foot, line_height=self.chances_drawing.line_height(bold.size))
            return
        top_of_bold = self._put_standing(bold, foot)
        if self.chances_drawing.width_of(muted) <= column_width:
            self._put_standing(muted, QPointF(foot.x(), top_of_bold))

    def _put_side_by_side(self, parts: list[StyledText], foot: QPointF, line_height: int) -> None:
        """Write texts along one line, with ``foot`` as the line's bottom centre."""
        left = foot.x() - self._width_of(parts) / 2
        for part in parts:
            right = self.chances_drawing.add_text_from(part, left, foot.y() - line_height / 2)
            left = right + self.chances_drawing.px(_PART_GAP)

    def _put_standing(self, text: StyledText, foot: QPointF) -> float:
        """Write one text, with ``foot`` as its bottom centre, and return the y of its top."""
        line_height = self.chances_drawing.line_height(text.size)
        left = foot.x() - self.chances_drawing.width_of(text) / 2
        self.chances_drawing.add_text_from(text, left, middle=foot.y() - line_height / 2)
        return foot.y() - line_height

    def _preview_parts(self, column: OutcomeBar, figure: StyledText, column_width: float) -> list[StyledText]:
        """Return the two parts of a preview, such as "36% →" and "21%", as large as they fit side by side.

        ``figure`` is the present chance, here "36%". If the parts fit at no size, they are sized to go one above the
        other.
        """
        previewed_chance = column.compared_chance
        assert previewed_chance is not None
        now = f"{figure.text} →"
        preview = column.previewed_percent
        if self.chances_drawing.text_width(preview, figure.size, bold=True) > column_width:
            preview = _rounded(previewed_chance)
        for size in _FIGURE_SIZES:
            if _SMALLEST_SIDE_BY_SIDE <= size <= figure.size:
                parts = [StyledText(text=now, size=size, colour="muted"), StyledText(preview, size, bold=True)]
                if self._width_of(parts) <= column_width:
                    return parts
        return [
            StyledText(text=now, size=_SIZE_ABOVE_PREVIEW, colour="muted"),
            StyledText(preview, figure.size, bold=True),
        ]

    def _width_of(self, parts: list[StyledText]) -> float:
        """Return the width of some texts side by side, with the gaps between them."""
        widths = [self.chances_drawing.width_of(part) for part in parts if part.text]
        return sum(widths) + self.chances_drawing.px(_PART_GAP) * (len(widths) - 1)


def _name_size(drawing: Drawing, names: list[str], column_width: float) -> int:
    """Return the largest size at which every word of the outcomes' names fits under a bar, with some to spare."""
    for size in _NAME_SIZES:
        if drawing.longest_word_width(names, size, bold=True) * _NAME_SLACK <= column_width:
            return size
    return _NAME_SIZES[-1]


def _with_shared_first_word_said_once(names: list[str]) -> list[str]:
    """Shorten names that all start with one word: "Beats none", "Beats 1", "Beats 2" become "Beats none", "1", "2"."""
    first_name, *other_names = names
    first_word, _, _ = first_name.partition(" ")
    prefix = f"{first_word} "
    if not all(name.startswith(prefix) for name in names):
        return names
    return [first_name, *(name.removeprefix(prefix) for name in other_names)]


def _write_in_columns(drawing: Drawing, texts: list[StyledText], top: float, column_width: float) -> float:
    """Write each text centred in its own column, from left to right. Return the y at which the tallest ends.

    If two neighbours would run together, the texts wrap before they fill their columns.
    """
    gap = drawing.px(_NAME_GAP)
    widths = [drawing.width_of(text) for text in texts]
    would_run_together = any((left + right) / 2 + gap > column_width for left, right in pairwise(widths))
    usual_width = column_width
    if would_run_together:
        usual_width -= gap
    bottom = top
    for index, text in enumerate(texts):
        longest_word = drawing.longest_word_width([text.text], text.size, text.bold)
        width = min(column_width, max(longest_word, usual_width))
        left = (index + 0.5) * column_width - width / 2
        texts_bottom = drawing.add_paragraph(text, left, top, width, CENTRE)
        bottom = max(bottom, texts_bottom)
    return bottom


def _outcome_bar(
    odds: Odds, outcome: Outcome, chance: Fraction, compared_chance: Fraction | None, previewing: bool
) -> OutcomeBar:
    """Return an outcome's bar, with words for how its chance differs from the ``compared_chance``, if it does.

    While ``previewing``, that is the chance with the choice that is being pointed at, and is shown as a percentage.
    Otherwise the bar shows how many percentage points have been gained or lost, such as "+12.5".
    """
    previewed_percent = ""
    difference = ""
    if compared_chance is not None and compared_chance != chance:
        if previewing:
            previewed_percent = percent(compared_chance, places=1)
        else:
            difference = percentage_points_text(chance - compared_chance)
    figure = percent(chance, places=1)
    return OutcomeBar(
        outcome,
        chance,
        percent=figure,
        totals_text=totals_giving(odds, outcome),
        compared_chance=compared_chance,
        previewed_percent=previewed_percent,
        difference=difference,
    )


def _description(columns: list[OutcomeBar]) -> str:
    """Return the chart in words for a screen reader: each outcome's chance, and then each change."""
    lines = [joined(", ", f"{column.outcome.label}: {column.percent}", column.totals_text) for column in columns]
    for column in columns:
        if column.previewed_percent:
            lines.append(f"{column.outcome.label} would be {column.previewed_percent}")
        elif column.compared_chance is not None and column.compared_chance != column.chance:
            lines.append(f"{column.outcome.label} {column.difference} points")
    return ". ".join(lines)


def _rounded(chance: Fraction) -> str:
    """Return a chance as a whole percentage. Only an impossible one reads "0%", and only a certain one "100%"."""
    if 0 < chance < Fraction(1, 100):
        return "<1%"
    if Fraction(99, 100) < chance < 1:
        return ">99%"
    return f"{round(chance * 100)}%"
