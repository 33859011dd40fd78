"""What people are working on, kept loaded between their requests.

A label must show within 200 ms, and takes several requests. Loading a large template takes each of
them 10 ms, and parsing takes as long for every page in the table. Nothing else is kept in memory.

Each web application makes one desk and lends it to its requests. A desk only saves time: all that
is on it never changes in the database, and code that is given none loads what it needs.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from rest_framework.request import Request

from studio import engine
from studio.engine.limits import MB
from studio.pagesets.models import Page

# A table's worth of large pages. Parsed, they take about ten times as much.
KEPT_BYTES = 9 * MB
KEPT_PAGES = 80
# A loaded template can take tens of megabytes, and few are worked on at a time.
KEPT_TEMPLATES = 8

T = TypeVar("T")
Handler = Callable[[HttpRequest], HttpResponseBase]


class _Recent(Generic[T]):
    """The things that were used last: at most `count`, whose sizes add up to at most `room`."""

    def __init__(self, count: int, room: int = 0) -> None:
        self._count, self._room = count, room
        self._things: dict[Hashable, tuple[T, int]] = {}  # The oldest comes first.
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T], size: int = 0) -> T:
        """No thread waits for another's `make`. If two make the same thing, both get the first."""
        entry = self._things.get(key) or (make(), size)
        with self._lock:
            entry = self._things[key] = self._things.pop(key, entry)
            taken = sum(size for _, size in self._things.values())
            while len(self._things) > self._count or taken > self._room:
                taken -= self._things.pop(next(iter(self._things)))[1]
        return entry[0]


class Desk:
    def __init__(self) -> None:
        self._pages = _Recent[engine.Page](KEPT_PAGES, KEPT_BYTES)
        self._rows = _Recent[Any](KEPT_TEMPLATES)

    def page(self, stored: Page) -> engine.Page:
        key = (stored.blob_id, stored.name, stored.encoding, stored.url)
        return self._pages.get(key, stored.to_engine, stored.size)

    def loaded(self, pk: UUID, load: Callable[[], T]) -> T:
        """What `load` makes of a row that never changes: a template, or older designs."""
        found: T = self._rows.get(pk, load)
        return found


def lend_desk(get_response: Handler) -> Handler:
    """Middleware, which Django sets up once for each application."""
    desk = Desk()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.META["studio.desk"] = desk
        return get_response(request)

    return middleware


def desk_of(request: Request) -> Desk:
    desk: Desk = request.META["studio.desk"]
    return desk
