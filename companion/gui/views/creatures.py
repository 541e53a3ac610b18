"""Draws how a character stands: their name, health and conditions. The roster and the player display share it."""

from msgspec import Struct
from PySide6.QtCore import QRectF

from companion.gameplay.fight.creature_view import CreatureView, HealthBar
from companion.gui.widgets.badges import add_badge, add_chips, badge_size
from companion.gui.widgets.drawing import Drawing, StyledText

_BAR_HEIGHT = 5
_BETWEEN_SEGMENTS = 2


class CreatureAreas(Struct, frozen=True):
    """Where a character was drawn: the ``bar`` of health, which is empty if they have none, and where it all ends."""

    bar: QRectF
    name_bottom: float
    bottom: float


def add_creature(drawing: Drawing, creature: CreatureView, area: QRectF, name_size: int) -> CreatureAreas:
    """Add a character from the top left of an area. A long name wraps, and whoever is down is dimmed."""
    left = area.left()
    if creature.colour is not None:  # Only a hero has a colour, and with it a badge.
        left += badge_size(drawing) + drawing.px(7)
    name_bottom, crowded_out = _add_name_line(drawing, creature, area, left, name_size)
    bottom = name_bottom
    bar = QRectF()
    if creature.bar:
        bar = QRectF(left, bottom + drawing.px(2), area.right() - left, drawing.px(_BAR_HEIGHT))
        _add_bar(drawing, creature.bar, bar)
        bottom = bar.bottom()
    if creature.colour is not None:
        add_badge(drawing, creature.name, creature.colour, area.left(), middle=(area.top() + bottom) / 2)

    # Under those go the conditions and remarks, as chips, with any figure that had no room beside the name.
    chips = [StyledText(words, size=12) for words in (*creature.status_words, *crowded_out, *creature.remarks)]
    if chips:
        room_for_chips = QRectF(left, bottom + drawing.px(3), area.right() - left, 0)
        chip_areas = add_chips(drawing, chips, "line", room_for_chips)
        bottom = chip_areas[-1].bottom()
    return CreatureAreas(bar, name_bottom, bottom)


def _add_name_line(
    drawing: Drawing, creature: CreatureView, area: QRectF, left: float, name_size: int
) -> tuple[float, list[str]]:
    """Add a character's name from ``left``, and at the right their figure, such as "5 of 8" or "Level 2".

    Returns where the line ends, and any text that had no room on it. The name has first claim on the room.
    """
    ink = "text"
    if creature.down:
        ink = "muted"
    name_ink = ink
    turn_is_over = creature.acted and not creature.has_turn
    if turn_is_over:  # This dims the name, but not the health beside it.
        name_ink = "muted"
    name = StyledText(text=creature.name, size=name_size, colour=name_ink)

    # The mark is an arrow for whoever has the turn, or a tick for those who have acted.
    if creature.in_fight or creature.turn_symbol:  # Everyone keeps room for a mark, so that getting one moves no row.
        room_for_mark = drawing.width_of(StyledText("→", name_size)) + drawing.px(3)
        drawing.add_paragraph(StyledText(creature.turn_symbol, name_size, name.colour), left, area.top(), room_for_mark)
        left += room_for_mark
    if creature.bar is None:  # The figure is not their health, so it is not worth making the name wrap.
        figure = StyledText(creature.beside_name, size=13, colour="muted")
        least_for_name = drawing.width_of(name)
    else:
        figure = StyledText(text=creature.beside_name, size=name_size, colour=ink, bold=True)
        least_for_name = drawing.longest_word_width([name.text], name_size, name.bold)

    # The figure stays on the line only if that leaves the name the least that it needs.
    name_width = area.right() - left - drawing.width_of(figure) - drawing.px(4)
    crowded_out = []
    if figure.text and least_for_name > name_width:
        crowded_out.append(figure.text)
        figure = StyledText("")
        name_width = area.right() - left

    bottom = drawing.add_paragraph(name, left, area.top(), name_width)
    drawing.add_text_ending_at(figure, area.right(), middle=(area.top() + bottom) / 2)
    return bottom, crowded_out


def part_of_bar(bar: QRectF, health: HealthBar, low: float, high: float) -> QRectF:
    """Return the stretch of a bar between two amounts of health. Any health beyond its ends is left out."""
    start = bar.width() * min(1, max(0, low / health.health_spanned))
    end = bar.width() * min(1, max(0, high / health.health_spanned))
    return QRectF(bar.left() + start, bar.top(), end - start, bar.height())


def _add_bar(drawing: Drawing, health: HealthBar, bar: QRectF) -> None:
    """Add a bar's empty track, and over it the health that is left. A squad's bar has a segment for each minion."""
    colour = "health"
    if health.is_low:
        colour = "bad"
    filled = part_of_bar(bar, health, 0, health.now)
    segment_width = bar.width() / health.segments
    gap = 0
    if health.segments > 1:
        gap = drawing.px(_BETWEEN_SEGMENTS)
    for place in range(health.segments):
        segment = QRectF(bar.left() + place * segment_width, bar.top(), segment_width - gap, bar.height())
        drawing.add_box(segment, "line", radius=bar.height() / 2)
        if segment.intersects(filled):
            drawing.add_box(segment.intersected(filled), colour, radius=bar.height() / 2)
    if health.temporary:  # Temporary health carries on from where the rest ends, in another colour.
        start = max(0, health.now)
        temporary = part_of_bar(bar, health, start, start + health.temporary)
        drawing.add_box(temporary, "mixed", radius=bar.height() / 2)
