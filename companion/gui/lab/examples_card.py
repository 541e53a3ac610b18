"""The worked examples, offered when the Lab is first opened."""

from functools import partial

from PySide6.QtCore import Signal

from companion.gui.widgets.basic import button, label
from companion.gui.widgets.layouts import STRETCH, Card, as_widget, column, row, scrolling
from companion.lab.examples import EXAMPLES

_INTRODUCTION = "Set up a roll on the left, then choose what to vary and what to measure. Or start from a question:"


class ExamplesCard(Card):
    chosen = Signal(object)  # The Example whose button was pressed.
    closed = Signal()  # The user wants their own setup instead.

    def __init__(self) -> None:
        super().__init__("examples")
        questions = column(label(_INTRODUCTION, "name", wrap=True), gap=14)
        for example in EXAMPLES:
            ask = button(example.title, partial(self.chosen.emit, example), "question", example.method)
            ask.setAutoDefault(True)  # So that Enter presses it too.
            questions.addLayout(column(ask, label(example.method, "muted", wrap=True), gap=3))
        questions.addStretch(1)
        area = scrolling(as_widget(questions))
        self.fill(column(area, row(STRETCH, button("Show my own setup", self.closed.emit, "quiet")), grow=area))
