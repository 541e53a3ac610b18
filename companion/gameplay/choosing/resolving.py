"""Turns a request into the setup that is rolled. Every front's odds and rolls come from here."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.character_rules import Description, Targeting
from companion.engine.conditions import conditions_in
from companion.engine.controls import Layer, Number, Setup, Stats
from companion.engine.fight import AdjustedSetup
from companion.engine.game import Game
from companion.engine.layering import Layered, values_before_scene
from companion.engine.moves import SELF, Move, move_with_id
from companion.engine.names import Names
from companion.engine.situation import ConditionSource, Participant, Situation
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.targets import (
    ResolvedTarget,
    against_words,
    answering_move,
    resolve_targets,
    targets_roll_the_move,
)
from companion.gameplay.table import Table


def resolve(request: RollRequest, table: Table, reuse_targets_of: ResolvedRoll | None = None) -> ResolvedRoll:
    """Look up everything that a request refers to. Raises InputError if its game or its move is gone.

    Whether it can be rolled is for ``ResolvedRoll.check`` to say. ``reuse_targets_of`` only saves time: it is this same
    request, already resolved with a different move, and its targets are reused where they would come out the same.
    """
    game = table.game(request.system)
    character = table.characters[request.character_id]
    stats = character.stats_in(game.id)
    move = _requested_move(request, table)
    layers = _layers(request, table, move)

    # Bring in the targets, and then what conditions and circumstances give.
    targeting = game.character_rules.targeting(layers.merged.values)
    targets = _targets(request, table, stats, move, targeting, reuse_targets_of)
    setup = _setup_against(game, layers, targets)
    values = {**layers.merged.values, **setup}
    situation = replace(
        _situation(table.participant(character, game), move, layers.set_among(values), targets),
        condition_sources=_condition_sources(table, game, stats),
    )
    adjusted_setup = AdjustedSetup(setup)
    # A whole setup is a stored one, which already has what conditions added.
    if game.fight and not request.flags_are_whole_setup:
        adjusted_setup = game.fight.adjusted_setup(setup, values, situation)

    description = game.character_rules.describe(stats, move, layers.base, values)
    return ResolvedRoll(
        request=request,
        game=game,
        character=character,
        move=move,
        targeting=targeting,
        targets=targets,
        values_before_changes=layers.base,
        values=values,
        layer_by_key=layers.merged.sources,
        setup=adjusted_setup.setup,
        names=_names(game, description, adjusted_setup, targets),
        name=_given_name(request, move) or description.title,
        heading_suffix=against_words(_difficulty_words(request, move, description), targeting, targets),
        stale_value_notes=_misfits(request, game, move, layers),
        situation=situation,
        adjusted_setup=adjusted_setup,
        description=description,
    )


class _Layers(Struct, frozen=True):
    """The values that a request gives, before any target counts."""

    base: Setup  # From the house rules, the move, the sheet and the scene.
    overrides: Setup  # The changes for this roll alone.
    flag_values: Setup  # From the command line, or from a stored roll.
    merged: Layered  # Those three, each laid over the one before.

    def set_among(self, values: Setup) -> dict[str, Any]:
        """Pick out the values of the controls that a layer has set, leaving out mere defaults."""
        return {key: values[key] for key in self.merged.sources}


def _layers(request: RollRequest, table: Table, move: Move | None) -> _Layers:
    """Lay a request's values over each other: the roller's own, the scene, this roll's changes, and any flags."""
    game = table.game(request.system)
    stats = table.characters[request.character_id].stats_in(game.id)
    own = values_before_scene(game, table.house_rules(game.id), stats, move, request.custom_values)
    with_scene = own.with_layer(Layer.SCENE, request.scene_values)
    overrides = _overrides_in_force(request, game, move)
    with_overrides = with_scene.changed_by(overrides)
    flag_values = _values_from_flags(request, game, with_overrides.values)
    return _Layers(with_scene.values, overrides, flag_values, merged=with_overrides.with_layer(Layer.ROLL, flag_values))


def _setup_against(game: Game, layers: _Layers, targets: Sequence[ResolvedTarget]) -> Setup:
    """Return the setup for the game's rule, with the targets in it. Flags win over what the targets give."""
    values_by_target = [(target.name, target.values) for target in targets]
    with_targets = game.character_rules.setup_with_targets(layers.merged.values, values_by_target)
    return game.effective_values({**with_targets, **layers.flag_values})


def _overrides_in_force(request: RollRequest, game: Game, move: Move | None) -> dict[str, Any]:
    """Return the request's changes for this roll that count now.

    A change to a move's numbers waits while no move is selected, as the panel then has no place to show it.
    """
    if move:
        return request.overrides
    return {key: change for key, change in request.overrides.items() if game.layer_of(key) is Layer.ROLL}


def _targets(
    request: RollRequest,
    table: Table,
    roller_stats: Stats,
    move: Move | None,
    targeting: Targeting | None,
    reuse_targets_of: ResolvedRoll | None,
) -> tuple[ResolvedTarget, ...]:
    """Look up the request's targets, or take them from ``reuse_targets_of`` if they would come out the same."""
    if targeting is None:  # This kind of roll takes no targets.
        return ()
    if reuse_targets_of and _has_same_targets(reuse_targets_of, targeting, move):
        return reuse_targets_of.targets
    return resolve_targets(request, table, roller_stats, move, targeting)


def _names(game: Game, description: Description, adjusted: AdjustedSetup, targets: Sequence[ResolvedTarget]) -> Names:
    """Return what to call a roll's modifiers when it is explained.

    If there is exactly one target, they are named as the opponent, and their modifiers are named too.
    """
    names = Names(description.modifier_names, reasons=adjusted.reasons)
    if len(targets) != 1:
        return names
    [opponent] = targets
    return replace(names, opponent=opponent.name, opponent_modifier_names=_modifier_names_of(opponent, game))


def _misfits(request: RollRequest, game: Game, move: Move | None, layers: _Layers) -> Sequence[str]:
    """Return a note for each of a roll's values that the game no longer takes, as after a homebrew is edited."""
    if move:
        stored_values = move.setup
    else:
        stored_values = request.custom_values
    replacements = {}
    for key, change in layers.overrides.items():
        # A Number's override is an amount to add, so it cannot be checked against the control's range.
        if not isinstance(game.by_key.get(key), Number):
            replacements[key] = change
    misfits = game.misfits({**stored_values, **replacements, **layers.flag_values})
    return [f"{misfit}, and is left out" for misfit in misfits]


def _given_name(request: RollRequest, move: Move | None) -> str:
    """Return the move's name; or with no move, the name of the missing move that a call asked for, if any."""
    if move:
        return move.name
    return request.missing_move_name


def _difficulty_words(request: RollRequest, move: Move | None, description: Description) -> str:
    """Return the words that follow a roll's name to tell its difficulty, such as "hard test" in "Climb, hard test".

    A roll with no name goes by its description's title, if there is one. That already says "Hard test", so it gets "".
    """
    goes_by_title = description.title and not _given_name(request, move)
    if goes_by_title:
        return ""
    return description.words_after_name


def _modifier_names_of(opponent: ResolvedTarget, game: Game) -> dict[str, tuple[str, int]]:
    """Return the names for the modifiers of an opponent who answers with a move.

    Each modifier's key maps to a name and the amount that the name accounts for, such as ("Notice", 4).
    """
    if opponent.move is None:
        return {}
    stats = opponent.participant.stats
    return game.character_rules.describe(
        stats, opponent.move, opponent.values_before_changes, opponent.values
    ).modifier_names


def _requested_move(request: RollRequest, table: Table) -> Move | None:
    """Return the move that a request names, if it names one. Raise InputError if the character has lost it."""
    if request.move_id is None:
        return None
    game = table.game(request.system)
    character = table.characters[request.character_id]
    move = move_with_id(table.moves_of(character, game, request.scene_values), request.move_id)
    if move is None:
        raise InputError(f"{character.name} no longer has that {game.move_word}.")
    return move


def _has_same_targets(other: ResolvedRoll, targeting: Targeting, move: Move | None) -> bool:
    """Return whether the targets of ``other``, a roll with a different move, can be reused for ``move``.

    They must play the same part in both rolls, and answer with the same moves. Targets who roll the roller's move
    themselves take their numbers from that move, so they cannot be reused.
    """
    if other.targeting is not targeting:
        return False
    if targets_roll_the_move(targeting, move) or targets_roll_the_move(targeting, other.move):
        return False
    for target in other.targets:
        old_answer = target.move
        chosen_answer_id = target.requested.answer_id
        new_answer = answering_move(
            target.possible_answers, chosen_answer_id, move, targeting, other.request.answers_with_same_name
        )
        if new_answer is not old_answer:
            return False
    return True


def _values_from_flags(request: RollRequest, game: Game, values_so_far: Setup) -> Setup:
    """Translate a request's flags into values for the game's controls, to be laid over ``values_so_far``.

    Flags from the command line change only what they name. Flags copied from a stored roll are its entire setup, so
    every control that they leave out goes back to its default, whatever the move or the sheet says now.
    """
    flags = request.flags
    if request.flags_are_whole_setup:
        return {**game.defaults, **game.flag_set.setup_from_flags(flags)}
    if flags:
        return game.flag_set.changes_to_setup(values_so_far, flags)
    return {}


def _situation(
    roller: Participant,
    move: Move | None,
    explicit_values: dict[str, Any],
    targets: Sequence[ResolvedTarget],
) -> Situation:
    """Gather what a game's rules may read about a roll: the roller, the targets and the move, if any.

    ``explicit_values`` has the value of each control that a layer has set for this roll, such as the kind of roll or
    the condition that a save is against. Controls that nothing set are left out.
    """
    move = move or Move(name="", system="")  # A blank one has no keywords and no effects.
    return Situation(
        roller=replace(roller, stats_to_add=move.stats_to_add, explicit_values=explicit_values),
        action=move.action,
        for_self=move.aimed_at == SELF,
        targets=tuple(target.participant for target in targets),
        escaped_condition=move.escaped_condition,
        keywords=move.keywords,
        outcome_texts=move.outcome_texts,
    )


def _condition_sources(table: Table, game: Game, roller_stats: Stats) -> tuple[ConditionSource, ...]:
    """Return who caused each of the roller's conditions. One who has left the table counts as down."""
    sources = []
    for condition in conditions_in(roller_stats):
        if source := table.source_of(condition):
            sources.append(ConditionSource(source.id, source.name, down=not table.is_in_play(source, game)))
    return tuple(sources)
