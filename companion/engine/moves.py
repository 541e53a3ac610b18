"""A move: a roll that a character has saved."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

# Whom a move is for, if not the other side.
Aim = Literal["", "allies", "self"]
ALLIES: Aim = "allies"
SELF: Aim = "self"


class Move(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """A saved roll. This is a stored format.

    An id is 0 until the move is stored, and is never used twice in a campaign. A game's standard moves, which any
    sheet has, have ids below 0.
    """

    id: int = 0
    name: str
    system: str  # The id of its game.
    setup: dict[str, Any] = {}  # The move's own values.
    uses: tuple[str, ...] = ()  # Stats, of which the roll adds the best.
    keywords: tuple[str, ...] = ()
    effects: dict[str, str] = {}  # What each outcome does, by the outcome's id.
    most_targets: int = 0  # How many creatures it is meant for; 0 if that is not said.
    aimed_at: Aim = ""  # Empty if it is for enemies, or for anyone.
    escapes: str = ""  # The condition that the move can free its roller from.
    cost: str = ""
    text: str = ""  # Whatever else there is to know.
    imported: bool = False  # It came from a hero's file, and the next import renews it.

    @property
    def standard(self) -> bool:
        """Whether the game gives this move to every sheet, so that it is not stored."""
        return self.id < 0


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
    if move is None:
        return None
    return move.id


def uses_of(move: Move | None) -> tuple[str, ...]:
    """Return the stats that a move can add to its roll. With no move, there are none."""
    if move is None:
        return ()
    return move.uses
