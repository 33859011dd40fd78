"""The addresses in a sitemap: XML, an index of further sitemaps, or a line each; gzipped or not."""

import re
from contextlib import suppress
from email.message import Message
from xml.parsers import expat

from studio.engine.limits import MB, Limit
from studio.engine.page import decode
from studio.formats.responses import ResponseError, unpack_body
from studio.net.addresses import normalise
from studio.net.errors import FetchError
from studio.net.visits import Kind

# The protocol's own limit.
SITEMAP_SIZE = Limit("STUDIO_MAX_SITEMAP_MB", 50, "MB")
NOT_A_SITEMAP = "It is not a sitemap."

_ENTRIES = {("urlset", "url"): Kind.PAGE, ("sitemapindex", "sitemap"): Kind.SITEMAP}
_WEB = re.compile(r"https?://", re.IGNORECASE)


def read_sitemap(body: bytes, url: str) -> tuple[Kind, list[str]]:
    """What its addresses lead to, and those addresses. One that is no web address is left out."""
    text = decode(_unzipped(body)).strip()
    if _WEB.match(text):
        kind, listed = Kind.PAGE, [line for line in text.splitlines() if _WEB.match(line.strip())]
    else:
        kind, listed = _read_xml(text)
    addresses = []
    for entry in filter(str.strip, listed):
        with suppress(FetchError):
            addresses.append(normalise(entry, url))
    return kind, addresses


def _unzipped(body: bytes) -> bytes:
    headers, most = Message(), int(SITEMAP_SIZE.value * MB)
    headers["Content-Encoding"] = "gzip"  # A body that is not gzip is taken as it is.
    try:
        body = unpack_body(body, headers, most)
    except ResponseError as error:
        raise FetchError(str(error)) from None
    if len(body) > most:
        raise FetchError(str(SITEMAP_SIZE.exceeded("The sitemap")))
    return body


def _read_xml(text: str) -> tuple[Kind, list[str]]:
    """Only an entry's own `<loc>` counts: those of its images and videos stand deeper."""
    path: list[str] = []
    listed: list[str] = []
    kind: Kind | None = None

    def is_in_loc() -> bool:
        return len(path) == 3 and path[2] == "loc" and (path[0], path[1]) in _ENTRIES

    def start(name: str, attributes: object) -> None:
        nonlocal kind
        path.append(name.rpartition(":")[2])
        kind = kind or next((each for key, each in _ENTRIES.items() if key[0] == path[0]), None)
        if kind is None:
            raise FetchError(NOT_A_SITEMAP)
        if is_in_loc():
            listed.append("")

    def add(data: str) -> None:
        if is_in_loc():
            listed[-1] += data

    def refuse(*declaration: object) -> None:
        raise FetchError(NOT_A_SITEMAP)  # Entities could make a small file enormous.

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, add
    parser.EndElementHandler = lambda name: path.pop()
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise FetchError(f"The sitemap is damaged: {error}." if kind else NOT_A_SITEMAP) from None
    return kind or Kind.PAGE, listed
