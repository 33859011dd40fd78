"""A page's bytes, decoded and parsed. The rest of the project reaches the parser through here."""

import hashlib
from collections.abc import Hashable, Sequence
from functools import cached_property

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


def _parse(raw: bytes, encoding: str | None) -> Document:
    try:
        return turbohtml.parse(
            raw, encoding=encoding, positions=False, allow_declarative_shadow_roots=False
        )
    except LookupError:
        raise StudioError(f"{encoding!r} is not an encoding that browsers know.") from None


def parse_text(text: str, *, located: bool = False) -> Document:
    return turbohtml.parse(
        text, positions=located, source_locations=located, allow_declarative_shadow_roots=False
    )


def _decode(raw: bytes, document: Document) -> str:
    return raw.decode(f"whatwg-{document.encoding}", "replace").removeprefix("\ufeff")


def decode(raw: bytes) -> str:
    """The text of any file, by the rules that browsers use."""
    return _decode(raw, _parse(raw, None))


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

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()

    @cached_property
    def document(self) -> Document:
        return _parse(self.raw, self.given_encoding)

    @cached_property
    def searches(self) -> dict[Hashable, Sequence[RawNode]]:
        """What searches of all of `document` found: a page on screen is matched many times."""
        return {}

    @cached_property
    def source(self) -> str:
        """The decoded page, with every line end as one line feed. Spans refer to this."""
        return _decode(self.raw, self.document).replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def located_document(self) -> Document:
        """The same tree as `document`, with the offsets of its tags in `source`."""
        return parse_text(self.source, located=True)
