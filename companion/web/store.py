"""The server's own connection to the campaign, on a thread of its own, and the news that it finds there."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from companion.errors import StorageError
from companion.gameplay.players.seats import Lobby
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import TableReader
from companion.storage.campaign import Campaign

_POLL_SECONDS = 0.1
_NOT_YET_READ = -1
_LOCK_TIMEOUT_SECONDS = 2
T = TypeVar("T")


class Store:
    """The campaign as the server sees it. ``table`` is as it was at the last ``look``."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._campaign = Campaign(lobby.campaign, _LOCK_TIMEOUT_SECONDS)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="campaign")
        self._looked = asyncio.Condition()  # Notified after every look.
        self._last_update_id = _NOT_YET_READ  # The id of the latest update to any roll.
        self._revision = _NOT_YET_READ  # The campaign's revision, which changes with the table.
        self._lobby_version = _NOT_YET_READ
        self._run_id = secrets.token_hex(4)  # So that a phone can tell that the laptop has started again.
        self._tables = TableReader(self._campaign, lambda: lobby.games)
        self.table = self._tables.last_read
        self.actions = Actions(self._tables)  # To be called through ``run``.

    @property
    def version(self) -> str:
        """A text that changes whenever the table or the seats do."""
        return f"{self._run_id}.{self._revision}.{self._lobby_version}"

    async def run(self, job: Callable[[Campaign], T]) -> T:
        """Do a job on the one thread that may use the campaign's connection."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._campaign)

    async def look(self) -> None:
        """Read the campaign, and wake the phones that wait for news.

        The versions are read before the table, so that no phone is told of a change that it cannot yet see.
        """
        lobby_version = self._lobby.version
        self._last_update_id, self._revision, self.table = await self.run(
            lambda campaign: (campaign.history.last_update(), campaign.revision, self._tables.read())
        )
        self._lobby_version = lobby_version
        async with self._looked:
            self._looked.notify_all()

    async def watch(self) -> None:
        """Keep looking at the campaign for others' changes, until this task is cancelled."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            # A phone hears of a fault when it next asks for something.
            with suppress(StorageError):
                await self.look()

    async def wait_for_news(self, after: int | None, version: str) -> None:
        """Wait until there is something that a phone has not seen.

        ``after`` is the id of the last update to a roll that it saw, and ``version`` is the last version that it saw.
        If ``after`` is None, it has seen nothing, so there is no wait.
        """

        def has_news() -> bool:
            return after is None or self._last_update_id > after or version != self.version

        async with self._looked:
            await self._looked.wait_for(has_news)

    async def close(self) -> None:
        await self.run(Campaign.close)
        self._thread.shutdown()
