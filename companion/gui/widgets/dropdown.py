"""A dropdown that can show each option's odds, and tells which one is being pointed at."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionComboBox, QStyleOptionViewItem, QStylePainter

from companion.gui.direction import left_to_right
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ComboBox

_ODDS = Qt.ItemDataRole.UserRole + 1
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOM_FOR_ODDS = 40


class _OptionPainter(QStyledItemDelegate):
    def __init__(self, box: "OddsDropdown", theme: Theme) -> None:
        super().__init__(box)
        self._theme = theme

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        painter.setFont(self._theme.font(14))
        painter.setPen(self._theme["text"])
        painter.drawText(option.rect.adjusted(0, 0, -10, 0), _RIGHT, index.data(_ODDS) or "")


class OddsDropdown(ComboBox):
    """A dropdown whose list shows odds. With ``always``, the chosen option's odds show while it is closed too."""

    chosen = Signal(object)
    pointed = Signal(object)
    opened = Signal()
    closed = Signal()

    def __init__(self, theme: Theme, always: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self._always = always
        self._open = False
        self._values: list[Any] = []
        self.setItemDelegate(_OptionPainter(self, theme))
        self.setMinimumContentsLength(4)
        self.activated.connect(self._choose)
        self.highlighted.connect(self._point)

    @property
    def wanted(self) -> list[Any]:
        """The options whose odds are visible."""
        if self._open:
            return self._values
        if self._always and self._values:
            return [self._values[self.currentIndex()]]
        return []

    def show_options(self, options: Mapping[Any, str], value: Any) -> None:
        """Show these options with one chosen. The list is rebuilt only if it differs, as that would disturb a popup."""
        texts = [left_to_right(text) for text in options.values()]
        if list(options) != self._values or texts != list(map(self.itemText, range(self.count()))):
            self._values = list(options)
            self.clear()
            self.addItems(texts)
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))
        else:
            self.setCurrentIndex(-1)

    def show_odds(self, odds: Mapping[Any, str]) -> None:
        for index, value in enumerate(self._values):
            if (figure := odds.get(value, "")) != (self.itemData(index, _ODDS) or ""):
                self.setItemData(index, figure, _ODDS)
                self.setItemData(index, f"{self.itemText(index)}, {figure}", Qt.ItemDataRole.AccessibleTextRole)
                self.update()

    def showPopup(self) -> None:
        """Open the list, wide enough for each option and its odds."""
        self._open = True
        self.view().installEventFilter(self)
        self.opened.emit()
        # Odds that are still being worked out will need room too.
        texts = (f"{self.itemText(row)}{self.itemData(row, _ODDS) or '':<12}" for row in range(self.count()))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        self.view().setMinimumWidth(min(widest, self._theme.px(500)) + self._theme.px(_ROOM_FOR_ODDS))
        super().showPopup()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Notice that the list has closed. Escape and a click elsewhere close it without calling ``hidePopup``."""
        if event.type() == QEvent.Type.Hide and self._open:
            self._open = False
            self.closed.emit()
        return False

    def minimumSizeHint(self) -> QSize:
        return QSize(self._theme.px(60), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the chosen option and its odds. Where room is short its name is smaller, and then the odds go."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        theme = self._theme
        figure = ""
        if self._always:
            figure = self.currentData(_ODDS) or ""
        area = self.rect().adjusted(theme.px(10), 0, -theme.px(24), 0)
        room: float = area.width()
        if theme.width(self.currentText(), 12) + theme.width(figure, 13) + 6 > room:
            figure = ""
        if figure:
            room -= theme.width(figure, 13) + 6
        size = next((size for size in (14, 13) if theme.width(self.currentText(), size) <= room), 12)
        with QStylePainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            painter.setFont(theme.font(13))
            painter.setPen(theme["muted"])
            painter.drawText(area, _RIGHT, figure)
            painter.setFont(theme.font(size))
            painter.setPen(theme.text_colour(self.isEnabled()))
            name = theme.metrics(size).elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room + 1)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)

    def _choose(self, index: int) -> None:
        self.chosen.emit(self._values[index])

    def _point(self, index: int) -> None:
        if self._open:
            self.pointed.emit(self._values[index])
