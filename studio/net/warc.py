"""The records of the WARC file that `trinity-studio fetch` writes, each gzipped by itself."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from studio.engine.limits import MB, PAGE_SIZE
from studio.formats.responses import read_head
from studio.net.client import PRODUCT, user_agent
from studio.net.visits import Copy

# On HTML, higher levels take twice the time to save a tenth of the space.
COMPRESSION_LEVEL = 3

_KEPT = ("Content-Type", "ETag", "Last-Modified")


def opening() -> bytes:
    return _packed(lambda writer: writer.create_warcinfo_record("", {"software": user_agent()}))


def response(url: str, copy: Copy, body: bytes) -> bytes:
    """With the body unpacked, and no header that could hold a secret."""
    kept = zip(_KEPT, (copy.content_type, copy.etag, copy.modified), strict=True)
    stated = [*(header for header in kept if header[1]), ("Content-Length", str(len(body)))]
    headers = StatusAndHeaders("200 OK", stated, "HTTP/1.1")
    return _packed(
        lambda writer: writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), http_headers=headers
        )
    )


def _packed(make: Callable[[Any], Any]) -> bytes:
    writer = WARCWriter(buffer := io.BytesIO(), gzip=False)
    writer.write_record(make(writer))
    return gzip.compress(buffer.getvalue(), COMPRESSION_LEVEL)


def copies(path: Path | None) -> Iterator[tuple[str | bytes, ...]]:
    """Of a file that was written here: each address, its kept headers, and its compressed body.

    They only spare requests. So a file that is missing, damaged or another program's gives fewer.
    """
    if path is None or not path.is_file():
        return
    with suppress(Exception), gzip.open(path) as file:
        records = WARCIterator(file, no_record_parse=True)
        if not next(records).raw_stream.read(100).startswith(f"software: {PRODUCT}/".encode()):
            return
        for record in records:
            status, headers = read_head(record.raw_stream)
            body = record.raw_stream.read(int(PAGE_SIZE.value * MB))
            is_whole = status == 200 and headers["Content-Length"] == str(len(body))
            if is_whole and (headers["ETag"] or headers["Last-Modified"]):
                url, stated = (
                    record.rec_headers["WARC-Target-URI"],
                    (headers.get(n, "") for n in _KEPT),
                )
                yield url, *stated, zlib.compress(body, 1)
