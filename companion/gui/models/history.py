"""The history as rows, newest first, under a heading for each evening. Only what is scrolled to is read."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal

from companion.errors import StorageError
from companion.gameplay.history.event_view import EventView, event_view
from companion.gameplay.history.roll_view import RollView, gm_view
from companion.gui.models.campaign import CampaignModel
from companion.gui.widgets.basic import html_text
from companion.gui.widgets.notice import Notice
from companion.storage.entry import Entry
from companion.storage.events import Position
from companion.storage.history import END, START, Filter, HistoryRecord, RollUpdate

Index = QModelIndex | QPersistentModelIndex
HistoryRow = RollView | EventView | date
# A position is a place in the history, and positions sort from oldest to newest. START and END lie beyond them all.
_ViewsByPosition = dict[Position, RollView | EventView]
_PAGE = 24
_ROOT = QModelIndex()
_DAY_STARTS = timedelta(hours=6)  # A game that runs past midnight is still the same evening.


class HistoryModel(QAbstractListModel):
    """The rows of the history. A search reads a stretch at a time, so that the window never stalls."""

    # A line of status, such as "Searching… 40%" or "Your rolls will be kept here."; empty if there is none.
    searching = Signal(str)

    def __init__(self, campaign: CampaignModel, notice: Notice) -> None:
        super().__init__()
        self._campaign = campaign
        self._notice = notice
        self.rows: list[HistoryRow] = []
        self.filter = Filter()
        self._loaded: _ViewsByPosition = {}
        # The history is read backwards, from END to START, and the next page begins at this position.
        # START means that nothing is left to read, so nothing is fetched until ``apply_filter`` sets it to END.
        self._read_back_to = START
        self._newest_roll_id = 0  # A search's progress is measured from here.
        self._ledger_revision = 0  # The last that was seen, so that only later changes to events are read.
        self._timer = QTimer(self, singleShot=True)  # Active while a search is about to read its next stretch.
        self._timer.timeout.connect(self.fetchMore)
        campaign.rolls_updated.connect(self._show_changed_rolls)
        campaign.table_changed.connect(self._show_changed_events)

    def apply_filter(self, wanted: Filter) -> None:
        """List only what a filter lets through, starting again from the newest."""
        self.filter = wanted
        self._read_back_to = START  # If the campaign cannot be read, this stays, and nothing is fetched.
        self._replace_rows({})
        # The window has already said why a campaign cannot be opened.
        with suppress(StorageError):
            self._ledger_revision = self._campaign.stored.events.last_revision()
            self._newest_roll_id = self._campaign.stored.history.newest_id()
            self._read_back_to = END
        self.fetchMore()

    def row_of_roll(self, roll_id: int) -> int | None:
        """Return the number of a roll's row, or None if it is filtered out or has not been loaded."""
        for place, row in enumerate(self.rows):
            if isinstance(row, RollView) and row.id == roll_id:
                return place
        return None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        """Return what can be done with a row. An evening's heading, which is a date, cannot be selected."""
        if not index.isValid() or isinstance(self.rows[index.row()], date):
            return Qt.ItemFlag.NoItemFlags
        return super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        """Return a row's plain text, as for a screen reader, or its tooltip. ``RowPainter`` draws what is seen."""
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return row_text(self.rows[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return html_text(_tip(self.rows[index.row()]))
        return None

    def canFetchMore(self, parent: Index = _ROOT) -> bool:
        """Tell Qt whether older rows remain to be read. While a search is reading them itself, say no."""
        older_rows_remain = self._read_back_to != START
        is_searching = self._timer.isActive()
        return older_rows_remain and not is_searching

    def fetchMore(self, parent: Index = _ROOT) -> None:
        """Load the next page of older rolls and events. Qt calls this when the list is scrolled to its end."""
        before = self._read_back_to
        # START means that nothing is left to read. Setting it first stops any further fetching if this read fails.
        self._read_back_to = START
        found: _ViewsByPosition = {}
        older_rows_remain = before != START
        if older_rows_remain:
            with self._notice.showing_errors("The history cannot be shown."):
                page = self._campaign.stored.history.page(self.filter, before, _PAGE)
                found = self._views_by_position(page.records)
                self._read_back_to = page.next_page_before
        rows = _with_evenings(found, above=self._loaded)
        self._loaded |= found
        self._continue_or_end_search(len(found))
        if rows:
            first_new = len(self.rows)
            last_new = first_new + len(rows) - 1
            self.beginInsertRows(_ROOT, first_new, last_new)
            self.rows += rows
            self.endInsertRows()

    def _continue_or_end_search(self, just_found: int) -> None:
        """Fetch again soon if less than a page was found and older history remains. Signal the status either way."""
        older_history_remains = self._read_back_to != START
        if just_found < _PAGE and older_history_remains:
            self._timer.start()  # It calls ``fetchMore``.
            # A position starts with a roll's id, and the search runs from the newest id down to 0.
            roll_id_reached, *_ = self._read_back_to
            percent_left = 100 * roll_id_reached // (self._newest_roll_id + 1)
            self.searching.emit(f"Searching… {100 - percent_left}%")
            return
        self._timer.stop()
        is_unfiltered = self.filter == Filter()
        if self._loaded:
            self.searching.emit("")
        elif is_unfiltered:
            self.searching.emit("Your rolls will be kept here.")
        else:
            self.searching.emit("No roll matches.")

    def _views_by_position(self, records: Iterable[HistoryRecord]) -> _ViewsByPosition:
        """Put rolls and events into words. An event with nothing to tell is left out."""
        worded: _ViewsByPosition = {}
        for record in records:
            if isinstance(record, Entry):
                worded[record.position] = gm_view(record, self._campaign.table)
            elif view := event_view(record, self._campaign.table, self.filter.character_id):
                worded[record.position] = view
        return worded

    def _show_changed_rolls(self, updates: list[RollUpdate]) -> None:
        """Show new and changed rolls. Those older than all that is loaded are read when they are scrolled to."""
        oldest_loaded = self._read_back_to
        entries = [update.entry for update in updates if update.entry.position >= oldest_loaded]
        self._show_changes(entries, has_new_roll=any(update.kind == "roll" for update in updates))

    def _show_changed_events(self) -> None:
        """Show the ledger's events that are new or have changed since the last look."""
        with suppress(StorageError):
            campaign = self._campaign.stored
            last_seen_revision = self._ledger_revision
            self._ledger_revision = campaign.events.last_revision()
            if last_seen_revision != self._ledger_revision:
                oldest_loaded = self._read_back_to  # Older events are read when they are scrolled to.
                changed = campaign.history.events_changed(after_revision=last_seen_revision, since=oldest_loaded)
                self._show_changes(changed, has_new_roll=False)

    def _show_changes(self, changed: Sequence[HistoryRecord], has_new_roll: bool) -> None:
        """Bring the list up to date with rolls and events that are new or have changed."""
        is_filtered = self.filter != Filter()
        if is_filtered:  # Only the database can say what passes a filter, so the list is read again.
            self.apply_filter(self.filter)
            return
        # The old views are dropped first, because a changed event may now have nothing to tell.
        positions = {record.position for record in changed}
        loaded = {position: view for position, view in self._loaded.items() if position not in positions}
        loaded |= self._views_by_position(changed)
        # A new roll scrolls the list back to the top. So only the newest page is kept, and memory does not grow.
        if has_new_roll and len(loaded) > _PAGE:
            newest = sorted(loaded, reverse=True)[:_PAGE]
            loaded = {position: loaded[position] for position in newest}
            self._read_back_to = newest[-1]
        self._replace_rows(loaded)
        if loaded:
            self.searching.emit("")  # This clears any line that says that the list is empty.

    def _replace_rows(self, loaded: _ViewsByPosition) -> None:
        """List these rolls and events in place of all the present rows."""
        self.beginResetModel()
        self._loaded = loaded
        self.rows = _with_evenings(loaded, above={})
        self.endResetModel()


def _evening(view: RollView | EventView) -> date:
    """Return the date of the evening to which a roll or an event belongs. The small hours count as the day before."""
    return (view.at - _DAY_STARTS).date()


def _with_evenings(views: _ViewsByPosition, above: _ViewsByPosition) -> list[HistoryRow]:
    """Return rows, newest first, with a date as a heading wherever the evening differs from that of the row above.

    ``above`` has the views that are already listed. If the new rows continue their last evening, it is not repeated.
    """
    rows: list[HistoryRow] = []
    evening = None
    if above:
        oldest_listed = above[min(above)]
        evening = _evening(oldest_listed)
    for position in sorted(views, reverse=True):
        view = views[position]
        if _evening(view) != evening:
            evening = _evening(view)
            rows.append(evening)
        rows.append(view)
    return rows


def row_text(row: HistoryRow) -> str:
    """Return a row as plain text: the date of an evening, an event, or a roll with its amendments."""
    if isinstance(row, date):
        return f"{row:%A} {row.day} {row:%B %Y}"
    if isinstance(row, EventView):
        return row.line
    return ". ".join([row.line, *row.amendments])


def _tip(row: HistoryRow) -> str:
    """Return a row's tooltip. That of a change made by hand, and not yet undone, says how to undo it."""
    if isinstance(row, date):
        return row_text(row)
    tip = f"{row.at:%H:%M}  {row_text(row)}"
    if isinstance(row, EventView) and row.is_by_hand and not row.struck:  # A struck event has been undone.
        tip += ". Right-click to undo it."
    return tip
