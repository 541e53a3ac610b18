"""A player's session: what is chosen on their phone. It is stored, so a reload or a restart changes nothing."""

import secrets
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Stats
from companion.engine.moves import move_with_id
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered, player_may_set, worth_showing_for_target
from companion.gameplay.choosing.pick import Pick
from companion.gameplay.choosing.request import Target
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.scene import HEROES_TARGETS, Scene
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.sides import targetable_on_side
from companion.gameplay.choosing.targets import ResolvedTarget, controls_for_target
from companion.gameplay.players.called_roll import CalledRoll
from companion.gameplay.players.calling import Answers, Call
from companion.gameplay.players.limits import refuse_unfit_for_phone
from companion.gameplay.table import Table
from companion.storage.characters import NOBODY, Character
from companion.words import listed

_CALL_IS_GONE = "The GM is no longer calling for that roll."


class Choices(Struct, frozen=True, omit_defaults=True, kw_only=True, rename={"last_roll_id": "last_roll"}):
    """All that a ``PlayerSession`` needs to go on after a restart. This is a stored format."""

    system: str = ""
    picks: tuple[Pick, ...] = ()
    scenes: Mapping[str, Scene] = {}
    call_id: int | None = None
    values_in_call: dict[str, Any] = {}  # What the player has set on the roll that the GM called for.
    in_call: bool = False  # Whether the phone shows that roll, and not the player's own.
    serial: str = ""
    fingerprint: str = ""  # Of the roll that the serial stands for.
    last_roll_id: int | None = None
    just_rolled: bool = False


class PlayerSession:
    """What one player has chosen.

    ``own_selection`` is the roll that the player sets up, with a scene of their own. ``called_roll`` is the roll that
    the GM has called for, if any. It stays while the player sets it aside, and ``is_showing_call`` says which of the
    two the phone shows.

    ``serial`` changes whenever what they would roll does, and is never the same twice, so that a tap on Roll can say
    which roll its player saw.
    """

    def __init__(self, table: Table, character_id: int, choices: Choices, call: Call | None) -> None:
        self.character_id = character_id
        self.serial = choices.serial
        self._fingerprint = choices.fingerprint
        self.last_roll_id = choices.last_roll_id
        self.just_rolled = choices.just_rolled  # True from a roll until they next choose something.
        self.notice = ""  # A message for the player, such as that their move is gone.
        self.picked_dice_by_roll_id: dict[int, tuple[str, ...]] = {}  # As last picked for a second throw.
        # The roll as it was before the last change of a modifier, so that the phone can show how the odds have moved.
        self.roll_before_change: ResolvedRoll | None = None
        self._answers: Answers | None = None  # None until the first ``catch_up``.
        picks = {(pick.character_id, pick.system): pick for pick in choices.picks}
        system = choices.system or _first_game_of(table.characters[character_id], table)
        self.own_selection = Selection(table, system, character_id, picks, choices.scenes)
        self.called_roll: CalledRoll | None = None
        self.is_showing_call = False
        if call and call.id == choices.call_id:
            self.called_roll = CalledRoll(table, call, choices.values_in_call)
            self.is_showing_call = choices.in_call
        elif choices.call_id:
            self.notice = _CALL_IS_GONE

    @property
    def choices(self) -> Choices:
        """The session as it is stored, so that it can go on after a restart."""
        choices = Choices(
            system=self.own_selection.system,
            picks=tuple(self.own_selection.picks.values()),
            scenes=self.own_selection.scenes,
            serial=self.serial,
            fingerprint=self._fingerprint,
            last_roll_id=self.last_roll_id,
            just_rolled=self.just_rolled,
        )
        if self.called_roll is None:
            return choices
        return replace(
            choices,
            call_id=self.called_roll.call.id,
            values_in_call=self.called_roll.players_values,
            in_call=self.is_showing_call,
        )

    @property
    def selection(self) -> Selection:
        """The selection that the phone is showing: the GM's call, or else the player's own."""
        if self.called_roll and self.is_showing_call:
            return self.called_roll.selection
        return self.own_selection

    @property
    def secret(self) -> bool:
        return self.selection.secret

    @property
    def non_secret_selection(self) -> Selection:
        """The selection that the phone is showing; or the player's own, during a secret call.

        The phone shows the party and the foes in this selection's game, so a secret call's game is not given away.
        """
        if self.secret:
            return self.own_selection
        return self.selection

    @property
    def audience(self) -> Audience:
        """The player as a viewer, which decides whose numbers their phone is given."""
        return Audience(
            self.selection.table, player_id=self.character_id, player_set_the_scene=not self.is_showing_call
        )

    @property
    def possible_targets(self) -> list[Character]:
        """The characters whom the player can target, foes first. There are none in a call, whose targets are set."""
        if self.is_showing_call:
            return []
        foes = targetable_on_side(self.own_selection, foes=True)
        heroes = targetable_on_side(self.own_selection, foes=False)
        return [character for character in (*foes, *heroes) if not character.is_hidden_foe]

    def target_controls(self, character_id: int) -> list[Offered]:
        """Return the controls that the player can set for one target of their own roll, such as an edge.

        There are none during a call. If the target's sheet is hidden, the controls are made from a stand-in for it, so
        that their options tell none of its numbers.
        """
        roll = self.own_selection.resolved
        target = _target_who_is(roll, character_id)
        if self.is_showing_call or target is None or roll.targeting is None:
            return []
        if roll.targeting.targets_answer or roll.targeting.targets_roll_instead:
            return []  # The target rolls, and only the GM sets a foe's modifiers.
        stats: Stats = target.participant.stats
        if roll.game.fight and not self.audience.sees_target(target):
            stats = roll.game.fight.public_stats(stats)
        offered = []
        for control in controls_for_target(roll.game, roll.targeting, roll.situation.roller.stats, stats):
            value = target.requested.overrides.get(control.key, control.default)
            offered.append(Offered(control, value, control.layer))
        return worth_showing_for_target(roll, offered)

    @property
    def controls(self) -> list[Offered]:
        """The controls that the player may set."""
        if self.called_roll and self.is_showing_call:
            return self.called_roll.controls
        if self.own_selection.resolved.needs_no_roll:
            return []
        return [offer for offer in self.own_selection.controls if player_may_set(offer, in_call=False)]

    def catch_up(self, table: Table, call: Call | None, answers: Answers) -> None:
        """Bring the session up to date with the table, the GM's call if any, and the foes' answers in contests.

        The phone switches to a call that is new, and drops one that can no longer be rolled.
        """
        if table is not self.own_selection.table or answers != self._answers:
            self._answers = answers
            self._follow_table(table)
        self._follow_call(table, call)
        self._renew_serial_if_changed()

    def choose_call(self) -> None:
        """Go back to the roll that the GM is calling for, after the player has set it aside."""
        if self.called_roll is None:
            raise InputError(_CALL_IS_GONE)
        self.is_showing_call = True
        self._after_choosing()

    def choose_move(self, move_id: int) -> None:
        """Select one of the player's moves. An id of 0 selects none."""
        move = move_with_id(self.own_selection.moves, move_id)
        if move_id and move is None:
            raise InputError("That move is gone.")
        selection = self.own_selection
        # When a hero changes move, only foes stay targeted, so that the next attack is not aimed at an ally.
        # Group rolls and moves for allies keep their targets in separate lists, which are left as they are.
        uses_heroes_target_list = selection.target_list_key == HEROES_TARGETS
        if uses_heroes_target_list and move != selection.move:
            targeted_foes = [target.requested for target in selection.resolved.targets if _is_foe(target)]
            selection = selection.with_targets(targeted_foes)
        self._choose(selection.with_move(move))

    def choose_game(self, system: str) -> None:
        self._choose(self.own_selection.with_game(system))

    def choose_kind(self, kind: str) -> None:
        self._choose(self.own_selection.with_kind(kind))

    def choose_target(self, character_id: int, chosen: bool) -> None:
        """Add someone to the player's targets; or, if not ``chosen``, remove them."""
        self._refuse_impossible_target(character_id)
        self._choose(self.own_selection.with_characters_targeted([character_id], chosen))

    def choose_only_target(self, character_id: int) -> None:
        """Make someone the one target, in the place of any others."""
        self._refuse_impossible_target(character_id)
        self._choose(self.own_selection.with_targets([Target(character_id=character_id)]))

    def set_target_value(self, character_id: int, key: str, value: object) -> None:
        """Set a control for one of the player's targets alone, such as that target's cover."""
        control = _offer_among(self.target_controls(character_id), key).control
        roll_before = self.own_selection.resolved
        resolved_target = _target_who_is(roll_before, character_id)
        assert resolved_target  # Only a target has controls, so anyone else was refused above.
        target = resolved_target.requested
        changed = replace(target, overrides=target.overrides | {key: control.validate(value)})
        self._choose(self.own_selection.with_target_replaced(target, changed))
        self.roll_before_change = roll_before  # It is set last, as ``_choose`` clears it.

    def set_value(self, key: str, value: object) -> None:
        """Change one control, on the roll that the GM called for or else on the player's own."""
        offer = _offer_among(self.controls, key)  # On either roll, this refuses a control that is not offered.
        roll_before = self.selection.resolved
        if self.called_roll and self.is_showing_call:
            self.called_roll = self.called_roll.with_value(offer, value)
        else:
            self.own_selection = self.own_selection.with_value(key, value)
        self._after_choosing()
        if not self.secret:  # Showing how the odds have moved would give a secret roll away.
            self.roll_before_change = roll_before

    def refuse_if_roll_changed(self, serial: str | None) -> None:
        """Raise InputError if the roll has changed since the phone saw it. With no ``serial``, nothing is checked."""
        if serial not in (None, self.serial):
            raise InputError("The roll on the laptop was no longer the one that you saw. Check it, and tap again.")

    def checked_roll(self, serial: str | None, real_dice: bool) -> ResolvedRoll:
        """Return the selected roll. Raises InputError if its ``serial`` has changed, or if a phone may not roll it.

        ``real_dice`` says that the player will type in the faces of dice that they throw themselves.
        """
        self.refuse_if_roll_changed(serial)
        if self.secret and real_dice:
            raise InputError("A secret roll takes no real dice.")
        refuse_unfit_for_phone(self.selection.resolved, self.is_showing_call)
        return self.selection.resolved

    def finish_roll(self, roll_id: int, keep_modifiers: bool) -> None:
        """Note that the player has rolled, and show the result.

        A called roll ends the call. A roll of their own clears its modifiers, unless ``keep_modifiers`` is set.
        """
        if self.is_showing_call:
            self.is_showing_call = False
            self.called_roll = None
        elif not keep_modifiers:
            self.own_selection = self.own_selection.after_rolling()
        self.roll_before_change = None
        self.use_up_serial()
        self.show_result(roll_id)

    def use_up_serial(self) -> None:
        """Take a new serial even if the roll is the same, so that a second tap on what has been done is refused."""
        self._fingerprint = ""  # No roll has this fingerprint, so the roll will seem to have changed.
        self._renew_serial_if_changed()

    def show_result(self, roll_id: int) -> None:
        """Have the phone show the result of this roll, until the player next chooses something."""
        self.last_roll_id = roll_id
        self.just_rolled = True
        self.notice = ""

    def _refuse_impossible_target(self, character_id: int) -> None:
        if character_id not in {target.id for target in self.possible_targets}:
            raise InputError("That cannot be a target of this roll.")

    def _follow_table(self, table: Table) -> None:
        """Move to a changed table, and tell the player if that has cost them their move or a target."""

        def is_gone(target: Target, system: str) -> bool:
            """Return whether a target is now hidden or out of play. One with no known character or game is kept."""
            character = table.characters.get(target.character_id or NOBODY)
            if character is None or system not in table.games:
                return False
            return character.is_hidden_foe or not table.is_in_play(character, table.games[system])

        own_before = self.own_selection
        at_new_table = replace(self.own_selection, table=table).without_targets(is_gone)
        self.own_selection = _with_opponents_answers(at_new_table, self._answers or {})
        self.roll_before_change = None  # Stop comparing the odds with those from before the last change of a modifier.
        self.notice = _what_was_lost(own_before, self.own_selection) or self.notice

    def _follow_call(self, table: Table, call: Call | None) -> None:
        """Take up the GM's call if it is new, and drop one that has been withdrawn or can no longer be rolled."""
        was_called = self.called_roll
        if call is None:
            self.called_roll = None
        elif was_called is None or was_called.call.id != call.id:  # A new call: switch the phone to it.
            self.called_roll = CalledRoll(table, call)
            self.is_showing_call = True
            self.roll_before_change = None
            self.just_rolled = False
            self.notice = ""
        elif was_called.table is not table:  # The same call, at a table that has changed.
            self.called_roll = replace(was_called, table=table)
        if self.called_roll and not self.called_roll.still_stands:
            self.called_roll = None
        if self.called_roll is None:
            self.is_showing_call = False
            if was_called:
                self.notice = _CALL_IS_GONE

    def _choose(self, selection: Selection) -> None:
        """Make this the player's own selection, and put any call of the GM's aside.

        The GM chooses the moves that the player's opponents answer with, so those are filled in here.
        """
        self.own_selection = _with_opponents_answers(selection, self._answers or {})
        self.is_showing_call = False
        self._after_choosing()

    def _after_choosing(self) -> None:
        """Clear the last result, the notice and the odds to compare with, and renew the serial if the roll changed."""
        self.roll_before_change = None
        self.just_rolled = False
        self.notice = ""
        self._renew_serial_if_changed()

    def _renew_serial_if_changed(self) -> None:
        """Take a new serial if what would be rolled has changed, so that a tap meant for the old roll is refused.

        A new call is always a change. In a secret call only the player's own changes count, because a new serial for
        any other change would hint that something in the secret roll had changed.
        """
        fingerprint = self.selection.resolved.fingerprint
        if self.called_roll and self.is_showing_call:
            if self.secret:
                fingerprint = repr(self.called_roll.players_values)
            fingerprint += f" in call {self.called_roll.call.id}"
        if fingerprint != self._fingerprint:
            self.serial = secrets.token_hex(8)
        self._fingerprint = fingerprint


def _is_foe(target: ResolvedTarget) -> bool:
    """Return whether a target is a foe. One who is no character at the table counts as a foe."""
    return target.character is None or target.character.foe


def _first_game_of(character: Character, table: Table) -> str:
    """Return the id of the first played game in which a character has a move, or else a sheet; or "" if none."""
    systems_with_moves = [move.system for move in character.moves]
    systems_with_sheets = list(character.stats)
    for system in systems_with_moves + systems_with_sheets:
        if system in table.played_games:
            return system
    return ""


def _with_opponents_answers(selection: Selection, answers: Answers) -> Selection:
    """Return a player's selection with each of their opponents answering as the GM has set."""
    scenes = dict(selection.scenes)
    for system, scene in selection.scenes.items():
        opponents = []
        for target in scene.targets.get(HEROES_TARGETS, ()):  # These are the heroes' targets.
            answering_move_id = answers.get((system, target.character_id))
            opponents.append(replace(target, answer_id=answering_move_id))
        scenes[system] = scene.with_targets(HEROES_TARGETS, tuple(opponents))
    return replace(selection, scenes=scenes)


def _what_was_lost(was: Selection, now: Selection) -> str:
    """Return a notice if a change to the table has taken away the player's saved move or a target; otherwise ""."""
    if was.move and not was.move.is_standard and now.move is None:  # Standard moves, such as saves, often come and go.
        return f"{was.move.name} is gone. Choose another move."
    still_targeted = now.resolved.target_ids_by_name.values()
    gone = [
        name for name, character_id in was.resolved.target_ids_by_name.items() if character_id not in still_targeted
    ]
    if gone:
        return f"{listed(gone)} can no longer be a target."
    return ""


def _target_who_is(roll: ResolvedRoll, character_id: int) -> ResolvedTarget | None:
    for target in roll.targets:
        if target.requested.character_id == character_id:
            return target
    return None


def _offer_among(offers: list[Offered], key: str) -> Offered:
    """Return the offered control with that key. Raises InputError if the player is not offered it."""
    for offer in offers:
        if offer.control.key == key:
            return offer
    raise InputError("That cannot be changed from here.")
