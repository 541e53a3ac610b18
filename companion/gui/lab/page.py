"""The Lab: choose a study, set it up, and export what it shows."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QBoxLayout, QHeaderView, QLineEdit, QSpinBox, QTableView, QWidget

from companion.errors import InputError
from companion.exchange.spreadsheet import BYTE_ORDER_MARK, csv_row
from companion.gui.commands.files import choose_destination
from companion.gui.commands.homebrew import add_homebrew
from companion.gui.context import Context
from companion.gui.dialogs.frame import ask_text
from companion.gui.lab.results import StudyChart, StudyTable
from companion.gui.lab.setup_card import LabSetupCard
from companion.gui.models.calculator import Calculator
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.layouts import GUTTER, STRETCH, Card, column, holder, row
from companion.storage.files import write_file
from companion.systems import lab
from companion.systems.controls import Control, Number
from companion.words import whole_numbers

SWEEP, COMPARE, MATCH = "Sweep a control", "Compare two setups", "Match thresholds"


class LabPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._kind = context, SWEEP
        self.study: lab.Study | None = None
        self.calculator = Calculator[lab.Study](self, self._take)
        self.first, self.second = LabSetupCard(context, "A", {}), LabSetupCard(context, "B", {"edition": "2d6"})
        self._kinds = {kind: button(kind, partial(self._choose, kind), "chip") for kind in (SWEEP, COMPARE, MATCH)}
        self._options = {SWEEP: self._sweep_options(), COMPARE: QWidget(), MATCH: self._match_options()}
        self.finding = label(role="name", wrap=True)
        self.chart, self.model = StudyChart(context.theme), StudyTable()
        self.table = named(QTableView(showGrid=False), "Lab table")
        self.table.setTabKeyNavigation(False)
        self.table.setModel(self.model)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignCenter | Qt.AlignmentFlag(Qt.TextFlag.TextWordWrap.value)
        )
        self.table.horizontalHeader().setMinimumHeight(context.theme.px(44))
        self._views = row(self.chart, self.table, gap=GUTTER)
        self._results = holder(self._views)
        self._exports = [
            button(f"Export {form.upper()}", partial(self._export, form), "quiet") for form in ("png", "svg", "csv")
        ]

        card, results = Card("lab"), column(self._results, STRETCH)
        results.setStretch(0, 1000)
        header = column(*self._options.values(), self.finding)
        card.fill(column(header, results, row(STRETCH, *self._exports), grow=results))
        body = row(self.first, card, self.second, gap=GUTTER, grow=card)
        self.setLayout(column(row(*self._kinds.values(), STRETCH, gap=8), body, gap=8, grow=body))
        self.first.changed.connect(self._list_controls)
        self.second.changed.connect(self._ask)
        context.theme.changed.connect(self._ask)
        self._list_controls()
        self._choose(SWEEP)

    def _sweep_options(self) -> QWidget:
        self.control = named(ComboBox(), "Control to sweep")
        self.control.activated.connect(self._reset_range)
        self._swept: Control | None = None
        self.low, self.high = named(QSpinBox(), "From"), named(QSpinBox(), "To")
        for box in (self.low, self.high):
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setProperty("role", "boxed")
            box.valueChanged.connect(self._ask)
        self._range = holder(row(label("from"), self.low, label("to"), self.high, gap=8))
        return holder(row(label("Sweep"), self.control, self._range, STRETCH, gap=8))

    def _match_options(self) -> QWidget:
        self.thresholds = named(QLineEdit(placeholderText="the game’s own, or 8 11"), "Tiers start at")
        self.dice = named(QLineEdit("2d8"), "New dice")
        for field in (self.thresholds, self.dice):
            field.textChanged.connect(self._ask)
        self.keep = button("Save as a homebrew…", self._save_homebrew)
        return holder(row(label("Tiers start at"), self.thresholds, label("New dice"), self.dice, self.keep, gap=8))

    def _choose(self, kind: str) -> None:
        self._kind = kind
        for each, chip in self._kinds.items():
            chip.setCheckable(True)
            chip.setChecked(each == kind)
            self._options[each].setVisible(each == kind)
        self.second.setVisible(kind == COMPARE)
        self._views.setDirection(
            QBoxLayout.Direction.TopToBottom if kind == COMPARE else QBoxLayout.Direction.LeftToRight
        )
        self._views.setStretch(0, 5 if kind == COMPARE else 4)
        self._views.setStretch(1, 2 if kind == COMPARE else 3)
        self._ask()

    def _list_controls(self) -> None:
        controls = lab.sweepable(self.first.game, self.first.draft)
        # Numbers first, and an unset target before them all: those make the telling curves.
        controls.sort(key=lambda each: (not isinstance(each, Number), each.default is not None))
        if self._swept not in controls:
            self.control.clear()
        self.control.offer({each.key: each.title for each in controls})
        self._reset_range()

    def _reset_range(self) -> None:
        control = self.first.game.by_key.get(self.control.currentData())
        self._range.setVisible(isinstance(control, Number))
        if isinstance(control, Number) and (control is not self._swept or control.default is None):
            with suppress(InputError):
                for box, end in zip(
                    (self.low, self.high), lab.usual_range(control, self.first.game, self.first.draft), strict=True
                ):
                    with QSignalBlocker(box):
                        box.setRange(control.low, control.high)
                        box.setValue(end)
        self._swept = control
        self._ask()

    def _question(self) -> Callable[[], lab.Study]:
        """Holds copies of the values, as it may be answered on another thread."""
        first = self.first.game, self.first.draft
        if self._kind == COMPARE:
            return partial(lab.compare, first, (self.second.game, self.second.draft))
        if self._kind == MATCH:
            return partial(lab.match, *first, whole_numbers(self.thresholds.text(), "a total"), self.dice.text())
        if self._swept is None:
            raise InputError("This game has no control to sweep.")
        return partial(lab.sweep, *first, self._swept, self.low.value(), self.high.value())

    def _ask(self) -> None:
        try:
            if not self.calculator.ask(self._question()):
                self._take(InputError("Working out the exact odds…"))
        except InputError as error:
            self.calculator.abandon()
            self._take(error)

    def _take(self, answer: lab.Study | InputError) -> None:
        self.study = study = answer if isinstance(answer, lab.Study) else None
        self.finding.setText(study.finding if study else str(answer))
        self.finding.setVisible(bool(self.finding.text()))
        self._results.setVisible(study is not None)
        for each in (*self._exports, self.keep):
            each.setEnabled(study is not None)
        if study:
            self.chart.show_study(study)
            self.model.show_study(study)

    def _export(self, form: str) -> None:
        if (study := self.study) and (path := choose_destination(self, "lab", form)):
            with self._context.notice.explaining():
                if form == "csv":
                    write_file(path, (BYTE_ORDER_MARK + "".join(map(csv_row, study.rows()))).encode())
                else:
                    self.chart.save(path, form)
                self._context.notice.tell(f"Saved {path}.")

    def _save_homebrew(self) -> None:
        if study := self.study:
            ask_text(
                self, "Save as a homebrew", "Name", "", lambda name: add_homebrew(self._context, name, study.homebrew)
            )
