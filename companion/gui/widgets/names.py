"""Draws a name in the room that it has: at its size, or smaller, or on two lines, and only then cut short."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gui.theme import Theme
from companion.gui.widgets.basic import html_text

SMALL = 12
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def fitted_lines(theme: Theme, text: str, room: float, size: int, bold: bool = False) -> list[str]:
    """The text on one line at ``size``, or else broken at a space into two. The second may still be too long."""
    if theme.width(text, size, bold) <= room:
        return [text]
    cut = text.rfind(" ", 0, len(theme.metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, room)) + 1)
    return [text[:cut], text[cut + 1 :]] if cut > 0 else [text]


def draw_name(painter: QPainter, theme: Theme, area: QRectF, text: str, size: int, bold: bool = False) -> None:
    """In the painter's colour. It takes two lines only if the area is tall enough for them."""
    lines, pitch = [text], theme.px(SMALL + 1)
    if theme.width(text, size, bold) > area.width():
        size = SMALL
        if area.height() >= 2 * pitch:
            lines = fitted_lines(theme, text, area.width(), size, bold)
    painter.setFont(theme.font(size, bold))
    for place, line in enumerate(lines):
        if theme.width(line, size, bold) > area.width():
            line = theme.metrics(size, bold).elidedText(line, Qt.TextElideMode.ElideRight, area.width() + 1)
        painter.drawText(area.translated(0, (place - (len(lines) - 1) / 2) * pitch), _LEFT, line)


class NameLabel(QWidget):
    def __init__(self, theme: Theme, text: str) -> None:
        super().__init__()
        self._theme, self._text = theme, text
        self.setToolTip(html_text(text))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self._theme.px(SMALL + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._theme["text"])
            draw_name(painter, self._theme, QRectF(self.rect()), self._text, 14, bold=True)
