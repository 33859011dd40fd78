"""An address on its way through a fetch, and the frontier that keeps it between its steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from studio.engine import Page
from studio.net.addresses import origin_of


class Kind(StrEnum):
    PAGE = "page"
    SITEMAP = "sitemap"
    STYLE = "style"
    ROBOTS = "robots"
    CHECK = "check"
    """A second look at a page of a list, to see whether the list has changed since the first."""


class State(StrEnum):
    WAITING = "waiting"
    FETCHED = "fetched"
    GONE = "gone"
    """The server says that there is no such page."""
    SKIPPED = "skipped"
    """Left out, and nothing is lost by that."""
    FAILED = "failed"
    FORBIDDEN = "forbidden"


# A site has few of these, but a hostile one could name them without end.
MAX_SITEMAPS = 5000
MAX_STYLES = 200


def most(kind: Kind, max_pages: int) -> int:
    """How many addresses of a kind one fetch takes."""
    return {Kind.SITEMAP: MAX_SITEMAPS, Kind.STYLE: MAX_STYLES}.get(kind, max_pages)


@dataclass(frozen=True, slots=True)
class Copy:
    """What an address gave, apart from its bytes. With it, the next fetch can ask for less."""

    location: str
    sha256: str
    content_type: str
    etag: str
    modified: str


@dataclass(slots=True)
class Visit:
    url: str
    kind: Kind = Kind.PAGE
    place: int = 0
    """Where the frontier puts what comes of it: in the studio, a page set."""
    id: int = 0
    location: str = ""
    """Where its redirects have led, if it had any."""
    redirects: int = 0
    tries: int = 0
    due: float = 0
    """The time before which it is not tried. Visits go in this order."""
    state: State = State.WAITING
    reason: str = ""
    """Why it was not fetched. A robots.txt that was fetched keeps its text here."""
    earlier: Copy | None = None

    @property
    def target(self) -> str:
        return self.location or self.url

    @property
    def origin(self) -> str:
        return origin_of(self.target)


@dataclass(slots=True)
class Step:
    """What one request came to. Its visit may still be waiting, after a redirect or a failure."""

    visit: Visit
    body: bytes = b""
    copy: Copy | None = None
    """Set if a page or style sheet came."""
    encoding: str | None = None
    is_shell: bool = False
    leads: list[Visit] = field(default_factory=list)


class Frontier(Protocol):
    """The addresses of one fetch. One crawler works on it at a time, from one thread."""

    is_cut: bool
    """Whether a page was turned away by the limit on pages."""

    def origins(self, limit: int) -> list[str]:
        """Some of those that visits wait for."""

    def waiting(self, origin: str, limit: int) -> list[Visit]:
        """By `due`, then as they came. Those to robots.txt are not among them."""

    def robots(self, origin: str) -> Visit:
        """The visit to an origin's robots.txt, which is added if there is none."""

    def take_turn(self, host: str, delay: float) -> float:
        """Claim the host for `delay` seconds and give 0, or give the seconds until it is free."""

    def pause(self, host: str, seconds: float) -> None:
        """Give nobody a turn at the host for this long."""

    def read(self, copy: Copy) -> bytes | None:
        """The bytes of an earlier copy, if they are still kept."""

    def links(self, visit: Visit, page: Page) -> list[Visit]:
        """The pages to go on to."""

    def save(self, steps: Sequence[Step]) -> None:
        """Keep all of them or none: each visit's state, what came, and the leads that are new."""
