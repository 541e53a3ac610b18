"""The scene: the difficulty and the targets, which last until they are changed, whoever rolls and whichever move."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Layer, Members, Setup
from companion.engine.game import Game
from companion.engine.layering import named_scene, overrides_giving
from companion.gameplay.choosing.request import Target
from companion.gameplay.table import Table

HEROES = "heroes"
FOES = "foes"
GROUP = "group"


class Montage(Struct, frozen=True, omit_defaults=True):
    """A montage that is under way. This is a stored format.

    It counts the tests that its ``heroes`` make ``after`` the roll with that id. Each turn ``by_hand`` is the id of the
    roll before it, the hero's id, and its result.
    """

    difficulty: str
    heroes: tuple[int, ...]
    after: int
    by_hand: tuple[tuple[int, int, str], ...] = ()


class Scene(Struct, frozen=True, omit_defaults=True):
    """One game's scene. This is a stored format.

    ``targets`` holds the heroes' choice, the foes' choice, and who is in a group. While it is hidden from players,
    ``secrets`` spans the ids of the rolls that it is hidden for.
    """

    values: dict[str, Any] = {}
    targets: dict[str, tuple[Target, ...]] = {}
    secrets: tuple[int, int] | None = None
    montage: Montage | None = None

    def with_targets(self, side: str, targets: tuple[Target, ...]) -> "Scene":
        """Return the scene with one side's targets replaced. A side that has none is not stored."""
        targets_by_side = self.targets | {side: targets}
        if not targets:
            del targets_by_side[side]
        return replace(self, targets=targets_by_side)


def scene_values(game: Game, values: Setup, setup: Setup) -> dict[str, Any]:
    """Return a scene's values once a move with this setup has been chosen. Its opponent replaces the one before."""
    named = {key: value for key, value in named_scene(game, setup).items() if not _is_list(game, key)}
    if names_opponent(game, setup):
        controls = game.all_controls
        values = {key: value for key, value in values.items() if key in controls and not controls[key].opposing}
    return {**values, **named}


def names_opponent(game: Game, setup: Setup) -> bool:
    return any(game.all_controls[key].opposing for key in named_scene(game, setup))


def listed_targets(table: Table, game: Game, setup: Setup) -> tuple[Target, ...]:
    """Return the members that a setup lists. Those who are at the table become references, and the rest stand-ins."""
    for key, members in game.accepted_values(setup).items():
        control = game.all_controls[key]
        if isinstance(control, Members) and members:
            return tuple(_target(table, game, control, name, values) for name, values in control.listed(members))
    return ()


def _target(table: Table, game: Game, control: Members, name: str, values: Setup) -> Target:
    """Turn a member that a setup lists by name into a target.

    If a character of that name is at the table, and has any move that the member names, the target is that character.
    Otherwise it is only a name with values.
    """
    character = table.named(name)
    move = None
    if character:
        move = character.move_named(values.get("roll", ""))
    given = {field.key: values[field.key] for field in control.fields if values[field.key] != field.default}
    if character and character.at_table and not control.from_saved:  # Such members roll no move of their own.
        return Target(character=character.id, overrides=given)
    if character and character.at_table and move and move.system == game.id:
        changed = {key: values[key] for key in values if game.layer_of(key) is Layer.ROLL}
        return Target(
            character=character.id,
            move=move.id,
            overrides=overrides_giving(game, game.whole_setup_from(move.setup), changed),
        )
    return Target(name=name, values=given)


def _is_list(game: Game, key: str) -> bool:
    return isinstance(game.all_controls[key], Members)
