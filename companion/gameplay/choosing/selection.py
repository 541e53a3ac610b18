"""What someone has chosen to roll. Each choice makes a new selection, so trying one out changes nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msgspec import Struct, structs

from companion.engine.character_rules import Targeting
from companion.engine.controls import Layer, Setup
from companion.engine.game import Game
from companion.engine.layering import named_scene, overrides_giving, own_values
from companion.engine.moves import Move
from companion.errors import InputError, quoted
from companion.gameplay.choosing import secrecy
from companion.gameplay.choosing.panel import Offered, offered_controls, target_controls
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolving import ResolvedRoll, resolve
from companion.gameplay.choosing.scene import FOES, GROUP, HEROES, Scene, listed_targets, names_opponent, scene_values
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID, Character


class Pick(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What one character has in hand in one game. ``last_of_kind`` is the move to go back to for each kind of roll.

    This is a stored format.
    """

    character: int
    system: str
    move: int | None = None
    typed: dict[str, Any] = {}
    overrides: dict[str, Any] = {}
    target_overrides: dict[str, dict[str, dict[str, Any]]] = {}  # By the targets' role, then by each one's key.
    last_of_kind: dict[str, int | None] = {}


@dataclass(frozen=True, eq=False)
class Selection:
    """It holds only references, so it follows the ``table``. Whoever or whatever has gone from that is passed over."""

    table: Table
    system: str = ""
    character_id: int = GM_ID
    picks: Mapping[tuple[int, str], Pick] = field(default_factory=dict)
    scenes: Mapping[str, Scene] = field(default_factory=dict)
    secret: bool = False

    @cached_property
    def game(self) -> Game:
        games = self.table.played_games
        return games.get(self.system) or next(iter(games.values()))

    @cached_property
    def character(self) -> Character:
        return self.table.at_table.get(self.character_id) or self.table.characters[GM_ID]

    @cached_property
    def scene(self) -> Scene:
        return self.scenes.get(self.game.id) or Scene()

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return self.table.moves_of(self.character, self.game, self.scene.values)

    @cached_property
    def pick(self) -> Pick:
        """Someone who has chosen nothing yet has in hand their first saved move that would not set the scene."""
        if chosen := self.picks.get((self.character.id, self.game.id)):
            return chosen
        plain = (move.id for move in self.moves if not (move.standard or named_scene(self.game, move.setup)))
        return Pick(character=self.character.id, system=self.game.id, move=next(plain, None))

    @cached_property
    def move(self) -> Move | None:
        return next((move for move in self.moves if move.id == self.pick.move), None)

    @cached_property
    def targeting(self) -> Targeting | None:
        return self.game.character_rules.targeting(self.values_of(self.move) | self.game.fitting(self.scene.values))

    @cached_property
    def side(self) -> str:
        """Whose choice of targets this roll takes. The GM shares the foes'."""
        if self.targeting and self.targeting.allies:
            return GROUP
        if self.character.foe or self.character.id == GM_ID:
            return FOES
        return HEROES

    @cached_property
    def resolved(self) -> ResolvedRoll:
        request = RollRequest(
            system=self.game.id,
            character=self.character.id,
            move=self.move.id if self.move else None,
            typed={} if self.move else self.pick.typed,
            scene=self.scene.values,
            targets=tuple(filter(self._in_reach, self._targets)),
            overrides=self.pick.overrides,
            secret=self.secret,
        )
        return resolve(request, self.table)

    @cached_property
    def controls(self) -> list[Offered]:
        return offered_controls(self.resolved)

    def values_of(self, move: Move | None) -> dict[str, Any]:
        """Return what the character would bring to a roll with this move, before the scene."""
        stats, house_rules = self.character.stats_in(self.game.id), self.table.house_rules(self.game.id)
        return dict(own_values(self.game, house_rules, stats, move, self.pick.typed).values)

    def can_target(self, character_id: int) -> bool:
        return self.targeting is not None and self._in_reach(Target(character=character_id))

    def with_game(self, system: str) -> "Selection":
        game = self.table.game(system)
        if system not in self.table.played_games:
            raise InputError(f"{game.title} is hidden in this campaign. Show it under File > Campaign settings.")
        return replace(self, system=system)

    def with_character(self, character_id: int) -> "Selection":
        return replace(self, character_id=character_id)

    def with_secret(self, secret: bool) -> "Selection":
        return replace(self, secret=secret)

    def with_move(self, move: Move | None) -> "Selection":
        """With a move in hand, on its game's tab. If it names a difficulty or an opponent, those become the scene."""
        if move is None:
            kind = self.game.kind
            return self.with_pick(move=None, typed=self.pick.typed | ({kind.key: self.kind} if kind else {}))
        return self.with_game(move.system).with_pick(move=move.id).with_scene_of(move.setup)

    def resolved_with(self, move: Move | None) -> ResolvedRoll:
        """Return what choosing one of the character's moves would roll; for the one in hand, what it rolls now."""
        if move == self.move:
            return self.resolved
        # Most moves change nothing but the request's move, which spares working out the rest again.
        if move and self.move and self.kind_of(move) == self.kind and not named_scene(self.game, move.setup):
            return resolve(structs.replace(self.resolved.request, move=move.id), self.table, like=self.resolved)
        return self.with_move(move).resolved

    def with_saved(self, move: Move, rolled: Setup) -> "Selection":
        """With a move in hand that has just been made from a roll whose values were ``rolled``. They still are."""
        holding = self.with_pick(move=move.id, overrides={})
        changed = {key: rolled[key] for key in self.game.fitting(rolled) if key in self.pick.overrides}
        return holding.with_pick(overrides=overrides_giving(self.game, holding.resolved.base, changed))

    def with_scene_of(self, setup: Setup) -> "Selection":
        """With the difficulty and the opponents that a setup names. What it does not name stays."""
        values = scene_values(self.game, self.scene.values, setup)
        if values == self.scene.values:
            changed = self
        else:
            changed = self.with_scene(structs.replace(self.scene, values=values))
        if names_opponent(self.game, setup):
            return changed.with_targets(listed_targets(self.table, self.game, setup))
        return changed

    @cached_property
    def kinds(self) -> Mapping[str, str]:
        """The kinds of roll that sort the moves under the table's rules, each with its label. Most games have none."""
        kind = self.game.kind
        if kind and not kind.unmet_need(self.values_of(None)):
            return kind.options
        return {}

    @cached_property
    def kind(self) -> str:
        return self.kind_of(self.move)

    def kind_of(self, move: Move | None) -> str:
        kind = self.game.kind
        if kind is None:
            return ""
        if move:
            own = move.setup
        else:
            own = self.pick.typed
        return str(self.game.fitting(own).get(kind.key, kind.default))

    def with_kind(self, kind: str) -> "Selection":
        """With the move of that kind that was last in hand; or the first; or none, if the character has none."""
        control = self.game.kind
        if control is None or kind not in self.kinds:
            raise InputError(f"There is no kind of roll called {quoted(kind)} here.")
        last = {each: move for each, move in self.pick.last_of_kind.items() if each != self.kind}
        # The first is not remembered, so that one which has come before it since, such as a save, is chosen.
        if self.move != self._first_of(self.kind):
            if self.move:
                last[self.kind] = self.move.id
            else:
                last[self.kind] = None
        moves, first = [move for move in self.moves if self.kind_of(move) == kind], self._first_of(kind)
        wanted = last.get(kind, first.id if first else None)
        if wanted is None:
            move = None
        else:
            move = next((move for move in moves if move.id == wanted), first)
        typed = self.pick.typed | {control.key: kind}
        return self.with_pick(move=move.id if move else None, typed=typed, last_of_kind=last)

    def offered(self, key: str) -> Offered:
        return _found(self.controls, key)

    def with_value(self, key: str, value: object) -> "Selection":
        """With one of the offered controls set, in the layer that it belongs to."""
        offered, system = self.offered(key), self.game.id
        value = offered.control.validate(value)
        if offered.layer is Layer.ROLL:
            return self.with_pick(overrides=self._overridden(self.pick.overrides, offered, self.resolved.base, value))
        if offered.layer is Layer.SCENE:
            return self.with_scene(structs.replace(self.scene, values=self.scene.values | {key: value}))
        if offered.layer is Layer.HOUSE:
            return replace(self, table=replace(self.table, options=self.table.options.with_rule(system, key, value)))
        if offered.layer is Layer.SHEET and (self.character.id != GM_ID or key in self.character.stats_in(system)):
            return replace(self, table=self.table.with_character(self.character.with_stat(system, key, value)))
        return self.with_pick(typed=self.pick.typed | {key: value})

    def with_targets(self, targets: Iterable[Target]) -> "Selection":
        """Return who they are goes into the scene.

        What they have for this roll stays with the roller, and with their role.
        """
        targets = tuple(targets)
        changed = self.with_scene(
            self.scene.with_targets(self.side, tuple(structs.replace(t, overrides={}) for t in targets))
        )
        own = {target.key: target.overrides for target in targets if target.overrides}
        if self.targeting is None or own == self.pick.target_overrides.get(self.targeting.role, {}):
            return changed
        return changed.with_pick(target_overrides=self.pick.target_overrides | {self.targeting.role: own})

    def with_targeted(self, character_ids: Iterable[int], chosen: bool) -> "Selection":
        """With these characters made targets, as far as the roll has room; or let go. A lone target is replaced."""
        ids = [character_id for character_id in character_ids if self.can_target(character_id)]
        targets, only_one = list(self._targets), self.targeting is not None and self.targeting.most == 1
        if only_one and len(self.resolved.targets) > 1:
            return self.with_targets([Target(character=each) for each in ids[:1]] or targets)
        if not chosen:
            return self.with_targets(target for target in targets if target.character not in ids)
        known = {target.character for target in targets}
        new = [Target(character=each) for each in ids if each not in known]
        if only_one:
            return self.with_targets(new[:1] or targets)
        most = 0
        if self.targeting:
            most = self.targeting.most
        room = most - len(self.resolved.targets)
        if new and room <= 0:
            raise InputError(f"This roll takes at most {most} targets. Let one go first.")
        order = {character_id: place for place, character_id in enumerate(self.table.at_table)}
        return self.with_targets(
            sorted([*targets, *new[:room]], key=lambda target: order.get(target.character or 0, len(order)))
        )

    def with_target(self, old: Target, *new: Target) -> "Selection":
        """With one of the targets replaced, or let go."""
        targets = list(self._targets)
        if old not in targets:
            raise InputError("That is no longer a target.")
        place = targets.index(old)
        return self.with_targets([*targets[:place], *new, *targets[place + 1 :]])

    def with_answer(self, name: str, move_id: int) -> "Selection":
        """With the move that the target called ``name`` answers with."""
        target = self.resolved.target(name).target
        return self.with_target(target, structs.replace(target, move=move_id))

    def with_target_value(self, name: str, key: str, value: object) -> "Selection":
        target = self.resolved.target(name)
        offered = _found(target_controls(self.resolved, target), key)
        overrides = self._overridden(target.target.overrides, offered, target.base, offered.control.validate(value))
        return self.with_target(target.target, structs.replace(target.target, overrides=overrides))

    def after_rolling(self) -> "Selection":
        """Without what lasts one roll: the roller's changes, the targets', and Secret."""
        return self.with_pick(overrides={}, target_overrides={}).with_secret(False)

    def with_pick(self, **changes: Any) -> "Selection":
        pick = structs.replace(self.pick, **changes)
        return replace(self, picks={**self.picks, (pick.character, pick.system): pick})

    def with_scene(self, scene: Scene) -> "Selection":
        return replace(self, scenes={**self.scenes, self.game.id: scene})

    def with_scene_concealed(self, system: str, roll_id: int) -> "Selection":
        scene = secrecy.concealed(self.scenes.get(system) or Scene(), roll_id)
        return replace(self, scenes={**self.scenes, system: scene})

    @cached_property
    def _targets(self) -> list[Target]:
        """This side's targets, each with what the roller has given them for this roll."""
        if self.targeting:
            own = self.pick.target_overrides.get(self.targeting.role, {})
        else:
            own = {}
        return [
            structs.replace(target, overrides=own.get(target.key, {}))
            for target in self.scene.targets.get(self.side, ())
        ]

    def _first_of(self, kind: str) -> Move | None:
        moves = [move for move in self.moves if self.kind_of(move) == kind]
        return next((move for move in moves if move.standard), next(iter(moves), None))

    def _overridden(self, overrides: Setup, offered: Offered, base: Setup, value: object) -> dict[str, Any]:
        key = offered.control.key
        others = {each: change for each, change in overrides.items() if each != key}
        if offered.relative:
            return others | ({key: value} if value else {})
        return others | overrides_giving(self.game, base, {key: value})

    def _in_reach(self, target: Target) -> bool:
        """Nobody is their own target, though they may be in their own group."""
        if target.character is None:
            return True
        others = target.character != self.character.id or self.side == GROUP
        return others and target.character != GM_ID and target.character in self.table.at_table


def _found(controls: Iterable[Offered], key: str) -> Offered:
    for offered in controls:
        if offered.control.key == key:
            return offered
    raise InputError(f"{quoted(key)} cannot be changed for this roll.")
