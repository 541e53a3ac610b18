"""The answer: a study's finding, its chart and its table, and their exports."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from companion.errors import InputError
from companion.exchange.spreadsheet import BYTE_ORDER_MARK, csv_row
from companion.gui.commands.files import choose_destination
from companion.gui.commands.homebrew import add_homebrew
from companion.gui.context import Context
from companion.gui.lab.charts.drawing import SCROLL_BAR_WIDTH
from companion.gui.lab.charts.layout import ChartLayout
from companion.gui.lab.charts.view import StudyChart, picture
from companion.gui.lab.renaming import ask_names
from companion.gui.lab.table import StudyTable
from companion.gui.widgets.basic import button, label, make_exclusive, named, set_tone
from companion.gui.widgets.dialog import ask_text
from companion.gui.widgets.layouts import GUTTER, STRETCH, Card, LeftoverHeightBox, as_widget, column, row
from companion.lab.examples import Example
from companion.lab.question import Question
from companion.lab.study import Chart, Study
from companion.storage.files import write_file

_WORKING = "Working out the exact odds…"
_CARD_MARGINS = 2 * GUTTER  # Left and right together.
_BETWEEN_CHART_AND_TABLE = 2 * GUTTER


class ResultsCard(Card):
    """Shows a study as a chart or a table.

    A line chart has its table beside it if there is room. Other charts need none, as their figures are written on them.
    """

    questions_wanted = Signal()
    keep_wanted = Signal()
    file_wanted = Signal()
    renamed = Signal(object)  # With a dict from the usual title and series names to the user's own words for them.

    def __init__(self, context: Context) -> None:
        super().__init__("results")
        self._context = context
        self.study: Study | None = None
        self._question: Question  # It has no value until the first question is asked.
        self._example: Example | None = None
        self._texts_to_rename: list[str] = []
        self._name = label(role="title", wrap=True)
        self.finding = label(role="name", wrap=True)
        self.chart = StudyChart(context.theme)
        self.table = StudyTable(context.theme)
        chart_button = button("Chart", role="compact")
        self._table_button = button("Table", role="compact")
        chart_button.setCheckable(True)
        chart_button.setChecked(True)
        self._views = make_exclusive(self, [chart_button, self._table_button], lambda _: self._draw())
        self._view_buttons = as_widget(row(*self._views.buttons(), gap=3))
        self._save_button = button("Save as a homebrew…", self._save_homebrew, "compact")
        self._exports = [
            named(button(form.upper(), partial(self._export, form), "quiet"), f"Export {form.upper()}")
            for form in ("png", "svg", "csv")
        ]
        self._rename = button("Rename…", self._ask_names, "quiet", "Change the chart’s title and the series’ names.")
        questions = button(
            "Questions", self.questions_wanted.emit, "quiet", "Open one of your own, or a worked example."
        )
        keep = button("Keep…", self.keep_wanted.emit, "quiet", "Name this question, and keep it under Questions.")
        share = button("Share…", self.file_wanted.emit, "quiet", "Save this question as a small file for a friend.")
        self._body = LeftoverHeightBox(
            row(self.chart, self.table, gap=_BETWEEN_CHART_AND_TABLE, grow=self.chart), least=80
        )
        tools = row(questions, keep, share, STRETCH, self._rename, label("Export", "heading"), *self._exports)
        heading = row(self._name, self._save_button, self._view_buttons, grow=self._name)
        self.fill(column(tools, heading, self.finding, self._body, gap=4, grow=self._body))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        context.theme.changed.connect(self._draw)

    def await_study(self, question: Question, example: Example | None) -> None:
        """Get ready for a question's study. The last one stays in view till then, but can no longer be exported."""
        self._question = question
        self._example = example
        self._name.setText(question.name)
        if example:
            self._name.setText(example.title)
        self.study = None
        self._enable_exports_if_complete()

    def show_answer(self, answer: Study | InputError) -> None:
        """Show a study, finished or not, or else why the question cannot be answered."""
        if isinstance(answer, InputError):
            self.study = None
            finding = str(answer)
            tone = "bad"
        elif answer.complete:
            # Gather what the Rename dialog will offer: the title and the columns, and then the setups' usual names.
            self._texts_to_rename = answer.texts_to_rename(except_columns=self._question.setup_names)
            if len(self._question.setups) > 1:  # Setups are named in a chart only when it compares several.
                self._texts_to_rename += self._question.usual_setup_names
            self.study = answer.with_names(self._question.renamed)
            if self._example:  # A worked example adds a conclusion of its own.
                conclusion = self._example.word_conclusion(answer)
                self.study = replace(self.study, finding=f"{answer.finding} {conclusion}")
            finding = self.study.finding
            tone = ""
        else:
            self.study = answer.with_names(self._question.renamed)
            finding = _WORKING
            tone = ""
        self.finding.setText(finding)
        set_tone(self.finding, tone)
        self.finding.setVisible(bool(self.finding.text()))
        self._save_button.setVisible(bool(self.study and self.study.homebrew_text))
        self._enable_exports_if_complete()
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Draw the study again, as the new width decides whether its table fits beside its chart."""
        if self.study:
            self._draw()

    def _enable_exports_if_complete(self) -> None:
        """Enable exporting, saving and renaming if there is a complete study, and otherwise disable them."""
        for pressable in (*self._exports, self._save_button, self._rename):
            pressable.setEnabled(bool(self.study and self.study.complete))

    def _draw(self) -> None:
        """Show the chart, the table or both. Only what is seen is laid out, as there can be thousands of figures."""
        study = self.study
        theme = self._context.theme
        table_is_chosen = self._table_button.isChecked()
        chart_is_chosen = not table_is_chosen
        side_by_side = False  # If both are shown, the choice between them does not count.
        if study:
            layout = ChartLayout(study, theme)
            is_line_chart = study.chart is Chart.LINES  # Only this kind has its table beside it, if there is room.
            if table_is_chosen or is_line_chart:
                self.table.show_study(study)  # This gives the table the width that the next line needs.
            side_by_side = is_line_chart and layout.least_width <= self._room_beside_table()
            if side_by_side or chart_is_chosen:
                self.chart.show_chart(layout)
        self._view_buttons.setVisible(study is not None and not side_by_side)
        self.chart.setVisible(study is not None and (side_by_side or chart_is_chosen))
        self.table.setVisible(study is not None and (side_by_side or table_is_chosen))
        if side_by_side:
            self.table.setFixedWidth(self.table.least_width)
        else:
            self.table.setFixedWidth(self.width() - _CARD_MARGINS)

    def _room_beside_table(self) -> int:
        """Return the width that is left for a chart if the table is shown too."""
        spacing = _CARD_MARGINS + _BETWEEN_CHART_AND_TABLE + self._context.theme.px(SCROLL_BAR_WIDTH)
        return self.width() - spacing - self.table.least_width

    def _export(self, form: str) -> None:
        """Ask where to save the study, and save it in the file format that ``form`` names: "csv", "png" or "svg"."""
        study = self.study
        if not study:
            return
        path = choose_destination(self, "lab", form)
        if not path:
            return
        if form == "csv":
            text = "".join(csv_row(cells) for cells in study.spreadsheet())
            data = (BYTE_ORDER_MARK + text).encode()
        else:
            data = picture(ChartLayout(study, self._context.theme), form)
        with self._context.notice.showing_errors():
            write_file(path, data)
            self._context.notice.tell(f"Saved {path}.")

    def _ask_names(self) -> None:
        ask_names(self, self._texts_to_rename, self._question.custom_names, self.renamed.emit)

    def _save_homebrew(self) -> None:
        """Ask for a name, and install the study's homebrew. Only the study "The same tiers on other dice" has one."""
        if study := self.study:
            ask_text(
                self,
                "Save as a homebrew",
                "Name",
                text="",
                submit=lambda name: add_homebrew(self._context, name, study.homebrew_text),
            )
