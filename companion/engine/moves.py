"""A move: a roll that a character has saved."""

from typing import Any

from msgspec import Struct


class Move(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """``setup`` holds values of its own; ``uses`` names stats, of which the roll adds the best.

    ``effects`` says what each outcome does, and ``text`` whatever else there is to know. One that is ``imported`` came
    from a hero's file, and is renewed from it. An id is 0 until the move is stored, and is never used twice in a
    campaign. A game's standard moves, which any sheet has, have ids below 0. This is a stored format.
    """

    id: int = 0
    name: str
    system: str
    setup: dict[str, Any] = {}
    uses: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    effects: dict[str, str] = {}
    most_targets: int = 0  # How many creatures it is meant for; 0 if that is not said.
    escapes: str = ""  # The condition that the move can free its roller from.
    cost: str = ""
    text: str = ""
    imported: bool = False

    @property
    def standard(self) -> bool:
        return self.id < 0
