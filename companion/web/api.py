"""The requests that a phone can make. There are none to amend, void or reveal."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import TypeVar
from weakref import WeakKeyDictionary

import msgspec
from aiohttp import web

from companion.gameplay.audience import Audience
from companion.gameplay.players.seats import Lobby, Seat
from companion.gameplay.workers import seconds_worked
from companion.storage.campaign import Campaign
from companion.storage.characters import NOBODY
from companion.storage.entry import Entry
from companion.web.asked import ActAsked, ChangeAsked, RollAsked
from companion.web.forms import form_of, last_result_and_saves_due
from companion.web.guards import Bucket, RefusedError, read_body
from companion.web.players import Player, Players
from companion.web.store import Store
from companion.web.views import JsonObject, entry_view, seating_view

# How many requests a phone may make at once, and then each second.
BURST = 60
PER_SECOND = 15
# A second of the laptop's work costs ten seconds' worth of requests, so no phone can use over a tenth of its time.
_COST_OF_A_SECOND = PER_SECOND * 10
_COST_OF_NEWS = 0.25
_LISTEN_SECONDS = 20
_MOST_LISTENING = 4  # How many requests for news one phone may have open at once.
_ROLLS_AT_ONCE = 30  # How many past rolls a phone is sent when its page loads, and when it asks for more.
_COST_OF_OLDER_ROLLS = 10
_MOST_ID_DIGITS = 15
T = TypeVar("T")


class _JoinAsked(msgspec.Struct):
    code: str


class _SeatAsked(msgspec.Struct):
    character: int | None


class Api:
    """Answers the phones' requests, and limits how fast each phone may make them."""

    def __init__(self, lobby: Lobby, store: Store) -> None:
        self._lobby = lobby
        self._store = store
        self._players = Players(lobby, store)
        self._buckets: WeakKeyDictionary[Seat, Bucket] = WeakKeyDictionary()
        # A phone that is joining has no seat yet, so those requests are limited by its address.
        self._join_buckets: defaultdict[str, Bucket] = defaultdict(lambda: Bucket(BURST, per_second=1))

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/join", self._join),
            web.get("/api/news", self._news),
            web.post("/api/sit", self._sit),
            web.get("/api/form", self._form),
            web.post("/api/change", self._change),
            web.post("/api/roll", self._roll),
            web.post("/api/act", self._act),
            web.get("/api/older", self._older),
        ]

    async def _join(self, request: web.Request) -> web.Response:
        """Give a seat to a phone that has the join code. Each address may guess only so fast."""
        address = request.remote or ""
        self._join_buckets[address].take()
        asked = await read_body(request, _JoinAsked)
        seat = self._lobby.join(asked.code, address)
        if seat is None:
            # The code is wrong. With no token, the message is the one for a phone that has never had a seat.
            raise RefusedError(HTTPStatus.UNAUTHORIZED, self._lobby.why_unseated(token=""))
        return web.json_response({"token": seat.token})

    async def _news(self, request: web.Request) -> web.Response:
        """Wait until a roll or the table has changed since the phone last looked, or time is up, and send the news.

        The phone sends back three values from our last answer. ``after`` is the id of the last update to a roll. The
        table is sent only if its ``version`` has changed. If ``visibility`` has, the phone's rolls are replaced.
        """
        seat = self._admit(request, _COST_OF_NEWS)
        after = _id_in(request.query.get("after", ""))
        await self._wait_for_news(seat, after, request.query.get("version", ""))
        self._admit(request, cost=0)  # The seat may have ended during the wait.
        version = self._store.news_token
        # What a phone may see of past rolls depends on what the GM hides, and on whom the phone plays.
        visibility = f"{self._store.visibility_token}.{self._player_id(seat)}"
        visibility_has_changed = request.query.get("visibility", visibility) != visibility
        if visibility_has_changed:
            after = None  # Send the latest rolls afresh, as to a phone that has seen none.
        latest_update, entries = await self._store.run(lambda campaign: _entries_after(campaign, after))
        news: JsonObject = {
            "after": latest_update,
            "version": version,
            "visibility": visibility,
            "replaces_history": after is None,
            "entries": [self._entry_view(seat, entry) for entry in entries],
        }
        if version != request.query.get("version"):
            news["table"] = seating_view(self._store.table, self._lobby, seat)
        return web.json_response(news)

    async def _wait_for_news(self, seat: Seat, after: int | None, version: str) -> None:
        """Wait until there is something that a phone has not seen, or time is up. Only a few of its pages may wait.

        ``after`` is the id of the last update to a roll that it saw, and ``version`` is the last ``news_token``.
        """
        if seat.open_poll_count >= _MOST_LISTENING:
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, "Too many pages are open.", wait=2)
        seat.open_poll_count += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LISTEN_SECONDS):
                    await self._store.wait_for_news(after, version)
        finally:
            seat.open_poll_count -= 1

    async def _older(self, request: web.Request) -> web.Response:
        """Send the rolls that come before the oldest that a phone has."""
        seat = self._admit(request, _COST_OF_OLDER_ROLLS)
        before_id = _id_in(request.query.get("before", "")) or 0  # No roll is before 0, so a bad id gets no rolls.
        entries = await self._store.run(lambda campaign: campaign.history.newest_rolls(_ROLLS_AT_ONCE, before_id))
        return web.json_response({"entries": [self._entry_view(seat, entry) for entry in entries]})

    async def _sit(self, request: web.Request) -> web.Response:
        """Let a phone play a character, or with none, leave the one that it has."""
        seat = self._admit(request)
        chosen = (await read_body(request, _SeatAsked)).character
        if chosen is not None and chosen not in self._store.table.characters_open_to_phones:
            raise RefusedError(HTTPStatus.FORBIDDEN, "The GM has not opened that character to players.")
        self._lobby.set_character(seat, chosen)
        return web.json_response({})

    async def _form(self, request: web.Request) -> web.Response:
        """Send the roll that a phone's player is setting up, with the result of their last one."""
        seat = self._admit(request)

        async def answer(player: Player) -> JsonObject:
            result = await self._store.run(
                lambda campaign: last_result_and_saves_due(player.session, campaign, self._store.acts)
            )
            form = await self._run_off_thread(seat, lambda: form_of(player.session))
            return form | result

        return await self._with_player(seat, answer)

    async def _change(self, request: web.Request) -> web.Response:
        """Change the roll that a player is setting up. Send its new serial, which their next request must quote."""
        seat = self._admit(request)
        asked = await read_body(request, ChangeAsked)

        async def answer(player: Player) -> JsonObject:
            return {"serial": await self._run_off_thread(seat, lambda: player.change(asked))}

        return await self._with_player(seat, answer)

    async def _roll(self, request: web.Request) -> web.Response:
        """Make a player's roll. Send the result, and the serial that their next request must quote."""
        seat = self._admit(request)
        asked = await read_body(request, RollAsked)

        async def answer(player: Player) -> JsonObject:
            entry = await self._players.roll_once(player, asked, partial(self._run_off_thread, seat))
            return {"entry": self._entry_view(seat, entry), "serial": player.session.serial}

        return await self._with_player(seat, answer)

    async def _act(self, request: web.Request) -> web.Response:
        """Do something other than a roll, such as ending a turn, and send what came of it."""
        seat = self._admit(request)
        asked = await read_body(request, ActAsked)

        async def answer(player: Player) -> JsonObject:
            # Send back the phone's own serial, not a fresh one. If this action changes the selected roll, a Roll that
            # is queued behind it on the phone is then refused, as the player has not seen the change.
            return {"words": await self._players.act_once(player, asked), "serial": asked.serial}

        return await self._with_player(seat, answer)

    async def _with_player(self, seat: Seat, answer: Callable[[Player], Awaitable[JsonObject]]) -> web.Response:
        """Respond with what ``answer`` returns, once no other request is working on the seat's character."""

        async def whole_answer() -> JsonObject:
            async with self._players.locked(seat) as player:
                return await answer(player)

        # Shielded: a phone that drops must not stop the work halfway, as between storing a roll and remembering it.
        return web.json_response(await asyncio.shield(whole_answer()))

    async def _run_off_thread(self, seat: Seat, job: Callable[[], T]) -> T:
        """Do a job off the server's thread, and charge its time to the phone that asked."""
        bucket = self._buckets[seat]
        bucket.take(cost=0)  # Refuses a phone that is in debt.
        seconds_spent = 0.0

        def run_and_time() -> T:
            nonlocal seconds_spent
            start = seconds_worked()
            try:
                return job()
            finally:
                seconds_spent = seconds_worked() - start

        async def charged() -> T:
            try:
                return await asyncio.to_thread(run_and_time)
            finally:
                bucket.charge(seconds_spent * _COST_OF_A_SECOND)

        # Shielded: the thread cannot be cancelled, so its time is charged even if nobody waits for the answer.
        return await asyncio.shield(charged())

    def _admit(self, request: web.Request, cost: float = 1) -> Seat:
        """Return the seat of the phone that made a request, and count that as ``cost`` requests against its limit.

        Raises RefusedError if the phone has no seat, or is asking too fast.
        """
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        seat = self._lobby.seat(token)
        if seat is None and self._lobby.has_ended:
            # This status tells the phone not to try to join again.
            raise RefusedError(HTTPStatus.GONE, self._lobby.why_unseated(token))
        if seat is None:
            raise RefusedError(HTTPStatus.UNAUTHORIZED, self._lobby.why_unseated(token))
        seat.last_heard = time.monotonic()
        bucket = self._buckets.setdefault(seat, Bucket(BURST, PER_SECOND))
        if cost:  # Even ``take(0)`` would refuse a phone that is over its limit, and a free request must get through.
            bucket.take(cost)
        return seat

    def _entry_view(self, seat: Seat, entry: Entry) -> JsonObject:
        """Return a stored roll as the player at this seat may see it."""
        return entry_view(entry, Audience(self._store.table, player_id=self._player_id(seat)))

    def _player_id(self, seat: Seat) -> int:
        """Return the id of a phone's character, or NOBODY if the phone has no character who is open to phones."""
        if seat.character_id in self._store.table.characters_open_to_phones:
            return seat.character_id
        return NOBODY


def _id_in(text: str) -> int | None:
    """Return the id that a phone sent as text, or None if the text is not one."""
    if text.isascii() and text.isdigit() and len(text) <= _MOST_ID_DIGITS:
        return int(text)
    return None


def _entries_after(campaign: Campaign, after: int | None) -> tuple[int, list[Entry]]:
    """Return the update id for a phone to poll with next, and the next batch of rolls changed since update ``after``.

    A phone that is far behind catches up over several polls. With ``after`` None, it gets the newest rolls.
    """
    history = campaign.history
    if after is None:  # The phone has seen nothing yet.
        # This is read first, so a roll made meanwhile is sent twice, under one id, rather than never.
        latest_update = history.last_update_id()
        return latest_update, history.newest_rolls(_ROLLS_AT_ONCE)
    updates = history.updates_after(after)
    if not updates:
        return after, []
    entries_by_id = {update.entry.id: update.entry for update in updates}  # A roll with several updates is sent once.
    return updates[-1].id, list(entries_by_id.values())
