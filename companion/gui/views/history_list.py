"""The history, with its search and filters."""

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from companion.gameplay.history.event_view import EventView
from companion.gameplay.history.roll_view import RollView
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.models.history import HistoryModel, HistoryRow
from companion.gui.views.history_rows import RowPainter
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.layouts import as_widget, column, row
from companion.resources import resource
from companion.storage.entry import Entry
from companion.storage.history import Filter, RollUpdate


class _HistoryView(QTableView):
    """The history's rows, as a table of one column with no headers, in which each row has a height of its own."""

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)


class _SearchBox(QLineEdit):
    """A search field with its own clear button. Qt's would pause the window while its icon was looked for."""

    def __init__(self) -> None:
        super().__init__(placeholderText="Search")
        self._clear = QAction(QIcon(str(resource("clear.svg"))), "Clear the search", self)
        self.addAction(self._clear, QLineEdit.ActionPosition.TrailingPosition)
        self._show_clear_button("")
        self._clear.triggered.connect(self.clear)
        self.textChanged.connect(self._show_clear_button)

    def _show_clear_button(self, text: str) -> None:
        self._clear.setVisible(bool(text))


class HistoryList(QWidget):
    """The list of past rolls and events, under a search field and filters. A click on a roll shows it."""

    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        self._look_when_drawn: object = None  # The width, theme and scale for which the rows were last laid out.
        self.model = HistoryModel(context.campaign, context.notice)
        self.view = named(_HistoryView(), "History")
        self.view.setModel(self.model)
        self._painter = RowPainter(self.view, self.model, context.theme)
        self.view.setItemDelegate(self._painter)
        self.search = named(_SearchBox(), "Search the history")
        self.who = named(ComboBox(), "Filter by character")
        self.game = named(ComboBox(), "Filter by game")
        self._filters = as_widget(column(self.who, self.game))
        self.filter = button("Filter", self._match_filters_to_button, "quiet", "Show only one character, or one game.")
        self.filter.setCheckable(True)
        self.status = label(role="muted", wrap=True)
        self._search_area = as_widget(column(row(self.search, self.filter, gap=2, grow=self.search), self._filters))
        self.setLayout(column(self._search_area, self.status, self.view, grow=self.view))

        self._connect_filters()
        self._connect_clicks()
        self._connect_row_sizing()
        self._connect_row_selection()
        self._reset_filters()

    def _connect_filters(self) -> None:
        """Have the list follow the search and the filters, which are cleared when another campaign is opened."""
        self.search.textChanged.connect(self._apply_filters)
        self.who.activated.connect(self._apply_filters)
        self.game.activated.connect(self._apply_filters)
        self.model.searching.connect(self._show_status)
        self._context.campaign.opened.connect(self._reset_filters)

    def _connect_clicks(self) -> None:
        """Have a click on a row show its roll, a double click set it up again, and a right click open its menu."""
        self.view.selectionModel().currentChanged.connect(self._show_roll_of_row)
        self.view.clicked.connect(self._show_roll_of_row)
        self.view.clicked.connect(self._context.results.expand)
        self.view.doubleClicked.connect(self._set_roll_up_again)
        self.view.customContextMenuRequested.connect(self._offer_menu)

    def _connect_row_sizing(self) -> None:
        """Keep each row as tall as its drawing, as rows come and go and as the width or the theme changes."""
        self.view.horizontalHeader().sectionResized.connect(self._refit_rows)
        self.model.modelReset.connect(self._size_rows)
        self.model.rowsInserted.connect(self._size_rows_between)
        self._context.theme.changed.connect(self._refit_rows)

    def _connect_row_selection(self) -> None:
        """Keep selected the row of the roll that the result card shows."""
        self.model.modelReset.connect(self._select_shown_roll)
        self._context.campaign.rolls_updated.connect(self._follow_changes)
        self._context.results.shown_changed.connect(self._select_shown_roll)

    def offer_search(self, offered: bool) -> None:
        """Show or hide the search field and the filters."""
        self._search_area.setVisible(offered)

    def showEvent(self, event: QShowEvent) -> None:
        """Size the rows, which waits until the list is shown and so has its width."""
        self._refit_rows()

    def _reset_filters(self) -> None:
        """Clear the search and close the filters, so that the whole history is listed."""
        self.filter.setChecked(False)
        self.search.clear()
        self._match_filters_to_button()

    def _match_filters_to_button(self) -> None:
        """Open the filters if the Filter button is checked, and close them if it is not.

        Closing clears them, so that none can be left on unseen.
        """
        # On closing, each dropdown is left with only this first option, which clears its choice.
        people: dict[int | None, str] = {None: "Everyone"}
        games: dict[object, str] = {None: "Every game"}
        if self.filter.isChecked():
            with self._context.notice.showing_errors():
                campaign = self._context.campaign.stored
                characters = self._context.campaign.table.characters
                for character_id in campaign.history.mentioned_among(characters):
                    people[character_id] = characters[character_id].name
                games.update(campaign.history.game_titles().items())
        self.who.set_options(people)
        self.game.set_options(games)
        self._filters.setVisible(self.filter.isChecked())
        self._apply_filters()

    def _apply_filters(self) -> None:
        """List only what matches the search text, and the chosen character and game."""
        self.model.apply_filter(
            Filter(text=self.search.text().strip(), character_id=self.who.currentData(), system=self.game.currentData())
        )

    def _show_status(self, words: str) -> None:
        """Show a line such as "Searching… 40%" above the list, or hide it if there are no words."""
        self.status.setText(words)
        self.status.setVisible(bool(words))

    def _refit_rows(self) -> None:
        """Size and repaint the rows, first dropping their cached drawings if the width or the theme has changed."""
        theme = self._context.theme
        look = (self.view.width(), theme.name, theme.scale)
        if look != self._look_when_drawn:
            self._look_when_drawn = look
            self._painter.forget(everything=True)
        self._size_rows()
        self.view.viewport().update()

    def _size_rows(self) -> None:
        """Give every row its height, and drop the drawings of rows that have gone."""
        self._painter.forget(everything=False)
        self._size_rows_between(QModelIndex(), 0, len(self.model.rows) - 1)

    def _size_rows_between(self, _: QModelIndex, first: int, last: int) -> None:
        """Give the rows from ``first`` to ``last``, inclusive, the heights of their drawings."""
        # A row's height depends on the list's width, which is not settled until the list is shown.
        if not self.isVisible():
            return
        for index in range(first, last + 1):
            drawing = self._painter.drawing_of(self.model.rows[index])
            self.view.setRowHeight(index, round(drawing.bottom))

    def _row_at(self, index: QModelIndex) -> HistoryRow | None:
        if not index.isValid():
            return None
        return self.model.rows[index.row()]

    def _show_roll_of_row(self, index: QModelIndex) -> Entry | None:
        """Show the roll in a row, or the roll that the row's event belongs to, and return it.

        Returns None if the row has no roll, or if its roll cannot be read.
        """
        row = self._row_at(index)
        results = self._context.results
        roll_id = None
        if isinstance(row, RollView):
            roll_id = row.id
        elif isinstance(row, EventView):
            roll_id = row.roll_id
        if not roll_id:
            return None
        if results.shown and results.shown.id == roll_id:
            return results.shown
        with self._context.notice.showing_errors():
            entry = self._context.campaign.stored.history.entry(roll_id)
            results.show(entry, expanded=True)
            return entry
        return None

    def _set_roll_up_again(self, index: QModelIndex) -> None:
        """Set up a double-clicked roll again."""
        if isinstance(self._row_at(index), RollView) and (entry := self._show_roll_of_row(index)):
            self._commands.set_up_again(entry)

    def _select_shown_roll(self) -> None:
        """Select the row of the roll that the result card shows, without scrolling to it.

        If one of that roll's events is selected already, it stays selected.
        """
        shown = self._context.results.shown
        marked = self._row_at(self.view.currentIndex())
        if shown and isinstance(marked, EventView) and marked.roll_id == shown.id:
            return
        self.view.setAutoScroll(False)
        if shown and (place := self.model.row_of_roll(shown.id)) is not None:
            self.view.setCurrentIndex(self.model.index(place))
        else:
            self.view.clearSelection()
        self.view.setAutoScroll(True)

    def _follow_changes(self, changes: list[RollUpdate]) -> None:
        """Keep the shown roll selected as the history changes, and scroll to the top for a new roll."""
        self._select_shown_roll()
        if any(change.kind == "roll" for change in changes):
            self.view.scrollToTop()

    def _offer_menu(self, at: QPoint) -> None:
        """Open the menu for the row at a point, after showing the row's roll if it has one.

        A change made by hand has a menu of its own. A roll and its events share the roll's menu.
        """
        index = self.view.indexAt(at)
        row = self._row_at(index)
        on_screen = self.view.viewport().mapToGlobal(at)
        entry = self._show_roll_of_row(index)
        if isinstance(row, EventView) and row.is_by_hand:
            self._commands.offer_event_menu(row, on_screen)
        elif isinstance(row, EventView) and row.roll_id is None:  # Any other event without a roll has no menu.
            self._context.notice.tell(
                f"To take this back, undo ({key_for('undo')}) as far as it, or change it by hand."
            )
        elif entry:
            self._commands.offer_menu(entry, on_screen)
