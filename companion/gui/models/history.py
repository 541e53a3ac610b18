"""The history as rows, newest first, under a heading for each evening. Only what is scrolled to is read."""

from contextlib import suppress
from datetime import date

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal

from companion.errors import StorageError
from companion.gui.models.campaign import CampaignModel
from companion.gui.widgets.basic import html_text
from companion.gui.widgets.notice import Notice
from companion.storage.entry import Entry
from companion.storage.history import Change, Filter

Index = QModelIndex | QPersistentModelIndex
_PAGE = 40
_ROOT = QModelIndex()


class HistoryModel(QAbstractListModel):
    """A search reads a stretch of the history at a time, and lets the window breathe in between."""

    searching = Signal(str)

    def __init__(self, campaign: CampaignModel, notice: Notice) -> None:
        super().__init__()
        self._model, self._notice = campaign, notice
        self.rows: list[Entry | date] = []
        self.filter = Filter()
        self._resume = self._newest = 1
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.fetchMore)
        campaign.entries_changed.connect(self._take)

    @property
    def entries(self) -> list[Entry]:
        return [row for row in self.rows if isinstance(row, Entry)]

    def apply(self, wanted: Filter) -> None:
        self.filter, self._resume = wanted, 1
        self._replace([])
        # The window has already said why a campaign cannot be opened.
        with suppress(StorageError):
            self._resume = self._newest = self._model.campaign.history.newest_id() + 1
        self.fetchMore()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        selectable = index.isValid() and isinstance(self.rows[index.row()], Entry)
        return super().flags(index) if selectable else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole:
            row = self.rows[index.row()]
            return html_text((f"{row.at:%H:%M}  " if isinstance(row, Entry) else "") + (self.data(index) or ""))
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.rows[index.row()]
        return ". ".join([row.line, *row.amendments]) if isinstance(row, Entry) else f"{row:%A} {row.day} {row:%B %Y}"

    def canFetchMore(self, parent: Index = _ROOT) -> bool:
        return self._resume > 1 and not self._timer.isActive()

    def fetchMore(self, parent: Index = _ROOT) -> None:
        before, self._resume, found = self._resume, 1, []
        if before > 1:
            with self._notice.explaining("The history cannot be shown."):
                page = self._model.campaign.history.page(self.filter, before, _PAGE)
                found, self._resume = page.entries, page.resume
        if len(found) < _PAGE and self._resume > 1:
            self._timer.start()
            self.searching.emit(f"Searching… {100 - 100 * self._resume // self._newest}%")
        else:
            self._timer.stop()
            nothing = "No rolls yet." if self.filter == Filter() else "No roll matches."
            self.searching.emit("" if self.rows or found else nothing)
        if rows := _with_evenings(found, self.rows[-1] if self.rows else None):
            self.beginInsertRows(_ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def _take(self, changes: list[Change]) -> None:
        if self.filter != Filter():
            self.apply(self.filter)
            return
        by_id = {entry.id: entry for entry in self.entries}
        by_id |= {change.entry.id: change.entry for change in changes if change.entry.id >= self._resume}
        entries = [by_id[key] for key in sorted(by_id, reverse=True)]
        # A new roll brings the list back to the top, so what was scrolled to can go, and memory stays level.
        if len(entries) > _PAGE and any(change.kind == "roll" for change in changes):
            entries = entries[:_PAGE]
            self._resume = entries[-1].id
        self._replace(entries)
        self.searching.emit("")

    def _replace(self, entries: list[Entry]) -> None:
        self.beginResetModel()
        self.rows = _with_evenings(entries, None)
        self.endResetModel()


def _with_evenings(entries: list[Entry], above: Entry | date | None) -> list[Entry | date]:
    rows: list[Entry | date] = []
    evening = above.evening if isinstance(above, Entry) else above
    for entry in entries:
        if entry.evening != evening:
            rows.append(evening := entry.evening)
        rows.append(entry)
    return rows
