"""What stands under the bars: each outcome's effect, tiles of further figures, and remarks."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from companion.engine.situation import Wording
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, Drawing, Writing

_GAP = 5
_TILE_PADDING = 10
_VALUE = 17
_NAME = 12
_MOST_EFFECT_LINES = 3


def effects_drawing(theme: Theme, width: int, wordings: Sequence[Wording]) -> Drawing:
    """Draw what each outcome does, in a column under its bar: the damage in bold, and the rest below it."""
    drawing = Drawing(theme)
    pitch = width / max(1, len(wordings))
    room = pitch - drawing.px(8)
    for place, wording in enumerate(wordings):
        left = place * pitch + drawing.px(4)
        top = drawing.paragraph(Writing(wording.damage, 15, bold=True), left, 0, room, CENTRE)
        rest = shortened(drawing, wording.rest, room, _MOST_EFFECT_LINES)
        drawing.bottom = max(drawing.bottom, drawing.paragraph(Writing(rest), left, top, room, CENTRE))
    return drawing


def remarks_drawing(theme: Theme, width: int, remarks: Sequence[Writing], effect: str) -> Drawing:
    """Draw a move's ``effect``, cut short if it is long, and then each remark in full."""
    drawing = Drawing(theme)
    for remark in (Writing(shortened(drawing, effect, width, _MOST_EFFECT_LINES)), *remarks):
        drawing.bottom = drawing.paragraph(remark, 0, drawing.bottom, width, CENTRE)
    return drawing


def tiles_drawing(theme: Theme, width: int, figures: Sequence[tuple[str, str]]) -> Drawing:
    """Draw a tile for each figure, which is a name and a value. Tiles share a line as far as their words allow."""
    drawing = Drawing(theme)
    gap = drawing.px(_GAP)
    lines: list[list[tuple[str, str, int]]] = []  # Each tile's name, its value and the width that it needs.
    room = 0
    for name, value in figures:
        needed = max(drawing.width(name.lower(), _NAME), drawing.width(value, _VALUE, bold=True))
        needed = min(width, needed + drawing.px(_TILE_PADDING))
        if needed > room:
            lines.append([])
            room = width
        lines[-1].append((name.lower(), value, needed))
        room -= needed + gap

    top = 0.0
    for line in lines:
        spare = (width - sum(needed + gap for _, _, needed in line) + gap) / len(line)
        left = 0.0
        for name, value, needed in line:
            middle = drawing.paragraph(Writing(value, _VALUE, bold=True), left, top + 3, needed + spare, CENTRE)
            drawing.bottom = drawing.paragraph(Writing(name, _NAME, "muted"), left, middle, needed + spare, CENTRE) + 4
            drawing.box(QRectF(left, top, needed + spare, drawing.bottom - top), "raised", radius=drawing.px(6))
            left += needed + spare + gap
        top = drawing.bottom + gap
    return drawing


def shortened(drawing: Drawing, text: str, width: float, most_lines: int) -> str:
    """Return prose that fits on some lines, with words dropped from its end if need be. The Sheet tab has it all."""
    most_height = most_lines * drawing.line_height(13) + 2
    words = text.split()
    kept = len(words)
    while kept > 1 and drawing.height(text, width) > most_height:
        # Cut in proportion to the excess, so that a long text is not measured again for every word.
        kept = min(kept - 1, kept * (most_lines + 1) * drawing.line_height(13) // drawing.height(text, width))
        text = f"{' '.join(words[:kept])}…"
    return text
