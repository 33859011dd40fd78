"""A value's text is what a reader sees: white space collapsed, and a space between blocks."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from studio.engine.page.document import Element, RawNode, Text


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


FORMATTING = _tags("b big del em font i ins mark s small strike strong sub sup tt u")
INLINE = FORMATTING | _tags(
    "a abbr acronym bdi bdo blink cite code data dfn img kbd label nobr output picture q rp rt ruby"
    " samp span svg time var wbr"
)
UNSEEN = _tags("script style template noembed noframes iframe")
VOID = _tags("area base br col embed hr img input link meta param source track wbr")

SEPARATORS = " :|,"

_VALUE_ATTRIBUTES = _tags("href src alt title content datetime value aria-label")


@lru_cache(1024)
def holds_value(attribute: str) -> bool:
    """Whether an attribute can carry data, as opposed to presentation."""
    return attribute in _VALUE_ATTRIBUTES or attribute.startswith("data-")


def is_inline(tag: str) -> bool:
    """Browsers lay custom elements out inline."""
    return tag in INLINE or "-" in tag


def collapse(text: str) -> str:
    return " ".join(text.split())


def comparable(text: str) -> str:
    """A value without the separators that annotations often include or leave out."""
    return collapse(unicodedata.normalize("NFC", text)).strip(SEPARATORS)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def text_pieces(nodes: Sequence[RawNode]) -> list[Text | None]:
    """The text nodes that a reader sees in `nodes`, in order. None is a break between blocks."""
    pieces: list[Text | None] = []
    stack: list[RawNode | None] = [*reversed(nodes)]
    while stack:
        node = stack.pop()
        if node is None or isinstance(node, Text):
            pieces.append(node)
        elif isinstance(node, Element) and node.tag not in UNSEEN and node.tag != "svg":
            if not is_inline(node.tag):
                pieces.append(None)
                stack.append(None)
            stack.extend(reversed(node.children))
    return pieces


def visible_text(nodes: Sequence[RawNode]) -> str:
    return collapse("".join([" " if piece is None else piece.data for piece in text_pieces(nodes)]))


def uncollapsed_offset(raw: str, offset: int) -> int:
    """Where the character at `offset` of `collapse(raw)` stands in `raw`."""
    position = 0
    for word in raw.split():
        position = raw.index(word, position)
        if offset <= len(word):
            return position + offset
        offset -= len(word) + 1
        position += len(word)
    return position
