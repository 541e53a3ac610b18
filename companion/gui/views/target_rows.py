"""Each target's own choices: what they answer with, and what they have for this roll."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from companion.dice.percent import percent
from companion.engine import controls
from companion.engine.chances import Odds
from companion.engine.character_rules import Targeting
from companion.engine.controls import SmallCount, Toggle
from companion.engine.outcomes import SUCCESS
from companion.errors import InputError
from companion.gameplay.choosing.panel import target_controls
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.gameplay.odds.comparing import answer_options, option_text
from companion.gui.context import Context
from companion.gui.models.selection import SelectionChange
from companion.gui.models.worth import WorthModel
from companion.gui.panel.controls import ControlPanel
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.dropdown import OddsDropdown
from companion.gui.widgets.layouts import STRETCH, as_widget, clear, column, row
from companion.gui.widgets.names import NameLabel

_WIDEST_IN_HALF = 75


class _TargetRow(QWidget):
    """One target's choices. A small count or a toggle has a button, and numbers are behind More."""

    def __init__(self, context: Context, rows: "TargetRows", roll: ResolvedRoll, target: ResolvedTarget) -> None:
        super().__init__()
        self._context = context
        self.name = target.name
        self._offered = target_controls(roll, target)
        self._shown_answers: object = None
        has_answer = bool(roll.targeting and roll.targeting.targets_answer)
        layout = row(gap=4)
        layout.addWidget(NameLabel(context.theme, target.name), 3)
        # A dropdown is slow to make, so there is none unless the target answers.
        self._answers: OddsDropdown | None = None
        if has_answer:
            self._answers = self._answer_dropdown(rows)
            self._answers.setEnabled(target.character is not None)
            layout.addWidget(self._answers, 4)
        self._buttons: dict[str, QPushButton] = {}
        self._counts: dict[str, OddsDropdown] = {}
        for offered in self._offered:
            if isinstance(offered.control, SmallCount | Toggle):
                layout.addWidget(self._button(offered.control))
            elif isinstance(offered.control, controls.Choice):
                layout.addWidget(self._count(offered.control))
        self._more = named(
            button("More", self._ask_more, "compact"), f"More for {target.name}", "Their numbers for this roll."
        )
        self._more.setCheckable(True)
        if len(self._buttons) + len(self._counts) < len(self._offered):
            layout.addWidget(self._more)
        if target.character is None:
            drop = partial(
                context.selection.adjust, lambda now: now.with_target(now.resolved.target(self.name).requested)
            )
            layout.addWidget(named(button("×", drop, "quiet"), f"Remove {target.name}", f"Remove {target.name}."))
        self.chance = named(label(role="chance"), f"Odds for {target.name}")
        self.chance.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if has_answer:
            layout.addWidget(self.chance)
        self.setLayout(layout)

    @property
    def wide(self) -> bool:
        """Whether its controls leave too little of half a line for the name."""
        return any(box.minimumWidth() > self._context.theme.px(_WIDEST_IN_HALF) for box in self._counts.values())

    def answering(self, move_id: int) -> SelectionChange:
        """Return the change that makes this target answer with a move."""
        return lambda now: now.with_answer(self.name, move_id)

    def show_target(self, roll: ResolvedRoll, target: ResolvedTarget) -> None:
        self._offered = target_controls(roll, target)
        if self._answers is not None and (target.character, target.answers, target.move) != self._shown_answers:
            self._shown_answers = target.character, target.answers, target.move
            chosen_id = 0
            if target.move:
                chosen_id = target.move.id
            self._answers.show_options(answer_options(roll, target), chosen_id)
        for offered in self._offered:
            if isinstance(offered.control, SmallCount | Toggle):
                step_button = self._buttons[offered.control.key]
                step_button.setChecked(bool(offered.value))
                step_button.setText(offered.control.button_text(offered.value))
            elif isinstance(offered.control, controls.Choice):
                self._counts[offered.control.key].show_options(offered.control.options, offered.value)
        self._more.setChecked(
            any(offered.value for offered in self._offered if offered.control.key not in self._buttons)
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            self._context.odds.preview(partial(self._stepped, watched.objectName()))
        elif event.type() == QEvent.Type.Leave:
            self._context.odds.end_preview()
        return False

    def _answer_dropdown(self, rows: "TargetRows") -> OddsDropdown:
        context = self._context
        dropdown = named(OddsDropdown(context.theme), f"{self.name} answers with")
        dropdown.chosen.connect(lambda move_id: context.selection.adjust(self.answering(move_id)))
        dropdown.pointed.connect(lambda move_id: context.odds.preview(self.answering(move_id)))
        dropdown.opened.connect(partial(rows.compare_answers, self, dropdown))
        dropdown.closed.connect(context.odds.end_preview)
        return dropdown

    def _button(self, control: SmallCount | Toggle) -> QPushButton:
        step = partial(self._context.selection.adjust, partial(self._stepped, control.key))
        step_button = self._buttons[control.key] = button(
            f"{self.name}: {control.button_text(0)}", step, "compact", control.help
        )
        step_button.setObjectName(control.key)
        step_button.setCheckable(True)
        step_button.setProperty("tone", control.tone)
        step_button.installEventFilter(self)
        return step_button

    def _count(self, control: controls.Choice) -> OddsDropdown:
        box = self._counts[control.key] = named(
            OddsDropdown(self._context.theme), f"{self.name}: {control.label}", control.help
        )
        box.setFixedWidth(int(max(self._context.theme.width(text, 13) for text in control.options.values())) + 38)
        adjust = self._context.selection.adjust
        preview = self._context.odds.preview
        box.chosen.connect(lambda value: adjust(lambda now: now.with_target_value(self.name, control.key, value)))
        box.pointed.connect(lambda value: preview(lambda now: now.with_target_value(self.name, control.key, value)))
        box.closed.connect(self._context.odds.end_preview)
        return box

    def _stepped(self, key: str, selection: Selection) -> Selection:
        """Return the selection as one more press of a button would leave it."""
        offered = next(offered for offered in self._offered if offered.control.key == key)
        assert isinstance(offered.control, SmallCount | Toggle)
        return selection.with_target_value(self.name, key, offered.control.after(offered.value))

    def _ask_more(self) -> None:
        self._more.setChecked(
            not self._more.isChecked()
        )  # The click ticked it, but its tick only says whether a number is set.
        _TargetDialog(self, self._context, self.name)


class _TargetDialog(Dialog):
    """All of one target's numbers. Each change takes effect at once, and it closes if they stop being a target."""

    def __init__(self, parent: QWidget, context: Context, name: str) -> None:
        super().__init__(parent, name)
        self._context = context
        self._name = name
        self._panel = ControlPanel(context.theme)
        self._panel.edited.connect(self._set)
        self.fill(self._panel)
        context.selection.changed.connect(self._refresh)
        self._refresh()
        self.open()

    def _set(self, key: str, value: object) -> None:
        self._context.selection.adjust(lambda now: now.with_target_value(self._name, key, value))

    def _refresh(self) -> None:
        roll = self._context.selection.roll
        try:
            self._panel.show_controls(target_controls(roll, roll.target(self._name)))
        except InputError:
            self.reject()


class TargetRows(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows: list[_TargetRow] = []
        self._layout_key: object = None
        self._open_dropdown: OddsDropdown | None = None
        self._worths = WorthModel(self)
        self._worths.changed.connect(self._show_odds_of_answers)
        self._left, self._right = label(role="small"), label(role="small")
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        self._grid.setHorizontalSpacing(14)
        self.setLayout(column(as_widget(row(self._left, STRETCH, self._right)), self._grid, gap=2))

    def show_roll(self, roll: ResolvedRoll, odds: Odds | None) -> None:
        targets = []
        layout_key: list[object] = [roll.game, id(roll.targeting)]
        for target in roll.targets:
            control_ids = [id(offered.control) for offered in target_controls(roll, target)]
            if control_ids:
                targets.append(target)
                layout_key.append((target.name, control_ids, target.requested.character, target.requested.values))
        if layout_key != self._layout_key:
            self._layout_key = layout_key
            self._make_rows(roll, targets)
        if roll.targeting and targets:
            self._left.setText(_heading(roll.targeting, len(targets)))
            self._right.setText(roll.targeting.odds_heading)
        for target_row, target in zip(self._rows, targets, strict=True):
            target_row.show_target(roll, target)
            target_row.chance.setText(_chance_against(target.name, odds))

    def _make_rows(self, roll: ResolvedRoll, targets: list[ResolvedTarget]) -> None:
        """Lay the rows out in two columns; or in one, if they have answers. Wide rows come first."""
        self._open_dropdown = None
        clear(self._grid)
        self._rows = [_TargetRow(self._context, self, roll, target) for target in targets]
        columns = 2
        if roll.targeting and roll.targeting.targets_answer:
            columns = 1
        cell = 0
        for target_row in sorted(self._rows, key=lambda target_row: not target_row.wide):
            span = 1
            if target_row.wide:
                span = columns
            self._grid.addWidget(target_row, cell // columns, cell % columns, 1, span)
            cell += span
            target_row.show()
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, columns - 1)

    @property
    def count(self) -> int:
        return len(self._rows)

    def compare_answers(self, target_row: _TargetRow, dropdown: OddsDropdown) -> None:
        """Work out the roll's odds with each of the moves in the dropdown that has just opened."""
        self._open_dropdown = dropdown
        selection = self._context.selection.now
        self._worths.compare([target_row.answering(move_id)(selection).resolved for move_id in dropdown.wanted])
        self._show_odds_of_answers()

    def _show_odds_of_answers(self) -> None:
        if self._open_dropdown is not None:
            texts = [option_text(worth, named=True) for worth in self._worths.answers]
            self._open_dropdown.show_odds(dict(zip(self._open_dropdown.wanted, texts, strict=False)))


def _heading(targeting: Targeting, target_count: int) -> str:
    if targeting.is_group:
        return "Each rolls"
    if targeting.targets_answer:
        return "Answers with"
    if target_count > 1:
        return "For one target only"
    return "For this target"


def _chance_against(target_name: str, odds: Odds | None) -> str:
    if odds is None:
        return "…"
    own_odds = dict(odds.parts).get(target_name, odds)
    return percent(own_odds.chance_tagged(SUCCESS), places=1)
