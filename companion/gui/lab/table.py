"""A study's figures as a table. Every column is as wide as its text, and the table scrolls if it must."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from companion.gui.lab.charts.drawing import SCROLL_BAR_WIDTH, ChartDrawing
from companion.gui.models.history import Index
from companion.gui.theme import Theme
from companion.gui.widgets.basic import html_text
from companion.lab.study import Study

_ROOT = QModelIndex()
_CELL_TEXT_SIZE = 14
_PADDING = 18
_WIDEST_HEADING = 110
_WIDEST_CELL = 260
_HEADING_PADDING = 12  # Above and below together.
_ROW_PADDING = 10


class _Figures(QAbstractTableModel):
    """Qt's model for the table: a study as ``headings``, and ``lines`` of text with a cell under each heading."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.study: Study | None = None
        self.headings: list[str] = []
        self.lines: list[list[str]] = []

    def show_study(self, study: Study) -> None:
        """Turn a study into headings and lines of text, keeping the scroll position if its shape is the same."""
        headings, lines = _headings_and_lines(study)
        has_same_shape = headings == self.headings and len(lines) == len(self.lines)
        if lines and has_same_shape:
            # A reset would scroll the table back each time that it fills in.
            self.study = study
            self.lines = lines
            first_cell = self.index(0, 0)
            last_cell = self.index(len(lines) - 1, len(self.headings) - 1)
            self.dataChanged.emit(first_cell, last_cell)
        else:
            self.beginResetModel()
            self.study = study
            self.headings = headings
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.headings[section]
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        """Return a cell's text, alignment, tooltip or colour. The study's marked cells are coloured."""
        assert self.study
        if role == Qt.ItemDataRole.DisplayRole:
            return self.lines[index.row()][index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        # The table starts with columns of names, and then has the study's columns of figures.
        name_columns = len(self.headings) - len(self.study.columns)
        is_figure = index.column() >= name_columns
        place = index.row(), index.column() - name_columns
        if role == Qt.ItemDataRole.ToolTipRole and is_figure:
            return html_text(self.study.tooltip_text(place))
        if role == Qt.ItemDataRole.ForegroundRole and place in self.study.marked_cells:
            return self._theme["focus"]
        return None


class StudyTable(QTableView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(showGrid=False)
        self._theme = theme
        self._figures = _Figures(theme)
        self._widths: list[int] = []  # What each column needs, before any spare width is shared out.
        self.setAccessibleName("Lab table")
        self.setModel(self._figures)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # Qt takes a heading's word wrap as part of its alignment, though the flag belongs to another enum.
        wrapped = Qt.AlignmentFlag.AlignCenter | Qt.AlignmentFlag(Qt.TextFlag.TextWordWrap.value)
        self.horizontalHeader().setDefaultAlignment(wrapped)

    @property
    def least_width(self) -> int:
        """The width of the columns, with room for a scroll bar."""
        return sum(self._widths) + self._theme.px(SCROLL_BAR_WIDTH)

    def show_study(self, study: Study) -> None:
        """Show a study, and size its columns. Text wider than a limit wraps, but a word is never split."""
        # A change of model can resize the table at once, and the old widths do not fit the new columns.
        self._widths = []
        self._figures.show_study(study)
        ruler = ChartDrawing(self._theme)  # It only measures text.
        self._widths = [self._column_width(ruler, index) for index in range(len(self._figures.headings))]
        self._fit()

    def _column_width(self, ruler: ChartDrawing, index: int) -> int:
        """Return the width that a column needs: that of its cells or heading, up to a limit, or of its longest word."""
        px = self._theme.px
        heading = self._figures.headings[index]
        cells = list({line[index] for line in self._figures.lines})
        widest_cell = max((ruler.text_width(cell, _CELL_TEXT_SIZE) for cell in cells), default=0)
        for_cells = min(widest_cell, px(_WIDEST_CELL))
        for_heading = min(ruler.text_width(heading, bold=True), px(_WIDEST_HEADING))
        longest_word = max(
            ruler.longest_word_width(cells, _CELL_TEXT_SIZE), ruler.longest_word_width([heading], bold=True)
        )
        return max(for_cells, for_heading, longest_word) + px(_PADDING)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Share the spare width among the columns, and make the heading and rows tall enough for wrapped text."""
        if not self._widths:
            return
        spare_for_each = max(0, self.width() - self.least_width) // len(self._widths)
        text_widths = [width + spare_for_each - self._theme.px(_PADDING) for width in self._widths]
        for index, width in enumerate(self._widths):
            self.setColumnWidth(index, width + spare_for_each)
        ruler = ChartDrawing(self._theme)  # It only measures text.
        self.horizontalHeader().setFixedHeight(self._heading_height(ruler, text_widths))
        self.updateGeometries()  # Or a taller heading would cover the first row.
        self.verticalHeader().setDefaultSectionSize(self._row_height(ruler, text_widths))

    def _heading_height(self, ruler: ChartDrawing, text_widths: list[int]) -> int:
        """Return the height of the tallest heading, when each wraps to its column's width in ``text_widths``."""
        headings = zip(self._figures.headings, text_widths, strict=True)
        tallest = max(ruler.text_height(text, width, bold=True) for text, width in headings)
        return tallest + self._theme.px(_HEADING_PADDING)

    def _row_height(self, ruler: ChartDrawing, text_widths: list[int]) -> int:
        """Return the height that every row gets: that of the tallest name, wrapped to its column's width."""
        names: set[tuple[str, int]] = set()  # Each name, with the width that it has to fit.
        for line in self._figures.lines:
            # Only the first two columns can hold names: a setup's and a row's. Figures never wrap.
            names.update(zip(line[:2], text_widths, strict=False))
        tallest = max((ruler.text_height(text, width, _CELL_TEXT_SIZE) for text, width in names), default=0)
        return tallest + self._theme.px(_ROW_PADDING)


def _headings_and_lines(study: Study) -> tuple[list[str], list[list[str]]]:
    """Return a study as text: the heading of each column, and the cells of each line."""
    corner = study.rows_title
    if study.columns_title:
        corner = f"{study.rows_title} ↓\n{study.columns_title} →"
    headings = [corner, *(column.name for column in study.columns)]
    if study.has_row_groups:  # The rows belong to several setups, which get a column of their own.
        headings.insert(0, "Setup")
    lines = []
    for index, row in enumerate(study.rows):
        figures = [study.cell_text((index, column)) for column in range(len(study.columns))]
        line = [row.name, *figures]
        if study.has_row_groups:
            line.insert(0, row.group)
        lines.append(line)
    return headings, lines
