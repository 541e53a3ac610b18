"""What every request must pass, and what every response carries."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from companion.dice.faces import FaceNeededError
from companion.errors import InputError, StorageError
from companion.textfiles import parse_json

MOST_BODY_BYTES = 16_000
_BODY_SECONDS = 10
_DEFAULT_HTTP_PORT = 80  # Browsers leave it out of the Host header.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
T = TypeVar("T")


class RefusedError(Exception):
    """Refuses a request with an HTTP status. The ``details`` are added to the JSON of the response."""

    def __init__(self, status: int, message: str, **details: object) -> None:
        super().__init__(message)
        self.status = status
        self.details = details


class Bucket:
    """A token bucket that limits a phone's requests: it holds up to ``burst``, and refills by ``per_second``.

    Costly work can run it into debt, which has to be waited out.
    """

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = burst
        self._rate = per_second
        self._left = burst
        self._refilled_at = time.monotonic()

    def take(self, cost: float = 1) -> None:
        """Spend ``cost``. If too little is left, raise a RefusedError that says how many seconds to wait."""
        self._refill()
        if self._left < cost:
            seconds = (cost - self._left) / self._rate
            rounded_up_to_tenths = math.ceil(seconds * 10) / 10
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, "Too fast. One moment…", wait=rounded_up_to_tenths)
        self._left -= cost

    def charge(self, cost: float) -> None:
        """Spend ``cost``, even if that runs the bucket into debt."""
        self._refill()
        self._left -= cost

    def _refill(self) -> None:
        """Add what has been earned since the last refill, up to the most that the bucket holds."""
        now = time.monotonic()
        earned = (now - self._refilled_at) * self._rate
        self._left = min(self._burst, self._left + earned)
        self._refilled_at = now


def guarded(host: str) -> Any:
    """Return the middleware that checks each request, words any error, and adds the headers.

    ``host`` is the name that the server was started with.
    """

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check_source(request, host)
            response = await handler(request)
        except RefusedError as refusal:
            response = _error(refusal.status, str(refusal), **refusal.details)
        except FaceNeededError as needed:
            response = _error(HTTPStatus.BAD_REQUEST, f"Needed next: {needed.wanted.description}.")
        except InputError as error:
            response = _error(HTTPStatus.BAD_REQUEST, str(error))
        except StorageError:
            response = _error(HTTPStatus.INSUFFICIENT_STORAGE, "The laptop could not store that. Tell the GM.")
        except web.HTTPException as error:
            response = _error(error.status, error.reason)
        response.headers.update(_HEADERS)
        return response

    return guard


async def read_body(request: web.Request, shape: type[T]) -> T:
    """Return a request's JSON as an instance of ``shape``, or refuse it."""
    if request.content_type != "application/json":
        raise RefusedError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send JSON.")
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            body = await request.read()
        return msgspec.convert(parse_json(body.decode(errors="replace")), shape)
    except TimeoutError:
        raise InputError("That request took too long to arrive.") from None
    except msgspec.ValidationError as error:
        raise InputError(f"That request makes no sense: {error}.") from None


def _check_source(request: web.Request, host: str) -> None:
    """Refuse a request from another site.

    The Host header must be ``host``, the name that the server was started with, or the address that it listens on.
    Any other is another site's name pointed at this laptop. An Origin header that differs is another site's page.
    """
    address, port, *_ = request.get_extra_info("sockname", default=("", 0))  # IPv6 has two more parts.
    names = {_as_in_a_url(host), _as_in_a_url(address)}
    allowed_hosts = {f"{name}:{port}" for name in names}
    if port == _DEFAULT_HTTP_PORT:
        allowed_hosts |= names
    host_header = request.headers.get("Host", "").lower()
    own_origin = f"http://{host_header}"
    origin = request.headers.get("Origin", own_origin).lower()  # Browsers send none when a page GETs from its own site.
    if host_header not in allowed_hosts or origin != own_origin:
        raise RefusedError(HTTPStatus.FORBIDDEN, "Use the address that the GM's laptop shows.")


def _as_in_a_url(host: str) -> str:
    """Return a host as a browser writes it: an IPv6 address in brackets, and a name in lower case."""
    if ":" in host:
        return f"[{host}]"  # IPv6.
    return host.lower()


def _error(status: int, message: str, **details: object) -> web.Response:
    return web.json_response({"error": message, **details}, status=status)
