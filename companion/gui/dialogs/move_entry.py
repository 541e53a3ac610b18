"""The fields for one move in the sheet editor."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from companion.engine.controls import Notation
from companion.engine.moves import Move
from companion.errors import InputError
from companion.gameplay.editing.sheets import COSTS_CONTROL, SheetForm
from companion.gui.panel.entries import ValueEntry
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ShrinkingLabel, button, label, named, set_tone
from companion.gui.widgets.layouts import as_widget, column, row
from companion.gui.widgets.switch import Switch

_NAME_WIDTH = 210
_USES_WIDTH = 120
_SPENDS_WIDTH = 120
_BEFORE_A_TITLE = 12


class _FightFields(QWidget):
    """The fields that matter in a fight: a move's cost, its action, and whether it has a roll."""

    def __init__(self, form: SheetForm, theme: Theme, move: Move, prefix: str) -> None:
        """``prefix``, such as "Move 2", starts each field's name for a screen reader."""
        super().__init__()
        self._spends = ValueEntry(COSTS_CONTROL, move.spends or None, theme, f"{prefix}: ")
        self._spends.setFixedWidth(theme.px(_SPENDS_WIDTH))
        self._action = None
        self.entries = [self._spends]
        if action_choice := form.action_choice():
            self._action = ValueEntry(action_choice, move.action, theme, f"{prefix}: ")
            self.entries.append(self._action)
        self.no_roll = named(Switch("", theme), f"{prefix}: No roll", "It is simply used, and does what its text says.")
        self.no_roll.setChecked(move.no_roll)
        titled = [column(label(entry.control.label, "small"), entry, gap=0) for entry in self.entries]
        self.setLayout(row(*titled, column(label("No roll", "small"), self.no_roll, gap=0)))

    def applied_to(self, move: Move) -> Move:
        """Return a move with what these fields hold. Raises InputError for a cost that cannot be read."""
        move = replace(move, no_roll=self.no_roll.isChecked())
        if self._spends.is_changed:  # ``cost`` is the old cost in words, which would now be wrong, so it is cleared.
            move = replace(move, spends=self._spends.value() or {}, cost="")
        if self._action:
            move = replace(move, action=self._action.value())
        return move


class MoveEntry(QWidget):
    """The fields for one move: a line for what it rolls, and one for what each outcome does.

    In a game without wounds few moves have such texts, so the second line is folded away until it is wanted.

    ``number`` tells this move's fields from the others' for a screen reader. The arrow buttons call ``shift`` with this
    entry and -1 or 1, and the delete button calls ``delete`` with it.
    """

    def __init__(
        self,
        form: SheetForm,
        theme: Theme,
        move: Move,
        number: int,
        shift: Callable[["MoveEntry", int], None],
        delete: Callable[["MoveEntry"], None],
    ) -> None:
        super().__init__()
        self._form = form
        self._move = move
        prefix = f"{form.move_word.capitalize()} {number}"
        self._make_roll_fields(theme, prefix)
        self._make_texts_button(prefix)
        self._make_other_values(prefix)
        tools = [
            _tool_button("↑", "Move up", partial(shift, self, -1), prefix),
            _tool_button("↓", "Move down", partial(shift, self, 1), prefix),
            _tool_button("×", "Delete", partial(delete, self), prefix),
        ]
        for tool in (*tools, self._clear):  # Tab skips these, so that it goes straight from one move to the next.
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._make_second_line(theme, prefix)
        self.setLayout(column(self._first_line(tools), self._second_line, gap=2))
        self._update_second_line()
        has_other_values = bool(self._other_values.text())
        has_keywords_field = bool(form.help_for_keywords)
        # With no field for keywords, the label of other values stays even when it is empty, to fill the spare width.
        self._other_values.setVisible(has_other_values or not has_keywords_field)
        self._clear.setVisible(has_other_values)

    def _make_roll_fields(self, theme: Theme, prefix: str) -> None:
        """Make the fields for the move's name, stats, keywords, values and targets.

        ``prefix``, such as "Move 2", starts each field's name for a screen reader.
        """
        form = self._form
        move = self._move
        self.name = named(QLineEdit(move.name, placeholderText=f"A new {form.move_word}"), f"{prefix}: Name")
        self.name.setFixedWidth(theme.px(_NAME_WIDTH))
        # "Uses" says which of the character's stats the move rolls with.
        self._uses = named(QLineEdit(form.stats_to_add_text(move)), f"{prefix}: Uses", form.help_for_stats_to_add)
        self._uses.setFixedWidth(theme.px(_USES_WIDTH))
        self._keywords = named(
            QLineEdit(form.keywords_text(move), placeholderText="Keywords"),
            f"{prefix}: Keywords",
            form.help_for_keywords,
        )
        self._keywords.setCursorPosition(0)
        self._entries = [
            ValueEntry(move_control, move.setup.get(move_control.key), theme, f"{prefix}: ")
            for move_control in form.move_controls
        ]
        # Whom the move is for, and how many of them. The choice's default is what the move has now.
        self._aimed_at = ValueEntry(form.aim_choice(move), value=None, theme=theme, prefix=f"{prefix}: ")

    def _make_texts_button(self, prefix: str) -> None:
        """Make the button that unfolds the second line, which says what the move does and what it costs.

        It starts on if that line has contents. In a game with fight rules it is always on, and is not shown.
        """
        move = self._move
        self._second_line_toggle = named(
            button("Texts", self._update_second_line, "quiet"), f"{prefix}: Texts", "Say what happens on each result."
        )
        self._second_line_toggle.setCheckable(True)
        uses_second_line = any(move.outcome_texts.values()) or bool(move.spends or move.no_roll)
        self._second_line_toggle.setChecked(self._form.has_fight_rules or uses_second_line)

    def _make_other_values(self, prefix: str) -> None:
        """Make a label for the move's values that have no field, such as a saved difficulty, and its Clear button."""
        self._other_values = ShrinkingLabel(self._form.other_values_text(self._move), "muted")
        self._clear = named(
            button("Clear", self._clear_other_values, "quiet"),
            f"{prefix}: Clear",
            "Remove these values, so that the table’s are used.",
        )

    def _make_second_line(self, theme: Theme, prefix: str) -> None:
        """Make the line that says what the move does, and what it takes to use in a fight."""
        move = self._move
        self._outcome_text_fields: dict[str, QLineEdit] = {}  # The field for each outcome's text, by the outcome's id.
        self._fight_fields = _FightFields(self._form, theme, move, prefix)
        self._outcome_texts = as_widget(self._make_outcome_text_row(prefix))
        # A move with no roll has one text, in place of one for each outcome.
        self._no_roll_text = named(QLineEdit(move.text, placeholderText="What it does"), f"{prefix}: What it does")
        self._no_roll_text.setCursorPosition(0)
        second_line = row(self._outcome_texts, self._no_roll_text, self._fight_fields, grow=self._outcome_texts)
        second_line.setStretchFactor(self._no_roll_text, 1)
        self._second_line = as_widget(second_line)
        self._fight_fields.no_roll.toggled.connect(self._update_second_line)

    def is_optional(self, field: QWidget) -> bool:
        """Return whether a widget is one of this move's optional fields, which Enter skips as few moves need them."""
        optional_entries = [entry for entry in self._entries if entry.control in self._form.optional_move_controls]
        optional_parts = (*optional_entries, self._aimed_at, self._second_line_toggle, self._fight_fields)
        return any(part.isAncestorOf(field) for part in optional_parts)  # To Qt, a widget is its own ancestor too.

    def _update_second_line(self) -> None:
        """Fold or unfold the second line. It has a text for each outcome, or only one if the move has no roll."""
        no_roll = self._fight_fields.no_roll.isChecked()
        self._second_line.setVisible(self._second_line_toggle.isChecked())
        self._outcome_texts.setVisible(not no_roll)
        self._no_roll_text.setVisible(no_roll)

    def _first_line(self, tool_buttons: Sequence[QWidget]) -> QBoxLayout:
        """Lay out the move's name, the fields that say what it rolls, and the buttons that reorder or delete it."""
        has_uses_field = bool(self._form.help_for_stats_to_add)
        has_keywords_field = bool(self._form.help_for_keywords)
        parts: list[QWidget] = [self.name]
        if has_uses_field:
            parts += [label("Uses", "muted"), self._uses]
        for entry in self._entries:
            title = label(entry.control.label, "muted")
            title.setIndent(_BEFORE_A_TITLE)  # So that it is nearer to its own field than to the one before.
            parts += [title, entry]
        if has_keywords_field:
            parts.append(self._keywords)
        parts += [self._other_values, self._clear]
        # In a game with fight rules the texts always show, so the choice of targets takes their button's place.
        if self._form.has_fight_rules:
            parts.append(self._aimed_at)
        else:
            parts.append(self._second_line_toggle)
        # The spare width goes to the field for typed dice, in a game that has one.
        dice_entry = next((entry for entry in self._entries if isinstance(entry.control, Notation)), None)
        line = row(*parts, *tool_buttons, grow=dice_entry or self._other_values)
        line.setStretchFactor(self._keywords, 1)
        return line

    def _make_outcome_text_row(self, prefix: str) -> QBoxLayout:
        """Make a field for the text of each outcome, and lay them out side by side.

        ``prefix``, such as "Move 2", starts each field's name for a screen reader.
        """
        line = row()
        for outcome in self._form.outcomes(self._move):
            title = label(outcome.label, "small")
            set_tone(title, outcome.tone)
            field = QLineEdit(self._move.outcome_texts.get(outcome.id, ""))
            field.setCursorPosition(0)  # So that a long text shows its start, not its end.
            named(field, f"{prefix}: {outcome.label}", "What happens on this result.")
            self._outcome_text_fields[outcome.id] = field
            line.addLayout(column(title, field, gap=0), stretch=1)
        return line

    @property
    def is_blank(self) -> bool:
        """Whether this is a new move, which has no id yet, and nothing has been entered in it."""
        if self._move.id:
            return False
        text_fields = (self.name, self._uses, self._keywords, self._no_roll_text, *self._outcome_text_fields.values())
        has_text = any(field.text().strip() for field in text_fields)
        value_entries = (*self._entries, self._aimed_at, *self._fight_fields.entries)
        has_changed_value = any(entry.is_changed for entry in value_entries)
        return not (has_text or has_changed_value)

    def read(self) -> Move:
        """Return the move as it has been typed. For a mistake, focus the likeliest field and raise InputError."""
        name = self.name.text()
        focus_on_error = None  # None while the values are read, as an entry that is wrong focuses itself.
        try:
            values = {entry.control.key: entry.value() for entry in self._entries if entry.is_changed}
            move = self._fight_fields.applied_to(self._move)
            # ``edited_move`` does not say which field it refuses. If the move has a name, Uses is taken to be the one.
            if self._uses.isVisible() and name.strip():
                focus_on_error = self._uses
            else:
                focus_on_error = self.name
            effects = {key: field.text() for key, field in self._outcome_text_fields.items()}
            aimed_at, most_targets = self._aimed_at.value()
            move = replace(move, aimed_at=aimed_at, most_targets=most_targets, text=self._no_roll_text.text())
            return self._form.edited_move(move, name, self._uses.text(), self._keywords.text(), values, effects)
        except InputError as error:
            if focus_on_error:
                focus_on_error.setFocus()
            if not name.strip():
                raise InputError(f"Give this {self._form.move_word} a name.") from None
            raise InputError(f"{name}: {error}") from None

    def _clear_other_values(self) -> None:
        """Drop the move's values that have no field here, such as a saved difficulty, when Clear is pressed."""
        self._move = self._form.without_other_values(self._move)
        self._other_values.clear()
        self._clear.hide()


def _tool_button(sign: str, words: str, command: Callable[[], object], prefix: str) -> QWidget:
    """Return a button that shows only a sign. A screen reader names it with the prefix, as in "Move 2: Delete"."""
    return named(button(sign, command, role="quiet"), f"{prefix}: {words}", f"{words}.")
