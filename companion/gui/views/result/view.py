"""One result, drawn as large as its room allows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from companion.gameplay.history.scoreboard import Scoreboard
from companion.gameplay.rolls.reroll_advice import DicePick
from companion.gui.charts.figures import shortened_to_lines
from companion.gui.models.roll_animation import RollAnimation, Stage
from companion.gui.theme import Theme
from companion.gui.views.result.die_buttons import DieButtons
from companion.gui.views.result.headline import add_headline, one_line_drawing
from companion.gui.views.result.hit_buttons import HitButtons
from companion.gui.views.result.rows import RowsDrawer
from companion.gui.widgets.dice import MOST_DICE_DRAWN, described_die
from companion.gui.widgets.drawing import CENTRE, Drawing, StyledText, first_that_fits
from companion.gui.widgets.drawing_view import ScrollingDrawing
from companion.words import joined


class _Layout(NamedTuple):
    """One way to draw a result. ``dense`` rows have little padding."""

    zoom: float
    dense: bool = False


# The ways to draw a result, largest first.
_ENLARGED = [_Layout(1.6), _Layout(1.3)]  # These only fill room that is there anyway.
_NORMAL_AND_SMALLER = [_Layout(1.0), _Layout(0.86), _Layout(0.86, dense=True), _Layout(0.72, dense=True)]
_MANY_ROWS = 7
_MOST_ROWS = 30
_MOST_EFFECT_LINES = 4
_LEAST_HEIGHT_TO_DRAW_IN_FULL = 70  # In less height than this, a result that is not expanded is always one line.


class ResultView(ScrollingDrawing):
    """Shows a result, or the words ``placeholder`` until there is one.

    An ``expanded`` one is shown whole, and scrolls if it must. Any other is faded, and may be cut down to one line.
    """

    def __init__(self, theme: Theme, animation: RollAnimation, placeholder: str) -> None:
        super().__init__(theme, "Result")
        self.board: Scoreboard | None = None
        self._animation = animation
        self._placeholder = placeholder
        self._expanded = False
        self._is_halved_by_target: Mapping[str, bool] = {}
        self._pick: DicePick | None = None
        self.hit_buttons = HitButtons(self.canvas)
        self.die_buttons = DieButtons(self.canvas)
        self.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        animation.changed.connect(self._draw)
        theme.changed.connect(self._draw)

    @property
    def stage(self) -> Stage:
        """How much of the result its animation has shown so far. With no result, nothing is held back."""
        if self.board is None:
            return Stage()
        return self._animation.stage_of(self.board.roll.id)

    def show_result(self, board: Scoreboard | None, expanded: bool, halved: Mapping[str, bool] | None = None) -> None:
        """Show a result, or None. An ``expanded`` one is shown whole. Any other is faded, and may be one line.

        ``halved`` has each target whose hit can still be changed, by name, and whether it is to be halved.
        """
        halved = halved or {}
        if (board, expanded, halved) != (self.board, self._expanded, self._is_halved_by_target):
            self.board = board
            self._is_halved_by_target = halved
            self._expanded = expanded
            self._draw()

    def show_pick(self, pick: DicePick | None) -> None:
        """Let the user click dice for a second throw, and ring the picked ones. With None, no die can be clicked."""
        self._pick = pick
        self._place_die_buttons()

    def _place_die_buttons(self) -> None:
        """Lay a button over each die that can be picked for a second throw, once the verdict shows."""
        if self.stage.has_verdict:
            self.die_buttons.place(self.canvas.drawing.dice, self._pick)
        else:  # The rings would give away which dice have failed.
            self.die_buttons.place([], None)

    def height_wanted(self, width: int, most_height: int) -> int:
        """Return the result's height at normal size, or shrunk to fit in ``most_height``.

        If even the smallest drawing is too tall, its height is returned all the same.
        """
        if self.board is None:
            return 0
        drawings = self._full_drawings(self.board, width, most_height, _NORMAL_AND_SMALLER)
        return math.ceil(first_that_fits(drawings, most_height).bottom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def _draw(self) -> None:
        """Show the largest drawing that fits, describe it for a screen reader, and lay the buttons over it."""
        if self.isVisible():
            self.show_drawing_for_width(lambda width: first_that_fits(self._drawings(width), self.height()))
            self.canvas.setAccessibleDescription(self._description())
            button_places = {}  # Where each target's Half and Change buttons go.
            if self.stage.has_verdict:  # Any sooner, the buttons would give away that there is damage.
                button_places = self.canvas.drawing.named_areas
            self.hit_buttons.place(button_places, self._is_halved_by_target)
            self._place_die_buttons()

    def _description(self) -> str:
        """Return the result for a screen reader, once its verdict shows."""
        if self.board is None:
            return self._placeholder
        if not self.stage.has_verdict:
            return "Rolling"
        hands = []
        for hand in self.board.roll.hands:
            dice = ", ".join(described_die(die) for die in hand.dice[:MOST_DICE_DRAWN])
            hands.append(joined(": ", hand.owner, dice))
        return joined(". ", self.board.roll.line, *self.board.moments, *hands)

    def _drawings(self, width: int) -> Iterator[Drawing]:
        """Yield each way to draw what there is to show, from the largest to the smallest."""
        if self.board is None or self.board.roll.secret:
            yield self._drawing_without_result(width)
            return
        is_tall_enough = self.height() >= self.theme.px(_LEAST_HEIGHT_TO_DRAW_IN_FULL)
        if self._expanded or is_tall_enough:
            layouts = _ENLARGED + _NORMAL_AND_SMALLER
            rows_show_dice = any(row.dice for row in self.board.rows)
            if rows_show_dice:  # Enlarged words would push the dice onto lines of their own.
                layouts = _NORMAL_AND_SMALLER
            yield from self._full_drawings(self.board, width, self.height(), layouts)
        # The last resort is one line.
        if not self._expanded:
            yield one_line_drawing(self.theme, self.board, width, self.height(), faded=True)
            return
        # An expanded result scrolls instead, if one line would spoil its animation or lose its rows.
        would_give_verdict_away = not self.stage.has_verdict
        would_lose_rows = bool(self.board.rows)
        if not (would_give_verdict_away or would_lose_rows):
            yield one_line_drawing(self.theme, self.board, width, self.height(), faded=False)

    def _drawing_without_result(self, width: int) -> Drawing:
        """Draw the few words that stand in for a result: before any roll, or while the roll is secret."""
        words = self._placeholder
        if self.board:
            words = self.board.verdict  # For a secret roll, this only says that it is secret.
        drawing = Drawing(self.theme)
        drawing.add_text_in(QRectF(0, 0, width, self.height()), words, "muted", CENTRE, size=18)
        drawing.bottom = self.height()
        return drawing

    def _full_drawings(
        self, board: Scoreboard, width: int, height: int, layouts: Sequence[_Layout]
    ) -> Iterator[Drawing]:
        """Yield a drawing in each of the ``layouts``, which go from the largest to the smallest.

        Many rows are slow to draw. So if even the smallest is too tall for them, the larger ones are not tried.
        """
        if len(board.rows) >= _MANY_ROWS:
            smallest_layout = layouts[-1]
            smallest = self._full_drawing(board, width, smallest_layout.zoom, smallest_layout.dense)
            if smallest.bottom > height:
                yield smallest
                return
        for zoom, dense in layouts:
            yield self._full_drawing(board, width, zoom, dense)

    def _full_drawing(self, board: Scoreboard, width: int, zoom: float, dense: bool) -> Drawing:
        """Draw the headline, the rows and the move's own effect. If there are too many rows, a summary replaces them.

        A ``dense`` drawing has tighter rows, says once what they all share, and cuts the effect to one line.
        """
        drawing = Drawing(self.theme, zoom)
        if dense:
            board = _without_repeats(board)
        if len(board.rows) > _MOST_ROWS:
            board = replace(board, rows=(), small_print=(board.roll.arithmetic_summary,))
        drawing.bottom = add_headline(drawing, board, width, self.stage, faded=not self._expanded)
        if board.rows:
            # Every target whose hit can still be changed, halved or not.
            adjustable_targets = self._is_halved_by_target.keys()
            rows_drawer = RowsDrawer(drawing, board.rows, width, dense, with_buttons=adjustable_targets)
            drawing.bottom = rows_drawer.add(drawing.bottom, self.stage)
        if board.moves_effect and self._expanded:
            most_lines = _MOST_EFFECT_LINES
            if dense:
                most_lines = 1
            effect = StyledText(shortened_to_lines(drawing, board.moves_effect, width, most_lines))
            drawing.bottom = drawing.add_paragraph(effect, 0, drawing.bottom + drawing.px(3), width)
        return drawing


def _without_repeats(board: Scoreboard) -> Scoreboard:
    """Return the scoreboard without the words that every row repeats.

    A shared detail, such as "push 2", or a shared caveat moves to the headline. A shared "against 14" is dropped.
    """
    if len(board.rows) < 2:
        return board
    first = board.rows[0]
    rows = board.rows
    if first.detail and all(row.detail == first.detail for row in rows):
        rows = tuple(replace(row, detail="") for row in rows)
        board = replace(board, effects=(*board.effects, f"Each: {first.detail}"))
    if first.caveat and all(row.caveat == first.caveat for row in rows):
        rows = tuple(replace(row, caveat="") for row in rows)
        board = replace(board, small_print=(*board.small_print, f"damage: {first.caveat}"))
    if all(row.against == first.against for row in rows):
        rows = tuple(replace(row, against="") for row in rows)
    return replace(board, rows=rows)
