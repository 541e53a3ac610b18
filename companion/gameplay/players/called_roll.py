"""A roll that the GM has called for, as one player has it: the GM's part is fixed, and the player adds their own."""

from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.controls import Layer, SmallCount
from companion.engine.layering import overrides_giving
from companion.errors import InputError
from companion.gameplay.choosing.panel import Offered, player_may_set
from companion.gameplay.choosing.restoring import with_request
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.players.calling import Call
from companion.gameplay.table import Table


class CalledRoll(Struct, frozen=True, eq=False, dict=True):
    """The GM's call with what the player has added. ``players_values`` are the controls that they have set, by key."""

    table: Table
    call: Call
    players_values: dict[str, Any] = {}

    @property
    def secret(self) -> bool:
        return self.call.request.secret

    @cached_property
    def selection(self) -> Selection:
        """The GM's roll, with the player's values laid over it. A value that no longer applies is left out."""
        selection = self._as_called
        if self.secret:  # The player cannot see the GM's modifiers, so their own add to the GM's.
            return selection.with_pick(overrides=self._gms_and_players_overrides())
        for key, value in self.players_values.items():
            offered_controls = (offer.control for offer in selection.controls)
            still_applies = any(control.key == key and control.accepts(value) for control in offered_controls)
            if still_applies:
                selection = selection.with_value(key, value)
        return selection

    @property
    def title(self) -> str:
        """What the GM is calling for, in words that the player may see."""
        if self.secret:
            return "The GM calls for a secret roll"
        return f"The GM calls for {self.selection.resolved.heading}"

    @property
    def still_stands(self) -> bool:
        """Whether the call's game is still played, and its move and all its targets are still there."""
        request = self.call.request
        if request.system not in self.table.played_games:
            return False
        if not self.secret and any(target.character_id in self.table.hidden_foes for target in request.targets):
            return False  # The GM has hidden a target since.
        as_now = self._as_called.resolved.request  # A selection leaves out whatever has gone from the table.
        return as_now.move_id == request.move_id and len(as_now.targets) == len(request.targets)

    @property
    def controls(self) -> list[Offered]:
        """The controls that the player may set. They can add to the GM's edges or banes, but not lower them.

        In a secret call, seeing which controls apply, or what the GM set them to, would give the roll away. So the
        player then gets all the game's usual one-roll modifiers, each showing only what they have added themselves.
        """
        if self.secret:
            offers = self._offers_in_secret_call()
        else:
            offers = self._offers_in_public_call()
        return [offer for offer in offers if player_may_set(offer, in_call=True)]

    def _offers_in_secret_call(self) -> list[Offered]:
        """Return the game's usual one-roll modifiers, each with only what the player has set it to."""
        offers = []
        for control in self.selection.game.controls:
            if control.layer is Layer.ROLL and not control.seldom_used:
                value = self.players_values.get(control.key, control.default)
                offers.append(Offered(control, value, control.layer))
        return offers

    def _offers_in_public_call(self) -> list[Offered]:
        """Return the roll's controls, less those that the GM has set. A count such as edges stays, to be raised."""
        offers = []
        for offer in self.selection.controls:
            key = offer.control.key
            gm_has_set_it = key in self.call.request.overrides
            if not gm_has_set_it:
                offers.append(offer)
            elif isinstance(offer.control, SmallCount):
                gms_count = self._as_called.resolved.values[key]
                offers.append(replace(offer, least=gms_count))
        return offers

    def with_value(self, offer: Offered, value: object) -> "CalledRoll":
        """Return a copy with one offered control set. A count cannot go below ``offer.least``, which the GM set."""
        checked = offer.control.validate(value)
        if offer.least and checked < offer.least:
            raise InputError("The GM has set that.")
        return replace(self, players_values=self.players_values | {offer.control.key: checked})

    @cached_property
    def _as_called(self) -> Selection:
        """The roll just as the GM called for it, with nothing that the player has added."""
        request = self.call.request
        selection = with_request(Selection(self.table), request)
        return replace(selection, secret=request.secret, missing_move_name=request.missing_move_name)

    def _gms_and_players_overrides(self) -> dict[str, object]:
        """Return the GM's changes to a secret roll, with the player's on top, as the player cannot see the GM's."""
        game = self._as_called.game
        overrides: dict[str, object] = dict(self.call.request.overrides)
        players_changes = overrides_giving(game, game.defaults, game.accepted_values(self.players_values))
        for key, players_change in players_changes.items():
            gms_change = overrides.get(key)
            # Numbers add up, but switches do not. With isinstance, True and False would pass as numbers.
            if type(players_change) is int and type(gms_change) is int:
                overrides[key] = players_change + gms_change
            else:
                overrides[key] = players_change
        return overrides
