"""A roll described by reference: who, what, against whom, and how. It holds ids, never copies of a sheet or a move."""

from typing import Any

from msgspec import Struct

from companion.storage.characters import GM_ID


class Target(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One target of a roll, by id. This is a stored format.

    ``move`` is the move that they roll back with in a contest. ``overrides`` are the changes for this roll that apply
    to them alone, such as an edge.

    With no ``character`` it is a stand-in, who has only a ``name`` and ``values``: someone whom a move lists, and who
    is not at the table.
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

    system: str  # The game's id.
    character: int = GM_ID
    move: int | None = None
    typed: dict[str, Any] = {}  # The values that stand in for a move when there is none.
    scene: dict[str, Any] = {}  # The scene's values, such as the difficulty.
    targets: tuple[Target, ...] = ()
    overrides: dict[str, Any] = {}  # For this roll only. A number is added; anything else replaces the value.
    fixed: dict[str, Any] = {}  # Public flags, as from the command line, exactly as given.
    # Whether ``fixed`` is the entire setup, copied from a stored roll. Conditions and circumstances then add nothing.
    whole: bool = False
    title: str = ""  # When the GM calls on a player for a move that they do not have, that move's name.
    secret: bool = False
    # An opponent with no answer chosen uses their move of the same name. The command line's use their first move.
    namesake_answers: bool = False
