"""A compact entry for one value, for a form that is typed straight through."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.engine.controls import Choice, Control, Number, Toggle
from companion.engine.records import Amounts, NameListStat
from companion.errors import InputError, quoted
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ComboBox, named
from companion.gui.widgets.layouts import row
from companion.gui.widgets.switch import Switch

_NUMBER_WIDTH = 62


class _TypedChoice(ComboBox):
    """A dropdown in which an option can also be chosen by typing its value, such as 12 for the d12."""

    def __init__(self, values: list[str]) -> None:
        super().__init__()
        self._values = values
        self._last_typed = ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Choose the option that the last two keys spell, or else the last key alone. Other keys go to Qt."""
        last_two = self._last_typed + event.text()
        self._last_typed = event.text()
        for typed in (last_two, event.text()):
            if typed in self._values:
                self.setCurrentIndex(self._values.index(typed))
                return
        super().keyPressEvent(event)


class ValueEntry(QWidget):
    """The entry for one control. An empty field stands for None, a value that has been left out.

    ``prefix`` goes before the control's label in the name that a screen reader says.
    """

    def __init__(self, control: Control, value: Any, theme: Theme, prefix: str = "") -> None:
        super().__init__()
        self.control = control
        self._input: Switch | ComboBox | QLineEdit
        # A switch or a dropdown cannot be empty, so it shows the default in place of None. A text field can.
        if value is None:
            value_or_default = control.default
        else:
            value_or_default = value
        if isinstance(control, Toggle):
            self._input = Switch("", theme)
            self._input.setChecked(bool(value_or_default))
        elif isinstance(control, Choice):
            self._input = _choice_box(control, value_or_default)
        else:
            self._input = _text_field(control, value, theme)
        self.setFocusProxy(self._input)
        self.setLayout(row(named(self._input, prefix + control.label, control.help)))
        self._initial_value = self._entered_value()

    @property
    def is_changed(self) -> bool:
        return bool(self._entered_value() != self._initial_value)

    def value(self) -> Any:
        """Return what was entered, or None for an empty field. If it is not allowed, focus it and raise InputError."""
        typed = self._entered_value()
        if not isinstance(self._input, QLineEdit):  # A switch or a dropdown can hold only what is allowed.
            return typed
        if not typed:
            return None
        try:
            return self._allowed_value(typed)
        except InputError:
            self._input.setFocus()
            raise

    def _allowed_value(self, typed: str) -> Any:
        """Return the value that some typed text stands for. Raises InputError if the control does not take it."""
        takes_text = isinstance(self.control.default, str)
        value: object = typed
        if not takes_text:
            value = self.control.parse(typed)
        if not self.control.accepts(value):
            raise InputError(f"{self.control.label} must be {self.control.allowed_in_words}, not {quoted(typed)}.")
        return value

    def _entered_value(self) -> Any:
        """Return what the widget holds, unchecked: a switch's state, the chosen option, or the text as typed."""
        if isinstance(self._input, Switch):
            return self._input.isChecked()
        if isinstance(self._input, ComboBox):
            assert isinstance(self.control, Choice)
            return list(self.control.options)[self._input.currentIndex()]
        return self._input.text().strip()


def _choice_box(control: Choice, chosen: Any) -> ComboBox:
    """Return a dropdown of a control's options, as wide as the longest, with one of them ``chosen``."""
    typeable_values = [str(value) for value in control.options]  # Typing "12" picks the d12, for example.
    box = _TypedChoice(typeable_values)
    labels = control.options.values()
    most_letters = max(len(text) for text in labels)
    box.setMinimumContentsLength(most_letters + 1)
    labels_by_position = dict(enumerate(labels))  # ``ValueEntry`` reads the choice back by its position.
    box.set_options(labels_by_position)
    if chosen not in control.options:  # An edited homebrew may no longer have the stored value.
        chosen = control.default
    box.setCurrentIndex(list(control.options).index(chosen))
    return box


def _text_field(control: Control, value: Any, theme: Theme) -> QLineEdit:
    """Return a field in which a control's value is typed. While it is empty, it shows the default as a hint."""
    field = QLineEdit(typed_text(control, value), placeholderText=typed_text(control, control.default))
    field.setCursorPosition(0)
    if isinstance(control, Number):
        field.setFixedWidth(theme.px(_NUMBER_WIDTH))
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.selectAll()  # In a dialog that opens on this field, typing then replaces the number.
    return field


def typed_text(control: Control, value: Any) -> str:
    """Return a control's value as it is typed in a field."""
    if value is None:
        return ""
    if isinstance(control, Number) and isinstance(value, int):
        return control.text(value)
    if isinstance(control, Amounts):
        return control.text(value)
    if isinstance(control, NameListStat):
        return ", ".join(value)
    return str(value)
