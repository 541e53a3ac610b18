"""Draws how a character stands: their name, figure, bar of health and chips. The roster and the display share it."""

from msgspec import Struct
from PySide6.QtCore import QRectF

from companion.gameplay.fight.creature_view import CreatureView, HealthBar
from companion.gui.widgets.badges import add_badge, add_chips, badge_size
from companion.gui.widgets.drawing import Drawing, Writing

_BAR_HEIGHT = 5
_BETWEEN_SEGMENTS = 2


class CreatureAreas(Struct, frozen=True):
    """Where a character was drawn: the ``bar`` of health, which is empty if they have none, and where it all ends."""

    bar: QRectF
    name_bottom: float
    bottom: float


def add_creature(drawing: Drawing, creature: CreatureView, area: QRectF, name_size: int) -> CreatureAreas:
    """Add a character from the top left of an area. A long name wraps, and whoever is down is dimmed."""
    ink = "text"
    if creature.down:
        ink = "muted"
    left = area.left()
    if creature.colour is not None:
        left += badge_size(drawing) + drawing.px(7)
    figure = Writing(creature.figure, name_size, ink, bold=True)
    remarks = list(creature.remarks)
    if creature.bar is None:
        figure = Writing(creature.figure, 13, "muted")
    name_width = area.right() - left - drawing.width_of(figure) - drawing.px(4)
    least_for_name = drawing.longest_word_width([creature.name], name_size)
    if creature.bar is None:  # A figure such as "Level 2" is not worth making a name wrap.
        least_for_name = drawing.width(creature.name, name_size)
    if figure.text and least_for_name > name_width:
        remarks.insert(0, figure.text)  # The name has first claim on the line.
        figure = Writing("")
        name_width = area.right() - left

    name_bottom = drawing.paragraph(Writing(creature.name, name_size, ink), left, area.top(), name_width)
    drawing.put_before(figure, area.right(), middle=(area.top() + name_bottom) / 2)
    bottom = name_bottom
    bar = QRectF()
    if creature.bar:
        bar = QRectF(left, bottom + drawing.px(2), area.right() - left, drawing.px(_BAR_HEIGHT))
        _add_bar(drawing, creature.bar, bar)
        bottom = bar.bottom()
    if creature.colour is not None:
        add_badge(drawing, creature.name, creature.colour, area.left(), middle=(area.top() + bottom) / 2)
    chips = [Writing(words, 12) for words in (*creature.states, *remarks)]
    if chips:
        places = add_chips(drawing, chips, "line", QRectF(left, bottom + drawing.px(3), area.right() - left, 0))
        bottom = places[-1].bottom()
    return CreatureAreas(bar, name_bottom, bottom)


def part_of_bar(bar: QRectF, health: HealthBar, low: float, high: float) -> QRectF:
    """Return the stretch of a bar between two amounts of health. Any health beyond its ends is left out."""
    start, end = (bar.width() * min(1, max(0, amount / health.full)) for amount in (low, high))
    return QRectF(bar.left() + start, bar.top(), end - start, bar.height())


def _add_bar(drawing: Drawing, health: HealthBar, bar: QRectF) -> None:
    """Add the bar's track, and over it the health that is left, both in a segment for each minion."""
    colour = "health"
    if health.is_low:
        colour = "bad"
    filled = part_of_bar(bar, health, 0, health.now)
    pitch = bar.width() / health.segments
    gap = 0
    if health.segments > 1:
        gap = drawing.px(_BETWEEN_SEGMENTS)
    for place in range(health.segments):
        segment = QRectF(bar.left() + place * pitch, bar.top(), pitch - gap, bar.height())
        drawing.box(segment, "line", radius=bar.height() / 2)
        if segment.intersects(filled):
            drawing.box(segment.intersected(filled), colour, radius=bar.height() / 2)
