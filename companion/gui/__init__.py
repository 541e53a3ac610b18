"""The Qt window: the only user of PySide6 and pyqtgraph."""
