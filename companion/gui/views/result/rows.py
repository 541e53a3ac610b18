"""Draws a result's rows: one for each target, opponent or member, with their name first."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF

from companion.gameplay.history.scoreboard import ScoreRow
from companion.gui.models.roll_animation import Stage
from companion.gui.widgets.badges import add_badge, badge_size
from companion.gui.widgets.dice import MOST_DICE_DRAWN, add_dice, smallest_die
from companion.gui.widgets.drawing import Drawing, StyledText

# Sizes at the usual scale.
_TOTAL_SIZE = 19
_NAME_SIZE = 17
_DETAIL_SIZE = 13
_LARGEST_DIE = 38
_MARGIN = 10
_COLUMN_GAP = 12
_GAP_AFTER_BADGE = 6
_LEAST_FOR_NAMES = 96
_BUTTONS_WIDTH = 124
_BUTTONS_HEIGHT = 24
_SMALL_BUTTONS_WIDTH = 54
_TOTALS_COLUMN = 0  # Of a row's cells, the only one that shows before the verdict.


class RowsDrawer:
    """Lays rows out in columns that line up. ``dense`` rows have little padding, for when there are many.

    A row has its name on the left, then any dice, then its *cells*: the total, the verdict, the damage and so on.
    Where those would squeeze the names, the dice go to a line below, and if need be the cells do too.

    The rows named in ``with_buttons`` leave a place for the Half and Change buttons, noted in ``drawing.named_areas``.
    """

    def __init__(
        self, drawing: Drawing, rows: Sequence[ScoreRow], width: float, dense: bool, with_buttons: Collection[str]
    ) -> None:
        self._drawing = drawing
        self._rows = rows
        self._width = width
        self._dense = dense
        self._with_buttons = with_buttons
        self._buttons_size = QSizeF(drawing.theme.px(_BUTTONS_WIDTH), drawing.theme.px(_BUTTONS_HEIGHT))
        self._gap = drawing.px(_COLUMN_GAP)
        self._margin = drawing.px(_MARGIN)
        self._left = self._margin
        self._right = width - self._margin
        if dense and with_buttons:  # The buttons are small, and stand at the end of the row's first line.
            self._buttons_size = QSizeF(drawing.theme.px(_SMALL_BUTTONS_WIDTH), drawing.line_height(_NAME_SIZE))
            self._right -= self._buttons_size.width()
        self._name_left = self._left
        has_heroes = any(row.colour is not None for row in rows)
        if has_heroes:  # A hero's coloured badge stands before their name.
            self._name_left += badge_size(drawing) + drawing.px(_GAP_AFTER_BADGE)

        # Share out the width: first the least that the names need, then the cells, and then the dice.
        least_for_names = _least_width_for_names(drawing, rows)
        spare = self._right - self._name_left - least_for_names
        spare -= self._make_room_for_cells(spare)
        spare -= self._make_room_for_dice(spare)
        self._name_width = least_for_names + spare

    def _make_room_for_cells(self, spare: float) -> float:
        """Decide whether the cells fit in the ``spare`` width, and return how much they take: 0 if they go below."""
        self._column_widths = _column_widths(self._drawing, self._rows)
        cells_width = sum(column_width + self._gap for column_width in self._column_widths if column_width)
        self._cells_are_below = cells_width > spare
        if self._cells_are_below:
            return 0
        return cells_width

    def _make_room_for_dice(self, spare: float) -> float:
        """Size the dice for the ``spare`` width, and return how much of it they take: 0 if they go below the names."""
        most_dice = min(MOST_DICE_DRAWN, max(len(row.dice) for row in self._rows))
        self._die_size: float = smallest_die(self._drawing.theme)
        self._dice_are_below = most_dice * self._die_size + self._gap > spare
        self._dice_width = 0.0
        if most_dice == 0 or self._dice_are_below:
            return 0
        if not self._dense:  # Dense rows keep the smallest dice.
            largest_that_fits = min(self._drawing.px(_LARGEST_DIE), (spare - self._gap) / most_dice)
            self._die_size = max(self._die_size, largest_that_fits)
        self._dice_width = most_dice * self._die_size
        return self._dice_width + self._gap

    def add(self, top: float, stage: Stage) -> float:
        """Add the rows, each on a box of its own, and return where the last one ends."""
        drawing = self._drawing
        padding = drawing.px(7)
        between = drawing.px(5)
        if self._dense:
            padding = between = drawing.px(2)
        for row in self._rows:
            top += between
            # The row's height is known only once it is added, so its background is then put behind its own boxes.
            first_box_index = len(drawing.boxes)
            bottom = self._add_row(row, top + padding, stage) + padding
            background = QRectF(0, top, self._width, bottom - top)
            drawing.add_box(background, "raised", radius=drawing.px(6), behind=first_box_index)
            top = bottom
        return top

    def _add_row(self, row: ScoreRow, top: float, stage: Stage) -> float:
        """Add one row's badge, name, dice, cells and detail, as far as ``stage`` shows them.

        Returns the y of the row's lower edge.
        """
        drawing = self._drawing
        name = StyledText(row.name, _NAME_SIZE, bold=True)
        detail = _detail(row)

        # The name, the dice and the cells all stand on the middle of the first line.
        words_height, first_line_height = self._measure_first_line(name, detail)
        middle = top + first_line_height / 2
        if row.colour is not None:
            add_badge(drawing, row.name, row.colour, self._left, middle)
        name_bottom = drawing.add_paragraph(name, self._name_left, middle - words_height / 2, self._name_width)
        bottom = self._add_dice_and_cells(row, middle, top + first_line_height, stage)

        # Leave a place for any buttons, which the detail must keep clear of.
        detail_width = self._right - self._name_left
        buttons = QRectF()
        if row.name in self._with_buttons:
            buttons = self._place_for_buttons(top, bottom)
            drawing.named_areas[row.name] = buttons
            detail_width = min(detail_width, buttons.left() - self._name_left)

        # The detail goes under the name, or after it, or else on a line of its own.
        drawing.is_hiding_text = not stage.has_verdict  # It may give away what the roll does to them.
        after_name = drawing.width_of(name) + self._gap
        if self._detail_fits_under_name:
            drawing.add_paragraph(detail, self._name_left, name_bottom, self._name_width)
        elif self._dense and after_name + drawing.width_of(detail) <= self._name_width:
            drawing.add_text_from(detail, self._name_left + after_name, middle)
        else:
            bottom = drawing.add_paragraph(detail, self._name_left, bottom, detail_width)
        drawing.is_hiding_text = False
        return max(bottom, buttons.bottom())

    @property
    def _detail_fits_under_name(self) -> bool:
        """Whether a row's dice are two lines of text tall, so that its name and its detail both fit beside them."""
        return self._dice_width > 0 and not self._dense

    def _measure_first_line(self, name: StyledText, detail: StyledText) -> tuple[float, float]:
        """Return the height of the words at the left of a row's first line, and the height of that whole line."""
        drawing = self._drawing
        words_height = drawing.text_height(name.text, self._name_width, _NAME_SIZE, bold=True)
        if self._detail_fits_under_name:
            words_height += drawing.text_height(detail.text, self._name_width, _DETAIL_SIZE)
        dice_are_on_this_line = self._dice_width > 0
        if dice_are_on_this_line:
            least_height = round(self._die_size)
        else:
            least_height = drawing.line_height(_NAME_SIZE)
        return words_height, max(words_height, least_height)

    def _add_dice_and_cells(self, row: ScoreRow, middle: float, bottom: float, stage: Stage) -> float:
        """Add a row's dice and its cells (total, verdict and so on), and return the y at which the row now ends.

        The dice and the cells each go either on the row's first line or below it. ``middle`` and ``bottom`` are the
        y of that line's centre and of its lower edge.
        """
        if row.dice and self._dice_are_below:
            area = QRectF(self._name_left, bottom, self._right - self._name_left, 0)
            bottom = add_dice(self._drawing, row.dice, area, self._die_size, stage.motion)
        elif row.dice:
            left = self._name_left + self._name_width + self._gap
            area = QRectF(left, middle - self._die_size / 2, self._dice_width, 0)
            add_dice(self._drawing, row.dice, area, self._die_size, stage.motion)
        if self._cells_are_below:
            return self._add_cells_below(row, bottom, stage)
        self._add_cells(row, middle, stage)
        return bottom

    def _place_for_buttons(self, top: float, bottom: float) -> QRectF:
        """Return where a row's buttons go: after its cells in a dense row, and otherwise under them.

        ``top`` and ``bottom`` are those of the row's name, dice and cells.
        """
        cells_right = self._right
        if self._dense:
            gap_after_cells = self._margin / 2
            top_left = QPointF(cells_right + gap_after_cells, top)
        else:
            top_left = QPointF(cells_right - self._buttons_size.width(), bottom + 1)
        return QRectF(top_left, self._buttons_size)

    def _add_cells(self, row: ScoreRow, middle: float, stage: Stage) -> None:
        """Write a row's cells in their columns, from right to left, as far as the ``stage`` shows them."""
        right = self._right
        cells = _cells(row)
        for column in reversed(range(len(cells))):
            if self._column_widths[column]:
                self._withhold_until_its_turn(column, stage)
                self._drawing.add_text_ending_at(cells[column], right, middle)
                right -= self._column_widths[column] + self._gap

    def _add_cells_below(self, row: ScoreRow, top: float, stage: Stage) -> float:
        """Write a row's cells one after another under its name, and return where their last line ends."""
        drawing = self._drawing
        left = self._name_left
        bottom = top
        for column, cell in enumerate(_cells(row)):
            if not cell.text:
                continue
            starts_a_line = left <= self._name_left
            overflows = left + drawing.width_of(cell) > self._right
            if overflows and not starts_a_line:
                left = self._name_left
                top = bottom
            self._withhold_until_its_turn(column, stage)
            bottom = max(bottom, drawing.add_paragraph(cell, left, top, self._right - left))
            left += drawing.width_of(cell) + self._gap
        return bottom

    def _withhold_until_its_turn(self, column: int, stage: Stage) -> None:
        """Have the drawing leave out a column's text until its turn in the animation: totals first, then the rest."""
        if column == _TOTALS_COLUMN:
            self._drawing.is_hiding_text = not stage.has_total
        else:
            self._drawing.is_hiding_text = not stage.has_verdict


def _least_width_for_names(drawing: Drawing, rows: Sequence[ScoreRow]) -> float:
    """Return the width that keeps short names on one line, and lets long ones wrap without breaking a word."""
    widest_name = max(drawing.text_width(row.name, _NAME_SIZE, bold=True) for row in rows)
    longest_word = drawing.longest_word_width([row.name for row in rows], _NAME_SIZE, bold=True)
    width_for_short_names = min(widest_name, drawing.px(_LEAST_FOR_NAMES))
    return max(longest_word, width_for_short_names)


def _column_widths(drawing: Drawing, rows: Sequence[ScoreRow]) -> list[int]:
    """Return the width of the widest text in each column of cells. It is 0 for a column that no row uses."""
    cells_by_row = [_cells(row) for row in rows]
    widths = []
    for column in zip(*cells_by_row, strict=True):
        widths.append(max(drawing.width_of(cell) for cell in column))
    return widths


def _detail(row: ScoreRow) -> StyledText:
    """Return a row's smaller line. It stands out if the GM must do something about it."""
    if row.needs_the_gm:
        return StyledText(text=row.detail, size=_DETAIL_SIZE, colour="bad")
    return StyledText(text=row.detail, size=_DETAIL_SIZE, colour="muted")


def _cells(row: ScoreRow) -> list[StyledText]:
    """Return what stands in each of a row's columns."""
    return [
        StyledText(row.total, _TOTAL_SIZE, bold=True),
        StyledText(text=row.against, size=_DETAIL_SIZE, colour="muted"),
        StyledText(text=row.verdict, size=_NAME_SIZE, colour=row.tone, bold=True),
        StyledText(row.damage, _NAME_SIZE),
        StyledText(row.health, _NAME_SIZE, bold=True),
        StyledText(text=row.caveat, size=_DETAIL_SIZE, colour="muted"),
    ]
