"""Times a process from its first line to the first paint of a chart: the app's, or a bare window's."""

import os
import sys
import time

began = time.perf_counter()

from PySide6.QtCore import QEvent, QObject, QTimer  # noqa: E402 - loading Qt is part of what is timed.
from PySide6.QtWidgets import QApplication, QGraphicsView  # noqa: E402


def painted():
    took = time.perf_counter() - began
    import psutil

    print(f'{{"time": {took}, "memory": {psutil.Process().memory_info().rss}}}', flush=True)
    os._exit(0)


class FirstChart(QObject):
    """Ends the process once the frame with the first chart in it is finished."""

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, painted)
        return False


def watched_exec(*_):
    watcher = FirstChart()
    for widget in QApplication.allWidgets():
        if isinstance(widget, QGraphicsView):
            widget.viewport().installEventFilter(watcher)
    return run()


run, QApplication.exec = QApplication.exec, watched_exec
if sys.argv[1] == "app":
    from companion.launch import main

    main([])
else:
    import pyqtgraph as pg

    application = pg.mkQApp()
    plot = pg.PlotWidget()
    plot.addItem(pg.BarGraphItem(x=range(60), height=range(60), width=0.8))
    plot.resize(1366, 768)
    plot.show()
    application.exec()
