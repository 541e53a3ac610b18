"""The left of the player display: the heroes with their health, and the foes as anyone could see them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from companion.gameplay.fight.creature_view import CreatureView
from companion.gui.theme import Theme
from companion.gui.views.creatures import add_creature
from companion.gui.widgets.drawing import RIGHT, Drawing, StyledText, first_that_fits
from companion.gui.widgets.drawing_view import ScrollingDrawing
from companion.words import joined

_MARGIN = 5
_NAME_SIZES_AND_PADDINGS = ((16, 5), (15, 3), (13, 2))


class PartyView(ScrollingDrawing):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Who is at the table")
        self._creatures: Sequence[CreatureView] = ()
        self._rolling_id: int | None = None
        self._counters = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        theme.changed.connect(self._draw)

    def show_party(self, creatures: Sequence[CreatureView], rolling_id: int | None, counters: str) -> None:
        """Show everyone, with a box around the hero who is about to roll, and above them the party's ``counters``."""
        if (creatures, rolling_id, counters) != (self._creatures, self._rolling_id, self._counters):
            self._creatures = creatures
            self._rolling_id = rolling_id
            self._counters = counters
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def _draw(self) -> None:
        """Show the roomiest drawing that fits the height, and describe it for a screen reader."""
        self.show_drawing_for_width(lambda width: first_that_fits(self._drawings(width), self.height()))
        self.canvas.setAccessibleDescription(". ".join(map(_name_and_state, self._creatures)))

    def _drawings(self, width: int) -> Iterator[Drawing]:
        """Yield ever more compact drawings. The heroes keep their bars for as long as they can."""
        heroes = [creature for creature in self._creatures if not creature.foe]
        foes = [creature for creature in self._creatures if creature.foe]
        heroes_without_remarks = [_without_remarks(hero) for hero in heroes]  # Such as "2 re-rolls".
        for shown_heroes in (heroes, heroes_without_remarks):
            for name_size, padding in _NAME_SIZES_AND_PADDINGS:
                drawing = self._counters_and_heroes(shown_heroes, width, name_size, padding)
                _add_lines(drawing, foes, width)
                yield drawing
        drawing = self._counters_and_heroes(heroes_without_remarks, width, name_size=13, padding=2)
        _add_as_one_paragraph(drawing, foes, width)
        yield drawing
        # As a last resort, the heroes too are only lines of text.
        drawing = self._counters_and_heroes((), width, name_size=13, padding=2)
        _add_lines(drawing, heroes_without_remarks, width)
        _add_as_one_paragraph(drawing, foes, width)
        yield drawing

    def _counters_and_heroes(self, heroes: Sequence[CreatureView], width: int, name_size: int, padding: int) -> Drawing:
        """Start a drawing with the party's counters, and under them each of these heroes with their bar of health."""
        drawing = Drawing(self.theme)
        margin = drawing.px(_MARGIN)
        counters = StyledText(self._counters, colour="muted")
        drawing.bottom = drawing.add_paragraph(counters, left=0, top=0, width=width - margin, side=RIGHT)
        for hero in heroes:
            top = drawing.bottom
            first_box_of_hero = len(drawing.boxes)  # The index that the first of this hero's boxes will have.
            area = QRectF(margin, top + drawing.px(padding), width - 2 * margin, 0)
            drawing.bottom = add_creature(drawing, hero, area, name_size).bottom + drawing.px(padding + 1)
            if hero.id == self._rolling_id:
                highlight = QRectF(0, top, width, drawing.bottom - top)
                drawing.add_box(highlight, "raised", radius=drawing.px(5), behind=first_box_of_hero)
        return drawing


def _without_remarks(hero: CreatureView) -> CreatureView:
    """Return a hero with nothing under their bar but their conditions. One who has no bar is left as they are."""
    if hero.bar:
        return replace(hero, remarks=())  # Their counters are among the remarks, as in "2 re-rolls".
    return hero


def _add_lines(drawing: Drawing, creatures: Sequence[CreatureView], width: int) -> None:
    """Add a line for each creature, with their state beside their name; or under it, if both do not fit."""
    _add_divider(drawing, creatures, width)
    left = margin = drawing.px(_MARGIN)
    room = width - 2 * margin
    gap = drawing.px(6)
    for creature in creatures:
        name = StyledText(creature.name_with_turn_symbol)
        if creature.down:
            name = StyledText(creature.name_with_turn_symbol, colour="muted")
        state = StyledText(_state_text(creature), colour="muted")
        name_top = drawing.bottom
        name_bottom = drawing.add_paragraph(name, left, name_top, room)
        width_side_by_side = drawing.width_of(name) + gap + drawing.width_of(state)
        state_top = name_top
        if width_side_by_side > room:
            state_top = name_bottom
        state_bottom = drawing.add_paragraph(state, left, state_top, room, RIGHT)
        drawing.bottom = max(name_bottom, state_bottom)


def _add_as_one_paragraph(drawing: Drawing, creatures: Sequence[CreatureView], width: int) -> None:
    """Add all the creatures and their states as running text, which takes the least room."""
    _add_divider(drawing, creatures, width)
    margin = drawing.px(_MARGIN)
    text = " · ".join(map(_name_and_state, creatures))
    drawing.bottom = drawing.add_paragraph(StyledText(text), left=margin, top=drawing.bottom, width=width - 2 * margin)


def _add_divider(drawing: Drawing, creatures: Sequence[CreatureView], width: int) -> None:
    """Draw a line above the creatures that are about to be added, unless there are none or nothing is above them."""
    if creatures and drawing.bottom:
        drawing.add_box(QRectF(0, drawing.bottom + drawing.px(2), width, 1), "line", radius=0)
        drawing.bottom += drawing.px(5)


def _state_text(creature: CreatureView) -> str:
    """Return how a creature stands, such as "5 of 8, bleeding, 2 re-rolls"."""
    return joined(", ", creature.beside_name, *creature.status_words, *creature.remarks)


def _name_and_state(creature: CreatureView) -> str:
    """Return a creature on one line, such as "→ Korva: 24, bleeding"."""
    return joined(": ", creature.name_with_turn_symbol, _state_text(creature))
