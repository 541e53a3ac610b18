"""Several targets or members at a glance: a row for each set of odds."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRectF

from companion.dice.percent import percent
from companion.engine.chances import Odds
from companion.engine.report import chances_line
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, RIGHT, TEXT_SIZE, Drawing, StyledText

_GAP = 8
# Shares of a row's width.
_BAR_SHARE = 0.55
_BAR_SHARE_BESIDE_NOTES = 0.3
_MOST_NOTE_SHARE = 0.55  # Of what the bar leaves.
_SEAM = 1.5  # Pixels between the parts of a bar.
_THINNEST_PART = 1.5


class TargetBar(Struct, frozen=True):
    """The odds that all of ``names`` have. The ``note`` says what each can expect."""

    names: Sequence[str]
    odds: Odds
    note: str = ""

    @property
    def name(self) -> str:
        return ", ".join(self.names)

    @property
    def line(self) -> str:
        """The whole row in words, for a screen reader."""
        return f"{self.name}: {chances_line(self.odds)} {self.note}".strip()


def rows_drawing(theme: Theme, width: int, rows: Sequence[TargetBar], with_bars: bool) -> Drawing:
    """Draw each row's names and note, which wrap; and if ``with_bars``, a bar that is divided by its outcomes."""
    drawing = Drawing(theme)
    gap = drawing.px(_GAP)
    name_width, note_width, bar_width = _column_widths(drawing, width, rows, with_bars)
    for row in rows:
        top = drawing.bottom
        names_end = drawing.add_paragraph(StyledText(row.name, bold=True), 0, top, name_width)
        note_end = drawing.add_paragraph(StyledText(row.note), name_width + gap, top, note_width, RIGHT)
        if with_bars:
            bar_left = width - bar_width
            bar_height = drawing.line_height(TEXT_SIZE)
            _add_bar(drawing, QRectF(bar_left, top, bar_width, bar_height), row.odds)
        drawing.bottom = max(names_end, note_end) + drawing.px(2)
    return drawing


def _column_widths(
    drawing: Drawing, width: int, rows: Sequence[TargetBar], with_bars: bool
) -> tuple[float, float, float]:
    """Return the widths of the three columns that every row has: the names, the note and the bar."""
    gap = drawing.px(_GAP)
    widest_note = max((drawing.text_width(row.note) for row in rows if row.note), default=0)
    bar_width = 0.0
    if with_bars and widest_note:
        bar_width = width * _BAR_SHARE_BESIDE_NOTES
    elif with_bars:
        bar_width = width * _BAR_SHARE
    words_width = width - bar_width - gap
    note_width = min(widest_note, words_width * _MOST_NOTE_SHARE)
    name_width = words_width - note_width - gap
    return name_width, note_width, bar_width


def _add_bar(drawing: Drawing, bar: QRectF, odds: Odds) -> None:
    """Divide a bar among the outcomes, and write each one's chance in its part if it fits."""
    left = bar.left()
    for outcome, chance in odds.chances().items():
        if not chance:
            continue
        width_with_seam = bar.width() * float(chance)
        part_width = max(_THINNEST_PART, width_with_seam - _SEAM)
        part = QRectF(left, bar.top(), part_width, bar.height())
        left += width_with_seam
        drawing.add_box(part, outcome.tone, radius=3)
        figure = percent(chance, places=1)
        if drawing.text_width(figure, size=12, bold=True) <= part.width():
            drawing.add_text_in(part, figure, "on_tone", CENTRE, size=12, bold=True)
