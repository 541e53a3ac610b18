"""Serves the page and its requests, on a thread of its own."""

import asyncio
import errno
import json
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from aiohttp import web

from companion.errors import InputError, StorageError
from companion.gameplay.players.seats import Lobby
from companion.resources import resource
from companion.web.api import Api
from companion.web.guards import MOST_BODY_BYTES, guarded
from companion.web.store import Store

_SCRIPTS = ("app", "choices", "controls", "dom", "footer", "link", "lobby", "odds", "outbox", "play", "rolls", "table")
_FILES = {f"/{name}.js": (f"web/{name}.js", "text/javascript") for name in _SCRIPTS} | {
    "/": ("web/index.html", "text/html"),
    "/style.css": ("web/style.css", "text/css"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
    "/regular.otf": ("fonts/Inter-Regular.otf", "font/otf"),
    "/bold.otf": ("fonts/Inter-SemiBold.otf", "font/otf"),
}
# Phones wait on open requests for news. Stopping cuts those off after this long, instead of waiting them out.
_GRACE_SECONDS = 0.1
_FAREWELL_SECONDS = 0.3  # For a phone that is between two requests for news to hear that sharing has ended.


class PhoneServer:
    """The running server. Making one waits until it is serving, and raises the reason if it cannot start."""

    def __init__(self, lobby: Lobby, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int
        _, self.port, *_ = listener.getsockname()  # If port 0 was asked for, this is the one that the system chose.
        self._stop: Future[None] = Future()
        started: Future[None] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(lobby, host, listener, started)), name="phones", daemon=True
        )
        self._thread.start()
        started.result()

    def stop(self) -> None:
        """Tell the server's thread to stop, and wait a few seconds at most for it to end."""
        self._stop.set_result(None)
        self._thread.join(timeout=3)

    async def _serve(self, lobby: Lobby, host: str, listener: socket.socket, started: Future[None]) -> None:
        """Serve until ``stop`` is called. ``started`` tells the window's thread that serving began, or why not."""
        store = Store(lobby)
        application = web.Application(middlewares=[guarded(host)], client_max_size=MOST_BODY_BYTES)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=_GRACE_SECONDS, handler_cancellation=True)
        try:
            application.add_routes([*Api(lobby, store).routes(), *_pages()])
            await store.poll_campaign()  # Read the campaign before any phone can ask about it.
            await runner.setup()
            await web.SockSite(runner, listener).start()
        except Exception as error:
            listener.close()
            started.set_exception(error)
        else:
            started.set_result(None)
            watching = asyncio.create_task(store.watch())
            await asyncio.wrap_future(self._stop)
            watching.cancel()
            # One last look wakes the phones that are waiting for news, so that they hear if their seats have ended.
            with suppress(StorageError):
                await store.poll_campaign()
            if lobby.has_ended:
                await asyncio.sleep(_FAREWELL_SECONDS)
            await runner.cleanup()
        await store.close()


def _listen(host: str, port: int) -> socket.socket:
    """Open the socket that phones connect to, or say in plain words why it cannot be opened."""
    family = socket.AF_INET
    if ":" in host:  # Only an IPv6 address has one.
        family = socket.AF_INET6
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:  # Also a port out of range, or a host that cannot be encoded.
        number = getattr(error, "errno", None)  # Only an OSError has one.
        if number == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another window of this app. Choose another port."
            ) from None
        if number == errno.EACCES:
            raise InputError(f"This user may not use port {port}. Choose one above 1024.") from None
        raise InputError(f"{host} is not one of this laptop's addresses. Check its network connection.") from None


def _pages() -> list[web.RouteDef]:
    """Return a route for each file of the phone's page."""

    async def send(body: bytes, content_type: str, _: web.Request) -> web.Response:
        return web.Response(body=body, content_type=content_type)

    routes = []
    for path, (file_name, content_type) in _FILES.items():
        body = resource(file_name).read_bytes()
        routes.append(web.get(path, partial(send, body, content_type)))
    routes.append(web.get("/palette.css", partial(send, _palette().encode(), "text/css")))
    return routes


def _palette() -> str:
    """Return a stylesheet with the window's colours as CSS variables. It is dark, unless the phone prefers light."""
    palettes = json.loads(resource("palettes.json").read_bytes())
    dark = "".join(f"--{key}:{colour};" for key, colour in palettes["dark"].items())
    light = "".join(f"--{key}:{colour};" for key, colour in palettes["light"].items())
    dark_rule = ":root{" + dark + "}"
    light_rule = ":root{" + light + "}"
    return dark_rule + "@media (prefers-color-scheme:light){" + light_rule + "}"
