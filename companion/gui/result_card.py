"""The result of a roll: its dice, its outcome in large words, and the arithmetic."""

from PySide6.QtCore import Qt

from companion.gui.context import Context
from companion.gui.dice_view import DiceView
from companion.gui.widgets import STRETCH, Card, Line, button, column, holder, label, named, row, scrolling, set_tone


class ResultCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("result")
        self._context = context
        self.title, self.refusal = Line(role="heading"), Line(role="muted")
        self.dice = DiceView(context.theme)
        self.outcome = Line(role="outcome", least=0.4)
        self.steps = label(role="steps", wrap=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reroll = button("Re-roll", context.reroll)
        self.restore = button("Restore setup", context.restore, tip="Set the controls as they were for this roll.")
        words = scrolling(holder(column(STRETCH, self.outcome, self.steps, STRETCH, gap=0)))
        body = row(self.dice, words, gap=20)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.fill(
            column(row(self.title, self.refusal, self.reroll, self.restore, grow=self.title), body, gap=0, grow=body)
        )
        context.shown_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        entry = self._context.shown
        roll = entry.roll if entry else None
        self.title.setText(entry.title if entry else "Result")
        self.dice.show_hands(roll.hands if roll else (), self._context.fresh and self._context.settings.now.tumble)
        self.dice.setVisible(roll is not None)
        self.outcome.setText(roll.label if roll else "Ready to roll")
        set_tone(self.outcome, roll.tone if roll else "")
        self.steps.setText("\n".join(roll.steps) if roll else "Set your modifiers, then press Roll or Ctrl+R.")
        self.restore.setVisible(roll is not None)
        refusal = entry.reroll_refusal if entry and entry.roll.reroll else ""
        self.refusal.setText(refusal)
        self.reroll.setVisible(bool(roll and roll.reroll))
        self.reroll.setEnabled(not refusal)
        named(
            self.reroll, "Re-roll", refusal or "Our ruling: all the dice are rolled again, and the new result stands."
        )
