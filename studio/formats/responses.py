"""An HTTP response as a crawler stored it: its headers, and its body whole or not at all.

Some crawlers store the bytes that were sent. Others store the body unpacked, under headers that
still say `chunked` or `gzip`. So a body that does not start as its headers say is taken as it is.
"""

import gzip
import io
import re
import sys
import zlib
from email.message import Message
from typing import IO

from studio.formats.captures import known_charset
from studio.formats.kinds import starts_as_markup

CUT_SHORT = "The response is cut short."
MAX_LINE = 64 * 1024
MAX_HEADERS = 1000

_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})\b", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"


class ResponseError(Exception):
    """The message is a sentence that says why the response cannot be read."""


def read_head(stream: IO[bytes]) -> tuple[int, Message]:
    """The status and headers, past interim answers such as `103 Early Hints`."""
    status, headers = 0, Message()
    while status < 200:
        if not (start := _STATUS.match(stream.readline(MAX_LINE))):
            raise ResponseError("The record holds no HTTP response.")
        status, headers = int(start[1]), Message()
        while (line := stream.readline(MAX_LINE)).strip():
            name, _, value = line.decode("latin-1").partition(":")
            if len(headers) < MAX_HEADERS:
                headers[name.strip()] = value.strip()
    whole = _WHOLE_RANGE.fullmatch(headers.get("Content-Range", ""))
    return 200 if status == 206 and whole and int(whole[1]) + 1 == int(
        whole[2]
    ) else status, headers


def content_type(stated: str) -> tuple[str | None, str | None]:
    """The media type and the charset in a Content-Type header."""
    header = Message()
    header["Content-Type"] = stated
    media_type = stated.replace(",", ";").partition(";")[0].strip().lower()
    return media_type or None, known_charset(header.get_content_charset())


def unpack_body(body: bytes, headers: Message, most: int) -> bytes:
    """Unpacking stops soon after `most` bytes, so a longer result is not the whole."""
    listed = [*headers.get_all("Content-Encoding", []), *headers.get_all("Transfer-Encoding", [])]
    codings = re.findall(r"[\w-]+", ",".join(listed).lower())
    length = headers.get("Content-Length", "").partition(",")[0]
    if "chunked" in codings and _CHUNK_SIZE.match(body):
        body = _join_chunks(body)
    elif length.isdecimal() and len(body) < float(length):
        raise ResponseError(CUT_SHORT)
    for coding in reversed(codings):
        if coding not in ("chunked", "identity", "none") and len(body) <= most:
            body = _decompress(body, coding, most + 1)
    return body


def _join_chunks(body: bytes) -> bytes:
    joined, position = bytearray(), 0
    while line := _CHUNK_SIZE.match(body, min(position, len(body))):
        if not (size := int(line[1], 16)):
            return bytes(joined)
        position = line.end() + size
        joined += body[line.end() : position]
    raise ResponseError(CUT_SHORT)


def _decompress(body: bytes, coding: str, size: int) -> bytes:
    import brotli  # Few files need these.

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        match coding:
            case "gzip" | "x-gzip" if body.startswith(_GZIP):
                return gzip.GzipFile(fileobj=io.BytesIO(body)).read(size)
            case "zstd" if body.startswith(_ZSTD):
                return zstd.ZstdFile(io.BytesIO(body)).read(size)
            case "gzip" | "x-gzip" | "zstd":
                return body
            case _ if starts_as_markup(body):
                return body
            case "br":
                reader = brotli.Decompressor()
                content = bytes(reader.process(body, output_buffer_limit=size))
                is_whole = reader.is_finished()
            case "deflate":
                # Servers send it with or without zlib's two bytes, which are a multiple of 31.
                is_wrapped = int.from_bytes(body[:2]) % 31 == 0 and body[:1] < b"\x80"
                inflater = zlib.decompressobj(zlib.MAX_WBITS if is_wrapped else -zlib.MAX_WBITS)
                content = inflater.decompress(body, size)
                is_whole = inflater.eof
            case _:
                raise ResponseError(f"Its content encoding, {coding[:40]!r}, is not supported.")
    except EOFError:
        raise ResponseError(CUT_SHORT) from None
    except (OSError, zlib.error, brotli.error, zstd.ZstdError):
        raise ResponseError(f"Its {coding} body is damaged.") from None
    if not is_whole and len(content) < size:
        raise ResponseError(CUT_SHORT)
    return content
