"""The scene: the difficulty and the targets, which last until they are changed, whoever rolls and whichever move."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Layer, Members, Setup
from companion.engine.game import Game
from companion.engine.layering import overrides_giving, scene_values_in
from companion.gameplay.choosing.request import Target
from companion.gameplay.table import Table

# The keys of ``Scene.targets``: whom the heroes are targeting, whom the foes are, and who is in a group roll.
HEROES_TARGETS = "heroes"
FOES_TARGETS = "foes"
GROUP_MEMBERS = "group"
FOR_ALLIES = ", for allies"  # After HEROES_TARGETS or FOES_TARGETS: whom their moves for allies are for.


class Montage(Struct, frozen=True, omit_defaults=True, rename={"last_roll_before": "after", "hero_ids": "heroes"}):
    """A montage that is under way: a run of tests that several heroes make in turn. This is a stored format."""

    difficulty: str
    hero_ids: tuple[int, ...]  # The ids of those who take part.
    last_roll_before: int  # The id of the last roll before it began. Only later rolls count.
    # The turns that were counted without a roll, each as (the id of the latest roll then, the hero's id, the result).
    by_hand: tuple[tuple[int, int, str], ...] = ()


class Scene(Struct, frozen=True, omit_defaults=True, rename={"secret_roll_ids": "secrets"}):
    """One game's scene. This is a stored format."""

    values: dict[str, Any] = {}  # Such as the difficulty, or the numbers of an opponent who has no sheet.
    targets: dict[str, tuple[Target, ...]] = {}  # By the keys above.
    # While the scene is hidden from players: the ids of the first and the latest secret roll that it is hidden for.
    secret_roll_ids: tuple[int, int] | None = None
    montage: Montage | None = None

    def with_targets(self, list_key: str, targets: tuple[Target, ...]) -> "Scene":
        """Return the scene with one list of targets replaced, such as HEROES_TARGETS. An empty list is not stored."""
        target_lists = self.targets | {list_key: targets}
        if not targets:
            del target_lists[list_key]
        return replace(self, targets=target_lists)


def scene_values_after_choosing(game: Game, values: Setup, setup: Setup) -> dict[str, Any]:
    """Return what a scene's ``values`` become when a move with this ``setup`` is chosen.

    A move can save values that belong to the scene, such as a difficulty, and these replace the scene's own. If it
    names an opponent, nothing of the previous opponent is kept. Its list of members is left out: they become targets.
    """
    from_move = {key: value for key, value in scene_values_in(game, setup).items() if not _lists_members(game, key)}
    kept = values
    if names_opponent(game, setup):
        controls = game.all_controls
        kept = {key: value for key, value in values.items() if key in controls and not controls[key].describes_opponent}
    return {**kept, **from_move}


def names_opponent(game: Game, setup: Setup) -> bool:
    """Return whether a setup has a scene value about the other side: an opponent's number, or a list of members."""
    return any(game.all_controls[key].describes_opponent for key in scene_values_in(game, setup))


def listed_targets(table: Table, game: Game, setup: Setup) -> tuple[Target, ...]:
    """Return a target for each member that a setup lists by name, such as the heroes of a saved group test."""
    for key, members in game.accepted_values(setup).items():
        control = game.all_controls[key]
        if isinstance(control, Members) and members:
            return tuple(_target(table, game, control, name, values) for name, values in control.named_setups(members))
    return ()


def _target(table: Table, game: Game, control: Members, name: str, values: Setup) -> Target:
    """Turn a member that a setup lists by name into a target.

    The target is the character of that name, if they are at the table. In a list whose members each roll a saved move
    (``control.each_rolls_own_move``), the character must also still have that move. Otherwise the target is a stand-in,
    which is only a name with values.
    """
    character = table.character_named(name)
    non_defaults = {field.key: values[field.key] for field in control.fields if values[field.key] != field.default}
    stand_in = Target(name=name, values=non_defaults)
    if character is None or not character.at_table:
        return stand_in
    if not control.each_rolls_own_move:
        return Target(character_id=character.id, overrides=non_defaults)
    move = character.move_named(values.get("roll", ""))  # A member's "roll" is the name of their saved move.
    if move is None or move.system != game.id:
        return stand_in
    one_roll_values = {key: values[key] for key in values if game.layer_of(key) is Layer.ROLL}
    # Where the list's modifiers, such as an edge, differ from the saved move's, they become changes for this roll.
    overrides = overrides_giving(game, game.whole_setup_from(move.setup), one_roll_values)
    return Target(character_id=character.id, answer_id=move.id, overrides=overrides)


def _lists_members(game: Game, key: str) -> bool:
    return isinstance(game.all_controls[key], Members)
