"""A roll's dice, its outcome in large words, and the arithmetic."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.gui.theme import Theme
from companion.gui.widgets.basic import Line, label, set_tone
from companion.gui.widgets.dice import DiceView
from companion.gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from companion.storage.entry import Entry

_MOST_SHOWN = 1500
_LONG_SUM = 120
# The sizes of the outcome and of the lines below it, as shares of the view's height, from the roomiest down.
_SIZES = ((0.42, 0.13), (0.34, 0.12), (0.27, 0.11), (0.22, 0.1), (0.19, 0.085), (0.16, 0.07), (0.14, 0.055))
_SMALLEST_PIXELS = 11


class ResultView(QWidget):
    """Its text is as large as fits. It scrolls only for what would not fit at any readable size."""

    def __init__(self, theme: Theme, waiting: str) -> None:
        super().__init__()
        self._theme, self._waiting = theme, waiting
        self._to_fit = ""
        self.dice = DiceView(theme)
        self.outcome = Line(role="outcome", least=0.35)
        self.steps, self.remarks = label(wrap=True), label(role="muted", wrap=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = scrolling(holder(column(STRETCH, self.outcome, self.steps, self.remarks, STRETCH, gap=0)))
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(self.dice, words, gap=16)
        layout.setStretch(0, 4)
        layout.setStretch(1, 7)
        self.setLayout(layout)

    def show_entry(self, entry: Entry | None, tumble: bool) -> None:
        roll = entry.roll if entry else None
        if entry and roll:
            outcome, steps = roll.label, "\n".join(entry.lines)
            if long_sum := len(roll.steps[0]) > _LONG_SUM:
                steps = f"{roll.summary}\n{steps}"
            remarks = [*entry.amendments, entry.note]
        else:
            outcome, steps = ("Rolled in secret", "") if entry else ("Ready to roll", self._waiting)
            remarks, long_sum = [], False
        voided = bool(entry and entry.voided)
        self.dice.show_hands(roll.hands if roll else (), tumble and roll is not None)
        self.dice.setVisible(roll is not None)
        self.outcome.setText(f"Voided: {outcome}" if voided else outcome)
        set_tone(self.outcome, roll.tone if roll and not voided else "muted")
        self.steps.setText(steps if len(steps) <= _MOST_SHOWN else f"{steps[: _MOST_SHOWN - 40]} … {steps[-37:]}")
        self.remarks.setText("\n".join(filter(None, remarks)))
        self.remarks.setVisible(bool(self.remarks.text()))
        # A hundred dice are not worth shrinking the outcome for: they scroll.
        self._to_fit = "\n\n" if long_sum else f"{steps}\n{self.remarks.text()}".strip()
        if self.isVisible():
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        text, height = self._to_fit, self.height()
        room = QRectF(0, 0, (self.width() - 16) * (11 if self.dice.isHidden() else 7) // 11 - 4, 0)
        for shares in _SIZES:
            large, small = (max(_SMALLEST_PIXELS, int(share * height)) for share in shares)
            headline, lines = (self._theme.metrics(size / self._theme.scale) for size in (large, small))
            if headline.height() + lines.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 4 <= height:
                break
        for words, size in ((self.outcome, large), (self.steps, small), (self.remarks, small)):
            if words.styleSheet() != (sheet := f"font-size: {size}px"):
                words.setStyleSheet(sheet)
