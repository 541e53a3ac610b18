"""The chosen character's moves, each with its odds against the scene, so that the list is the comparison."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gameplay.choosing.selection import Selection
from companion.gameplay.fight.by_hand import damage_words, free_strike_of
from companion.gameplay.odds.comparing import (
    CUSTOM_ROLL_NAME,
    Candidate,
    Worth,
    candidates,
    column_headings,
    figure_text,
    name_and_way,
    with_twins_merged,
)
from companion.gameplay.odds.follow_ups import matchup_in_fight
from companion.gameplay.odds.round_odds import round_calculation
from companion.gameplay.odds.round_words import worth_with_round
from companion.gui.commands.moves import MoveCommands
from companion.gui.context import Context
from companion.gui.models.worth import WorthModel, round_calculator
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ShrinkingLabel, button, escape_ampersands, named
from companion.gui.widgets.layouts import STRETCH, CardBacking, column, scroll_area_for
from companion.gui.widgets.names import SMALL_TEXT_SIZE
from companion.gui.widgets.rows import RowButton
from companion.words import joined

# Sizes in pixels, at the usual size of text.
_ROW_HEIGHT = 29
_HEIGHT_WITH_NAME_ON_OWN_LINE = 48
_FIGURE_WIDTH = 50
_DAMAGE_WIDTH = 38
_MELEE_OR_RANGED_WIDTH = 52
_GAP = 8
_SMALL_GAP = 4
_TEXT_SIZE = 14
_COST_SIZE = 12


class _MoveRow(RowButton):
    """One move in the list: a button that shows its name, its cost or numbers, its mean damage and its chance."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, _ROW_HEIGHT)
        self.cells = ("", "", "", "")  # From left to right: name, cost or numbers, mean damage, and chance.
        self._has_cost = False  # A cost is always shown, even if the name must then take two lines.
        self._is_faded = False
        # Two ways to use one move, such as "melee" and "ranged", share a row if their numbers are the same. This button
        # names the way that is shown, and a click changes to the other, its *twin*.
        self.melee_or_ranged_button = button("", role="in_row")
        self.melee_or_ranged_button.setParent(self)
        self.melee_or_ranged_button.hide()

    @property
    def _name_has_own_line(self) -> bool:
        """Whether the name has a line to itself, as it must beside both a cost and a "melee" or "ranged" button."""
        return self._has_cost and not self.melee_or_ranged_button.isHidden()

    def sizeHint(self) -> QSize:
        """Ask for a tall row if the name has its own line, and otherwise for enough height for the name to wrap once.

        Text has a least size, so in a small window the usual row height could be too low for a name that wraps.
        """
        if self._name_has_own_line:
            return QSize(0, self.theme.px(_HEIGHT_WITH_NAME_ON_OWN_LINE))
        line_spacing = self.theme.text_px(SMALL_TEXT_SIZE + 1)  # As ``draw_name`` spaces a name that wraps.
        margin = 2
        return super().sizeHint().expandedTo(QSize(0, 2 * line_spacing + margin))

    def show_move(self, candidate: Candidate, worth: Worth | None, has_damage_column: bool, heading: str) -> None:
        """Fill the row's four cells: the move's name, its cost or numbers, its mean damage, and one figure.

        ``heading`` is the word over the list's column of figures, such as "success".
        """
        damage, figure = _damage_and_figure(worth, has_damage_column, heading)
        name = candidate.name
        # Twins, such as "Dart (melee)" and "Dart (ranged)", share one row. A button switches between them.
        self.melee_or_ranged_button.setVisible(candidate.twin is not None)
        if candidate.move and candidate.twin:
            name, way = name_and_way(candidate.move)
            self.melee_or_ranged_button.setText(escape_ampersands(way))
            named(
                self.melee_or_ranged_button,
                candidate.twin.name,
                f"Use {candidate.twin.name} instead. Its numbers are the same.",
            )
        cells = (name, candidate.short_text, damage, figure)
        to_show = (cells, candidate.is_unavailable, candidate.name)
        shown_before = (self.cells, self._is_faded, self.accessibleName())
        if to_show != shown_before:
            self.cells = cells
            self._is_faded = candidate.is_unavailable
            move = candidate.move
            self._has_cost = bool(move and (move.cost_words or move.no_roll or move.has_limited_action))
            named(self, candidate.name, _tip(candidate, worth))
            self.updateGeometry()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the cells from right to left, so that the move's name has whatever room the others leave."""
        name, cost_or_numbers, damage, figure = self.cells
        theme = self.theme
        area = QRectF(self.rect()).adjusted(_GAP, 0, -_GAP, 0)  # Its right edge moves left as each cell is drawn.
        with QPainter(self) as painter:
            self.draw_background(painter)
            name_area = None
            if self._name_has_own_line:  # The name has the upper half, and the rest the lower. Both are nudged inwards.
                name_area = area.adjusted(0, 2, 0, -area.height() / 2)
                area.setTop(area.center().y() - _SMALL_GAP)

            for text, least_width in ((figure, _FIGURE_WIDTH), (damage, _DAMAGE_WIDTH)):
                if text:
                    self.write(painter, area, text, _TEXT_SIZE, muted=self._is_faded, right=True)
                    cell_width = max(theme.px(least_width), theme.text_width(text, _TEXT_SIZE) + _GAP)
                    area.setRight(area.right() - cell_width)
            if not self.melee_or_ranged_button.isHidden():
                area.setRight(self._place_melee_or_ranged_button(area))

            # A cost is always shown. Numbers are left out if they would crowd the name.
            cost_width = theme.text_width(cost_or_numbers, _COST_SIZE)
            fits_beside_name = theme.text_width(name, _TEXT_SIZE) + _GAP + cost_width < area.width()
            if self._has_cost or fits_beside_name:
                self.write(painter, area, cost_or_numbers, _COST_SIZE, muted=True, right=True)
                area.setRight(area.right() - cost_width - _SMALL_GAP)
            if name_area is None:  # In a one-line row, the name has what is left.
                name_area = area
            # The name alone does not tell, as a saved move could have the same. The custom roll never has a figure.
            is_custom_roll = name == CUSTOM_ROLL_NAME and not figure
            self.write(painter, name_area, name, _TEXT_SIZE, muted=is_custom_roll or self._is_faded)

    def _place_melee_or_ranged_button(self, area: QRectF) -> float:
        """Put the "melee" or "ranged" button at the right of an area, and return where the room left over ends."""
        width = self.theme.px(_MELEE_OR_RANGED_WIDTH)
        height = round(area.height()) - 2 * _SMALL_GAP
        self.melee_or_ranged_button.setGeometry(
            round(area.right()) - width, round(area.top()) + _SMALL_GAP, width, height
        )
        return area.right() - width - _SMALL_GAP


def _tip(candidate: Candidate, worth: Worth | None) -> str:
    """Return a row's tooltip: the move's name, all of its figures in words, and its text."""
    if candidate.move is None or worth is None:  # It is the row of the custom roll.
        return "Type in the numbers yourself."
    figures = [candidate.short_text]
    if candidate.price.shortage_words:
        figures.append("cannot be paid for")
    if worth.damage:
        figures.append(f"{worth.damage} damage")
    if worth.drops:
        figures.append(f"drops {worth.drops}")
    if worth.down_this_round:
        figures.append(f"down this round {worth.down_this_round}")
    if worth.kills:
        figures.append(f"kills {worth.kills}")
    figures.append(joined(" ", worth.figure_label, worth.figure))
    return joined(" ", f"{candidate.name}: {joined(', ', *figures)}.", worth.why_unknown, candidate.move.text)


def _scroll_to_once_laid_out(row: _MoveRow) -> None:
    """Scroll a row into view, after Qt has given the rows their places."""
    QTimer.singleShot(0, row, row.come_into_view)


class MoveList(QWidget):
    """The rows of the chosen character's moves, under their headings, with a button for any free strike."""

    def __init__(self, context: Context, commands: MoveCommands, free_strike: Callable[[], object]) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        self._candidates: list[Candidate] = []
        self._rows: list[_MoveRow] = []
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_worths)
        self._round_odds = round_calculator(self)  # Works out the odds of the whole round that each attack would start.
        self._round_odds.changed.connect(self._show_worths)
        self._rows_with_round_odds: list[int] = []  # The rows that ``_round_odds`` has answers for.
        self.heading = ShrinkingLabel(role="small")
        self.heading.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.heading_first_line = ShrinkingLabel(role="small")  # The first line of a heading that takes two.
        self.heading_first_line.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._column = column(gap=0)
        self._free_strike = button(
            "Free strike", free_strike, "compact", "Deal this damage to the target, with no roll.", once=True
        )
        self._area = scroll_area_for(CardBacking(column(self._column, self._free_strike, STRETCH)))
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._area.setObjectName("moves")
        self.setLayout(column(self.heading_first_line, self.heading, self._area, gap=0, grow=self._area))

    def refresh(self, selection: Selection) -> None:
        """List the chosen character's moves and any free strike, and ask for the moves' odds."""
        # Twins, such as "Dart (melee)" and "Dart (ranged)", share a row.
        self._candidates = with_twins_merged(candidates(selection), selected=selection.move)
        strike_damage = free_strike_of(selection.resolved)
        if strike_damage is not None:
            self._free_strike.setText(f"Free strike: {damage_words(strike_damage)}")
        has_free_strike = strike_damage is not None
        self._free_strike.setVisible(has_free_strike)
        self.setVisible(bool(self._candidates) or has_free_strike)
        while len(self._rows) < len(self._candidates):
            self._add_row(len(self._rows))
        # The last candidate is the custom roll, which has no move and shows no worth.
        self._worths.compare([candidate.roll for candidate in self._candidates if candidate.move])
        self._ask_for_round_odds(selection)
        self._show_worths()
        self._show_rows(selection)

    def _ask_for_round_odds(self, selection: Selection) -> None:
        """Ask for the odds of the round that each move would start, where it is an attack on one enemy in a fight."""
        calculation_by_place = {}
        for place, candidate in enumerate(self._candidates):
            if matchup := matchup_in_fight(candidate.roll, selection.table):
                calculation_by_place[place] = round_calculation(candidate.roll, matchup)
        self._rows_with_round_odds = list(calculation_by_place)
        self._round_odds.ask(list(calculation_by_place.values()))

    def _show_rows(self, selection: Selection) -> None:
        """Show a row for each move, hide the spare rows, and mark the selected move's."""
        for place, row in enumerate(self._rows):
            is_in_use = place < len(self._candidates)
            row.setVisible(is_in_use)
            chosen = is_in_use and self._candidates[place].move == selection.move
            if chosen and not row.isChecked():
                _scroll_to_once_laid_out(row)
            row.setChecked(chosen)
            row.set_tab_stop(chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the selected move in view when the list's size changes."""
        for row in self._rows:
            if row.isChecked():
                _scroll_to_once_laid_out(row)

    def take_focus(self) -> None:
        """Put the keyboard's focus on the selected move's row."""
        for row in self._rows:
            if row.isChecked():
                row.setFocus()

    def _add_row(self, place: int) -> None:
        """Add a row for whichever move is at this ``place`` in the list. Rows are reused as moves change."""
        row = _MoveRow(self._context.theme)
        row.clicked.connect(lambda: self._context.selection.choose(partial(self._with_move_at, place)))
        # The "melee" or "ranged" button switches to the other way of using the move.
        row.melee_or_ranged_button.clicked.connect(
            lambda: self._context.selection.choose(partial(self._with_twin_at, place))
        )
        row.pointed.connect(partial(self._preview_move, place))
        row.menu_wanted.connect(partial(self._offer_menu, place))
        self._rows.append(row)
        self._column.addWidget(row)

    def _with_move_at(self, place: int, selection: Selection) -> Selection:
        """Return the selection with the move in this row chosen."""
        return selection.with_move(self._candidates[place].move)

    def _with_twin_at(self, place: int, selection: Selection) -> Selection:
        """Return the selection with the other way to use this row's move chosen, such as at range."""
        return selection.with_move(self._candidates[place].twin)

    def _preview_move(self, place: int, pointed: bool) -> None:
        """Preview the odds of a row's move while the pointer is on it, and stop when the pointer leaves."""
        if pointed and place < len(self._candidates):
            self._context.odds.preview(partial(self._with_move_at, place))
        else:
            self._context.odds.end_preview()

    def _offer_menu(self, place: int, at: QPoint) -> None:
        """Open the menu of a saved move. The custom roll and the game's standard moves have none."""
        candidate = self._candidates[place]
        if candidate.move and not candidate.move.is_standard:
            self._commands.offer_menu(candidate.roll.character.id, candidate.move.id, at)

    def _show_worths(self) -> None:
        """Show each move's mean damage and chance, and the headings over those two columns."""
        worths = list(self._worths.results)
        # In a fight, an attack on one enemy also shows the odds of the whole round that it would start.
        for place, round_odds in zip(self._rows_with_round_odds, self._round_odds.results, strict=True):
            worths[place] = worth_with_round(worths[place], round_odds)
        damage_heading, figure_heading = column_headings(worths, len(self._context.selection.roll.targets))
        self._show_headings(damage_heading, figure_heading)
        row_worths = [*worths, None]  # The last row is the custom roll, which has no worth.
        # Rows are reused, so there may be more rows than candidates. The spare ones are hidden.
        for row, candidate, worth in zip(self._rows, self._candidates, row_worths, strict=False):
            row.show_move(candidate, worth, has_damage_column=bool(damage_heading), heading=figure_heading)

    def _show_headings(self, damage_heading: str, figure_heading: str) -> None:
        """Write the headings over the columns of damage and chances.

        While the list shows odds for the round, ``figure_heading`` wraps before its last word, because a heading such
        as "down this round" is too wide for its column.
        """
        shows_round_odds = bool(self._rows_with_round_odds)
        self.heading_first_line.setVisible(shows_round_odds)
        # These spaces put each heading roughly over its column.
        between_columns = " " * 5
        right_margin = " " * 3
        last_line = figure_heading
        if shows_round_odds:
            first_line, _, last_line = figure_heading.rpartition(" ")
            self.heading_first_line.setText(first_line + right_margin)
        self.heading.setText(joined(between_columns, damage_heading, last_line) + right_margin)


def _damage_and_figure(worth: Worth | None, has_damage_column: bool, heading: str) -> tuple[str, str]:
    """Return the texts of a row's last two cells: the move's mean damage, and the figure under ``heading``."""
    figure = damage = ""
    if worth:
        figure = figure_text(worth, heading)
        damage = worth.damage
    # A figure that measures something other than the heading says so, as in "mean: 7". That makes it long enough to
    # need the damage column's room too.
    is_long_figure = worth is not None and figure.startswith(f"{worth.figure_label}:")
    if has_damage_column and not damage and not is_long_figure:
        damage = " "  # Unlike an empty text, this takes up the column, which keeps the rows in line.
    return damage, figure
