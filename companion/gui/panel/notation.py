"""The field for a dice expression: typed, or built from buttons."""

import re
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit

from companion.dice.notation.text import NotationError, without_comment
from companion.engine.controls import Notation
from companion.gui.panel.fields import Field
from companion.gui.widgets.basic import button, label, named, set_tone
from companion.gui.widgets.layouts import column

_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d%", "dF")

_DICE_ACROSS = 4

# The characters that are shown around a mistake.
_SHOWN_BEFORE = 24
_SHOWN_AFTER = 16


class NotationField(Field):
    def __init__(self, control: Notation) -> None:
        super().__init__(control)
        self._untouched = True  # Until the user types or presses a button, the default text is only an example.
        self.line = named(QLineEdit(placeholderText="2d6+1"), "Expression", control.help)
        self.line.setProperty("role", "large")
        self.line.textEdited.connect(self._report_edit)
        self.line.returnPressed.connect(self.line.selectAll)
        self.problem = label(role="name", wrap=True)
        set_tone(self.problem, "bad")
        self.setLayout(column(self.line, self.problem, self._dice_buttons()))

    def _dice_buttons(self) -> QGridLayout:
        """Return a grid of buttons that each add a die to the expression, with Clear beside them."""
        grid = QGridLayout()
        grid.setSpacing(4)
        for index, die in enumerate(_DICE):
            add_die = button(die, partial(self._add, die), "segment", f"Add a {die}.")
            grid_row, grid_column = divmod(index, _DICE_ACROSS)
            grid.addWidget(add_die, grid_row, grid_column)
        clear = button("Clear", partial(self._report_edit, ""), "segment", "Start again.")
        rows_spanned = grid.rowCount()
        # Clear takes a whole column, to the right of the dice.
        grid.addWidget(clear, 0, _DICE_ACROSS, rows_spanned, 1)
        return grid

    def show_value(self, value: str) -> None:
        """Show the typed dice, and under them the text around any mistake, with "▸" at the place."""
        super().show_value(value)
        if self.line.text() != value:
            self.line.setText(value)
        # Imported here so that a table that types no notation never waits for the parser to load.
        from companion.dice.notation.grammar import parse_rolls

        pointer = ""
        try:
            parse_rolls(value)  # This raises if it cannot be rolled.
        except NotationError as error:
            if value.strip():
                before = value[: error.position]
                after = value[error.position :]
                pointer = f"{before[-_SHOWN_BEFORE:]}▸{after[:_SHOWN_AFTER]}"
        self.problem.setText(pointer)
        self.problem.setVisible(bool(pointer))

    def _report_edit(self, text: str) -> None:
        """Report a new expression that the user has typed or built with the buttons."""
        self._untouched = False
        self.edited.emit(self.key, text)

    def _add(self, die: str) -> None:
        """Add a die to the expression. The very first press replaces the example text.

        Adding a d6 turns "1d8" into "1d8 + 1d6", and adding another turns that into "1d8 + 2d6".
        """
        if self._untouched and self.value == self.control.default:
            text = ""
        else:
            text = self.value.strip()
        dice = without_comment(text).rstrip()
        comment = text.removeprefix(dice)  # Of "2d6 # axe", this is " # axe".
        # The same die at the end, alone or after a plus: the "2d6" of "1d8 + 2d6".
        last_term = re.search(rf"(^|\+\s*)(?P<count>[0-9]{{0,4}}){die}$", dice)
        if last_term:
            count = int(last_term["count"] or 1)
            before_count = dice[: last_term.start("count")]
            self._report_edit(f"{before_count}{count + 1}{die}{comment}")
        elif not dice or dice.endswith(("+", "-", "*", "/", "(", ",")):  # No plus is needed.
            self._report_edit(f"{dice}1{die}{comment}")
        else:
            self._report_edit(f"{dice} + 1{die}{comment}")
