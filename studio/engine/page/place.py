"""Where a value that was read from a node stands in the page's source."""

from typing import NamedTuple

from studio.engine.page.document import Page, Text
from studio.engine.page.nodes import Node
from studio.engine.page.sourcemap import source_map
from studio.engine.page.spans import Span
from studio.engine.page.text import text_pieces, uncollapsed_offset


class NodePlace(NamedTuple):
    page: Page
    node: Node
    attribute: str
    start: int
    end: int
    """Offsets in the node's text, or the attribute's, with white space collapsed."""

    def span(self) -> Span:
        element = self.node.element
        if self.attribute and element is not None:
            start, end = self._stretch(element.attr(self.attribute) or "")
            return source_map(self.page).attribute_span(element, self.attribute, start, end)
        pieces = text_pieces(self.node.content)
        start, end = self._stretch("".join(" " if p is None else p.data for p in pieces))
        return Span(self._character(pieces, start).start, self._character(pieces, end - 1).end)

    def _stretch(self, raw: str) -> tuple[int, int]:
        return uncollapsed_offset(raw, self.start), uncollapsed_offset(raw, self.end)

    def _character(self, pieces: list[Text | None], offset: int) -> Span:
        for piece in pieces:
            size = 1 if piece is None else len(piece.data)
            if offset < size and piece is not None:
                return source_map(self.page).text_span(piece, offset, offset + 1)
            offset = max(offset - size, 0)
        raise IndexError(offset)
