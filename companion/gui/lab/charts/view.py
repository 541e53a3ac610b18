"""Shows a study's chart under its title and legend, with its figures under the pointer, and exports it."""

import html
import math

from PySide6.QtCore import QBuffer, QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from companion.gui.lab.charts.bars import Bars, Stacks
from companion.gui.lab.charts.drawing import TEXT_SIZE, Body, Box, Drawing, Spot
from companion.gui.lab.charts.heat import Heat
from companion.gui.lab.charts.lines import Lines
from companion.gui.theme import Theme
from companion.systems.lab.study import Chart, Study

_BODIES = {Chart.LINES: Lines, Chart.STACKS: Stacks, Chart.BARS: Bars, Chart.HEAT: Heat}
_SCROLL_BAR = 12
_PNG_SCALE = 2
_TITLE_SIZE = 15


def least_width(study: Study, theme: Theme) -> float:
    return _least_width(_BODIES[study.chart](Drawing(theme), study))


def _least_width(body: Body) -> float:
    study, drawing = body.study, body.drawing
    names = [study.title, study.caption, *(each.name for each in study.columns), *{row.group for row in study.rows}]
    return max(body.least_width(), drawing.narrowest(names, _TITLE_SIZE, bold=True) + body.px(20))


class Canvas(QWidget):
    """As large as its chart needs to be, and no smaller than the room that it is offered."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.drawing = Drawing(theme)
        self._pointed: Spot | None = None
        self.setAccessibleName("Lab chart")
        self.setMouseTracking(True)

    def lay_out(self, study: Study, room: QSize) -> None:
        self.drawing = drawing = Drawing(self.drawing.theme)
        self._pointed = None
        body = _BODIES[study.chart](drawing, study)
        width = math.ceil(max(room.width(), _least_width(body)))
        top = drawing.paragraph(body.px(4), width, study.title, "text", _TITLE_SIZE, bold=True)
        top = drawing.paragraph(top, width, study.caption, "muted", TEXT_SIZE) + body.px(6)
        if body.legend:
            top = self._legend(study, top, width) + body.px(4)
        bottom = body.draw(QRectF(0, top, width, room.height() - top - body.px(10)))
        self.resize(width, math.ceil(bottom) + 2)
        self.setAccessibleDescription(". ".join(filter(None, [study.title, study.caption, study.finding])))
        self.update()

    def picture(self, form: str) -> bytes:
        """The whole chart as a "png" or an "svg" file, with a margin."""
        buffer, margin = QBuffer(), self.drawing.theme.px(16)
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        page = self.rect().adjusted(-margin, -margin, margin, margin)
        device: QImage | QSvgGenerator
        if form == "png":
            device = QImage(page.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
            device.setDevicePixelRatio(_PNG_SCALE)
        else:
            device = QSvgGenerator()
            device.setOutputDevice(buffer)
            device.setSize(page.size())
            device.setViewBox(page.translated(margin, margin))
        with QPainter(device) as painter:
            painter.translate(margin, margin)
            painter.fillRect(page, self.drawing.theme["card"])
            self.drawing.paint(painter, QRectF(page))
        if isinstance(device, QImage):
            device.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._pointed:
                painter.fillRect(self._pointed.area, self.drawing.theme["raised"])
            self.drawing.paint(painter, QRectF(event.rect()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = next((each for each in self.drawing.spots if each.area.contains(event.position())), None)
        if spot is not self._pointed:
            self._pointed = spot
            words = f"<p style='white-space: pre'>{html.escape(spot.words)}</p>" if spot else ""
            QToolTip.showText(event.globalPosition().toPoint(), words, self)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def _legend(self, study: Study, top: float, width: float) -> float:
        drawing, px = self.drawing, self.drawing.theme.px
        left, bottom = 0.0, top
        for column, colour in zip(study.columns, drawing.column_colours(study), strict=True):
            room = min(drawing.width(column.name), width - px(18))
            if left and left + px(18) + room > width:
                left, top = 0, bottom
            height = drawing.height(column.name, room) + px(4)
            drawing.boxes.append(Box(QRectF(left, top + (height - px(12)) / 2, px(12), px(12)), colour))
            drawing.write(QRectF(left + px(18), top, room, height), column.name)
            left, bottom = left + room + px(34), max(bottom, top + height)
        return bottom


class StudyChart(QScrollArea):
    """A chart that needs more room than there is scrolls: nothing in it is ever cut short."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._study: Study | None = None
        self.canvas = Canvas(theme)
        self.setWidget(self.canvas)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_study(self, study: Study) -> None:
        self._study = study
        self.canvas.lay_out(study, self.size() - QSize(self._theme.px(_SCROLL_BAR), 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._study:
            self.show_study(self._study)
