"""One widget for each kind of control. They show a value and report the one asked for; they hold no rule."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy, QSpinBox, QWidget

from companion.engine.controls import Choice, Control, Layer, Number, SmallCount, Toggle
from companion.gui.theme import Theme
from companion.gui.widgets.basic import ShrinkingLabel, W, button, escape_ampersands, make_exclusive, named
from companion.gui.widgets.dropdown import OddsDropdown
from companion.gui.widgets.layouts import row
from companion.gui.widgets.number_box import NumberBox
from companion.gui.widgets.switch import Switch


class Field(QWidget):
    """The widget for one control. It does not change its own ``value``: its owner answers with ``show_value``."""

    edited = Signal(str, object)  # The control's key, and the value that the user asks for.
    hovered = Signal(str, object)  # The key, and the value that a click under the pointer would ask for.
    left = Signal()  # The pointer is no longer on such a value.
    odds_wanted = Signal()  # ``visible_options`` has changed.

    def __init__(self, control: Control) -> None:
        super().__init__()
        self.control = control
        self.key = control.key
        self.value: Any = control.default
        if control.belongs_to_opponent:  # The prefix starts each name that a screen reader says.
            self._prefix = "Opponent: "
        else:
            self._prefix = ""
        self._title: ShrinkingLabel | None = None
        self._extra_height = 0
        named(self, "", control.help)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_value(self, value: Any) -> None:
        """Note the value that is in force. Each subclass also shows it in its widgets."""
        self.value = value

    def visible_options(self) -> list[Any]:
        """Return the options that have a place to show their odds."""
        return []

    def show_odds(self, odds: Mapping[Any, str]) -> None:
        """Show the odds of each of ``visible_options``. Most fields have none, and do nothing."""

    def cycle(self, by: int) -> None:
        """Ask for the next value, or with -1 the one before, as the control's hotkey does. The values wrap round."""
        self.edited.emit(self.key, self.control.next_value(self.value, by))

    def retitle(self, text: str) -> None:
        """Change the title beside the field, as to "Opponent’s die". A field with no title is left as it is."""
        if self._title:
            self._title.setText(text)

    def set_roomy(self, roomy: bool) -> None:
        """Make the field a little taller, or with False its usual height."""
        self._extra_height = 0
        if roomy:
            self._extra_height = 8
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """Ask for the least size, plus any height that ``set_roomy`` has added."""
        return self.minimumSizeHint() + QSize(0, self._extra_height)

    def _make_title(self) -> ShrinkingLabel:
        """Return a label with the control's name, and keep it so that ``retitle`` can change it."""
        self._title = ShrinkingLabel(self.control.label, "name", shrinks_to=0.8)
        return self._title

    def _value_asked(self, pressed: QObject) -> object:
        """Return the value that a click on one of the field's buttons asks for."""
        raise NotImplementedError

    def _prepared(self, widget: W, name: str) -> W:
        """Prepare and return one of the field's widgets.

        It gets a name for screen readers and the control's help. It can grow into spare height, and shrink in width.
        """
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        tip = self.control.help
        if self.control.hotkey:
            tip += f" Key: {self.control.hotkey}."
        return named(widget, self._prefix + name, tip)

    def _connect_value_button(self, pressable: QAbstractButton) -> None:
        """Make a button checkable, and report the clicks on it and the pointer passing over it."""
        pressable.setCheckable(True)
        pressable.installEventFilter(self)
        pressable.clicked.connect(self._handle_click)

    def _button(self, text: str, role: str, tone: str = "") -> QPushButton:
        """Return a button that asks for a value. ``role`` and ``tone`` pick its shape and colour in the stylesheet."""
        value_button = self._prepared(button(text, role=role), text)
        value_button.setProperty("tone", tone)
        self._connect_value_button(value_button)
        return value_button

    def _handle_click(self) -> None:
        """Ask for the value that the clicked button stands for."""
        self._ask_for(self._value_asked(self.sender()))

    def _ask_for(self, value: object) -> None:
        """Report a value that the user asks for, if it is a new one, and then show the value that is in force."""
        if value != self.value:
            self.edited.emit(self.key, value)
        # Qt ticks a button when it is clicked. If the edit was refused, showing the value again undoes that.
        self.show_value(self.value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Report the pointer entering or leaving a button, for a preview of its odds. No event is swallowed."""
        if event.type() == QEvent.Type.Enter and self.isEnabled():
            self.hovered.emit(self.key, self._value_asked(watched))
        elif event.type() == QEvent.Type.Leave:
            self.left.emit()
        return False


class _NumberBox(NumberBox):
    def __init__(self, control: Number) -> None:
        super().__init__()
        self._control = control
        self.setRange(control.low, control.high)
        needs_four_digits = max(-control.low, control.high) > 999
        self.setProperty("wide", needs_four_digits)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: int) -> str:
        """Write a number as its control does, such as "+2" for a modifier. Qt calls this to fill the box."""
        return self._control.text(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to scroll the panel, so that it never changes a modifier in passing."""
        event.ignore()


class Stepper(Field):
    """A number that can be typed, between a minus and a plus button."""

    def __init__(self, control: Number) -> None:
        super().__init__(control)
        self.box = self._prepared(_NumberBox(control), control.label)
        self.less = self._prepared(button("−", lambda: self._step(-1), "step"), f"{control.label}: less")
        self.more = self._prepared(button("+", lambda: self._step(1), "step"), f"{control.label}: more")
        for step_button in (self.less, self.more):
            step_button.setAutoRepeat(True)
            step_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for part in (self.less, self.box, self.more):
            part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        title = self._make_title()
        self.setLayout(row(title, self.less, self.box, self.more, gap=2, grow=title))
        self.box.valueChanged.connect(self._report_if_edited)

    def show_value(self, value: int) -> None:
        super().show_value(value)
        # Setting the value rewrites the text, so a box that already has this value is left alone unless it is blank.
        left_blank = not self.box.text() and not self.box.hasFocus()
        if self.box.value() != value or left_blank:
            self.box.setValue(value)
        self.less.setEnabled(value > self.box.minimum())
        self.more.setEnabled(value < self.box.maximum())

    def _step(self, by: int) -> None:
        self.box.setValue(self.box.value() + by)

    def _report_if_edited(self, value: int) -> None:
        """Report the box's new value as an edit, unless ``show_value`` has just put it there."""
        if value != self.value:
            self.edited.emit(self.key, value)


class CountButtons(Field):
    """A button for each step of a small count, such as of edges. Lighting one lights those before it."""

    def __init__(self, control: SmallCount) -> None:
        super().__init__(control)
        self.buttons = [self._button(step, "toggle", control.tone) for step in control.step_labels]
        self.setLayout(row(*self.buttons, gap=6))

    def show_value(self, value: int) -> None:
        """Light the first ``value`` buttons, and no others."""
        super().show_value(value)
        for index, step in enumerate(self.buttons):
            step.setChecked(value > index)

    def _value_asked(self, pressed: QObject) -> int:
        """Return the count that a click asks for. The second button asks for 2, or for 1 if it is already lit."""
        count = next(number for number, step in enumerate(self.buttons, start=1) if step is pressed)
        is_lit = self.value >= count
        if is_lit:
            return count - 1
        return count


class OnOff(Field):
    """A switch; or a large button, for what lasts one roll."""

    def __init__(self, control: Toggle, theme: Theme) -> None:
        super().__init__(control)
        self.button: QAbstractButton
        if control.layer is Layer.ROLL:
            self.button = self._button(control.label, "toggle", control.tone)
        else:
            self.button = self._prepared(Switch(control.label, theme), control.label)
            self._connect_value_button(self.button)
        self.setLayout(row(self.button))

    def show_value(self, value: bool) -> None:
        super().show_value(value)
        self.button.setChecked(value)

    def _value_asked(self, pressed: QObject) -> bool:
        """Return the value that a click asks for, which is the opposite of the present one."""
        return not self.value


class Segments(Field):
    """A choice as a row of buttons, each of which may show the odds that it would give."""

    def __init__(self, control: Choice) -> None:
        super().__init__(control)
        role = "segment"
        if control.shows_odds_inline:
            role = "segment_with_odds"
        self.buttons = {value: self._button(text, role) for value, text in control.options.items()}
        values = list(self.buttons)
        make_exclusive(self, list(self.buttons.values()), chosen=lambda place: self._ask_for(values[place]))
        for value, segment in self.buttons.items():
            segment.setAccessibleName(f"{self._prefix}{control.label}: {control.options[value]}")
        segments = row(*self.buttons.values(), gap=3)
        # A choice has no title if its buttons show odds, or if it stands at the top, under the kind of roll.
        if control.shows_odds_inline or control.under_kind:
            self.setLayout(row(segments))
        else:
            self.setLayout(row(self._make_title(), segments, gap=10, grow=segments))
        if control.shows_odds_inline:
            self._options_with_odds = control.options
        else:
            self._options_with_odds = {}

    def visible_options(self) -> list[Any]:
        return list(self._options_with_odds)

    def show_odds(self, odds: Mapping[Any, str]) -> None:
        """Write each option's odds on its button after its name, as in "Hard 36%"."""
        for value, text in self._options_with_odds.items():
            chance = odds.get(value, "")
            with_chance = f"{text} {chance}".strip()
            self.buttons[value].setText(escape_ampersands(with_chance))

    def show_value(self, value: object) -> None:
        super().show_value(value)
        self.buttons[value].setChecked(True)

    def _value_asked(self, pressed: QObject) -> object:
        """Return the option that a button stands for."""
        return next(value for value, segment in self.buttons.items() if segment is pressed)


class Dropdown(Field):
    """A choice as a dropdown beside its title. The open list shows each option's odds."""

    def __init__(self, control: Choice, theme: Theme) -> None:
        super().__init__(control)
        self._options = control.options
        shows_odds_when_closed = control.layer is Layer.SCENE
        self.box = self._prepared(OddsDropdown(theme, odds_while_closed=shows_odds_when_closed), control.label)
        self.box.chosen.connect(lambda value: self.edited.emit(self.key, value))
        self.box.pointed.connect(lambda value: self.hovered.emit(self.key, value))
        self.box.opened.connect(self.odds_wanted)
        self.box.closed.connect(self.left)
        if control.has_off_option:  # Such a choice is a ``SwitchedDropdown``, below, which leads with a button.
            on_off_button = self._make_leading_widget()
            layout = row(on_off_button, self.box, gap=6, grow=self.box)
            layout.setStretch(0, 1)  # The button, which is item 0, takes as much of the row as the box does.
        else:
            title = self._make_leading_widget()
            layout = row(title, self.box, gap=12, grow=self.box)
        self.setLayout(layout)

    def show_value(self, value: object) -> None:
        super().show_value(value)
        self.box.show_options(self._options, value)

    def visible_options(self) -> list[Any]:
        """Return the options whose odds are in view: all if the list is open, and otherwise at most the chosen one."""
        return self.box.options_in_view

    def show_odds(self, odds: Mapping[Any, str]) -> None:
        self.box.show_odds(odds)

    def _make_leading_widget(self) -> QWidget:
        """Make the widget that stands before the box: the control's title."""
        return self._make_title()


class SwitchedDropdown(Dropdown):
    """A button that switches a choice on or off, beside a box that says in which way it is on."""

    def show_value(self, value: object) -> None:
        """Show the value, with the button lit unless it is off.

        The first option means off, and the second means simply on. A choice may take values beyond its options, as a
        test's skill takes any name. Such a value is shown as simply on.
        """
        _, simply_on, *_ = self._options
        if value in self._options:
            super().show_value(value)
        else:
            super().show_value(simply_on)
        is_off = value == self.control.default  # The default is the first option.
        self.button.setChecked(not is_off)

    def _make_leading_widget(self) -> QWidget:
        """Make the on-off button that stands before the box. The box is hidden if there is only one way to be on."""
        self.button = self._button(self.control.label, "toggle", tone="good")
        self.box.setAccessibleName(f"{self.control.label}: which")
        ways_of_being_on = len(self._options) - 1
        if ways_of_being_on < 2:
            self.box.hide()
        return self.button

    def _value_asked(self, pressed: QObject) -> object:
        """Return the value that a click on the button asks for: simply on if it is off now, or else off."""
        off, simply_on, *_ = self._options
        if self.value == off:
            return simply_on
        return off


def field_for(control: Control, theme: Theme) -> Field:
    """Return the kind of widget that suits a control."""
    match control:
        case SmallCount():
            return CountButtons(control)
        case Number():
            return Stepper(control)
        case Toggle():
            return OnOff(control, theme)
        case Choice(inline=True):
            return Segments(control)
        case Choice(has_off_option=True):
            return SwitchedDropdown(control, theme)
        case Choice():
            return Dropdown(control, theme)
    raise TypeError(f"No widget for {type(control).__name__}")
