"""WARC files: what a crawler fetched, with each page's URL and declared charset.

A crawl may span files. A `revisit` record has no body, as it repeats that of a response in any of
them, and an address that was refused may have been fetched at a later try. So one `Crawl` reads
all the files of an upload, and `finish` gives what could only be settled at the end.
"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.message import Message
from typing import IO, Any

from studio.engine import Page
from studio.engine.limits import MB, PAGE_SIZE
from studio.formats import kinds
from studio.formats.captures import printable
from studio.formats.entries import Asset, Budget, Entry, Skipped, page_entry, too_large
from studio.formats.responses import CUT_SHORT, ResponseError, content_type, read_head, unpack_body

_NOT_MODIFIED = 304
# With these the server says that there is no page. With any other status, it withheld one.
_NO_PAGE = (204, 205, 300, 301, 302, 303, 307, 308, 404, 410)
_NOT_HTML = "Not an HTML page."


@dataclass(frozen=True, slots=True)
class _Visit:
    url: str
    media_type: str | None
    charset: str | None
    seen_at: datetime | None = None

    @property
    def is_for_page(self) -> bool:
        """By its type, or else by its address."""
        if self.media_type in (None, *kinds.VAGUE_TYPES):
            return not kinds.is_named_as_other(self.url)
        return self.media_type in kinds.PAGE_TYPES


@dataclass(frozen=True, slots=True)
class _Original:
    """A response that may be revisited, and where its body waits."""

    visit: _Visit
    offset: int
    size: int


class Crawl:
    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._bodies: IO[bytes] | None = None
        self._originals: dict[str, _Original] = {}
        self._waiting: list[tuple[_Visit, list[str], Budget]] = []
        self._lost: dict[str, Skipped] = {}
        self._fetched: set[str] = set()
        self.unsettled = 0
        """How many records were left for `finish`."""

    def close(self) -> None:
        if self._bodies:
            self._bodies.close()

    def read(self, file: IO[bytes], budget: Budget) -> Iterator[Entry]:
        """Each successful HTML response is a page, named by its URL."""
        from warcio.archiveiterator import WARCIterator  # Slow to load.
        from warcio.exceptions import ArchiveLoadFailed

        records = WARCIterator(file, no_record_parse=True)
        records.INC_RECORD = ""  # Its own warning about a record's length.
        try:
            for record in records:
                if not record.rec_headers.get_header("Content-Length", "").isdecimal():
                    raise ValueError("a WARC record has no length")
                url = printable(record.rec_headers.get_header("WARC-Target-URI") or "")
                is_web = url.lower().startswith(("http:", "https:"))
                entry = None
                if is_web and record.rec_type in ("response", "resource", "revisit"):
                    entry = self._read_record(record, url, budget)
                errors = records.err_count
                records.read_to_end()
                is_cut = record.raw_stream.limit > 0 or records.err_count > errors
                if is_cut and isinstance(entry, Page):
                    entry = Skipped(url, CUT_SHORT, failed=True)
                yield from self._settled(entry)
                if is_cut and url not in self._lost:
                    raise ValueError("a WARC record is not of its stated length")
        except (ArchiveLoadFailed, AttributeError) as error:  # The second, for a missing header.
            raise ValueError("a WARC record is malformed") from error

    def finish(self) -> Iterator[Entry]:
        for visit, keys, budget in self._waiting:
            reason = "It repeats an earlier response, which is in none of the files."
            entry = self._revisit(visit, keys, budget)
            if isinstance(entry, Page):
                budget.spend(0, pages=1)
            if entry:
                yield from self._settled(entry)
            else:
                yield Skipped(visit.url, reason, visit.is_for_page)
        for url, lost in self._lost.items():
            reason = f"{lost.reason} Another try was read."
            yield Skipped(url, reason) if url in self._fetched else lost

    def _settled(self, entry: Entry | None) -> Iterator[Entry]:
        if isinstance(entry, Skipped) and entry.failed:
            self._lost[entry.name] = entry
            self.unsettled += 1
        elif entry:
            if not isinstance(entry, Skipped):
                self._fetched.add(entry.name)
            yield entry

    def _read_record(self, record: Any, url: str, budget: Budget) -> Entry | None:
        header = record.rec_headers.get_header
        status, headers = 200, Message()
        visit = _Visit(url, None, None)
        try:
            if record.rec_type == "resource":
                headers["Content-Type"] = record.content_type or ""
            elif record.rec_type == "response" or record.length:
                status, headers = read_head(record.raw_stream)
            if status not in (200, 203, _NOT_MODIFIED):
                # A refusal is an HTML page whatever was asked for, so its type says nothing.
                is_lost = status not in _NO_PAGE and visit.is_for_page
                return Skipped(url, f"The server answered with status {status}.", is_lost)
            visit = _Visit(
                url,
                *content_type(headers.get("Content-Type", "")),
                _moment(header("WARC-Date", "")),
            )
            if not (
                visit.media_type in (None, *kinds.PAGE_TYPES, *kinds.VAGUE_TYPES)
                or _is_asset(visit)
            ):
                return Skipped(url, _NOT_HTML)
            if record.rec_type == "revisit" or status == _NOT_MODIFIED:
                keys = _referred_to(header, url, status)
                if not (entry := self._revisit(visit, keys, budget)):
                    self._waiting.append((visit, keys, budget))
                    self.unsettled += 1
                return entry
            if header("WARC-Segment-Number"):
                raise ResponseError("The response is split over several records.")
            most = int(PAGE_SIZE.value * MB)
            if (stored := budget.read(record.raw_stream)) is None:
                return too_large(url, failed=visit.is_for_page)
            if record.raw_stream.limit > 0 or header("WARC-Truncated"):
                raise ResponseError(CUT_SHORT)
            body = unpack_body(stored, headers, most)
        except ResponseError as error:
            return Skipped(url, str(error), visit.is_for_page)
        budget.spend(max(len(body) - len(stored), 0))
        if len(body) > most:
            return too_large(url, failed=visit.is_for_page)
        entry = self._entry(visit, body)
        dated = f"{url} {header('WARC-Date')}"
        keys = [header("WARC-Payload-Digest"), header("WARC-Record-ID"), dated, url]
        self._keep(visit, b"" if isinstance(entry, Skipped) and not entry.failed else body, keys)
        return entry

    def _entry(self, visit: _Visit, body: bytes) -> Entry:
        if visit.media_type and _is_asset(visit):
            return Asset(visit.url, body, visit.media_type, visit.url)
        if kinds.is_served_page(visit.media_type, body):
            encoding = self._encoding or visit.charset
            return page_entry(body, visit.url, encoding, visit.url, visit.seen_at)
        return Skipped(visit.url, _NOT_HTML)

    def _keep(self, visit: _Visit, body: bytes, keys: list[str]) -> None:
        self._bodies = self._bodies or tempfile.TemporaryFile()  # noqa: SIM115
        original = _Original(visit, self._bodies.seek(0, 2), self._bodies.write(body))
        self._originals.update(dict.fromkeys(filter(None, keys), original))

    def _revisit(self, visit: _Visit, keys: list[str], budget: Budget) -> Entry | None:
        original = next(filter(None, map(self._originals.get, keys)), None)
        if original is None or self._bodies is None:
            return None
        budget.spend(original.size)
        self._bodies.seek(original.offset)
        known = original.visit
        media_type, charset = visit.media_type or known.media_type, visit.charset or known.charset
        visit = replace(visit, media_type=media_type, charset=charset)
        return self._entry(visit, self._bodies.read(original.size))


def _moment(text: str) -> datetime | None:
    """A record's date. One that is malformed, or has yet to come, says nothing."""
    with suppress(ValueError, OverflowError):
        stated = datetime.fromisoformat(text)
        moment = stated.replace(tzinfo=stated.tzinfo or UTC).astimezone(UTC)
        return moment if moment <= datetime.now(UTC) else None
    return None


def _is_asset(visit: _Visit) -> bool:
    return kinds.is_asset_type(visit.media_type or "")


def _referred_to(header: Any, url: str, status: int) -> list[str]:
    """The keys of a revisit's original. Only "not modified" lets the address alone name it."""
    target = header("WARC-Refers-To-Target-URI", url).strip("<>")
    keys = [header("WARC-Refers-To"), f"{target} {header('WARC-Refers-To-Date', '')}"]
    if status == _NOT_MODIFIED or header("WARC-Profile", "").endswith("not-modified"):
        return [*keys, target]
    return [header("WARC-Payload-Digest"), *keys]
