"""A value's text is what a reader sees: white space collapsed, and a space between blocks.

`<td><span hidden>0309</span>30&shy;9</td>` reads "309". The hidden `span` can be read by itself.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from studio.engine.page.document import Axis, Element, RawNode, Text


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


FORMATTING = _tags("b big del em font i ins mark s small strike strong sub sup tt u")
INLINE = FORMATTING | _tags(
    "a abbr acronym bdi bdo blink cite code data dfn img kbd label nobr output picture q rb rp rt"
    " rtc ruby samp slot span svg time var wbr"
)
UNSEEN = _tags("script style template noembed noframes iframe")
NOT_TEXT = UNSEEN | {"svg"}
VOID = _tags("area base br col embed hr img input link meta param source track wbr")

RANKED: Any = ["h1", "h2", "h3", "h4", "h5", "h6"]
SEPARATORS = " :|,"

# Soft hyphens, zero-width spaces and direction marks. Joiners stay: they shape words and emoji.
_INVISIBLE = re.compile(
    "[\\xad\\u061c\\u200b\\u200e\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069\\ufeff]"
)
_HIDING = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
# The usual names for hiding. Beside `md:block` or `d-md-block` they hide only on small screens.
_HIDING_CLASS = re.compile(
    r"(?<!\S)(?:sr-only|screen-reader-text|visually-?hidden)(?!\S)"
    r"|^(?!.*(?::|\bd-\w\w-))(?:.*\s)?(?:hidden|d-none)(?!\S)"
)
_NOT_PLAIN = (
    ":not(a, b, i, em, span, strong), [hidden], [style], [data-cfemail],"
    " [class*=hidden], [class*=-only], [class*=-reader], [class*=-none]"
)
_NOT_BARE = f"{_NOT_PLAIN}, [class]:not(a, :empty)"
# The parser's own search tells most elements at once from those that need a closer look.
_AT_OR_JUST_IN = ":is({0}), :is({0}) > *, :is({0}) > * > *"
_MAY_BE_OFF = _AT_OR_JUST_IN.format("[hidden], [style*=none], [style*=hid], .hidden, .d-none")
_MAY_BE_STRUCK = _AT_OR_JUST_IN.format(
    "del, s, strike, [style*=through i], [class*=through i], [class*=strike i],"
    " [class*=compare i], [class*=old i], [class*=was i]"
)
_STRUCK = _tags("del s strike")
_STRIKING = re.compile(r"line-?through|strike|compare-?at|(?:old|was)(?<![a-z]...)(?![a-z])")
_ASIDES = _tags("rt rp noscript")
_SHADOW_MODES = ("shadowrootmode", "shadowmode", "shadowroot")
_VALUE_ATTRIBUTES = _tags("href src alt title content datetime value aria-label")


def holds_value(attribute: str) -> bool:
    """Whether an attribute can carry data, as opposed to presentation."""
    return attribute in _VALUE_ATTRIBUTES or attribute.startswith("data-")


def is_inline(tag: str) -> bool:
    """Browsers lay custom elements out inline."""
    return tag in INLINE or "-" in tag


def collapse(text: str) -> str:
    text = " ".join(text.split())
    return (
        text if text.isascii() or text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())
    )


def comparable(text: str) -> str:
    """A value without the separators that annotations often include or leave out."""
    return collapse(unicodedata.normalize("NFC", text)).strip(SEPARATORS)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def is_hidden(element: Element) -> bool:
    """Whether its own markup keeps an element from a reader's eyes."""
    style, classes = element.attr("style"), element.attr("class")
    return bool(
        (style and _HIDING.search(style))
        or (classes and _HIDING_CLASS.search(classes))
        or element.attr("hidden") is not None
        or element.tag in _ASIDES
    )


def is_out_of_sight(element: Element) -> bool:
    """Whether it is switched off, or stands just inside something that is."""
    return element.matches(_MAY_BE_OFF) and any(map(is_hidden, _with_wrappers(element)))


def is_crossed_out(element: Element) -> bool:
    """Whether it is struck out, or stands just inside something that is."""
    return element.matches(_MAY_BE_STRUCK) and any(map(is_struck, _with_wrappers(element)))


def _with_wrappers(element: Element) -> list[Element]:
    """A page that hides its `body` shows it when its scripts have run."""
    near = (element, *islice(element.ancestors, 2))
    return [each for each in near if type(each) is Element and each.tag not in ("body", "html")]


def heading_before(node: RawNode) -> Element | None:
    return node.find(RANKED, axis=Axis.PRECEDING)


def is_struck(element: Element) -> bool:
    """Whether it is struck out, or has a class that sites give to a former price."""
    classes, style = element.attr("class"), element.attr("style")
    return element.tag in _STRUCK or bool(
        (classes and _STRIKING.search(classes.lower()))
        or (style and "line-through" in style.lower())
    )


def shadow_of(element: Element) -> Sequence[RawNode] | None:
    """The content of a declarative shadow root. Chromium's MHTML says `shadowmode`."""
    is_root = element.tag == "template" and any(map(element.attr, _SHADOW_MODES))
    return element[0].children if is_root and len(element) else None


class Unmasked(NamedTuple):
    """An address that a CDN has masked, as its script would show it again."""

    data: str
    mask: Element


TextPiece = Text | Unmasked | None
"""None is a break between blocks."""


def text_pieces(
    nodes: Sequence[RawNode], is_left_out: Callable[[Element], bool] = is_hidden
) -> list[TextPiece]:
    """The texts that a reader sees in an element with this content, in order."""
    pieces: list[TextPiece] = []
    stack: list[RawNode | None] = [*reversed(_composed(nodes))]
    while stack:
        node = stack.pop()
        if node is None or type(node) is Text:
            pieces.append(node)
        elif type(node) is Element and (tag := node.tag) not in NOT_TEXT:
            if not is_inline(tag):
                pieces.append(None)
                stack.append(None)
            if node.attr("data-cfemail") and (unmasked := _unmasked(node)):
                pieces.append(unmasked)
            elif len(node) and not is_left_out(node):
                stack.extend(reversed(_composed(node.children)))
    return pieces


def _composed(children: Sequence[RawNode]) -> Sequence[RawNode]:
    """A shadow root comes before the children that fill its slots."""
    for child in children[:2]:
        if type(child) is Element and child.tag == "template":
            return [*(shadow_of(child) or ()), *children]
    return children


def _unmasked(element: Element) -> Unmasked | None:
    """The first byte of the code is the key to the others."""
    if re.fullmatch("(?:[0-9a-fA-F]{2})+", code := element.attr("data-cfemail") or ""):
        key, *hidden = bytes.fromhex(code)
        return Unmasked(bytes(byte ^ key for byte in hidden).decode(errors="replace"), element)
    return None


def joined(pieces: Sequence[TextPiece]) -> str:
    return "".join([" " if piece is None else piece.data for piece in pieces])


def is_plain(element: Element) -> bool:
    """Whether its visible text is just its texts joined, which the parser can do much faster."""
    return element.select_one(_NOT_PLAIN) is None


def is_bare(element: Element) -> bool:
    """Whether it is plain, and has no badge or the like in it either."""
    return element.select_one(_NOT_BARE) is None


def visible_text(nodes: Sequence[RawNode]) -> str:
    return collapse(joined(text_pieces(nodes)))


def uncollapsed_offset(raw: str, offset: int) -> int:
    """Where the character at `offset` of `collapse(raw)` stands in `raw`."""
    end = 0
    for word in re.finditer(r"\S+", raw):
        shown = len(_INVISIBLE.sub("", word[0]))
        if shown and offset <= shown:
            seen = [n for n in range(*word.span()) if not _INVISIBLE.match(raw, n)]
            return seen[offset] if offset < shown else seen[-1] + 1
        offset, end = offset - shown - bool(shown), word.end()
    return end
