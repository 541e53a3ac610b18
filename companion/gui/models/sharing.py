"""Starts and stops the server for phones, and remembers its seats for the next start."""

import time
from contextlib import suppress

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from companion.errors import InputError, StorageError
from companion.gameplay.players.calling import Call, open_calls
from companion.gameplay.players.seats import DEFAULT_PORT, Lobby, Seat, Serve, Server
from companion.gui.models.awake import StayingAwake
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.games import GamesModel
from companion.storage.settings import Settings, SharingState

_POLL_MS = 400
_AWAKE_SECONDS = 3
_RESUMABLE_SECONDS = 18 * 3600
_EVERY_ADDRESS = ("0.0.0.0", "::")


def addresses() -> dict[str, str]:
    """Return this laptop's addresses that a phone might reach, likeliest first, each with its connection's name."""
    from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface  # Imported late, for a quicker start.

    kinds = QNetworkInterface.InterfaceType
    flags = QNetworkInterface.InterfaceFlag
    running = [interface for interface in QNetworkInterface.allInterfaces() if interface.flags() & flags.IsRunning]
    preference = {kinds.Wifi: 0, kinds.Ethernet: 1}
    running.sort(key=lambda interface: preference.get(interface.type(), len(preference)))
    names_by_address = {}
    for interface in running:
        for entry in interface.addressEntries():
            address = entry.ip()
            is_ipv4 = address.protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
            if is_ipv4 and not address.isLoopback():
                names_by_address[address.toString()] = interface.humanReadableName()
    return names_by_address


def is_phone_awake(seat: Seat) -> bool:
    """Return whether a phone is waiting for news, or was heard from a moment ago."""
    seconds_since_heard = time.monotonic() - seat.last_heard
    return bool(seat.open_poll_count) or seconds_since_heard < _AWAKE_SECONDS


def _usual_host(last: SharingState | None) -> str:
    """Return the address to share at: that of the ``last`` sharing if this laptop still has it, or else the likeliest.

    Raises InputError if the laptop is on no network.
    """
    available = addresses()
    if last and last.host in available:
        return last.host
    if not available:
        raise InputError("This laptop is on no network. Join the players’ Wi-Fi, or a phone’s hotspot, and try again.")
    return next(iter(available))


class Sharing(QObject):
    """Shares the table with phones. The ``lobby``, which holds a seat for each phone, is None while sharing is off."""

    changed = Signal()

    def __init__(
        self, serve: Serve, campaign: CampaignModel, games: GamesModel, settings: Settings, staying_awake: StayingAwake
    ) -> None:
        super().__init__()
        self._serve = serve
        self._campaign = campaign
        self._games = games
        self._settings = settings
        self._server: Server | None = None
        self.lobby: Lobby | None = None
        self._staying_awake = staying_awake
        self.calls: list[Call] = []  # The open ones, as they were at the last ``refresh``.
        if last := self.sharing_to_resume:
            self.host = last.host
            self.port = last.port
        else:
            self.host = ""
            self.port = DEFAULT_PORT
        self._signalled_state: object = None  # What was last signalled, so that only a change is signalled again.
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        # Seats belong to one campaign's characters.
        campaign.opened.connect(self.stop_for_good)
        games.changed.connect(self._send_games_to_phones)

    @property
    def sharing_to_resume(self) -> SharingState | None:
        """The sharing that was on when the app last ended, if that was this campaign's and this evening's."""
        last = self._settings.preferences.shared
        is_sharing_now = self.lobby is not None
        if last is None or is_sharing_now:
            return None
        age = abs(time.time() - last.at)  # The clock may have been set back since.
        if last.campaign == self._campaign.path_in_settings and age < _RESUMABLE_SECONDS:
            return last
        return None

    @property
    def join_url(self) -> str:
        """The address that players open. The join code follows #, which a browser keeps out of requests and logs."""
        assert self.lobby
        if self.host in _EVERY_ADDRESS:
            host = next(iter(addresses()), "127.0.0.1")
        else:
            host = self.host
        if ":" in host:
            host = f"[{host}]"  # IPv6.
        return f"http://{host}:{self.port}/#{self.lobby.code}"

    def start(self, host: str, port: int) -> None:
        """Start sharing.

        An empty host means the address last used if that sharing can be resumed, and otherwise the likeliest address.
        Resuming at the same host and port keeps the join code and the seats, so that nobody has to scan again.
        """
        last = self.sharing_to_resume
        host = host or _usual_host(last)
        is_already_shared_there = self.lobby is not None and (host, port) == (self.host, self.port)
        if is_already_shared_there:
            return
        self.stop_for_good()
        self.host = host
        self.port = port
        path = self._campaign.stored.path
        if last and (last.host, last.port) == (host, port):
            seats = [Seat(token, address, character_id) for token, address, character_id in last.seats]
            lobby = Lobby(path, self._games.games, last.code, seats)
        else:
            self._campaign.stored.phones.clear()  # Any calls and choices are from another evening.
            lobby = Lobby(path, self._games.games)  # It makes up a new join code.
        self._server = self._serve(lobby, host, port)
        self.lobby = lobby
        self.port = self._server.port  # The system chooses one if port 0 was asked for.
        self._staying_awake.hold(self)
        self._timer.start()
        self.refresh()

    def stop_for_good(self) -> None:
        """Stop sharing and forget the seats, so that every phone has to scan a new code. Compare ``suspend``."""
        if self.lobby:
            self.lobby.end()
            self._stop(resumable_as=None)

    def suspend(self) -> None:
        """Stop listening. Unlike ``stop_for_good``, this keeps the code and the seats for the next start."""
        if self.lobby:
            self._stop(resumable_as=self._as_shared())

    def _stop(self, resumable_as: SharingState | None) -> None:
        """Stop the server, and store ``resumable_as`` so that phones can come back. None erases what was stored."""
        assert self._server
        self._timer.stop()
        self._server.stop()
        self._remember(resumable_as)
        self._staying_awake.release(self)
        self._server = self.lobby = None
        self.calls = []
        self.changed.emit()

    def give_or_refuse_character(self, seat: Seat, character_id: int, agreed: bool) -> None:
        """Give the GM's answer to a phone that asks for a character whom another phone has."""
        if self.lobby:
            self.lobby.settle_character_request(seat, character_id, agreed)
            self.refresh()

    def refresh(self) -> None:
        """Catch up with the lobby, if the table is being shared.

        This hands it the ``keep_modifiers`` preference, stores how the table is shared if that has changed, reads the
        open calls, and signals any change to the phones or the calls.
        """
        if lobby := self.lobby:
            lobby.keep_modifiers = self._settings.preferences.keep_modifiers
            shared = self._as_shared()
            last = self._settings.preferences.shared
            is_already_stored = last is not None and replace(last, at=shared.at) == shared  # Apart from its time.
            if not is_already_stored:  # A new time alone is not worth a write.
                self._remember(shared)
            with suppress(StorageError):  # The GM hears of a fault when they next store something.
                self.calls = list(open_calls(self._campaign.stored).values())
            # The lobby's version covers who plays whom, but not a phone's joining or falling asleep.
            phones = [(seat.token, is_phone_awake(seat)) for seat in lobby.seats]
            state = (lobby.code, lobby.version, self.calls, phones)
            if state != self._signalled_state:
                self._signalled_state = state
                self.changed.emit()

    def _as_shared(self) -> SharingState:
        """Return what must be stored for phones to find their seats again after a restart."""
        assert self.lobby
        seats = tuple((seat.token, seat.address, seat.character_id) for seat in self.lobby.seats)
        return SharingState(
            campaign=self._campaign.path_in_settings,
            host=self.host,
            port=self.port,
            code=self.lobby.code,
            seats=seats,
            at=time.time(),
        )

    def _remember(self, shared: SharingState | None) -> None:
        """Store how the table is shared, so that it can be resumed; or with None, forget that."""
        # Sharing works without this. At worst, the players scan the code again after a restart.
        with suppress(StorageError):
            self._settings.update(shared=shared)

    def _send_games_to_phones(self) -> None:
        """Give the server the games as they are now, because a homebrew has been added, edited or removed."""
        if self.lobby:
            self.lobby.set_games(self._games.games)
