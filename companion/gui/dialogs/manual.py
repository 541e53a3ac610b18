"""Shows the manual, which ships with the app, so that it needs no internet."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextBlock, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from companion.gui.theme import Theme
from companion.gui.widgets.basic import button, named
from companion.gui.widgets.dialog import Dialog
from companion.resources import manual_folder

_PAGE_WIDTH = 860
_MARGIN = 18


class _Pages(QTextBrowser):
    """The manual's Markdown pages. A link to another page opens here, and one to the web in the browser."""

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.document().setDocumentMargin(_MARGIN)
        self.sourceChanged.connect(self._space_paragraphs)
        self.sourceChanged.connect(self._go_to_heading)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Load a page or a picture. A picture is made no wider than the page."""
        if not QUrl(name).path().endswith(".png"):
            return super().loadResource(kind, name)
        picture = QImage.fromData(super().loadResource(kind, name))
        room = self.viewport().width() - 3 * _MARGIN  # A margin on each side, and as much again to spare.
        width = min(picture.width(), room)
        width_in_device_pixels = round(width * self.devicePixelRatio())
        fitted = picture.scaledToWidth(width_in_device_pixels, Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(self.devicePixelRatio())
        return fitted

    def _blocks(self) -> Iterator[QTextBlock]:
        """Yield the page's blocks of text in order: each paragraph, heading, table cell and line of code."""
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _space_paragraphs(self) -> None:
        """Leave room between paragraphs. Qt leaves none if the font's size is given in pixels, as ours is."""
        gap = self.fontMetrics().height() // 2
        for block in self._blocks():
            cursor = QTextCursor(block)
            spacing = block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(3 * gap)
            is_line_of_code = spacing.nonBreakableLines()  # Each is a block of its own, but they belong together.
            if cursor.currentTable() is None and not is_line_of_code:
                spacing.setBottomMargin(gap)
            cursor.setBlockFormat(spacing)

    def _go_to_heading(self, source: QUrl) -> None:
        """Scroll to the heading that a link such as rules.md#judging-luck names. Qt gives headings no anchors."""
        for block in self._blocks():
            # The heading "Judging luck" has the anchor "judging-luck". Punctuation is dropped.
            anchor = re.sub(r"[^\w -]", "", block.text().casefold()).replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == source.fragment():
                distance_below_top = self.cursorRect(QTextCursor(block)).top()
                scroll_bar = self.verticalScrollBar()
                scroll_bar.setValue(scroll_bar.value() + distance_below_top)
                return


def show_guide(parent: QWidget, theme: Theme) -> None:
    """Open the guide beside the window, which can still be used while it is read."""
    pages = named(_Pages(), "The guide")
    back = button("Back", pages.backward)
    back.setEnabled(False)
    pages.backwardAvailable.connect(back.setEnabled)
    dialog = Dialog(parent, "Guide")
    dialog.fill(pages, extra=(back,), grow=pages)
    dialog.resize(theme.px(_PAGE_WIDTH), parent.window().height())
    dialog.fit_screen()
    dialog.show()
    pages.setSource(QUrl.fromLocalFile(manual_folder() / "guide.md"))
