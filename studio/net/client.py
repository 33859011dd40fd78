"""One request and its answer, whole and within the limits, or else a FetchError that says why."""

import http.client
import io
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from functools import cache, partial
from importlib.metadata import version
from os import environ
from typing import Any

from studio.engine.limits import MB, PAGE_SIZE, Limit
from studio.formats.captures import printable
from studio.formats.entries import READ_SIZE
from studio.formats.responses import CUT_SHORT, ResponseError, unpack_body
from studio.net import guard
from studio.net.addresses import normalise, origin_of
from studio.net.errors import FetchError

PRODUCT = "TrinityStudio"
"""The name to use in robots.txt."""
REQUEST_TIME = Limit("STUDIO_MAX_REQUEST_SECONDS", 30, "s")
# Open connections that wait for another request. The oldest is closed first.
MAX_IDLE = 32


@dataclass(frozen=True)
class Response:
    status: int
    headers: Message
    body: bytes
    """Unpacked."""

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks to be left alone for."""
        text = self.headers.get("Retry-After", "").strip()
        if text.isdecimal():
            return float(text)
        with suppress(ValueError, OverflowError):
            if date := parsedate_tz(text):
                return max(0, mktime_tz(date) - time.time())
        return None


def user_agent() -> str:
    contact = environ.get("STUDIO_FETCH_CONTACT", "")
    return f"{PRODUCT}/{version('trinity-studio')}" + (f" (+{contact})" if contact else "")


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Response:
    """One try. A redirect is not followed, but returned like any other status."""
    with closing(Client()) as client:
        return client.request(normalise(url), headers, body)


class Client:
    """Keeps connections open between requests. Threads may share one."""

    def __init__(self, allowed: guard.Networks | None = None) -> None:
        self._allowed = guard.allowed_networks() if allowed is None else allowed
        self._headers = {"User-Agent": user_agent(), "Accept-Encoding": "gzip, deflate, br, zstd"}
        self._tls = cache(ssl.create_default_context)  # 30 ms, which plain HTTP never needs.
        self._lock = threading.Lock()
        self._idle: list[_Connection] = []
        self._busy: set[_Connection] = set()

    def close(self) -> None:
        """Also ends the requests that other threads are waiting for."""
        with self._lock:
            while self._idle:
                self._idle.pop().close()
            while self._busy:
                self._busy.pop().abort()

    def request(
        self,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None = None,
        size: Limit = PAGE_SIZE,
    ) -> Response:
        """Get a normalised address, or post `body` to it."""
        connection = self._take(origin_of(url))
        try:
            return connection.exchange(url, {**self._headers, **headers}, body, size)
        except BaseException as error:
            connection.close()
            raise _explained(error) from None
        finally:
            self._give_back(connection)

    def _take(self, origin: str) -> "_Connection":
        with self._lock:
            if connection := next((each for each in self._idle if each.origin == origin), None):
                self._idle.remove(connection)
            connection = connection or _Connection(origin, self._allowed, self._tls)
            self._busy.add(connection)
            return connection

    def _give_back(self, connection: "_Connection") -> None:
        with self._lock:
            if connection.sock and connection in self._busy:
                self._idle.append(connection)
            else:
                connection.close()
            self._busy.discard(connection)
            if len(self._idle) > MAX_IDLE:
                self._idle.pop(0).close()


def _explained(error: BaseException) -> BaseException:
    match error:
        case TimeoutError():
            return FetchError(str(REQUEST_TIME.exceeded("The request")), is_passing=True)
        case ssl.SSLCertVerificationError():
            return FetchError(f"Its certificate is not valid: {error.verify_message.rstrip('.')}.")
        case http.client.IncompleteRead():
            return FetchError(CUT_SHORT, is_passing=True)
        case ResponseError():
            return FetchError(printable(str(error)), is_passing=str(error) == CUT_SHORT)
        case OSError():
            cause = error.strerror or "the server closed it"
            return FetchError(f"The connection failed: {cause}.", is_passing=True)
        case http.client.HTTPException() | ValueError():  # The second, for a chunk's size.
            return FetchError("The server's answer is not valid HTTP.")
    return error


class _Connection(http.client.HTTPConnection):
    def __init__(
        self, origin: str, allowed: guard.Networks, tls: Callable[[], ssl.SSLContext]
    ) -> None:
        scheme, _, host = origin.partition("://")
        self._is_secure = scheme == "https"
        self.default_port = 443 if self._is_secure else 80
        super().__init__(host)
        self.origin = origin
        self._allowed, self._tls = allowed, tls
        self._end = 0.0
        # Unlike `sock`, this stays set while an answer that closes the connection is read.
        self._socket: socket.socket | None = None

    def connect(self) -> None:
        self.sock = guard.connect(self.host, self.port, _left(self._end), self._allowed)
        self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._is_secure:
            self.sock = self._tls().wrap_socket(self.sock, server_hostname=self.host.rstrip("."))
        self._socket = self.sock

    def abort(self) -> None:
        self._end = 0
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def exchange(
        self, url: str, headers: Mapping[str, str], body: bytes | None, size: Limit
    ) -> Response:
        self._end = time.monotonic() + REQUEST_TIME.value
        self.response_class = partial(_Answer, end=self._end, size=size)  # type: ignore[assignment]
        most = int(size.value * MB)
        with self._ask(url[len(self.origin) :], headers, body) as answer:
            packed = answer.read(most + 1)
            status, stated, is_short = answer.status, answer.headers, bool(answer.length)
        del stated["Transfer-Encoding"]  # The chunks are joined by now.
        if is_short and len(packed) <= most:
            raise ResponseError(CUT_SHORT)
        if (
            len(packed) > most
            or len(content := packed and unpack_body(packed, stated, most)) > most
        ):
            raise _too_large(size)
        return Response(status, stated, content)

    def _ask(
        self, path: str, headers: Mapping[str, str], body: bytes | None
    ) -> http.client.HTTPResponse:
        if self.sock and body is None:
            # The server may have closed the connection while it was idle.
            with suppress(ConnectionError, ssl.SSLError):
                self.request("GET", path, None, headers)
                return self.getresponse()
        self.close()
        self.request("GET" if body is None else "POST", path, body, headers)
        return self.getresponse()


def _left(end: float) -> float:
    if (seconds := end - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _too_large(size: Limit) -> FetchError:
    return FetchError(str(size.exceeded("The answer")))


class _Answer(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, method: str, end: float, size: Limit) -> None:
        super().__init__(sock, method=method)
        self.fp = io.BufferedReader(_Limited(self.fp.detach(), sock, end, size), READ_SIZE)

    def _read_status(self) -> tuple[str, int, str]:
        """Interim answers, such as `103 Early Hints`, are passed over like `100 Continue`."""
        protocol, status, reason = super()._read_status()  # type: ignore[misc]
        return protocol, 100 if status < 200 else status, reason


class _Limited(io.RawIOBase):
    """A socket's time-out starts anew with each byte. This holds a whole answer to its limits."""

    def __init__(self, raw: Any, sock: socket.socket, end: float, size: Limit) -> None:
        self._raw, self._socket, self._end, self._size = raw, sock, end, size
        self._room = 2 * size.value * MB + MB  # With headers, and the framing of chunks.

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._socket.settimeout(_left(self._end))
        count: int = self._raw.readinto(buffer)
        self._room -= count
        if self._room < 0:
            raise _too_large(self._size)
        return count

    def close(self) -> None:
        self._raw.close()
        super().close()
