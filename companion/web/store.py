"""The server's own connection to the campaign, on a thread of its own, and the news that it finds there."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from companion.errors import StorageError
from companion.gameplay.players.acting import PlayerActs
from companion.gameplay.players.calling import Answers, Call, gms_answers, open_calls
from companion.gameplay.players.seats import Lobby
from companion.gameplay.table import Table, TableReader
from companion.storage.campaign import Campaign

_POLL_SECONDS = 0.1
_NOT_YET_READ = -1
_LOCK_TIMEOUT_SECONDS = 2
T = TypeVar("T")


class _ChangeCount:
    """Counts the changes to something, so that a phone can be told that it has changed without being told how."""

    def __init__(self) -> None:
        self._last_seen: object = None
        self._count = 0
        self._run_id = secrets.token_hex(4)  # So that a phone can tell that the laptop has started again.

    def note(self, state: object) -> None:
        """Count a change if ``state`` differs from the last one that was noted."""
        if state != self._last_seen:
            self._last_seen = state
            self._count += 1

    @property
    def text(self) -> str:
        """A text that differs after every change, and after a restart."""
        return f"{self._run_id}.{self._count}"


class Store:
    """The campaign as the server sees it. ``table``, ``calls`` and ``answers`` are as of the last ``poll_campaign``."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._campaign = Campaign(lobby.campaign, _LOCK_TIMEOUT_SECONDS)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="campaign")
        self._polled = asyncio.Condition()  # Notified at the end of every ``poll_campaign``.
        self._last_update_id = _NOT_YET_READ  # The id of the latest update to any roll.
        self._table_changes = _ChangeCount()
        self._visibility_changes = _ChangeCount()
        self._tables = TableReader(self._campaign, lambda: lobby.games)
        self.table = self._tables.last_read
        self.calls: dict[int, Call] = {}  # By the id of the character who is to roll.
        self.answers: Answers = {}  # The move with which each foe responds in a contest.
        self.acts = PlayerActs(self._tables)  # To be called through ``run``.

    @property
    def news_token(self) -> str:
        """A text that changes whenever the table, the seats, the calls or the foes' answers do."""
        return self._table_changes.text

    @property
    def visibility_token(self) -> str:
        """A text that changes whenever players may see more or less of past rolls, as when foes' numbers are hidden."""
        return self._visibility_changes.text

    async def run(self, job: Callable[[Campaign], T]) -> T:
        """Do a job on the one thread that may use the campaign's connection."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._campaign)

    async def poll_campaign(self) -> None:
        """Read the campaign, and wake the phones that wait for news.

        The lobby's version, the last update's id and the campaign's revision are all read before the table, so that no
        phone is told of a change that it cannot yet see.
        """
        lobby_version = self._lobby.version
        self._last_update_id, revision, self.calls, self.answers, self.table = await self.run(self._read)
        self._table_changes.note((revision, lobby_version, self.calls, self.answers))
        self._visibility_changes.note((self.table.options.show_foe_numbers, set(self.table.hidden_foes)))
        async with self._polled:
            self._polled.notify_all()

    async def watch(self) -> None:
        """Keep looking at the campaign for others' changes, until this task is cancelled."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            # A phone hears of a fault when it next asks for something.
            with suppress(StorageError):
                await self.poll_campaign()

    async def wait_for_news(self, after: int | None, seen_token: str) -> None:
        """Wait until there is something that a phone has not seen.

        ``after`` is the id of the last update to a roll that it saw, and ``seen_token`` is the last ``news_token``.
        If ``after`` is None, it has seen nothing, so there is no wait.
        """

        def has_news() -> bool:
            rolls_have_changed = after is None or self._last_update_id > after
            has_other_news = seen_token != self.news_token  # Of the table, the seats, the calls or the foes' answers.
            return rolls_have_changed or has_other_news

        async with self._polled:
            await self._polled.wait_for(has_news)

    def _read(self, campaign: Campaign) -> tuple[int, int, dict[int, Call], Answers, Table]:
        """Read what ``poll_campaign`` needs, on the campaign's thread.

        Returns the id of the last update to a roll, the campaign's revision, the open calls, the foes' answers and the
        table.
        """
        last_update = campaign.history.last_update_id()
        revision = campaign.revision
        return last_update, revision, open_calls(campaign), gms_answers(campaign, self.answers), self._tables.read()

    async def close(self) -> None:
        """Close the campaign's connection, on its own thread, and then end that thread."""
        await self.run(Campaign.close)
        self._thread.shutdown()
