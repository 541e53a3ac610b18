"""Shows a study's chart, with its figures under the pointer, and makes a picture of it."""

import html

from PySide6.QtCore import QBuffer, QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from companion.gui.lab.charts.drawing import SCROLL_BAR_WIDTH, ChartDrawing, TooltipArea
from companion.gui.lab.charts.layout import ChartLayout
from companion.gui.theme import Theme
from companion.words import joined

_USUAL_PICTURE_SIZE = QSize(900, 500)
_PNG_SCALE = 2


def picture(layout: ChartLayout, form: str) -> bytes:
    """Return the whole chart and its finding, as a "png" or an "svg" file."""
    drawing, size = layout.drawn(_USUAL_PICTURE_SIZE * layout.theme.scale, footnote=layout.study.finding)
    buffer = QBuffer()
    margin = layout.theme.px(16)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    # The drawing starts at (0, 0), so the page, which has a margin all round it, starts above and left of that.
    page = QRect(QPoint(), size).adjusted(-margin, -margin, margin, margin)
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
        painter.fillRect(page, layout.theme["card"])
        drawing.paint(painter, QRectF(page))
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    contents = buffer.data()  # A QByteArray.
    return bytes(contents.data())


class Canvas(QWidget):
    """Paints a chart's drawing, and highlights the part under the pointer. ``StudyChart`` scrolls it."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.drawing = ChartDrawing(theme)
        self._pointed: TooltipArea | None = None
        self.setAccessibleName("Lab chart")
        self.setMouseTracking(True)

    def show_drawing(self, drawing: ChartDrawing, size: QSize) -> None:
        self.drawing = drawing
        self._pointed = None
        self.resize(size)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the chart, over a highlight for the part that the pointer is on."""
        with QPainter(self) as painter:
            if self._pointed:
                painter.fillRect(self._pointed.area, self.drawing.theme["raised"])
            self.drawing.paint(painter, QRectF(event.rect()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Show the tooltip of whichever part of the chart the pointer has moved on to."""
        under_pointer = (tooltip for tooltip in self.drawing.tooltips if tooltip.area.contains(event.position()))
        pointed = next(under_pointer, None)
        if pointed is not self._pointed:
            self._pointed = pointed
            words = ""  # Showing no text hides the tooltip.
            if pointed:
                words = f"<p style='white-space: pre-wrap'>{html.escape(pointed.words())}</p>"
            QToolTip.showText(event.globalPosition().toPoint(), words, self)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        """Remove the highlight when the pointer leaves the chart."""
        self._pointed = None
        self.update()


class StudyChart(QScrollArea):
    """Shows a chart, and scrolls if it needs more room than there is, so that nothing in it is cut short."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._layout: ChartLayout | None = None
        self.canvas = Canvas(theme)
        self.setWidget(self.canvas)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_chart(self, layout: ChartLayout) -> None:
        """Draw a chart to fill this area, less the room for a scroll bar, and describe it for a screen reader."""
        self._layout = layout
        study = layout.study
        room = self.size() - QSize(layout.theme.px(SCROLL_BAR_WIDTH), 0)
        drawing, size = layout.drawn(room)
        self.canvas.show_drawing(drawing, size)
        self.canvas.setAccessibleDescription(joined(". ", study.title, study.caption, study.finding))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._layout:
            self.show_chart(self._layout)
