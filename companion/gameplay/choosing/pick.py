"""What one character has chosen to roll in one game, in the form in which it is stored."""

from typing import Any

from msgspec import Struct


class Pick(
    Struct,
    frozen=True,
    omit_defaults=True,
    kw_only=True,
    rename={"character_id": "character", "move_id": "move", "custom_values": "typed"},
):
    """The move that one character has selected in one game, with its changes. This is a stored format.

    ``custom_values`` has the numbers of the custom roll, which is made with no move, and ``overrides`` what is changed
    for this roll alone. ``last_of_kind`` has, for each kind of roll, the id of the move to go back to; None is the
    custom roll.
    """

    character_id: int
    system: str
    move_id: int | None = None
    custom_values: dict[str, Any] = {}
    overrides: dict[str, Any] = {}
    # Each target's own changes for this roll: by role, such as "target" or "opponent", and then by ``Target.key``.
    target_overrides: dict[str, dict[str, dict[str, Any]]] = {}
    last_of_kind: dict[str, int | None] = {}
