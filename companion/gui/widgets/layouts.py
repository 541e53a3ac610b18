"""Builders that keep spacing, and the order of focus, the same everywhere."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from companion.gui.widgets.rows import RowButton

GAP = 6
GUTTER = 12
STRETCH = None
WINDOW_FRAME = QSize(16, 44)  # Qt cannot know a frame's size before its window is shown. This allows for any usual one.
Item = QWidget | QLayout | None


def row(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    """Return a layout of items from left to right. Spare room goes to the item ``grow``, and to each STRETCH."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, grow)


def column(*items: Item, gap: int = GAP, grow: Item = None) -> QBoxLayout:
    """Return a layout of items from top to bottom. Spare room goes to the item ``grow``, and to each STRETCH."""
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, grow)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, grow: Item) -> QBoxLayout:
    """Return a layout of items with no margins. Spare room goes to ``grow``, and to each STRETCH."""
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for item in items:
        stretch = 0
        if item is grow:
            stretch = 1
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, stretch)
        else:
            box.addLayout(item, stretch)
    return box


def as_widget(layout: QLayout) -> QWidget:
    """Wrap a layout in a plain widget, which can then be hidden or scrolled as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scroll_area_for(content: QWidget) -> QScrollArea:
    """Return a new area that scrolls the content up and down."""
    area = QScrollArea()
    set_up_scrolling(area, content)
    return area


def set_up_scrolling(area: QScrollArea, content: QWidget) -> None:
    """Make an area scroll its content up and down. Qt then also passes the content's events to its ``eventFilter``."""
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)


class CardBacking(QWidget):
    """Paints a card's colour behind a layout. A change in it then repaints only itself, not the card and the window."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Fill the widget with the card's colour, and tell Qt that nothing behind it needs painting."""
        # This is set here because each new style sheet clears it.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QApplication.palette().base())


class SnugArea(QScrollArea):
    """An area as tall as its content. It scrolls only if the window has no room for that, as with very large text."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        set_up_scrolling(self, content)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        """Let the area be squeezed to a sliver, in which its content scrolls."""
        return QSize(0, 20)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Ask for a new height whenever the content is laid out again."""
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)


class LeftoverHeightBox(QWidget):
    """Takes the height that its neighbours leave, but no less than ``least`` pixels.

    Wrapped text in it would otherwise claim their height too.
    """

    def __init__(self, layout: QLayout, least: int) -> None:
        super().__init__()
        self.setLayout(layout)
        self.setMinimumHeight(least)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def hasHeightForWidth(self) -> bool:
        """Tell Qt that the height does not depend on the width, so that wrapped text inside claims no more room."""
        return False


class Card(QFrame):
    """One of the window's panels. The style sheet finds it by its ``name``."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setProperty("role", "card")

    def fill(self, layout: QLayout) -> None:
        """Give the card its contents, inside the usual margins."""
        top_margin = 8
        layout.setContentsMargins(GUTTER, top_margin, GUTTER, GUTTER)
        self.setLayout(layout)


def clear(layout: QLayout) -> None:
    """Empty a layout, and delete the widgets that were in it."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def order_focus(window: QWidget) -> None:
    """Make Tab follow the layout. Qt follows the order of creation, and much here is made when first needed."""
    for first, second in pairwise(_focusable(window)):
        QWidget.setTabOrder(first, second)


def _focusable(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """Yield the visible widgets that Tab can reach, in the order in which they are laid out."""
    if isinstance(part, QLayout):
        for index in range(part.count()):
            if item := part.itemAt(index):
                yield from _focusable(item.widget() or item.layout())
    elif part and part.isVisible():
        # Whatever has the focus counts too: Tab stops at only one row of a list, but the arrow keys reach the others.
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus or part.hasFocus():
            yield part
        if isinstance(part, QScrollArea):
            yield from _focusable(part.widget())
        elif part.layout():
            yield from _focusable(part.layout())
        else:  # With no layout, any buttons on it are placed by hand, such as the target ring on a roster's row.
            for child in part.findChildren(RowButton, options=Qt.FindChildOption.FindDirectChildrenOnly):
                yield from _focusable(child)
