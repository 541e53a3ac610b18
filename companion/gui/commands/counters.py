"""Commands on counters: a character's own, and those that a side shares."""

from PySide6.QtWidgets import QWidget

from companion.engine.counters import counter_control
from companion.gameplay.fight import counting
from companion.gameplay.fight.counting import CounterView
from companion.gui.context import Context
from companion.gui.panel.entries import ValueEntry
from companion.gui.widgets.basic import label
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, row
from companion.words import joined


class CounterCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window = window
        self._context = context

    def nudge(self, counter: CounterView, by: int) -> None:
        """Add one to a counter, or with -1 take one off."""
        game = self._context.selection.now.game
        with self._context.notice.showing_errors():
            self._context.campaign.edit(
                lambda editor: counting.nudge_counter(editor, counter.holder, game, counter.name, by)
            )

    def ask_count(self, counter: CounterView) -> None:
        """Ask for the value of a counter, and store it. An empty field stops the counting."""
        game = self._context.selection.now.game
        control = counter_control(counter.name, counter.help, counter.least)
        entry = ValueEntry(control, counter.count, self._context.theme)

        def save() -> None:
            if entry.is_changed:
                count = entry.value()
                self._context.campaign.edit(
                    lambda editor: counting.set_counter(editor, counter.holder, game, counter.name, count)
                )

        dialog = Dialog(self._window, counter.name)
        words = label(joined("\n", counter.help, "Leave it empty to stop counting it here."), "muted", wrap=True)
        dialog.fill(row(entry, STRETCH), words, accept="Save", submit=save)
        dialog.open()

    def show_all(self, character_id: int) -> None:
        """Open the list of all a character's counters, where others can be added."""
        from companion.gui.dialogs.counters import CountersDialog  # Imported late, for a quicker start.

        CountersDialog(self._window, self._context, character_id).open()
