"""Turns a request into the setup that is rolled. Every front's odds and rolls come from here."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.character_rules import Description, Targeting
from companion.engine.check import Check
from companion.engine.conditions import conditions_in
from companion.engine.controls import Layer, Number, Setup, Stats
from companion.engine.fight import AdjustedSetup
from companion.engine.game import Game
from companion.engine.layering import own_values
from companion.engine.moves import SELF, Move, move_with_id
from companion.engine.names import Names
from companion.engine.roll import Roll
from companion.engine.rolling import roll_game
from companion.engine.situation import ConditionSource, Participant, Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.targets import (
    ResolvedTarget,
    against_words,
    answering_move,
    resolve_targets,
    targets_roll_the_move,
)
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import counted


class ResolvedRoll(Struct, frozen=True, eq=False, dict=True):
    """A request with everything looked up."""

    request: RollRequest
    game: Game
    character: Character
    move: Move | None
    targeting: Targeting | None  # The part that targets play in this roll; None if it takes none.
    targets: tuple[ResolvedTarget, ...]
    base: Setup  # The values before this roll's own changes.
    values: Setup  # The values after those changes, but before conditions and circumstances add to them.
    sources: Mapping[str, Layer]  # The layer that each value came from.
    setup: Setup  # What the game's rule takes: the values, with what conditions and circumstances add.
    names: Names  # What the modifiers and the opponent are called when the roll is explained.
    what: str  # The move's name, or the name of a roll that has none.
    against: str  # What follows that name, as in " on Orc".
    misfits: Sequence[str]  # A note for each stored value that the game no longer takes.
    situation: Situation
    adjusted: AdjustedSetup  # ``setup`` again, with the reasons for what conditions and circumstances added.
    description: Description

    @property
    def heading(self) -> str:
        """What is rolled, and against whom, as in "Hammer on Orc". A roll with no name goes by its game's title."""
        return (self.what or self.game.title) + self.against

    @cached_property
    def stakes(self) -> Stakes:
        """What the roll's outcomes would do to those in it, such as their damage and conditions."""
        return self.game.stakes(self.situation)

    @property
    def lasting_situation(self) -> Situation | None:
        """The situation to store with the roll. None if the roll does nothing to anyone, as it is then not needed."""
        if self.stakes.has_effects:
            return self.situation
        return None

    @property
    def members(self) -> dict[str, int]:
        """The id of each character who is a target, by the name that they have in the roll."""
        return {target.name: target.character.id for target in self.targets if target.character}

    @property
    def answers(self) -> dict[str, str]:
        """The name of the move that each target answers with, by the name that they have in the roll."""
        if not (self.targeting and self.targeting.targets_answer):
            return {}
        return {target.name: target.move.name for target in self.targets if target.move}

    def exceeded_target_limit(self, stakes: Stakes) -> str:
        """Return the move's limit in words, such as "1 target", if more creatures have been chosen; otherwise ""."""
        if self.move is None or self.targeting is None:
            return ""
        if self.targeting.targets_answer:
            return ""  # In a contest, those who are chosen are opponents, whom the move's limit does not count.
        most = self.move.most_targets
        if most and stakes.creatures_hit > most:
            return counted(most, "target")
        return ""

    def notes_for_players(self, stakes: Stakes) -> list[str]:
        """Return the notes that a player may see. ``stakes`` are the roll's, with any hidden sheets left out."""
        notes = [*self.misfits, *self.adjusted.notes]
        if limit := self.exceeded_target_limit(stakes):
            notes.append(f"{self.what} is for {limit}")
        return notes

    @property
    def notes(self) -> list[str]:
        """Everything that the GM should know about the setup, in words."""
        notes = [*self.description.notes, *self.notes_for_players(self.stakes)]
        is_contest = self.targeting and self.targeting.targets_answer
        if is_contest:
            for target in self.targets:
                if target.character and not target.move:
                    numbers = self.game.character_rules.move_line(target.values)
                    notes.append(f"{target.name} has no {self.game.move_word} here, so rolls {numbers}")
        for participant in self.situation.targets:
            if self.game.is_down(participant.stats, participant.foe):
                notes.append(f"{participant.name} is down")
        return notes + self._missing_stat_notes()

    def _missing_stat_notes(self) -> list[str]:
        """Return a note such as "Jade’s sheet has no Might or Agility" for each roller who lacks their move's stats.

        A move adds the best of the stats that it ``uses``, so there is a note only if the sheet has none of them.
        """
        rollers = [(target.name, target.character, target.move) for target in self.targets]
        only_targets_roll = self.targeting and (self.targeting.is_group or self.targeting.is_resisted)
        if not only_targets_roll:
            rollers.insert(0, (self.character.name, self.character, self.move))
        notes = []
        for name, character, move in rollers:
            if not (character and move and move.uses):
                continue
            stats = character.stats_in(self.game.id)
            if not any(key in stats for key in move.uses):
                labels = [self.game.character_rules.usable[key] for key in move.uses]
                notes.append(f"{name}’s sheet has no {' or '.join(labels)}")
        return notes

    def target(self, name: str) -> ResolvedTarget:
        """Return the target with that name in the roll. Raises InputError if there is none."""
        for target in self.targets:
            if target.name == name:
                return target
        raise InputError(f"{name} is no longer a target.")

    @property
    def needs_no_roll(self) -> bool:
        """Whether the move is one that is simply used."""
        return bool(self.move and self.move.no_roll)

    @property
    def why_not_rollable(self) -> str:
        """Why there is nothing to roll, or why the targets do not suit the roll; empty if it can be made."""
        if self.needs_no_roll:
            return f"{self.what} has no roll."
        is_group_roll = self.targeting and self.targeting.is_group
        members_given = self.targets or self.request.fixed  # On the command line, a flag can list them.
        if is_group_roll and not members_given:
            return "Choose the characters who take part, with the ring beside each name."
        if self.targeting and len(self.targets) > self.targeting.most:
            return f"This roll takes at most {counted(self.targeting.most, 'target')}. Click the ring of one to keep."
        return ""

    def refuse_if_incomplete(self) -> None:
        """Raise InputError, saying what is wrong, if the targets or the request's flags do not suit the roll."""
        if self.why_not_rollable:
            raise InputError(self.why_not_rollable)
        given_flags = self.request.fixed
        if given_flags:
            # A given flag that has no effect is a mistake, but the finished setup has dropped any such flag. Put the
            # given flags back, so that ``validate`` sees the mistake and raises.
            flags = self.game.flags
            setup_as_flags = flags.write(self.setup)
            flags_in_effect = flags.effective(setup_as_flags)
            flags.validate(flags_in_effect | given_flags)

    @cached_property
    def check(self) -> Check:
        """The check that the game's rule makes of the setup. Raises InputError if this cannot be rolled."""
        self.refuse_if_incomplete()
        return self.game.check(self.setup, self.names)

    def throw(self, source: FaceSource) -> Roll:
        """Throw the dice, and store nothing."""
        self.refuse_if_incomplete()
        return roll_game(self.game, self.setup, source, self.names, self.lasting_situation)

    @cached_property
    def fingerprint(self) -> str:
        """A text for comparing rolls: two with the same fingerprint would be rolled and stored in the same way."""
        game = self.game.id, self.game.source
        who = self.character.id, self.character.name, self.members, self.answers
        stored = game, who, self.heading, self.setup, self.names, self.situation.effects, self.request.secret
        return msgspec.json.encode(stored, order="deterministic").decode()


def resolve(request: RollRequest, table: Table, reuse_targets_of: ResolvedRoll | None = None) -> ResolvedRoll:
    """Look up everything that a request refers to. Raises InputError if its game or its move is gone.

    Whether it can be rolled is for ``ResolvedRoll.check`` to say. ``reuse_targets_of`` only saves time: it is this same
    request, already resolved with a different move, and its targets are reused where they would come out the same.
    """
    game = table.game(request.system)
    character = table.characters[request.character]
    rules = game.character_rules
    stats = character.stats_in(game.id)
    move = _requested_move(request, table)

    # Lay the values over each other: the roller's own, the scene, this roll's changes, and any flags.
    base = own_values(game, table.house_rules(game.id), stats, move, request.typed)
    base = base.with_layer(Layer.SCENE, request.scene)
    overrides = _overrides_in_force(request, game, move)
    layered = base.changed_by(overrides)
    flag_values = _values_from_flags(request, game, layered.values)
    layered = layered.with_layer(Layer.ROLL, flag_values)

    # Bring in the targets. The flags are laid on again, so that they win over what the targets give.
    targeting = rules.targeting(layered.values)
    targets = _targets(request, table, stats, move, targeting, reuse_targets_of)
    opponents = [(target.name, target.values) for target in targets]
    setup_with_targets = rules.setup(layered.values, opponents)
    setup = game.effective({**setup_with_targets, **flag_values})
    values = {**layered.values, **setup}

    # Add what conditions and circumstances give.
    explicit_values = {key: values[key] for key in layered.sources}  # Those that a layer has set: no mere defaults.
    situation = _situation(table.participant(character, game), move, explicit_values, targets)
    situation = replace(situation, sources=_condition_sources(table, game, stats))
    adjusted = AdjustedSetup(setup)
    repeats_stored_setup = request.whole  # A stored setup already includes what conditions added to it.
    if game.fight and not repeats_stored_setup:
        adjusted = game.fight.adjusted_setup(setup, values, situation)

    # Put the roll into words.
    description = rules.describe(stats, move, base.values, values)
    what, difficulty = _name_and_difficulty(move, request.title, description)
    return ResolvedRoll(
        request=request,
        game=game,
        character=character,
        move=move,
        targeting=targeting,
        targets=targets,
        base=base.values,
        values=values,
        sources=layered.sources,
        setup=adjusted.setup,
        names=_names(game, description, adjusted, targets),
        what=what,
        against=against_words(difficulty, targeting, targets),
        misfits=_misfits(request, game, move, overrides, flag_values),
        situation=situation,
        adjusted=adjusted,
        description=description,
    )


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
    names = Names(description.terms, reasons=adjusted.reasons)
    if len(targets) != 1:
        return names
    [opponent] = targets
    return replace(names, opponent=opponent.name, opponent_terms=_terms_of(opponent, game))


def _misfits(
    request: RollRequest, game: Game, move: Move | None, overrides: Setup, flag_values: Setup
) -> Sequence[str]:
    """Return a note for each of a roll's values that the game no longer takes, as after a homebrew is edited."""
    if move:
        stored_values = move.setup
    else:
        stored_values = request.typed  # The values of the custom roll.
    # ``overrides`` are the changes for this roll only. Most replace a value, but a Number's is an amount to add, so it
    # cannot be checked against the control's range.
    replacements = {key: change for key, change in overrides.items() if not isinstance(game.by_key.get(key), Number)}
    misfits = game.misfits({**stored_values, **replacements, **flag_values})
    return [f"{misfit}, and is left out" for misfit in misfits]


def _name_and_difficulty(move: Move | None, requested_title: str, description: Description) -> tuple[str, str]:
    """Return what a roll is called, and the words for its difficulty if that name does not already tell it."""
    if move:
        return move.name, description.difficulty
    if requested_title:
        return requested_title, description.difficulty
    if description.title:
        return description.title, ""  # A title such as "Hard test" already tells the difficulty.
    return "", description.difficulty


def _terms_of(opponent: ResolvedTarget, game: Game) -> dict[str, tuple[str, int]]:
    """Return the names for the modifiers of an opponent who answers with a move.

    Each modifier's key maps to a name and the amount that the name accounts for, such as ("Notice", 4).
    """
    if opponent.move is None:
        return {}
    stats = opponent.participant.stats
    return game.character_rules.describe(stats, opponent.move, opponent.base, opponent.values).terms


def _requested_move(request: RollRequest, table: Table) -> Move | None:
    """Return the move that a request names, if it names one. Raise InputError if the character has lost it."""
    if request.move is None:
        return None
    game = table.game(request.system)
    character = table.characters[request.character]
    move = move_with_id(table.moves_of(character, game, request.scene), request.move)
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
        chosen_answer_id = target.requested.move
        new_answer = answering_move(
            target.possible_answers, chosen_answer_id, move, targeting, other.request.namesake_answers
        )
        if new_answer is not old_answer:
            return False
    return True


def _values_from_flags(request: RollRequest, game: Game, values_so_far: Setup) -> Setup:
    """Translate a request's flags into values for the game's controls, to be laid over ``values_so_far``.

    Flags from the command line change only what they name. Flags copied from a stored roll are its entire setup, so
    every control that they leave out goes back to its default, whatever the move or the sheet says now.
    """
    flags = request.fixed
    flags_are_entire_setup = request.whole
    if flags_are_entire_setup:
        return {**game.defaults, **game.flags.read(flags)}
    if flags:
        return game.flags.read_over(values_so_far, flags)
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
        roller=replace(roller, uses=move.uses, chosen=explicit_values),
        action=move.action,
        for_self=move.aimed_at == SELF,
        targets=tuple(target.participant for target in targets),
        escapes=move.escapes,
        keywords=move.keywords,
        effects=move.effects,
    )


def _condition_sources(table: Table, game: Game, roller_stats: Stats) -> tuple[ConditionSource, ...]:
    """Return who caused each of the roller's conditions. One who has left the table counts as down."""
    sources = []
    for condition in conditions_in(roller_stats):
        if source := table.source_of(condition):
            sources.append(ConditionSource(source.id, source.name, down=not table.is_in_play(source, game)))
    return tuple(sources)
