"""A roll's dice, its outcome in large words, and the arithmetic."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from companion.gui.dice_view import DiceView
from companion.gui.theme import Theme
from companion.gui.widgets import STRETCH, Line, column, holder, label, restyle, row, scrolling, set_tone
from companion.table.entry import Entry

_MOST_SHOWN = 1500
_LONG_SUM = 120


class ResultView(QWidget):
    def __init__(self, theme: Theme, waiting: str) -> None:
        super().__init__()
        self._waiting = waiting
        self.dice = DiceView(theme)
        self.outcome = Line(role="outcome", least=0.35)
        self.steps, self.remarks = label(role="steps", wrap=True), label(role="remarks", wrap=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = scrolling(holder(column(STRETCH, self.outcome, self.steps, self.remarks, STRETCH, gap=0)))
        layout = row(self.dice, words, gap=16)
        layout.setStretch(0, 4)
        layout.setStretch(1, 7)
        self.setLayout(layout)

    def show_entry(self, entry: Entry | None, tumble: bool) -> None:
        roll = entry.roll if entry else None
        if entry and roll:
            outcome, steps = roll.label, "\n".join(roll.steps)
            if len(roll.steps[0]) > _LONG_SUM:
                steps = f"{roll.summary}\n{steps}"
            remarks = [*entry.effect_lines, *entry.amendments, entry.note]
        else:
            outcome, steps = ("Rolled in secret", "") if entry else ("Ready to roll", self._waiting)
            remarks = []
        voided = bool(entry and entry.voided)
        self.dice.show_hands(roll.hands if roll else (), tumble and roll is not None)
        self.dice.setVisible(roll is not None)
        self.outcome.setText(f"Voided: {outcome}" if voided else outcome)
        set_tone(self.outcome, roll.tone if roll and not voided else "muted")
        self.steps.setText(steps if len(steps) <= _MOST_SHOWN else f"{steps[: _MOST_SHOWN - 40]} … {steps[-37:]}")
        self.remarks.setText("\n".join(filter(None, remarks)))
        crowded = len(f"{steps}\n{self.remarks.text()}".strip().splitlines()) > 2 or len(steps) > 90
        for words in (self.outcome, self.steps, self.remarks):
            restyle(words, "crowded", crowded)
        self.remarks.setVisible(bool(self.remarks.text()))
