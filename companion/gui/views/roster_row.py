"""One character in the roster: their name, how they are, and their ring."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent

from companion.gui.theme import Theme
from companion.gui.widgets.basic import named
from companion.gui.widgets.names import SMALL, wrapped_lines
from companion.gui.widgets.rows import RowButton
from companion.words import joined

_ROW, _LINE, _RING, _TEND, _ROOM_FOR_NAME = 38, 14, 34, 22, 133


class Ring(RowButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on, centre = self.theme, self.isChecked(), QRectF(self.rect()).center()
        if self.hasFocus() or self.underMouse():
            outline = "focus"
        elif on:
            outline = "accent"
        else:
            outline = "line"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme[outline], 2 if self.hasFocus() else 1))
            painter.setBrush(theme["accent" if on else "card"])
            painter.drawEllipse(centre, theme.px(14), theme.px(14))
            painter.setPen(QPen(theme["on_accent" if on else "muted"], 1.6))
            painter.drawEllipse(centre, theme.px(7), theme.px(7))
            if on:
                painter.setBrush(theme["on_accent"])
                painter.drawEllipse(centre, theme.px(3), theme.px(3))


class _Tend(RowButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        row = self.parentWidget()
        chosen = isinstance(row, RowButton) and row.isChecked()
        with QPainter(self) as painter:
            self.draw_background(painter)
            painter.setPen(self.theme["window" if chosen and not (self.underMouse() or self.hasFocus()) else "muted"])
            painter.setFont(self.theme.font(15))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "±")


class RosterRow(RowButton):
    """Whoever is ``down`` is dimmed."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, _ROW)
        self.ring, self.tend = Ring(theme, _RING), _Tend(theme, _TEND)
        for part in (self.tend, self.ring):
            part.setParent(self)
        self._shown = ("", "", False, "")

    def show_lines(self, name: str, detail: str, down: bool, health_label: str) -> None:
        """Show a character. With a ``health_label``, such as "Stamina", a button changes their wounds."""
        if (name, detail, down, health_label) != self._shown:
            self._shown = name, detail, down, health_label
            named(self, name, joined(". ", name, detail, "Click to roll as them; right-click for more."))
            named(self.ring, f"Target {name}", f"Make {name} a target, or let them go.")
            wounds = f"{health_label} and conditions"
            named(self.tend, f"{wounds} of {name}", f"Change {wounds} by hand (W).")
            self.tend.setVisible(bool(health_label))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        """Return a long name takes a second line, and the words below it as many as they need."""
        (name, detail, *_), theme = self._shown, self.theme
        long = detail and theme.width(name, SMALL) > theme.px(_ROOM_FOR_NAME)
        return super().sizeHint() + QSize(0, theme.px(10 * bool(long) + _LINE * len(self._detail_lines()[1:])))

    def resizeEvent(self, event: QResizeEvent) -> None:
        size, small = self.theme.px(_RING), self.theme.px(_TEND)
        self.ring.setGeometry(self.width() - size - 2, (self.height() - size) // 2, size, size)
        self.tend.setGeometry(self.width() - size - small, self.height() - small, small, small)

    def paintEvent(self, event: QPaintEvent) -> None:
        (name, _, down, _), theme, lines = self._shown, self.theme, self._detail_lines()
        area, line = QRectF(self.rect()).adjusted(8, 2, -theme.px(_RING) - 2, -2), theme.px(_LINE)
        with QPainter(self) as painter:
            self.draw_background(painter)
            painter.setOpacity(0.6 if down else 1)
            self.write(painter, area.adjusted(0, 0, 0, -line * len(lines) - bool(lines)), name, 14)
            for place, words in enumerate(reversed(lines), 1):
                self.write(
                    painter, QRectF(8, area.bottom() - line * place - 1, area.width(), line), words, SMALL, muted=True
                )

    def _detail_lines(self) -> list[str]:
        _, detail, _, health_label = self._shown
        room = self.theme.px(_ROOM_FOR_NAME - _TEND * bool(health_label))
        return [line.strip("· ") for line in wrapped_lines(self.theme, detail, room, SMALL) if line.strip("· ")]
