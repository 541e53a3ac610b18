"""Counters on the screen: each is its name and count, between a minus and a plus."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from companion.gameplay.fight.counting import CounterView
from companion.gui.commands.counters import CounterCommands
from companion.gui.theme import Theme
from companion.gui.widgets.basic import button, escape_ampersands, named
from companion.gui.widgets.layouts import clear, row
from companion.words import joined

_MOST_LETTERS = 12
_TEXT_SIZE = 13
_PADDING = 4


class CounterStepper(QFrame):
    """One counter, such as "Fury 3", between a minus and a plus. A click on the count asks for a new one."""

    def __init__(self, counter: CounterView, commands: CounterCommands, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setProperty("role", "counter")
        self._counter = counter
        self._less = named(button("−", partial(commands.nudge, counter, -1), "nudge"), f"{counter.name}: less")
        self._more = named(button("+", partial(commands.nudge, counter, 1), "nudge"), f"{counter.name}: more")
        self._count = button("", lambda: commands.ask_count(self._counter), "count")
        self.setLayout(row(self._less, self._count, self._more, gap=0, grow=self._count))
        self.show_counter(counter)

    def show_counter(self, counter: CounterView) -> None:
        """Show a counter's label and count, and grey the minus if the count can go no lower."""
        self._counter = counter
        label = counter.label
        if len(label) > _MOST_LETTERS:  # The tooltip has it in full.
            label = f"{label[: _MOST_LETTERS - 1]}…"
        count = ""
        if counter.count is not None:
            count = str(counter.count)
        self._count.setText(escape_ampersands(joined(" ", label, count)))
        # It has room for two digits whatever it holds, so that the plus does not move as the count rises.
        widest_count = "0" * max(2, len(count))
        text_width = self._theme.text_width(f"{label} {widest_count}", _TEXT_SIZE)
        self._count.setFixedWidth(math.ceil(text_width) + _PADDING)
        tip = joined("\n", f"{counter.name} {count}. Click to type it.", counter.help)
        named(self._count, counter.name, tip)
        self._less.setEnabled(counter.count is not None and counter.count > counter.least)


class CounterRow(QWidget):
    """Some counters side by side. It is hidden while there are none."""

    def __init__(self, commands: CounterCommands, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._commands = commands
        self._shown: Sequence[CounterView] = ()
        self._steppers: list[CounterStepper] = []
        self._row = row(gap=5)
        self.setLayout(self._row)

    def show_counters(self, counters: Sequence[CounterView]) -> None:
        """Show these counters. Their buttons are made again only if they are other counters than before."""
        self.setVisible(bool(counters))
        if _identities(counters) != _identities(self._shown):
            clear(self._row)
            self._steppers = [CounterStepper(counter, self._commands, self._theme) for counter in counters]
            for stepper in self._steppers:
                self._row.addWidget(stepper)
                stepper.show()
        self._shown = counters
        for stepper, counter in zip(self._steppers, counters, strict=True):
            stepper.show_counter(counter)


def _identities(counters: Sequence[CounterView]) -> list[tuple[int, str]]:
    """Return which counters these are, whatever their counts: the holder and the name of each."""
    return [(counter.holder, counter.name) for counter in counters]
