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


def watch_for_a_chart():
    """Makes the event loop end the process once the frame with the first chart in it is finished."""
    from PySide6.QtCore import QEvent, QObject, QTimer
    from PySide6.QtWidgets import QApplication, QGraphicsView

    class FirstChart(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, painted)
            return False

    def watched_exec(*_):
        watcher = FirstChart()
        for window in QApplication.topLevelWindows():
            widget = QGraphicsView.find(window.winId())
            for chart in [widget] if isinstance(widget, QGraphicsView) else widget.findChildren(QGraphicsView):
                chart.viewport().installEventFilter(watcher)
        return run()

    run, QApplication.exec = QApplication.exec, watched_exec


class OnceQtIsLoaded:
    """Each side loads Qt when it would anyway: whatever is imported after that is slower."""

    @staticmethod
    def find_spec(name, *_):
        if name == "pyqtgraph.graphicsItems":
            watch_for_a_chart()


if __name__ == "__main__":
    sys.meta_path.insert(0, OnceQtIsLoaded)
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
