"""Draws thrown dice in their shapes."""

import math
from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from companion.dice.die import BLANK
from companion.dice.throwing import ThrownDie
from companion.engine.roll import Hand
from companion.gui.theme import Theme
from companion.words import joined

_MOST_DRAWN = 30
_MOST_DESCRIBED = 100
_MOST_ROWS = 4  # Of one hand's dice.
_BETWEEN_HANDS = 12
_TUMBLE_MS = 280
_FUDGE_FACES = {-1: "−", 0: "0", 1: "+"}
_SHORTEST_NAME = 4  # "Sir Kay" is not cut to "Sir".


def _regular(corners: int) -> list[tuple[float, float]]:
    """Return the corners of a regular polygon of radius 1, starting at the top."""
    return [(math.sin(math.tau * n / corners), -math.cos(math.tau * n / corners)) for n in range(corners)]


_SQUARE = [(-0.78, -0.78), (0.78, -0.78), (0.78, 0.78), (-0.78, 0.78)]
_KITE = [(0, -1), (0.96, -0.14), (0.96, 0.26), (0, 1), (-0.96, 0.26), (-0.96, -0.14)]
_SHAPES: dict[str, Sequence[tuple[float, float]]] = {
    "d4": [(0, -1), (1, 0.68), (-1, 0.68)],
    "d6": _SQUARE,
    "dF": _SQUARE,
    "d8": _regular(4),
    "d10": _KITE,
    "d100": _KITE,
    "d12": _regular(5),
    "d20": _regular(6),
}
_ROUND = _regular(24)


class DiceView(QWidget):
    """Draws hands of dice.

    Dropped dice are dimmed, and exploded ones have rays. A die with a name is filled, or outlined in its tone.
    """

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.hands: Sequence[Hand] = ()
        self.tumble = QVariantAnimation(self)
        self.tumble.setStartValue(-1.0)
        self.tumble.setEndValue(0.0)
        self.tumble.setDuration(_TUMBLE_MS)
        self.tumble.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.tumble.valueChanged.connect(self._turn)
        self.setAccessibleName("Dice")

    def show_hands(self, hands: Sequence[Hand], tumble: bool = False) -> None:
        """Show some dice. If they ``tumble``, only the shapes turn: the final faces are there from the first frame."""
        self.hands = hands
        self.setAccessibleDescription("; ".join(map(_described, hands)))
        self.tumble.stop()
        if tumble:
            self.tumble.start()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the hands in a grid, choosing the number across and the rows of dice that make the dice largest."""
        if not self.hands:
            return
        hand_count = len(self.hands)
        caption_height = 0
        if any(hand.owner for hand in self.hands):
            caption_height = max(self._theme.px(14), self.height() // 10)
        most_dice = min(_MOST_DRAWN, max(len(hand.dice) for hand in self.hands)) or 1

        def cell(across: int) -> tuple[float, float]:
            return self.width() / across, self.height() / math.ceil(hand_count / across)

        def die_size(across: int, rows: int) -> float:
            width, height = cell(across)
            if across > 1:
                width -= _BETWEEN_HANDS
            size = min(width / math.ceil(most_dice / rows), (height - caption_height) / rows)
            if rows > 1:
                size *= 0.7  # One row is easier to read, so several must be much larger to win.
            return size

        layouts = product(range(1, hand_count + 1), range(1, _MOST_ROWS + 1))
        across, rows = max(layouts, key=lambda layout: die_size(*layout))
        width, height = cell(across)
        size = die_size(across, rows)
        per_row = math.ceil(most_dice / rows)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, hand in enumerate(self.hands):
                left = index % across * width
                top = index // across * height + (height - caption_height - rows * size) / 2
                if caption_height:
                    painter.setFont(self._theme.font(caption_height * 0.8 / self._theme.scale))
                    painter.setPen(self._theme["muted"])
                    owner = _first_words(hand.owner, painter.fontMetrics(), int(width) - 8)
                    painter.drawText(QRectF(left + 4, top, width - 8, caption_height), owner)
                self._draw_hand(painter, hand, QPointF(left, top + caption_height), size, per_row)

    def _turn(self) -> None:
        self.update()

    def _draw_hand(self, painter: QPainter, hand: Hand, corner: QPointF, size: float, per_row: int) -> None:
        """Draw one person's dice in rows. If there are too many, the last place says how many more there are."""
        for index, die in enumerate(hand.dice[:_MOST_DRAWN]):
            painter.save()
            painter.translate(corner + QPointF(index % per_row + 0.5, index // per_row + 0.5) * size)
            if index == _MOST_DRAWN - 1 and len(hand.dice) > _MOST_DRAWN:
                self._write(painter, f"+{len(hand.dice) - index}", size * 0.42, "muted")
            else:
                self._draw_die(painter, die, size * 0.42, direction=(-1, 1)[index % 2])
            painter.restore()

    def _draw_die(self, painter: QPainter, die: ThrownDie, radius: float, direction: int) -> None:
        """Draw one die at the origin. While it tumbles, it turns one way or the other by its ``direction``."""
        is_filled = die.name and not die.tone
        fill = "raised"
        ink = "text"
        if is_filled:
            fill = "accent"
            ink = "on_accent"
        if die.tone:
            pen = QPen(self._theme[die.tone], max(2, radius / 10))
        elif is_filled or die.exploded:
            pen = QPen(self._theme["focus"], max(1.2, radius / 22))
        else:
            pen = QPen(self._theme["text"], max(1.2, radius / 22))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if not die.kept:
            painter.setOpacity(0.35)

        painter.save()
        if self.tumble.state() == QVariantAnimation.State.Running:
            painter.rotate(self.tumble.currentValue() * 140 * direction)
        painter.setPen(pen)
        if die.exploded:
            for x, y in _regular(16):
                painter.drawLine(QPointF(x, y) * radius * 0.6, QPointF(x, y) * radius * 1.16)
        painter.setBrush(self._theme[fill])
        painter.drawPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _SHAPES.get(die.die, _ROUND)]))
        painter.restore()
        if die.die == "d4":
            painter.translate(0, radius * 0.14)
        self._write(painter, _face_text(die), radius, ink)

    def _write(self, painter: QPainter, text: str, radius: float, colour: str) -> None:
        painter.setFont(self._theme.font(radius * min(0.82, 2.1 / len(text)) / self._theme.scale, bold=True))
        painter.setPen(self._theme[colour])
        painter.drawText(QRectF(-2 * radius, -radius, 4 * radius, 2 * radius), Qt.AlignmentFlag.AlignCenter, text)


def _first_words(name: str, metrics: QFontMetrics, room: int) -> str:
    """Return as many whole words of a name as fit. The result beside the dice has it in full."""
    while " " in name[_SHORTEST_NAME:] and metrics.horizontalAdvance(name) > room:
        name = name.rpartition(" ")[0]
    return metrics.elidedText(name, Qt.TextElideMode.ElideRight, room + 1)


def _face_text(die: ThrownDie) -> str:
    if die.mark == BLANK:
        return "–"
    if die.die == "dF" and die.value in _FUDGE_FACES:
        return _FUDGE_FACES[die.value]
    return die.mark or str(die.value)


def _described(hand: Hand) -> str:
    """Return a hand in words, for a screen reader."""
    return joined(": ", hand.owner, ", ".join(map(_described_die, hand.dice[:_MOST_DESCRIBED])))


def _described_die(die: ThrownDie) -> str:
    """Return a die in words for a screen reader, such as "d6 6 exploded"."""
    face = die.mark or str(die.value)
    if die.mark == BLANK:
        face = "blank"
    words = [die.name or die.die, face]
    if die.exploded:
        words.append("exploded")
    if die.rerolled:
        words.append("re-rolled")
    elif not die.kept:
        words.append("dropped")
    return " ".join(words)
