"""One target's own choices: what they answer with, and what they have for this roll."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QPushButton, QSizePolicy, QWidget

from companion.engine import controls
from companion.engine.controls import SmallCount, Toggle
from companion.errors import InputError
from companion.gameplay.choosing.panel import target_controls
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.gameplay.odds.comparing import answer_options
from companion.gui.context import Context
from companion.gui.models.selection import SelectionChange
from companion.gui.panel.controls import ControlPanel
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.dropdown import OddsDropdown
from companion.gui.widgets.layouts import row
from companion.gui.widgets.names import SMALL_TEXT_SIZE, NameLabel, fitted_lines

_NO_MOVE_ID = 0  # The id of the one option for a target who has no move to answer with.
_GAP = 4
_SHORT_NAME = 50  # A name that is no wider than this keeps to one line.
DROPDOWN_FRAME = 36  # What a dropdown takes besides its words.
_DROPDOWN_TEXT_SIZE = 13
# What is called when a row's dropdown of answers opens, to work out the odds against each answer.
_Compare = Callable[["TargetRow", OddsDropdown], None]


class TargetRow(QWidget):
    """One target's choices. A small count or a toggle has a button, and numbers are behind More."""

    def __init__(self, context: Context, roll: ResolvedRoll, target: ResolvedTarget, compare_answers: _Compare) -> None:
        super().__init__()
        self._context = context
        self.name = target.name
        self._offered = target_controls(roll, target)
        self._answers_drawn_from: object = None  # What the dropdown of answers was last filled from.
        has_answer = bool(roll.targeting and roll.targeting.targets_answer)
        layout = row(gap=_GAP)
        self._name_label = NameLabel(context.theme, target.name)
        layout.addWidget(self._name_label, stretch=1)
        # A dropdown is slow to make, so there is none unless the target answers.
        self._answers_dropdown: OddsDropdown | None = None
        if has_answer:
            self._answers_dropdown = self._answer_dropdown(compare_answers)
            self._answers_dropdown.setEnabled(target.character is not None)
            layout.addWidget(self._answers_dropdown, stretch=1)
        self._buttons: dict[str, QPushButton] = {}
        self._dropdowns: dict[str, OddsDropdown] = {}
        self._add_modifiers(layout)
        if target.character is None:  # They are not in the roster, so they have no ring there to untick.
            drop = partial(context.selection.change_target_choices, self._without_this_target)
            layout.addWidget(named(button("×", drop, "quiet"), f"Remove {target.name}", f"Remove {target.name}."))
        self.chance = named(label(role="chance"), f"Odds for {target.name}")
        self.chance.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout.addWidget(self.chance)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chance.setVisible(has_own_chances(roll))

    def _add_modifiers(self, layout: QBoxLayout) -> None:
        """Add a button for each count or toggle, a dropdown for each choice, and a "More" button for the numbers."""
        for offered in self._offered:
            if isinstance(offered.control, SmallCount | Toggle):
                layout.addWidget(self._step_button(offered.control))
            elif isinstance(offered.control, controls.Choice):
                layout.addWidget(self._choice_dropdown(offered.control))
        self._more = named(
            button("More", self._open_more_dialog, "compact"), f"More for {self.name}", "Their numbers for this roll."
        )
        self._more.setCheckable(True)  # ``_tick_more`` ticks it while a value that is out of view is set.
        # Any control with neither a button nor a dropdown is a number.
        number_count = len(self._offered) - len(self._buttons) - len(self._dropdowns)
        self._has_numbers = number_count > 0
        layout.addWidget(self._more)

    def width_needed(self) -> int:
        """Return the least width at which all the controls show, and the whole name on two small lines.

        It also reserves that much room for the name.
        """
        theme = self._context.theme
        name_lines = fitted_lines(theme, self.name, room=theme.px(_SHORT_NAME), size=SMALL_TEXT_SIZE, bold=True)
        name_width = math.ceil(max(theme.text_width(line, SMALL_TEXT_SIZE, bold=True) for line in name_lines))
        self._name_label.setMinimumWidth(name_width)
        width = name_width
        parts: list[QWidget] = [*self._dropdowns.values(), *self._buttons.values()]
        if self._answers_dropdown is not None:
            width += self._answers_dropdown.minimumWidth() + _GAP
        if not self.chance.isHidden():
            parts.append(self.chance)
        if self._has_numbers:
            parts.append(self._more)
        for part in parts:
            part.ensurePolished()  # Until the style sheet has been applied, its size hint is wrong.
            width_wanted = max(part.minimumWidth(), part.sizeHint().width())
            width += min(part.maximumWidth(), width_wanted) + _GAP
        return width

    def show_buttons(self, shown: bool) -> None:
        """Show the buttons for this target's modifiers, or hide them to leave room for the target's name.

        While they are hidden, the More button offers the same modifiers.
        """
        for step_button in self._buttons.values():
            step_button.setVisible(shown)
        self._more.setVisible(self._has_numbers or not shown)
        self._tick_more()

    @property
    def answer_label(self) -> str:
        """The label of the move that this target rolls back with, such as "Club +4". Empty if they do not roll."""
        if self._answers_dropdown is None:
            return ""
        return self._answers_dropdown.currentText()

    def set_answers_width(self, least: int) -> None:
        """Make the dropdown of answers at least this wide, if the row has one."""
        if self._answers_dropdown is not None:
            self._answers_dropdown.setMinimumWidth(least)

    def change_to_answer_with(self, move_id: int) -> SelectionChange:
        """Return the change that makes this target answer with a move."""
        return lambda now: now.with_answer(self.name, move_id)

    def show_target(self, roll: ResolvedRoll, target: ResolvedTarget) -> None:
        """Show the target's present answer and modifiers in the row's controls."""
        self._offered = target_controls(roll, target)
        answers = (target.character, target.possible_answers, target.move)
        # The dropdown of answers is refilled only if what it shows has changed.
        if self._answers_dropdown is not None and answers != self._answers_drawn_from:
            self._answers_drawn_from = answers
            chosen_id = _NO_MOVE_ID
            if target.move:
                chosen_id = target.move.id
            self._answers_dropdown.show_options(answer_options(roll, target), chosen_id)
        for offered in self._offered:
            if isinstance(offered.control, SmallCount | Toggle):
                step_button = self._buttons[offered.control.key]
                step_button.setChecked(bool(offered.value))
                step_button.setText(offered.control.button_text(offered.value))
            elif isinstance(offered.control, controls.Choice):
                self._dropdowns[offered.control.key].show_options(offered.control.options, offered.value)
        self._tick_more()

    def _tick_more(self) -> None:
        """Tick More if anything is set that has no button or dropdown in view."""
        keys_in_view = list(self._dropdowns)
        for key, step_button in self._buttons.items():
            if not step_button.isHidden():
                keys_in_view.append(key)
        out_of_view = [offered for offered in self._offered if offered.control.key not in keys_in_view]
        self._more.setChecked(any(offered.value for offered in out_of_view))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Preview the odds that a press would give, while the pointer is on one of the buttons."""
        if event.type() == QEvent.Type.Enter:
            control_key = watched.objectName()
            self._context.odds.preview(partial(self._after_pressing, control_key))
        elif event.type() == QEvent.Type.Leave:
            self._context.odds.end_preview()
        return False

    def _answer_dropdown(self, compare_answers: _Compare) -> OddsDropdown:
        """Make the dropdown of the moves that this target can roll back with. Pointing at one previews its odds."""
        context = self._context
        dropdown = named(OddsDropdown(context.theme), f"{self.name} answers with")
        dropdown.chosen.connect(
            lambda move_id: context.selection.change_target_choices(self.change_to_answer_with(move_id))
        )
        dropdown.pointed.connect(lambda move_id: context.odds.preview(self.change_to_answer_with(move_id)))
        dropdown.opened.connect(partial(compare_answers, self, dropdown))
        dropdown.closed.connect(context.odds.end_preview)
        return dropdown

    def _step_button(self, control: SmallCount | Toggle) -> QPushButton:
        """Make and keep the button for a count or a toggle. Each press steps it to its next value."""
        step = partial(self._context.selection.change_target_choices, partial(self._after_pressing, control.key))
        name = f"{self.name}: {control.button_text(0)}"  # For a screen reader. ``show_target`` sets the text.
        step_button = button(name, step, "compact", control.help)
        self._buttons[control.key] = step_button
        step_button.setObjectName(control.key)  # For ``eventFilter``.
        step_button.setCheckable(True)
        step_button.setProperty("tone", control.tone)
        step_button.installEventFilter(self)
        return step_button

    def _choice_dropdown(self, control: controls.Choice) -> OddsDropdown:
        """Make and keep the dropdown for a choice, just wide enough for its longest option."""
        context = self._context
        dropdown = named(OddsDropdown(context.theme), f"{self.name}: {control.label}", control.help)
        self._dropdowns[control.key] = dropdown
        widest_option = max(context.theme.text_width(text, _DROPDOWN_TEXT_SIZE) for text in control.options.values())
        dropdown.setFixedWidth(int(widest_option) + context.theme.px(DROPDOWN_FRAME))

        def change_to(value: object) -> SelectionChange:
            return lambda now: now.with_target_value(self.name, control.key, value)

        dropdown.chosen.connect(lambda value: context.selection.change_target_choices(change_to(value)))
        dropdown.pointed.connect(lambda value: context.odds.preview(change_to(value)))
        dropdown.closed.connect(context.odds.end_preview)
        return dropdown

    def _after_pressing(self, key: str, selection: Selection) -> Selection:
        """Return the selection as one more press of a button would leave it."""
        offered = next(offered for offered in self._offered if offered.control.key == key)
        assert isinstance(offered.control, SmallCount | Toggle)
        return selection.with_target_value(self.name, key, offered.control.next_value(offered.value))

    def _without_this_target(self, selection: Selection) -> Selection:
        """Return the selection with this row's target removed."""
        target = selection.resolved.target(self.name).requested
        return selection.with_target_replaced(target)  # This replaces the target, and with no replacement removes it.

    def _open_more_dialog(self) -> None:
        self._tick_more()  # The click toggled the More button's tick, which should only show that something is set.
        _TargetDialog(self, self._context, self.name).open()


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

    def _set(self, key: str, value: object) -> None:
        """Set one of the target's controls for this roll, after it has been edited in the panel."""
        self._context.selection.change_target_choices(lambda now: now.with_target_value(self._name, key, value))

    def _refresh(self) -> None:
        """Show the target's controls as they are now, or close if they are no longer a target."""
        roll = self._context.selection.roll
        try:
            self._panel.show_controls(target_controls(roll, roll.target(self._name)))
        except InputError:  # They are no longer a target.
            self.reject()


def has_own_chances(roll: ResolvedRoll) -> bool:
    """Return whether each target's row shows a chance of its own, which only targets who roll can have.

    A lone opponent's row shows none, as the odds chart already gives that chance.
    """
    if roll.targeting is None or not roll.targeting.targets_answer:
        return False
    return roll.targeting.is_group or len(roll.targets) > 1
