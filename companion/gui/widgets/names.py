"""Draws a name in the room that it has: at its size, or smaller, or on two lines, and only then cut short."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from companion.gui.direction import left_to_right
from companion.gui.theme import Theme
from companion.gui.widgets.basic import Label

SMALL_TEXT_SIZE = 12
_SMALL_LINE_SPACING = SMALL_TEXT_SIZE + 1  # From one line of small text to the next.
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def fitted_lines(theme: Theme, text: str, room: float, size: int, bold: bool = False) -> list[str]:
    """Return the text as one line if it fits the width ``room``, and otherwise as two, which may still not fit.

    It is broken at a space: after a comma if that fits, or else as evenly as can be. With no space, it stays one line.
    """
    if theme.text_width(text, size, bold) <= room:
        return [text]
    breaks = []
    for index, letter in enumerate(text):
        if letter == " ":
            breaks.append([text[:index], text[index + 1 :]])

    def badness(lines: list[str]) -> tuple[bool, bool, float]:
        """Rank a break: best if both lines fit and the first ends at a comma, and then by how even they are."""
        first, second = lines
        first_width = theme.text_width(first, size, bold)
        second_width = theme.text_width(second, size, bold)
        fits_at_a_comma = second_width <= room and first.endswith(",")
        first_overflows = first_width > room
        longer_width = max(first_width, second_width)
        return first_overflows, not fits_at_a_comma, longer_width  # The least is the best, and False is less than True.

    return min(breaks, key=badness, default=[text])


def draw_name(painter: QPainter, theme: Theme, area: QRectF, text: str, size: int, bold: bool = False) -> None:
    """Draw a name in the painter's colour. It takes two lines only if the area is tall enough for them."""
    lines = [text]
    line_spacing = theme.text_px(_SMALL_LINE_SPACING)
    if theme.text_width(text, size, bold) > area.width():
        size = SMALL_TEXT_SIZE
        if area.height() >= 2 * line_spacing:
            lines = fitted_lines(theme, text, area.width(), size, bold)
    painter.setFont(theme.font(size, bold))
    for place, line in enumerate(lines):
        shown = line
        if theme.text_width(line, size, bold) > area.width():
            shown = theme.metrics(size, bold).elidedText(line, Qt.TextElideMode.ElideRight, area.width() + 1)
        lines_below_centre = place - (len(lines) - 1) / 2
        painter.drawText(area.translated(0, lines_below_centre * line_spacing), _LEFT, left_to_right(shown))


class NameLabel(Label):
    """A label for a name, or for a title with one in it. It is always tall enough for two small lines."""

    def __init__(self, theme: Theme, text: str = "", size: int = 14, colour: str = "text") -> None:
        super().__init__(text)
        self._theme = theme
        self._size = size
        self._colour = colour
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """Ask for the height of two small lines, and for no width: the name is fitted to whatever it gets."""
        return QSize(0, 2 * self._theme.text_px(_SMALL_LINE_SPACING))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._theme[self._colour])
            draw_name(painter, self._theme, QRectF(self.rect()), self.text(), self._size, bold=True)
