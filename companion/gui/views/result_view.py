"""A roll's dice, its outcome in large words, what it does, and the arithmetic in small ones."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.engine.roll import ACTOR, Hand, Shape
from companion.gameplay.history.roll_view import RollView
from companion.gui.theme import Theme
from companion.gui.widgets.basic import Line, html_text, label, set_tone
from companion.gui.widgets.dice import DiceView
from companion.gui.widgets.layouts import STRETCH, as_widget, column, row, scrolling
from companion.words import joined

_MOST_SHOWN = 1500
_LONG_SUM = 120
_LONGEST_HEADLINE = 22
_DICE_SHARE = 1
_WORDS_SHARE = 2
# The sizes of the outcome, of what it does and of the arithmetic, as shares of the view's height, roomiest first.
_SIZES = (
    (0.38, 0.17, 0.115),
    (0.32, 0.15, 0.11),
    (0.27, 0.13, 0.1),
    (0.22, 0.115, 0.095),
    (0.19, 0.1, 0.085),
    (0.16, 0.08, 0.07),
    (0.14, 0.06, 0.055),
)
_SMALLEST_PIXELS = 11


class ResultView(QWidget):
    """One result, in text that is as large as fits. It scrolls only if no readable size would fit."""

    def __init__(self, theme: Theme, waiting: str) -> None:
        super().__init__()
        self._theme = theme
        self._waiting = waiting
        self._long_sum = False
        self.dice = DiceView(theme)
        self.outcome = Line(role="outcome", shrinks_to=0.35)
        self.results = label(wrap=True)
        self.steps = label(role="muted", wrap=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.damage = Line(role="outcome", shrinks_to=0.4)
        headline = row(self.outcome, self.damage, gap=12, grow=self.damage)
        words = scrolling(as_widget(column(STRETCH, headline, self.results, self.steps, STRETCH, gap=0)))
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(self.dice, words, gap=16)
        layout.setStretch(0, _DICE_SHARE)
        layout.setStretch(1, _WORDS_SHARE)
        self.setLayout(layout)

    def show_roll(self, roll: RollView | None, tumble: bool) -> None:
        if roll is None:
            self._show_dice((), tumble=False)
            self._show_words("Ready to roll", "muted", damage="", results=[], steps=[self._waiting])
        else:
            self._show_dice(_hands_to_draw(roll), tumble)
            outcome, results, steps = _words(roll)
            if roll.voided:
                self._show_words(f"Voided: {outcome}", "muted", roll.damage, results, steps)
            else:
                self._show_words(outcome, roll.tone, roll.damage, results, steps)
        tip = ""
        if roll and roll.grouped:
            tip = "".join(map(html_text, roll.steps))
        self.setToolTip(tip)
        if self.isVisible():
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show_dice(self, hands: tuple[Hand, ...], tumble: bool) -> None:
        self.dice.show_hands(hands, tumble and bool(hands))
        self.dice.setVisible(bool(hands))

    def _show_words(self, outcome: str, tone: str, damage: str, results: list[str], steps: list[str]) -> None:
        self.outcome.setText(outcome)
        set_tone(self.outcome, tone)
        if len(outcome) + len(damage) > _LONGEST_HEADLINE:
            # The damage does not fit beside the outcome, so it starts the next line.
            results = [joined("; ", damage, *results[:1]), *results[1:]]
            damage = ""
        self.damage.setText(damage)
        self.damage.setVisible(bool(damage))
        self._long_sum = any(len(step) > _LONG_SUM for step in steps[:2])
        for text_label, lines in ((self.results, results), (self.steps, steps)):
            text = "\n".join(lines)
            if len(text) > _MOST_SHOWN:
                text = f"{text[: _MOST_SHOWN - 40]} … {text[-37:]}"
            text_label.setText(text)
            text_label.setVisible(bool(text))

    def _fit(self) -> None:
        """Give the words the largest sizes at which they fit."""
        for shares in _SIZES:
            sizes = [max(_SMALLEST_PIXELS, int(share * self.height())) for share in shares]
            if self._height_needed(sizes) <= self.height():
                break
        damage_size = sizes[0] * 3 // 4
        labels = (self.outcome, self.results, self.steps, self.damage)
        for text_label, size in zip(labels, [*sizes, damage_size], strict=True):
            style = f"font-size: {size}px"
            if text_label.styleSheet() != style:
                text_label.setStyleSheet(style)

    def _height_needed(self, sizes: list[int]) -> float:
        """Return the height of the outcome, the results and the arithmetic at those sizes."""
        share_of_width = 1.0
        if not self.dice.isHidden():
            share_of_width = _WORDS_SHARE / (_DICE_SHARE + _WORDS_SHARE)
        room = QRectF(0, 0, (self.width() - 16) * share_of_width - 6, 0)
        arithmetic = self.steps.text()
        if self._long_sum:
            arithmetic = "\n\n"  # A hundred dice are not worth shrinking the outcome for: they scroll.
        height = 0.0
        for size, text in zip(sizes, ["X", self.results.text(), arithmetic], strict=True):
            if text:
                metrics = self._theme.metrics(size / self._theme.scale)
                height += metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 2
        return height


def _hands_to_draw(roll: RollView) -> tuple[Hand, ...]:
    # Against a team, the members' totals are in the words, and their dice would be too small to read.
    if roll.shape is Shape.TEAM:
        return tuple(hand for hand in roll.hands if hand.owner == ACTOR)
    return roll.hands


def _words(roll: RollView) -> tuple[str, list[str], list[str]]:
    """Return the outcome, what it does, and the small print.

    A grouped result leaves each member's sum to the tooltip.
    """
    if roll.secret:
        return "Rolled in secret", [], []
    reasons = []
    if roll.reasons:
        reasons = ["; ".join(roll.reasons)]  # They are short, and share a line.
    if roll.grouped:
        small_print = [*reasons, *roll.remarks]
        if roll.shape is not Shape.TEAM:
            small_print.insert(0, roll.summary)
        return joined(" ", roll.label, roll.detail), list(roll.results), small_print
    steps = [step for step in roll.steps if step not in roll.reasons] + reasons
    opponent_hidden = roll.shape is Shape.CONTEST and len(roll.hands) < 2
    if not steps or len(steps[0]) > _LONG_SUM or opponent_hidden:
        steps.insert(0, roll.summary)
    results = [line for line in (roll.detail, *roll.results) if line]
    return roll.label, results, [*steps, *roll.remarks]
