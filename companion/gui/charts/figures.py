"""What stands under the bars: each outcome's effect, tiles of further figures, and remarks."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRectF

from companion.engine.situation import Wording
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import CENTRE, TEXT_SIZE, Drawing, StyledText

_GAP = 5
_TILE_PADDING = 10
_VALUE_SIZE = 17
_NAME_SIZE = 12
_DAMAGE_SIZE = 15
_MOST_EFFECT_LINES = 3

# In pixels.
_COLUMN_MARGIN = 4
_ABOVE_VALUE = 3
_BELOW_NAME = 4
_TILE_RADIUS = 6
_SPARE_HEIGHT = 2  # Measured text can be a little taller than its lines.


class _Tile(Struct, frozen=True):
    name: str
    value: str
    least_width: int


def effects_drawing(theme: Theme, width: int, wordings: Sequence[Wording]) -> Drawing:
    """Draw what each outcome does, in a column under its bar: the damage in bold, and the rest below it."""
    drawing = Drawing(theme)
    column_width = width / max(1, len(wordings))
    room = column_width - drawing.px(2 * _COLUMN_MARGIN)
    for place, wording in enumerate(wordings):
        left = place * column_width + drawing.px(_COLUMN_MARGIN)
        damage_bottom = drawing.add_paragraph(
            StyledText(wording.damage, _DAMAGE_SIZE, bold=True), left, 0, room, CENTRE
        )
        rest = shortened_to_lines(drawing, wording.rest, room, _MOST_EFFECT_LINES)
        rest_bottom = drawing.add_paragraph(StyledText(rest), left, damage_bottom, room, CENTRE)
        drawing.bottom = max(drawing.bottom, rest_bottom)
    return drawing


def remarks_drawing(theme: Theme, width: int, remarks: Sequence[StyledText], effect: str) -> Drawing:
    """Draw a move's ``effect``, cut short if it is long, and then each remark in full."""
    drawing = Drawing(theme)
    short_effect = StyledText(shortened_to_lines(drawing, effect, width, _MOST_EFFECT_LINES))
    for writing in (short_effect, *remarks):
        drawing.bottom = drawing.add_paragraph(writing, 0, drawing.bottom, width, CENTRE)
    return drawing


def tiles_drawing(theme: Theme, width: int, figures: Sequence[tuple[str, str]]) -> Drawing:
    """Draw a tile for each figure, which is a name and a value. Tiles share a line as far as their words allow.

    The drawing's ``named_areas`` has each tile's area, by its name.
    """
    drawing = Drawing(theme)
    gap = drawing.px(_GAP)
    top = 0.0
    for line in _lines_of_tiles(drawing, figures, width, gap):
        width_used = sum(tile.least_width for tile in line) + gap * (len(line) - 1)
        spare_per_tile = (width - width_used) / len(line)
        left = 0.0
        for tile in line:
            tile_width = tile.least_width + spare_per_tile
            drawing.bottom = _add_tile(drawing, tile, left, top, tile_width)
            left += tile_width + gap
        top = drawing.bottom + gap
    return drawing


def _add_tile(drawing: Drawing, tile: _Tile, left: float, top: float, width: float) -> float:
    """Add one tile, with its value above its name, and return where it ends."""
    value = StyledText(tile.value, _VALUE_SIZE, bold=True)
    name = StyledText(text=tile.name, size=_NAME_SIZE, colour="muted")
    value_bottom = drawing.add_paragraph(value, left, top + _ABOVE_VALUE, width, CENTRE)
    bottom = drawing.add_paragraph(name, left, value_bottom, width, CENTRE) + _BELOW_NAME
    drawing.named_areas[tile.name] = QRectF(left, top, width, bottom - top)
    drawing.add_box(drawing.named_areas[tile.name], "raised", radius=drawing.px(_TILE_RADIUS))
    return bottom


def _lines_of_tiles(drawing: Drawing, figures: Sequence[tuple[str, str]], width: int, gap: int) -> list[list[_Tile]]:
    """Measure a tile for each figure, and group them in order into lines that fit the width."""
    lines: list[list[_Tile]] = []
    room_on_line = 0  # So that the first tile starts a line.
    for name, value in figures:
        text_width = max(drawing.text_width(name, _NAME_SIZE), drawing.text_width(value, _VALUE_SIZE, bold=True))
        least_width = min(width, text_width + drawing.px(_TILE_PADDING))
        if least_width > room_on_line:
            lines.append([])
            room_on_line = width
        lines[-1].append(_Tile(name, value, least_width))
        room_on_line -= least_width + gap
    return lines


def shortened_to_lines(drawing: Drawing, text: str, width: float, most_lines: int) -> str:
    """Return text that wraps to at most ``most_lines``. If need be, its last words are replaced by "…"."""
    most_height = most_lines * drawing.line_height(TEXT_SIZE) + _SPARE_HEIGHT
    words = text.split()
    words_kept = len(words)
    while words_kept > 1 and drawing.text_height(text, width) > most_height:
        # Cut in proportion to the excess, so that a long text is not measured again for every word.
        height_aimed_at = (most_lines + 1) * drawing.line_height(TEXT_SIZE)  # A line over, so as not to cut too much.
        words_likely_to_fit = words_kept * height_aimed_at // drawing.text_height(text, width)
        words_kept = min(words_likely_to_fit, words_kept - 1)  # At least one word goes each time.
        text = f"{' '.join(words[:words_kept])}…"
    return text
