"""Each character's session on the laptop, whichever phone has them, and the requests that change it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.engine.roll import ACTOR
from companion.errors import InputError, StorageError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.players.limits import PlayersFaces
from companion.gameplay.players.player import Choices, PlayerSession
from companion.gameplay.players.seats import Lobby, Seat
from companion.storage.campaign import Campaign
from companion.storage.characters import NOBODY
from companion.storage.database import encoded
from companion.storage.entry import Entry
from companion.web.asked import ActAsked, ChangeAsked, RollAsked
from companion.web.guards import RefusedError
from companion.web.store import Store

# A ticket is the id that a phone gives to a request, and repeats in every retry of it.
_TICKETS_REMEMBERED = 500  # Of each player's rolls.
_TICKETS_STORED = 20  # Of each player's rolls, and of their other acts: so many are still known after a restart.
_TOO_LATE = "The laptop was out of reach for too long."
OffThreadRunner = Callable[[Callable[[], ResolvedRoll]], Awaitable[ResolvedRoll]]


class _Progress(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A player's choices, and the requests that have been carried out. This is a stored format."""

    choices: Choices = msgspec.field(default_factory=Choices)
    last_change: tuple[str, str] = ("", "")  # Its ticket, and the serial that it led to.
    act_tickets: tuple[str, ...] = ()


_PROGRESS = msgspec.json.Decoder(_Progress)


class Player(Struct):
    """A character's session, and what each request has done, which makes a retry harmless."""

    session: PlayerSession
    roll_ids_by_ticket: dict[str, int]
    stored: _Progress
    last_change: tuple[str, str]

    @property
    def progress(self) -> _Progress:
        return replace(self.stored, choices=self.session.choices, last_change=self.last_change)

    def change(self, asked: ChangeAsked) -> str:
        """Make a change, unless this is a retry of the last. Returns the serial of the roll that it led to."""
        ticket, serial = self.last_change
        if asked.request != ticket:
            self.session.refuse_if_roll_changed(asked.serial)
            _make_change(asked, self.session)
            serial = self.session.serial
            self.last_change = asked.request, serial
        return serial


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

        Afterwards their choices are stored. Raises RefusedError if the phone has no character, or has lost theirs.
        """
        store = self._store
        character_id = seat.character_id or NOBODY
        async with self._turns[character_id]:
            await store.look()
            still_has_character = seat.character_id == character_id
            if not (still_has_character and character_id in store.table.players):
                raise RefusedError(403, "This phone has no character.")
            if character_id not in self._players:
                self._players[character_id] = await store.run(lambda campaign: self._resumed(campaign, character_id))
            player = self._players[character_id]
            call = store.calls.get(character_id)  # The roll that the GM is asking them to make, if any.
            player.session.follow(store.table, call, store.answers)
            if call and player.session.called is None:  # The session found that it can no longer be rolled.
                await store.run(lambda campaign: campaign.phones.end_call(call.id))
            try:
                yield player
            finally:
                # If they cannot be stored, the serial is not either. After a restart, a tap on Roll is then refused.
                with suppress(StorageError):
                    await store.run(lambda campaign: _store_progress(campaign, player, player.progress))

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
            raise InputError(f"{_TOO_LATE} Check the roll, and tap again.")
        if asked.reroll is None:
            entry = await self._roll(player.session, asked, run_off_thread)
        else:
            entry = await self._reroll(player.session, asked.reroll, asked)
        roll_ids[asked.request] = entry.id
        if len(roll_ids) > _TICKETS_REMEMBERED:
            oldest_ticket = next(iter(roll_ids))
            del roll_ids[oldest_ticket]
        return entry

    async def act_once(self, player: Player, asked: ActAsked) -> str:
        """Do something other than a roll, unless this request has already done it. Returns what came of it."""
        done = player.stored.act_tickets
        if asked.request in done:
            return ""
        if asked.late:
            raise InputError(f"{_TOO_LATE} Tap again.")

        def act_and_keep_ticket(campaign: Campaign) -> str:
            with campaign.database.writing():
                words = self._act(player.session, asked)
                tickets = (*done, asked.request)[-_TICKETS_STORED:]
                _store_progress(campaign, player, replace(player.progress, act_tickets=tickets))
            return words

        return await self._store.run(act_and_keep_ticket)

    def _act(self, session: PlayerSession, asked: ActAsked) -> str:
        acts = self._store.acts
        character_id = session.character_id
        game = self._store.table.game(asked.system)
        if asked.counter:
            return acts.nudge_counter(character_id, game, *asked.counter)
        if asked.extra:
            return acts.toggle_extra(character_id, *asked.extra)
        if asked.recover:
            return acts.spend_recovery(character_id, game)
        if asked.end_turn:
            return acts.end_turn(character_id, game, _faces(session, asked.faces))
        session.refuse_if_roll_changed(asked.serial)
        if session.in_call:
            raise InputError("The GM is calling for a roll.")
        return acts.use(session.own.resolved)

    def _resumed(self, campaign: Campaign, character_id: int) -> Player:
        """Start a character's session from their stored choices. Their last rolls are read, to know a retry."""
        stored = campaign.database.decode(_PROGRESS, campaign.phones.choices_of(character_id) or "{}")
        entries = campaign.history.newest_of(character_id, _TICKETS_STORED)
        # Oldest first, as that is the order in which they are forgotten. A roll made at the laptop has no ticket.
        roll_ids_by_ticket = {entry.origin.ticket: entry.id for entry in reversed(entries) if entry.origin.ticket}
        session = PlayerSession(self._store.table, character_id, stored.choices, self._store.calls.get(character_id))
        session.last_roll = max(roll_ids_by_ticket.values(), default=None)
        return Player(session, roll_ids_by_ticket, stored, stored.last_change)

    async def _roll(self, session: PlayerSession, asked: RollAsked, run_off_thread: OffThreadRunner) -> Entry:
        """Make and store the roll that a player has set up. If it answers the GM's call, end that call."""
        shown = await run_off_thread(lambda: session.to_roll(asked.serial, real_dice=asked.faces is not None))

        def roll_and_end_call(campaign: Campaign) -> Entry:
            with campaign.database.writing():
                if session.called and session.in_call:  # A player may put a call aside and make a roll of their own.
                    campaign.phones.end_call(session.called.call.id)
                return self._store.acts.actions.roll(shown, _faces(session, asked.faces), asked.request)

        entry = await self._store.run(roll_and_end_call)
        session.rolled(entry.id, self._lobby.keep_modifiers)
        return entry

    async def _reroll(self, session: PlayerSession, roll_id: int, asked: RollAsked) -> Entry:
        """Re-roll the player's side of one of their own rolls. A secret roll is refused: only the GM may re-roll it."""
        source = _faces(session, asked.faces)
        entry = await self._store.run(lambda campaign: campaign.history.entry(roll_id))
        is_secret = entry.roll is None
        if entry.character_id != session.character_id or is_secret:
            raise RefusedError(403, "That roll is not yours.")
        actions = self._store.acts.actions
        entry = await self._store.run(lambda _: actions.reroll(roll_id, ACTOR, source, ticket=asked.request))
        session.show_result(entry.id)
        return entry


def _faces(session: PlayerSession, typed: str | None) -> PlayersFaces:
    return PlayersFaces(typed, session.own.character.name)


def _store_progress(campaign: Campaign, player: Player, progress: _Progress) -> None:
    if progress != player.stored:
        campaign.phones.put_choices(player.session.character_id, encoded(progress))
        player.stored = progress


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
    if asked.only_target is not None:
        session.choose_only_target(asked.only_target)
    if asked.target:
        session.choose_target(*asked.target)
    if asked.target_change:
        session.set_target_value(*asked.target_change)
    if asked.change:
        session.set_value(*asked.change)
