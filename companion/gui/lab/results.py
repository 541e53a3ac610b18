"""A study as a chart and as a table."""

import math
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QAbstractTableModel, QBuffer, QModelIndex, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from companion.dice.percent import percent
from companion.gui.models.history import Index
from companion.gui.theme import Theme
from companion.gui.widgets.basic import html_text
from companion.storage.files import write_file
from companion.systems.lab import Study

_ROOT = QModelIndex()
_MOST_TICKS = 11


class StudyChart(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__(enableMenu=False)
        self._theme = theme
        self.setAccessibleName("Lab chart")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.showGrid(y=True, alpha=0.15)
        self._legend = pg.LegendItem(colCount=2, verSpacing=-6)
        plot.layout.addItem(self._legend, 4, 1)

    def show_study(self, study: Study) -> None:
        theme, plot = self._theme, self.getPlotItem()
        self.setBackground(theme["card"])
        plot.clear()
        self._legend.clear()
        self._legend.setLabelTextColor(theme["text"])
        places = list(range(len(study.points)))
        width = 0.8 / len(study.series)
        for index, series in enumerate(study.series):
            heights, colour = [float(chance) * 100 for chance in series.chances], theme[series.tone]
            if study.as_bars:
                centres = [place - 0.4 + width * (index + 0.5) for place in places]
                item = pg.BarGraphItem(x=centres, height=heights, width=width * 0.92, brush=colour, pen=colour)
            else:
                dots = (
                    {"symbol": "o", "symbolSize": 7, "symbolBrush": colour, "symbolPen": None}
                    if len(places) < 45
                    else {}
                )
                item = pg.PlotDataItem(places, heights, pen=pg.mkPen(colour, width=2.5), antialias=True, **dots)
            plot.addItem(item)
            self._legend.addItem(item, html_text(series.name))
        self._legend.setMaximumHeight(theme.px(22) * math.ceil(len(study.series) / 2) + 8)
        every = math.ceil(len(places) / _MOST_TICKS)
        plot.getAxis("bottom").setTicks([list(enumerate(study.points))[::every]])
        for side, words in (("bottom", study.axis), ("left", "Chance (%)")):
            axis = plot.getAxis(side)
            axis.setPen(theme["line"])
            axis.setTextPen(theme["muted"])
            axis.setTickFont(theme.font(12))
            axis.setLabel(html_text(words), color=theme["muted"].name())
        tallest = max(float(chance) for series in study.series for chance in series.chances)
        plot.setRange(xRange=(-0.5, len(places) - 0.5), yRange=(0, tallest * 105), padding=0)

    def save(self, path: Path, form: str) -> None:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if form == "png":
            self.grab().save(buffer, "PNG")
        else:
            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setSize(self.size())
            drawing.setViewBox(self.rect())
            with QPainter(drawing) as painter:
                painter.fillRect(self.rect(), self._theme["card"])
                self.scene().render(painter, QRectF(self.rect()), self.sceneRect())
        write_file(path, bytes(buffer.data().data()))


class StudyTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.study = Study("", [], [])

    def show_study(self, study: Study) -> None:
        self.beginResetModel()
        self.study = study
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.study.points)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.study.series)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return [self.study.axis, *(series.name for series in self.study.series)][section]
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        row, column = index.row(), index.column()
        return percent(self.study.series[column - 1].chances[row]) if column else self.study.points[row]
