"""A player's session: what is chosen on their phone. The laptop holds it, so a reload changes nothing."""

import secrets

from msgspec.structs import replace

from companion.engine.check import Check, Series
from companion.engine.controls import Control, Layer, Stats
from companion.engine.layering import overrides_giving
from companion.engine.moves import ALLIES, move_with_id
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered, in_targets_row, player_may_set
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.restoring import with_request
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.sides import in_the_fight
from companion.gameplay.choosing.targets import ResolvedTarget, controls_for_target
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import listed

MOST_DICE = 200


class PlayerSession:
    """What one player has chosen.

    There are two selections. ``own`` is the roll that the player sets up, with a scene of their own. The other is the
    roll that the GM has called for, with the GM's scene, which the player cannot change. ``in_call`` says which of them
    the phone is showing.

    ``serial`` changes whenever what they would roll does, and is never the same twice, so that a tap on Roll can say
    which roll its player saw.
    """

    def __init__(self, table: Table, character_id: int, last_roll: int | None = None) -> None:
        self.character_id = character_id
        self.serial = _new_serial()
        self.last_roll = last_roll  # The id of their latest roll.
        self.just_rolled = False  # True from a roll until they next choose something.
        self.notice = ""  # A message for the player, such as that their move is gone.
        self.call: RollRequest | None = None  # It stays while the player sets it aside for a roll of their own.
        self.in_call = False
        self._added_to_secret_call: dict[str, object] = {}  # The player's own modifiers, apart from the GM's.
        # The roll as it was before the last change of a modifier, so that the phone can show how the odds have moved.
        self.before: ResolvedRoll | None = None
        character = table.characters[character_id]
        # The phone opens on the first game in which the character has a move or a sheet.
        systems = (*(move.system for move in character.moves), *character.stats)
        first_system = next((system for system in systems if system in table.played_games), "")
        self.own = self._called = Selection(table, first_system, character_id)
        self._shown = self.selection.resolved  # The roll that ``serial`` stands for.

    @property
    def selection(self) -> Selection:
        """The selection that the phone is showing: the GM's call, or else the player's own."""
        if self.in_call:
            return self._called
        return self.own

    @property
    def secret(self) -> bool:
        return self.selection.secret

    @property
    def audience(self) -> Audience:
        return Audience(self.selection.table, player=self.character_id, player_set_the_scene=not self.in_call)

    @property
    def call_title(self) -> str:
        """What the GM is calling for, in words that this player may see; empty if there is no call."""
        if self.call is None:
            return ""
        if self.call.secret:
            return "a secret roll"
        called = self._called.resolved
        if self.call.title:  # The name of a move that the GM called for, and that this player does not have.
            return self.call.title + called.against
        return called.heading

    @property
    def possible_targets(self) -> list[Character]:
        """The foes who are up and not hidden; or for a move for allies, the heroes. A call has none to choose."""
        if self.in_call:
            return []  # The GM has chosen the targets.
        is_for_allies = self.own.move is not None and self.own.move.aimed_at == ALLIES
        standing = in_the_fight(self.own, foes=not is_for_allies)
        return [character for character in standing if not character.is_hidden_foe]

    def target_controls(self, character_id: int) -> list[Offered]:
        """Return the controls that the player can set for one target of their own roll, such as an edge.

        There are none during a call. If the target's sheet is hidden, the controls are made from a stand-in for it, so
        that their options tell none of its numbers.
        """
        roll = self.own.resolved
        target = _target_who_is(roll, character_id)
        if self.in_call or target is None or roll.targeting is None:
            return []
        if roll.targeting.targets_answer or roll.targeting.is_resisted:
            return []  # The target rolls, and only the GM sets a foe's modifiers.
        stats: Stats = target.participant.stats
        if roll.game.fight and not self.audience.sees_target(target):
            stats = roll.game.fight.public_stats(stats)
        offered = (
            Offered(control, target.requested.overrides.get(control.key, control.default), control.layer)
            for control in controls_for_target(roll.game, roll.targeting, roll.situation.roller.stats, stats)
        )
        return in_targets_row(roll, offered)

    @property
    def controls(self) -> list[Offered]:
        """The controls that the player may set.

        In a secret call, seeing which controls apply, or what the GM set them to, would give the roll away. So the
        player then gets all the game's usual one-roll modifiers, each showing only what they have added themselves.
        """
        if not self.secret:
            return [offer for offer in self.selection.controls if player_may_set(offer, self.in_call)]
        offers = []
        for control in self.selection.game.controls:
            if control.layer is Layer.ROLL and not control.seldom_used:
                value = self._added_to_secret_call.get(control.key, control.default)
                offers.append(Offered(control, value, control.layer))
        return [offer for offer in offers if player_may_set(offer, in_call=True)]

    def follow(self, table: Table, call: RollRequest | None) -> None:
        """Bring the session up to date with the table, and with the roll that the GM is calling for, if any.

        The phone switches to a call that is new. A call is dropped if its game is no longer played, or if its move or
        one of its targets has gone.
        """
        if table is not self.own.table:
            self._follow_table(table)
        if call and call.system not in table.played_games:
            call = None
        if call and call is not self.call:
            self._switch_to_new_call(table, call)
        if call and not _still_stands(call, self._called):
            call = None
        if self.call and call is None:
            self.notice = "The GM is no longer calling for that roll."
        self.call = call
        if call is None:
            self.in_call = False
        self._renew_serial_if_changed()

    def choose_call(self) -> None:
        """Go back to the roll that the GM is calling for, after the player has set it aside."""
        if self.call is None:
            raise InputError("The GM is no longer calling for that roll.")
        self.in_call = True
        self.before = None
        self._after_choosing()

    def choose_move(self, move_id: int) -> None:
        """Select one of the player's moves. An id of 0 selects none."""
        move = move_with_id(self.own.moves, move_id)
        if move_id and move is None:
            raise InputError("That move is gone.")
        self._choose(self.own.with_move(move))

    def choose_game(self, system: str) -> None:
        self._choose(self.own.with_game(system))

    def choose_kind(self, kind: str) -> None:
        self._choose(self.own.with_kind(kind))

    def set_target_value(self, character_id: int, key: str, value: object) -> None:
        """Set a control for one of the player's targets alone, such as that target's cover."""
        control = _control_among(self.target_controls(character_id), key)
        roll_before = self.own.resolved
        resolved_target = _target_who_is(roll_before, character_id)
        assert resolved_target
        target = resolved_target.requested
        changed = replace(target, overrides=target.overrides | {key: control.validate(value)})
        self._choose(self.own.with_target(target, changed))
        self.before = roll_before

    def choose_target(self, character_id: int, chosen: bool) -> None:
        """Add a foe to the player's targets; or, if not ``chosen``, remove it."""
        if character_id not in {target.id for target in self.possible_targets}:
            raise InputError("That cannot be a target of this roll.")
        self._choose(self.own.with_targeted([character_id], chosen))

    def set_value(self, key: str, value: object) -> None:
        """Change one control, on the roll that the GM called for or else on the player's own."""
        control = _control_among(self.controls, key)
        previous = self.selection
        if self.call and self.secret:
            # The player cannot see a secret call's values, so theirs are added on top.
            self._added_to_secret_call[key] = control.validate(value)
            overrides = _combined_overrides(previous, self.call, self._added_to_secret_call)
            self._called = previous.with_pick(overrides=overrides)
        elif self.in_call:
            self._called = previous.with_value(key, value)
        else:
            self.own = previous.with_value(key, value)
        if self.secret:
            self.before = None  # Showing how the odds have moved would give the roll away.
        else:
            self.before = previous.resolved
        self._after_choosing()

    def refuse_if_roll_changed(self, serial: str | None) -> None:
        """Raise InputError if the roll has changed since the phone saw it. With no ``serial``, nothing is checked."""
        if serial not in (None, self.serial):
            raise InputError("The roll on the laptop was no longer the one that you saw. Check it, and tap again.")

    def to_roll(self, serial: str | None, real_dice: bool) -> ResolvedRoll:
        """Return the selected roll. Raises InputError if its ``serial`` has changed, or if a phone may not roll it.

        ``real_dice`` says that the player will type in the faces of dice that they throw themselves.
        """
        self.refuse_if_roll_changed(serial)
        if self.secret and real_dice:
            raise InputError("A secret roll takes no real dice.")
        return self.checked(self.selection.resolved)

    def checked(self, roll: ResolvedRoll) -> ResolvedRoll:
        """Return the roll, or raise InputError if a phone may not make it."""
        is_group_roll = roll.targeting and roll.targeting.is_group
        if is_group_roll and not (self.in_call or roll.targets):
            raise InputError("Ask the GM to call for a roll of the whole group.")
        if _rollers_dice(roll.check) > MOST_DICE:
            raise InputError(f"A phone can roll at most {MOST_DICE} dice.")
        return roll

    def rolled(self, roll_id: int, keep_modifiers: bool) -> None:
        """Note that the player has rolled, and show the result.

        A called roll ends the call. A roll of their own clears its modifiers, unless ``keep_modifiers`` is set.
        """
        if self.in_call:
            self.in_call = False
            self.call = None
        elif not keep_modifiers:
            self.own = self.own.after_rolling()
        self.before = None
        # The serial changes even if the roll is the same, so that a second tap meant for this roll is refused.
        self.serial = _new_serial()
        self._renew_serial_if_changed()  # This notes which roll the serial now stands for.
        self.show_result(roll_id)

    def show_result(self, roll_id: int) -> None:
        self.last_roll = roll_id
        self.just_rolled = True
        self.notice = ""

    def _follow_table(self, table: Table) -> None:
        """Move both selections to a changed table, and tell the player if that has cost them their move or a target."""
        own_before = self.own
        on_new_table = self.own.with_table(table)
        self.own = on_new_table.without_targets(lambda target, _system: target.character in table.hidden_foes)
        self._called = replace(self._called, table=table)
        self.before = None
        self.notice = _what_was_lost(own_before, self.own) or self.notice

    def _switch_to_new_call(self, table: Table, call: RollRequest) -> None:
        """Set up the roll that the GM has just called for, and show it in place of whatever the phone was showing."""
        self._called = with_request(Selection(table), call).with_secret(call.secret)
        self._added_to_secret_call = {}
        self.in_call = True
        self.before = None
        self.just_rolled = False
        self.notice = ""

    def _choose(self, selection: Selection) -> None:
        """Make this the player's own selection, and put any call of the GM's aside."""
        self.own = selection
        self.in_call = False
        self.before = None
        self._after_choosing()

    def _after_choosing(self) -> None:
        """Put the last result and notice away, now that the player is setting up another roll."""
        self.just_rolled = False
        self.notice = ""
        self._renew_serial_if_changed()

    def _renew_serial_if_changed(self) -> None:
        """Take a new serial if what would be rolled has changed, so that a tap meant for the old roll is refused."""
        if not self.selection.resolved.same_as(self._shown):
            self.serial = _new_serial()
        self._shown = self.selection.resolved


def _what_was_lost(was: Selection, now: Selection) -> str:
    """Return a notice if a change to the table has taken away the player's saved move or a target; otherwise ""."""
    if was.move and not was.move.standard and now.move is None:
        return f"{was.move.name} is gone. Choose another move."
    still_targeted = now.resolved.members.values()
    gone = [name for name, character_id in was.resolved.members.items() if character_id not in still_targeted]
    if gone:
        return f"{listed(gone)} can no longer be a target."
    return ""


def _rollers_dice(check: Check) -> int:
    """Count the dice that the roller first throws. Anyone else's are few, as no control allows many."""
    sides = [check.actor]  # It is None in a group roll, where each member throws their own dice.
    if isinstance(check, Series):  # The roller makes every roll of a series.
        sides = [member.actor for _, member in check.members]
    count = 0
    for side in filter(None, sides):
        count += sum(pool.count for pool in side.dice.pools())
    return count


def _new_serial() -> str:
    """Return a random token to stand for the roll that the phone is now showing."""
    return secrets.token_hex(8)


def _target_who_is(roll: ResolvedRoll, character_id: int) -> ResolvedTarget | None:
    for target in roll.targets:
        if target.requested.character == character_id:
            return target
    return None


def _control_among(offers: list[Offered], key: str) -> Control:
    """Return the offered control with that key. Raises InputError if the player is not offered it."""
    for offer in offers:
        if offer.control.key == key:
            return offer.control
    raise InputError("That cannot be changed from here.")


def _still_stands(call: RollRequest, called: Selection) -> bool:
    """Return whether a call's move and all its targets are still at the table.

    ``called`` is the selection that was made from the call. A selection leaves out whatever has gone from the table.
    """
    request = called.resolved.request
    if not call.secret and any(target.character in called.table.hidden_foes for target in call.targets):
        return False  # The GM has hidden a target since.
    return (request.move, len(request.targets)) == (call.move, len(call.targets))


def _combined_overrides(selection: Selection, call: RollRequest, added: dict[str, object]) -> dict[str, object]:
    """Return the GM's changes to a called roll, with the values that the player has ``added`` on top of them."""
    game = selection.game
    overrides: dict[str, object] = dict(call.overrides)
    for key, change in overrides_giving(game, game.defaults, game.accepted_values(added)).items():
        gms_change = call.overrides.get(key)
        if type(change) is int and type(gms_change) is int:  # Numbers add up. A switch, though also an int, does not.
            overrides[key] = change + gms_change
        else:
            overrides[key] = change
    return overrides
