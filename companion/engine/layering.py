"""Lays one creature's values over each other, and remembers where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine.controls import Layer, Number, Setup, Stats
from companion.engine.game import Game
from companion.engine.moves import Move, uses_of


@dataclass(frozen=True)
class Layered:
    """A value for each of a game's controls and choices. One that is still at its default has no source."""

    game: Game
    values: Setup
    sources: dict[str, Layer]

    def with_layer(self, layer: Layer, values: Setup) -> "Layered":
        """Return a copy with these values on top. Those that the game does not take are left out."""
        if not values:
            return self
        fitting = self.game.accepted_values(values)
        return Layered(self.game, {**self.values, **fitting}, self.sources | dict.fromkeys(fitting, layer))

    def changed_by(self, overrides: Setup) -> "Layered":
        """Return a copy with one roll's changes on top.

        A change to a number is added to it, so that the change carries over to another move.
        """
        changed = dict(overrides)
        for key, change in overrides.items():
            control = self.game.all_controls.get(key)
            if isinstance(control, Number) and type(change) is int and self.values[key] is not None:
                changed[key] = min(max(self.values[key] + change, control.low), control.high)
        return self.with_layer(Layer.ROLL, changed)


def own_values(game: Game, house_rules: Setup, stats: Stats, move: Move | None, typed: Setup) -> Layered:
    """Return what a creature brings to a roll: the house rules, then the move's values, then the sheet's.

    With no move, the ``typed`` values stand in for one. The sheet comes last, so that no move can disagree with it.
    The scene that a move names is left out, because choosing the move sets the scene.
    """
    setup = typed
    if move:
        setup = move.setup
    without_scene = {key: value for key, value in setup.items() if game.layer_of(key) is not Layer.SCENE}
    layered = (
        Layered(game, game.all_defaults, sources={})
        .with_layer(Layer.HOUSE, house_rules)
        .with_layer(Layer.MOVE, without_scene)
    )
    return layered.with_layer(Layer.SHEET, game.character_rules.from_sheet(stats, uses_of(move), layered.values))


def overrides_giving(game: Game, base: Setup, wanted: Setup) -> dict[str, Any]:
    """Return the changes for one roll that turn ``base`` into the ``wanted`` values."""
    overrides = {}
    for key, value in wanted.items():
        if value == base[key]:
            continue
        if isinstance(game.all_controls[key], Number):  # A number's change is added to it, and any other replaces it.
            overrides[key] = value - base[key]
        else:
            overrides[key] = value
    return overrides


def named_scene(game: Game, setup: Setup) -> Setup:
    """Return the part of a setup that belongs to the scene: a difficulty, an opponent, or a list of members."""
    named = game.accepted_values(setup)
    return {key: value for key, value in named.items() if game.layer_of(key) is Layer.SCENE}


def whole_setup(game: Game, house_rules: Setup, stats: Stats, move: Move) -> Setup:
    """Return what a move rolls by itself, in the scene that it names."""
    values = (
        own_values(game, house_rules, stats, move, typed={})
        .with_layer(Layer.SCENE, named_scene(game, move.setup))
        .values
    )
    return game.effective(game.character_rules.setup(values, opponents=()))


def without_sheet(game: Game, stats: Stats, uses: Sequence[str], setup: Setup) -> dict[str, Any]:
    """Return a setup less what the sheet gives it, so that a move can be stored and go on following the sheet.

    For example, Might 7 is rolled as characteristic 5 and bonus 2. A setup with characteristic 5 and bonus 3 then
    leaves the move a bonus of 1.
    """
    from_sheet = game.character_rules.from_sheet(stats, uses, game.defaults)
    # The sheet replaces some values outright, such as a characteristic. To the others it adds, as to a bonus.
    replaced_keys = {key for key in from_sheet if game.by_key[key].defining or game.layer_of(key) is Layer.SHEET}
    moves_own = {key: value for key, value in setup.items() if key not in replaced_keys}
    # A setup that shows the sheet's own values was written out with all that the sheet adds.
    if all(setup.get(key) == from_sheet[key] for key in replaced_keys):
        for added_key in from_sheet.keys() - replaced_keys:
            moves_own[added_key] = moves_own.get(added_key, 0) - from_sheet[added_key]
    return moves_own
