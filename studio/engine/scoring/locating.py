"""Where an annotation's values stand in their page, when nobody has said.

A text may occur many times. An occurrence that fills its element or attribute beats one inside a
longer text, and the body beats the head. Among equals, the values that occur once fix where their
record is, and the others are taken from nearest to it.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate, islice

from studio.engine.page import (
    Page,
    Span,
    Text,
    collapse,
    comparable,
    holds_value,
    source_map,
    text_pieces,
    unescape,
)
from studio.engine.records import Annotation
from studio.engine.scoring.revising import Entry, entries_of

# A text with more occurrences than this is a digit or a word that stands everywhere.
_MOST_OCCURRENCES = 1000
_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")


def _squeezed(text: str) -> str:
    return "".join(text.split())


class _Finder:
    """The page's text without white space, which is where annotations and pages differ most."""

    def __init__(self, page: Page) -> None:
        self._page = page
        pieces = text_pieces(page.document.children, lambda _: False)
        self._nodes = [node for node in pieces if isinstance(node, Text) and node.data.strip()]
        texts = [_squeezed(node.data) for node in self._nodes]
        self._text = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]
        self._edges = set(self._starts)
        titles = {node for title in page.document.iter_elements("title") for node in title.children}
        self._head_end = max(
            (self._starts[n + 1] for n, node in enumerate(self._nodes[:1]) if node in titles),
            default=0,
        )
        self._attributes = [
            (element, name, collapse(element.attr(name) or ""))
            for element in page.document.iter_elements()
            for name in element.attrs
            if holds_value(name)
        ]

    def find(self, text: str) -> list[Span]:
        """The best kind of occurrence that the text has."""
        ranked = [(self._rank(start, end), start, end) for start, end in self._occurrences(text)]
        best = min((rank for rank, _, _ in ranked), default=None)
        if (best is None or best[0]) and (spans := self._in_attributes(text, whole=True)):
            return spans
        in_text = [self._span(start, end) for rank, start, end in ranked if rank == best]
        return in_text or self._in_attributes(text, whole=False)

    def _occurrences(self, text: str) -> Iterator[tuple[int, int]]:
        found = re.finditer(re.escape(_squeezed(text)), self._text) if text else ()
        return (match.span() for match in islice(found, _MOST_OCCURRENCES))

    def _rank(self, start: int, end: int) -> tuple[bool, bool, int]:
        """Lowest first: does it cut a word, is it in the head, and how many ends does it cut?"""
        (first, opening), (last, closing) = self._at(start), self._at(end - 1)
        neighbours = first.data[opening - 1 : opening] + last.data[closing + 1 : closing + 2]
        cuts = (start not in self._edges) + (end not in self._edges)
        return any(map(str.isalnum, neighbours)), start < self._head_end, cuts

    def _at(self, offset: int) -> tuple[Text, int]:
        index = bisect_right(self._starts, offset) - 1
        node, left = self._nodes[index], offset - self._starts[index]
        for word in re.finditer(r"\S+", node.data):
            if left < len(word[0]):
                return node, word.start() + left
            left -= len(word[0])
        return node, len(node.data) - 1

    def _span(self, start: int, end: int) -> Span:
        (first, opening), (last, closing) = self._at(start), self._at(end - 1)
        places = source_map(self._page)
        return Span(
            places.text_span(first, opening, opening + 1).start,
            places.text_span(last, closing, closing + 1).end,
        )

    def _in_attributes(self, text: str, *, whole: bool) -> list[Span]:
        places, spans = source_map(self._page), []
        for element, name, value in self._attributes:
            if text and value == text:
                spans.append(places.attribute_span(element, name))
            elif text and not whole and (at := (element.attr(name) or "").find(text)) >= 0:
                spans.append(places.attribute_span(element, name, at, at + len(text)))
        return sorted(spans)


def _holds(page: Page, span: Span, text: str) -> bool:
    source = page.source[span.start : span.end]
    wanted = _squeezed(comparable(text))
    return any(wanted in _squeezed(unescape(each)) for each in (_TAG.sub("", source), source))


def locate(annotation: Annotation, page: Page) -> list[Mapping[str, list[Span | None]]]:
    """A place for each value: its anchor, if the text is there. None if it is not in the page."""
    finder = cache(lambda: _Finder(page))  # Not needed while the anchors hold.
    find = cache(lambda text: finder().find(collapse(text)) or finder().find(comparable(text)))

    def candidates(text: str, anchor: Span | None) -> list[Span]:
        return [anchor] if anchor and _holds(page, anchor, text) else find(text)

    def texts(entry: Entry) -> Iterator[tuple[str, str]]:
        return ((name, text) for name, cell in entry.items() for text, _ in cell)

    entries = entries_of(annotation)
    uses = Counter(value for entry in entries for value in texts(entry))
    turns: Counter[tuple[str, str]] = Counter()
    places: list[Mapping[str, list[Span | None]]] = []
    centre = 0
    for entry in entries:
        sure = [
            spans[0].start
            for name, cell in entry.items()
            for text, anchor in cell
            if len(spans := candidates(text, anchor)) == 1 and uses[name, text] == 1
        ]
        centre = sorted(sure)[len(sure) // 2] if sure else centre
        placed: dict[str, list[Span | None]] = {name: [] for name in entry}
        for name, cell in entry.items():
            for text, anchor in cell:
                spans = candidates(text, anchor)
                if len(spans) == uses[name, text]:  # As often in the page as in the records.
                    spans = [spans[turns[name, text]]]
                turns[name, text] += 1
                distances = {span: abs(span.start - centre) for span in spans}
                placed[name].append(min(spans, key=distances.__getitem__, default=None))
        places.append(placed)
    return places
