"""Each target's own choices: what they answer with, and what they have for this roll."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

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
from companion.gui.widgets.names import SMALL, NameLabel, fitted_lines

_GAP = 4
_WIDEST_ANSWER = 170
_SHORT_NAME = 50  # A name that is no wider than this keeps to one line.
_DROPDOWN_FRAME = 36  # What a dropdown takes besides its words.


class _TargetRow(QWidget):
    """One target's choices. A small count or a toggle has a button, and numbers are behind More."""

    def __init__(self, context: Context, rows: "TargetRows", roll: ResolvedRoll, target: ResolvedTarget) -> None:
        super().__init__()
        self._context = context
        self.name = target.name
        self._offered = target_controls(roll, target)
        self._shown_answers: object = None
        has_answer = bool(roll.targeting and roll.targeting.targets_answer)
        layout = row(gap=_GAP)
        self._name_label = NameLabel(context.theme, target.name)
        layout.addWidget(self._name_label, stretch=1)
        # A dropdown is slow to make, so there is none unless the target answers.
        self._answers: OddsDropdown | None = None
        if has_answer:
            self._answers = self._answer_dropdown(rows)
            self._answers.setEnabled(target.character is not None)
            layout.addWidget(self._answers, stretch=1)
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
        self._has_numbers = len(self._buttons) + len(self._counts) < len(self._offered)
        layout.addWidget(self._more)
        if target.character is None:
            drop = partial(
                context.selection.adjust_target, lambda now: now.with_target(now.resolved.target(self.name).requested)
            )
            layout.addWidget(named(button("×", drop, "quiet"), f"Remove {target.name}", f"Remove {target.name}."))
        self.chance = named(label(role="chance"), f"Odds for {target.name}")
        self.chance.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout.addWidget(self.chance)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chance.setVisible(_has_own_chances(roll))

    def width_needed(self) -> int:
        """Return the least width at which all the controls show, and the whole name on two small lines."""
        theme = self._context.theme
        name_lines = fitted_lines(theme, self.name, room=theme.px(_SHORT_NAME), size=SMALL, bold=True)
        width = math.ceil(max(theme.width(line, SMALL, bold=True) for line in name_lines))
        self._name_label.setMinimumWidth(width)
        parts: list[QWidget] = [*self._counts.values(), *self._buttons.values()]
        if self._answers is not None:
            width += self._answers.minimumWidth() + _GAP
        if not self.chance.isHidden():
            parts.append(self.chance)
        if self._has_numbers:
            parts.append(self._more)
        for part in parts:
            part.ensurePolished()
            width += min(part.maximumWidth(), max(part.minimumWidth(), part.sizeHint().width())) + _GAP
        return width

    def show_buttons(self, shown: bool) -> None:
        """Show the buttons for this target's switches, or leave those to More, so that the name has their room."""
        for step_button in self._buttons.values():
            step_button.setVisible(shown)
        self._more.setVisible(self._has_numbers or not shown)
        self._tick_more()

    @property
    def answer(self) -> str:
        if self._answers is None:
            return ""
        return self._answers.currentText()

    def set_answers_width(self, least: int) -> None:
        if self._answers is not None:
            self._answers.setMinimumWidth(least)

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
        self._tick_more()

    def _tick_more(self) -> None:
        """Tick More if anything is set that has no button or dropdown in view."""
        in_view = [*self._counts, *(key for key, step_button in self._buttons.items() if not step_button.isHidden())]
        self._more.setChecked(any(offered.value for offered in self._offered if offered.control.key not in in_view))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            self._context.odds.preview(partial(self._stepped, watched.objectName()))
        elif event.type() == QEvent.Type.Leave:
            self._context.odds.end_preview()
        return False

    def _answer_dropdown(self, rows: "TargetRows") -> OddsDropdown:
        context = self._context
        dropdown = named(OddsDropdown(context.theme), f"{self.name} answers with")
        dropdown.chosen.connect(lambda move_id: context.selection.adjust_target(self.answering(move_id)))
        dropdown.pointed.connect(lambda move_id: context.odds.preview(self.answering(move_id)))
        dropdown.opened.connect(partial(rows.compare_answers, self, dropdown))
        dropdown.closed.connect(context.odds.end_preview)
        return dropdown

    def _button(self, control: SmallCount | Toggle) -> QPushButton:
        step = partial(self._context.selection.adjust_target, partial(self._stepped, control.key))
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
        frame = self._context.theme.px(_DROPDOWN_FRAME)
        box.setFixedWidth(int(max(self._context.theme.width(text, 13) for text in control.options.values())) + frame)
        adjust = self._context.selection.adjust_target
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
        self._tick_more()  # The click has changed its tick.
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
        self._context.selection.adjust_target(lambda now: now.with_target_value(self._name, key, value))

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
        self._have_answers = False
        self._arranged_answers: list[str] | None = None
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid.setVerticalSpacing(2)
        self._grid.setHorizontalSpacing(14)
        self.setLayout(column(as_widget(row(self._left, STRETCH, self._right)), self._grid, gap=2))

    def show_roll(self, roll: ResolvedRoll, odds: Odds | None) -> None:
        targets = []
        layout_key: list[object] = [roll.game, id(roll.targeting), self._context.theme.scale, _has_own_chances(roll)]
        for target in roll.targets:
            control_ids = [id(offered.control) for offered in target_controls(roll, target)]
            if control_ids:
                targets.append(target)
                layout_key.append((target.name, control_ids, target.answers, target.requested.values))
        if layout_key != self._layout_key:
            self._layout_key = layout_key
            self._make_rows(roll, targets)
        if roll.targeting and targets:
            self._left.setText(_heading(roll.targeting, len(targets)))
            self._right.setText(roll.targeting.odds_heading)
            self._right.setVisible(_has_own_chances(roll))
        for target_row, target in zip(self._rows, targets, strict=True):
            target_row.show_target(roll, target)
            target_row.chance.setText(_chance_against(target.name, odds))
        answers = [target_row.answer for target_row in self._rows]
        if answers != self._arranged_answers:
            self._arranged_answers = answers
            self._arrange()

    def _make_rows(self, roll: ResolvedRoll, targets: list[ResolvedTarget]) -> None:
        self._open_dropdown = None
        clear(self._grid)
        self._rows = [_TargetRow(self._context, self, roll, target) for target in targets]
        self._have_answers = bool(roll.targeting and roll.targeting.targets_answer)
        self._arranged_answers = None
        for target_row in self._rows:
            target_row.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _arrange(self) -> None:
        """Put two rows on a line if both fit in half of it. Wider rows come first, and have a line each.

        If any row is too wide even for that, every row's buttons give way to its name.
        """
        while self._grid.count():
            self._grid.takeAt(0)
        theme = self._context.theme
        widest_answer = max((theme.width(target_row.answer, SMALL) for target_row in self._rows), default=0)
        for target_row in self._rows:
            target_row.set_answers_width(
                min(math.ceil(widest_answer), theme.px(_WIDEST_ANSWER)) + theme.px(_DROPDOWN_FRAME)
            )
        half = (self.width() - self._grid.horizontalSpacing()) // 2
        widths = {target_row: target_row.width_needed() for target_row in self._rows}
        with_buttons = all(width <= self.width() for width in widths.values())
        cell = 0
        for target_row in sorted(self._rows, key=lambda target_row: widths[target_row] <= half):
            span = 1
            if self._have_answers or widths[target_row] > half:
                span = 2
            self._grid.addWidget(target_row, cell // 2, cell % 2, 1, span)
            cell += span
            target_row.show_buttons(with_buttons)
            target_row.show()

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


def _has_own_chances(roll: ResolvedRoll) -> bool:
    """Return whether each target's row gives a chance. A lone opponent's would only repeat the bars."""
    if roll.targeting is None or not roll.targeting.targets_answer:
        return False
    return roll.targeting.is_group or len(roll.targets) > 1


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
