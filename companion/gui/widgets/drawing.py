"""A picture as a list of things to paint, laid out so that every text has all the room that it needs."""

import math
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from companion.dice.throwing import ThrownDie
from companion.gui.direction import left_to_right
from companion.gui.theme import Theme

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight
TEXT_SIZE = 13
# Qt's flags as plain numbers, which are much quicker to combine and test.
_MIDDLE = Qt.AlignmentFlag.AlignVCenter.value
_CENTRED = CENTRE.value
_AT_RIGHT = RIGHT.value
_ANY_WRAPPING = Qt.TextFlag.TextWordWrap.value | Qt.TextFlag.TextWrapAnywhere.value
_NO_WRAPPING = 0
_SPARE_PIXELS = 2  # Added to the measured width of every text.


class StyledText(Struct, frozen=True):
    """A text and how it looks. Its ``colour`` is a name in the palette."""

    text: str
    size: float = TEXT_SIZE
    colour: str = "text"
    bold: bool = False


class PlacedText(Struct, frozen=True):
    """A text that has been given its place in a drawing."""

    area: QRectF
    words: str
    colour: QColor
    flags: int  # Qt's, for its alignment and wrapping.
    size: float
    bold: bool


class Box(Struct, frozen=True):
    area: QRectF
    colour: QColor
    filled: bool = True
    radius: float = 3


class Drawing:
    """Boxes, shapes and texts, which are painted in that order.

    Places and lengths are in pixels. Sizes of text are as at the usual scale, and are multiplied by ``zoom``. While
    ``is_hiding_text`` is on, texts take up their room but are left out, so that nothing moves when they appear.
    """

    def __init__(self, theme: Theme, zoom: float = 1) -> None:
        self.theme = theme
        self.zoom = zoom
        self.is_hiding_text = False
        self.bottom = 0.0  # Whoever lays it out says where it ends.
        self.boxes: list[Box] = []
        self.shapes: list[Callable[[QPainter], None]] = []
        self.texts: list[PlacedText] = []
        self.named_areas: dict[str, QRectF] = {}  # Room that is left for widgets to be laid over, by a name for each.
        self.dice: list[tuple[ThrownDie, QRectF]] = []  # Each die that is drawn, with its square.

    def px(self, length: float) -> int:
        """Return a length at the usual scale as pixels, at this drawing's scale and zoom."""
        return self.theme.px(length * self.zoom)

    def text_width(self, words: str, size: float = TEXT_SIZE, bold: bool = False) -> int:
        """Return the width of some words on one line."""
        return math.ceil(self.theme.text_width(words, size * self.zoom, bold)) + _SPARE_PIXELS

    def width_of(self, words: StyledText) -> int:
        """Return the width of a text on one line, in its own size and weight. An empty text takes no room."""
        if not words.text:
            return 0
        return self.text_width(words.text, words.size, words.bold)

    def longest_word_width(self, texts: Sequence[str], size: float = TEXT_SIZE, bold: bool = False) -> int:
        """Return the width of the longest word in any of the texts, which is the least in which they can all wrap."""
        words = " ".join(texts).split()
        return max((self.text_width(word, size, bold) for word in words), default=0)

    def line_height(self, size: float) -> int:
        return self.theme.line_height(size * self.zoom)

    def text_height(self, words: str, width: float, size: float = TEXT_SIZE, bold: bool = False) -> int:
        """Return the height of some words when they are wrapped to a width."""
        if not words:
            return 0
        return self._wrapped_height(words, width, size, bold, self._wrapping(words, width, size, bold))

    def add_text_in(
        self,
        area: QRectF,
        words: str,
        colour: str = "text",
        side: Qt.AlignmentFlag = LEFT,
        size: float = TEXT_SIZE,
        bold: bool = False,
    ) -> None:
        """Add a text that wraps within the area, in the middle of its height."""
        wrapping = self._wrapping(words, area.width(), size, bold)
        self._add_placed_text(
            area, StyledText(text=words, size=size, colour=colour, bold=bold), int(side) | _MIDDLE | wrapping
        )

    def add_text_from(self, words: StyledText, left: float, middle: float) -> float:
        """Write one line that starts at ``left``, with its middle at the height ``middle``. Returns where it ends."""
        height = self.line_height(words.size)
        width = self.width_of(words)
        self._add_placed_text(QRectF(left, middle - height / 2, width, height), words, _MIDDLE)
        return left + width

    def add_text_ending_at(self, words: StyledText, right: float, middle: float) -> float:
        """Write one line that ends at ``right``. Returns where it starts."""
        left = right - self.width_of(words)
        self.add_text_from(words, left, middle)
        return left

    def add_paragraph(
        self, words: StyledText, left: float, top: float, width: float, side: Qt.AlignmentFlag = LEFT
    ) -> float:
        """Write on as many lines as it takes, and return where the last one ends."""
        if not words.text:
            return top
        wrapping = self._wrapping(words.text, width, words.size, words.bold)
        height = self._wrapped_height(words.text, width, words.size, words.bold, wrapping)
        self._add_placed_text(QRectF(left, top, width, height), words, int(side) | _MIDDLE | wrapping)
        return top + height

    def add_box(self, area: QRectF, colour: str, radius: float, behind: int | None = None) -> None:
        """Add a filled box, on top of the other boxes unless ``behind`` is given.

        ``behind`` is an index in ``boxes``. To put a background under some contents, note ``len(drawing.boxes)`` before
        adding them, and pass that.
        """
        if behind is None:
            behind = len(self.boxes)
        self.boxes.insert(behind, Box(area, self.theme[colour], radius=radius))

    def paint(self, painter: QPainter, within: QRectF) -> None:
        """Paint the drawing. Boxes and texts that are not ``within`` view are skipped."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for box in self.boxes:
            if box.area.intersects(within):
                _paint_box(painter, box)
        for paint_shape in self.shapes:
            paint_shape(painter)
        for text in self.texts:
            if text.area.intersects(within):
                self._paint_text(painter, text)

    def _paint_text(self, painter: QPainter, text: PlacedText) -> None:
        """Paint a text in its area. Qt lays out one that wraps; a single line is placed here, which is quicker."""
        painter.setPen(text.colour)
        if text.flags & _ANY_WRAPPING:
            painter.setFont(self.theme.font(text.size, text.bold))
            painter.drawText(text.area, text.flags, left_to_right(text.words))
            return
        left = text.area.left()
        spare_width = text.area.width() - self.theme.text_width(text.words, text.size, text.bold)
        if text.flags & _CENTRED:
            left += spare_width / 2
        elif text.flags & _AT_RIGHT:
            left += spare_width
        top = text.area.center().y() - self.theme.line_height(text.size) / 2
        self.theme.write_line(painter, QPointF(round(left), round(top)), text.words, text.size, text.bold)

    def _add_placed_text(self, area: QRectF, words: StyledText, flags: int) -> None:
        """Add a text to be painted in an area, unless texts are being withheld. ``flags`` align and wrap it."""
        if words.text and not self.is_hiding_text:
            size = words.size * self.zoom
            self.texts.append(
                PlacedText(
                    area, words=words.text, colour=self.theme[words.colour], flags=flags, size=size, bold=words.bold
                )
            )

    def _wrapped_height(self, words: str, width: float, size: float, bold: bool, wrapping: int) -> int:
        """Return the height of some words in a width. ``wrapping`` is the flag that ``_wrapping`` gave for them."""
        if wrapping == _NO_WRAPPING:
            return self.line_height(size)
        return self.theme.wrapped_height(words, width, size * self.zoom, bold, wrapping)

    def _wrapping(self, words: str, width: float, size: float, bold: bool) -> int:
        """Return Qt's flag for how some words must wrap in a width: not at all, between words, or within them."""
        if "\n" not in words and self.text_width(words, size, bold) <= width:
            return _NO_WRAPPING
        if self.longest_word_width([words], size, bold) <= width + _SPARE_PIXELS:
            return Qt.TextFlag.TextWordWrap.value
        return Qt.TextFlag.TextWrapAnywhere.value


def first_that_fits(drawings: Iterable[Drawing], height: float) -> Drawing:
    """Return the first drawing that is no taller than ``height``, or else the last.

    Pass a generator, so that the drawings after the one that fits are never made.
    """
    for drawing in drawings:
        if drawing.bottom <= height:
            break
    return drawing


def _paint_box(painter: QPainter, box: Box) -> None:
    """Paint a rounded box: filled with its colour, or else only outlined in it."""
    if box.filled:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(box.colour)
    else:
        painter.setPen(QPen(box.colour, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.area, box.radius, box.radius)
