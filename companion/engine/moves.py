"""A move: a roll that a character has saved."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

# Whom a move is for, if not the other side.
Aim = Literal["", "allies", "self"]
ALLIES: Aim = "allies"
SELF: Aim = "self"
# The part of a turn that a move takes.
Action = Literal["main", "maneuver", "triggered", "villain", "none"]
MAIN_ACTION: Action = "main"


_EFFECT_HEADING = re.compile(r"\b(?:Effect|Special|Strained|Spend [\w +]{1,24}|\d+\+? Malice):")
_BEFORE_A_HEADING = re.compile(rf" (?=Trigger:|{_EFFECT_HEADING.pattern})")


class Move(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    gc=False,
    rename={"outcome_texts": "effects", "stats_to_add": "uses", "escaped_condition": "escapes"},
):
    """A saved roll. This is a stored format.

    An id is 0 until the move is stored, and is never used twice in a campaign. A game's standard moves, which any
    sheet has, have ids below 0.
    """

    id: int = 0
    name: str
    system: str  # The id of its game.
    setup: dict[str, Any] = {}  # The move's own values.
    stats_to_add: tuple[str, ...] = ()  # Stats, of which the roll adds the best.
    keywords: tuple[str, ...] = ()
    outcome_texts: dict[str, str] = {}  # What each outcome does, by the outcome's id.
    most_targets: int = 0  # How many creatures it is meant for; 0 if that is not said.
    aimed_at: Aim = ""  # Empty if it is for enemies, or for anyone.
    escaped_condition: str = ""  # The condition that the move can free its roller from.
    action: Action = MAIN_ACTION
    no_roll: bool = False  # It is simply used, and does what its ``text`` says.
    spends: dict[str, int] = {}  # What using it takes from each counter, by the counter's name.
    cost: str = ""  # Its cost in words, where ``spends`` does not say it all.
    # Other sets of outcome texts that the table can choose between, as with two kits, by the name of the choice.
    effect_choices: dict[str, dict[str, str]] = {}
    text: str = ""  # Whatever else there is to know.
    imported: bool = False  # It came from a hero's file, and the next import renews it.

    @property
    def is_standard(self) -> bool:
        """Whether the game gives this move to every sheet, so that it is not stored."""
        return self.id < 0

    @property
    def cost_words(self) -> str:
        """What the move costs, such as "3 Fury". It is empty if the move is free."""
        if self.cost:
            return self.cost
        return ", ".join(f"{amount} {counter}" for counter, amount in self.spends.items())

    @property
    def has_limited_action(self) -> bool:
        """Whether its kind of action can be used only so often in a fight."""
        return self.action in ("triggered", "villain")

    @property
    def effect_choice_name(self) -> str:
        """The name of the entry in ``effect_choices`` that matches the move's outcome texts, or "" if none does."""
        for name, effects in self.effect_choices.items():
            if effects == self.outcome_texts:
                return name
        return ""

    def with_effects_chosen(self, choice: str) -> "Move":
        """Return the move with one of its ``effect_choices`` in force. It is unchanged if it has none of that name."""
        return replace(self, outcome_texts=self.effect_choices.get(choice, self.outcome_texts))

    @property
    def effect_text(self) -> str:
        """The part of the move's text that is not about its outcomes, from its first heading such as "Effect:" on."""
        if heading := _EFFECT_HEADING.search(self.text):
            return self.text[heading.start() :]
        return ""


def place_in_list(move: Move) -> int:
    """Return a key that sorts moves: a game's plain tests and saves, then saved moves, then its standard abilities."""
    # Unlike an ability, its outcomes have no texts.
    is_plain_test_or_save = move.is_standard and not move.outcome_texts
    if is_plain_test_or_save:
        return 0
    is_saved_move = not move.is_standard
    if is_saved_move:
        return 1
    return 2


def move_with_id(moves: Iterable[Move], move_id: int | None) -> Move | None:
    for move in moves:
        if move.id == move_id:
            return move
    return None


def move_called(moves: Iterable[Move], name: str) -> Move | None:
    """Return the first move with that name, in any letter case."""
    for move in moves:
        if move.name.casefold() == name.casefold():
            return move
    return None


def id_of(move: Move | None) -> int | None:
    """Return a move's id, or None for a roll that has no move."""
    if move is None:
        return None
    return move.id


def stats_to_add_of(move: Move | None) -> tuple[str, ...]:
    """Return the stats that a move can add to its roll. With no move, there are none."""
    if move is None:
        return ()
    return move.stats_to_add


def in_lines(move_text: str) -> str:
    """Return a move's text with a new line for each heading, such as "Effect:", and for each item of a list."""
    in_paragraphs = _BEFORE_A_HEADING.sub("\n\n", move_text.strip())
    return in_paragraphs.replace(" * ", "\n• ")  # An asterisk is Markdown's mark for an item.
