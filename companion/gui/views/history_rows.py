"""Draws one row of the history: a roll, an event of the ledger, or the heading of an evening."""

from datetime import date

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from companion.gameplay.history.event_view import EventView
from companion.gameplay.history.roll_view import RollView
from companion.gui.charts.figures import shortened_to_lines
from companion.gui.models.history import HistoryModel, HistoryRow, Index, row_text
from companion.gui.theme import Theme
from companion.gui.widgets.badges import add_badge, badge_size
from companion.gui.widgets.drawing import Drawing, StyledText
from companion.storage.events import Cause

# Sizes in pixels, at the usual size of text.
_NAME_SIZE = 14
_INDENT = 13
_PADDING = 6
_SCROLL_BAR = 11

_MOST_LINES = 6
_MOST_CHANGES_LISTED = 4


class RowPainter(QStyledItemDelegate):
    """Paints the history's rows. Each is laid out once, and its drawing is kept."""

    def __init__(self, view: QWidget, model: HistoryModel, theme: Theme) -> None:
        super().__init__(model)
        self._view = view
        self._model = model
        self._theme = theme
        # By the row's ``id()``. Each is kept with its row, so that no other row can come to have that id.
        self._drawings: dict[int, tuple[HistoryRow, Drawing]] = {}

    def forget(self, everything: bool) -> None:
        """Drop the drawings of rows that are no longer listed; or ``everything``, after a change of width or theme."""
        if everything:
            self._drawings = {}
            return
        listed_ids = {id(row) for row in self._model.rows}
        self._drawings = {row_id: kept for row_id, kept in self._drawings.items() if row_id in listed_ids}

    def drawing_of(self, row: HistoryRow) -> Drawing:
        """Return a row's drawing, which is made at first use and then kept."""
        if id(row) not in self._drawings:
            # Always leave room for the scroll bar, so that no row changes height when the bar appears.
            width = self._view.width() - self._theme.px(_SCROLL_BAR)
            drawing = Drawing(self._theme)
            if isinstance(row, date):
                heading = StyledText(text=row_text(row), size=12, colour="muted", bold=True)
                drawing.bottom = drawing.add_paragraph(heading, 2, drawing.px(_PADDING), width) + drawing.px(3)
            elif isinstance(row, EventView):
                _add_event(drawing, row, width)
            else:
                _add_roll(drawing, row, width)
            self._drawings[id(row)] = (row, drawing)  # Keeping the row alive stops Python from reusing its id.
        _, drawing = self._drawings[id(row)]
        return drawing

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Paint a row, on a raised box if it is selected."""
        theme = self._theme
        painter.save()
        painter.translate(option.rect.topLeft())
        area = QRectF(0, 0, option.rect.width(), option.rect.height())
        if option.state & QStyle.StateFlag.State_Selected:
            outline = "raised"
            if option.state & QStyle.StateFlag.State_HasFocus:
                outline = "focus"
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme[outline], 1))
            painter.setBrush(theme["raised"])
            corner_radius = 6
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), corner_radius, corner_radius)
        self.drawing_of(self._model.rows[index.row()]).paint(painter, area)
        painter.restore()


def _add_roll(drawing: Drawing, roll: RollView, width: int) -> None:
    """Draw who rolled and the outcome, under them what was rolled, and a stripe of the outcome's colour beside it."""
    tone = roll.tone
    if roll.voided or roll.replaced:
        tone = "muted"
    left = drawing.px(_INDENT)
    top = drawing.px(_PADDING)
    bottom = _add_roller_and_outcome(drawing, roll, tone, left, top, width)
    bottom = _add_lines(drawing, roll.log_lines, QRectF(left, bottom, width - left, 0))
    side_stripe = QRectF(drawing.px(3), top, drawing.px(4), bottom - top)
    drawing.add_box(side_stripe, tone, radius=2)
    drawing.bottom = bottom + drawing.px(_PADDING)


def _add_roller_and_outcome(drawing: Drawing, roll: RollView, tone: str, left: int, top: int, right: int) -> float:
    """Add a roll's first line, with the roller on the left and the outcome on the right, and return its bottom y.

    A long name sends the outcome a line down. ``tone`` names the outcome's colour.
    """
    name = StyledText(roll.roller_name, _NAME_SIZE, bold=True)
    outcome = StyledText(text=roll.short_outcome_label, size=_NAME_SIZE, colour=tone, bold=True)
    middle = top + drawing.line_height(_NAME_SIZE) / 2
    name_left: float = left
    if roll.colour is not None:  # Only a hero has a colour, and with it a badge.
        add_badge(drawing, roll.roller_name, roll.colour, left, middle - 1)
        name_left += badge_size(drawing) + drawing.px(5)
    bottom = drawing.add_paragraph(name, name_left, top, right - name_left) + drawing.px(2)

    name_right = name_left + drawing.width_of(name)
    outcome_fits_beside_name = name_right + drawing.px(4) + drawing.width_of(outcome) <= right
    if outcome_fits_beside_name:
        drawing.add_text_ending_at(outcome, right, middle)
    else:
        bottom = drawing.add_paragraph(outcome, left, bottom, right - left)
    if roll.voided:  # Strike it through.
        drawing.add_box(QRectF(name_left, middle, right - name_left, 1), "text", radius=0)
    return bottom


def _add_event(drawing: Drawing, event: EventView, width: int) -> None:
    """Draw what an event changed. A long one that no roll caused, such as an import, only counts its changes."""
    texts = event.log_lines
    top: float = drawing.px(3)
    is_heading = event.cause is Cause.ROUND and not event.struck  # A new round that has not been undone.
    if is_heading:
        top = drawing.add_paragraph(StyledText(event.title, size=12, bold=True), 2, top, width)
        texts = texts[1:]  # The first is that title.
    if event.roll_id is None and len(event.changes) > _MOST_CHANGES_LISTED:
        before_changes = texts[: -len(event.changes)]  # The changes are the last of the texts.
        texts = [*before_changes, f"{len(event.changes):,} changes"]  # The row's tooltip lists them.
    left = drawing.px(_INDENT)
    bottom = _add_lines(drawing, texts, QRectF(left, top, width - left, 0))
    drawing.bottom = bottom + drawing.px(3)


def _add_lines(drawing: Drawing, texts: list[str], area: QRectF) -> float:
    """Add muted texts one under another, each cut short if it is very long. Returns where they end."""
    top = area.top()
    for text in texts:
        line = StyledText(shortened_to_lines(drawing, text, area.width(), _MOST_LINES), colour="muted")
        top = drawing.add_paragraph(line, area.left(), top, area.width())
    return top
