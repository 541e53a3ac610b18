"""Several members at a glance: a bar for each set of odds, divided by its outcomes."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.dice.percent import percent
from companion.engine.chances import Odds
from companion.engine.report import chances_line
from companion.gui.theme import Theme
from companion.gui.widgets.basic import html_text

_LEAST_FOR_TWO_LINES = 30
_BAR_SHARE = 0.27


class TargetBar(Struct, frozen=True):
    """The odds that all of ``names`` have."""

    names: Sequence[str]
    odds: Odds
    note: str = ""

    @property
    def name(self) -> str:
        return ", ".join(self.names)


class RowsChart(QWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._theme = theme
        self.rows: Sequence[TargetBar] = ()
        self._with_legend = True
        self.setAccessibleName(name)

    def show_rows(self, rows: Sequence[TargetBar], with_legend: bool = True) -> None:
        self.rows = rows
        self._with_legend = with_legend
        self.setAccessibleDescription(
            ". ".join(f"{row.name}: {chances_line(row.odds)} {row.note}".strip() for row in rows)
        )
        self.setToolTip("".join(html_text(f"{row.name}: {row.note}") for row in rows if row.note))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the legend, and under it each row: on two lines if there is room, and otherwise on one."""
        if not self.rows:
            return
        theme = self._theme
        zoom = max(1, self.width() / self._theme.px(800))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            legend = 0
            if self._with_legend:
                legend = self._draw_legend(painter, zoom)
            row_height = min(theme.px(90 * zoom), (self.height() - legend) / len(self.rows))
            if row_height >= theme.px(_LEAST_FOR_TWO_LINES):
                draw = self._draw_on_two_lines
            else:
                draw = self._draw_on_one_line
            for index, row in enumerate(self.rows):
                draw(painter, QRectF(0, legend + index * row_height, self.width(), row_height), row, zoom)

    def _draw_on_two_lines(self, painter: QPainter, area: QRectF, row: TargetBar, zoom: float) -> None:
        theme = self._theme
        line = QRectF(0, area.top(), area.width(), min(theme.px(20 * zoom), area.height() * 0.48))
        self._write(painter, line, row, min(14 * zoom, line.height() * 0.8 / theme.scale))
        bar = QRectF(0, line.bottom() + 1, area.width(), (area.height() - line.height()) * 0.86)
        self._draw_bar(painter, bar, row.odds, max(10, min(26 * zoom, bar.height() * 0.6 / theme.scale)))

    def _draw_on_one_line(self, painter: QPainter, area: QRectF, row: TargetBar, zoom: float) -> None:
        """Draw a row's words and then its bar, which is at the end of the line and the same length for all."""
        words = area.adjusted(0, 0, -area.width() * _BAR_SHARE - 8, 0)
        self._write(painter, words, row, max(10, min(13 * zoom, area.height() * 0.75 / self._theme.scale)))
        self._draw_bar(
            painter,
            QRectF(words.right() + 8, area.top() + 1, area.width() * _BAR_SHARE, area.height() - 2),
            row.odds,
            largest=11,
        )

    def _write(self, painter: QPainter, line: QRectF, row: TargetBar, size: float) -> None:
        """Write a row's names and its note. The note may take up to two thirds of the line."""
        theme = self._theme
        middle = Qt.AlignmentFlag.AlignVCenter
        note = theme.metrics(size).elidedText(row.note, Qt.TextElideMode.ElideRight, line.width() * 0.7)
        painter.setPen(theme["text"])
        painter.setFont(theme.font(size))
        painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, note)
        room = int(line.width() - theme.width(note, size)) - 12
        painter.setFont(theme.font(size, bold=True))
        painter.drawText(line, middle, _fitted(row.names, painter.fontMetrics(), room))

    def _draw_legend(self, painter: QPainter, zoom: float) -> int:
        """Draw the legend, and return the height that it took."""
        painter.setFont(self._theme.font(13 * zoom, bold=True))
        height = self._theme.px(22 * zoom)
        left = 0
        top = 0
        possible = (
            (outcome.label, outcome.tone) for row in self.rows for outcome, weight in row.odds.weights.items() if weight
        )
        for name, tone in dict.fromkeys(possible):
            width = painter.fontMetrics().horizontalAdvance(f"■ {name}") + 16
            if left and left + width > self.width():
                left = 0
                top = top + height
            painter.setPen(self._theme[tone])
            painter.drawText(QRectF(left, top, width, height), Qt.AlignmentFlag.AlignVCenter, f"■ {name}")
            left += width
        return top + height + 4

    def _draw_bar(self, painter: QPainter, bar: QRectF, odds: Odds, largest: float) -> None:
        """Divide a bar among the outcomes, and write in each part's chance, at up to the ``largest`` size."""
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
            words = percent(chance, places=1)
            size = int(largest * min(1, (part.width() - 6) / self._theme.width(words, largest, bold=True)))
            if size >= 10:
                painter.setFont(self._theme.font(size, bold=True))
                painter.drawText(part, Qt.AlignmentFlag.AlignCenter, words)


def _fitted(names: Sequence[str], metrics: QFontMetrics, room: int) -> str:
    """Return as many of the names as there is room for, and the number of the others."""
    for shown in range(len(names), 0, -1):
        text = ", ".join(names[:shown])
        if shown < len(names):
            text += f" and {len(names) - shown} more"
        if metrics.horizontalAdvance(text) <= room:
            break
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room + 1)
