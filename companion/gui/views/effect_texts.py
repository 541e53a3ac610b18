"""What each outcome does, in a row under its bar: the damage in bold, and the rest below it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from companion.engine.outcomes import Outcome
from companion.engine.situation import Wording
from companion.gui.theme import Theme
from companion.gui.widgets.basic import label, named, restyle, set_tone
from companion.gui.widgets.layouts import STRETCH, column, holder, row
from companion.words import joined

_MOST_SHOWN = 210


class EffectTexts(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.texts: Sequence[tuple[Outcome, Wording]] = ()
        self._titled = False
        self._cells: list[tuple[QWidget, QLabel, QLabel]] = []
        self._row = row(gap=10)
        self.setLayout(self._row)

    def show_texts(self, texts: Sequence[tuple[Outcome, Wording]], titled: bool) -> None:
        """``titled`` is for where no bars stand above them to say whose they are."""
        self.setVisible(any(words.text for _, words in texts))
        if (texts, titled) == (self.texts, self._titled):
            return
        self.texts, self._titled = texts, titled
        while len(self._cells) < len(texts):
            self._add_cell()
        most = int(_MOST_SHOWN / max(1, len(texts)) / max(1, self._theme.scale) ** 3)
        for place, (cell, head, rest) in enumerate(self._cells):
            cell.setVisible(place < len(texts))
            if place < len(texts):
                outcome, words = texts[place]
                head.setText(joined(": ", outcome.label * titled, words.damage))
                restyle(head, "role", "titled" if titled else "damage")
                set_tone(head, outcome.tone if titled else "")
                rest.setText(words.rest if len(words.rest) <= most else f"{words.rest[: most - 1]}…")
                for line in (head, rest):
                    line.setVisible(bool(line.text()))
                named(cell, words.text, words.text)

    def _add_cell(self) -> None:
        head, rest = label(role="damage", wrap=True), label(role="effect", wrap=True)
        for line in (head, rest):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            line.setSizePolicy(QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred))
            line.setWordWrap(True)  # Again, as it is what makes the new size policy follow the width.
        self._cells.append((holder(column(head, rest, STRETCH, gap=0)), head, rest))
        self._row.addWidget(self._cells[-1][0], 1)
