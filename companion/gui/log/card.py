"""The right-hand card: the history."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView, QTableView

from companion.gui.context import Context
from companion.gui.log.model import LogModel
from companion.gui.log.painter import ROW_HEIGHT, RowPainter
from companion.gui.widgets import Card, column, label, named


class LogCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("history")
        self._context = context
        self.model = LogModel(context)
        self.view = named(QTableView(), "History")
        self.view.setModel(self.model)
        self.view.setItemDelegate(RowPainter(self.model, context.theme))
        self.view.setShowGrid(False)
        self.view.setTabKeyNavigation(False)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(context.theme.px(ROW_HEIGHT))
        self.view.selectionModel().currentChanged.connect(self._choose)
        self.view.activated.connect(context.restore)
        self.fill(column(label("History", "heading"), self.view))
        self.model.reload()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._context.show(self.model.rows[index.row()])
