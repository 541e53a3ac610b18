"""Makes a move out of the selected roll."""

from typing import Any

from msgspec.structs import replace

from companion.engine.controls import Layer, Members
from companion.engine.layering import setup_without_sheet_values, values_before_scene
from companion.engine.moves import Move, stats_to_add_of
from companion.gameplay.choosing.resolved_roll import ResolvedRoll


def new_move(roll: ResolvedRoll, name: str, with_scene: bool, with_this_roll: bool) -> Move:
    """Return a new move that makes this roll. All but its name and setup is copied from the selected move, if any.

    If ``with_scene``, the move also stores the scene's values, such as the difficulty and the opponent's numbers.
    If ``with_this_roll``, it also stores the modifiers that would have lasted one roll, such as an edge.
    """
    setup = _own_setup(roll)
    if with_scene:
        setup |= scene_to_save(roll)
    if with_this_roll:
        setup |= roll_modifiers_to_save(roll)
    template = roll.move or Move(name=name, system=roll.game.id)
    return replace(template, id=0, name=name, setup=setup, imported=False)  # Storing it will give it an id.


def updated_move(roll: ResolvedRoll) -> Move:
    """Return the selected move with this roll's changes made permanent. Changes to the opponent are left out."""
    assert roll.move
    game = roll.game
    changes = roll.request.overrides
    # A change to a number is a difference, such as +2, so it is laid over the move's own value to get the new one.
    move_alone = values_before_scene(game, house_rules={}, stats={}, move=roll.move, typed={})
    new_values = move_alone.changed_by(changes).values
    changed_keys = [key for key in changes if key in game.by_key and not game.by_key[key].describes_opponent]
    setup = roll.move.setup | {key: new_values[key] for key in changed_keys}
    for key in changed_keys:
        if setup[key] == game.defaults[key]:
            del setup[key]  # A move stores no defaults.
    return replace(roll.move, setup=setup)


def scene_to_save(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the scene's values that can be saved with a move, such as the difficulty.

    Targets are left out, because a copy of their numbers would go stale. An opponent's numbers are saved only if
    they were typed in, with no target chosen.
    """
    to_save = {}
    for key, value in roll.game.applicable_values(roll.setup).items():
        control = roll.game.by_key[key]
        comes_from_targets = isinstance(control, Members) or (roll.targets and control.describes_opponent)
        if control.layer is not Layer.SCENE or comes_from_targets:
            continue
        if control.always_saved or value != control.default:
            to_save[key] = value
    return to_save


def roll_modifiers_to_save(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the values that the roller has set for this one roll, such as an edge, which a new move can keep."""
    to_save = {}
    for control in roll.game.controls:
        is_rollers_modifier = control.layer is Layer.ROLL and not control.describes_opponent
        was_changed = control.key in roll.request.overrides
        if is_rollers_modifier and was_changed:
            to_save[control.key] = roll.values[control.key]
    return to_save


def _own_setup(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the roller's own lasting values: not the scene, not this roll's changes, and not what the sheet gives.

    A control has a usual layer, ``game.layer_of``, but its value may have come from another, ``roll.layer_by_key``.
    """
    game = roll.game
    _ = roll.check  # This raises if the roll cannot be made.
    # Put the controls that last one roll, such as edges, back to their values before this roll's changes.
    lasting = dict(roll.setup)
    for key in lasting:
        if game.layer_of(key) is Layer.ROLL:
            lasting[key] = roll.values_before_changes[key]
    # Keep the roller's own controls. Any value still in Layer.ROLL lasts, such as an edge that the move always has.
    setup = {}
    own_layers = (Layer.MOVE, Layer.SHEET, Layer.ROLL)
    for key, value in game.non_default_values(lasting).items():  # This drops defaults, and values that have no effect.
        if game.layer_of(key) in own_layers and not game.by_key[key].describes_opponent:
            setup[key] = value
    # Leave out what the sheet supplies, so that the move follows later changes to the sheet.
    setup = setup_without_sheet_values(game, roll.character.stats_in(game.id), stats_to_add_of(roll.move), setup)
    # If the selected move overrides a house rule, such as the edition, the new move does too.
    for key, value in roll.values.items():
        if game.layer_of(key) is Layer.HOUSE and roll.layer_by_key.get(key) is Layer.MOVE:
            setup[key] = value
    return setup
