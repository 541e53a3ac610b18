"""Each character's session on the laptop, whichever phone has them, and the requests that change it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.engine.roll import ACTOR
from companion.errors import InputError, StorageError
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.players.limits import PlayersFaces
from companion.gameplay.players.player import Choices, PlayerSession
from companion.gameplay.players.seats import Lobby, Seat
from companion.storage.campaign import Campaign
from companion.storage.characters import NOBODY
from companion.storage.database import json_text
from companion.storage.entry import Entry
from companion.web.asked import ActAsked, ChangeAsked, RollAsked
from companion.web.guards import RefusedError
from companion.web.store import Store

# A ticket is the id that a phone gives to a request, and repeats in every retry of it.
_TICKETS_KEPT = 40  # For each player. A phone retries only its latest request, but it may have several tabs.
_TOO_LATE = "The laptop was out of reach for too long."
OffThreadRunner = Callable[[Callable[[], ResolvedRoll]], Awaitable[ResolvedRoll]]


class _Progress(Struct, frozen=True, omit_defaults=True, kw_only=True, rename={"roll_ids_by_done_ticket": "done"}):
    """A player's choices, and the requests that have been carried out. This is a stored format."""

    choices: Choices = msgspec.field(default_factory=Choices)
    last_change: tuple[str, str] = ("", "")  # Its ticket, and the serial that it led to.
    roll_ids_by_done_ticket: dict[str, int | None] = {}  # Oldest first. An act that is no roll has None.


_PROGRESS = msgspec.json.Decoder(_Progress)


class Player(Struct):
    """A character's session, and what each request has done, which makes a retry harmless."""

    session: PlayerSession
    stored_progress: _Progress  # As it was last written to the campaign.
    last_change: tuple[str, str]  # As it is now: the change's ticket, and the serial of the roll that it led to.

    @property
    def progress(self) -> _Progress:
        """The player's choices and finished requests as they are now, in the form that is stored."""
        return replace(self.stored_progress, choices=self.session.choices, last_change=self.last_change)

    def change(self, asked: ChangeAsked) -> str:
        """Make a change, unless this is a retry of the last. Returns the serial of the roll that it led to."""
        last_ticket, last_serial = self.last_change
        is_retry = asked.ticket == last_ticket
        if is_retry:
            return last_serial
        self.session.refuse_if_roll_changed(asked.serial)
        _make_change(asked, self.session)
        serial = self.session.serial
        self.last_change = asked.ticket, serial
        return serial


class Players:
    """The session of each character whom a phone has played. Requests about one character wait in line."""

    def __init__(self, lobby: Lobby, store: Store) -> None:
        self._lobby = lobby
        self._store = store
        self._players: dict[int, Player] = {}
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def locked(self, seat: Seat) -> AsyncIterator[Player]:
        """Wait until no other request is working on the seat's character, and yield their player, brought up to date.

        Afterwards their choices are stored. Raises RefusedError if the phone has no character, or has lost theirs.
        """
        store = self._store
        character_id = seat.character_id or NOBODY
        async with self._locks[character_id]:
            await store.poll_campaign()  # Read the campaign again, for the latest table, calls and answers.
            still_has_character = seat.character_id == character_id  # The seat may have changed during the waits.
            if not (still_has_character and character_id in store.table.characters_open_to_phones):
                raise RefusedError(HTTPStatus.FORBIDDEN, "This phone has no character.")
            if character_id not in self._players:
                self._players[character_id] = await store.run(partial(self._load_player, character_id))
            player = self._players[character_id]
            call = store.calls.get(character_id)  # The roll that the GM is asking them to make, if any.
            player.session.catch_up(store.table, call, store.answers)
            if call and player.session.called_roll is None:  # The session found that it can no longer be rolled.
                await store.run(lambda campaign: campaign.phones.end_call(call.id))
            try:
                yield player
            finally:
                if character_id in self._players:  # ``_carry_out`` drops a player whose transaction failed.
                    # A failure to store the choices can be ignored, as their serial is lost with them. After a restart
                    # the phone's serial does not match, so its Roll is refused rather than made with older choices.
                    with suppress(StorageError):
                        await store.run(lambda campaign: _store_progress(campaign, player, player.progress))

    async def roll_once(self, player: Player, asked: RollAsked, run_off_thread: OffThreadRunner) -> Entry:
        """Make a roll, or return the one that this request has already made.

        A ``late`` request only asks whether an earlier try made the roll, and is refused if none did.
        ``run_off_thread`` runs a job that may be costly, so that it does not hold up the server.
        """
        session = player.session
        ticket = asked.ticket
        roll_id = player.stored_progress.roll_ids_by_done_ticket.get(ticket)
        if roll_id:  # This is a retry, and an earlier try made the roll.
            if roll_id == session.last_roll_id:  # A retry of an older roll must not displace a newer result.
                session.show_result(roll_id)
        elif asked.late:
            raise InputError(f"{_TOO_LATE} Check the roll, and tap again.")
        elif asked.roll_id_to_reroll is None:
            uses_real_dice = asked.faces is not None
            shown = await run_off_thread(lambda: session.checked_roll(asked.serial, real_dice=uses_real_dice))
            make_roll = partial(self._roll, session, shown, asked)
            roll_id = await self._carry_out(player, ticket, make_roll)
        else:
            make_reroll = partial(self._reroll, session, asked.roll_id_to_reroll, asked)
            roll_id = await self._carry_out(player, ticket, make_reroll)
        assert roll_id
        return await self._store.run(lambda campaign: campaign.history.entry(roll_id))

    async def act_once(self, player: Player, asked: ActAsked) -> str:
        """Carry out a request that is not a roll, such as ending a turn, and return what came of it in words.

        A retry of a request that has been carried out does nothing, and returns "". A ``late`` request only asks
        whether an earlier try succeeded, and is refused if none did.
        """
        if asked.ticket in player.stored_progress.roll_ids_by_done_ticket:
            return ""
        if asked.late:
            raise InputError(f"{_TOO_LATE} Tap again.")
        words = ""

        def act(_: Campaign) -> None:
            nonlocal words
            words = self._act(player.session, asked)

        await self._carry_out(player, asked.ticket, act)
        return words

    async def _carry_out(self, player: Player, ticket: str, job: Callable[[Campaign], int | None]) -> int | None:
        """Run a request's job, and record its ``ticket`` as done in the same transaction, so no retry repeats it.

        Returns the job's result: the id of the roll that it made, or None.
        """

        def in_one_transaction(campaign: Campaign) -> int | None:
            with campaign.database.writing():
                roll_id = job(campaign)
                done = [*player.stored_progress.roll_ids_by_done_ticket.items(), (ticket, roll_id)]
                recently_done = dict(done[-_TICKETS_KEPT:])
                _store_progress(campaign, player, replace(player.progress, roll_ids_by_done_ticket=recently_done))
            return roll_id

        try:
            return await self._store.run(in_one_transaction)
        except StorageError:
            # The session may now be ahead of the database. Drop it, so that the next request reads it afresh.
            del self._players[player.session.character_id]
            raise

    def _act(self, session: PlayerSession, asked: ActAsked) -> str:
        """Do what a request asks for, and return what came of it in words."""
        acts = self._store.acts
        character_id = session.character_id
        game = self._store.table.game(asked.system)
        if asked.counter:
            counter_name, amount = asked.counter
            return acts.nudge_counter(character_id, game, counter_name, amount)
        if asked.extra:
            roll_id, extra_label = asked.extra
            return acts.toggle_extra(character_id, roll_id, extra_label)
        if asked.pick:  # The player has picked the dice that they might throw again.
            roll_id, dice = asked.pick
            session.picked_dice_by_roll_id = {roll_id: dice}
            return ""
        if asked.recover:
            return acts.spend_recovery(character_id, game)
        if asked.end_turn_in_round:
            round_number = asked.end_turn_in_round
            return acts.end_turn(session, game, round_number, _faces(session, asked.faces))
        if asked.use:
            return self._use_move(session, asked.serial)
        raise InputError("That request asks for nothing.")

    def _use_move(self, session: PlayerSession, seen_serial: str | None) -> str:
        """Use the selected move, which has no roll. It is refused if it is not the one that the phone showed."""
        session.refuse_if_roll_changed(seen_serial)
        words = self._store.acts.use(session.selection.resolved)
        session.use_up_serial()  # So that a second tap is refused.
        return words

    def _load_player(self, character_id: int, campaign: Campaign) -> Player:
        """Start a character's session from what is stored of it."""
        stored_json = campaign.phones.progress_json_of(character_id) or "{}"
        stored = campaign.database.decode(_PROGRESS, stored_json)
        call = self._store.calls.get(character_id)
        session = PlayerSession(self._store.table, character_id, stored.choices, call)
        return Player(session, stored, last_change=stored.last_change)

    def _roll(self, session: PlayerSession, shown: ResolvedRoll, asked: RollAsked, campaign: Campaign) -> int:
        """Make the roll that a player has set up, and return its id. If it answers the GM's call, end that call."""
        # A player may put a call aside and make a roll of their own.
        if session.called_roll and session.is_showing_call:
            campaign.phones.end_call(session.called_roll.call.id)
        entry = self._store.acts.actions.roll(shown, _faces(session, asked.faces), asked.ticket)
        session.finish_roll(entry.id, self._lobby.keep_modifiers)
        return entry.id

    def _reroll(self, session: PlayerSession, roll_id: int, asked: RollAsked, campaign: Campaign) -> int:
        """Re-roll the player's side of one of their own rolls. A secret roll is refused: only the GM may re-roll it."""
        entry = campaign.history.entry(roll_id)
        if entry.character_id != session.character_id:
            raise RefusedError(HTTPStatus.FORBIDDEN, "That roll is not yours.")
        if entry.secret:
            raise RefusedError(HTTPStatus.FORBIDDEN, "That roll is secret, so only the GM can re-roll it.")
        faces = _faces(session, asked.faces)
        entry = self._store.acts.actions.reroll(roll_id, ACTOR, faces, ticket=asked.ticket, picked=asked.picked_dice)
        session.show_result(entry.id)
        return entry.id


def _faces(session: PlayerSession, typed: str | None) -> PlayersFaces:
    """Return the source of a roll's faces. The player's own dice use any ``typed`` faces, and the rest are random."""
    return PlayersFaces(typed, session.own_selection.character.name)


def _store_progress(campaign: Campaign, player: Player, progress: _Progress) -> None:
    """Write a player's progress to the campaign, unless it is what is stored already."""
    if progress != player.stored_progress:
        campaign.phones.put_progress_json(player.session.character_id, json_text(progress))
        player.stored_progress = progress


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
