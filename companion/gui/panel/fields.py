"""One widget for each kind of control. They show a value and report a wish; they hold no rule."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy, QSpinBox, QWidget

from companion.gui.theme import Theme
from companion.gui.widgets.basic import ComboBox, Line, W, button, named
from companion.gui.widgets.layouts import row
from companion.systems.controls import Choice, Control, Counter, Group, Number, Toggle


class Field(QWidget):
    edited = Signal(str, object)
    hovered = Signal(str, object)
    left = Signal()

    def __init__(self, control: Control) -> None:
        super().__init__()
        self.key = control.key
        self.value: Any = control.default
        self._prefix = "Opponent: " if control.opponents else ""
        self._control = control
        named(self, "", control.help)

    def show_value(self, value: Any) -> None:
        self.value = value

    def _wish(self, pressed: QObject) -> object:
        """The value that a click on one of the field's buttons asks for."""
        raise NotImplementedError

    def _offer(self, widget: W, name: str) -> W:
        """Lets the widget grow into spare height, and shrink on a small screen."""
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        return named(widget, self._prefix + name, self._control.help)

    def _watch(self, pressable: QAbstractButton) -> None:
        pressable.setCheckable(True)
        pressable.installEventFilter(self)
        pressable.clicked.connect(self._pressed)

    def _button(self, text: str, role: str, tone: str = "") -> QPushButton:
        made = self._offer(button(text, role=role), text)
        made.setProperty("tone", tone)
        self.setProperty("tall", role == "toggle")
        self._watch(made)
        return made

    def _pressed(self) -> None:
        self.edited.emit(self.key, self._wish(self.sender()))
        self.show_value(self.value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter and self.isEnabled():
            self.hovered.emit(self.key, self._wish(watched))
        elif event.type() == QEvent.Type.Leave:
            self.left.emit()
        return False


class _NumberBox(QSpinBox):
    def __init__(self, control: Number) -> None:
        super().__init__()
        self._control = control
        self.setRange(control.low, control.high)
        self.setProperty("wide", max(-control.low, control.high) > 999)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: int) -> str:
        return self._control.text(value)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        checked: Any = super().validate(text.replace("−", "-"), position)
        return checked[0], checked[1], checked[2]

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel; it never changes a modifier in passing."""
        event.ignore()


class Stepper(Field):
    def __init__(self, control: Number) -> None:
        super().__init__(control)
        self.box = self._offer(_NumberBox(control), control.label)
        self.less = self._offer(button("−", lambda: self._step(-1), "step"), f"{control.label}: less")
        self.more = self._offer(button("+", lambda: self._step(1), "step"), f"{control.label}: more")
        for stepper in (self.less, self.more):
            stepper.setAutoRepeat(True)
            stepper.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for part in (self.less, self.box, self.more):
            part.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        name = Line(control.label, "name", least=0.8)
        self.setLayout(row(name, self.less, self.box, self.more, gap=2, grow=name))
        self.box.valueChanged.connect(self._typed)

    def show_value(self, value: int) -> None:
        super().show_value(value)
        if self.box.value() != value:
            self.box.setValue(value)
        self.less.setEnabled(value > self.box.minimum())
        self.more.setEnabled(value < self.box.maximum())

    def _step(self, by: int) -> None:
        self.box.setValue(self.box.value() + by)

    def _typed(self, value: int) -> None:
        if value != self.value:
            self.edited.emit(self.key, value)


class Steps(Field):
    """A button for each step of a counter. Lighting one lights those before it."""

    def __init__(self, control: Counter) -> None:
        super().__init__(control)
        self._after = control.after
        self.buttons = [self._button(step, "toggle", control.tone) for step in control.steps]
        self.setLayout(row(*self.buttons, gap=8))

    def show_value(self, value: int) -> None:
        super().show_value(value)
        for index, step in enumerate(self.buttons):
            step.setChecked(value > index)

    def cycle(self) -> None:
        self.edited.emit(self.key, self._after(self.value))

    def _wish(self, pressed: QObject) -> int:
        index = next(index for index, step in enumerate(self.buttons) if step is pressed)
        return index if self.value > index else index + 1


class Switch(QAbstractButton):
    def __init__(self, text: str, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._words = text
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(text)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._words) + self._theme.px(60), self._theme.px(28))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, on = self._theme, self.isChecked()
        height = theme.px(23)
        track = QRectF(self.width() - 2 * height - 1, (self.height() - height) / 2, 2 * height, height)
        knob = QRectF(track.left() + on * height, track.top(), height, height).adjusted(3, 3, -3, -3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme["text"])
            words = self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideRight, int(track.left()))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, words)
            painter.setPen(QPen(theme["focus"], 2) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(theme["good" if on else "line"])
            painter.drawRoundedRect(track, height / 2, height / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme["on_tone" if on else "muted"])
            painter.drawEllipse(knob)


class OnOff(Field):
    """A switch; or a large button, for what lasts one roll."""

    def __init__(self, control: Toggle, theme: Theme) -> None:
        super().__init__(control)
        self.button: QAbstractButton
        if control.group is Group.FLEETING:
            self.button = self._button(control.label, "toggle", control.tone)
        else:
            self.button = self._offer(Switch(control.label, theme), control.label)
            self._watch(self.button)
        self.setLayout(row(self.button))

    def show_value(self, value: bool) -> None:
        super().show_value(value)
        self.button.setChecked(value)

    def _wish(self, pressed: QObject) -> bool:
        return not self.value


class Segments(Field):
    def __init__(self, control: Choice) -> None:
        super().__init__(control)
        self.buttons = {value: self._button(text, "segment") for value, text in control.options.items()}
        for value, segment in self.buttons.items():
            segment.setAccessibleName(f"{self._prefix}{control.label}: {control.options[value]}")
        segments = row(*self.buttons.values(), gap=3)
        self.setLayout(row(Line(control.label, "name"), segments, gap=10, grow=segments))

    def show_value(self, value: object) -> None:
        super().show_value(value)
        for option, segment in self.buttons.items():
            segment.setChecked(option == value)

    def _wish(self, pressed: QObject) -> object:
        return next(value for value, segment in self.buttons.items() if segment is pressed)


class Dropdown(Field):
    def __init__(self, control: Choice) -> None:
        super().__init__(control)
        self._values = list(control.options)
        self.box = self._offer(ComboBox(), control.label)
        self.box.addItems(list(control.options.values()))
        self.box.activated.connect(self._chosen)
        layout = row(Line(control.label, "name", least=0.8), self.box)
        layout.setStretch(0, 3)
        layout.setStretch(1, 7)
        self.setLayout(layout)

    def show_value(self, value: object) -> None:
        super().show_value(value)
        self.box.setCurrentIndex(self._values.index(value))

    def _chosen(self, index: int) -> None:
        self.edited.emit(self.key, self._values[index])


def field_for(control: Control, theme: Theme) -> Field:
    match control:
        case Counter():
            return Steps(control)
        case Number():
            return Stepper(control)
        case Toggle():
            return OnOff(control, theme)
        case Choice():
            return Segments(control) if control.inline else Dropdown(control)
    raise TypeError(f"No widget for {type(control).__name__}")
