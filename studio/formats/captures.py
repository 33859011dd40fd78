"""Pages as browsers and their extensions save them, which say where the page came from."""

import email
import plistlib
import quopri
import re
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message

from studio.engine import Page, StudioError
from studio.formats.entries import Asset, Entry, Skipped, page_entry
from studio.formats.kinds import HEAD_SIZE, PAGE_TYPES, is_asset_type

_TRANSFER_ENCODING = "Content-Transfer-Encoding"
_PADDED_BREAK = re.compile(rb"=[ \t]+\r?\n")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_ADDRESS = rb"""(https?://[^\s"<>]+?)"""
# What each tool writes at the start of a page that it saves.
_SAVED_FROM = re.compile(
    rb"(?:<!-- saved from url=\(\d+\)"  # Chrome, Edge
    rb"|<!--\s*(?:Page saved with|Archive processed by) SingleFile\w*\s+url: "
    rb"|<!-- (?:Saved|Mirrored) from "  # monolith, HTTrack
    rb')%s(?:\s|-->)|data-scrapbook-source="%s"' % (_ADDRESS, _ADDRESS)
)
# Save Page WE writes this after all the styles.
_SAVED_META = re.compile(rb'<meta name="savepage-url" content="%s"' % _ADDRESS)


def printable(name: str) -> str:
    """A name that any database, table and terminal can hold."""
    return _UNPRINTABLE.sub("\ufffd", name)


def saved_from(raw: bytes) -> str | None:
    """The address that the tool which saved an HTML file wrote into it."""
    if not (found := _SAVED_FROM.search(raw, 0, HEAD_SIZE) or _SAVED_META.search(raw)):
        return None
    address = found[found.lastindex or 0].decode(errors="replace")
    return printable(address if found[0].startswith(b"<!--") else address.replace("&amp;", "&"))


def known_charset(charset: str | None) -> str | None:
    """Browsers pass over a declared charset that they do not know, and so does this."""
    charset = charset and charset.strip()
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
    has_page, parts = False, list(message.walk())
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        cut = parts.pop()
        if all(part.get_content_type() not in PAGE_TYPES for part in parts):
            raise ValueError("it ends early")
        yield Skipped(_location(cut) or name, "The MHTML file ends within this part.")
    for part in parts:
        content, media_type = _content(part), part.get_content_type()
        if content is None:
            continue
        url = _location(part)
        if media_type in PAGE_TYPES and not has_page:
            has_page = True
            charset = encoding or known_charset(part.get_content_charset())
            yield page_entry(content, name, charset, _on_the_web(url))
        elif url and is_asset_type(media_type):
            yield Asset(url, content, media_type, url)
    if not has_page:
        yield Skipped(name, "The MHTML file holds no HTML page.", failed=True)


def read_webarchive(name: str, raw: bytes, encoding: str | None) -> Iterator[Entry]:
    """Safari's file: a property list that holds the page and what it loaded."""
    match archive := plistlib.loads(raw, fmt=plistlib.FMT_BINARY):
        case {"WebMainResource": {"WebResourceData": bytes(content)} as main} if (
            main.get("WebResourceMIMEType") in PAGE_TYPES
        ):
            charset = encoding or known_charset(str(main.get("WebResourceTextEncodingName", "")))
            yield page_entry(content, name, charset, _on_the_web(main.get("WebResourceURL")))
        case _:
            yield Skipped(name, "The web archive holds no HTML page.", failed=True)
            return
    parts = archive.get("WebSubresources")
    for part in parts if isinstance(parts, list) else ():
        match part:
            case {
                "WebResourceData": bytes(content),
                "WebResourceMIMEType": str(media_type),
                "WebResourceURL": str(url),
            } if is_asset_type(media_type):
                yield Asset(printable(url), content, media_type, printable(url))


def _on_the_web(url: object) -> str | None:
    return printable(url) if isinstance(url, str) and url.startswith(("http:", "https:")) else None
