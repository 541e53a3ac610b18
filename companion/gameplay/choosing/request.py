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
    """This is a stored format.

    ``typed`` stands in for a move when there is none. Of the ``overrides``, a number is added to what lies below it,
    and anything else replaces that. ``fixed`` holds public flags, as from the command line, exactly as given.
    If they are a ``whole`` setup, conditions and circumstances add nothing to them.
    """

    system: str
    character: int = GM_ID
    move: int | None = None
    typed: dict[str, Any] = {}
    scene: dict[str, Any] = {}
    targets: tuple[Target, ...] = ()
    overrides: dict[str, Any] = {}
    fixed: dict[str, Any] = {}
    whole: bool = False
    title: str = ""  # In a call, the name of a move that its player does not have.
    secret: bool = False
