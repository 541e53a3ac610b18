"""A move: a roll that a character has saved."""

from typing import Any

from msgspec import Struct


class Move(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """A saved roll. This is a stored format.

    An id is 0 until the move is stored, and is never used twice in a campaign. A game's standard moves, which any
    sheet has, have ids below 0.
    """

    id: int = 0
    name: str
    system: str
    setup: dict[str, Any] = {}  # The move's own values.
    uses: tuple[str, ...] = ()  # Stats, of which the roll adds the best.
    keywords: tuple[str, ...] = ()
    effects: dict[str, str] = {}  # What each outcome does, by the outcome's id.
    most_targets: int = 0  # How many creatures it is meant for; 0 if that is not said.
    escapes: str = ""  # The condition that the move can free its roller from.
    cost: str = ""
    text: str = ""  # Whatever else there is to know.
    imported: bool = False  # It came from a hero's file, and the next import renews it.

    @property
    def standard(self) -> bool:
        return self.id < 0
