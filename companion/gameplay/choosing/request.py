"""A roll described by reference: who, what, against whom, and how. It holds ids, never copies of a sheet or a move."""

from typing import Any

from msgspec import Struct

from companion.storage.characters import GM_ID


class Target(
    Struct, frozen=True, omit_defaults=True, kw_only=True, rename={"character_id": "character", "answer_id": "move"}
):
    """One target of a roll, by id. This is a stored format.

    ``answer_id`` is the move that they roll back with in a contest. ``overrides`` are the changes for this roll that
    apply to them alone, such as an edge.

    With no ``character_id`` it is a stand-in, who has only a ``name`` and ``values``: someone whom a move lists, and
    who is not at the table.
    """

    character_id: int | None = None
    answer_id: int | None = None
    overrides: dict[str, Any] = {}
    name: str = ""
    values: dict[str, Any] = {}

    @property
    def key(self) -> str:
        """What tells it apart from the other targets."""
        if self.character_id is None:
            return f"name {self.name}"
        return f"id {self.character_id}"


class RollRequest(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={
        "character_id": "character",
        "move_id": "move",
        "custom_values": "typed",
        "scene_values": "scene",
        "flags": "fixed",
        "flags_are_whole_setup": "whole",
        "missing_move_name": "title",
        "answers_with_same_name": "namesake_answers",
    },
):
    """Everything that was chosen for a roll. This is a stored format."""

    system: str  # The game's id.
    character_id: int = GM_ID
    move_id: int | None = None
    custom_values: dict[str, Any] = {}  # The values that stand in for a move when there is none.
    scene_values: dict[str, Any] = {}  # The scene's values, such as the difficulty.
    targets: tuple[Target, ...] = ()
    overrides: dict[str, Any] = {}  # For this roll only. A number is added; anything else replaces the value.
    flags: dict[str, Any] = {}  # Public flags, as from the command line, exactly as given.
    # Whether ``flags`` is the entire setup, copied from a stored roll. Conditions and circumstances then add nothing.
    flags_are_whole_setup: bool = False
    missing_move_name: str = ""  # When the GM calls on a player for a move that they do not have, that move's name.
    secret: bool = False
    # An opponent with no answer chosen uses their move of the same name. The command line's use their first move.
    answers_with_same_name: bool = False
