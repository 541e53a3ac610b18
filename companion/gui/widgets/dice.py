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

_MOST_DRAWN = 30
_MOST_DESCRIBED = 100
_BETWEEN_HANDS = 12
_TUMBLE_MS = 280


def _regular(corners: int) -> list[tuple[float, float]]:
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
    """Dropped dice are dimmed, exploded ones have rays, and a die with a name is filled, or outlined in its tone."""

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
        """The final faces are there from the first frame: only the shapes turn."""
        self.hands = hands
        self.setAccessibleDescription("; ".join(map(_described, hands)))
        self.tumble.stop()
        if tumble:
            self.tumble.start()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.hands:
            return
        count = len(self.hands)
        caption = 0
        if any(hand.owner for hand in self.hands):
            caption = max(self._theme.px(14), self.height() // 10)
        most = min(_MOST_DRAWN, max(len(hand.dice) for hand in self.hands)) or 1

        def cell(across: int) -> tuple[float, float]:
            return self.width() / across, self.height() / math.ceil(count / across)

        def die_size(across: int, rows: int) -> float:
            width, height = cell(across)
            return min(
                (width - _BETWEEN_HANDS * (across > 1)) / math.ceil(most / rows), (height - caption) / rows
            ) * 0.7 ** (rows > 1)

        across, rows = max(product(range(1, count + 1), range(1, 5)), key=lambda layout: die_size(*layout))
        (width, height), size, per_row = cell(across), die_size(across, rows), math.ceil(most / rows)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, hand in enumerate(self.hands):
                left = index % across * width
                top = index // across * height + (height - caption - rows * size) / 2
                if caption:
                    painter.setFont(self._theme.font(caption * 0.8 / self._theme.scale))
                    painter.setPen(self._theme["muted"])
                    owner = _first_words(hand.owner, painter.fontMetrics(), int(width) - 8)
                    painter.drawText(QRectF(left + 4, top, width - 8, caption), owner)
                self._draw_hand(painter, hand, QPointF(left, top + caption), size, per_row)

    def _turn(self) -> None:
        self.update()

    def _draw_hand(self, painter: QPainter, hand: Hand, corner: QPointF, size: float, per_row: int) -> None:
        for index, die in enumerate(hand.dice[:_MOST_DRAWN]):
            painter.save()
            painter.translate(corner + QPointF(index % per_row + 0.5, index // per_row + 0.5) * size)
            if index == _MOST_DRAWN - 1 and len(hand.dice) > _MOST_DRAWN:
                self._write(painter, f"+{len(hand.dice) - index}", size * 0.42, "muted")
            else:
                self._draw_die(painter, die, size * 0.42, 1 if index % 2 else -1)
            painter.restore()

    def _draw_die(self, painter: QPainter, die: ThrownDie, radius: float, direction: int) -> None:
        theme = self._theme
        painter.setOpacity(1 if die.kept else 0.35)
        painter.save()
        if self.tumble.state() == QVariantAnimation.State.Running:
            painter.rotate(self.tumble.currentValue() * 140 * direction)
        filled = die.name and not die.tone
        outline = die.tone or ("focus" if filled or die.exploded else "text")
        pen = QPen(theme[outline], max(2, radius / 10) if die.tone else max(1.2, radius / 22))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        if die.exploded:
            for x, y in _regular(16):
                painter.drawLine(QPointF(x, y) * radius * 0.6, QPointF(x, y) * radius * 1.16)
        painter.setBrush(theme["accent" if filled else "raised"])
        painter.drawPolygon(QPolygonF([QPointF(x, y) * radius for x, y in _SHAPES.get(die.die, _ROUND)]))
        painter.restore()
        if die.die == "d4":
            painter.translate(0, radius * 0.14)
        if die.die == "dF" and abs(die.value) < 2:
            text = "−0+"[die.value + 1]
        else:
            text = str(die.value)
        self._write(painter, "–" if die.mark == BLANK else die.mark or text, radius, "on_accent" if filled else "text")

    def _write(self, painter: QPainter, text: str, radius: float, colour: str) -> None:
        painter.setFont(self._theme.font(radius * min(0.82, 2.1 / len(text)) / self._theme.scale, bold=True))
        painter.setPen(self._theme[colour])
        painter.drawText(QRectF(-2 * radius, -radius, 4 * radius, 2 * radius), Qt.AlignmentFlag.AlignCenter, text)


def _first_words(name: str, metrics: QFontMetrics, room: int) -> str:
    """As many whole words of a name as fit. The result beside the dice has it in full."""
    while " " in name[4:] and metrics.horizontalAdvance(name) > room:
        name = name.rpartition(" ")[0]
    return metrics.elidedText(name, Qt.TextElideMode.ElideRight, room + 1)


def _described(hand: Hand) -> str:
    def described(die: ThrownDie) -> str:
        if die.kept:
            fate = ""
        elif die.rerolled:
            fate = " re-rolled"
        else:
            fate = " dropped"
        if die.mark == BLANK:
            face = "blank"
        else:
            face = die.mark or die.value
        return f"{die.name or die.die} {face}{' exploded' * die.exploded}{fate}"

    return (f"{hand.owner}: " if hand.owner else "") + ", ".join(map(described, hand.dice[:_MOST_DESCRIBED]))
