"""Looks up a request's targets: who they are, what they answer with, and what they have for this roll."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.character_rules import Targeting
from companion.engine.controls import Choice, Control, Controls, Setup, Stats
from companion.engine.game import Game
from companion.engine.layering import values_before_scene
from companion.engine.moves import Move, move_called, move_with_id, stats_to_add_of
from companion.engine.situation import Participant
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.table import Table
from companion.storage.characters import NOBODY, Character
from companion.words import listed, unique_names

_MOST_NAMED = 2  # A heading names up to this many targets, and counts any more.


class ResolvedTarget(Struct, frozen=True):
    """A target with everything looked up."""

    requested: Target  # The target as the request gave it.
    name: str  # No other target of the roll has the same.
    character: Character | None  # None for a stand-in.
    move: Move | None  # What they roll, if they roll.
    possible_answers: tuple[Move, ...]  # The moves that they could answer with.
    values_before_changes: Setup  # Their values before this roll's changes.
    values: Setup
    controls: Controls  # What they can be given for this roll.
    participant: Participant


def resolve_targets(
    request: RollRequest, table: Table, roller_stats: Stats, move: Move | None, targeting: Targeting
) -> tuple[ResolvedTarget, ...]:
    """Look up a request's targets, given the roller's sheet and move. Raises InputError if one has been deleted."""
    resolver = _TargetResolver(request, table, table.game(request.system), roller_stats, move, targeting)
    names = _names(request, table)
    return tuple(resolver.resolve(name, target) for name, target in zip(names, request.targets, strict=True))


class _TargetResolver(Struct, frozen=True):
    """Looks up the targets of one roll. ``move`` is the roller's."""

    request: RollRequest
    table: Table
    game: Game
    roller_stats: Stats
    move: Move | None
    targeting: Targeting

    def resolve(self, name: str, target: Target) -> ResolvedTarget:
        """Look up one target's sheet, what they roll, and their values for this roll."""
        character = self.table.characters.get(target.character_id or NOBODY)
        participant = Participant()  # A stand-in has no sheet.
        possible_answers: tuple[Move, ...] = ()
        their_move = None
        if character:
            participant = self.table.participant(character, self.game)
            possible_answers = self._answers_open_to(character)
            their_move = self._move_rolled_by(target, possible_answers)

        rolling_stats: Stats = {}  # Their sheet gives values only if they roll.
        if their_move or self.targeting.targets_answer:
            rolling_stats = participant.stats
        base = values_before_scene(
            self.game, self.table.house_rules(self.game.id), rolling_stats, their_move, target.values
        )
        controls = controls_for_target(self.game, self.targeting, self.roller_stats, participant.stats)
        values = base.changed_by(_allowed_overrides(target.overrides, controls)).values
        return ResolvedTarget(
            requested=target,
            name=name,
            character=character,
            move=their_move,
            possible_answers=possible_answers,
            values_before_changes=base.values,
            values=values,
            controls=controls,
            participant=replace(
                participant,
                name=name,
                stats_to_add=stats_to_add_of(their_move),
                explicit_values=_without_defaults(values, controls),
            ),
        )

    def _answers_open_to(self, character: Character) -> tuple[Move, ...]:
        """Return the moves that a target could answer with. There are none unless the roll is a contest."""
        if not self.targeting.targets_answer:
            return ()
        return _possible_answers(self.table.moves_of(character, self.game, self.request.scene_values), self.targeting)

    def _move_rolled_by(self, target: Target, possible_answers: tuple[Move, ...]) -> Move | None:
        """Return what a target rolls, if anything: their own move in a contest, or the roller's if they resist it."""
        if self.targeting.targets_answer:
            prefers_same_name = self.request.answers_with_same_name  # As in answering "Sword" with their own "Sword".
            return answering_move(possible_answers, target.answer_id, self.move, self.targeting, prefers_same_name)
        if self.move and self.targeting.targets_roll_instead:
            return _for_anyone(self.move)
        return None


def _without_defaults(values: Setup, controls: Iterable[Control]) -> dict[str, Any]:
    """Return the values of those of the controls that are not at their defaults."""
    return {control.key: values[control.key] for control in controls if values[control.key] != control.default}


def _possible_answers(moves: Sequence[Move], targeting: Targeting) -> tuple[Move, ...]:
    """Return those of a target's moves that they could roll in this contest."""
    return tuple(move for move in moves if targeting.move_can_answer(move) and not move.no_roll)


def _names(request: RollRequest, table: Table) -> list[str]:
    """Return a name for each target, no two alike. Raises InputError if one has been deleted."""
    names = []
    for target in request.targets:
        character = table.characters.get(target.character_id or NOBODY)
        if character is None:
            names.append(target.name)
        elif character.removed:
            raise InputError(f"{character.name} has been deleted.")
        else:
            names.append(character.name)
    return unique_names(names)


def _for_anyone(move: Move) -> Move:
    """Return a move without its owner's numbers, so that it reads the sheet of whoever makes it."""
    return Move(id=move.id, name=move.name, system=move.system, stats_to_add=move.stats_to_add)


def controls_for_target(game: Game, targeting: Targeting, roller_stats: Stats, target_stats: Stats) -> Controls:
    """Return the controls that can be set for one target: how many of a squad hit or are hit, then its modifiers."""
    if game.fight is None:
        return targeting.controls
    squad_counts = game.fight.squad_count_controls(targeting, roller_stats, target_stats)
    return (*squad_counts, *targeting.controls)


def targets_roll_the_move(targeting: Targeting, move: Move | None) -> bool:
    """Return whether the targets roll the roller's own move: to resist it, as a group, or to oppose a plain test."""
    if move is None:
        return False
    opposes_plain_test = targeting.targets_answer and move.is_standard  # A standard move is one that every sheet has.
    return targeting.targets_roll_instead or targeting.is_group or opposes_plain_test


def _allowed_overrides(overrides: Setup, controls: Controls) -> Setup:
    """Return the overrides that belong to these controls, with any count of minions cut to the most now offered."""
    allowed = {}
    for control in controls:
        if control.key not in overrides:
            continue
        override = overrides[control.key]
        is_whole_number = type(override) is int  # ``isinstance`` would let True and False through.
        if isinstance(control, Choice) and control.counts_repeats and is_whole_number:
            # This choice is a number of minions, with the options 1, 2, 3 and so on. It has fewer as minions fall.
            most_minions = len(control.options)
            override = min(override, most_minions)
        allowed[control.key] = override
    return allowed


def answering_move(
    answers: Sequence[Move], chosen_id: int | None, move: Move | None, targeting: Targeting, namesake_answers: bool
) -> Move | None:
    """Return the move that a target rolls in a contest. ``answers`` are those of their moves that they could use.

    It is the first of these that there is:

    1. The answer that was chosen for them, whose id is ``chosen_id``.
    2. Their own move with the same name as the roller's ``move``. This needs ``namesake_answers``, or a roll in which
       everyone makes the same move, such as a group test.
    3. The roller's move, rolled with the target's stats, if everyone makes the same move and that move adds a stat.
    4. Their first answer.
    """
    if chosen := move_with_id(answers, chosen_id):
        return chosen
    everyone_makes_it = targets_roll_the_move(targeting, move)
    may_use_namesake = namesake_answers or everyone_makes_it
    if move and may_use_namesake:
        namesake = move_called(answers, move.name)
        if namesake:
            return namesake
    if move and everyone_makes_it and move.stats_to_add:  # It adds a stat, which their own sheet can give.
        return _for_anyone(move)
    return next(iter(answers), None)


def against_words(difficulty: str, targeting: Targeting | None, targets: Sequence[ResolvedTarget]) -> str:
    """Return the difficulty and targets that follow a move's name: ", hard", " on 3 foes" or ", hard, on 3 foes"."""
    words = ""
    if difficulty:
        words = f", {difficulty}"
    if not (targeting and targets):
        return words
    if difficulty:
        words += ","
    return f"{words} {targeting.joined_by} {targets_in_words(targets)}"


def targets_in_words(targets: Sequence[ResolvedTarget]) -> str:
    """Name one or two targets, as in "Orc and Imp"; or count more, as in "3 foes"."""
    if len(targets) <= _MOST_NAMED:
        return listed([target.name for target in targets])
    if all(target.character and target.character.foe for target in targets):
        return f"{len(targets)} foes"
    if all(target.character and not target.character.foe for target in targets):
        return f"{len(targets)} heroes"
    return f"{len(targets)} others"
