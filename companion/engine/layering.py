"""Lays one creature's values over each other, and remembers where each came from."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from companion.engine.controls import Layer, Number, Setup, Stats
from companion.engine.game import Game
from companion.engine.moves import Move, stats_to_add_of


class Layered(Struct, frozen=True):
    """A value for each of a game's controls. ``sources`` gives the layer that last set each key, if any has."""

    game: Game
    values: Setup
    sources: dict[str, Layer]

    def with_layer(self, layer: Layer, values: Setup) -> "Layered":
        """Return a copy with these values on top. Those that the game does not take are left out."""
        if not values:
            return self
        fitting = self.game.accepted_values(values)
        new_sources = dict.fromkeys(fitting, layer)
        return Layered(self.game, values={**self.values, **fitting}, sources=self.sources | new_sources)

    def changed_by(self, overrides: Setup) -> "Layered":
        """Return a copy with one roll's changes on top.

        A change to a number is added to it, within the control's range, so that a "+1" carries over to another move.
        Any other change replaces the value. So does a change to a number that is None, as there is nothing to add to.
        """
        changed = dict(overrides)
        for key, change in overrides.items():
            control = self.game.all_controls.get(key)
            if not isinstance(control, Number):
                continue
            current = self.values[key]
            is_amount_to_add = type(change) is int  # ``isinstance`` would let True and False through.
            if is_amount_to_add and current is not None:
                changed[key] = min(max(current + change, control.low), control.high)
        return self.with_layer(Layer.ROLL, changed)


def values_before_scene(game: Game, house_rules: Setup, stats: Stats, move: Move | None, typed: Setup) -> Layered:
    """Return what a creature brings to a roll: the house rules, then the move's values, then the sheet's.

    With no move, ``typed`` stands in for one: it holds the values that were set by hand. The sheet comes last, so that
    no move can disagree with it. A move's scene values, such as a difficulty, are left out, because they are copied to
    the scene when the move is chosen.
    """
    move_values = typed
    if move:
        move_values = move.setup
    without_scene = {key: value for key, value in move_values.items() if game.layer_of(key) is not Layer.SCENE}
    layered = (
        Layered(game, game.all_defaults, sources={})
        .with_layer(Layer.HOUSE, house_rules)
        .with_layer(Layer.MOVE, without_scene)
    )
    sheet_values = game.character_rules.values_from_sheet(stats, stats_to_add_of(move), layered.values)
    return layered.with_layer(Layer.SHEET, sheet_values)


def overrides_giving(game: Game, base: Setup, wanted: Setup) -> dict[str, Any]:
    """Return the changes for one roll that turn the ``base`` values into the ``wanted`` ones.

    This is the reverse of ``Layered.changed_by``. From a bonus of 2 to a bonus of 3, the change is ``{"bonus": 1}``.
    """
    overrides = {}
    for key, value in wanted.items():
        if value == base[key]:
            continue
        # A number's change is added to it. Any other replaces it, as does one from or to a number that is None.
        if isinstance(game.all_controls[key], Number) and None not in (value, base[key]):
            overrides[key] = value - base[key]
        else:
            overrides[key] = value
    return overrides


def scene_values_in(game: Game, setup: Setup) -> Setup:
    """Return the part of a setup that belongs to the scene: a difficulty, an opponent, or a list of members."""
    accepted = game.accepted_values(setup)
    return {key: value for key, value in accepted.items() if game.layer_of(key) is Layer.SCENE}


def whole_setup(game: Game, house_rules: Setup, stats: Stats, move: Move) -> Setup:
    """Return the whole setup that a move rolls with no targets chosen and no changes for one roll.

    The scene is the one that is saved in the move, such as its difficulty, and not the table's present one.
    """
    without_scene = values_before_scene(game, house_rules, stats, move, typed={})
    with_scene = without_scene.with_layer(Layer.SCENE, scene_values_in(game, move.setup))
    setup = game.character_rules.setup_with_targets(with_scene.values, opponents=())
    return game.effective_values(setup)


def setup_without_sheet_values(game: Game, stats: Stats, stats_to_add: Sequence[str], setup: Setup) -> dict[str, Any]:
    """Return a setup less what the sheet gives it, so that a move can be stored and go on following the sheet.

    For example, the characteristic control stops at 5, so a sheet with Might 7 gives characteristic 5 and puts the
    other 2 in the bonus. From a setup with characteristic 5 and bonus 3, the move then keeps only a bonus of 1.
    """
    # Laid over the defaults, the sheet's values are its own share alone.
    from_sheet = game.character_rules.values_from_sheet(stats, stats_to_add, game.defaults)
    # The sheet replaces some values outright: its own, and those that define a move, such as a characteristic.
    # To the others it adds, as to a bonus.
    replaced_keys = {key for key in from_sheet if game.by_key[key].defines_move or game.layer_of(key) is Layer.SHEET}
    moves_own = {key: value for key, value in setup.items() if key not in replaced_keys}
    # If the replaced values match the sheet's, the setup includes what the sheet adds. One typed into a file may not.
    made_with_this_sheet = all(setup.get(key) == from_sheet[key] for key in replaced_keys)
    if made_with_this_sheet:
        for added_key in from_sheet.keys() - replaced_keys:
            moves_own[added_key] = moves_own.get(added_key, 0) - from_sheet[added_key]
    return moves_own
