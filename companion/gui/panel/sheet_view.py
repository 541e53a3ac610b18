"""Shows a character's sheet to be read."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from companion.engine.game import Game
from companion.gameplay.table import Table
from companion.gui.theme import Theme
from companion.gui.widgets.drawing_view import ScrollingDrawing
from companion.storage.characters import Character


class SheetView(ScrollingDrawing):
    """A character's sheet to read. It is laid out only while it is in view."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self._sheet: tuple[Character, Game, Table] | None = None
        self._drawn_from: object = None  # The sheet, size and theme of the last layout, to tell when another is needed.
        theme.changed.connect(self._draw)

    def show_sheet(self, character: Character, game: Game, table: Table) -> None:
        self._sheet = character, game, table
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def setVisible(self, visible: bool) -> None:
        """Show or hide the view. A sheet that was given while it was hidden is laid out now."""
        super().setVisible(visible)
        self._draw()

    def _draw(self) -> None:
        """Lay out the sheet, unless there is none, it is out of view, or nothing has changed since the last time."""
        drawn_from = (self._sheet, self.size(), self.theme.name, self.theme.scale)
        is_up_to_date = drawn_from == self._drawn_from
        if not self._sheet or not self.isVisible() or is_up_to_date:
            return
        # Imported late, for a quicker start.
        from companion.gui.panel.sheet_text import sheet_drawing, sheet_paragraphs

        self._drawn_from = drawn_from
        paragraphs = sheet_paragraphs(*self._sheet)
        self.show_drawing_for_width(partial(sheet_drawing, self.theme, paragraphs))
        self.canvas.setAccessibleDescription(". ".join(paragraph.text for paragraph in paragraphs))
