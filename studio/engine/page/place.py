"""Where a value that was read from a node stands in the page's source, and the way back."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from studio.engine.page.data import STATE, Block, Datum
from studio.engine.page.document import Comment, Element, Page, RawNode, Text
from studio.engine.page.lenses import VISIBLE, Lens
from studio.engine.page.nodes import MAX_DEPTH, Node, root_of
from studio.engine.page.sourcemap import AttributeRange, TextRange, source_map
from studio.engine.page.spans import Height, Place, Span
from studio.engine.page.text import (
    TextPiece,
    Unmasked,
    collapse,
    comparable,
    is_bare,
    is_hidden,
    joined,
    uncollapsed_offset,
)

_RAISED = "sup, [style*=super]"
_FOOTNOTE = "sup a, a[href^='#'] > sup, [class*=footnote]"


class NodePlace(NamedTuple):
    page: Page
    holder: Node | tuple[Node, Element]
    """The node. Or, for what `Lens.glance` read, a node above it and its element."""
    lens: Lens
    start: int
    end: int
    """Offsets in what the lens reads."""

    @property
    def node(self) -> Node:
        if isinstance(self.holder, Node):
            return self.holder
        above, element = self.holder
        return above.find(element) or above

    @property
    def element(self) -> Element | None:
        """The node's, or else that of its parent."""
        if not isinstance(node := self.holder, Node):
            return node[1]
        return (
            node.element if node.element is not None or node.parent is None else node.parent.element
        )

    @property
    def raw(self) -> RawNode | None:
        """The node's element, or else its first content."""
        if not isinstance(node := self.holder, Node):
            return node[1]
        return node.element or next(iter(node.content), None)

    @property
    def is_bare(self) -> bool:
        """Whether it is an attribute, or words with at most links and plain formatting."""
        if self.lens.attribute or not isinstance(node := self.holder, Node):
            return True
        return node.element is None or node.is_one_text or is_bare(node.element)

    @property
    def text(self) -> str:
        return self.lens.read(self.node)[self.start : self.end]

    def span(self) -> Span:
        lineage = self.node.lineage()
        if holder := next((node for node in reversed(lineage) if node.datum), None):
            top = next(node for node in lineage if node.datum)
            return _outermost(self.page, top, lambda page: self._in_data(page, holder.datum))
        return _outermost(self.page, self.node, self._in_markup)

    def parts(self) -> list[tuple[str, Height]]:
        if self.lens.attribute or self.node.datum or len(pieces := self.lens.pieces(self.node)) < 2:
            return []
        start, end = (uncollapsed_offset(joined(pieces), each) for each in (self.start, self.end))
        parts = []
        for holder, run in groupby(pieces, lambda p: p.parent if type(p) is Text else None):
            text = joined(list(run))
            parts.append((text[max(start, 0) : max(end, 0)], _height(holder)))
            start, end = start - len(text), end - len(text)
        return parts

    def _in_data(self, page: Page, datum: Datum | None) -> Span:
        assert datum is not None
        block = datum.block
        start, end = datum.span or (block.start, len(block.text))
        if (at := block.text.find(text := self.text, start, end)) >= 0:
            start, end = at, at + len(text)
        return _block_span(page, block, start, end)

    def _in_markup(self, page: Page) -> Span:
        element = self.node.element
        if self.lens.attribute and element is not None:
            name, offset, _ = self.lens.portion(self.node)
            raw = element.attr(name) or ""
            ends = (uncollapsed_offset(raw, offset + each) for each in (self.start, self.end))
            return source_map(page).attribute_span(element, name, *ends)
        pieces = self.lens.pieces(self.node)
        start, end = (uncollapsed_offset(joined(pieces), each) for each in (self.start, self.end))
        return Span(_character(page, pieces, start).start, _character(page, pieces, end - 1).end)

    def touches(self, other: "NodePlace") -> bool:
        """Whether the two stand in one place, and one is the other or a part of it."""
        a, b = self.node, other.node
        if a.datum and b.datum:  # References in JSON-LD lead to one value by several ways.
            mine, theirs = a.datum.principal, b.datum.principal
            is_near = mine.holder is theirs.holder and mine.key == theirs.key
        elif self.lens.attribute or other.lens.attribute:
            is_near = a is b and bool(self.lens.attribute) == bool(other.lens.attribute)
        else:
            is_near = a.holds(b) or b.holds(a)
        if not is_near:
            return False
        one, two = comparable(self.text), comparable(other.text)
        return one in two or two in one

    def is_same(self, other: "NodePlace") -> bool:
        return self.touches(other) and comparable(self.text) == comparable(other.text)


def _height(holder: RawNode | None) -> Height:
    if not isinstance(holder, Element):
        return "level"
    if holder.matches(_FOOTNOTE):
        return "footnote"
    return "level" if holder.closest(_RAISED) is None else "raised"


def _outermost(page: Page, node: Node, locate: Callable[[Page], Span]) -> Span:
    """`locate` works in the inlay around the node, if there is one."""
    inlays = [each.inlay for each in node.lineage() if each.inlay]
    pages = [page, *(inlay.page for inlay in inlays)]
    span = locate(pages.pop())
    for inlay in reversed(inlays):
        span = inlay.outside(pages.pop(), span)
    return span


def _block_span(page: Page, block: Block, start: int, end: int) -> Span:
    if block.attribute:
        return source_map(page).attribute_span(block.host, block.attribute, start, end)
    first = block.host[0]
    return source_map(page).text_span(first, start, end) if type(first) is Text else Span(0, 0)


def _character(page: Page, pieces: list[TextPiece], offset: int) -> Span:
    for piece in pieces:
        size = 1 if piece is None else len(piece.data)
        if offset < size and isinstance(piece, Unmasked):
            masks = [node for node in piece.mask.descendants if type(node) is Text]
            places = source_map(page)
            return (
                places.text_span(masks[0])
                if masks
                else places.attribute_span(piece.mask, "data-cfemail")
            )
        if offset < size and isinstance(piece, Text):
            return source_map(page).text_span(piece, offset, offset + 1)
        offset = max(offset - size, 0)
    raise IndexError(offset)


def whole(page: Page, node: Node, lens: Lens = VISIBLE) -> NodePlace:
    return NodePlace(page, node, lens, 0, len(lens.read(node)))


def data_values(page: Page, top: Node) -> Iterator[NodePlace]:
    """The plain values at or below a node of data."""
    for node in (top, *top.walk(MAX_DEPTH - len(top.lineage()))):
        if node.datum and not isinstance(node.datum.value, dict | list) and node.text:
            yield whole(page, node)


def place_at(page: Page, span: Span) -> NodePlace | None:
    """The value that a stretch of the source stands for, in the smallest node that holds it."""
    root = root_of(page)
    return _place_in(page, page, root, span, span)


def in_tree(place: Place) -> NodePlace | None:
    """Any learner's place, as one in the page's tree."""
    return place if isinstance(place, NodePlace) else place_at(place.page, place.span())


def _place_in(page: Page, inner: Page, root: Node, span: Span, outer: Span) -> NodePlace | None:
    """`span` is in `inner`, whose tree is at `root`. `outer` is the same stretch of `page`."""
    found = source_map(inner).locate(span)
    host: RawNode | None = source_map(inner).comment_at(span) if found is None else None
    if isinstance(found, AttributeRange):
        host = found.element
        if node := root.find(host):
            blocks = (b for b in node.named(STATE) if b.datum and b.datum.name == found.name)
            return _in_blocks(page, blocks, outer) or _in_attribute(page, node, found)
    elif found and isinstance(script := found.first.parent, Element) and script.tag == "script":
        blocks = (b for b in root.extras if b.datum and b.datum.block.host == script)
        return _in_blocks(page, blocks, outer)
    elif found:
        return _in_text(page, root, found)
    holder = root.find(host.parent) if host is not None and host.parent is not None else None
    for extra in (holder or root).extras if isinstance(host, Element | Comment) else ():
        if extra.inlay and extra.inlay.host == host:
            within = extra.inlay.inside(inner, span, found)
            return _place_in(page, extra.inlay.page, extra, within, outer)
    return None


def _in_blocks(page: Page, blocks: Iterator[Node], span: Span) -> NodePlace | None:
    for block in blocks:
        for place in data_values(page, block):
            own = place.span() if place.node.datum and place.node.datum.span else Span(0, 0)
            if own.start < span.end and span.start < own.end:
                part = collapse(page.source[span.start : span.end])
                at = place.text.find(part) if own.start <= span.start and part else -1
                return place if at < 0 else place._replace(start=at, end=at + len(part))
    return None


def _in_attribute(page: Page, node: Node, found: AttributeRange) -> NodePlace:
    raw = found.element.attr(found.name) or ""
    return _part(page, node, Lens(found.name), raw, found.start, found.end)


def _in_text(page: Page, root: Node, found: TextRange) -> NodePlace | None:
    ends = []
    for text in (found.first, found.last):
        above = text.parent
        is_mask = isinstance(above, Element) and above.attr("data-cfemail")
        ends.append(root.find(above if is_mask and above else text))
    node, last = ends
    if node is None or last is None:
        return None
    while node.parent is not None and (not node.holds(last) or node.attribute("data-cfemail")):
        node = node.parent
    between = [each for end in ends if end for each in end.lineage()[len(node.lineage()) :]]
    is_veiled = any(each.element is not None and is_hidden(each.element) for each in between)
    lens = Lens(take="hidden") if is_veiled else VISIBLE
    pieces = lens.pieces(node)

    def offset(text: Text, within: int, is_end: bool) -> int:
        for index, piece in enumerate(pieces):
            if piece == text:
                return len(joined(pieces[:index])) + within
            if isinstance(piece, Unmasked) and piece.mask == text.parent:
                return len(joined(pieces[: index + is_end]))
        return len(joined(pieces)) * is_end

    start, end = offset(found.first, found.start, False), offset(found.last, found.end, True)
    return _part(page, node, lens, joined(pieces), start, end)


def _part(page: Page, node: Node, lens: Lens, raw: str, start: int, end: int) -> NodePlace:
    size, end = len(collapse(raw[start:end])), len(collapse(raw[:end]))
    return NodePlace(page, node, lens, end - size, end)
