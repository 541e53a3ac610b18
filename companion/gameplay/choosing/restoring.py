"""Sets up a roll again: from a request, from a stored roll, or from a whole setup."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import convert, structs

from companion.engine.controls import Layer, Setup, SmallCount
from companion.engine.game import Game
from companion.engine.layering import overrides_giving
from companion.engine.moves import Move, id_of
from companion.engine.roll import Roll
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.scene import listed_targets
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.table import Table
from companion.storage.entry import Entry


def request_of(entry: Entry, table: Table) -> RollRequest:
    """Return the request that would make a stored roll again.

    A roll made by an older version or by a program has no stored request, and an amended roll's is out of date.
    For those, the request gives the whole setup outright.
    """
    roll = entry.roll
    assert roll  # Only a secret roll that has not been revealed has none.
    if entry.origin.request is None:
        move = table.characters[entry.character_id].move_named(entry.move_name)
        move_id = None
        if move and move.system == entry.system:
            move_id = move.id
        return RollRequest(
            system=entry.system,
            character_id=entry.character_id,
            move_id=move_id,
            flags=roll.flags,
            flags_are_whole_setup=True,
        )
    request = convert(entry.origin.request, RollRequest)
    game = table.game(entry.system)
    # A request that was stored in campaign format 2 may have flags among its ``custom_values``, so translate those.
    request = structs.replace(request, custom_values=game.flag_set.setup_from_flags(request.custom_values))
    if not entry.origin.amended:
        return request
    # The setup holds the targets' numbers, but only the request says which characters they are.
    targets = _targets_still_in(roll, request.targets, id_by_name=entry.origin.member_ids)
    return structs.replace(request, targets=targets, flags=roll.flags, flags_are_whole_setup=True)


def _targets_still_in(roll: Roll, targets: tuple[Target, ...], id_by_name: Mapping[str, int]) -> tuple[Target, ...]:
    """Return a request's targets, less any whom an amendment has removed from the roll."""
    if not roll.parts:  # It has no list of members from which to remove anyone.
        return targets
    remaining_ids = {id_by_name.get(part.name) for part in roll.parts}
    return tuple(target for target in targets if target.character_id in remaining_ids)


def with_request(selection: Selection, request: RollRequest) -> Selection:
    """Return the selection with the request's game, character, scene values, move, overrides and targets.

    A request with no move brings its custom roll instead. The rest, such as ``flags`` and ``secret``, is not copied.
    """
    chosen = selection.with_game(request.system).with_character(request.character_id)
    chosen = chosen.with_scene(structs.replace(chosen.scene, values=request.scene_values))
    if request.move_id:  # A request for a move has no custom roll, so the character's own is kept.
        custom_roll = chosen.pick.custom_values
    else:
        custom_roll = request.custom_values
    chosen = chosen.with_pick(move_id=request.move_id, custom_values=custom_roll, overrides=request.overrides)
    return chosen.with_targets(request.targets)


def with_stored_roll_set_up(selection: Selection, entry: Entry) -> Selection:
    """Return the selection set up as a stored roll was. Sheets and moves are as they are now."""
    if entry.roll is None:
        raise InputError("Reveal it first.")
    if entry.character_id not in selection.table.characters_at_table:
        raise InputError(f"{entry.roller_name} is no longer at the table.")
    request = request_of(entry, selection.table)
    has_flags = bool(request.flags)  # As for a roll from the command line, or one that has been amended.
    if not has_flags:
        return with_request(selection, request)
    # A selection cannot hold flags, so work back from the setup that was rolled.
    chosen = selection.with_game(entry.system).with_character(entry.character_id)
    return with_setup(chosen, entry.move_name, chosen.game.setup_of(entry.roll), request.targets)


def with_setup(selection: Selection, move_name: str, setup: Setup, targets: Sequence[Target] = ()) -> Selection:
    """Return the selection changed so that it rolls ``setup``, with each value put in the layer where it belongs.

    The move called ``move_name`` is selected if changes for one roll can turn it into the setup. Otherwise the setup
    becomes a custom roll. Any ``targets`` take the place of the setup's own opponents. House rules stay as they are.
    """
    game = selection.game
    non_defaults = game.non_default_values(game.whole_setup_from(setup))  # Values that have no effect are dropped too.
    if targets:
        non_defaults = {key: value for key, value in non_defaults.items() if not game.by_key[key].belongs_to_opponent}
    every_value = {**game.all_defaults, **non_defaults}
    chosen = _with_move_or_custom_roll(selection, move_name, every_value)

    # The setup's difficulty and opponents replace the scene.
    cleared_scene = structs.replace(chosen.scene, values={})
    chosen = chosen.with_scene(cleared_scene).with_scene_of(non_defaults)
    chosen = chosen.with_targets(targets or listed_targets(chosen.table, game, non_defaults))

    # Whatever still differs from the setup becomes a change for this roll alone.
    layers_to_override = [Layer.ROLL]
    if chosen.pick.move_id is not None:
        layers_to_override.append(Layer.MOVE)  # The move itself is not edited, so differences from it are overrides.
    wanted = _values_in_layers(game, every_value, layers_to_override)
    return chosen.with_pick(overrides=_overrides_to_reach(wanted, chosen.resolved))


def _with_move_or_custom_roll(selection: Selection, move_name: str, values: Setup) -> Selection:
    """Select the named move if changes for one roll could make it match ``values``, and otherwise a custom roll.

    Only the values of the move and sheet layers count. The custom roll is set to those; a move is left with no changes.
    """
    game = selection.game
    rollers_values = _values_in_layers(game, values, [Layer.MOVE, Layer.SHEET])
    move = _matching_move(selection, move_name, rollers_values)
    chosen = selection.with_pick(move_id=id_of(move), overrides={}, target_overrides={})
    if move:
        return chosen
    non_defaults = {key: value for key, value in rollers_values.items() if value != game.all_defaults[key]}
    return chosen.with_pick(custom_values=non_defaults)


def _values_in_layers(game: Game, values: Setup, layers: Sequence[Layer]) -> dict[str, Any]:
    """Pick out the values of the controls that are kept in these layers."""
    return {key: value for key, value in values.items() if game.layer_of(key) in layers}


def _overrides_to_reach(wanted: Setup, roll: ResolvedRoll) -> dict[str, Any]:
    """Return the changes for one roll that would give ``roll``, which has none yet, the ``wanted`` values.

    A wanted count includes what conditions give, and they will give it again. So if two banes are wanted and being
    prone gives one, the change is one bane.
    """
    game = roll.game
    before_conditions = dict(wanted)
    for key, value in wanted.items():
        if isinstance(game.by_key.get(key), SmallCount):
            from_conditions = roll.setup[key] - roll.values[key]  # ``setup`` has what they give; ``values`` has not.
            before_conditions[key] = max(0, value - from_conditions)
    return overrides_giving(game, roll.values_before_changes, before_conditions)


def _matching_move(selection: Selection, name: str, values: Setup) -> Move | None:
    """Return the character's move of that name, if changes for one roll could turn it into ``values``.

    They could not if the two differ in a control that defines the move.
    """
    move = next((move for move in selection.moves if move.name == name), None)
    if move is None:
        return None
    values_of_move = selection.values_without_scene(move)
    for key, value in values.items():
        if selection.game.all_controls[key].defines_move and values_of_move[key] != value:
            return None
    return move
