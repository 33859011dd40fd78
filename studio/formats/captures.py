"""MHTML and WARC: captures of the web, which know each page's URL and declared charset."""

import email
import quopri
import re
from collections.abc import Iterator
from email.message import Message
from typing import IO, Any

from studio.engine import Page, StudioError
from studio.formats.entries import READ_SIZE, Asset, Budget, Entry, Skipped, page_entry, too_large
from studio.formats.kinds import HEAD_SIZE, PAGE_TYPES, is_asset_type, looks_like_html

_CONTENT_ENCODINGS = ("", "identity", "none", "gzip", "x-gzip", "deflate")
_TRANSFER_ENCODING = "Content-Transfer-Encoding"
_PADDED_BREAK = re.compile(rb"=[ \t]+\r?\n")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def printable(name: str) -> str:
    """A name that any database, table and terminal can hold."""
    return _UNPRINTABLE.sub("\ufffd", name)


def _charset(headers: Message) -> str | None:
    """The declared charset. Browsers pass over one that they do not know, and so does this."""
    charset = headers.get_content_charset()
    try:
        return charset if charset and Page(b"", encoding=charset).document is not None else None
    except (StudioError, ValueError):
        return None


def _location(part: Message) -> str | None:
    if location := "".join(str(part.get("Content-Location", "")).split()):
        return printable(location)
    content_id = str(part.get("Content-ID", "")).strip("<> ")
    return printable(f"cid:{content_id}") if content_id else None


def _content(part: Message) -> bytes | None:
    """MIME lets lines be padded with white space, which `email` takes for content."""
    transfer = str(part.get(_TRANSFER_ENCODING, "")).strip().lower()
    is_quoted = transfer == "quoted-printable"
    del part[_TRANSFER_ENCODING]
    part[_TRANSFER_ENCODING] = "binary" if is_quoted else printable(transfer)
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return None
    return quopri.decodestring(_PADDED_BREAK.sub(b"", content)) if is_quoted else content


def read_mhtml(name: str, raw: bytes, encoding: str | None) -> Iterator[Entry]:
    """The first HTML part is the page. Any later ones are its frames."""
    message = email.message_from_bytes(raw)
    has_page = False
    for part in message.walk():
        content, media_type = _content(part), part.get_content_type()
        if content is None:
            continue
        url = _location(part)
        if media_type in PAGE_TYPES and not has_page:
            has_page = True
            address = url if url and url.startswith(("http:", "https:")) else None
            yield page_entry(content, name, encoding or _charset(part), address)
        elif url and is_asset_type(media_type):
            yield Asset(url, content, media_type, url)
    if not has_page:
        yield Skipped(name, "The MHTML file holds no HTML page.", failed=True)


def read_warc(file: IO[bytes], encoding: str | None, budget: Budget) -> Iterator[Entry]:
    """Each successful HTML response is a page, named by its URL."""
    from warcio.archiveiterator import WARCIterator  # Slow to load.
    from warcio.exceptions import ArchiveLoadFailed

    try:
        for record in WARCIterator(file):
            if record.length is None:
                raise ValueError("a WARC record has no length")
            url = printable(record.rec_headers.get_header("WARC-Target-URI") or "")
            if record.rec_type in ("response", "resource") and url.startswith(("http:", "https:")):
                yield _read_record(record, url, encoding, budget)
    except (ArchiveLoadFailed, AttributeError) as error:  # The second, for a missing header.
        raise ValueError("a WARC record is malformed") from error


def _read_record(record: Any, url: str, encoding: str | None, budget: Budget) -> Entry:
    http = record.http_headers
    headers = Message()
    headers["Content-Type"] = (http or record.rec_headers).get_header("Content-Type", "")
    media_type = headers.get_content_type()
    is_asset = is_asset_type(media_type)
    if http and (status := http.get_statuscode()) != "200":
        return Skipped(url, f"The server answered with status {printable(status)}.")
    if headers["Content-Type"] and not is_asset and media_type not in PAGE_TYPES:
        return Skipped(url, "Not an HTML page.")
    packing = http.get_header("Content-Encoding", "").lower() if http else ""
    if packing not in _CONTENT_ENCODINGS:
        return Skipped(url, f"Its content encoding, {packing!r}, is not supported.", not is_asset)
    content = budget.read(record.content_stream())
    if content is None:
        return too_large(url, failed=not is_asset)
    record.raw_stream.read(READ_SIZE)  # The end of a chunked body.
    is_cut_short = getattr(record.raw_stream, "limit", 0) > 0
    if is_cut_short or record.rec_headers.get_header("WARC-Truncated"):
        return Skipped(url, "The response is cut short.", not is_asset)
    if is_asset:
        return Asset(url, content, media_type, url)
    if media_type not in PAGE_TYPES and not looks_like_html(content[:HEAD_SIZE]):
        return Skipped(url, "Not an HTML page.")
    return page_entry(content, url, encoding or _charset(headers), url)
