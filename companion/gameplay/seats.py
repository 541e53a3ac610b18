"""Who may play from a phone, and what the GM has called for. The window and the server share one lobby."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from companion.errors import InputError
from companion.gameplay.request import RollRequest
from companion.gameplay.table import Games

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


class Lobby:
    """``version`` rises with every change that a phone should hear of."""

    def __init__(self, campaign: Path, games: Games) -> None:
        self.campaign, self.games = campaign, games
        self.code = _unguessable()
        self.version = 0
        self.keep_modifiers = False
        self._seats: dict[str, Seat] = {}
        self._calls: dict[int, RollRequest] = {}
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

    def offer(self, games: Games) -> None:
        with self._lock:
            self.games = games
            self.version += 1

    def call(self, request: RollRequest) -> None:
        """Asks the request's character for that roll, in the place of any that they have been asked for."""
        with self._lock:
            self._calls[request.character] = request
            self.version += 1

    def call_for(self, character_id: int) -> RollRequest | None:
        return self._calls.get(character_id)

    def end_call(self, call: RollRequest) -> None:
        with self._lock:
            if self._calls.get(call.character) is call:
                del self._calls[call.character]
                self.version += 1


class Server(Protocol):
    port: int

    def stop(self) -> None: ...


Serve = Callable[[Lobby, str, int], Server]


def _unguessable() -> str:
    return secrets.token_urlsafe(16)
