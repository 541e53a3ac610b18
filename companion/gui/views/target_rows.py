"""Lays out a row of choices for each target, with their chances."""

import math

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from companion.dice.percent import percent
from companion.engine.chances import Odds
from companion.engine.character_rules import Targeting
from companion.engine.outcomes import SUCCESS
from companion.gameplay.choosing.panel import target_controls
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.gameplay.odds.comparing import option_text
from companion.gui.context import Context
from companion.gui.models.worth import WorthModel
from companion.gui.views.target_row import DROPDOWN_FRAME, TargetRow, has_own_chances
from companion.gui.widgets.basic import label
from companion.gui.widgets.dropdown import OddsDropdown
from companion.gui.widgets.layouts import STRETCH, as_widget, clear, column, row
from companion.gui.widgets.names import SMALL_TEXT_SIZE

_WIDEST_ANSWER = 170


class TargetRows(QWidget):
    """A grid with a row of each target's own choices, such as an edge against them or the move they answer with."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows: list[TargetRow] = []
        self._layout_key: object = None  # All that the present rows were built from.
        self._open_dropdown: OddsDropdown | None = None
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_odds_of_answers)
        self._targets_answer = False  # Whether the targets respond with a move or a roll of their own.
        self._arranged_answers: list[str] | None = None  # Each row's answer when ``show_roll`` last arranged the rows.

        self._heading_label = label(role="small")
        self._odds_heading_label = label(role="small")
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid.setVerticalSpacing(2)
        self._grid.setHorizontalSpacing(14)
        self.setLayout(
            column(as_widget(row(self._heading_label, STRETCH, self._odds_heading_label)), self._grid, gap=2)
        )

    def show_roll(self, roll: ResolvedRoll, odds: Odds | None) -> None:
        """Show a row for each target who has any controls, with their chance if the ``odds`` are known."""
        targets = []
        # All that the rows are built from. They are made again only if it has changed.
        layout_key: list[object] = [roll.game, id(roll.targeting), self._context.theme.scale, has_own_chances(roll)]
        for target in roll.targets:
            control_ids = [id(offered.control) for offered in target_controls(roll, target)]
            if control_ids:
                targets.append(target)
                layout_key.append((target.name, control_ids, target.possible_answers, target.requested.values))
        if layout_key != self._layout_key:
            self._layout_key = layout_key
            self._make_rows(roll, targets)
        if roll.targeting and targets:
            self._heading_label.setText(_heading(roll.targeting, len(targets)))
            self._odds_heading_label.setText(roll.targeting.odds_heading)
            self._odds_heading_label.setVisible(has_own_chances(roll))
        for target_row, target in zip(self._rows, targets, strict=True):
            target_row.show_target(roll, target)
            target_row.chance.setText(_chance_against(target.name, odds))
        answers = [target_row.answer_label for target_row in self._rows]
        if answers != self._arranged_answers:  # The widest answer sets the width of every row's dropdown.
            self._arranged_answers = answers
            self._arrange()

    def _make_rows(self, roll: ResolvedRoll, targets: list[ResolvedTarget]) -> None:
        """Replace all the rows with a new one for each of these targets. ``_arrange`` puts them in the grid."""
        self._open_dropdown = None
        clear(self._grid)
        self._rows = [TargetRow(self._context, roll, target, self.compare_answers) for target in targets]
        self._targets_answer = bool(roll.targeting and roll.targeting.targets_answer)
        self._arranged_answers = None
        for target_row in self._rows:
            target_row.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Arrange the rows again if the width has changed, as that decides how many share a line."""
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _arrange(self) -> None:
        """Place the rows in the grid, two to a line where each fits in half of it. Wider rows come first, a line each.

        In a contest every row has a line to itself, so that the dropdowns of answers line up.
        If any row is too wide even for a whole line, every row hides its buttons to make room for its name.
        """
        while self._grid.count():
            self._grid.takeAt(0)
        self._match_answer_widths()
        half_line = (self.width() - self._grid.horizontalSpacing()) // 2
        widths = {target_row: target_row.width_needed() for target_row in self._rows}
        with_buttons = all(width <= self.width() for width in widths.values())
        wide_rows = [target_row for target_row in self._rows if widths[target_row] > half_line]
        narrow_rows = [target_row for target_row in self._rows if widths[target_row] <= half_line]
        cells_filled = 0
        for target_row in wide_rows + narrow_rows:
            column_span = 1
            if widths[target_row] > half_line or self._targets_answer:
                column_span = 2
            grid_row, grid_column = divmod(cells_filled, 2)
            self._grid.addWidget(target_row, grid_row, grid_column, 1, column_span)
            cells_filled += column_span
            target_row.show_buttons(with_buttons)
            target_row.show()

    def _match_answer_widths(self) -> None:
        """Give every row's dropdown of answers the width of the widest answer, up to a limit, so that they line up."""
        theme = self._context.theme
        widest_answer = max(
            (theme.text_width(target_row.answer_label, SMALL_TEXT_SIZE) for target_row in self._rows), default=0
        )
        width = min(math.ceil(widest_answer), theme.px(_WIDEST_ANSWER)) + theme.px(DROPDOWN_FRAME)
        for target_row in self._rows:
            target_row.set_answers_width(width)

    @property
    def count(self) -> int:
        """How many targets have a row."""
        return len(self._rows)

    def compare_answers(self, target_row: TargetRow, dropdown: OddsDropdown) -> None:
        """Work out the roll's odds with each of the moves in the dropdown that has just opened."""
        self._open_dropdown = dropdown
        selection = self._context.selection.now
        rolls = []
        for move_id in dropdown.options_in_view:
            choose_this_answer = target_row.change_to_answer_with(move_id)
            preview = choose_this_answer(selection)
            rolls.append(preview.resolved)
        self._worths.compare(rolls)
        self._show_odds_of_answers()

    def _show_odds_of_answers(self) -> None:
        """Write beside each move in the open dropdown the odds that ``compare_answers`` asked for."""
        if self._open_dropdown is not None:
            # Once the dropdown has closed, fewer options may be in view than were compared, so the zip is not strict.
            move_ids = self._open_dropdown.options_in_view
            worth_with_each_move = self._worths.results
            texts = [option_text(worth, named=True) for worth in worth_with_each_move]
            self._open_dropdown.show_odds(dict(zip(move_ids, texts, strict=False)))


def _heading(targeting: Targeting, target_count: int) -> str:
    """Return the words above the targets' rows, which say what their controls are for."""
    if targeting.is_group:
        return "Each rolls"
    if targeting.targets_answer:
        return "Answers with"
    if target_count > 1:  # The roll has several targets, and each row's controls affect only that row's.
        return "For one target only"
    return "For this target"


def _chance_against(target_name: str, odds: Odds | None) -> str:
    """Return the chance of success in one target's part of the roll, or "…" while the odds are not known."""
    if odds is None:
        return "…"
    odds_by_target = dict(odds.members_odds)
    own_odds = odds_by_target.get(target_name, odds)  # A target with no part of their own has the whole roll's odds.
    return percent(own_odds.chance_of_outcomes_tagged(SUCCESS), places=1)
