"""A roll's further figures, such as its expected damage, as a row of tiles."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gui.theme import Theme

_HEIGHT = 46
_GAP = 5


class FigureTiles(QWidget):
    """A tile for each figure. For a screen that is read from afar, each is ``on_one_line``, enlarged by ``zoom``."""

    def __init__(self, theme: Theme, on_one_line: bool) -> None:
        super().__init__()
        self._theme = theme
        self._on_one_line = on_one_line
        self.zoom = 1.0
        self.figures: Sequence[tuple[str, str]] = ()
        self.setAccessibleName("Figures")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_figures(self, figures: Sequence[tuple[str, str]]) -> None:
        """Show some figures, each as its name and its value."""
        if figures != self.figures:
            self.figures = figures
            self.setAccessibleDescription(". ".join(f"{name}: {value}" for name, value in figures))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self._theme.px(_HEIGHT * self.zoom))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw a tile for each figure, side by side and of equal widths."""
        theme = self._theme
        tile_spacing = (self.width() + _GAP) / max(1, len(self.figures))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (name, value) in enumerate(self.figures):
                tile = QRectF(place * tile_spacing, 0, tile_spacing - _GAP, self.height())
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme["raised"])
                painter.drawRoundedRect(tile, 6, 6)
                if self._on_one_line:
                    self._write(painter, tile, f"{value} {name.lower()}", size=23, colour="text")
                else:
                    self._write(painter, tile.adjusted(0, 0, 0, -tile.height() * 0.34), value, size=19, colour="text")
                    self._write(
                        painter, tile.adjusted(0, tile.height() * 0.5, 0, 0), name.lower(), size=12, colour="muted"
                    )

    def _write(self, painter: QPainter, area: QRectF, text: str, size: float, colour: str) -> None:
        bold = colour == "text"
        size = size * self.zoom
        needed = self._theme.width(text, size, bold) + 8
        painter.setFont(self._theme.font(int(size * min(1, area.width() / needed)), bold))
        painter.setPen(self._theme[colour])
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
