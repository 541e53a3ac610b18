"""Labels, buttons and lists that have accessible names, and keep users' text plain."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from companion.gui.direction import left_to_right
from companion.gui.theme import LEAST_TEXT_PIXELS
from companion.gui.widgets.accessible import ActsWhenTicked

W = TypeVar("W", bound=QWidget)


class Label(QLabel):
    """A label that shows any text as it was typed: never as markup, and never turned around by a name in it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        """Show a text, which reads from left to right even if it starts with a name in Arabic or Hebrew."""
        super().setText(left_to_right(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a plain-text label. Its ``role``, such as "title" or "muted", picks its look in the style sheet."""
    widget = Label(text, role)
    widget.setWordWrap(wrap)
    return widget


class ShrinkingLabel(Label):
    """One line of text that fits the width it is given, first with a smaller font and then by ending in "…".

    ``shrinks_to`` is the least share of its size that the font may have: 0.7 is 70%, and 1 never shrinks.
    """

    def __init__(self, text: str = "", role: str = "", shrinks_to: float = 1) -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._shrinks_to = shrinks_to

    def minimumSizeHint(self) -> QSize:
        """Ask for one line of height but no width, so that a layout may squeeze the text."""
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the text smaller if it does not fit, and cut it short if even the smallest size is too wide."""
        font = self.font()
        needed = self.fontMetrics().horizontalAdvance(self.text())
        if needed > self.width():
            share_that_fits = 0.97 * self.width() / needed  # With a little to spare.
            shrunk = int(font.pixelSize() * max(self._shrinks_to, share_that_fits))
            font.setPixelSize(max(LEAST_TEXT_PIXELS, shrunk))
        room = self.width() + 1  # Widths are rounded to whole pixels, so text that only just fits needs one to spare.
        text = QFontMetrics(font).elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), self.alignment() | Qt.AlignmentFlag.AlignVCenter, text)


class _Button(ActsWhenTicked, QPushButton):
    """An ordinary button, which a screen reader can work even if it is checkable."""


class _OnceButton(_Button):
    """A button that ignores the second press of a double click."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second press of a double click, which Qt would otherwise count as another click."""


def button(
    text: str, clicked: Callable[[], object] | None = None, role: str = "", tip: str = "", once: bool = False
) -> QPushButton:
    """Return a button that calls ``clicked``. With ``once``, a double click counts as one click.

    Its ``role``, such as "primary" or "quiet", picks its look in the style sheet.
    """
    button_class = _Button
    if once:
        button_class = _OnceButton
    widget = button_class(escape_ampersands(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    # A click leaves no focus ring behind; the keyboard still reaches it.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        widget.clicked.connect(lambda: clicked())  # Qt would pass whether it is ticked.
    return named(widget, text, tip)


def make_exclusive(
    parent: QWidget, buttons: Sequence[QAbstractButton], chosen: Callable[[int], object]
) -> QButtonGroup:
    """Group buttons so that only one is on at a time.

    Whenever one comes on, by a click or by the arrow keys, ``chosen`` is called with its index.
    """
    group = QButtonGroup(parent)
    for place, option in enumerate(buttons):
        option.setCheckable(True)
        group.addButton(option, place)

    def report(place: int, on: bool) -> None:
        """Call ``chosen`` for the button that came on. Qt also reports the one that went off."""
        if on:
            chosen(place)

    group.idToggled.connect(report)
    return group


def named(widget: W, name: str, tip: str = "") -> W:
    """Give a control its name and help, for the pointer and for screen readers."""
    widget.setAccessibleName(name)
    set_tip(widget, tip)
    return widget


def set_tip(widget: QWidget, tip: str) -> None:
    """Give a widget its tooltip. A screen reader gets the plain words, as it would read the tooltip's HTML aloud."""
    widget.setAccessibleDescription(tip)
    if tip:
        paragraphs = [html_text(line) for line in tip.splitlines()]
        widget.setToolTip("".join(paragraphs))
    else:
        widget.setToolTip("")


def html_text(text: str) -> str:
    """Return text as HTML, for the places where Qt would otherwise guess whether it is markup."""
    return f"<p>{html.escape(left_to_right(text))}</p>"


def escape_ampersands(text: str) -> str:
    """Return text for a button, a tab or a menu, where a lone ampersand would mark a shortcut.

    The text also goes through ``left_to_right``, so that a right-to-left name does not reorder its neighbours.
    """
    return left_to_right(text).replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    """Colour a widget by a tone of the theme, such as "good" or "bad". An empty tone gives it its usual colour."""
    set_style_property(widget, "tone", tone)


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on, and update the widget's look to match."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        # A widget that has been styled already keeps its look until it is styled again.
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


class ComboBox(QComboBox):
    """A dropdown that follows the style sheet, and that the mouse wheel never changes."""

    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        self.setMaxVisibleItems(14)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)

    def set_options(self, options: Mapping[Any, str]) -> None:
        """Replace the options, given as labels by value. The current choice is kept if it is still among them."""
        current = self.currentData()
        self.clear()
        for value, text in options.items():
            self.addItem(left_to_right(text), value)
        if current in options:
            self.setCurrentIndex(list(options).index(current))

    def set_options_and_fit_width(self, options: Mapping[Any, str], chosen: object) -> None:
        """Replace the options, select ``chosen``, and make the box as wide as the longest option."""
        self.set_options(options)
        self.setCurrentIndex(self.findData(chosen))
        self.setMinimumContentsLength(0)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to scroll the panel, so that it never changes a choice in passing."""
        event.ignore()


def dropdown(name: str, options: Mapping[Any, str], chosen: object = None) -> ComboBox:
    """Return a dropdown of labels by value, with one of the values ``chosen``; by default, the first."""
    box = named(ComboBox(), name)
    box.set_options(options)
    if chosen in options:
        box.setCurrentIndex(list(options).index(chosen))
    return box
