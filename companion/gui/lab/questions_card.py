"""The questions to open: the user's own, and the worked examples. It is shown when the Lab is first opened."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.layouts import STRETCH, Card, as_widget, clear, column, row, scroll_area_for
from companion.lab.examples import EXAMPLES

_INTRODUCTION = "Set up a roll on the left, then choose what to vary and what to measure. Or start from a question:"


class QuestionsCard(Card):
    """Lists the kept questions and the worked examples, with a button to open each."""

    example_chosen = Signal(object)  # With the Example.
    kept_chosen = Signal(object)  # With the question's file.
    delete_wanted = Signal(object)
    file_wanted = Signal()
    closed = Signal()  # The user wants the setup on the left instead.

    def __init__(self) -> None:
        super().__init__("examples")
        self._kept = column(gap=4)
        questions = column(label(_INTRODUCTION, "name", wrap=True), self._kept, gap=14)
        for example in EXAMPLES:
            ask = button(
                example.title, partial(self.example_chosen.emit, example), "question", example.how_it_is_set_up
            )
            ask.setAutoDefault(True)  # So that Enter presses it too.
            questions.addLayout(column(ask, label(example.how_it_is_set_up, "muted", wrap=True), gap=3))
        questions.addStretch(1)
        area = scroll_area_for(as_widget(questions))
        open_file = button("Open a file…", self.file_wanted.emit, "quiet", "Open a question that a friend has sent.")
        own_setup = button("Show my own setup", self.closed.emit, "quiet")
        self.fill(column(area, row(open_file, STRETCH, own_setup), grow=area))

    def show_kept(self, names: Mapping[Path, str]) -> None:
        """List the user's own questions above the examples. ``names`` has each one's name, by its file."""
        clear(self._kept)
        if not names:
            return
        self._kept.addWidget(label("Your questions", "heading"))
        for path, name in names.items():
            ask = button(name, partial(self.kept_chosen.emit, path), "question")
            ask.setAutoDefault(True)  # So that Enter presses it too.
            # Ignore the width that the button asks for, so that a long name cannot widen the list.
            ask.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            delete = button("Delete", partial(self.delete_wanted.emit, path), "quiet", once=True)
            named(delete, f"Delete {name}")
            self._kept.addWidget(as_widget(row(ask, delete, grow=ask)))
        self._kept.addWidget(label("Worked examples", "heading"))
