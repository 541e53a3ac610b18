"""What someone has chosen to roll. Each choice makes a new selection, so trying one out changes nothing."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.character_rules import Targeting
from companion.engine.controls import Layer, Setup
from companion.engine.game import Game
from companion.engine.layering import overrides_giving, scene_values_in, values_before_scene
from companion.engine.moves import ALLIES, SELF, Move, id_of, move_with_id, place_in_list
from companion.errors import InputError, quoted
from companion.gameplay.choosing import secrecy
from companion.gameplay.choosing.panel import Offered, offered_controls, target_controls
from companion.gameplay.choosing.pick import Pick
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.choosing.scene import (
    FOES_TARGETS,
    FOR_ALLIES,
    GROUP_MEMBERS,
    HEROES_TARGETS,
    Scene,
    listed_targets,
    names_opponent,
    scene_values_after_choosing,
)
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID, NOBODY, Character


class Selection(Struct, frozen=True, eq=False, dict=True):
    """The chosen game and character, with every character's pick and every game's scene.

    It holds only ids, which are looked up in the ``table``. If the game or the character is no longer there, the first
    game or the GM is used instead. A move or a target that has gone is ignored.
    """

    table: Table
    system: str = ""  # The chosen game's id.
    character_id: int = GM_ID
    picks: Mapping[tuple[int, str], Pick] = {}  # By the character's id and the game's.
    scenes: Mapping[str, Scene] = {}  # By the game's id.
    secret: bool = False
    missing_move_name: str = ""  # For a player who is called on for a move that they do not have: that move's name.

    @cached_property
    def game(self) -> Game:
        """The chosen game; or the first that is played, if that one is hidden or gone."""
        games = self.table.played_games
        return games.get(self.system) or next(iter(games.values()))

    @cached_property
    def character(self) -> Character:
        """The chosen character. If that character has left the table, it is the GM."""
        return self.table.characters_at_table.get(self.character_id) or self.table.characters[GM_ID]

    @cached_property
    def scene(self) -> Scene:
        return self.scenes.get(self.game.id) or Scene()

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The chosen character's moves in the chosen game: their own, and then the game's standard ones."""
        return self.table.moves_of(self.character, self.game, self.scene.values)

    @cached_property
    def pick(self) -> Pick:
        """The move that the character has selected in this game, with its changes.

        Until they choose, it is their first saved move that names no difficulty or opponent, as those change the scene.
        """
        if chosen := self.picks.get((self.character.id, self.game.id)):
            return chosen
        saved_moves = (move for move in self.moves if not (move.is_standard or move.no_roll))
        suitable_ids = (move.id for move in saved_moves if not scene_values_in(self.game, move.setup))
        first_id = next(suitable_ids, None)  # None selects the custom roll.
        return Pick(character_id=self.character.id, system=self.game.id, move_id=first_id)

    @cached_property
    def move(self) -> Move | None:
        """The selected move, or None for the custom roll.

        A standard move can go away, as the save against a condition does when that ends. The first of its kind, such as
        the next save, then takes its place.
        """
        move = move_with_id(self.moves, self.pick.move_id)
        was_standard = self.pick.move_id is not None and self.pick.move_id < 0  # Standard moves have ids below 0.
        if move is None and was_standard:
            # Selecting a standard move also gives its kind to the custom roll, so the kind can be read from there.
            kind_of_custom_roll = self.kind_of(move=None)
            return self._first_of(kind_of_custom_roll)
        return move

    @cached_property
    def targeting(self) -> Targeting | None:
        """The part that targets play in the selected roll, or None if it takes none."""
        values = self.values_without_scene(self.move) | self.game.accepted_values(self.scene.values)
        return self.game.character_rules.targeting(values)

    @cached_property
    def target_list_key(self) -> str:
        """Which of the scene's lists of targets this roll uses: the heroes', the foes', or the members of a group.

        The GM uses the same list as the foes. Moves that are aimed at allies have a separate list, so that they do not
        land on an enemy who is still targeted.
        """
        if self.targeting and self.targeting.is_group:
            return GROUP_MEMBERS
        side = HEROES_TARGETS
        if self.character.foe or self.character.id == GM_ID:
            side = FOES_TARGETS
        if self._aimed_at == ALLIES:
            return side + FOR_ALLIES
        return side

    @property
    def _aimed_at(self) -> str:
        """Whom the selected move is for: ALLIES, SELF, or "" for anyone."""
        if self.move is None:
            return ""
        return self.move.aimed_at

    @cached_property
    def resolved(self) -> ResolvedRoll:
        """The roll that these choices ask for, looked up in the table."""
        custom_values = self.pick.custom_values
        if self.move:
            custom_values = {}  # The custom roll's numbers count only while no move is selected.
        request = RollRequest(
            system=self.game.id,
            character_id=self.character.id,
            move_id=id_of(self.move),
            custom_values=custom_values,
            scene_values=self.scene.values,
            targets=tuple(filter(self._may_choose, self._scene_targets)),
            overrides=self.pick.overrides,
            secret=self.secret,
            missing_move_name=self.missing_move_name,
            answers_with_same_name=True,  # By default, an opponent answers with their own move of the same name.
        )
        return resolve(request, self.table)

    @cached_property
    def controls(self) -> list[Offered]:
        """The controls that the panel offers for the selected roll, each with its value."""
        return offered_controls(self.resolved)

    def values_without_scene(self, move: Move | None) -> dict[str, Any]:
        """Return the values that the house rules, a move and the character's sheet give. The scene is not added."""
        stats = self.character.stats_in(self.game.id)
        house_rules = self.table.house_rules(self.game.id)
        return dict(values_before_scene(self.game, house_rules, stats, move, self.pick.custom_values).values)

    def can_target(self, character_id: int) -> bool:
        """Return whether the selected roll takes targets, and this character may be one."""
        return self.targeting is not None and self._may_choose(Target(character_id=character_id))

    def with_table(self, table: Table) -> "Selection":
        """Return the selection on a changed table. Whoever has just fallen stops being a target, in every game."""
        without_fallen = self.without_targets(lambda target, system: _has_fallen(target, system, self.table, table))
        return replace(without_fallen, table=table)

    def without_targets(self, should_remove: Callable[[Target, str], bool]) -> "Selection":
        """Remove some targets from every game's scene. ``should_remove`` is given each target, and the game's id."""
        scenes = dict(self.scenes)
        for system, scene in self.scenes.items():
            for list_key, targets in scene.targets.items():
                kept = tuple(target for target in targets if not should_remove(target, system))
                scenes[system] = scenes[system].with_targets(list_key, kept)
        return replace(self, scenes=scenes)

    def with_game(self, system: str) -> "Selection":
        """Choose the game whose id is ``system``. Raises InputError if it is hidden or not installed."""
        game = self.table.game(system)
        if system not in self.table.played_games:
            raise InputError(f"{game.title} is hidden in this campaign. Show it under File > Campaign settings.")
        return replace(self, system=system)

    def with_character(self, character_id: int) -> "Selection":
        return replace(self, character_id=character_id)

    def with_secret(self, secret: bool) -> "Selection":
        return replace(self, secret=secret)

    def with_move(self, move: Move | None) -> "Selection":
        """Select a move, on its game's tab. If it names a difficulty or an opponent, those become the scene.

        With None, go back to the custom roll as it was last set, but stay on the present kind of roll, such as a test.
        """
        if move is None:
            custom_values = dict(self.pick.custom_values)
            if self.game.kind_control:
                custom_values[self.game.kind_control.key] = self.kind
            return self.with_pick(move_id=None, custom_values=custom_values)
        chosen = self.with_game(move.system).with_pick(move_id=move.id)
        kind_control = chosen.game.kind_control
        if move.is_standard and kind_control:
            # A standard move can leave the list, as a saving throw does when its effect ends. Give the custom roll the
            # same kind, so that the selection then stays on that kind of roll.
            custom_values = chosen.pick.custom_values | {kind_control.key: chosen.kind_of(move)}
            chosen = chosen.with_pick(custom_values=custom_values)
        return chosen.with_scene_of(move.setup)

    def resolved_with(self, move: Move | None) -> ResolvedRoll:
        """Return what choosing one of the character's moves would roll; for the selected move, what it rolls now."""
        if move == self.move:
            return self.resolved
        # A shortcut: a move of the same kind that sets no scene changes only the request's move, so reuse the rest.
        if move and self.move:
            has_same_aim_and_kind = move.aimed_at == self.move.aimed_at and self.kind_of(move) == self.kind
            if has_same_aim_and_kind and not scene_values_in(self.game, move.setup):
                request = replace(self.resolved.request, move_id=move.id)
                return resolve(request, self.table, reuse_targets_of=self.resolved)
        return self.with_move(move).resolved

    def with_saved_move(self, move: Move, rolled: Setup) -> "Selection":
        """Select a move that was just saved from a roll whose values were ``rolled``.

        Changes for this roll that were saved into the move are cleared, so that they do not count twice. The rest stay.
        """
        changed_keys = self.pick.overrides.keys()
        values_to_reach = {
            key: value for key, value in self.game.accepted_values(rolled).items() if key in changed_keys
        }
        on_new_move = self.with_pick(move_id=move.id, overrides={})
        # Keep only the changes that are still needed to get from the new move's own values to those that were rolled.
        still_needed = overrides_giving(self.game, on_new_move.resolved.values_before_changes, values_to_reach)
        return on_new_move.with_pick(overrides=still_needed)

    def with_scene_of(self, setup: Setup) -> "Selection":
        """Take the difficulty and the opponents that a setup names. What it does not name stays."""
        values = scene_values_after_choosing(self.game, self.scene.values, setup)
        if values == self.scene.values:
            changed = self
        else:
            changed = self.with_scene(replace(self.scene, values=values))
        if names_opponent(self.game, setup):
            return changed.with_targets(listed_targets(self.table, self.game, setup))
        return changed

    @cached_property
    def kinds(self) -> Mapping[str, str]:
        """The kinds of roll that moves are grouped by, each with its label.

        It is empty if the game has none, or if the table's rules turn them off.
        """
        kind_control = self.game.kind_control
        if kind_control is None:
            return {}
        is_turned_off = kind_control.unmet_need(self.values_without_scene(move=None))
        if is_turned_off:
            return {}
        return kind_control.options

    @cached_property
    def kind(self) -> str:
        """The kind of the selected roll, such as "test". It is empty in a game that has no kinds."""
        return self.kind_of(self.move)

    def kind_of(self, move: Move | None) -> str:
        """Return which kind of roll a move is, such as an ability or a test. With no move, that of the custom roll."""
        kind_control = self.game.kind_control
        if kind_control is None:
            return ""
        if move:
            values = move.setup
        else:
            values = self.pick.custom_values
        return str(self.game.accepted_values(values).get(kind_control.key, kind_control.default))

    def with_kind(self, kind: str) -> "Selection":
        """Switch to a kind of roll, and select the move of that kind that was last selected, or else its first."""
        control = self.game.kind_control
        if control is None or kind not in self.kinds:
            raise InputError(f"There is no kind of roll called {quoted(kind)} here.")
        last_of_kind = dict(self.pick.last_of_kind)
        # Remember the move that is being left, unless it is the first of its kind. Coming back then selects whichever
        # is first by that time, which may be a newly saved move.
        if self.move == self._first_of(self.kind):
            last_of_kind.pop(self.kind, None)
        else:
            last_of_kind[self.kind] = id_of(self.move)

        # Go back to what was last selected of the new kind. A remembered None stands for the custom roll.
        was_custom_roll = kind in last_of_kind and last_of_kind[kind] is None
        if was_custom_roll:
            move = None
        else:
            move = move_with_id(self._moves_of_kind(kind), last_of_kind.get(kind)) or self._first_of(kind)
        return self.with_pick(
            move_id=id_of(move), custom_values=self.pick.custom_values | {control.key: kind}, last_of_kind=last_of_kind
        )

    def offered_control(self, key: str) -> Offered:
        """Return the panel's control with that key. Raises InputError if this roll does not offer it."""
        return _offered_with_key(self.controls, key)

    def with_value(self, key: str, value: object) -> "Selection":
        """Set one of the offered controls, in the layer that it belongs to."""
        offered = self.offered_control(key)
        system = self.game.id
        value = offered.control.validate(value)
        if offered.layer is Layer.ROLL:
            overrides = self._overrides_with_value(
                self.pick.overrides, offered, self.resolved.values_before_changes, value
            )
            return self.with_pick(overrides=overrides)
        if offered.layer is Layer.SCENE:
            return self.with_scene(replace(self.scene, values=self.scene.values | {key: value}))
        if offered.layer is Layer.HOUSE:
            options = self.table.options.with_rule(system, key, value)
            return replace(self, table=replace(self.table, options=options))
        # The GM usually has no sheet, and trying out a number should not start one.
        gm_lacks_this_stat = self.character.id == GM_ID and key not in self.character.stats_in(system)
        if offered.layer is Layer.SHEET and not gm_lacks_this_stat:
            character = self.character.with_stat(system, key, value)
            return replace(self, table=self.table.with_character(character))
        # Anything else is a number of the custom roll.
        return self.with_pick(custom_values=self.pick.custom_values | {key: value})

    def with_targets(self, targets: Iterable[Target]) -> "Selection":
        """Replace the targets.

        Who they are goes into the scene, and lasts. Their overrides, such as an edge against one of them, go into the
        roller's pick, and last one roll.
        """
        targets = tuple(targets)
        bare_targets = tuple(replace(target, overrides={}) for target in targets)
        changed = self.with_scene(self.scene.with_targets(self.target_list_key, bare_targets))
        overrides_by_target = {target.key: target.overrides for target in targets if target.overrides}
        if self.targeting is None:
            return changed
        role = self.targeting.role  # Such as "target" or "opponent". Each role keeps its own overrides.
        if overrides_by_target == self.pick.target_overrides.get(role, {}):
            return changed  # There is nothing new to keep in the pick.
        return changed.with_pick(target_overrides=self.pick.target_overrides | {role: overrides_by_target})

    def with_characters_targeted(self, character_ids: Iterable[int], chosen: bool) -> "Selection":
        """Add these characters to the targets; or, if not ``chosen``, remove them.

        There is one exception. If a roll takes one target but has several, left from an earlier roll, a click on anyone
        makes them the only target, even if it would otherwise remove them.
        """
        ids = [character_id for character_id in character_ids if self.can_target(character_id)]
        most = self._most_targets(number_being_chosen=len(ids))
        has_too_many_for_one = most == 1 and len(self.resolved.targets) > 1
        if has_too_many_for_one and ids:
            return self.with_targets([Target(character_id=ids[0])])
        if chosen:
            return self._with_targets_added(ids, most)
        return self.with_targets(target for target in self._scene_targets if target.character_id not in ids)

    def _with_targets_added(self, character_ids: list[int], most: int) -> "Selection":
        """Target as many of these characters as fit within ``most`` targets. Raises InputError if none fits.

        If ``most`` is 1, the first of them takes the place of the present target instead.
        """
        already_targeted = {target.character_id for target in self._scene_targets}
        new = [
            Target(character_id=character_id) for character_id in character_ids if character_id not in already_targeted
        ]
        if most == 1:
            return self.with_targets(new[:1] or self._scene_targets)
        # The scene may also hold targets that this roll cannot take. They are kept, but use up no room.
        room = most - len(self.resolved.targets)
        if new and room <= 0:
            raise InputError(f"This roll takes at most {most} targets. Remove one first.")
        return self.with_targets(_in_table_order([*self._scene_targets, *new[:room]], self.table))

    def with_target_replaced(self, old: Target, *new: Target) -> "Selection":
        """Replace one of the targets; or with no ``new`` one, remove it."""
        targets = list(self._scene_targets)
        if old not in targets:
            raise InputError("That is no longer a target.")
        place = targets.index(old)
        return self.with_targets([*targets[:place], *new, *targets[place + 1 :]])

    def with_answer(self, name: str, move_id: int) -> "Selection":
        """Choose the move that the target called ``name`` answers with."""
        target = self.resolved.target(name).requested
        return self.with_target_replaced(target, replace(target, answer_id=move_id))

    def with_target_value(self, name: str, key: str, value: object) -> "Selection":
        """Set a control for just the target called ``name``, for this roll."""
        target = self.resolved.target(name)
        offered = _offered_with_key(target_controls(self.resolved, target), key)
        requested = target.requested
        overrides = self._overrides_with_value(
            requested.overrides, offered, target.values_before_changes, offered.control.validate(value)
        )
        return self.with_target_replaced(requested, replace(requested, overrides=overrides))

    def after_rolling(self) -> "Selection":
        """Clear what lasts one roll: the roller's changes, the targets' changes, and Secret."""
        return self.with_pick(overrides={}, target_overrides={}).with_secret(False)

    def with_pick(self, **changes: Any) -> "Selection":
        """Replace some fields of the chosen character's ``Pick`` in the chosen game."""
        pick = replace(self.pick, **changes)
        return replace(self, picks={**self.picks, (pick.character_id, pick.system): pick})

    def with_scene(self, scene: Scene) -> "Selection":
        """Replace the chosen game's scene."""
        return replace(self, scenes={**self.scenes, self.game.id: scene})

    def with_scene_concealed(self, system: str, roll_id: int) -> "Selection":
        """Hide a game's scene from players, because of the secret roll that has or will have this id."""
        scene = secrecy.concealed_scene(self.scenes.get(system) or Scene(), roll_id)
        return replace(self, scenes={**self.scenes, system: scene})

    @cached_property
    def _scene_targets(self) -> list[Target]:
        """The targets in the scene's list for this roll, each with the roller's changes against them."""
        overrides_by_target = {}
        if self.targeting:  # The changes are kept apart for each role, such as "target" or "opponent".
            overrides_by_target = self.pick.target_overrides.get(self.targeting.role, {})
        return [
            replace(target, overrides=overrides_by_target.get(target.key, {}))
            for target in self.scene.targets.get(self.target_list_key, ())
        ]

    @property
    def is_for_one_target(self) -> bool:
        """Whether the move is limited to one target. False if the targets answer with rolls of their own."""
        if self.move is None or self.targeting is None or self.targeting.targets_answer:
            return False
        return self.move.most_targets == 1

    def _most_targets(self, number_being_chosen: int) -> int:
        """Return how many targets the roll may have, given how many characters are being chosen at once.

        A move's limit of one creature applies when one character is chosen. Choosing several at once, as with "All",
        overrides that limit.
        """
        if number_being_chosen == 1 and self.is_for_one_target:
            return 1
        if self.targeting:
            return self.targeting.most_targets
        return 0

    def _moves_of_kind(self, kind: str) -> list[Move]:
        return [move for move in self.moves if self.kind_of(move) == kind]

    def _first_of(self, kind: str) -> Move | None:
        """Return the move that heads the list for a kind of roll."""
        return min(self._moves_of_kind(kind), key=place_in_list, default=None)

    def _overrides_with_value(self, overrides: Setup, offered: Offered, base: Setup, value: object) -> dict[str, Any]:
        """Return a copy of this roll's ``overrides`` in which an offered control has a new value.

        ``base`` has the values before any override. A number is stored as the amount to add to that: from a bonus of 2
        to a bonus of 3, the override is 1. A ``value`` that changes nothing in ``base`` leaves no override.
        """
        key = offered.control.key
        new_overrides = dict(overrides)
        new_overrides.pop(key, None)
        if offered.is_amount_to_add:
            # The panel shows this control as an amount to add, so ``value`` is already the override.
            if value:
                new_overrides[key] = value
        else:
            new_overrides |= overrides_giving(self.game, base, {key: value})
        return new_overrides

    def _may_choose(self, target: Target) -> bool:
        """Return whether the roller can choose this target.

        A move for allies takes only the roller's own side, and a move for oneself takes nobody. Otherwise nobody
        targets themselves, except to join a group test.
        """
        if self._aimed_at == SELF:
            return False
        if target.character_id is None:
            return True  # A stand-in is only a name with numbers.
        if target.character_id == GM_ID or target.character_id not in self.table.characters_at_table:
            return False
        if self.target_list_key == GROUP_MEMBERS:
            return True
        if self._aimed_at == ALLIES:
            return self.table.characters_at_table[target.character_id].foe == self.character.foe
        return target.character_id != self.character.id


def _in_table_order(targets: Iterable[Target], table: Table) -> list[Target]:
    """Sort targets into the table's order. Stand-ins, who are not at the table, come last."""
    place_by_id = {character_id: place for place, character_id in enumerate(table.characters_at_table)}
    last_place = len(place_by_id)
    return sorted(targets, key=lambda target: place_by_id.get(target.character_id or NOBODY, last_place))


def _has_fallen(target: Target, system: str, before: Table, after: Table) -> bool:
    """Return whether a target is down after a change to the table, and was not before it."""
    was = before.characters.get(target.character_id or NOBODY)
    now = after.characters.get(target.character_id or NOBODY)
    fight = after.fight_rules_in(system)
    if not (was and now and fight):
        return False
    return fight.is_down(now.stats_in(system), now.foe) and not fight.is_down(was.stats_in(system), was.foe)


def _offered_with_key(controls: Iterable[Offered], key: str) -> Offered:
    """Return the offered control with that key. Raises InputError if there is none."""
    for offered in controls:
        if offered.control.key == key:
            return offered
    raise InputError(f"{quoted(key)} cannot be changed for this roll.")
