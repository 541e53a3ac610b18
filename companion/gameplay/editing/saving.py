"""Makes a move out of the selected roll."""

from typing import Any

from msgspec.structs import replace

from companion.engine.controls import Layer, Members
from companion.engine.layering import own_values, without_sheet
from companion.engine.moves import Move, uses_of
from companion.gameplay.choosing.resolving import ResolvedRoll


def new_move(roll: ResolvedRoll, name: str, with_scene: bool, with_this_roll: bool) -> Move:
    """Return a move like the selected one that rolls this.

    ``with_scene``, it also names the difficulty and the opponent's numbers. ``with_this_roll``, it keeps what would
    have lasted one roll.
    """
    setup = _own_setup(roll)
    if with_scene:
        setup |= scene_to_save(roll)
    if with_this_roll:
        setup |= this_roll_to_save(roll)
    model = roll.move or Move(name=name, system=roll.game.id)
    return replace(model, id=0, name=name, setup=setup, imported=False)  # Storing it will give it an id.


def updated_move(roll: ResolvedRoll) -> Move:
    """Return the selected move with this roll's changes made permanent. Changes to the opponent are left out."""
    assert roll.move
    game = roll.game
    values = (
        own_values(game, house_rules={}, stats={}, move=roll.move, typed={}).changed_by(roll.request.overrides).values
    )
    changed_keys = [key for key in roll.request.overrides if key in game.by_key and not game.by_key[key].opposing]
    setup = roll.move.setup | {key: values[key] for key in changed_keys}
    for key in changed_keys:
        if setup[key] == game.defaults[key]:
            del setup[key]  # A move stores no defaults.
    return replace(roll.move, setup=setup)


def scene_to_save(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the scene's values that can be saved with a move, such as the difficulty.

    Targets are left out, because a copy of their numbers would go stale.
    """
    named = {}
    for key, value in roll.game.applicable_values(roll.setup).items():
        control = roll.game.by_key[key]
        if control.layer is not Layer.SCENE or isinstance(control, Members) or (roll.targets and control.opposing):
            continue
        if control.always_saved or value != control.default:
            named[key] = value
    return named


def this_roll_to_save(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the changes that the roller has made for this one roll, such as an edge."""
    return {
        control.key: roll.values[control.key]
        for control in roll.game.controls
        if control.layer is Layer.ROLL and not control.opposing and control.key in roll.request.overrides
    }


def _own_setup(roll: ResolvedRoll) -> dict[str, Any]:
    """Return the roller's own lasting values: not the scene, not this roll's changes, and not what the sheet gives."""
    game = roll.game
    _ = roll.check  # This raises if the roll cannot be made.
    lasting = dict(roll.setup)
    for key in lasting:
        if game.layer_of(key) is Layer.ROLL:
            lasting[key] = roll.base[key]
    own = {}
    for key, value in game.compact(lasting).items():
        if game.layer_of(key) in (Layer.MOVE, Layer.SHEET, Layer.ROLL) and not game.by_key[key].opposing:
            own[key] = value
    own = without_sheet(game, roll.character.stats_in(game.id), uses_of(roll.move), own)
    # A move may name a house rule of its own, such as an edition.
    for key, value in roll.values.items():
        if game.layer_of(key) is Layer.HOUSE and roll.sources.get(key) is Layer.MOVE:
            own[key] = value
    return own
