"""A roll's dice, its outcome in large words, what it does, and the arithmetic in small ones."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.engine.roll import ACTOR, Shape
from companion.gameplay.history.roll_view import RollView
from companion.gui.theme import Theme
from companion.gui.widgets.basic import Line, html_text, label, set_tone
from companion.gui.widgets.dice import DiceView
from companion.gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from companion.words import joined

_MOST_SHOWN = 1500
_LONG_SUM, _LONGEST_HEADLINE = 120, 22
_DICE_SHARE, _WORDS_SHARE = 1, 2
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
    """Its text is as large as fits. It scrolls only for what would not fit at any readable size."""

    def __init__(self, theme: Theme, waiting: str) -> None:
        super().__init__()
        self._theme, self._waiting = theme, waiting
        self._long_sum = False
        self.dice = DiceView(theme)
        self.outcome = Line(role="outcome", least=0.35)
        self.results, self.steps = label(wrap=True), label(role="muted", wrap=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.damage = Line(role="outcome", least=0.4)
        headline = row(self.outcome, self.damage, gap=12, grow=self.damage)
        words = scrolling(holder(column(STRETCH, headline, self.results, self.steps, STRETCH, gap=0)))
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(self.dice, words, gap=16)
        layout.setStretch(0, _DICE_SHARE)
        layout.setStretch(1, _WORDS_SHARE)
        self.setLayout(layout)

    def show_roll(self, roll: RollView | None, tumble: bool) -> None:
        if roll:
            outcome, results, steps = _words(roll)
        else:
            outcome, results, steps = ("Ready to roll", [], [self._waiting])
        if roll:
            hands = roll.hands
        else:
            hands = ()
        # Against a team, the members' totals are in the words, and their dice would be too small to read.
        if roll and roll.shape is Shape.TEAM:
            hands = tuple(hand for hand in hands if hand.owner == ACTOR)
        self.dice.show_hands(hands, tumble and bool(hands))
        self.dice.setVisible(bool(hands))
        self.outcome.setText(f"Voided: {outcome}" if roll and roll.voided else outcome)
        damage = ""
        if roll:
            damage = roll.damage
        if len(self.outcome.text()) + len(damage) > _LONGEST_HEADLINE:
            damage, results = "", [joined("; ", damage, *results[:1]), *results[1:]]
        self.damage.setText(damage)
        self.damage.setVisible(bool(self.damage.text()))
        set_tone(self.outcome, roll.tone if roll and not roll.voided else "muted")
        self._long_sum = any(len(step) > _LONG_SUM for step in steps[:2])
        for words, lines in ((self.results, results), (self.steps, steps)):
            text = "\n".join(lines)
            words.setText(text if len(text) <= _MOST_SHOWN else f"{text[: _MOST_SHOWN - 40]} … {text[-37:]}")
            words.setVisible(bool(text))
        self.setToolTip("".join(map(html_text, roll.steps)) if roll and roll.grouped else "")
        if self.isVisible():
            self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if self.dice.isHidden():
            share = 1
        else:
            share = _WORDS_SHARE / (_DICE_SHARE + _WORDS_SHARE)
        room, height = QRectF(0, 0, (self.width() - 16) * share - 6, 0), self.height()
        # A hundred dice are not worth shrinking the outcome for: they scroll.
        texts = ["X", self.results.text(), "\n\n" if self._long_sum else self.steps.text()]
        for shares in _SIZES:
            sizes = [max(_SMALLEST_PIXELS, int(share * height)) for share in shares]
            needed = sum(
                self._theme.metrics(size / self._theme.scale)
                .boundingRect(room, Qt.TextFlag.TextWordWrap, text)
                .height()
                + 2
                for size, text in zip(sizes, texts, strict=True)
                if text
            )
            if needed <= height:
                break
        labels = (self.outcome, self.results, self.steps, self.damage)
        for words, size in zip(labels, [*sizes, sizes[0] * 3 // 4], strict=True):
            if words.styleSheet() != (sheet := f"font-size: {size}px"):
                words.setStyleSheet(sheet)


def _words(roll: RollView) -> tuple[str, list[str], list[str]]:
    """Return the outcome, what it does, and the small print.

    A grouped result leaves each member's sum to the tooltip.
    """
    if roll.secret:
        return "Rolled in secret", [], []
    if roll.grouped:
        if roll.shape is Shape.TEAM:
            summary = []
        else:
            summary = [roll.summary]
        return (
            f"{roll.label} {roll.detail}".strip(),
            list(roll.results),
            [*summary, *filter(None, ["; ".join(roll.reasons)]), *roll.remarks],
        )
    # Reasons are short, and share a line.
    steps = [*(step for step in roll.steps if step not in roll.reasons), *filter(None, ["; ".join(roll.reasons)])]
    opponent_hidden = roll.shape is Shape.CONTEST and len(roll.hands) < 2
    if not steps or len(steps[0]) > _LONG_SUM or opponent_hidden:
        steps.insert(0, roll.summary)
    return roll.label, list(filter(None, [roll.detail, *roll.results])), [*steps, *roll.remarks]
