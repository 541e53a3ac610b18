"""What to vary and what to measure. It shows a question, and reports the one that an edit asks for."""

from itertools import zip_longest

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QWidget

from companion.gui.widgets.basic import ComboBox, button, label, make_exclusive, named
from companion.gui.widgets.layouts import GUTTER, STRETCH, Card, SnugArea, as_widget, column, row
from companion.gui.widgets.number_box import NumberBox
from companion.lab.counting import Counting
from companion.lab.question import LARGEST_MEASURE_PARAMETER, TIERS_ON_OTHER_DICE, Question, Varied
from companion.lab.question_file import MOST_TEXT
from companion.lab.variables import Axis, Variable

_ENDS = ("from", "to")
_NOTHING_VARIED = ""  # The key of the "Nothing" entry in a list of variables.


class _AxisRow(QWidget):
    """A variable and its two ends: numbers to type, or options to choose."""

    variable_chosen = Signal()
    span_changed = Signal()

    def __init__(self, name: str) -> None:
        """Make the list of variables, and for each end both a number box and a list. ``show_axis`` shows one of them.

        ``name``, such as "Vary", starts each field's name for a screen reader.
        """
        super().__init__()
        self._axis: Axis | None = None
        self._variable = named(ComboBox(), name)
        self._variable.activated.connect(self.variable_chosen)
        self._numbers = [named(NumberBox(), f"{name}: {end}") for end in _ENDS]
        self._options = [named(ComboBox(), f"{name}: {end}") for end in _ENDS]
        self._end_labels = [label(end) for end in _ENDS]
        line = row(self._variable, gap=8)
        for word, number, option in zip(self._end_labels, self._numbers, self._options, strict=True):
            number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            number.setProperty("role", "boxed")
            number.valueChanged.connect(self.span_changed)
            option.activated.connect(self.span_changed)
            for part in (word, number, option):
                line.addWidget(part)
        line.addStretch(1)
        self.setLayout(line)

    @property
    def key(self) -> str:
        """The key of the variable that is chosen in the list, or _NOTHING_VARIED."""
        return str(self._variable.currentData())

    @property
    def span(self) -> tuple[int, int]:
        """The "from" and "to" ends: the typed numbers, or for a choice, the places of the two options in its list."""
        assert self._axis
        if self._axis.variable.options:
            first, last = (option.currentIndex() for option in self._options)
        else:
            first, last = (number.value() for number in self._numbers)
        return first, last

    def show_axis(self, offered: dict[str, Variable], axis: Axis | None) -> None:
        """Show what is varied and its two ends: as number fields for a number, and as lists for a choice.

        ``offered`` has the variables to choose from, by key. An ``axis`` of None means that nothing is varied.
        """
        self._axis = axis
        titles = {_NOTHING_VARIED: "Nothing"} | {key: variable.title for key, variable in offered.items()}
        key = _NOTHING_VARIED
        options = {}
        ends = (0, 0)  # With no axis the fields for the ends are hidden, so any values will do.
        if axis:
            key = axis.variable.key
            ends = (axis.first, axis.last)
            options = {place: text for place, (_, text) in enumerate(axis.variable.options)}
        is_choice = bool(options)
        self._variable.set_options_and_fit_width(titles, key)
        for word, number, option, end in zip(self._end_labels, self._numbers, self._options, ends, strict=True):
            word.setVisible(axis is not None)
            number.setVisible(axis is not None and not is_choice)
            option.setVisible(is_choice)
            option.set_options_and_fit_width(options, end)
            if axis and not is_choice:
                _show_number(number, axis.variable.limits, end)


def _show_number(box: NumberBox, limits: tuple[int, int], value: int) -> None:
    """Set a box's lowest and highest values and its present one, without reporting that as an edit."""
    with QSignalBlocker(box):
        # Setting the same range or value again would replace what is being typed.
        if (box.minimum(), box.maximum()) != limits:
            box.setRange(*limits)
        if box.value() != value:
            box.setValue(value)


class QuestionCard(Card):
    edited = Signal(object)  # The Question as the user has changed it.

    def __init__(self) -> None:
        super().__init__("question")
        self._question: Question
        self._axis_rows = [_AxisRow("Vary"), _AxisRow("Also vary")]
        self._also = label("and", "heading")
        self._measure = named(ComboBox(), "Measure")
        self._solve_for = named(
            QLineEdit(), "Solve for", "Type a chance, such as 65, to find what comes closest to it."
        )
        self._solve_for.setProperty("role", "short")
        self._solve_for.setMaxLength(MOST_TEXT)
        self._dice = named(QLineEdit(), "New dice", "The dice on which to find tiers with the same chances.")
        self._dice.setMaxLength(MOST_TEXT)
        self._solve_for_row = as_widget(row(label("Solve for", "heading"), self._solve_for, label("%"), gap=8))
        self._dice_row = as_widget(row(label("New dice", "heading"), self._dice, gap=8))
        # Some measures need a number, such as which percentile to show.
        self._number_label = label(role="heading")
        self._number = NumberBox()
        self._number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._number.setProperty("role", "boxed")
        counting_buttons = [button(counting.value.capitalize(), role="compact") for counting in Counting]
        self._counting_group = make_exclusive(self, counting_buttons, self._choose_counting)
        self._counting_row = as_widget(row(*counting_buttons, gap=3))  # "Exactly", "At least" and "At most".
        self._lay_out()
        self._connect_edits()

    def _lay_out(self) -> None:
        """Arrange three rows, "Vary", "and" and "Measure", each with its heading at the left of its fields."""
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(6)
        grid.setContentsMargins(0, 0, 0, 8)  # Left, top, right and bottom.
        grid.setColumnStretch(1, 1)
        for index, heading in enumerate([label("Vary", "heading"), self._also, label("Measure", "heading")]):
            grid.addWidget(heading, index, 0)
        for index, axis_row in enumerate(self._axis_rows):
            grid.addWidget(axis_row, index, 1)
        measure_row = len(self._axis_rows)
        details = self._number_label, self._number, self._counting_row, self._solve_for_row, self._dice_row
        grid.addLayout(row(self._measure, *details, STRETCH, gap=12), measure_row, 1)
        # In a narrow window the rows scroll sideways.
        area = SnugArea(as_widget(grid))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(area)
        self.fill(layout)
        layout.setContentsMargins(GUTTER, 8, GUTTER, 0)  # This comes after ``fill``, which sets margins of its own.

    def _connect_edits(self) -> None:
        """Make each field emit ``edited`` with the question as that field would change it."""
        for index, axis_row in enumerate(self._axis_rows):
            axis_row.variable_chosen.connect(lambda index=index: self._choose_variable(index))
            axis_row.span_changed.connect(lambda index=index: self._change_span(index))
        self._measure.activated.connect(
            lambda: self.edited.emit(replace(self._question, wanted_measure=self._measure.currentData()))
        )
        self._solve_for.textEdited.connect(lambda text: self.edited.emit(replace(self._question, solve_for=text)))
        self._dice.textEdited.connect(lambda text: self.edited.emit(replace(self._question, new_dice=text)))
        self._number.valueChanged.connect(self._change_number)

    def _choose_counting(self, place: int) -> None:
        """Emit the question with the chosen "Exactly", "At least" or "At most", unless it has that one already."""
        counting = list(Counting)[place]
        if counting is not self._question.counting:
            self.edited.emit(replace(self._question, counting=counting))

    def _change_number(self, number: int) -> None:
        """Emit the question with a new number for its present measure. The other measures keep their own numbers."""
        question = self._question
        parameter_by_measure = {**question.parameter_by_measure, question.measure_key: number}
        self.edited.emit(replace(question, parameter_by_measure=parameter_by_measure))

    def show_question(self, question: Question) -> None:
        """Make the fields show a question, and hide those that do not apply to it."""
        self._question = question
        self._show_axes(question)
        self._measure.set_options_and_fit_width(question.measure_labels, chosen=question.measure_key)
        self._solve_for_row.setVisible(question.can_solve)
        self._counting_row.setVisible(question.offers_at_least_or_most)
        counting_place = list(Counting).index(question.counting)
        self._counting_group.button(counting_place).setChecked(True)
        self._show_measure_parameter(question)
        self._dice_row.setVisible(question.measure_key == TIERS_ON_OTHER_DICE)
        for field, text in ((self._solve_for, question.solve_for), (self._dice, question.new_dice)):
            if field.text() != text:  # Setting the same text again would move the cursor while someone types.
                field.setText(text)

    def _show_axes(self, question: Question) -> None:
        """Show what is varied. The second row appears only if the first is in use, and something is left to vary."""
        axes = question.axes
        for index, (axis_row, axis) in enumerate(zip_longest(self._axis_rows, axes)):
            not_yet_varied = question.variables_still_free(axes[:index])  # Those that the rows above leave free.
            axis_row.show_axis(not_yet_varied, axis)
        can_vary_second = bool(axes and question.variables_still_free(axes[:1]))
        self._also.setVisible(can_vary_second)
        self._axis_rows[1].setVisible(can_vary_second)

    def _show_measure_parameter(self, question: Question) -> None:
        """Show the field for the number that some measures take, such as how many successes are needed."""
        self._number_label.setText(question.parameter_label)
        for part in (self._number_label, self._number):
            part.setVisible(bool(question.parameter_label))
        if question.parameter_label:
            named(self._number, question.parameter_label)
            _show_number(self._number, limits=(1, LARGEST_MEASURE_PARAMETER), value=question.measure_parameter)

    def _choose_variable(self, index: int) -> None:
        """Emit the question with one axis changed to the newly chosen variable, or removed if "Nothing" was chosen."""
        varied = self._question.varied_in_force
        key = self._axis_rows[index].key
        chose_the_same_again = index < len(varied) and varied[index].key == key
        if chose_the_same_again:
            return  # Replacing it would reset the range of values that the user has chosen for it.
        before, after = varied[:index], varied[index + 1 :]
        if key != _NOTHING_VARIED:
            self.edited.emit(replace(self._question, varied=(*before, Varied(key), *after)))
        else:
            self.edited.emit(replace(self._question, varied=(*before, *after)))

    def _change_span(self, index: int) -> None:
        """Emit the question with the "from" and "to" ends that the axis at ``index`` now shows."""
        varied = self._question.varied_in_force
        axis_row = self._axis_rows[index]
        before, after = varied[:index], varied[index + 1 :]
        changed = Varied(axis_row.key, axis_row.span)
        self.edited.emit(replace(self._question, varied=(*before, changed, *after)))
