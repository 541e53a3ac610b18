"""Colours, fonts and the style sheet."""

import json
import math
import re
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QIcon, QPainter, QPalette, QPen, QStaticText
from PySide6.QtWidgets import QApplication

from companion.engine.outcomes import TONES
from companion.gui.direction import left_to_right
from companion.resources import resource

LEAST_TEXT_PIXELS = 12
USUAL_WINDOW = QSize(1280, 720)  # Every size in the code and the style sheet is for a window this large.

_MOST_WIDTHS_KEPT = 5000
_UNLIMITED_HEIGHT = 1e6
_TONE_RULES = """
QLabel[tone="{0}"] {{ color: ${0}; }}
QPushButton[tone="{0}"]:checked {{ background: ${0}; border-color: ${0}; color: $on_tone; }}
"""
# Last, so that it wins over every other border.
_FOCUS_RULES = """
QPushButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus, QPlainTextEdit:focus, QListWidget:focus,
QPushButton[role]:focus, QPushButton[tone]:checked:focus { border: 1px solid $focus; }
QPushButton:checked:focus, QPushButton[role="roll"]:focus,
QPushButton[role="primary"]:focus { text-decoration: underline; }
"""
_ROLES = {
    "window": (QPalette.ColorRole.Window,),
    "card": (QPalette.ColorRole.Base, QPalette.ColorRole.Button),
    "text": (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText, QPalette.ColorRole.ButtonText),
    "muted": (QPalette.ColorRole.PlaceholderText,),
    "mixed": (QPalette.ColorRole.Link,),
}


class Theme(QObject):
    """A palette, and a ``scale`` for every length. No text has a size under ``smallest``, or under 12 pixels."""

    changed = Signal()

    def __init__(self, name: str, scale: float, smallest: int = 0) -> None:
        super().__init__()
        self._smallest = smallest
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._application = application
        is_first_theme = application.windowIcon().isNull()
        if is_first_theme:  # What the whole application shares is set up only once.
            application.setStyle("Fusion")
            application.setWindowIcon(QIcon(str(resource("icon.svg"))))
            for font in resource("fonts").glob("*.otf"):
                QFontDatabase.addApplicationFont(str(font))
            QApplication.setFont(_typeface())
        self.choose(name, scale)

    def choose(self, name: str, scale: float) -> None:
        """Take up the palette of this name, "dark" or "light", and a scale. ``apply`` then restyles the app."""
        # Measurements are cached, because the same few texts are measured again for every change of the odds.
        self._widths: dict[tuple[str, float, bool], float] = {}
        self._line_heights: dict[float, int] = {}
        self.name = name
        self.scale = scale
        colours = json.loads(resource("palettes.json").read_bytes())[name]
        self._colours = {key: QColor(value) for key, value in colours.items()}

    def apply(self) -> None:
        """Restyle the whole app.

        Call this only once the window is built: under a style sheet, a widget is restyled whenever it gets a new
        parent.
        """
        palette = QPalette(self["card"], self["window"])
        for key, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, self[key])
        # If one sheet replaces another, Qt restyles each widget once for every parent above it. Clearing is quicker.
        self._application.setStyleSheet("")
        self._application.setPalette(palette)
        self._application.setStyleSheet(self.style_sheet())
        self.changed.emit()

    def style_sheet(self) -> str:
        """Return the style sheet, in these colours and at this scale."""

        def scaled(length: re.Match[str]) -> str:
            """Return a length such as "8px", scaled. A font's size is also kept large enough to read."""
            size = int(length["size"])
            if length["font"]:
                return f"font-size: {self.text_px(size)}px"
            return f"{self.px(size)}px"

        colours = {key: colour.name() for key, colour in self._colours.items()}
        tone_rules = "".join(_TONE_RULES.format(tone) for tone in TONES)
        sheet = resource("theme.qss").read_text("utf-8") + tone_rules + _FOCUS_RULES
        sheet = re.sub(r"(?P<font>font-size: )?(?P<size>\d+)px", scaled, sheet)
        return Template(sheet).substitute(colours, arrow=resource("arrow.svg").as_posix())

    def __getitem__(self, name: str) -> QColor:
        """Return the palette's colour of that name, such as "muted" or "good"."""
        return self._colours[name]

    def text_colour(self, enabled: bool) -> QColor:
        """Return the colour for a control's text, which is muted while the control is disabled."""
        if enabled:
            return self["text"]
        return self["muted"]

    def focus_pen(self, has_focus: bool) -> QPen:
        """Return the pen for a control's outline, which is drawn only while it has the keyboard."""
        if has_focus:
            return QPen(self["focus"], 2)
        return QPen(Qt.PenStyle.NoPen)

    def px(self, size: float) -> int:
        """Return a length in pixels, scaled with the size of the text."""
        return max(1, round(size * self.scale))

    def text_px(self, size: float) -> int:
        """Return a size of text in pixels: scaled, and never too small to read."""
        unscaled = max(size, self._smallest)
        return max(LEAST_TEXT_PIXELS, round(unscaled * self.scale))

    def font(self, size: float, bold: bool = False) -> QFont:
        """Return the font of a size. It is shared, so copy it before changing it."""
        return _font(self.text_px(size), bold)

    def metrics(self, size: float, bold: bool = False) -> QFontMetricsF:
        return _metrics(self.text_px(size), bold)

    def text_width(self, text: str, size: float, bold: bool = False) -> float:
        """Return the width in pixels of a text on one line. It is measured once, and then remembered."""
        key = (text, size, bold)
        if key not in self._widths:
            if len(self._widths) > _MOST_WIDTHS_KEPT:
                self._widths.clear()
            self._widths[key] = self.metrics(size, bold).horizontalAdvance(text)
        return self._widths[key]

    def wrapped_height(self, text: str, width: float, size: float, bold: bool, wrap_flag: int) -> int:
        """Return the height of a text that wraps at ``width``, in the way that Qt's ``wrap_flag`` says."""
        return _wrapped_height(text, width, self.text_px(size), bold, wrap_flag)

    def write_line(self, painter: QPainter, top_left: QPointF, text: str, size: float, bold: bool) -> None:
        """Paint one line of text with the painter's pen."""
        font, line = _laid_out(text, self.text_px(size), bold)
        painter.setFont(font)
        painter.drawStaticText(top_left, line)

    def line_height(self, size: float) -> int:
        """Return the height in pixels of one line of text of a size. It is measured once, and then remembered."""
        if size not in self._line_heights:
            self._line_heights[size] = math.ceil(self.metrics(size).height())
        return self._line_heights[size]


def enlargement_for(window: QSize) -> float:
    """Return how many times larger a window is than ``USUAL_WINDOW``, in width or height, whichever is less."""
    return min(window.width() / USUAL_WINDOW.width(), window.height() / USUAL_WINDOW.height())


@lru_cache(maxsize=2000)
def _laid_out(text: str, pixels: int, bold: bool) -> tuple[QFont, QStaticText]:
    """Return a font, and a line that keeps its layout in that font and so is much quicker to paint a second time."""
    line = QStaticText(left_to_right(text))
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(font=_font(pixels, bold))
    return _font(pixels, bold), line


@lru_cache(maxsize=2000)
def _wrapped_height(text: str, width: float, pixels: int, bold: bool, wrap_flag: int) -> int:
    """Measure the height of a text that wraps at ``width``, in a font that is ``pixels`` tall."""
    room = QRectF(0, 0, width, _UNLIMITED_HEIGHT)
    return math.ceil(_metrics(pixels, bold).boundingRect(room, wrap_flag, text).height())


@cache
def _metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(_font(pixels, bold))


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = _typeface()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.Normal)
    if bold:
        font.setWeight(QFont.Weight.DemiBold)
    return font


def _typeface() -> QFont:
    """Return Inter without its contextual forms, which draw the x of 6x 4d6 as a multiplication sign."""
    font = QFont("Inter")
    font.setFeature(QFont.Tag("calt"), 0)
    return font
