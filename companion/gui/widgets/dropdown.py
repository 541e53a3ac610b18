"""A dropdown that can show each option's odds, and tells which one is being pointed at."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionComboBox, QStyleOptionViewItem, QStylePainter

from companion.gui.direction import left_to_right
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ComboBox

_ODDS_ROLE = Qt.ItemDataRole.UserRole + 1
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LIST_SPARE_WIDTH = 40  # Pixels by which the open list is wider than its widest option and odds.
_LETTERS_FOR_ODDS = 12
_WIDEST_OPTION = 500
_LEAST_WIDTH = 60
_LEFT_PADDING = 10
_ROOM_FOR_ARROW = 24
_ODDS_SIZE = 13
_GAP_BEFORE_ODDS = 6
_PREFERRED_NAME_SIZES = (14, 13)  # The largest first.
_SMALLEST_NAME_SIZE = 12


class _OptionPainter(QStyledItemDelegate):
    """Paints an option in the open list, with its odds at the right."""

    def __init__(self, box: "OddsDropdown", theme: Theme) -> None:
        super().__init__(box)
        self._theme = theme

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        """Paint an option's name as Qt does, and then its odds at the right."""
        super().paint(painter, option, index)
        painter.setFont(self._theme.font(14))
        painter.setPen(self._theme["text"])
        right_padding = 10
        odds = index.data(_ODDS_ROLE) or ""
        painter.drawText(option.rect.adjusted(0, 0, -right_padding, 0), _RIGHT, odds)


class OddsDropdown(ComboBox):
    """A dropdown whose list shows odds. With ``odds_while_closed``, the closed box shows the chosen option's too."""

    chosen = Signal(object)  # The value of the option that the user has picked.
    pointed = Signal(object)  # The value of the option that is highlighted in the open list.
    opened = Signal()
    closed = Signal()

    def __init__(self, theme: Theme, odds_while_closed: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self._odds_while_closed = odds_while_closed
        self._open = False
        self._values: list[Any] = []
        self.setItemDelegate(_OptionPainter(self, theme))
        self.setMinimumContentsLength(4)
        self.activated.connect(self._report_chosen)
        self.highlighted.connect(self._report_pointed_at)

    @property
    def options_in_view(self) -> list[Any]:
        """The values of the options whose odds are in view, and so need working out."""
        if self._open:
            return self._values
        if self._odds_while_closed and self._values:
            return [self._values[self.currentIndex()]]
        return []

    def show_options(self, options: Mapping[Any, str], value: Any) -> None:
        """Show these options with one chosen. The list is rebuilt only if it differs, as that would disturb a popup."""
        texts = [left_to_right(text) for text in options.values()]
        texts_shown = [self.itemText(index) for index in range(self.count())]
        if list(options) != self._values or texts != texts_shown:
            self._values = list(options)
            self.clear()
            self.addItems(texts)
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))
        else:
            self.setCurrentIndex(-1)  # Nothing is chosen.

    def show_odds(self, odds: Mapping[Any, str]) -> None:
        """Show a text such as "64%" beside each option. ``odds`` gives them by the option's value."""
        for index, value in enumerate(self._values):
            figure = odds.get(value, "")
            figure_shown = self.itemData(index, _ODDS_ROLE) or ""
            if figure != figure_shown:
                self.setItemData(index, figure, _ODDS_ROLE)
                self.setItemData(index, f"{self.itemText(index)}, {figure}", Qt.ItemDataRole.AccessibleTextRole)
                self.update()

    def showPopup(self) -> None:
        """Open the list, wide enough for each option and its odds."""
        self._open = True
        self.view().installEventFilter(self)
        self.opened.emit()
        widest = 0
        for index in range(self.count()):
            odds_text = self.itemData(index, _ODDS_ROLE) or ""
            # The padding keeps room for odds that are still being worked out.
            text = self.itemText(index) + odds_text.ljust(_LETTERS_FOR_ODDS)
            widest = max(widest, self.fontMetrics().horizontalAdvance(text))
        options_width = min(widest, self._theme.px(_WIDEST_OPTION))
        self.view().setMinimumWidth(options_width + self._theme.px(_LIST_SPARE_WIDTH))
        super().showPopup()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Notice that the list has closed. Escape and a click elsewhere close it without calling ``hidePopup``."""
        if event.type() == QEvent.Type.Hide and self._open:
            self._open = False
            self.closed.emit()
        return False

    def minimumSizeHint(self) -> QSize:
        """Let the box be narrower than its text, which ``paintEvent`` shrinks to fit."""
        return QSize(self._theme.px(_LEAST_WIDTH), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the closed box, with the chosen option's name at the left and any odds at the right."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        theme = self._theme
        area = self.rect().adjusted(theme.px(_LEFT_PADDING), 0, -theme.px(_ROOM_FOR_ARROW), 0)
        odds_text, room_for_name = self._odds_and_room_for_name(area.width())
        name_size = self._size_that_fits(room_for_name)
        with QStylePainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            painter.setFont(theme.font(_ODDS_SIZE))
            painter.setPen(theme["muted"])
            painter.drawText(area, _RIGHT, odds_text)
            painter.setFont(theme.font(name_size))
            painter.setPen(theme.text_colour(self.isEnabled()))
            rounding_slack = 1  # In pixels, so that a name that only just fits is not cut short.
            name_width = room_for_name + rounding_slack
            name = theme.metrics(name_size).elidedText(self.currentText(), Qt.TextElideMode.ElideRight, name_width)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)

    def _odds_and_room_for_name(self, width: float) -> tuple[str, float]:
        """Return the odds to show in the closed box, and how much of its ``width`` they leave for the option's name.

        The odds are left out if the name would not fit beside them even at its smallest.
        """
        odds_text = self.currentData(_ODDS_ROLE)
        if not (odds_text and self._odds_while_closed):
            return "", width
        odds_width = _GAP_BEFORE_ODDS + self._theme.text_width(odds_text, _ODDS_SIZE)
        if self._theme.text_width(self.currentText(), _SMALLEST_NAME_SIZE) + odds_width > width:
            return "", width
        return odds_text, width - odds_width

    def _size_that_fits(self, room: float) -> int:
        """Return the largest size of text at which the chosen option's name fits a width, or else the smallest."""
        for size in _PREFERRED_NAME_SIZES:
            if self._theme.text_width(self.currentText(), size) <= room:
                return size
        return _SMALLEST_NAME_SIZE

    def _report_chosen(self, index: int) -> None:
        self.chosen.emit(self._values[index])

    def _report_pointed_at(self, index: int) -> None:
        """Emit the value of the option that is highlighted in the open list, so that its odds can be previewed."""
        if self._open:
            self.pointed.emit(self._values[index])
