"""An on-off switch with its label."""

from collections.abc import Container, Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy

from companion.gui.theme import Theme
from companion.gui.widgets.layouts import STRETCH, column, holder, scrolling


class Switch(QAbstractButton):
    def __init__(self, text: str, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._words = text
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(text)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._words) + self._theme.px(60), self._theme.px(28))

    def minimumSizeHint(self) -> QSize:
        return QSize(self._theme.px(50), self._theme.px(26))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on = self._theme, self.isChecked()
        height = theme.px(23)
        track = QRectF(self.width() - 2 * height - 1, (self.height() - height) / 2, 2 * height, height)
        knob = QRectF(track.left() + on * height, track.top(), height, height).adjusted(3, 3, -3, -3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme["text" if self.isEnabled() else "muted"])
            words = self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideRight, int(track.left()))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, words)
            painter.setPen(QPen(theme["focus"], 2) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(theme["good" if on and self.isEnabled() else "line"])
            painter.drawRoundedRect(track, height / 2, height / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme["on_tone" if on else "muted"])
            painter.drawEllipse(knob)


class SwitchList(QScrollArea):
    """A switch for each of some ``names``, by id."""

    def __init__(self, names: Mapping[int, str], on: Container[int], theme: Theme) -> None:
        super().__init__()
        self._switches = {key: Switch(name, theme) for key, name in names.items()}
        for key, switch in self._switches.items():
            switch.setChecked(key in on)
        scrolling(holder(column(*self._switches.values(), STRETCH)), self)

    @property
    def on(self) -> list[int]:
        return [key for key, switch in self._switches.items() if switch.isChecked()]
