"""Headers that a source sends to its own site, such as a cookie. No message quotes their values."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from studio.engine import StudioError
from studio.net.addresses import origin_of

MAX_HEADERS = 20
MAX_VALUE = 8000

_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}")
_VALUE = re.compile(r"[ -~]+")
# These keep a request honest, and its answer whole.
_RESERVED = re.compile(
    r"host|user-agent|connection|accept-encoding|range|te|upgrade|expect"
    r"|transfer-encoding|content-length|(?:if|proxy)-.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Secrets:
    origin: str
    headers: Mapping[str, str] = field(repr=False)

    def for_address(self, url: str) -> Mapping[str, str]:
        """A site may move to HTTPS and keep them, but not the other way."""
        own = (self.origin, self.origin.replace("http:", "https:", 1))
        return self.headers if origin_of(url) in own else {}


def read_headers(lines: Iterable[str]) -> dict[str, str]:
    """From lines such as "Cookie: region=de"."""
    headers: dict[str, str] = {}
    for number, line in enumerate(filter(str.strip, lines), 1):
        name, _, value = (part.strip() for part in line.partition(":"))
        name = name.title()
        if not _NAME.fullmatch(name) or not value:
            raise StudioError(f"Header {number} must be like `Cookie: region=de`.")
        if _RESERVED.fullmatch(name):
            raise StudioError(f"The studio sets {name} itself.")
        if not _VALUE.fullmatch(value) or len(value) > MAX_VALUE:
            raise StudioError(f"{name} takes at most {MAX_VALUE:,} characters of plain ASCII.")
        if name in headers:
            raise StudioError(f"{name} is given twice. Put its values on one line.")
        headers[name] = value
    if len(headers) > MAX_HEADERS:
        raise StudioError(f"A source has at most {MAX_HEADERS} headers.")
    return headers
