"""Turns a request into the setup that is rolled. Every front's odds and rolls come from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.character_rules import Description, Targeting
from companion.engine.check import Check
from companion.engine.conditions import conditions_in
from companion.engine.controls import Layer, Number, Setup, Stats
from companion.engine.fight import AdjustedSetup
from companion.engine.game import Game
from companion.engine.layering import own_values
from companion.engine.moves import Move
from companion.engine.names import Names
from companion.engine.roll import Roll
from companion.engine.rolling import roll_game
from companion.engine.situation import ConditionSource, Participant, Situation
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.targets import ResolvedTarget, against_words, follow_the_move, resolve_targets
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import counted


@dataclass(frozen=True, eq=False)
class ResolvedRoll:
    """A request with everything looked up.

    ``setup`` is what the game's rule takes. ``values`` are what was chosen for it, ``sources`` names the layer
    that each came from, and ``base`` is what they were before this roll's changes. ``against`` follows the move's
    name, as in " on Orc". ``misfits`` tells of stored values that the game no longer takes. ``adjusted`` is what
    conditions and circumstances have added.
    """

    request: RollRequest
    game: Game
    character: Character
    move: Move | None
    targeting: Targeting | None
    targets: tuple[ResolvedTarget, ...]
    base: Setup
    values: Setup
    sources: Mapping[str, Layer]
    setup: Setup
    names: Names
    what: str
    against: str
    misfits: Sequence[str]
    situation: Situation
    adjusted: AdjustedSetup
    description: Description

    @property
    def heading(self) -> str:
        return (self.what or self.game.title) + self.against

    @cached_property
    def stakes(self) -> Stakes:
        return self.game.stakes(self.situation)

    @property
    def lasting_situation(self) -> Situation | None:
        """The situation, if the roll has any effect for it to bear on."""
        if self.stakes.has_effects:
            return self.situation
        return None

    @property
    def members(self) -> dict[str, int]:
        """The id of each character who is a target, by the name that they have in the roll."""
        return {target.name: target.character.id for target in self.targets if target.character}

    def overreach(self, stakes: Stakes) -> str:
        """Return what the move is meant for, such as "1 target", if more creatures than that have been chosen."""
        most = 0
        if self.move and self.targeting and not self.targeting.answer:
            most = self.move.most_targets
        if most and stakes.creatures_hit > most:
            return counted(most, "target")
        return ""

    def plain_notes(self, stakes: Stakes) -> list[str]:
        """Those of the ``notes`` that tell no more of the targets than ``stakes`` knows."""
        meant_for = self.overreach(stakes)
        return [*self.misfits, *self.adjusted.notes, *[f"{self.what} is for {meant_for}"] * bool(meant_for)]

    @property
    def notes(self) -> list[str]:
        """What the roller should know about the setup, in words."""
        rollers = [(target.name, target.character, target.move) for target in self.targets]
        if not (self.targeting and (self.targeting.allies or self.targeting.resist)):
            rollers.insert(0, (self.character.name, self.character, self.move))
        rules = self.game.character_rules
        if self.targeting and self.targeting.answer:
            answering = self.targets
        else:
            answering = ()
        unarmed = [
            f"{target.name} has no move here, so rolls {rules.move_line(target.values)}"
            for target in answering
            if target.character and not target.move
        ]
        down = [
            f"{target.name} is down" for target in self.situation.targets if self.game.is_down(target.stats, target.foe)
        ]
        return [*self.description.notes, *self.plain_notes(self.stakes), *unarmed, *down] + [
            f"{name}’s sheet has no {' or '.join(rules.usable[key] for key in move.uses)}"
            for name, character, move in rollers
            if character and move and move.uses and character.stats_in(self.game.id).keys().isdisjoint(move.uses)
        ]

    def target(self, name: str) -> ResolvedTarget:
        for target in self.targets:
            if target.name == name:
                return target
        raise InputError(f"{name} is no longer a target.")

    @property
    def incompleteness(self) -> str:
        """Why the targets do not suit the roll; empty if they do."""
        if self.targeting and self.targeting.allies and not (self.targets or self.request.fixed):
            return "Choose the characters who take part, with the ring beside each name."
        if self.targeting and len(self.targets) > self.targeting.most:
            return f"This roll takes at most {counted(self.targeting.most, 'target')}."
        return ""

    def refuse_if_incomplete(self) -> None:
        """Raises InputError, saying what is wrong, if the targets or the fixed values do not suit the roll."""
        if self.incompleteness:
            raise InputError(self.incompleteness)
        if self.request.fixed:
            flags = self.game.flags
            flags.validate(flags.effective(flags.write(self.setup)) | self.request.fixed)

    @cached_property
    def check(self) -> Check:
        """Raises InputError, saying what is wrong, if this cannot be rolled."""
        self.refuse_if_incomplete()
        return self.game.check(self.setup, self.names)

    def throw(self, source: FaceSource) -> Roll:
        """Throw the dice, and store nothing."""
        self.refuse_if_incomplete()
        return roll_game(self.game, self.setup, source, self.names, self.lasting_situation)

    def same_as(self, other: "ResolvedRoll") -> bool:
        """Return whether the two would be rolled and stored alike."""
        return self._stored() == other._stored()

    def _stored(self) -> tuple[object, ...]:
        who = self.character.id, self.character.name, self.members
        return self.game, who, self.heading, self.setup, self.names, self.situation.effects, self.request.secret


def resolve(request: RollRequest, table: Table, like: ResolvedRoll | None = None) -> ResolvedRoll:
    """Raises InputError if the request's game or move is gone. Whether it can be rolled is for ``check`` to say.

    ``like`` is the same request with another move, whose targets then need not be looked up again.
    """
    game, character = table.game(request.system), table.characters[request.character]
    rules, stats = game.character_rules, character.stats_in(game.id)
    move = None
    if request.move is not None:
        move = next((each for each in table.moves_of(character, game, request.scene) if each.id == request.move), None)
        if move is None:
            raise InputError(f"{character.name} no longer has that move.")

    base = own_values(game, table.house_rules(game.id), stats, move, request.typed).with_layer(
        Layer.SCENE, request.scene
    )
    # A change to a move's numbers waits while no move is in hand, as the panel then has no place to show it.
    overrides = {key: change for key, change in request.overrides.items() if move or game.layer_of(key) is Layer.ROLL}
    layered = base.changed_by(overrides)
    fixed = _fixed_values(request, game, layered.values)
    layered = layered.with_layer(Layer.ROLL, fixed)

    targeting = rules.targeting(layered.values)
    targets: tuple[ResolvedTarget, ...] = ()
    if targeting:
        same = (
            like and like.targeting is targeting and not any(follow_the_move(targeting, m) for m in (move, like.move))
        )
        if like and same:
            targets = like.targets
        else:
            targets = resolve_targets(request, table, stats, move, targeting)
    setup = game.effective(
        {**rules.setup(layered.values, [(target.name, target.values) for target in targets]), **fixed}
    )
    values = {**layered.values, **setup}
    situation = _situation(character, stats, move, {key: values[key] for key in layered.sources}, targets)
    situation = replace(situation, sources=_condition_sources(table, game, stats))
    adjusted = AdjustedSetup(setup)
    if game.fight and not request.whole:
        adjusted = game.fight.adjusted_setup(setup, values, situation)
    description = rules.describe(stats, move, base.values, values)
    plain_name, difficulty = description.title, description.difficulty
    replacing = {key: change for key, change in overrides.items() if not isinstance(game.by_key.get(key), Number)}
    opponent = ""
    if len(targets) == 1:
        opponent = targets[0].name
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
        names=Names(description.terms, opponent, adjusted.reasons),
        what=move.name if move else plain_name,
        against=against_words(difficulty if move or not plain_name else "", targeting, targets),
        misfits=game.misfits({**(move.setup if move else request.typed), **replacing, **fixed}),
        situation=situation,
        adjusted=adjusted,
        description=description,
    )


def _fixed_values(request: RollRequest, game: Game, below: Setup) -> Setup:
    """Translate a request's flags into the game's own values."""
    if request.whole:
        return {**game.defaults, **game.flags.read(request.fixed)}
    if request.fixed:
        return game.flags.read_over(below, request.fixed)
    return {}


def _situation(
    roller: Character,
    stats: dict[str, Any],
    move: Move | None,
    chosen: dict[str, Any],
    targets: Sequence[ResolvedTarget],
) -> Situation:
    move = move or Move(name="", system="")
    return Situation(
        roller=Participant(
            name=roller.name, character=roller.id, foe=roller.foe, stats=stats, uses=move.uses, chosen=chosen
        ),
        targets=tuple(target.participant for target in targets),
        escapes=move.escapes,
        keywords=move.keywords,
        effects=move.effects,
    )


def _condition_sources(table: Table, game: Game, roller: Stats) -> tuple[ConditionSource, ...]:
    sources = []
    for condition in conditions_in(roller):
        if source := table.source_of(condition):
            down = not source.seated or game.is_down(source.stats_in(game.id), source.foe)
            sources.append(ConditionSource(source.id, source.name, down))
    return tuple(sources)
