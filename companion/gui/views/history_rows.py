"""Draws one row of the history."""

from datetime import date

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from companion.gui.models.history import HistoryModel, Index
from companion.gui.theme import Theme
from companion.storage.entry import Entry

_LINE = 20
_PADDING = 16
_LETTERS_A_LINE = 31


def row_height(row: Entry | date) -> int:
    return _PADDING + _LINE * (2 + _wordy(row) + len(_extra_lines(row))) if isinstance(row, Entry) else 26


def _wordy(entry: Entry) -> bool:
    """Whether the outcome needs a line of its own."""
    return bool(entry.roll) and len(entry.title) + len(entry.roll.label if entry.roll else "") > _LETTERS_A_LINE


def _extra_lines(entry: Entry) -> list[str]:
    lines = [", ".join(mark for mark in entry.marks if mark != "amended")]
    if len(entry.versions) > 1:
        lines.append(f"was {entry.versions[0].roll.label}; amended: {entry.versions[-1].change}")
    return [line for line in [*lines, entry.note and f"“{entry.note}”"] if line]


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: HistoryModel, theme: Theme) -> None:
        super().__init__(model)
        self._model, self._theme = model, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self._model.rows[index.row()], self._theme
        area = QRectF(option.rect).adjusted(1, 2, -1, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(theme["focus" if focused else "raised"], 1))
            painter.setBrush(theme["raised"])
            painter.drawRoundedRect(area, 6, 6)
        if isinstance(row, Entry):
            self._entry(painter, area.adjusted(4, 6, -6, -6), row)
        else:
            painter.setFont(theme.font(12))
            self._line(painter, area, (index.data(), "muted"), ("", "muted"))
        painter.restore()

    def _entry(self, painter: QPainter, area: QRectF, entry: Entry) -> None:
        roll, theme = entry.roll, self._theme
        tone = roll.tone if roll and not (entry.voided or entry.rerolled) else "muted"
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme[tone])
        painter.drawRoundedRect(QRectF(area.left(), area.top(), 4, area.height()), 2, 2)
        line = QRectF(area.left() + 12, area.top(), area.width() - 12, theme.px(_LINE))
        font = QFont(theme.font(14, bold=True))
        font.setStrikeOut(entry.voided)
        painter.setFont(font)
        title, outcome = (entry.title if roll else entry.who, "text"), (roll.label if roll else "Secret", tone)
        if _wordy(entry):
            self._line(painter, line, title, ("", tone))
            line.translate(0, line.height())
            title, outcome = outcome, ("", tone)
        self._line(painter, line, title, outcome)
        painter.setFont(theme.font(13))
        details = [(roll.summary if roll else "rolled in secret", f"{entry.at:%H:%M}")]
        for left, right in details + [(extra, "") for extra in _extra_lines(entry)]:
            line.translate(0, line.height())
            self._line(painter, line, (left, "muted"), (right, "muted"))

    def _line(self, painter: QPainter, line: QRectF, left: tuple[str, str], right: tuple[str, str]) -> None:
        """Each side is its text and its colour. The right one has first call on the room."""
        room = int(line.width())
        for (text, colour), alignment, share in (
            (right, Qt.AlignmentFlag.AlignRight, 0.6),
            (left, Qt.AlignmentFlag.AlignLeft, 1),
        ):
            text = painter.fontMetrics().elidedText(text[:200], Qt.TextElideMode.ElideRight, int(room * share))
            painter.setPen(self._theme[colour])
            painter.drawText(line, alignment | Qt.AlignmentFlag.AlignVCenter, text)
            room -= painter.fontMetrics().horizontalAdvance(text) + 8 * bool(text)
