"""A character's sheet, laid out to be read: their stats, their traits and their moves."""

from collections.abc import Sequence

from companion.engine.controls import Toggle
from companion.engine.game import Game
from companion.engine.layering import values_before_scene
from companion.engine.moves import Move
from companion.gameplay.editing.sheets import SheetForm
from companion.gameplay.table import Table
from companion.gui.panel.entries import typed_text
from companion.gui.theme import Theme
from companion.gui.widgets.drawing import Drawing, StyledText
from companion.storage.characters import Character
from companion.words import joined

# Sizes of text.
_CHARACTER_NAME = 17
_HEADING = 12
_MOVE_NAME = 14


def sheet_paragraphs(character: Character, game: Game, table: Table) -> list[StyledText]:
    """Return the headings and paragraphs of a character's sheet in one game."""
    house_rules = table.house_rules(game.id)
    form = SheetForm(character, game, house_rules)
    paragraphs = [StyledText(character.name, _CHARACTER_NAME, bold=True), *_stat_paragraphs(form)]
    if character.traits:
        paragraphs += [
            StyledText(text="Traits", size=_HEADING, colour="muted", bold=True),
            *map(StyledText, character.traits),
        ]
    if form.moves:
        paragraphs.append(StyledText(text=game.moves_title, size=_HEADING, colour="muted", bold=True))
    for move in form.moves:
        numbers = ""  # What the move rolls with, as a line to go beside its name.
        if not move.no_roll:
            values = values_before_scene(game, house_rules, character.stats_in(game.id), move, typed={}).values
            numbers = game.character_rules.numbers_in_short(values)
        paragraphs += _move_paragraphs(move, form, numbers)
    has_only_the_name = len(paragraphs) == 1
    if has_only_the_name:
        paragraphs.append(StyledText(f"There is nothing on this sheet in {game.title} yet.", colour="muted"))
    return paragraphs


def sheet_drawing(theme: Theme, paragraphs: Sequence[StyledText], width: int) -> Drawing:
    """Return a drawing of a sheet's texts, one under another."""
    drawing = Drawing(theme)
    for paragraph in paragraphs:
        space_above = drawing.px(2)
        if paragraph.bold:  # It starts a section or a move.
            space_above = drawing.px(9)
        drawing.bottom = drawing.add_paragraph(paragraph, 0, drawing.bottom + space_above, width)
    return drawing


def _stat_paragraphs(form: SheetForm) -> list[StyledText]:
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
    return [StyledText(text="Stats", size=_HEADING, colour="muted", bold=True), StyledText("; ".join(words))]


def _move_paragraphs(move: Move, form: SheetForm, numbers: str) -> list[StyledText]:
    """Return a move's name with its ``numbers``, its cost and keywords, each outcome's text, and its own text."""
    paragraphs = [StyledText(joined("  ", move.name, numbers), _MOVE_NAME, bold=True)]
    paragraphs.append(StyledText(joined(" · ", move.cost_words, form.keywords_text(move)), colour="muted"))
    if move.outcome_texts:
        for outcome in form.outcomes(move):
            if move.outcome_texts.get(outcome.id):
                paragraphs.append(StyledText(f"{outcome.label}: {move.outcome_texts[outcome.id]}"))
    paragraphs.append(StyledText(move.text, colour="muted"))
    return [paragraph for paragraph in paragraphs if paragraph.text]
