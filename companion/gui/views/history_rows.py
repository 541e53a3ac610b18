"""Draws one row of the history: a roll, an event of the ledger, or the heading of an evening."""

from datetime import date

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from companion.gameplay.history.event_view import EventView
from companion.gameplay.history.roll_view import RollView
from companion.gui.models.history import HistoryModel, HistoryRow, Index
from companion.gui.theme import Theme
from companion.gui.widgets.names import fitted_lines, wrapped_lines

# Sizes in pixels, at the usual size of text.
_LINE_HEIGHT = 19
_EVENING_HEIGHT = 26
_ROLL_PADDING = 14
_EVENT_PADDING = 8
_SCROLL_BAR = 11
_MOST_LINES = 4
_MOST_EVENT_TEXTS = 13  # A title, and a line for each of the most targets that a roll can have.
_INDENT = 24  # The coloured bar, and the margins.
_Cell = tuple[str, str]  # Its text, and its colour.
_NOTHING = ("", "muted")


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget, model: HistoryModel, theme: Theme) -> None:
        super().__init__(model)
        self._view = view
        self._model = model
        self._theme = theme

    def height_of(self, row: HistoryRow) -> int:
        px = self._theme.px
        if isinstance(row, date):
            return px(_EVENING_HEIGHT)
        if isinstance(row, EventView):
            return px(_EVENT_PADDING) + px(_LINE_HEIGHT) * len(self._event_lines(row))
        heads, details = self._lines(row)
        return px(_ROLL_PADDING) + px(_LINE_HEIGHT) * (len(heads) + len(details))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.rows[index.row()]
        theme = self._theme
        area = QRectF(option.rect).adjusted(1, 2, -1, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            outline = "raised"
            if option.state & QStyle.StateFlag.State_HasFocus:
                outline = "focus"
            painter.setPen(QPen(theme[outline], 1))
            painter.setBrush(theme["raised"])
            painter.drawRoundedRect(area, 6, 6)
        if isinstance(row, RollView):
            self._draw_roll(painter, area.adjusted(4, 5, -6, -5), row)
        elif isinstance(row, EventView):
            self._draw_event(painter, area.adjusted(4, 2, -6, -2), row)
        else:
            painter.setFont(theme.font(12))
            self._draw_line(painter, area, (index.data(), "muted"), _NOTHING)
        painter.restore()

    @property
    def _room(self) -> float:
        """The width for text. It is always less the scroll bar, so that no row changes height when that appears."""
        return self._view.width() - _INDENT - self._theme.px(_SCROLL_BAR)

    def _lines(self, roll: RollView) -> tuple[list[tuple[_Cell, _Cell]], list[str]]:
        """Return the bold lines, and the plain ones below them. What does not fit beside the outcome goes below."""
        bold = self._theme.metrics(14, bold=True)
        outcome = roll.label, _tone(roll)
        beside_outcome = self._room - bold.horizontalAdvance(roll.label) - 8
        details = [line for text in roll.log_lines for line in self._wrapped(text)]
        if bold.horizontalAdvance(roll.title) <= beside_outcome:
            return [((roll.title, "text"), outcome)], details
        if roll.heading:
            details = self._wrapped(roll.heading) + details
        if bold.horizontalAdvance(roll.who) <= beside_outcome:
            return [((roll.who, "text"), outcome)], details
        names = fitted_lines(self._theme, roll.who, self._room, size=14, bold=True)
        name_lines = [((name, "text"), _NOTHING) for name in names]
        return [*name_lines, (outcome, _NOTHING)], details

    def _event_lines(self, event: EventView) -> list[str]:
        texts = event.log_lines
        if len(texts) > _MOST_EVENT_TEXTS:
            texts = [texts[0], f"{len(event.changes):,} changes"]
        return [line for text in texts for line in self._wrapped(text)]

    def _wrapped(self, text: str) -> list[str]:
        lines = wrapped_lines(self._theme, text[:200], self._room, size=13)
        if len(lines) <= _MOST_LINES:
            return lines
        # The last line is cut short as it is drawn.
        return [*lines[: _MOST_LINES - 1], " ".join(lines[_MOST_LINES - 1 :])]

    def _draw_event(self, painter: QPainter, area: QRectF, event: EventView) -> None:
        # A thin bar shows which lines belong to one event.
        painter.fillRect(QRectF(area.left() + 1, area.top() + 3, 2, area.height() - 6), self._theme["muted"])
        line = QRectF(area.left() + 12, area.top(), area.width() - 12, self._theme.px(_LINE_HEIGHT))
        painter.setFont(self._theme.font(13))
        colour = "text"
        if event.struck:
            colour = "muted"
        for text in self._event_lines(event):
            self._draw_line(painter, line, (text, colour), _NOTHING)
            line.translate(0, line.height())

    def _draw_roll(self, painter: QPainter, area: QRectF, roll: RollView) -> None:
        theme = self._theme
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme[_tone(roll)])
        painter.drawRoundedRect(QRectF(area.left(), area.top(), 4, area.height()), 2, 2)
        line = QRectF(area.left() + 12, area.top(), area.width() - 12, theme.px(_LINE_HEIGHT))
        heads, details = self._lines(roll)
        font = QFont(theme.font(14, bold=True))
        font.setStrikeOut(roll.voided)
        painter.setFont(font)
        for left, right in heads:
            self._draw_line(painter, line, left, right)
            line.translate(0, line.height())
        painter.setFont(theme.font(13))
        time = f"{roll.at:%H:%M}"
        # The time goes on the last line that has room for it; the row's tooltip has it too.
        place_of_time = None
        for place, text in enumerate(details):
            if theme.width(f"{text}   {time}", 13) < line.width():
                place_of_time = place
        for place, text in enumerate(details):
            right = _NOTHING
            if place == place_of_time:
                right = (time, "muted")
            self._draw_line(painter, line, (text, "muted"), right)
            line.translate(0, line.height())

    def _draw_line(self, painter: QPainter, line: QRectF, left: _Cell, right: _Cell) -> None:
        for (text, colour), side in ((left, Qt.AlignmentFlag.AlignLeft), (right, Qt.AlignmentFlag.AlignRight)):
            if text:
                painter.setPen(self._theme[colour])
                fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(line.width()) + 2)
                painter.drawText(line, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, fitted)


def _tone(roll: RollView) -> str:
    if roll.voided or roll.replaced:
        return "muted"
    return roll.tone
