"""The roll on show, and what can be done with it."""

from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.views.result_view import ResultView
from companion.gui.widgets.basic import Line, button, menu_button, named
from companion.gui.widgets.layouts import Card, column, row


class ResultCard(Card):
    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__("result")
        self._context = context
        play = context.play
        self.title, self.refusal = Line(role="heading"), Line(role="muted")
        self.view = ResultView(context.theme, "Set your modifiers, then press Roll or Ctrl+R.")
        self.reroll = button("Re-roll", commands.reroll)
        self.amend = button("Amend", commands.amend, tip="Keep the dice and change the modifiers (A).")
        self.peek = button("Peek", tip="Hold this, or F9, to see the result.")
        self.peek.pressed.connect(lambda: play.peek(True))
        self.peek.released.connect(lambda: play.peek(False))
        self.reveal = button("Reveal", play.reveal, tip="Show this result to everyone, for good.")
        self.more = menu_button(
            "More", commands.menu, tip="Void this roll, write a note, copy it, or restore its setup."
        )
        header = row(
            self.title, self.refusal, self.peek, self.reveal, self.reroll, self.amend, self.more, grow=self.title
        )
        self.fill(column(header, self.view, gap=0, grow=self.view))
        play.shown_changed.connect(self._refresh)
        self._refresh(fresh=False)

    def _refresh(self, fresh: bool) -> None:
        entry = self._context.play.shown
        seen = self._context.play.peeked or entry
        self.view.show_entry(seen, fresh and self._context.settings.now.tumble)
        self.title.setText(", ".join([seen.title if seen.roll else seen.who, *seen.marks]) if seen else "Result")
        for secret_only in (self.peek, self.reveal):
            secret_only.setVisible(bool(entry and entry.secret))
        self.amend.setVisible(bool(entry and not entry.edit_refusal))
        self.more.setVisible(entry is not None)
        name = entry.roll.reroll if entry and entry.roll else ""
        refusal = entry.reroll_refusal if entry and name else ""
        self.refusal.setText(refusal)
        self.reroll.setVisible(bool(name))
        self.reroll.setEnabled(not refusal)
        self.reroll.setText(name)
        named(self.reroll, name, refusal or "Our ruling: all the dice are rolled again, and the new result stands.")
