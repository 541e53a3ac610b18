"""Times a process from its first line to the first paint of a chart: the app's, or a bare window's."""

import os
import sys
import time

began = time.perf_counter()


def painted():
    took = time.perf_counter() - began
    import psutil

    print(f'{{"time": {took}, "memory": {psutil.Process().memory_info().rss}}}', flush=True)
    os._exit(0)


def watch():
    """Ends the process once the frame with the first chart in it is finished."""
    import pyqtgraph as pg
    from PySide6.QtCore import QTimer

    paint = pg.GraphicsView.paintEvent

    def paint_then_end(view, event):
        paint(view, event)
        QTimer.singleShot(0, painted)

    pg.GraphicsView.paintEvent = paint_then_end
    return pg


pg = watch()
if sys.argv[1] == "app":
    from companion.launch import main

    main([])
else:
    application = pg.mkQApp()
    plot = pg.PlotWidget()
    plot.addItem(pg.BarGraphItem(x=range(60), height=range(60), width=0.8))
    plot.resize(1366, 768)
    plot.show()
    application.exec()
