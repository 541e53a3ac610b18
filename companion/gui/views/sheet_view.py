"""The chosen character's sheet, laid out to be read: their stats, their traits and their moves."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from companion.engine.controls import Toggle
from companion.engine.moves import Move
from companion.gameplay.editing.sheets import SheetForm
from companion.gui.context import Context
from companion.gui.panel.entries import typed_text
from companion.gui.widgets.drawing import Drawing, Writing
from companion.gui.widgets.drawing_view import ScrollingDrawing
from companion.words import joined

_HEADING = 12
_MOVE_NAME = 14


class SheetView(ScrollingDrawing):
    def __init__(self, context: Context) -> None:
        super().__init__(context.theme, "Sheet to read")
        self._context = context
        self._drawn_from: object = None
        context.selection.changed.connect(self._refresh)
        context.theme.changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._refresh()

    def _refresh(self) -> None:
        """Draw the chosen character's sheet, unless it is out of view or nothing has changed."""
        selection = self._context.selection.now
        game = selection.game
        drawn_from = (selection.character, game, self.size(), self.theme.name, self.theme.scale)
        if not self.isVisible() or drawn_from == self._drawn_from:
            return
        self._drawn_from = drawn_from
        form = SheetForm(selection.character, game, selection.table.house_rules(game.id))
        writings = [Writing(selection.character.name, 17, bold=True), *_stat_writings(form)]
        if selection.character.traits:
            writings += [Writing("Traits", _HEADING, "muted", bold=True), *map(Writing, selection.character.traits)]
        if form.moves:
            writings.append(Writing(game.moves_title, _HEADING, "muted", bold=True))
        for move in form.moves:
            writings += _move_writings(move, form, game.character_rules.move_line(selection.values_of(move)))
        has_only_the_name = len(writings) == 1
        if has_only_the_name:
            writings.append(Writing(f"There is nothing on this sheet in {game.title} yet.", colour="muted"))
        self.fill(partial(self._drawing, writings))
        self.view.setAccessibleDescription(". ".join(writing.text for writing in writings))

    def _drawing(self, writings: list[Writing], width: int) -> Drawing:
        """Return a drawing of the texts, one under another."""
        drawing = Drawing(self.theme)
        for writing in writings:
            space_above = drawing.px(2)
            if writing.bold:  # It starts a section or a move.
                space_above = drawing.px(9)
            drawing.bottom = drawing.paragraph(writing, 0, drawing.bottom + space_above, width)
        return drawing


def _stat_writings(form: SheetForm) -> list[Writing]:
    """Return a heading and a line with every stat and counter that has a value; or nothing, if none has."""
    words = []
    for control, value in [*form.stat_fields(), *form.counter_fields()]:
        if isinstance(control, Toggle):
            if value:
                words.append(control.label)
        elif value is not None:
            words.append(f"{control.label}\N{NO-BREAK SPACE}{typed_text(control, value)}")
    if not words:
        return []
    return [Writing("Stats", _HEADING, "muted", bold=True), Writing("; ".join(words))]


def _move_writings(move: Move, form: SheetForm, numbers: str) -> list[Writing]:
    """Return a move's name with its ``numbers``, its cost and keywords, each outcome's text, and its own text."""
    writings = [Writing(joined("  ", move.name, numbers), _MOVE_NAME, bold=True)]
    writings.append(Writing(joined(" · ", move.cost, form.keywords_text(move)), colour="muted"))
    if move.effects:
        for outcome in form.outcomes(move):
            if move.effects.get(outcome.id):
                writings.append(Writing(f"{outcome.label}: {move.effects[outcome.id]}"))
    writings.append(Writing(move.text, colour="muted"))
    return [writing for writing in writings if writing.text]
