"""An on-off switch with its label."""

from collections.abc import Container, Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy

from companion.gui.direction import left_to_right
from companion.gui.theme import Theme
from companion.gui.widgets.accessible import ActsWhenTicked
from companion.gui.widgets.layouts import STRETCH, as_widget, column, set_up_scrolling

_TRACK_HEIGHT = 23  # The track is twice as wide.
_ROOM_FOR_TRACK = 60  # With a gap after the words.
_KNOB_INSET = 3  # Between the knob and the edge of the track.


class Switch(ActsWhenTicked, QAbstractButton):
    def __init__(self, text: str, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._words = left_to_right(text)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(text)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        words_width = self.fontMetrics().horizontalAdvance(self._words)
        return QSize(words_width + self._theme.px(_ROOM_FOR_TRACK), self._theme.px(28))

    def minimumSizeHint(self) -> QSize:
        """Ask for room for the track alone. The words are cut short if they must be."""
        return QSize(self._theme.px(50), self._theme.px(26))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the words on the left, and on the right a track whose knob slides over when it is on."""
        height = self._theme.px(_TRACK_HEIGHT)
        width = 2 * height
        track = QRectF(self.width() - width - 1, (self.height() - height) / 2, width, height)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._theme.text_colour(self.isEnabled()))
            words = self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideRight, int(track.left()))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, words)
            self._draw_track(painter, track)
            self._draw_knob(painter, track)

    def _draw_track(self, painter: QPainter, track: QRectF) -> None:
        colour = "line"
        if self.isChecked() and self.isEnabled():
            colour = "good"
        painter.setPen(self._theme.focus_pen(self.hasFocus()))
        painter.setBrush(self._theme[colour])
        radius = track.height() / 2
        painter.drawRoundedRect(track, radius, radius)

    def _draw_knob(self, painter: QPainter, track: QRectF) -> None:
        """Draw the knob at the left end of the track, or at its right end if the switch is on."""
        end_of_track = QRectF(track.left(), track.top(), track.height(), track.height())
        colour = "muted"
        if self.isChecked():
            end_of_track.moveRight(track.right())
            colour = "on_tone"
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._theme[colour])
        painter.drawEllipse(end_of_track.adjusted(_KNOB_INSET, _KNOB_INSET, -_KNOB_INSET, -_KNOB_INSET))


class SwitchList(QScrollArea):
    """A scrolling list of switches. ``names`` gives each one's label by id, and the ids in ``on`` start on."""

    def __init__(self, names: Mapping[int, str], on: Container[int], theme: Theme) -> None:
        super().__init__()
        self._switches = {key: Switch(name, theme) for key, name in names.items()}
        for key, switch in self._switches.items():
            switch.setChecked(key in on)
        content = as_widget(column(*self._switches.values(), STRETCH))
        set_up_scrolling(self, content)

    @property
    def ids_switched_on(self) -> list[int]:
        """The ids of the switches that are on."""
        return [key for key, switch in self._switches.items() if switch.isChecked()]
