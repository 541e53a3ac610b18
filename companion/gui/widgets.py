"""Small builders that keep spacing the same everywhere, and users' text plain."""

import html
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

GAP = 6
GUTTER = 12
STRETCH = None
Item = QWidget | QLayout | None
W = TypeVar("W", bound=QWidget)


def row(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, grow)


def column(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, grow)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, grow: Item) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, int(item is grow))
        else:
            box.addLayout(item, int(item is grow))
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Card(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setProperty("role", "card")

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(16, GUTTER, 16, GUTTER)
        self.setLayout(layout)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class Line(QLabel):
    """One line of text that takes the width it is given: it shrinks its font as far as ``least``, then elides."""

    def __init__(self, text: str = "", role: str = "", least: float = 1) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._least = least

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        needed = self.fontMetrics().horizontalAdvance(self.text())
        if needed > self.width():
            font.setPixelSize(int(font.pixelSize() * max(self._least, 0.97 * self.width() / needed)))
        text = QFontMetrics(font).elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), self.alignment() | Qt.AlignmentFlag.AlignVCenter, text)


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    # A click leaves no focus ring behind; the keyboard still reaches it.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return named(widget, text, tip)


def menu_button(text: str, menu: QMenu, role: str = "", tip: str = "") -> QPushButton:
    """Unlike ``setMenu``, this does not hold up the caller while the menu is open."""
    widget: QPushButton = button(text, lambda: menu.popup(widget.mapToGlobal(widget.rect().bottomLeft())), role, tip)
    return widget


def named(widget: W, name: str, tip: str = "") -> W:
    """Gives a control its name and help, for the pointer and for screen readers."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(html_text(tip) if tip else "")
    return widget


def html_text(text: str) -> str:
    """For the places where Qt would guess whether text is markup."""
    return f"<p>{html.escape(text)}</p>"


def literal(text: str) -> str:
    """In buttons, tabs and menus a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    restyle(widget, "tone", tone)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class ComboBox(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        self.setMaxVisibleItems(14)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)

    def offer(self, options: Mapping[Any, str]) -> None:
        """Keeps the current choice if it is still on offer."""
        current = self.currentData()
        self.clear()
        for value, text in options.items():
            self.addItem(text, value)
        self.setCurrentIndex(list(options).index(current) if current in options else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def order_focus(window: QWidget) -> None:
    """Makes Tab follow the layout. Qt follows the order of creation, and much here is made when first needed."""
    for first, second in pairwise(_focusable(window)):
        QWidget.setTabOrder(first, second)


def _focusable(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _focusable(item.widget() or item.layout())
    elif part and part.isVisible():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        else:
            yield from _focusable(part.widget() if isinstance(part, QScrollArea) else part.layout())
