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

from companion.dice.work_budget import INSTANT_BUDGET, work_budget
from companion.errors import InputError
from companion.gameplay.seats import Lobby, Seat
from companion.storage.campaign import Campaign
from companion.storage.characters import Character
from companion.storage.entry import Entry
from companion.storage.history import Filter
from companion.storage.recorder import Move
from companion.systems.rolling import Roll
from companion.web.guards import Bucket, RefusedError, read_body
from companion.web.plans import Asked, AskedRoll, Plan, installed
from companion.web.store import Store
from companion.web.views import View, entry_view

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
            "entries": [entry_view(e, self._store.players) for e in entries],
        }
        if version != request.query.get("version"):
            news["table"] = self._table(seat)
        return web.json_response(news)

    async def _sit(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        chosen = (await read_body(request, _Choice)).character
        if chosen is not None and chosen not in self._store.players:
            raise RefusedError(403, "The GM has not opened that character to players.")
        self._lobby.sit(seat, chosen)
        return web.json_response({})

    async def _form(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        asked = await read_body(request, Asked)
        async with self._accounts[seat].turn:
            return web.json_response(await self._work(seat, Plan.made(asked, self._character(seat), self._lobby).form))

    async def _roll(self, request: web.Request) -> web.Response:
        seat = self._admit(request)
        asked = await read_body(request, AskedRoll)
        if not asked.request:
            raise InputError("A roll needs a request id.")
        # Shielded: a phone that drops mid-roll must not stop it between storing and remembering.
        return web.json_response(await asyncio.shield(self._roll_once(seat, asked)))

    async def _roll_once(self, seat: Seat, asked: AskedRoll) -> View:
        account = self._accounts[seat]
        async with account.turn:
            if asked.request not in account.answered:
                account.answered[asked.request] = await self._make_roll(seat, asked)
                if len(account.answered) > _REQUESTS_REMEMBERED:
                    del account.answered[next(iter(account.answered))]
            return account.answered[asked.request]

    async def _make_roll(self, seat: Seat, asked: AskedRoll) -> View:
        character = self._character(seat)
        plan = await self._reroll(asked.reroll, character) if asked.reroll else Plan.made(asked, character, self._lobby)
        move, roll = await self._work(seat, lambda: plan.thrown(asked.faces))
        entry = await self._store.run(lambda campaign: _record(campaign, move, roll))
        if plan.call:
            self._lobby.end_call(plan.call)
        answer: View = {"entry": entry_view(entry, self._store.players)}
        if not (asked.reroll or plan.call or self._lobby.keep_modifiers):
            answer["setup"] = plan.changes(move.game.rested(plan.move.setup, plan.usual, lambda *_: {}))
        return answer

    async def _reroll(self, roll_id: int, character: Character) -> Plan:
        entry = await self._store.run(lambda campaign: campaign.history.entry(roll_id))
        if entry.character_id != character.id or entry.roll is None:
            raise RefusedError(403, "That roll is not yours.")
        game = installed(self._lobby, entry.system)
        game.validate(entry.roll.setup)
        return Plan(Move.again(entry, game, reroll=True), {})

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

    def _character(self, seat: Seat) -> Character:
        if character := self._store.players.get(seat.character_id or 0):
            return character
        raise RefusedError(403, "Choose your character first.")

    def _table(self, seat: Seat) -> View:
        players, games = self._store.players, self._lobby.games
        taken = {other.character_id for other in self._lobby.seats if other is not seat}
        own = players.get(seat.character_id or 0)
        call = self._lobby.call_for(own.id) if own else None
        return {
            "characters": [{"id": each.id, "name": each.name, "taken": each.id in taken} for each in players.values()],
            "me": own and {"id": own.id, "name": own.name, "rolls": [r.name for r in own.rolls if r.system in games]},
            "games": [{"id": game.id, "title": game.title} for game in games.values()],
            "call": call and {"id": call.id, "title": call.move.what or call.move.game.title},
        }


def _entries_after(campaign: Campaign, after: int | None) -> tuple[int, list[Entry]]:
    history = campaign.history
    if after is None:
        # The mark is read first, so a roll made meanwhile is sent twice, under one id, rather than never.
        mark = history.last_change()
        return mark, history.page(Filter(), history.newest_id() + 1, _FIRST_ENTRIES).entries
    changes = history.changes_after(after)
    return changes[-1].id if changes else after, list({change.entry.id: change.entry for change in changes}.values())


def _record(campaign: Campaign, move: Move, roll: Roll) -> Entry:
    # Every phone waits on this thread, so odds that are not at hand are left out of the record.
    with work_budget(INSTANT_BUDGET):
        return campaign.recorder.record(move, roll)


def _shut_out() -> RefusedError:
    return RefusedError(401, "Scan the code on the GM's laptop to join.")
