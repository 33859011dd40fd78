"""A page's bytes, decoded and parsed. The rest of the project reaches the parser through here."""

import hashlib
import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar, cast

import turbohtml
import turbohtml.detect  # Registers the "whatwg-" codecs.
from turbohtml import (
    Axis,
    Comment,
    Doctype,
    Document,
    Element,
    Namespace,
    Text,
    Token,
    TokenType,
    tokenize,
    unescape,
)
from turbohtml import Node as RawNode

from studio.engine.errors import StudioError
from studio.engine.limits import MB, PAGE_SIZE, PAGE_TAGS

__all__ = [
    "Axis",
    "Comment",
    "Doctype",
    "Document",
    "Element",
    "Namespace",
    "Page",
    "RawNode",
    "Text",
    "Token",
    "TokenType",
    "decode",
    "parse_text",
    "tokenize",
    "unescape",
]

T = TypeVar("T")

_ASCII = bytes(range(128))
_WESTERN_SIGNS = "€£¥©®™°·•«»¼½¾×…‘’“”–—\xa0".encode("cp1252")
_UNDECLARED = ("windows-1252", "tentative")
_XHTML = (b"<?xml", b"/1999/xhtml", b"//DTD XHTML")
# In a script, the end of a string follows them.
_LAST_TAGS = re.compile(r"</(?:body|html)\s*>(?!</html)\s*(?:<|\Z)", re.IGNORECASE)
_TAIL = 200  # Bytes that mostly hold the last tags, and save decoding the page.
_END, _MAY_END_OPEN = "end", ("html", "head", "body", "p")
_RAW_TEXT = ("script", "style", "title", "textarea", "iframe", "noframes")
_TAG_FIRST = re.compile(r"[^<;{(]*+(?:<!--[^\n]*?-->\s*)*</?[a-z]")
# An empty element that HTML would leave open, or else a whole script, which is passed over.
_SELF_CLOSED = re.compile(
    rb"<(script|style|title|textarea|iframe|noscript|noframes)(?=(?:\s[^<>]*)?/>(?![^<]*</\1))"
    rb"|<script[\s>].*?(?:</script|\Z)",
    re.DOTALL,
)


def _parse(raw: bytes, encoding: str | None, *, detect: bool = False) -> Document:
    try:
        document = turbohtml.parse(
            raw,
            encoding=encoding,
            detect_encoding=detect,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
    except LookupError:
        raise StudioError(f"{encoding!r} is not an encoding that browsers know.") from None
    if detect or (document.encoding, document.encoding_confidence) != _UNDECLARED or raw.isascii():
        return document
    # Detection judges by letters. Given little but signs, it takes "£5" for the Polish "Ł5".
    beyond_ascii = raw.translate(None, _ASCII)
    has_letters = 2 * len(beyond_ascii.translate(None, _WESTERN_SIGNS)) > len(beyond_ascii)
    return _parse(raw, encoding, detect=True) if has_letters else document


def _has_swallowed(document: Document) -> bool:
    """Whether the text of a script or the like is the markup that was meant to follow it."""
    for tag in _RAW_TEXT:  # The parser has an index for one tag, but not for several.
        for element in document.select(tag):
            if (text := element.text) and (_TAG_FIRST.match(text) or "</body>" in text):
                return True
    return False


def parse_text(text: str, *, located: bool = False) -> Document:
    return turbohtml.parse(
        text, positions=located, source_locations=located, allow_declarative_shadow_roots=False
    )


def _decode(raw: bytes, document: Document) -> str:
    return raw.decode(f"whatwg-{document.encoding}", "replace").removeprefix("\ufeff")


def decode(raw: bytes) -> str:
    """The text of a file that is no page: as its byte order mark says, UTF-8, or Windows-1252."""
    return _decode(raw, turbohtml.parse(raw.replace(b"<", b" ")))  # A quoted <meta> says nothing.


class Page:
    """One page. Each view of it is made when first asked for."""

    def __init__(
        self, raw: bytes, name: str = "", *, encoding: str | None = None, url: str | None = None
    ) -> None:
        if len(raw) > PAGE_SIZE.value * MB:
            raise PAGE_SIZE.exceeded(name or "The page")
        if len(raw) > (most := PAGE_TAGS.value) and raw.count(b"<") - raw.count(b"</") > most:
            raise PAGE_TAGS.exceeded(name or "The page")
        self.raw = raw
        self.name = name
        self.url = url
        self.given_encoding = encoding
        self._views: dict[Hashable, object] = {}

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def _parsed(self) -> tuple[bytes, Document]:
        """XHTML's `<script/>` would swallow the page. As `<link  />` it is empty, and as long."""
        html, document = self.raw, _parse(self.raw, self.given_encoding)
        head = html[:2048]
        is_xhtml = self.name.lower().endswith(".xhtml") or any(sign in head for sign in _XHTML)
        if is_xhtml and _has_swallowed(document):
            html = _SELF_CLOSED.sub(lambda m: b"<link".ljust(len(m[0])) if m[1] else m[0], html)
        return html, document if html == self.raw else _parse(html, self.given_encoding)

    @cached_property
    def document(self) -> Document:
        return self._parsed[1]

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether it stops inside an element, as a download that broke off does.

        A page may leave out `</body></html>`. A comment that is added to it lands in what is open.
        """
        if b"</html" in self.raw[-_TAIL:].lower() or _LAST_TAGS.search(self.source):
            return False
        last: RawNode = parse_text(f"{self.source}<!--{_END}-->")
        while isinstance(last, Document | Element) and len(last):
            last = last[len(last) - 1]
        is_whole = type(last) is Comment and last.data == _END
        return not is_whole or any(
            type(each) is Element and each.tag not in _MAY_END_OPEN for each in last.ancestors
        )

    def view(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something worked out about the page. It is made once, and goes with the page."""
        if key not in self._views:
            self._views.setdefault(key, make())
        return cast(T, self._views[key])

    @cached_property
    def source(self) -> str:
        """The decoded page, with every line end as one line feed. Spans refer to this."""
        return _decode(*self._parsed).replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def located_document(self) -> Document:
        """The same tree as `document`, with the offsets of its tags in `source`."""
        return parse_text(self.source, located=True)
