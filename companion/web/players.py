"""Each character's session on the laptop, whichever phone has them, and the requests that change it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from companion.dice.faces import face_source_from_text
from companion.engine.roll import ACTOR
from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.players.player import PlayerSession
from companion.gameplay.players.seats import Lobby, Seat
from companion.storage.characters import NOBODY
from companion.storage.entry import Entry
from companion.web.guards import RefusedError
from companion.web.store import Store

# A ticket is the id that a phone gives to a request, and repeats in every retry of it.
_TICKETS_REMEMBERED = 500  # For each player.
_TICKETS_READ = 20  # How many of a player's stored rolls are read for their tickets when their session starts.
Id = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]  # The whole numbers that JavaScript holds exactly.
Ticket = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
OffThreadRunner = Callable[[Callable[[], ResolvedRoll]], Awaitable[ResolvedRoll]]


class ChangeAsked(msgspec.Struct, forbid_unknown_fields=True):
    """A change that a phone asks for.

    ``request`` is the same in every retry. ``serial`` identifies the roll as the phone showed it, and is new after
    each change, so that nothing is changed that the player did not see.
    """

    request: Ticket
    serial: str | None = None
    call: bool = False  # Turn to the roll that the GM has called for.
    system: str | None = None  # A game's id.
    kind: str | None = None  # A kind of roll, such as a test.
    move: Id | None = None  # 0 chooses no move.
    target: tuple[Id, bool] | None = None  # A character's id, and whether they are to be a target.
    target_change: tuple[Id, str, Any] | None = None  # A target's id, a control's key, and its value for that target.
    change: tuple[str, Any] | None = None  # A control's key, and its value.


class RollAsked(msgspec.Struct, forbid_unknown_fields=True):
    """A roll that a phone asks for. The roller is always the character of the phone's seat.

    ``request`` and ``serial`` are as in ``ChangeAsked``.
    """

    request: Ticket
    serial: str | None = None
    faces: str | None = None  # The faces of real dice, as typed. With None, the app rolls.
    reroll: Id | None = None  # The id of a roll to re-roll. With None, the selected roll is made.
    late: bool = False  # The roll is no longer wanted: the phone only asks whether an earlier try made it.


class Player(Struct):
    """A character's session, and the id of the roll that each request made, which makes a retry harmless."""

    session: PlayerSession
    roll_ids_by_ticket: dict[str, int]
    last_change_request: str = ""
    serial_after_last_change: str = ""

    def change(self, asked: ChangeAsked) -> str:
        """Make a change, unless this is a retry of the last. Returns the serial of the roll that it led to."""
        if asked.request != self.last_change_request:
            self.session.refuse_if_roll_changed(
                asked.serial
            )  # Raises if the roll has changed since the phone showed it.
            _make_change(asked, self.session)
            self.last_change_request = asked.request
            self.serial_after_last_change = self.session.serial
        return self.serial_after_last_change


class Players:
    """The session of each character whom a phone has played. Requests about one character take turns."""

    def __init__(self, lobby: Lobby, store: Store) -> None:
        self._lobby = lobby
        self._store = store
        self._players: dict[int, Player] = {}
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def turn(self, seat: Seat) -> AsyncIterator[Player]:
        """Wait until no other request is working on the seat's character, and yield their player, brought up to date.

        Raises RefusedError if the phone has no character, or has lost theirs during the wait.
        """
        character_id = seat.character_id or NOBODY
        async with self._turns[character_id]:
            still_has_character = seat.character_id == character_id
            is_open_to_phones = character_id in self._store.table.players
            if not (still_has_character and is_open_to_phones):
                raise RefusedError(403, "This phone has no character.")
            if character_id not in self._players:
                self._players[character_id] = await self._resumed(character_id)
            player = self._players[character_id]
            call = self._lobby.call_for(character_id)  # The roll that the GM is asking them to make, if any.
            player.session.follow(self._store.table, call)
            if call and player.session.call is None:  # The session found that it can no longer be rolled.
                self._lobby.end_call(call)
            yield player

    async def roll_once(self, player: Player, asked: RollAsked, run_off_thread: OffThreadRunner) -> Entry:
        """Make a roll, or return the one that this request has already made.

        A ``late`` request that has made none is refused. ``run_off_thread`` runs a job that may be costly, so that it
        does not hold up the server.
        """
        roll_ids = player.roll_ids_by_ticket
        if roll_id := roll_ids.get(asked.request):
            if roll_id == player.session.last_roll:  # A retry of an older roll must not displace a newer result.
                player.session.show_result(roll_id)
            return await self._store.run(lambda campaign: campaign.history.entry(roll_id))
        if asked.late:
            raise InputError("The laptop was out of reach for too long. Check the roll, and tap again.")
        if asked.reroll is None:
            entry = await self._roll(player.session, asked, run_off_thread)
        else:
            entry = await self._reroll(player.session, asked.reroll, asked)
        roll_ids[asked.request] = entry.id
        if len(roll_ids) > _TICKETS_REMEMBERED:
            oldest_ticket = next(iter(roll_ids))
            del roll_ids[oldest_ticket]
        return entry

    async def _resumed(self, character_id: int) -> Player:
        """Start a character's session. Their last rolls are read, so that a retry is known even after a restart."""
        entries = await self._store.run(lambda campaign: campaign.history.newest_of(character_id, _TICKETS_READ))
        # Oldest first, as that is the order in which they are forgotten. A roll made at the laptop has no ticket.
        roll_ids_by_ticket = {entry.origin.ticket: entry.id for entry in reversed(entries) if entry.origin.ticket}
        last_roll = max(roll_ids_by_ticket.values(), default=None)
        session = PlayerSession(self._store.table, character_id, last_roll)
        if character_id in self._lobby.resumed:  # They had a seat before the app was restarted.
            session.notice = "The laptop has been restarted, so choose your move and targets again."
        return Player(session, roll_ids_by_ticket)

    async def _roll(self, session: PlayerSession, asked: RollAsked, run_off_thread: OffThreadRunner) -> Entry:
        """Make and store the roll that a player has set up. If it answers the GM's call, end that call."""
        source = face_source_from_text(asked.faces)
        shown = await run_off_thread(lambda: session.to_roll(asked.serial, real_dice=asked.faces is not None))
        entry = await self._store.run(lambda _: self._store.actions.roll(shown, source, asked.request))
        if session.call and session.in_call:  # A player may put a call aside and make a roll of their own.
            self._lobby.end_call(session.call)
        session.rolled(entry.id, self._lobby.keep_modifiers)
        return entry

    async def _reroll(self, session: PlayerSession, roll_id: int, asked: RollAsked) -> Entry:
        """Re-roll the player's side of one of their own rolls. A secret roll is refused: only the GM may re-roll it."""
        source = face_source_from_text(asked.faces)
        entry = await self._store.run(lambda campaign: campaign.history.entry(roll_id))
        is_secret = entry.roll is None
        if entry.character_id != session.character_id or is_secret:
            raise RefusedError(403, "That roll is not yours.")
        entry = await self._store.run(
            lambda _: self._store.actions.reroll(roll_id, ACTOR, source, ticket=asked.request)
        )
        session.show_result(entry.id)
        return entry


def _make_change(asked: ChangeAsked, session: PlayerSession) -> None:
    """Make each change that a phone asked for. The order matters: a game has moves, and a move has its controls."""
    if asked.call:
        session.choose_call()
    if asked.system is not None:
        session.choose_game(asked.system)
    if asked.kind is not None:
        session.choose_kind(asked.kind)
    if asked.move is not None:
        session.choose_move(asked.move)
    if asked.target:
        session.choose_target(*asked.target)
    if asked.target_change:
        session.set_target_value(*asked.target_change)
    if asked.change:
        session.set_value(*asked.change)
