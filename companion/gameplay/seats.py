"""Who may play from a phone. The window and the server share one lobby, from their own threads."""

import copy
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from companion.errors import InputError
from companion.storage.recorder import Move
from companion.systems.controls import Setup
from companion.systems.game import Game

MOST_SEATS = 64
DEFAULT_PORT = 8765


@dataclass(eq=False)
class Seat:
    """One phone. It keeps its seat while it sleeps; ``listening`` counts its open requests for news."""

    token: str
    address: str
    character_id: int | None = None
    listening: int = 0
    last_heard: float = 0


class Call(Struct, frozen=True):
    """A roll that the GM has asked a character for."""

    id: int
    move: Move


class Lobby:
    """``version`` rises with every change that a phone should hear of."""

    def __init__(self, campaign: Path, games: Mapping[str, Game]) -> None:
        self.campaign, self.games = campaign, games
        self.code = _unguessable()
        self.version = 0
        self.keep_modifiers = False
        self.remembered: Mapping[str, Setup] = {}
        self._seats: dict[str, Seat] = {}
        self._calls: dict[int, Call] = {}
        self._lock = threading.Lock()

    @property
    def seats(self) -> list[Seat]:
        with self._lock:
            return list(self._seats.values())

    def seat(self, token: str) -> Seat | None:
        return self._seats.get(token)

    def join(self, code: str, address: str) -> Seat | None:
        with self._lock:
            if not secrets.compare_digest(code.encode(errors="replace"), self.code.encode()):
                return None
            if len(self._seats) >= MOST_SEATS:
                idle = [seat for seat in self._seats.values() if seat.character_id is None and not seat.listening]
                if not idle:
                    raise InputError(f"The table is full: it seats {MOST_SEATS} phones.")
                del self._seats[idle[0].token]
            seat = Seat(_unguessable(), address)
            self._seats[seat.token] = seat
            return seat

    def sit(self, seat: Seat, character_id: int | None) -> None:
        with self._lock:
            if character_id and any(s.character_id == character_id and s is not seat for s in self._seats.values()):
                raise InputError("Another phone has that character. The GM can remove it.")
            seat.character_id = character_id
            self.version += 1

    def remove(self, *seats: Seat) -> None:
        """The code changes too, or they could simply join again. Other phones stay."""
        with self._lock:
            for seat in seats:
                self._seats.pop(seat.token, None)
            self.code = _unguessable()
            self.version += 1

    def offer(self, games: Mapping[str, Game]) -> None:
        with self._lock:
            self.games = games
            self._calls = {key: call for key, call in self._calls.items() if call.move.game in games.values()}
            self.version += 1

    def remember(self, remembered: Mapping[str, Setup]) -> None:
        """The table's own choices, such as the edition, which a phone's unsaved rolls start from."""
        if remembered != self.remembered:
            with self._lock:
                self.remembered = copy.deepcopy(remembered)
                self.version += 1

    def call(self, move: Move) -> None:
        with self._lock:
            self.version += 1
            self._calls[move.character_id] = Call(self.version, move)

    def call_for(self, character_id: int | None) -> Call | None:
        return self._calls.get(character_id or 0)

    def end_call(self, call: Call) -> None:
        with self._lock:
            if self._calls.get(call.move.character_id) is call:
                del self._calls[call.move.character_id]
                self.version += 1


class Server(Protocol):
    port: int

    def stop(self) -> None: ...


Serve = Callable[[Lobby, str, int], Server]


def _unguessable() -> str:
    return secrets.token_urlsafe(16)
