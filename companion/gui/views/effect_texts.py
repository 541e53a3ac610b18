"""What each outcome does, in a row under its bar: the damage in bold, and the rest below it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.engine.outcomes import Outcome
from companion.engine.situation import Wording
from companion.gui.theme import Theme
from companion.gui.widgets.basic import label, named, restyle, set_tone
from companion.gui.widgets.layouts import STRETCH, column, row
from companion.words import joined

_MOST_CHARACTERS = 210  # In all the cells together, at the usual size of text.


class _Cell(QWidget):
    """The text of one outcome."""

    def __init__(self) -> None:
        super().__init__()
        self._head = label(role="damage", wrap=True)
        self._rest = label(role="effect", wrap=True)
        for line in (self._head, self._rest):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            line.setSizePolicy(QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred))
            line.setWordWrap(True)  # Again, as it is what makes the new size policy follow the width.
        self.setLayout(column(self._head, self._rest, STRETCH, gap=0))

    def show_text(self, outcome: Outcome, wording: Wording, titled: bool, most_characters: int) -> None:
        if titled:
            self._head.setText(joined(": ", outcome.label, wording.damage))
            restyle(self._head, "role", "titled")
            set_tone(self._head, outcome.tone)
        else:
            self._head.setText(wording.damage)
            restyle(self._head, "role", "damage")
            set_tone(self._head, "")
        rest = wording.rest
        if len(rest) > most_characters:
            rest = f"{rest[: most_characters - 1]}…"
        self._rest.setText(rest)
        for line in (self._head, self._rest):
            line.setVisible(bool(line.text()))
        named(self, wording.text, wording.text)


class EffectTexts(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.texts: Sequence[tuple[Outcome, Wording]] = ()
        self._titled = False
        self._cells: list[_Cell] = []
        self._row = row(gap=10)
        self.setLayout(self._row)

    def show_texts(self, texts: Sequence[tuple[Outcome, Wording]], titled: bool) -> None:
        """Show each outcome's text. ``titled`` adds the outcome's name, for when no bar stands above the text."""
        self.setVisible(any(wording.text for _, wording in texts))
        if (texts, titled) == (self.texts, self._titled):
            return
        self.texts = texts
        self._titled = titled
        while len(self._cells) < len(texts):
            self._cells.append(_Cell())
            self._row.addWidget(self._cells[-1], 1)
        for place, cell in enumerate(self._cells):
            cell.setVisible(place < len(texts))
        # Larger text is wider and taller, and also leaves the card less room.
        most_in_all = _MOST_CHARACTERS / max(1, self._theme.scale) ** 3
        for cell, (outcome, wording) in zip(self._cells, texts, strict=False):
            cell.show_text(outcome, wording, titled, int(most_in_all / len(texts)))
