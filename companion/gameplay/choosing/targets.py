"""Looks up a request's targets: who they are, what they answer with, and what they have for this roll."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.engine.character_rules import Targeting
from companion.engine.controls import Choice, Controls, Setup, Stats
from companion.engine.game import Game
from companion.engine.layering import own_values
from companion.engine.moves import Move
from companion.engine.situation import Participant
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import listed, unique_names

_MOST_NAMED = 2


@dataclass(frozen=True)
class ResolvedTarget:
    """``answers`` are the moves that they could answer with. ``base`` is their ``values`` before this roll's.

    ``controls`` are what they can be given for this roll.
    """

    target: Target
    name: str
    character: Character | None
    move: Move | None
    answers: tuple[Move, ...]
    base: Setup
    values: Setup
    controls: Controls
    participant: Participant


def resolve_targets(
    request: RollRequest, table: Table, roller: Stats, move: Move | None, targeting: Targeting
) -> tuple[ResolvedTarget, ...]:
    """``roller`` is the roller's sheet. Raises InputError if a target has been deleted."""
    game = table.game(request.system)
    chosen = [(target, table.characters.get(target.character or 0)) for target in request.targets]
    for _, character in chosen:
        if character and character.removed:
            raise InputError(f"{character.name} has been deleted.")
    names = unique_names([character.name if character else target.name for target, character in chosen])
    resolved = []
    for name, (target, character) in zip(names, chosen, strict=True):
        answers, answer, stats = tuple[Move, ...](), None, character.stats_in(game.id) if character else {}
        if character and targeting.answer:
            answers = tuple(filter(targeting.can_answer, table.moves_of(character, game, request.scene)))
            answer = _answer(answers, target.move, move, targeting)
        elif character and move and targeting.resist:
            answer = Move(id=move.id, name=move.name, system=move.system, uses=move.uses)
        base = own_values(
            game, table.house_rules(game.id), stats if answer or targeting.answer else {}, answer, target.values
        )
        controls = controls_for_target(game, targeting, roller, stats)
        values = base.changed_by(_allowed(target.overrides, controls)).values
        participant = Participant(
            name=name,
            character=target.character,
            foe=bool(character and character.foe),
            stats=stats,
            uses=answer.uses if answer else (),
            chosen={control.key: values[control.key] for control in controls if values[control.key] != control.default},
        )
        resolved.append(
            ResolvedTarget(target, name, character, answer, answers, base.values, values, controls, participant)
        )
    return tuple(resolved)


def controls_for_target(game: Game, targeting: Targeting, roller: Stats, target: Stats) -> Controls:
    """Return what one target can be given for one roll."""
    if game.fight is None:
        return targeting.controls
    return *game.fight.target_counts(targeting, roller, target), *targeting.controls


def follow_the_move(targeting: Targeting, move: Move | None) -> bool:
    """Return whether the targets roll the roller's own move."""
    return move is not None and (targeting.resist or targeting.allies or (targeting.answer and move.standard))


def _allowed(overrides: Setup, controls: Controls) -> Setup:
    """Return the changes that these controls take. A count stops at the most that there are."""
    allowed = {}
    for control in (control for control in controls if control.key in overrides):
        change = overrides[control.key]
        if isinstance(control, Choice) and control.counting and type(change) is int:
            change = min(change, len(control.options))
        allowed[control.key] = change
    return allowed


def _answer(theirs: Sequence[Move], chosen: int | None, move: Move | None, targeting: Targeting) -> Move | None:
    """Return the move chosen for them; or the roller's own, where everyone makes the same test; or else their first."""
    if found := next((their for their in theirs if their.id == chosen), None):
        return found
    if move and follow_the_move(targeting, move):
        namesake = next((their for their in theirs if their.name.casefold() == move.name.casefold()), None)
        # A move that reads the sheet is anyone's to make.
        if namesake or move.uses:
            return namesake or Move(id=move.id, name=move.name, system=move.system, uses=move.uses)
    return next(iter(theirs), None)


def against_words(difficulty: str, targeting: Targeting | None, targets: Sequence[ResolvedTarget]) -> str:
    """Return what follows a move's name, such as ", hard" or " on 3 foes"."""
    words = ""
    if difficulty:
        words = f", {difficulty}"
    if not (targeting and targets):
        return words
    whom = listed([target.name for target in targets])
    if len(targets) > _MOST_NAMED:
        sides = {target.character.foe if target.character else None for target in targets}
        whom = f"{len(targets)} {'foes' if sides == {True} else 'heroes' if sides == {False} else 'others'}"
    return f"{words}{',' if words else ''} {targeting.joined_by} {whom}"
