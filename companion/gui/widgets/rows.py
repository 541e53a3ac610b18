"""What the roster and the list of moves share: painted buttons in a column that the arrow keys run through."""

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy

from companion.gui.theme import Theme
from companion.gui.widgets.accessible import ActsWhenTicked
from companion.gui.widgets.names import draw_name

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class RowButton(ActsWhenTicked, QAbstractButton):
    """A row that can be pressed. A click changes nothing by itself: its owner says whether it is checked."""

    menu_wanted = Signal(QPoint)
    pointed = Signal(bool)  # True when the pointer comes onto the row, and False when it leaves.

    def __init__(self, theme: Theme, height: int) -> None:
        super().__init__()
        self.theme = theme
        self._height = height
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """Ask for a square of the row's height. A layout ignores the width, and stretches the row."""
        return QSize(self.theme.px(self._height), self.theme.px(self._height))

    def nextCheckState(self) -> None:
        """Do nothing, where Qt would toggle the tick on a click. The row's owner decides which row is chosen."""

    def enterEvent(self, event: QEvent) -> None:
        self.pointed.emit(True)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(False)
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.come_into_view()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Let Up and Down go to the next button of the same kind, and Enter press as Space does."""
        key = Qt.Key(event.key())
        area = self._scroll_area()
        if key in _STEPS and area:
            rows = [row for row in area.findChildren(type(self)) if row.isVisible() and row.isEnabled()]
            rows.sort(key=lambda row: row.mapTo(area, QPoint()).y())
            place = rows.index(self) + _STEPS[key]
            if 0 <= place < len(rows):
                rows[place].setFocus()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def set_tab_stop(self, is_stop: bool) -> None:
        """Say whether Tab stops here. It stops once in each list, and the arrow keys reach the other rows."""
        if is_stop:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def come_into_view(self) -> None:
        """Scroll the list that the row is in, so that the row can be seen."""
        if area := self._scroll_area():
            area.ensureWidgetVisible(self, 0, 2)  # The margins to keep around it, in x and y.

    def draw_background(self, painter: QPainter) -> None:
        """Fill the row if it is chosen, pointed at or focused."""
        if self.isChecked() or self.underMouse() or self.hasFocus():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.theme.focus_pen(self.hasFocus()))
            if self.isChecked():
                painter.setBrush(self.theme["text"])
            else:
                painter.setBrush(self.theme["raised"])
            corner_radius = 6
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), corner_radius, corner_radius)

    def write(
        self, painter: QPainter, area: QRectF, text: str, size: int, muted: bool = False, right: bool = False
    ) -> None:
        """Write text in the row. A chosen row is filled with the colour of text, so its own text is in reverse.

        With ``right``, it is aligned to the right. Otherwise it is drawn as a name, which shrinks or wraps to fit.
        """
        theme = self.theme
        if not self.isChecked():
            painter.setPen(theme.text_colour(enabled=not muted))
        elif muted:
            painter.setPen(theme["line"])
        else:
            painter.setPen(theme["window"])
        if right:
            painter.setFont(theme.font(size))
            painter.drawText(area, _RIGHT, text)
        else:
            draw_name(painter, theme, area, text, size)

    def _scroll_area(self) -> QScrollArea | None:
        """Return the scrolling area that the row is in, if any."""
        widget = self.parentWidget()
        while widget and not isinstance(widget, QScrollArea):
            widget = widget.parentWidget()
        if isinstance(widget, QScrollArea):
            return widget
        return None
