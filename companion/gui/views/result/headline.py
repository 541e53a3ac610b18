"""Draws the top of a result: the roller's dice, the total and the verdict."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from companion.gameplay.history.scoreboard import Scoreboard
from companion.gui.models.roll_animation import Stage
from companion.gui.theme import Theme
from companion.gui.widgets.badges import add_chips
from companion.gui.widgets.dice import MOST_DICE_DRAWN, add_dice, smallest_die
from companion.gui.widgets.drawing import Drawing, StyledText
from companion.words import joined

# Sizes at the usual scale.
_LARGEST_DIE = 78
_LEAST_DIE_BESIDE_WORDS = 40
_LARGEST_DIE_ON_ITS_OWN_LINE = 60
_TOTAL_SIZE = 52
_VERDICT_SIZES = (38, 32, 26, 21)
_LEAST_FOR_WORDS = 170
_GAP = 12
_ONE_LINE_SIZES = (25, 20, 16, 13)
_LARGEST_DIE_IN_ONE_LINE = 48
_MOST_SMALL_PRINT = 600  # In characters.


def add_headline(drawing: Drawing, board: Scoreboard, width: float, stage: Stage, faded: bool) -> float:
    """Add the dice, total and verdict at the top of a drawing, and return where they end.

    They share a line if the dice can still be large. Otherwise the dice have a line of their own. ``stage`` says how
    much of the roll shows so far, and ``faded`` mutes the colours of an old result.
    """
    total = StyledText(text=board.total, size=_TOTAL_SIZE, colour=_ink("text", faded), bold=True)
    gap = drawing.px(_GAP)
    room_for_dice = width - _least_width_of_words(drawing, board) - gap
    if board.total:
        room_for_dice -= drawing.width_of(total) + gap
    line = _add_dice_and_find_line(drawing, board, width, room_for_dice, stage)

    # What the animation has yet to show is withheld: it takes up its room, but is not painted.
    if board.total:
        line.setHeight(max(line.height(), drawing.line_height(_TOTAL_SIZE)))
        drawing.is_hiding_text = not stage.has_total
        total_right = drawing.add_text_from(total, line.left(), middle=line.center().y())
        line.setLeft(total_right + gap)
    drawing.is_hiding_text = not stage.has_verdict
    # Lay the words out once aside, only to learn their height, so that they can stand in the middle of the line.
    scratch = Drawing(drawing.theme, drawing.zoom)
    words_height = _add_words(scratch, board, QRectF(0, 0, line.width(), 0), stage, faded)
    words_top = line.top() + max(0, (line.height() - words_height) / 2)
    words_bottom = _add_words(drawing, board, QRectF(line.left(), words_top, line.width(), 0), stage, faded)
    drawing.is_hiding_text = False
    return max(line.bottom(), words_bottom)


def _least_width_of_words(drawing: Drawing, board: Scoreboard) -> int:
    """Return the least width for the verdict's words: their font may go down one size to fit beside the dice."""
    second_largest = _VERDICT_SIZES[1]
    return max(drawing.text_width(board.verdict, second_largest, bold=True), drawing.px(_LEAST_FOR_WORDS))


def _add_dice_and_find_line(
    drawing: Drawing, board: Scoreboard, width: float, room_for_dice: float, stage: Stage
) -> QRectF:
    """Add the dice, and return the area of the line for the total and the verdict: beside the dice, or below them.

    ``room_for_dice`` is the width that the dice would have if they shared that line. If no dice are on the line, its
    area has a height of 0, as the caller has yet to put anything there.
    """
    dice_count = min(len(board.dice), MOST_DICE_DRAWN)
    if dice_count == 0:
        return QRectF(0, 0, width, 0)
    least_die_size = max(drawing.px(_LEAST_DIE_BESIDE_WORDS), smallest_die(drawing.theme))
    dice_need_own_line = room_for_dice / dice_count < least_die_size
    if dice_need_own_line:
        largest_that_fits = min(drawing.px(_LARGEST_DIE_ON_ITS_OWN_LINE), width / dice_count)
        size = max(smallest_die(drawing.theme), largest_that_fits)
        dice_bottom = add_dice(drawing, board.dice, QRectF(0, 0, width, 0), size, stage.motion)
        return QRectF(0, dice_bottom, width, 0)
    size = min(drawing.px(_LARGEST_DIE), room_for_dice / dice_count)
    line_height = max(size, drawing.line_height(_TOTAL_SIZE))
    dice_top = (line_height - size) / 2
    add_dice(drawing, board.dice, QRectF(0, dice_top, room_for_dice, 0), size, stage.motion)
    after_dice = size * dice_count + drawing.px(_GAP)
    return QRectF(after_dice, 0, width - after_dice, line_height)


def one_line_drawing(theme: Theme, board: Scoreboard, width: int, height: int, faded: bool) -> Drawing:
    """Draw a result on one line: its dice, its total and verdict, and the change in a lone target's health.

    Where room is short, the dice are left out first, and then the change in health.
    """
    drawing = Drawing(theme)
    gap = drawing.px(10)
    words = joined(" ", board.total, board.verdict)
    size = _largest_that_fits(drawing, words, width, _ONE_LINE_SIZES)
    spare = width - drawing.text_width(words, size, bold=True)

    # The change in health goes at the right end, if the words leave room for it.
    right = float(width)
    change = _lone_change_in_health(board)
    if change and drawing.width_of(change) + gap <= spare:
        right = drawing.add_text_ending_at(change, width, height / 2) - gap
        spare -= drawing.width_of(change) + gap

    # The dice go at the left end, if there is still room.
    left = 0.0
    die_size = min(height, drawing.px(_LARGEST_DIE_IN_ONE_LINE))
    dice_width = len(board.dice) * die_size
    if board.dice and dice_width + gap <= spare:
        at_rest = Stage().motion
        add_dice(drawing, board.dice, QRectF(0, (height - die_size) / 2, width, 0), die_size, at_rest)
        left = dice_width + gap
    drawing.add_text_in(QRectF(left, 0, right - left, height), words, _ink(board.tone, faded), size=size, bold=True)
    drawing.bottom = max(height, drawing.text_height(words, right - left, size, bold=True))
    return drawing


def _lone_change_in_health(board: Scoreboard) -> StyledText | None:
    """Return a target's name and the change in their health, if the roll changes that of exactly one."""
    harmed = [row for row in board.rows if row.health]
    if len(harmed) != 1:
        return None
    return StyledText(f"{harmed[0].name}: {harmed[0].health}", size=15, colour="muted")


def _add_words(drawing: Drawing, board: Scoreboard, area: QRectF, stage: Stage, faded: bool) -> float:
    """Add the verdict, and under it the moments, effects and small print. Returns the y at which they end."""
    size = _largest_that_fits(drawing, board.verdict, area.width(), _VERDICT_SIZES)
    verdict = StyledText(text=board.verdict, size=size, colour=_ink(board.tone, faded), bold=True)
    top = drawing.add_paragraph(verdict, area.left(), area.top(), area.width())
    if board.moments:
        top = _add_moments(drawing, board, QRectF(area.left(), top, area.width(), 0), stage)
    for effect in board.effects:
        top = drawing.add_paragraph(
            StyledText(effect, size=18, colour=_ink("text", faded), bold=True), area.left(), top, area.width()
        )
    small_print = "; ".join(board.small_print)
    if len(small_print) > _MOST_SMALL_PRINT:
        small_print = f"{small_print[:_MOST_SMALL_PRINT]}…"
    return drawing.add_paragraph(StyledText(small_print, size=13, colour="muted"), area.left(), top, area.width())


def _add_moments(drawing: Drawing, board: Scoreboard, area: QRectF, stage: Stage) -> float:
    """Add a bright chip for each remarkable thing about a roll, and return the y at which the room below them starts.

    A ring spreads from each chip as it appears.
    """
    chips = [StyledText(moment, size=16, colour="on_accent", bold=True) for moment in board.moments]
    places = add_chips(drawing, chips, "accent", area)
    if 0 < stage.celebration_progress < 1:  # The animation after the verdict has begun, and not yet ended.
        for place in places:
            drawing.shapes.append(partial(_paint_ripple, drawing.theme, place, stage.celebration_progress))
    return max(place.bottom() for place in places) + drawing.px(3)


def _paint_ripple(theme: Theme, chip: QRectF, spread: float, painter: QPainter) -> None:
    """Paint a ring around a chip, wider and fainter as ``spread`` goes from 0 to 1."""
    colour = QColor(theme["focus"])
    colour.setAlphaF(1 - spread)
    margin = theme.px(16) * spread
    ring = chip.adjusted(-margin, -margin, margin, margin)
    painter.setPen(QPen(colour, theme.px(3)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2)


def _largest_that_fits(drawing: Drawing, words: str, width: float, sizes: tuple[int, ...]) -> int:
    """Return the first size at which some bold words fit on one line, or else the last."""
    for size in sizes:
        if drawing.text_width(words, size, bold=True) <= width:
            return size
    return sizes[-1]


def _ink(colour: str, faded: bool) -> str:
    """Return the colour to write in: the one given, or the muted one for a faded result."""
    if faded:
        return "muted"
    return colour
