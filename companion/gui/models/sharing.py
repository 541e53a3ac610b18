"""Starts and stops the server for phones."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from companion.errors import InputError
from companion.gameplay.seats import DEFAULT_PORT, Lobby, Seat, Serve, Server
from companion.gui.models.campaign import CampaignModel
from companion.gui.models.games import GamesModel
from companion.storage.settings import Settings

_POLL_MS = 400
_AWAKE_SECONDS = 3
_EVERY_ADDRESS = ("0.0.0.0", "::")


def addresses() -> dict[str, str]:
    """This laptop's addresses that a phone might reach, the likeliest first, each with its connection's name."""
    from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface  # Not needed to start.

    kinds, flags = QNetworkInterface.InterfaceType, QNetworkInterface.InterfaceFlag
    running = [each for each in QNetworkInterface.allInterfaces() if each.flags() & flags.IsRunning]
    running.sort(key=lambda each: (each.type() != kinds.Wifi, each.type() != kinds.Ethernet))
    return {
        entry.ip().toString(): interface.humanReadableName()
        for interface in running
        for entry in interface.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol and not entry.ip().isLoopback()
    }


def awake(seat: Seat) -> bool:
    return bool(seat.listening) or time.monotonic() - seat.last_heard < _AWAKE_SECONDS


class Sharing(QObject):
    changed = Signal()

    def __init__(self, serve: Serve, campaign: CampaignModel, games: GamesModel, settings: Settings) -> None:
        super().__init__()
        self._serve, self._campaign, self._games, self._settings = serve, campaign, games, settings
        self._server: Server | None = None
        self.lobby: Lobby | None = None
        self.host, self.port = "", DEFAULT_PORT
        self._seen: object = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        # Seats belong to one campaign's characters.
        campaign.opened.connect(self.stop)
        games.changed.connect(self._offer_games)

    @property
    def address(self) -> str:
        """The code follows #, which a browser keeps out of requests and logs."""
        assert self.lobby
        host = next(iter(addresses()), "127.0.0.1") if self.host in _EVERY_ADDRESS else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/#{self.lobby.code}"

    def start(self, host: str, port: int) -> None:
        """An empty host is the likeliest address."""
        self.stop()
        self.host, self.port = host or next(iter(addresses()), ""), port
        if not self.host:
            raise InputError(
                "This laptop is on no network. Join the players’ Wi-Fi, or a phone’s hotspot, and try again."
            )
        lobby = Lobby(self._campaign.campaign.path, self._games.games)
        self._server = self._serve(lobby, self.host, port)
        self.lobby, self.port = lobby, self._server.port
        self._timer.start()
        self.refresh()

    def stop(self) -> None:
        if self._server:
            self._timer.stop()
            self._server.stop()
            self._server = self.lobby = None
            self.changed.emit()

    def refresh(self) -> None:
        if lobby := self.lobby:
            lobby.keep_modifiers = self._settings.now.keep_modifiers
            seen = lobby.code, lobby.version, [(seat.token, awake(seat)) for seat in lobby.seats]
            if seen != self._seen:
                self._seen = seen
                self.changed.emit()

    def _offer_games(self) -> None:
        if self.lobby:
            self.lobby.offer(self._games.games)
