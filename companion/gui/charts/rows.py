"""Several rolls at a glance: a bar for each, divided by its outcomes."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.dice.percent import percent
from companion.gui.theme import Theme
from companion.systems.odds import Odds
from companion.systems.report import chances_line


class Row(Struct, frozen=True):
    name: str
    odds: Odds
    note: str = ""


class RowsChart(QWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._theme = theme
        self.rows: Sequence[Row] = ()
        self.setAccessibleName(name)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.setAccessibleDescription(
            ". ".join(f"{row.name}: {chances_line(row.odds)} {row.note}".strip() for row in rows)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme, zoom = self._theme, max(1, self.width() / self._theme.px(800))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            legend = self._draw_legend(painter, zoom)
            pitch = min(theme.px(130 * zoom), (self.height() - legend) / len(self.rows))
            size = max(10, min(28 * zoom, pitch * 0.48 / theme.scale))
            painter.setFont(theme.font(min(size, 16 * zoom), bold=True))
            metrics = painter.fontMetrics()
            names = min(self.width() * 0.3, max(metrics.horizontalAdvance(row.name) for row in self.rows) + 14)
            notes = max(metrics.horizontalAdvance(row.note) + 14 * bool(row.note) for row in self.rows)
            for index, row in enumerate(self.rows):
                line = QRectF(0, legend + index * pitch, self.width(), pitch * 0.84)
                painter.setFont(theme.font(min(size, 16 * zoom), bold=True))
                painter.setPen(theme["text"])
                name = metrics.elidedText(row.name, Qt.TextElideMode.ElideRight, int(names) - 8)
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, row.note)
                painter.setFont(theme.font(size, bold=True))
                self._draw_bar(painter, line.adjusted(names, 0, -notes, 0), row.odds)

    def _draw_legend(self, painter: QPainter, zoom: float) -> int:
        """Returns the height that it took."""
        painter.setFont(self._theme.font(13 * zoom, bold=True))
        height, left, top = self._theme.px(22 * zoom), 0, 0
        possible = ((each.label, each.tone) for row in self.rows for each, weight in row.odds.weights.items() if weight)
        for name, tone in dict.fromkeys(possible):
            width = painter.fontMetrics().horizontalAdvance(f"■ {name}") + 16
            if left and left + width > self.width():
                left, top = 0, top + height
            painter.setPen(self._theme[tone])
            painter.drawText(QRectF(left, top, width, height), Qt.AlignmentFlag.AlignVCenter, f"■ {name}")
            left += width
        return top + height + 4

    def _draw_bar(self, painter: QPainter, bar: QRectF, odds: Odds) -> None:
        left = bar.left()
        for outcome, chance in odds.chances().items():
            if not chance:
                continue
            part = QRectF(left, bar.top(), max(1.5, bar.width() * float(chance) - 1.5), bar.height())
            left += bar.width() * float(chance)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme[outcome.tone])
            painter.drawRoundedRect(part, 3, 3)
            painter.setPen(self._theme["on_tone"])
            words = percent(chance, 1)
            if painter.fontMetrics().horizontalAdvance(words) + 4 < part.width():
                painter.drawText(part, Qt.AlignmentFlag.AlignCenter, words)
