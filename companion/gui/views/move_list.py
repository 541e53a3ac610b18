"""The chosen character's moves, each with its odds against the scene, so that the list is the comparison."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gameplay.choosing.selection import Selection
from companion.gameplay.fight.by_hand import free_strike_of
from companion.gameplay.odds.comparing import NO_MOVE, Candidate, Worth, candidates, columns, figure_text
from companion.gui.commands.moves import MoveCommands
from companion.gui.context import Context
from companion.gui.models.worth import WorthModel
from companion.gui.theme import Theme
from companion.gui.widgets.basic import Line, button, label, named
from companion.gui.widgets.layouts import STRETCH, column, holder, scrolling
from companion.gui.widgets.rows import RowButton
from companion.words import joined

_ROW, _FIGURE, _DAMAGE, _GAP = 29, 50, 38, 8


class _MoveRow(RowButton):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, _ROW)
        self.cells = ("", "", "", "")
        self._costs = False  # A cost is always shown, even if the name must then take two lines.

    def show_move(self, candidate: Candidate, worth: Worth | None, with_damage: bool, measure: str) -> None:
        """``measure`` heads the list."""
        if candidate.move:
            name = candidate.move.name
        else:
            name = NO_MOVE
        if worth:
            figure, damage = (figure_text(worth, measure), worth.damage)
        else:
            figure, damage = ("", "")
        with_damage &= worth is None or figure == worth.figure
        cells = (name, candidate.line, damage or " " * with_damage, figure)
        if cells != self.cells:
            self.cells, self._costs = cells, bool(candidate.move and candidate.move.cost)
            if worth:
                words = [candidate.line, damage and f"{damage} damage", f"{worth.measure} {worth.figure}".strip()]
            else:
                words = []
            tip = "Type in the numbers yourself."
            if worth:
                tip = f"{name}: {joined(', ', *words)}. {worth.why_unknown}"
            named(self, name, joined(" ", tip.strip(), candidate.move.text if candidate.move else ""))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        (name, line, damage, figure), theme = self.cells, self.theme
        area = QRectF(self.rect()).adjusted(8, 0, -8, 0)
        with QPainter(self) as painter:
            self.draw_background(painter)
            for text, least in ((figure, _FIGURE), (damage, _DAMAGE)):
                if text:
                    self.write(painter, area, text, 14, right=True)
                    area.setRight(area.right() - max(theme.px(least), theme.width(text, 14) + _GAP))
            width = theme.width(line, 12)
            if self._costs or theme.width(name, 14) + _GAP + width < area.width():
                self.write(painter, area, line, 12, muted=True, right=True)
                area.setRight(area.right() - width - 4)
            self.write(painter, area, name, 14, muted=name == NO_MOVE and not figure)


class MoveList(QWidget):
    def __init__(self, context: Context, commands: MoveCommands, free_strike: Callable[[], object]) -> None:
        super().__init__()
        self._context, self._commands = context, commands
        self._candidates: list[Candidate] = []
        self._rows: list[_MoveRow] = []
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_worths)
        self.heading = Line(role="small")
        self.heading.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._column = column(gap=0)
        self._free_strike = button(
            "Free strike", free_strike, "compact", "Deal it to the ringed target, with no roll.", once=True
        )
        self.text = named(label(role="small", wrap=True), "Statblock")
        self.text.setContentsMargins(8, 0, 4, 0)
        self._area = scrolling(holder(column(self._column, self._free_strike, self.text, STRETCH)))
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._area.setObjectName("moves")
        self.setLayout(column(self.heading, self._area, gap=0, grow=self._area))

    def refresh(self, selection: Selection) -> None:
        self._candidates = candidates(selection)
        move, damage = selection.move, free_strike_of(selection.resolved)
        if move and move.text:
            own = [f"{move.name}: {move.text}"]
        else:
            own = []
        self.text.setText("\n\n".join([*own, *(selection.character.traits if damage is not None or move else ())]))
        self.text.setVisible(bool(self.text.text()))
        self._free_strike.setText(f"Free strike: {damage} damage")
        self._free_strike.setVisible(damage is not None)
        self.setVisible(bool(self._candidates) or damage is not None)
        while len(self._rows) < len(self._candidates):
            self._add_row(len(self._rows))
        self._worths.compare([candidate.roll for candidate in self._candidates if candidate.move])
        self._show_worths()
        for place, row in enumerate(self._rows):
            row.setVisible(place < len(self._candidates))
            chosen = place < len(self._candidates) and self._candidates[place].move == selection.move
            if chosen and not row.isChecked():
                QTimer.singleShot(0, row, row.come_into_view)
            row.setChecked(chosen)

    def take_focus(self) -> None:
        for row in self._rows:
            if row.isChecked():
                row.setFocus()

    def _add_row(self, place: int) -> None:
        row = _MoveRow(self._context.theme)
        row.clicked.connect(lambda: self._context.selection.choose(partial(self._holding, place)))
        row.pointed.connect(partial(self._point, place))
        row.menu_wanted.connect(partial(self._offer_menu, place))
        self._rows.append(row)
        self._column.addWidget(row)

    def _holding(self, place: int, selection: Selection) -> Selection:
        return selection.with_move(self._candidates[place].move)

    def _point(self, place: int, pointed: bool) -> None:
        if pointed and place < len(self._candidates):
            self._context.odds.preview(partial(self._holding, place))
        else:
            self._context.odds.end_preview()

    def _offer_menu(self, place: int, at: QPoint) -> None:
        candidate = self._candidates[place]
        if candidate.move and not candidate.move.standard:
            self._commands.offer_menu(candidate.roll.character.id, candidate.move.id, at)

    def _show_worths(self) -> None:
        worths = self._worths.answers
        damage, measure = columns(worths, len(self._context.selection.roll.targets))
        self.heading.setText(joined("     ", damage, measure) + "   ")
        for row, candidate, worth in zip(self._rows, self._candidates, [*worths, None], strict=False):
            row.show_move(candidate, worth, bool(damage), measure)
