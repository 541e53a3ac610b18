"""Finds text that cannot be read, by painting a window on a device that writes down every text that it is given."""

from itertools import combinations

from msgspec import Struct
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QLineEdit, QWidget

SLACK = 1.5  # Pixels by which a text's box may pass an edge without any of its ink doing so.


class Ink(Struct):
    text: str
    pixels: int
    area: QRectF


class _Recorder(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.inks = []

    def drawTextItem(self, at, item):
        # Only the height of a capital is counted, as lines may be set closer than their font's full height.
        height = item.ascent() * 0.75
        area = self.painter().combinedTransform().mapRect(QRectF(at.x(), at.y() - height, item.width(), height))
        if item.text().strip():
            self.inks.append(Ink(item.text(), item.font().pixelSize(), area))

    def type(self):
        return QPaintEngine.Type.User

    def _ignore(self, *_):
        return True

    begin = end = updateState = drawPath = drawPixmap = drawImage = drawPolygon = drawRects = drawLines = _ignore


class _Paper(QPaintDevice):
    def __init__(self, widget):
        super().__init__()
        self._widget = widget
        self.recorder = _Recorder()

    def paintEngine(self):
        return self.recorder

    def metric(self, metric):
        return self._widget.metric(metric)


def inks_of(widget):
    """The texts that a widget paints itself, without those of its children."""
    paper = _Paper(widget)
    with QPainter(paper) as painter:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    return paper.recorder.inks


def unreadable(window, least_pixels):
    """Describes each text in a window that is too small, cut short, cut off by an edge, or written over another."""
    faults = []
    for widget in window.findChildren(QWidget):
        if widget.window() is not window or widget.visibleRegion().isEmpty() or isinstance(widget, QLineEdit):
            continue
        room = _room_for(widget).adjusted(-SLACK, -SLACK, SLACK, SLACK)
        inks = inks_of(widget)
        for ink in inks:
            if ink.pixels < least_pixels:
                faults.append(f"{ink.text!r} is {ink.pixels} pixels")
            if _is_cut_short(ink.text, widget):
                faults.append(f"{ink.text!r} is cut short")
            if not room.contains(ink.area):
                faults.append(f"{ink.text!r} is cut off")
        for one, other in combinations(inks, 2):
            if one.area.adjusted(SLACK, 0, -SLACK, 0).intersects(other.area):
                faults.append(f"{one.text!r} runs into {other.text!r}")
    return faults


def _is_cut_short(text, widget):
    is_button_for_a_dialog = widget.inherits("QPushButton") and widget.text() == text
    is_still_being_worked_out = text == "…" or text.startswith("Working out")
    return text.endswith("…") and not (is_button_for_a_dialog or is_still_being_worked_out)


def _room_for(widget):
    """The part of a widget that can be seen. Whatever scrolls may be above or below that."""
    room = QRectF(widget.visibleRegion().boundingRect())
    parent = widget.parentWidget()
    if isinstance(parent, QAbstractScrollArea) and parent.verticalScrollBar().maximum():
        return room.adjusted(0, -1e6, 0, 1e6)
    while parent:
        if isinstance(parent, QAbstractScrollArea) and parent.verticalScrollBar().maximum():
            return QRectF(room.left(), 0, room.width(), widget.height())
        parent = parent.parentWidget()
    return room
