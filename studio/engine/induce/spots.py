"""A spot: a stretch of a page's source that someone pointed at, as a value in the tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studio.engine.errors import LearningError
from studio.engine.induce.sample import Occurrence, Sample
from studio.engine.page import (
    LINE,
    AttributeRange,
    Node,
    Page,
    Span,
    TextRange,
    collapse,
    comparable,
    source_map,
    text_pieces,
)


class Spot(NamedTuple):
    node: Node
    """The smallest that holds it."""
    attribute: str
    text: str

    @classmethod
    def at(cls, page: Page, root: Node, span: Span) -> "Spot":
        found = source_map(page).locate(span)
        spot = None
        if isinstance(found, AttributeRange) and (node := root.find(found.element)):
            value = found.element.attr(found.name) or ""
            spot = cls(node, found.name, collapse(value[found.start : found.end]))
        elif isinstance(found, TextRange):
            spot = cls._in_text(root, found)
        if spot is None or not comparable(spot.text):
            raise LearningError("There is no value at that place. Pick a text or an attribute.")
        return spot

    @classmethod
    def _in_text(cls, root: Node, found: TextRange) -> "Spot | None":
        node, last = root.find(found.first), root.find(found.last)
        if node is None or last is None:
            return None
        while node.parent is not None and not holds(node, last):
            node = node.parent
        pieces = text_pieces(node.content)
        pieces = pieces[pieces.index(found.first) : pieces.index(found.last) + 1]
        text = "".join(" " if piece is None else piece.data for piece in pieces)
        end = len(text) - len(found.last.data) + found.end
        return cls(node, "", collapse(text[found.start : end]))

    def touches(self, other: "Spot") -> bool:
        """Whether the two stand in one place, and one is the other or a part of it."""
        a, b = comparable(self.text), comparable(other.text)
        if self.attribute or other.attribute:
            is_near = self[:2] == other[:2]
        else:
            is_near = holds(self.node, other.node) or holds(other.node, self.node)
        return is_near and (a in b or b in a)

    def is_same(self, other: "Spot") -> bool:
        return comparable(self.text) == comparable(other.text) and self.touches(other)


def holds(outer: Node, inner: Node) -> bool:
    if outer.tag == LINE:
        return outer is inner or any(holds(child, inner) for child in outer.children)
    return outer is inner or inner.is_below(outer)


class PointedSample(Sample):
    """Finds a value only at the kind of place that was pointed at, and not in its copies."""

    spots: Sequence[Spot] = ()

    def holders(self, spot: Spot) -> list[Occurrence]:
        """The nodes from which the spot's value can be read."""
        return [
            found
            for found in super().occurrences(spot.node.page, spot.text)
            if spot.touches(Spot(found.node, found.attribute, spot.text))
        ]

    def occurrences(self, page: int, value: str) -> Iterator[Occurrence]:
        own = [s for s in self.spots if s.node.page == page and s.text == value]
        if not own:
            return super().occurrences(page, value)
        return (found for spot in own[:1] for found in self.holders(spot))
