"""Draws one row of the history."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from companion.gui.log.model import Index, LogModel
from companion.gui.theme import Theme

ROW_HEIGHT = 58


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: LogModel, theme: Theme) -> None:
        super().__init__(model)
        self._model, self._theme = model, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme = self._model.rows[index.row()], self._theme
        area = QRectF(option.rect).adjusted(1, 2, -1, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(theme["focus" if focused else "raised"], 1))
            painter.setBrush(theme["raised"])
            painter.drawRoundedRect(area, 6, 6)
        area.adjust(4, 5, -6, -5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme[entry.roll.tone])
        painter.drawRoundedRect(QRectF(area.left(), area.top(), 4, area.height()), 2, 2)
        line = QRectF(area.left() + 12, area.top(), area.width() - 12, area.height() / 2)
        painter.setFont(theme.font(14, bold=True))
        self._line(painter, line, (entry.title, "text"), (entry.roll.label, entry.roll.tone))
        painter.setFont(theme.font(13))
        detail = entry.roll.summary + (", re-roll" if entry.reroll_of else "")
        self._line(painter, line.translated(0, line.height()), (detail, "muted"), (f"{entry.at:%H:%M}", "muted"))
        painter.restore()

    def _line(self, painter: QPainter, line: QRectF, left: tuple[str, str], right: tuple[str, str]) -> None:
        """Each side is its text and its colour. The right one has first call on the room."""
        room = int(line.width())
        for (text, colour), alignment, share in (
            (right, Qt.AlignmentFlag.AlignRight, 0.55),
            (left, Qt.AlignmentFlag.AlignLeft, 1),
        ):
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room * share))
            painter.setPen(self._theme[colour])
            painter.drawText(line, alignment | Qt.AlignmentFlag.AlignVCenter, text)
            room -= painter.fontMetrics().horizontalAdvance(text) + 8
