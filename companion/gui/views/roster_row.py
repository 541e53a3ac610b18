"""One character in the roster: their name, how they are, and their ring."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent

from companion.gui.theme import Theme
from companion.gui.widgets.basic import named
from companion.gui.widgets.names import SMALL, wrapped_lines
from companion.gui.widgets.rows import RowButton
from companion.words import joined

# Sizes in pixels, at the usual size of text.
_ROW_HEIGHT = 38
_LINE_HEIGHT = 14
_RING_SIZE = 34
_WOUNDS_SIZE = 22
_ROOM_FOR_NAME = 133


class Ring(RowButton):
    """The round button that makes a character a target."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        on = self.isChecked()
        centre = QRectF(self.rect()).center()
        if self.hasFocus() or self.underMouse():
            outline = "focus"
        elif on:
            outline = "accent"
        else:
            outline = "line"
        fill = "card"
        mark = "muted"
        outline_width = 1
        if on:
            fill = "accent"
            mark = "on_accent"
        if self.hasFocus():
            outline_width = 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme[outline], outline_width))
            painter.setBrush(theme[fill])
            painter.drawEllipse(centre, theme.px(14), theme.px(14))
            painter.setPen(QPen(theme[mark], 1.6))
            painter.drawEllipse(centre, theme.px(7), theme.px(7))
            if on:
                painter.setBrush(theme["on_accent"])
                painter.drawEllipse(centre, theme.px(3), theme.px(3))


class _WoundsButton(RowButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        row = self.parentWidget()
        on_chosen_row = isinstance(row, RowButton) and row.isChecked()
        colour = "muted"
        if on_chosen_row and not (self.underMouse() or self.hasFocus()):
            colour = "window"
        with QPainter(self) as painter:
            self.draw_background(painter)
            painter.setPen(self.theme[colour])
            painter.setFont(self.theme.font(15))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "±")


class RosterRow(RowButton):
    """A character's name and state, which chooses them when clicked. Whoever is down is dimmed."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, _ROW_HEIGHT)
        self.ring = Ring(theme, _RING_SIZE)
        self.wounds = _WoundsButton(theme, _WOUNDS_SIZE)
        for part in (self.wounds, self.ring):
            part.setParent(self)
        self._shown = ("", "", False, "")

    def show_lines(self, name: str, detail: str, down: bool, health_label: str) -> None:
        """Show a character. With a ``health_label``, such as "Stamina", a button changes their wounds."""
        if (name, detail, down, health_label) != self._shown:
            self._shown = name, detail, down, health_label
            named(self, name, joined(". ", name, detail, "Click to roll as them; right-click for more."))
            named(self.ring, f"Target {name}", f"Target {name}, or stop targeting them.")
            wounds = f"{health_label} and conditions"
            named(self.wounds, f"{wounds} of {name}", f"Change {wounds} by hand (W).")
            self.wounds.setVisible(bool(health_label))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        """Make room for a long name's second line, and for every line of the words below it."""
        name, detail, _, _ = self._shown
        extra_height = _LINE_HEIGHT * max(0, len(self._detail_lines()) - 1)
        if detail and self.theme.width(name, SMALL) > self.theme.px(_ROOM_FOR_NAME):
            extra_height += 10
        return super().sizeHint() + QSize(0, self.theme.px(extra_height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self.theme.px(_RING_SIZE)
        small = self.theme.px(_WOUNDS_SIZE)
        self.ring.setGeometry(self.width() - size - 2, (self.height() - size) // 2, size, size)
        self.wounds.setGeometry(self.width() - size - small, self.height() - small, small, small)

    def paintEvent(self, event: QPaintEvent) -> None:
        name, _, down, _ = self._shown
        lines = self._detail_lines()
        line_height = self.theme.px(_LINE_HEIGHT)
        area = QRectF(self.rect()).adjusted(8, 2, -self.theme.px(_RING_SIZE) - 2, -2)
        details_height = 0
        if lines:
            details_height = line_height * len(lines) + 1
        with QPainter(self) as painter:
            self.draw_background(painter)
            if down:
                painter.setOpacity(0.6)
            self.write(painter, area.adjusted(0, 0, 0, -details_height), name, 14)
            line_area = QRectF(area.left(), area.bottom() - details_height, area.width(), line_height)
            for line in lines:
                self.write(painter, line_area, line, SMALL, muted=True)
                line_area.translate(0, line_height)

    def _detail_lines(self) -> list[str]:
        _, detail, _, health_label = self._shown
        room = _ROOM_FOR_NAME
        if health_label:
            room -= _WOUNDS_SIZE
        lines = [line.strip("· ") for line in wrapped_lines(self.theme, detail, self.theme.px(room), SMALL)]
        return [line for line in lines if line]
