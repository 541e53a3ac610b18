"""An on-off switch with its label."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from companion.gui.theme import Theme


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
