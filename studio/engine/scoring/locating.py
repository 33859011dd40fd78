"""Where an annotation's values stand in their page, when nobody has said.

A text may occur many times. An occurrence that fills its element or attribute beats one inside a
longer text, and what a reader sees beats the head and the data. Among equals, the values that occur
once fix where their record is, and the others are taken from nearest to it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import get_args

from studio.engine.induce import Finder, Occurrence, starts
from studio.engine.page import SEPARATORS, NodePlace, Page, Span, collapse, comparable, unescape
from studio.engine.records import Annotation
from studio.engine.rules import Source, source_of
from studio.engine.scoring.revising import Entry, entries_of

_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _spans(finder: Finder, page: Page, text: str) -> list[Span]:
    """Those of the best kind of occurrence that the text has."""

    def rank(found: Occurrence) -> tuple[bool, int, bool]:
        source = get_args(Source).index(source_of([node.tag for node in found.node.lineage()]))
        return not found.is_whole, source, bool(found.lens.attribute)

    found, value = finder.find(text), collapse(text).strip(SEPARATORS)
    best = min(map(rank, found), default=None)
    places = (
        NodePlace(page, each.node, each.lens, start, start + len(value))
        for each in found
        if rank(each) == best
        for start in starts(each.text, value)
    )
    return sorted({place.span() for place in places})


def _holds(page: Page, span: Span, text: str) -> bool:
    source = page.source[span.start : span.end]
    wanted = _squeezed(comparable(text))
    return any(wanted in _squeezed(unescape(each)) for each in (_TAG.sub("", source), source))


def locate(annotation: Annotation, page: Page) -> list[Mapping[str, list[Span | None]]]:
    """A place for each value: its anchor, if the text is there. None if it is not in the page."""
    finder = Finder(page)
    find = cache(lambda text: _spans(finder, page, text))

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
