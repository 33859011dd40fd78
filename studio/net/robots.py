"""What an origin's robots.txt allows, as RFC 9309 has it.

A file that the server refuses or lacks (4xx) allows all. One that cannot be reached (5xx, 429, or
no answer) allows nothing.
"""

from protego import Protego

from studio.net.client import PRODUCT
from studio.net.errors import FetchError, ForbiddenError
from studio.net.visits import State, Visit

PATH = "/robots.txt"
# The RFC's figures: how much of the file must be read, and how long it may be relied on.
READ_BYTES = 500 * 1024
FRESH_SECONDS = 24 * 3600


def text_of(body: bytes) -> str:
    if len(body) > READ_BYTES:  # Half a rule would be another rule.
        body = body[:READ_BYTES].rpartition(b"\n")[0]
    return body.decode("utf-8-sig", "replace").replace("\0", "")


class Rules:
    def __init__(self, visit: Visit) -> None:
        """`visit` is the finished one to robots.txt."""
        self._visit = visit
        self._file = Protego.parse(visit.reason if visit.state is State.FETCHED else "")
        self.expires = visit.due
        self.delay = self._file.crawl_delay(PRODUCT) or 0.0
        self.sitemaps = list(self._file.sitemaps)

    def refusal(self, url: str) -> FetchError | None:
        if self._visit.state is State.FORBIDDEN:
            return ForbiddenError(self._visit.reason)
        if self._visit.state is State.FAILED:
            return FetchError(f"The site's robots.txt could not be read. {self._visit.reason}")
        if not self._file.can_fetch(url, PRODUCT):
            return ForbiddenError("The site's robots.txt forbids it.")
        return None
