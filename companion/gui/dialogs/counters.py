"""All of one character's counters. Each change takes effect at once, and can be undone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import counting
from companion.gameplay.fight.counting import CounterView
from companion.gui.context import Context
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, as_widget, clear, column, row, scroll_area_for


class CountersDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, character_id: int) -> None:
        super().__init__(parent, f"{context.campaign.table.characters[character_id].name}’s counters")
        self._context = context
        self._game = context.selection.now.game
        self._id = character_id
        self._rows = column(gap=8)
        self._name = named(QLineEdit(placeholderText="A new counter, such as Surges or Arrows"), "A new counter")
        add = button("Add", self._add)
        area = scroll_area_for(as_widget(column(self._rows, STRETCH)))
        self.fill(area, row(self._name, add, grow=self._name), grow=area)
        self.accept_button.setDefault(False)  # Enter presses Add instead of Close.
        add.setDefault(True)
        context.campaign.table_changed.connect(self._refresh)
        self._refresh()
        self.resize(context.theme.px(500), context.theme.px(480))
        self._name.setFocus()

    def _refresh(self) -> None:
        """Rebuild the rows from the character's counters as they are now."""
        table = self._context.campaign.table
        clear(self._rows)
        for counter in counting.counters_of(self._game, table.characters[self._id]):
            self._rows.addWidget(self._row(counter))

    def _row(self, counter: CounterView) -> QWidget:
        """Return a counter's name and count, with its buttons, above whatever the sheet says of it."""
        name = label(counter.name, "name", wrap=True)
        less = named(button("−", partial(self._nudge, counter, -1), "step"), f"{counter.name}: less")
        more = named(button("+", partial(self._nudge, counter, 1), "step"), f"{counter.name}: more")
        count = label(str(counter.count), "chance")
        remove = named(button("Remove", partial(self._remove, counter), "quiet", once=True), f"Remove {counter.name}")
        parts = column(row(name, count, less, more, remove, grow=name), gap=0)
        if counter.help:
            parts.addWidget(label(counter.help, "muted", wrap=True))
        return as_widget(parts)

    def _nudge(self, counter: CounterView, by: int) -> None:
        self._edit(lambda editor: counting.nudge_counter(editor, self._id, self._game, counter.name, by))

    def _remove(self, counter: CounterView) -> None:
        """Take a counter off the character, by setting its count to None."""
        self._edit(lambda editor: counting.set_counter(editor, self._id, self._game, counter.name, None))

    def _add(self) -> None:
        """Give the character a counter with the typed name, and clear the field if that worked."""
        who = self._context.campaign.table.characters[self._id]
        if self._edit(lambda editor: counting.add_counter(editor, who, self._game, self._name.text())):
            self._name.clear()

    def _edit(self, change: Callable[[Editor], str]) -> bool:
        """Make a change, and return whether it worked."""
        return self.attempt(lambda: self._context.campaign.edit(change))
