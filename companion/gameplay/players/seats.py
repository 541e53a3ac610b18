"""Who may play from a phone. The window and the server share one lobby."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from companion.errors import InputError
from companion.gameplay.table import Games

MOST_SEATS = 64
DEFAULT_PORT = 8765
_SCAN = "Scan the code on the GM’s laptop to join."


class Seat(Struct, eq=False, weakref=True):
    """One phone's place at the table, which it keeps while it sleeps."""

    token: str  # The secret by which the phone is known.
    address: str
    character_id: int | None = None
    wanted_character_id: int | None = None  # The id of a character whom it has asked for, and whom another phone has.
    why_no_character: str = ""  # Why it lost its character, or did not get the one that it asked for.
    open_poll_count: int = 0  # How many of its requests for news are open.
    last_heard: float = 0  # By ``time.monotonic``.


class Lobby:
    """The phones' seats. Any thread may use it. ``version`` rises with every change that a phone should hear of."""

    def __init__(self, campaign: Path, games: Games, code: str = "", seats: Iterable[Seat] = ()) -> None:
        self.campaign = campaign
        self.games = games
        self.code = code or _unguessable()  # What a phone must give to join.
        self.version = 0
        self.keep_modifiers = False  # The GM's setting "Keep modifiers after a roll", which holds for phones too.
        self._seats = {seat.token: seat for seat in seats}
        self.has_ended = False
        self._shut_out: dict[str, str] = {}  # What to tell each phone that has lost its seat, by its token.
        self._lock = threading.Lock()

    @property
    def seats(self) -> list[Seat]:
        with self._lock:
            return list(self._seats.values())

    def seat(self, token: str) -> Seat | None:
        """Return the seat of the phone that has this token, or None if it has none."""
        return self._seats.get(token)

    def why_unseated(self, token: str) -> str:
        """Return what to tell a phone that has no seat."""
        return self._shut_out.get(token, _SCAN)

    def join(self, code: str, address: str) -> Seat | None:
        """Return a new seat, or None if the code is wrong.

        At a full table, the new seat replaces the oldest one whose phone has no character and is not listening for
        news. Raises InputError if there is no such seat.
        """
        import secrets  # Imported late, for a quicker start.

        with self._lock:
            if not secrets.compare_digest(code.encode(errors="replace"), self.code.encode()):
                return None
            if len(self._seats) >= MOST_SEATS:
                idle = [seat for seat in self._seats.values() if seat.character_id is None and not seat.open_poll_count]
                if not idle:
                    raise InputError(f"The table is full: it seats {MOST_SEATS} phones.")
                del self._seats[idle[0].token]
            seat = Seat(_unguessable(), address)
            self._seats[seat.token] = seat
            return seat

    def set_character(self, seat: Seat, character_id: int | None) -> None:
        """Give a phone a character, or with None, take its character away.

        If another phone has that character, this one is left with none, and waits for the GM's answer.
        """
        with self._lock:
            taken = {other.character_id for other in self._seats.values() if other is not seat}
            if character_id and character_id in taken:
                seat.character_id = None
                seat.wanted_character_id = character_id
            else:
                seat.character_id = character_id
                seat.wanted_character_id = None
            seat.why_no_character = ""
            self.version += 1

    def settle_character_request(self, seat: Seat, character_id: int, agreed: bool) -> None:
        """Settle a phone's request for a character whom another phone has. If the GM ``agreed``, it changes hands.

        Nothing happens if the phone is no longer asking for that character.
        """
        with self._lock:
            if seat.wanted_character_id != character_id or seat.token not in self._seats:
                return
            seat.wanted_character_id = None
            if agreed:
                for other in self._seats.values():
                    if other.character_id == character_id:
                        other.character_id = None
                        other.why_no_character = "The GM has given your character to another phone."
                seat.character_id = character_id
                seat.why_no_character = ""
            else:
                seat.character_id = None
                seat.why_no_character = "The GM has left that character with the other phone."
            self.version += 1

    def remove(self, seat: Seat) -> None:
        """Remove one phone. The join code changes too, or it could simply join again."""
        self._unseat([seat], "The GM has removed this phone.")

    def reset_code_and_seats(self) -> None:
        """Change the join code and remove every phone, so that each has to join again."""
        self._unseat(self.seats, "The GM has renewed the code.")

    def end(self) -> None:
        """Remove every phone, because the GM has stopped sharing."""
        self.has_ended = True
        self._unseat(self.seats, "The GM has stopped sharing.")

    def set_games(self, games: Games) -> None:
        """Replace the games that phones can play, as when a homebrew has been edited."""
        with self._lock:
            self.games = games
            self.version += 1

    def _unseat(self, seats: list[Seat], reason: str) -> None:
        """Take these phones' seats away, note what to tell them, and change the join code."""
        with self._lock:
            for seat in seats:
                self._seats.pop(seat.token, None)
                self._shut_out[seat.token] = f"{reason} {_SCAN}"
            self.code = _unguessable()
            self.version += 1


class Server(Protocol):
    """A running server for phones, as the window sees it."""

    port: int

    def stop(self) -> None: ...


Serve = Callable[[Lobby, str, int], Server]  # Starts a server for a lobby, at a host and a port.


def _unguessable() -> str:
    """Return a random secret that can go in a web address, for a join code or a seat's token."""
    import secrets  # Imported late, for a quicker start.

    return secrets.token_urlsafe(16)
