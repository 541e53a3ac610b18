"""The history as rows, newest first. Only as much is read as has been scrolled to."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from companion.gui.context import Context
from companion.table.history import Entry

Index = QModelIndex | QPersistentModelIndex
_PAGE = 40
_ROOT = QModelIndex()


class LogModel(QAbstractListModel):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.rows: list[Entry] = []
        self._more = True
        context.rolled.connect(self.reload)

    def reload(self) -> None:
        self.beginResetModel()
        self.rows, self._more = [], True
        self.endResetModel()
        self.fetchMore()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self.rows[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return f"{entry.title}: {entry.roll.label}. {entry.roll.summary}"
        return None

    def canFetchMore(self, parent: Index = _ROOT) -> bool:
        return self._more

    def fetchMore(self, parent: Index = _ROOT) -> None:
        self._more = False
        with self._context.explaining("The history cannot be shown."):
            if page := self._context.campaign.history.page(self.rows[-1].id if self.rows else None, _PAGE):
                self.beginInsertRows(_ROOT, len(self.rows), len(self.rows) + len(page) - 1)
                self.rows += page
                self._more = len(page) == _PAGE
                self.endInsertRows()
