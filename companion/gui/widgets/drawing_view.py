"""Widgets that show a drawing on a card."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from companion.gui.theme import Theme
from companion.gui.widgets.drawing import Drawing

_SCROLL_BAR_WIDTH = 11


class DrawingView(QWidget):
    """Paints a drawing on the card's colour. ``name`` is what a screen reader calls it."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.drawing = Drawing(theme)
        self._theme = theme
        self._drawn_from: object = None  # What ``drawing`` was made from, so that it is remade only after a change.
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # It is quicker if the card is not painted too.

    def show_drawing(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.update()

    def draw(self, lay_out: Callable[..., Drawing], *contents: object) -> int:
        """Show the drawing that ``lay_out(theme, *contents)`` returns, and return its height.

        Nothing is laid out or painted if the theme and the contents are as they were the last time.
        """
        drawn_from = (self._theme.name, self._theme.scale, *contents)
        if drawn_from != self._drawn_from:
            self._drawn_from = drawn_from
            self.show_drawing(lay_out(self._theme, *contents))
            self.setAccessibleDescription(". ".join(caption.words for caption in self.drawing.texts))
        return math.ceil(self.drawing.bottom)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self._theme["card"])
            self.drawing.paint(painter, QRectF(event.rect()))


class ScrollingDrawing(QScrollArea):
    """Shows a drawing that may be taller than its room."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.canvas = DrawingView(theme, name)
        self.setWidget(self.canvas)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_drawing_for_width(self, drawing_for_width: Callable[[int], Drawing]) -> None:
        """Show the drawing that is made for this area's width. One that must scroll is made again, narrower."""
        width = self.width()
        drawing = drawing_for_width(width)
        if drawing.bottom > self.height():
            width -= self.theme.px(_SCROLL_BAR_WIDTH)
            drawing = drawing_for_width(width)
        self.canvas.show_drawing(drawing)
        self.canvas.resize(width, math.ceil(drawing.bottom))
