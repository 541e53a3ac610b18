"""Small things that several drawings share: a hero's coloured initial, and chips."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF

from companion.gui.widgets.drawing import CENTRE, Drawing, StyledText

_CHIP_PADDING = 7
_BETWEEN_CHIPS = 3
_INITIAL_TEXT_SIZE = 12  # Of the letter on a hero's badge.


def badge_size(drawing: Drawing) -> int:
    """Return the diameter of the disc that holds a hero's initial, which is a little more than a line of small text."""
    return round(drawing.line_height(_INITIAL_TEXT_SIZE) * 1.4)


def add_badge(drawing: Drawing, name: str, colour: int, left: float, middle: float) -> float:
    """Add a hero's initial on a coloured disc, and return the disc's right edge.

    ``colour`` is the number of one of the theme's hero colours, and ``middle`` is the y of the disc's centre.
    """
    size = badge_size(drawing)
    disc = QRectF(left, middle - size / 2, size, size)
    drawing.add_box(disc, f"hero{colour}", radius=size / 2)
    letters_and_digits = (letter for letter in name if letter.isalnum())
    initial = next(letters_and_digits, name[0])  # A name may be all symbols.
    capital = initial.upper()[0]  # Some capitals are two letters: "ß" gives "SS".
    drawing.add_text_in(disc, capital, "on_accent", CENTRE, size=_INITIAL_TEXT_SIZE, bold=True)
    return disc.right()


def add_chips(drawing: Drawing, chips: Iterable[StyledText], fill: str, area: QRectF) -> list[QRectF]:
    """Add rounded labels from the top left of an area, on as many lines as they take. Returns where each one is."""
    padding = drawing.px(_CHIP_PADDING)
    gap = drawing.px(_BETWEEN_CHIPS)
    places: list[QRectF] = []
    left = area.left()
    top = area.top()
    for chip in chips:
        width = min(area.width(), drawing.width_of(chip) + 2 * padding)
        needs_new_line = bool(places) and left + width > area.right()
        if needs_new_line:
            left = area.left()
            top = max(place.bottom() for place in places) + gap
        text_height = drawing.text_height(chip.text, width - 2 * padding, chip.size, chip.bold)
        place = QRectF(left, top, width, text_height + 2)  # With a pixel above the text, and one below.
        if not drawing.is_hiding_text:  # While a result is held back, a chip takes its room but is not seen.
            drawing.add_box(place, fill, radius=drawing.line_height(chip.size) / 2 + 1)
        drawing.add_text_in(
            place.adjusted(padding, 0, -padding, 0), chip.text, chip.colour, CENTRE, chip.size, chip.bold
        )
        places.append(place)
        left += width + gap
    return places
