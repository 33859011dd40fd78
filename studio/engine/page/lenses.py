"""A lens: which of a node's texts is read. Its visible text, an attribute, or something in one.

On `<img src="data:," data-src="a.jpg" srcset="s.jpg 1x, l.jpg 2x">` the lens `image` reads
"a.jpg", and `largest` reads "l.jpg".
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from studio.engine.page.document import Element
from studio.engine.page.marks import kind_of
from studio.engine.page.nodes import Node
from studio.engine.page.text import (
    TextPiece,
    collapse,
    holds_value,
    is_bare,
    is_crossed_out,
    is_hidden,
    is_struck,
    joined,
    text_pieces,
)
from studio.engine.stored import Stored

STRUCK = "struck"
"""Among the kinds that a lens leaves out: whatever is struck out."""

Take = Literal["", "hidden", "image", "largest", "smallest", "address", "selected"]

_LAZY = re.compile(r"data-(?:src|original|lazy(?:-?src)?)")
_STAND_IN = re.compile(r"^data:|^$|blank|spacer|placeholder|loading|pixel|transparent|\b1x1\b")
_IMAGE = re.compile(r"\S+\.(?:jpe?g|png|webp|avif|gif|svg)(?:\?\S*)?")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,(?=\s|$)|\s+([\d.]+)[wx]\s*,?|\s*$|\s*,)")
_ADDRESS = re.compile(r"""url\(\s*["']?((?<=")[^"]+|(?<=')[^']+|[^"')]+)""")


class Portion(NamedTuple):
    """A part of an attribute's value, once its white space is collapsed."""

    attribute: str
    start: int
    end: int


class Lens(Stored, frozen=True, cache_hash=True):
    attribute: str = ""
    """Empty for the node's text."""
    take: Take = ""
    """`hidden` is the text with its hidden parts, and `address` the one in a style."""
    without: tuple[str, ...] = ()
    """The kinds of element to leave out of the text, such as `aside.advert`."""

    def read(self, node: Node) -> str:
        if self.attribute:
            if not self.take:
                return node.attribute(self.attribute)
            name, start, end = self.portion(node)
            return node.attribute(name)[start:end]
        if not (self.take or self.without) or node.datum:
            return node.text
        is_plain = node.is_one_text and self.take != "selected"
        return node.text if is_plain else collapse(joined(self.pieces(node)))

    def glance(self, element: Element) -> str | None:
        """What `read` would give, if that can be told without making any node."""
        if self.attribute and self.take:
            return self.read(Node(element.tag, element))
        if self.attribute:
            return collapse(element.attr(self.attribute) or "")
        if self.without and (len(element) > 1 or is_crossed_out(element)):
            return None
        return collapse(element.text) if not self.take and is_bare(element) else None

    def pieces(self, node: Node) -> list[TextPiece]:
        if self.take == "selected":
            options = [] if node.element is None else node.element.select("option")
            chosen = [each for each in options if each.attr("selected") is not None] or options
            return text_pieces(chosen[:1])
        return text_pieces(node.content, self._is_left_out)

    def _is_left_out(self, element: Element) -> bool:
        if self.take != "hidden" and is_hidden(element):
            return True
        return any(
            is_struck(element) if kind == STRUCK else kind == kind_of(element)
            for kind in self.without
        )

    def portion(self, node: Node) -> Portion:
        name = self.attribute
        if self.take == "image":
            name = _image_attribute(node)
        elif self.take in ("largest", "smallest") and node.attribute(f"data-{name}"):
            name = f"data-{name}"
        text = node.attribute(name)
        if self.take == "address":
            found = _ADDRESS.search(text)
        elif self.take in ("largest", "smallest"):
            choose = max if self.take == "largest" else min
            found = choose(_CANDIDATE.finditer(text), key=_size, default=None)
        else:
            return Portion(name, 0, len(text))
        return Portion(name, *(found.span(1) if found else (0, 0)))


VISIBLE = Lens()


def _image_attribute(image: Node) -> str:
    """A lazy image has its address in another attribute, and a stand-in in `src`."""
    names = [
        name for name in (image.element.attrs if image.element else ()) if image.attribute(name)
    ]
    lazy = [name for name in names if _LAZY.fullmatch(name)]
    if not lazy and _STAND_IN.search(image.attribute("src")):
        lazy = [n for n in names if n.startswith("data-") and _IMAGE.fullmatch(image.attribute(n))]
    return lazy[0] if lazy else "src"


def is_cancelled(node: Node) -> bool:
    """Whether a node is struck out, or stands just inside something that is."""
    element = node.element if node.element is not None or not node.parent else node.parent.element
    return element is not None and is_crossed_out(element)


def _size(candidate: re.Match[str]) -> float:
    return float(size[0]) if (size := re.match(r"\d+\.?\d*", candidate[2] or "")) else 1


def lenses_on(tag: str, attribute: str) -> Iterator[Lens]:
    """The ways to read an attribute, the likeliest to hold on other pages first."""
    if attribute.endswith("srcset"):
        yield from (Lens(attribute.removeprefix("data-"), "largest"), Lens(attribute, "smallest"))
    elif attribute == "style":
        yield Lens(attribute, "address")
    elif tag == "img" and (attribute == "src" or _LAZY.fullmatch(attribute)):
        yield Lens("src", "image")
    if holds_value(attribute) or attribute in ("class", "srcset", "style"):
        yield Lens(attribute)
