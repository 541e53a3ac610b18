"""Builders that keep spacing, and the order of focus, the same everywhere."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QWidget,
)

GAP = 6
GUTTER = 12
STRETCH = None
Item = QWidget | QLayout | None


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


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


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
