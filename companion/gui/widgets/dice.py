"""Draws thrown dice in their shapes.

Dropped dice are dimmed, and exploded ones have rays. A die with a name is filled, or outlined in its tone. One that a
homebrew keeps, or counts in a set, is underlined.
"""

import math
from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from companion.dice.die import BLANK
from companion.dice.throwing import ThrownDie
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, Drawing, StyledText

MOST_DICE_DRAWN = 30
_FUDGE_FACES = {-1: "−", 0: "0", 1: "+"}
_TURN_DEGREES = 200
_RAYS = 16
_DROPPED_OPACITY = 0.35
_SMALLEST_TEXT = 12
_LEAST_ROOM_IN_TEXT_HEIGHTS = 2.2

# As shares of the room for one die.
_RADIUS = 0.44
_TALLEST_FACE = 0.42
_WIDEST_FACE = 0.95
_D4_FACE_DROP = 0.07  # A triangle is widest near its foot, so its face is written lower.

_ROOM_FOR_RAYS = 0.14  # As a share of the radius, by which an exploded die shrinks.


def _regular_polygon(corners: int) -> list[tuple[float, float]]:
    """Return the corners of a regular polygon of radius 1, starting at the top."""
    angles = [math.tau * corner / corners for corner in range(corners)]
    return [(math.sin(angle), -math.cos(angle)) for angle in angles]  # On the screen, y grows downwards.


_SQUARE = [(-0.78, -0.78), (0.78, -0.78), (0.78, 0.78), (-0.78, 0.78)]
_KITE = [(0, -1), (0.96, -0.14), (0.96, 0.26), (0, 1), (-0.96, 0.26), (-0.96, -0.14)]
_SHAPES: dict[str, Sequence[tuple[float, float]]] = {
    "d4": [(0, -1), (1, 0.68), (-1, 0.68)],
    "d6": _SQUARE,
    "dF": _SQUARE,
    "d8": _regular_polygon(4),
    "d10": _KITE,
    "d100": _KITE,
    "d12": _regular_polygon(5),
    "d20": _regular_polygon(6),
}
_ROUND = _regular_polygon(24)


class Motion(Struct, frozen=True):
    """How far the dice have ``landed``, and then how far those that explode have ``burst``. Each goes from 0 to 1."""

    landed: float = 1
    burst: float = 1


def smallest_die(theme: Theme) -> int:
    """Return the least room in which a die's face can still be read."""
    return round(theme.text_px(_SMALLEST_TEXT) * _LEAST_ROOM_IN_TEXT_HEIGHTS)


def add_dice(drawing: Drawing, dice: Sequence[ThrownDie], area: QRectF, size: float, motion: Motion) -> float:
    """Add dice from the top left of an area, each in a square of ``size``, and return where their last line ends.

    If there are too many, a line below them says how many more there are.
    """
    dice_per_line = max(1, int((area.width() + 1) / size))  # The extra pixel keeps rounding from pushing a die off.
    bottom = area.top()
    for index, die in enumerate(dice[:MOST_DICE_DRAWN]):
        line, place = divmod(index, dice_per_line)
        square = QRectF(area.left() + place * size, area.top() + line * size, size, size)
        bottom = square.bottom()
        drawing.dice.append((die, square))
        _add_die(drawing, die, square, motion, turns_clockwise=index % 2 == 0)
    if len(dice) > MOST_DICE_DRAWN:
        rest = StyledText(f"and {len(dice) - MOST_DICE_DRAWN:,} more", colour="muted")
        return drawing.add_paragraph(rest, area.left(), bottom, area.width())
    return bottom


def _add_die(drawing: Drawing, die: ThrownDie, square: QRectF, motion: Motion, turns_clockwise: bool) -> None:
    """Add one die. It is blank until it has landed, and an exploding one shows its first face until it has burst."""
    turn = (1 - motion.landed) ** 2 * _TURN_DEGREES  # It spins ever more slowly as it lands.
    if not turns_clockwise:
        turn = -turn
    is_in_the_air = motion.landed < 1
    if is_in_the_air:
        die = replace(die, kept=True)  # Dimming it now would give away that it will be dropped.
    drawing.shapes.append(partial(_paint_die, drawing.theme, die, square, turn, motion.burst))
    if is_in_the_air:
        return
    if die.singled_out:
        _underline(drawing, square)
    has_yet_to_burst = motion.burst < 1 and len(die.faces) > 1
    if has_yet_to_burst:
        die = replace(die, faces=die.faces[:1])
    ink = "text"
    if not die.kept:
        ink = "muted"
    elif _is_filled(die):
        ink = "on_accent"
    if die.die == "d4":
        square = square.translated(0, square.height() * _D4_FACE_DROP)
    _write_face(drawing, square, _face_text(die), ink)


def _underline(drawing: Drawing, square: QRectF) -> None:
    """Draw a short bar under the middle of a die's square, to show that a homebrew's formula singles it out."""
    side = square.width()
    inset, width = 0.2 * side, 0.6 * side
    overlap, thickness = 0.05 * side, 0.07 * side
    drawing.add_box(QRectF(square.left() + inset, square.bottom() - overlap, width, thickness), "focus", radius=2)


def _is_filled(die: ThrownDie) -> bool:
    """Return whether a die is painted in solid colour.

    Only named dice are filled, and not those that have a ``tone``: that colour goes on the outline instead.
    """
    return bool(die.name) and not die.tone


def _write_face(drawing: Drawing, square: QRectF, text: str, ink: str) -> None:
    """Write a face in the middle of its die. A long one is smaller, and at the smallest size may overhang."""
    font_pixels = square.width() * min(_TALLEST_FACE, _WIDEST_FACE / len(text))
    font_size = font_pixels / drawing.theme.scale / drawing.zoom  # The drawing multiplies by both again.
    # The theme has a smallest font, so the text may be wider than the die even so.
    overhang = max(0, drawing.text_width(text, font_size, bold=True) - square.width()) / 2
    drawing.add_text_in(square.adjusted(-overhang, 0, overhang, 0), text, ink, CENTRE, font_size, bold=True)


def _paint_die(theme: Theme, die: ThrownDie, square: QRectF, degrees: float, burst: float, painter: QPainter) -> None:
    """Paint a die's shape, rotated by ``degrees``. An exploded die has rays, which grow as ``burst`` goes up to 1."""
    radius = square.width() * _RADIUS
    pen = _outline_pen(theme, die, radius, burst)
    painter.save()
    painter.translate(square.center())
    painter.rotate(degrees)
    painter.setPen(pen)
    if not die.kept:
        painter.setOpacity(_DROPPED_OPACITY)
    if die.exploded:
        for x, y in _regular_polygon(_RAYS):
            ray_tip = QPointF(x, y) * square.width() / 2 * burst
            painter.drawLine(QPointF(0, 0), ray_tip)
        radius *= 1 - _ROOM_FOR_RAYS * burst
    painter.setBrush(theme["raised"])
    if _is_filled(die):
        painter.setBrush(theme["accent"])
    corners = _SHAPES.get(die.die, _ROUND)
    painter.drawPolygon(QPolygonF([QPointF(x, y) * radius for x, y in corners]))
    painter.restore()


def _outline_pen(theme: Theme, die: ThrownDie, radius: float, burst: float) -> QPen:
    """Return the pen for a die's outline: thick in its own tone, bright if it is filled or has rays, or plain."""
    thick = max(2, radius / 10)  # In pixels. Both grow with the die, from a least that can be seen.
    thin = max(1.2, radius / 18)
    has_rays = die.exploded and burst > 0
    if die.tone:
        pen = QPen(theme[die.tone], thick)
    elif _is_filled(die) or has_rays:
        pen = QPen(theme["focus"], thin)
    else:
        pen = QPen(theme["text"], thin)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def _face_text(die: ThrownDie) -> str:
    """Return what is written on a die: a dash for a blank, a Fudge die's sign, a symbol, or else its number."""
    if die.mark == BLANK:
        return "–"
    if die.die == "dF" and die.value in _FUDGE_FACES:
        return _FUDGE_FACES[die.value]
    return die.mark or str(die.value)


def described_die(die: ThrownDie) -> str:
    """Return a die in words for a screen reader, such as "d6 6 exploded"."""
    face = die.mark or str(die.value)
    if die.mark == BLANK:
        face = "blank"
    words = [die.name or die.die, face]
    if die.exploded:
        words.append("exploded")
    if die.singled_out:
        words.append("counts")
    if die.rerolled:
        words.append("re-rolled")
    elif not die.kept:
        words.append("dropped")
    return " ".join(words)
