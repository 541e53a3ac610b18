"""The field for a dice expression: typed, or built from buttons."""

import re
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit

from companion.dice.notation.text import NotationError
from companion.engine.controls import Notation
from companion.gui.panel.fields import Field
from companion.gui.widgets.basic import button, label, named, set_tone
from companion.gui.widgets.layouts import column

_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d%", "dF")

_SHOWN_BEFORE, _SHOWN_AFTER = 24, 16  # The characters that are shown around a mistake.


class NotationField(Field):
    def __init__(self, control: Notation) -> None:
        super().__init__(control)
        self._untouched = True
        self.line = named(QLineEdit(placeholderText="2d6+1"), "Expression", control.help)
        self.line.setProperty("role", "large")
        self.line.textEdited.connect(self._write)
        self.line.returnPressed.connect(self.line.selectAll)
        self.problem = label(role="name", wrap=True)
        set_tone(self.problem, "bad")
        grid = QGridLayout()
        grid.setSpacing(4)
        keys = [button(die, partial(self._add, die), "segment", f"Add a {die}.") for die in _DICE]
        for index, key in enumerate(keys):
            grid.addWidget(key, index // 4, index % 4)
        grid.addWidget(button("Clear", partial(self._write, ""), "segment", "Start again."), 0, 4, 2, 1)
        self.setLayout(column(self.line, self.problem, grid))

    def show_value(self, value: str) -> None:
        """Show the typed dice, and under them a pointer to any mistake."""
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
                before, after = value[: error.position], value[error.position :]
                pointer = f"{before[-_SHOWN_BEFORE:]}▸{after[:_SHOWN_AFTER]}"
        self.problem.setText(pointer)
        self.problem.setVisible(bool(pointer))

    def _write(self, text: str) -> None:
        self._untouched = False
        self.edited.emit(self.key, text)

    def _add(self, die: str) -> None:
        """Add a die. The first press replaces the example, and another of the last die raises its count."""
        if self._untouched and self.value == self.control.default:
            text = ""
        else:
            text = self.value.strip()
        dice, comment = re.split(r"(?=\s*#|$)", text, maxsplit=1)
        if last := re.search(rf"(^|\+\s*)([0-9]{{0,4}}){die}$", dice):
            self._write(f"{dice[: last.end(1)]}{int(last[2] or 1) + 1}{die}{comment}")
        elif dice and dice[-1] not in "+-*/(":
            self._write(f"{dice} + 1{die}{comment}")
        else:
            self._write(f"{dice}1{die}{comment}")
