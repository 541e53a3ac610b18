"""The right-hand card: the history and the chosen character's sheet; or, for a newcomer, a way in."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.panel.sheet_view import SheetView
from companion.gui.theme import Theme
from companion.gui.views.history_list import HistoryList
from companion.gui.widgets.basic import button, label, make_exclusive, named, set_style_property
from companion.gui.widgets.layouts import Card, as_widget, column, row
from companion.gui.widgets.rows import RowButton

_HANDLE_WIDTH = 26


class RecordCard(Card):
    """The card with tabs for the history and the chosen character's sheet. With no characters, it has a welcome."""

    def __init__(
        self, context: Context, files: FileCommands, characters: CharacterCommands, rolls: RollCommands
    ) -> None:
        super().__init__("record")
        self._context = context
        self.history = HistoryList(context, rolls)
        self._sheet = SheetView(context.theme, "Sheet to read")
        self._heading = label("History", "heading")  # It stands in for the tabs while there are no characters.
        self._history_tab = named(button("History", role="segment"), "Show the history")
        sheet_tab = named(button("Sheet", role="segment"), "Show the sheet", "Read the chosen character’s sheet.")
        self._tabs = as_widget(row(self._history_tab, sheet_tab))

        self._invitation = label("With characters, every move shows its odds against the foe you pick.", wrap=True)
        self._ways_in = [
            button("Try a sample table", files.open_sample, tip="It opens as a campaign of its own."),
            button("Add a character", characters.add, tip=f"Start a roster ({key_for('add_character')})."),
            button("Import heroes or monsters…", files.choose_imports),
        ]
        self._welcome = as_widget(column(self._invitation, *self._ways_in))
        layout = column(self._heading, self._tabs, self.history, self._sheet, self._welcome, grow=self.history)
        layout.setStretchFactor(self._sheet, 1)
        self.fill(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        make_exclusive(self, [self._history_tab, sheet_tab], lambda _: self.refresh())
        self.show_history()
        context.campaign.opened.connect(self.refresh)
        context.campaign.table_changed.connect(self.refresh)
        context.campaign.rolls_updated.connect(self.refresh)
        context.selection.changed.connect(self._show_chosen_sheet)

    def show_history(self) -> None:
        """Switch to the History tab."""
        self._history_tab.setChecked(True)

    def refresh(self) -> None:
        """Show the chosen tab: the history or the sheet.

        With no characters there are no tabs, but a welcome with ways to add some, toned down after a first roll.
        """
        has_characters = self._context.campaign.table.has_characters
        shows_history = self._history_tab.isChecked() or not has_characters
        self._heading.setVisible(not has_characters)
        self._tabs.setVisible(has_characters)
        self.history.setVisible(shows_history)
        self._sheet.setVisible(not shows_history)
        self._show_chosen_sheet()

        # The player display holds the newest roll of any game, so it has none only until the first is made.
        has_rolled = self._context.results.on_player_display is not None
        self.history.offer_search(has_rolled or has_characters)
        self._welcome.setVisible(not has_characters)
        self._invitation.setVisible(not has_rolled)
        sample, add, import_files = self._ways_in
        import_files.setVisible(not has_rolled)
        if has_rolled:
            set_style_property(sample, "role", "quiet")
            set_style_property(add, "role", "quiet")
        else:
            set_style_property(sample, "role", "apply")  # The prominent look of the Apply button.
            set_style_property(add, "role", "")

    def _show_chosen_sheet(self) -> None:
        selection = self._context.selection.now
        self._sheet.show_sheet(selection.character, selection.game, selection.table)


class FoldHandle(RowButton):
    """The strip at the window's edge that unfolds the history where there is no room for it, and folds it again."""

    def __init__(self, theme: Theme, toggle: Callable[[], object]) -> None:
        super().__init__(theme, _HANDLE_WIDTH)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        named(self, "Unfold the history", "Show the history and the sheet, or fold them away.")
        self.clicked.connect(lambda: toggle())

    def sizeHint(self) -> QSize:
        """Ask for the strip's width. Its height is whatever the window gives it."""
        return QSize(self.theme.px(_HANDLE_WIDTH), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw a narrow card with its words running down it."""
        theme = self.theme
        words = "History"
        if self.isChecked():
            words = "Fold the history"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.focus_pen(self.hasFocus() or self.underMouse()))
            painter.setBrush(theme["card"])
            corner_radius = 8
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), corner_radius, corner_radius)
            painter.translate(self.width(), 0)
            painter.rotate(90)
            painter.setPen(theme["text"])
            painter.setFont(theme.font(13, bold=True))
            painter.drawText(QRectF(0, 0, self.height(), self.width()), Qt.AlignmentFlag.AlignCenter, words)
