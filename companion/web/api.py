"""The requests that a phone can make. There are none to amend, void or reveal."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar
from weakref import WeakKeyDictionary

import msgspec
from aiohttp import web

from companion.dice.faces import FaceSource, face_source
from companion.dice.work_budget import INSTANT_BUDGET, work_budget
from companion.gameplay.player import PlayerSession
from companion.gameplay.seats import Lobby, Seat
from companion.gameplay.views import NOBODY, Audience, roll_view
from companion.storage.campaign import Campaign
from companion.storage.entry import Entry
from companion.storage.history import Filter
from companion.systems.rolling import ACTOR
from companion.web.forms import ChangeAsked, RollAsked, form_of, make_change
from companion.web.guards import Bucket, RefusedError, read_body
from companion.web.store import Store
from companion.web.views import View, entry_view
from companion.words import whole_numbers

BURST, PER_SECOND = 60, 15
# A second of the laptop's time costs this many requests, which holds a phone to a tenth of it.
_COST_OF_A_SECOND = PER_SECOND * 10
_COST_OF_NEWS = 0.25
_LISTEN_SECONDS = 20
_MOST_LISTENING = 4
_FIRST_ENTRIES = 30
_REQUESTS_REMEMBERED = 500
T = TypeVar("T")


class _Code(msgspec.Struct):
    code: str


class _Choice(msgspec.Struct):
    character: int | None


@dataclass
class _Account:
    """A seat's work is done one request at a time. ``answered`` is what makes a retried roll harmless."""

    bucket: Bucket = field(default_factory=lambda: Bucket(BURST, PER_SECOND))
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answered: dict[str, View] = field(default_factory=dict)
    player: PlayerSession | None = None


class Api:
    def __init__(self, lobby: Lobby, store: Store) -> None:
        self._lobby, self._store = lobby, store
        self._accounts: WeakKeyDictionary[Seat, _Account] = WeakKeyDictionary()
        self._joins: defaultdict[str, Bucket] = defaultdict(lambda: Bucket(BURST, 1))

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/join", self._join),
            web.get("/api/news", self._news),
            web.post("/api/sit", self._sit),
            web.post("/api/form", self._form),
            web.post("/api/roll", self._roll),
        ]

    async def _join(self, request: web.Request) -> web.Response:
        self._joins[request.remote or ""].take()
        seat = self._lobby.join((await read_body(request, _Code)).code, request.remote or "")
        if seat is None:
            raise _shut_out()
        return web.json_response({"token": seat.token})

    async def _news(self, request: web.Request) -> web.Response:
        """Answers once there is something after the change and the version that the phone last saw."""
        seat = self._admit(request, _COST_OF_NEWS)
        text = request.query.get("after", "")
        after = int(text) if text.isascii() and text.isdigit() and len(text) < 16 else None
        if seat.listening >= _MOST_LISTENING:
            raise RefusedError(429, "Too many pages are open.", wait=2)
        seat.listening += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LISTEN_SECONDS):
                    await self._store.wait_for_news(after, request.query.get("version", ""))
        finally:
            seat.listening -= 1
        self._admit(request, 0)
        version = self._store.version
        after, entries = await self._store.run(lambda campaign: _entries_after(campaign, after))
        news: View = {
            "after": after,
            "version": version,
            "entries": [self._entry_view(seat, entry) for entry in entries],
        }
        if version != request.query.get("version"):
            news["table"] = self._table(seat)
        return web.json_response(news)

    async def _sit(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        chosen = (await read_body(request, _Choice)).character
        if chosen is not None and chosen not in self._store.table.players:
            raise RefusedError(403, "The GM has not opened that character to players.")
        self._lobby.sit(seat, chosen)
        return web.json_response({})

    async def _form(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        asked = await read_body(request, ChangeAsked)

        def answer() -> View:
            player = self._player(seat)
            make_change(asked, player)
            return form_of(player)

        return web.json_response(await asyncio.shield(self._in_turn(seat, answer)))

    async def _in_turn(self, seat: Seat, job: Callable[[], T]) -> T:
        async with self._accounts[seat].turn:
            return await self._work(seat, job)

    async def _roll(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        asked = await read_body(request, RollAsked)
        # Shielded: a phone that drops mid-roll must not stop it between storing and remembering.
        return web.json_response(await asyncio.shield(self._roll_once(seat, asked)))

    async def _roll_once(self, seat: Seat, asked: RollAsked) -> View:
        account = self._accounts[seat]
        async with account.turn:
            if asked.request not in account.answered:
                account.answered[asked.request] = await self._make_roll(seat, asked)
                if len(account.answered) > _REQUESTS_REMEMBERED:
                    del account.answered[next(iter(account.answered))]
            return account.answered[asked.request]

    async def _make_roll(self, seat: Seat, asked: RollAsked) -> View:
        source = face_source(None if asked.faces is None else whole_numbers(asked.faces, "a face"), None)
        if asked.reroll is None:
            entry = await self._roll_shown(seat, asked, source)
        else:
            entry = await self._reroll(seat, asked.reroll, source)
        return {"entry": self._entry_view(seat, entry)}

    async def _roll_shown(self, seat: Seat, asked: RollAsked, source: FaceSource) -> Entry:
        player = self._player(seat)
        shown = await self._work(seat, lambda: player.to_roll(asked.serial, real_dice=asked.faces is not None))

        def roll(_: Campaign) -> Entry:
            # Every phone waits on this thread, so odds that are not at hand are left out of the record.
            with work_budget(INSTANT_BUDGET):
                return self._store.actions.roll(shown, source)

        entry = await self._store.run(roll)
        if player.call and player.in_call:
            self._lobby.end_call(player.call)
        player.rolled(self._lobby.keep_modifiers)
        return entry

    async def _reroll(self, seat: Seat, roll_id: int, source: FaceSource) -> Entry:
        character_id = self._player(seat).character_id
        entry = await self._store.run(lambda campaign: campaign.history.entry(roll_id))
        if entry.character_id != character_id or entry.roll is None:
            raise RefusedError(403, "That roll is not yours.")
        return await self._store.run(lambda _: self._store.actions.reroll(roll_id, ACTOR, source))

    async def _work(self, seat: Seat, job: Callable[[], T]) -> T:
        """Off the server's thread, and charged to the phone that asked."""
        bucket, spent = self._accounts[seat].bucket, [0.0]
        bucket.take(0)

        def timed() -> T:
            start = time.thread_time()
            try:
                return job()
            finally:
                spent[0] = time.thread_time() - start

        async def charged() -> T:
            try:
                return await asyncio.to_thread(timed)
            finally:
                bucket.charge(spent[0] * _COST_OF_A_SECOND)

        return await asyncio.shield(charged())

    def _admit(self, request: web.Request, cost: float = 1) -> Seat:
        seat = self._lobby.seat(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if seat is None:
            raise _shut_out()
        seat.last_heard = time.monotonic()
        account = self._accounts.setdefault(seat, _Account())
        if cost:
            account.bucket.take(cost)
        return seat

    def _player(self, seat: Seat) -> PlayerSession:
        """The seat's session, brought up to date. Call it only in the seat's turn."""
        table, account = self._store.table, self._accounts[seat]
        if seat.character_id is None or seat.character_id not in table.players:
            raise RefusedError(403, "Choose your character first.")
        if account.player is None or account.player.character_id != seat.character_id:
            account.player = PlayerSession(table, seat.character_id)
        account.player.follow(table, self._lobby.call_for(seat.character_id))
        return account.player

    def _entry_view(self, seat: Seat, entry: Entry) -> View:
        table = self._store.table
        own = seat.character_id if seat.character_id in table.players else NOBODY
        return entry_view(roll_view(entry, Audience(table, player=own)))

    def _table(self, seat: Seat) -> View:
        players = self._store.table.players
        taken = {other.character_id for other in self._lobby.seats if other is not seat}
        own = players.get(seat.character_id or NOBODY)
        return {
            "characters": [{"id": each.id, "name": each.name, "taken": each.id in taken} for each in players.values()],
            "me": own and {"id": own.id, "name": own.name},
        }


def _entries_after(campaign: Campaign, after: int | None) -> tuple[int, list[Entry]]:
    history = campaign.history
    if after is None:
        # The mark is read first, so a roll made meanwhile is sent twice, under one id, rather than never.
        mark = history.last_change()
        return mark, history.page(Filter(), history.newest_id() + 1, _FIRST_ENTRIES).entries
    changes = history.changes_after(after)
    return changes[-1].id if changes else after, list({change.entry.id: change.entry for change in changes}.values())


def _shut_out() -> RefusedError:
    return RefusedError(401, "Scan the code on the GM's laptop to join.")
