"""The server's own connection to the campaign, on a thread of its own, and the news that it finds there."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from companion.errors import StorageError
from companion.gameplay.seats import Lobby
from companion.storage.campaign import Campaign
from companion.storage.characters import Character

_POLL_SECONDS = 0.1
_LOCK_TIMEOUT_SECONDS = 2
T = TypeVar("T")


class Store:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._campaign = Campaign(lobby.campaign, _LOCK_TIMEOUT_SECONDS)
        self._thread = ThreadPoolExecutor(1, "campaign")
        self._looked = asyncio.Condition()
        self._last_change = self._revision = -1
        self.players: dict[int, Character] = {}

    @property
    def version(self) -> str:
        return f"{self._revision}.{self._lobby.version}"

    async def run(self, job: Callable[[Campaign], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._campaign)

    async def look(self) -> None:
        self._last_change, revision = await self.run(
            lambda campaign: (campaign.history.last_change(), campaign.revision)
        )
        if revision != self._revision:
            present = await self.run(lambda campaign: campaign.roster.present())
            self.players = {each.id: each for each in present if each.invited and each.playable}
            self._revision = revision
        async with self._looked:
            self._looked.notify_all()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            # A phone hears of a fault when it next asks for something.
            with suppress(StorageError):
                await self.look()

    async def wait_for_news(self, after: int | None, version: str) -> None:
        async with self._looked:
            await self._looked.wait_for(lambda: after is None or self._last_change > after or version != self.version)

    async def close(self) -> None:
        await self.run(Campaign.close)
        self._thread.shutdown()
