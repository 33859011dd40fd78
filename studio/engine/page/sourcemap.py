"""From the nodes of `Page.document` to spans of `Page.source`, and back."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from studio.engine.page.document import Comment, Element, Page, Text
from studio.engine.page.skeleton import ATTRIBUTE, TAG_NAME, Skeleton
from studio.engine.page.source_text import Run, decoded_runs, to_decoded, to_source
from studio.engine.page.spans import Span

__all__ = ["AttributeRange", "SourceMap", "TextRange", "source_map"]

_OPENING = re.compile(f"<{TAG_NAME}")
_NEXT_ATTRIBUTE = re.compile(rf"[\t\n\f /]*+(?:{ATTRIBUTE}|>|\Z)")
_MERGED_TAGS = ("html", "body")
"""A second tag of these names adds its attributes to the first."""


class TextRange(NamedTuple):
    """From `first.data[start]` up to, but without, `last.data[end]`."""

    first: Text
    start: int
    last: Text
    end: int


class AttributeRange(NamedTuple):
    element: Element
    name: str
    start: int
    end: int


class _Tag(NamedTuple):
    span: Span
    values: dict[str, Span]


class SourceMap:
    """Each index is built when it is first needed."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._source = page.source
        self._tags: dict[int, _Tag] = {}

    def text_span(self, node: Text, start: int = 0, end: int | None = None) -> Span:
        """The source of `node.data[start:end]`."""
        return to_source(self.text_runs(node), start, len(node.data) if end is None else end)

    def text_runs(self, node: Text) -> list[Run]:
        runs: list[Run] = []
        offset = 0
        for start, end, has_references in self._skeleton.pieces(node):
            if has_references:
                runs += decoded_runs(self._source, start, end, offset=offset)
            else:
                runs.append(Run(offset, end - start, start, end))
            offset = runs[-1].offset + runs[-1].length
        return runs or [Run(0, 0, 0, 0)]

    def attribute_span(
        self, element: Element, name: str, start: int = 0, end: int | None = None
    ) -> Span:
        """The source of `element.attr(name)[start:end]`. KeyError if there is no such attribute."""
        value = self._value(element, name.lower())
        if not start and end is None:
            return value
        runs = decoded_runs(self._source, *value, in_attribute=True)
        return to_source(runs, start, value.end if end is None else end)

    def comment_start(self, comment: Comment) -> int:
        """Where `comment.data` starts."""
        return self._comments.get(comment, 0)

    def comment_at(self, span: Span) -> Comment | None:
        spans = self._comments.items()
        return next((c for c, at in spans if at <= span.start < at + len(c.data)), None)

    @cached_property
    def _comments(self) -> dict[Comment, int]:
        starts, cursor = {}, 0
        for node in self._page.document.descendants:
            if type(node) is Comment and (at := self._source.find(f"<!--{node.data}", cursor)) >= 0:
                starts[node] = cursor = at + len("<!--")
        return starts

    def locate(self, span: Span) -> TextRange | AttributeRange | None:
        """The attribute's value that holds the span, or else the text that it covers."""
        return self._locate_attribute(span) or self._locate_text(span)

    def _locate_attribute(self, span: Span) -> AttributeRange | None:
        index = bisect_right(self._elements_in_order, span.start, key=itemgetter(0))
        nearest = [element for _, element in self._elements_in_order[max(index - 1, 0) : index]]
        for element in (*nearest, *self._merged_elements):
            for name in element.attrs:
                value = self._value(element, name.lower())
                if value.start <= span.start and span.end <= value.end:
                    runs = decoded_runs(self._source, *value, in_attribute=True)
                    return AttributeRange(element, name, *(to_decoded(runs, span) or (0, 0)))
        return None

    def _locate_text(self, span: Span) -> TextRange | None:
        pieces = self._pieces_in_order
        low = bisect_right(pieces, span.start, key=itemgetter(1))
        high = bisect_right(pieces, span.end - 1, key=itemgetter(0))
        if low >= high:
            return None
        (*_, first), (*_, last) = pieces[low], pieces[high - 1]
        if pieces[low][2] > pieces[high - 1][2]:  # Repair has moved one of them.
            first, last = last, first
        opening = to_decoded(self.text_runs(first), span)
        closing = to_decoded(self.text_runs(last), span)
        return TextRange(first, opening[0], last, closing[1]) if opening and closing else None

    def _value(self, element: Element, name: str) -> Span:
        start = self._tag_starts[element]
        if start is not None and name in (values := self._tag(start).values):
            return values[name]
        if element.tag in _MERGED_TAGS and element.attr(name) is not None:
            for match in re.finditer(rf"<{element.tag}[\t\n\f /]", self._source, re.IGNORECASE):
                value = self._tag(match.start()).values.get(name)
                if value and not self._locate_text(Span(*match.span())):
                    return value
        if element.attr(name) is None:
            raise KeyError(name)
        return Span(start or 0, start or 0)  # The parser has respelt the name, as for a NUL.

    def _tag(self, start: int) -> _Tag:
        if start not in self._tags:
            opening = _OPENING.match(self._source, start)
            end = opening.end() if opening else start
            values: dict[str, Span] = {}
            for match in _NEXT_ATTRIBUTE.finditer(self._source, end):
                end = match.end()
                if not match.lastindex:
                    break
                value = match.span(match.lastindex) if match.lastindex > 1 else (end, end)
                values.setdefault(match[1].lower(), Span(*value))
            self._tags[start] = _Tag(Span(start, end), values)
        return self._tags[start]

    @cached_property
    def _skeleton(self) -> Skeleton:
        return Skeleton(self._page)

    @cached_property
    def _tag_starts(self) -> dict[Element, int | None]:
        """By line and column, which a reopened `<a>` or `<b>` shares with its original."""
        lines = [0, *accumulate(len(line) + 1 for line in self._source.split("\n"))]
        places = (twin.position for twin in self._page.located_document.iter_elements())
        starts = (place and lines[place[0] - 1] + place[1] for place in places)
        return dict(zip(self._page.document.iter_elements(), starts, strict=True))

    @cached_property
    def _merged_elements(self) -> list[Element]:
        return list(self._page.document.iter_elements(_MERGED_TAGS))

    @cached_property
    def _elements_in_order(self) -> list[tuple[int, Element]]:
        originals = {
            start: element
            for element, start in reversed(self._tag_starts.items())
            if start is not None
        }
        return sorted(originals.items(), key=itemgetter(0))

    @cached_property
    def _pieces_in_order(self) -> list[tuple[int, int, int, Text]]:
        """Start, end, the text's rank in the document, and the text."""
        texts = (node for node in self._page.document.descendants if isinstance(node, Text))
        pieces = [
            (piece.start, piece.end, rank, node)
            for rank, node in enumerate(texts)
            for piece in self._skeleton.pieces(node)
        ]
        return sorted(pieces, key=itemgetter(0))


def source_map(page: Page) -> SourceMap:
    return page.view(SourceMap, lambda: SourceMap(page))
