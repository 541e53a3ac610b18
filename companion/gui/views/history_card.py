"""The right-hand card: the history, with its search and filters."""

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView

from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.models.history import HistoryModel
from companion.gui.views.history_rows import RowPainter
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.layouts import STRETCH, Card, column, holder, row
from companion.resources import resource
from companion.storage.entry import Entry
from companion.storage.history import Change, Filter


class _HistoryView(QTableView):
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
    """Qt's own button for clearing would pause the window while its icon was looked for."""

    def __init__(self) -> None:
        super().__init__(placeholderText="Search")
        self._clear = QAction(QIcon(str(resource("clear.svg"))), "Clear the search", self)
        self.addAction(self._clear, QLineEdit.ActionPosition.TrailingPosition)
        self._offer_clearing("")
        self._clear.triggered.connect(self.clear)
        self.textChanged.connect(self._offer_clearing)

    def _offer_clearing(self, text: str) -> None:
        self._clear.setVisible(bool(text))


class HistoryCard(Card):
    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__("history")
        self._context, self._commands = context, commands
        self._sized_for = 0
        self.model = HistoryModel(context.campaign, context.notice)
        self.view = named(_HistoryView(), "History")
        self.view.setModel(self.model)
        self._painter = RowPainter(self.view, self.model, context.theme)
        self.view.setItemDelegate(self._painter)
        self.search = named(_SearchBox(), "Search the history")
        self.who, self.game = named(ComboBox(), "Filter by character"), named(ComboBox(), "Filter by game")
        self._filters = holder(column(self.who, self.game))
        self.filter = button("Filter", self._toggle_filters, "quiet", "Show one character’s rolls, or one game’s.")
        self.filter.setCheckable(True)
        self.status = label(role="muted")
        header = row(label("History", "heading"), STRETCH, self.filter)
        self.fill(column(header, self.search, self._filters, self.status, self.view, grow=self.view))

        self.search.textChanged.connect(self._apply)
        self.who.activated.connect(self._apply)
        self.game.activated.connect(self._apply)
        self.view.selectionModel().currentChanged.connect(self._choose)
        self.view.clicked.connect(self._choose)
        self.view.doubleClicked.connect(commands.on_shown(commands.restore))
        self.view.customContextMenuRequested.connect(self._offer_menu)
        self.view.horizontalHeader().sectionResized.connect(self._follow_width)
        self.model.modelReset.connect(self._size_rows)
        self.model.rowsInserted.connect(self._size_new_rows)
        context.campaign.entries_changed.connect(self._follow_changes)
        self.model.searching.connect(self._show_status)
        context.theme.changed.connect(self._size_rows)
        context.results.shown_changed.connect(self._follow)
        context.campaign.opened.connect(self._start)
        self._start()

    def showEvent(self, event: QShowEvent) -> None:
        self._size_rows()

    def _start(self) -> None:
        self.filter.setChecked(False)
        self.search.clear()
        self._toggle_filters()

    def _toggle_filters(self) -> None:
        """Closing the filters clears them, so that none can be left on unseen."""
        people: dict[int | None, str] = {None: "Everyone"}
        games: dict[object, str] = {None: "Every game"}
        if self.filter.isChecked():
            with self._context.notice.explaining():
                campaign = self._context.campaign.campaign
                characters = self._context.campaign.table.characters
                people.update((each, characters[each].name) for each in campaign.history.rollers_among(characters))
                games.update(campaign.history.games().items())
        self.who.offer(people)
        self.game.offer(games)
        self._filters.setVisible(self.filter.isChecked())
        self._apply()

    def _apply(self) -> None:
        self.model.apply(Filter(self.search.text().strip(), self.who.currentData(), self.game.currentData()))

    def _show_status(self, words: str) -> None:
        self.status.setText(words)
        self.status.setVisible(bool(words))

    def _follow_width(self) -> None:
        if self.view.width() != self._sized_for:
            self._size_rows()

    def _size_rows(self) -> None:
        self._sized_for = self.view.width()
        self._size_new_rows(QModelIndex(), 0, len(self.model.rows) - 1)

    def _size_new_rows(self, _: QModelIndex, first: int, last: int) -> None:
        # Until it is shown, its width is not yet the one that the rows will have.
        for index in range(first, last + 1) if self.isVisible() else ():
            self.view.setRowHeight(index, self._painter.height_of(self.model.rows[index]))

    def _choose(self, index: QModelIndex) -> None:
        entry = self.model.rows[index.row()] if index.isValid() else None
        if isinstance(entry, Entry) and entry != self._context.results.shown:
            self._context.results.show(entry)

    def _follow(self) -> None:
        """Marks the roll on show, without scrolling to it."""
        shown = self._context.results.shown
        self.view.setAutoScroll(False)
        if shown and shown in self.model.rows:
            self.view.setCurrentIndex(self.model.index(self.model.rows.index(shown)))
        else:
            self.view.clearSelection()
        self.view.setAutoScroll(True)

    def _follow_changes(self, changes: list[Change]) -> None:
        self._follow()
        if any(change.kind == "roll" for change in changes):
            self.view.scrollToTop()

    def _offer_menu(self, at: QPoint) -> None:
        self._choose(self.view.indexAt(at))
        if entry := self._context.results.shown:
            self._commands.offer_menu(entry, self.view.viewport().mapToGlobal(at))
