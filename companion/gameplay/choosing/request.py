"""A roll described by reference: who, what, against whom, and how. It holds ids, never copies of a sheet or a move."""

from typing import Any

from msgspec import Struct

from companion.storage.characters import GM_ID


class Target(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A character, the ``move`` that they answer with, and their ``overrides`` for this roll. This is a stored format.

    With no character it is a stand-in, who has only a ``name`` and ``values``: someone whom a move lists, and who is
    not at the table.
    """

    character: int | None = None
    move: int | None = None
    overrides: dict[str, Any] = {}
    name: str = ""
    values: dict[str, Any] = {}

    @property
    def key(self) -> str:
        """What tells it apart from the other targets."""
        if self.character is None:
            return f"name {self.name}"
        return f"id {self.character}"


class RollRequest(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Everything that was chosen for a roll. This is a stored format."""

    system: str
    character: int = GM_ID
    move: int | None = None
    typed: dict[str, Any] = {}  # The values that stand in for a move when there is none.
    scene: dict[str, Any] = {}
    targets: tuple[Target, ...] = ()
    overrides: dict[str, Any] = {}  # For this roll only. A number is added; anything else replaces the value.
    fixed: dict[str, Any] = {}  # Public flags, as from the command line, exactly as given.
    whole: bool = False  # The flags are a whole setup, to which conditions and circumstances add nothing.
    title: str = ""  # In a call, the name of a move that its player does not have.
    secret: bool = False
