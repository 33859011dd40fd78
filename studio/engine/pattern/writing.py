"""A pattern for the raw page, fitted to what an extractor gives on some pages.

It goes by where the values stand, so it is the same for every learner. A match is a record, and a
field is a look-ahead from the record's start, so that fields may come in any order or be missing:

    (?= <article\\b )
    (?= (?:.(?!</?article\\b))*? <h3\\b[^<>]*> (?P<title>.*?) </h3> |)
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from studio.engine.features import evenly
from studio.engine.page import NodePlace, Page, Span
from studio.engine.pattern.choosing import Choice, Chooser, captured
from studio.engine.pattern.guards import guards
from studio.engine.pattern.markup import Markup
from studio.engine.pattern.pieces import GAP, ON_THE_PAGE, VALUE, Guide
from studio.engine.pattern.readings import Sighting, holders
from studio.engine.pattern.records import Frame, Listing, frame_of, holding
from studio.engine.pattern.running import RawPattern, value
from studio.engine.pattern.ways import Scope
from studio.engine.records import Extraction, Value

Cells = dict[str, list[Sighting]]
Records = Sequence[tuple[Scope, Cells]]
Sample = tuple[Markup, list[Cells]]

# A way to a heading is tried from the top of the page for each record, so on this many at most.
_HEADED_RECORDS = 60
_IN_DATA = "is read from data in a script, which a pattern cannot take apart"
_UNSEEN = "has no value on these pages"
_NO_WAY = "is not written in the source in a way that a pattern can read"


def write_pattern(
    examples: Sequence[tuple[Page, Extraction]],
    hints: Mapping[str, str],
    is_list: bool,
    is_sketchy: bool,
) -> RawPattern:
    """`hints` has, for each field, markup with the names and captions that its rules go by."""
    samples = [_sample(page, extraction) for page, extraction in examples]
    values = {
        name: [each for _, found in examples for row in found.rows for each in row.get(name, ())]
        for name in hints
    }
    fields = [name for name in hints if any(c.get(name) for _, rows in samples for c in rows)]
    texts = {each.text for some in values.values() for each in some}

    @cache
    def is_template(text: str) -> bool:
        """Whether a text can be a landmark: it is no value, and not just one page's."""
        pages = sum(text in markup.source for markup, _ in samples)
        return value(text) not in texts and (pages > 1 or len(samples) == 1 or text[-1] == ":")

    names = _group_names(fields)
    writer = _ListWriter if is_list else _PageWriter
    guides = {name: Guide(hint, is_template, is_sketchy) for name, hint in hints.items()}
    lines = writer(samples, guides).lines(names)
    body = "".join(f"{line}\n" for line in lines)
    names = {field: name for field, name in names.items() if f"(?P<{name}>" in body}
    gaps = {name: _why_not(values[name]) for name in hints if name not in names}
    pattern = RawPattern(body, {name: field for field, name in names.items()}, gaps)
    repeats = any(
        len(set(cell)) < len(cell)
        for _, extraction in examples
        for record in extraction.records
        for cell in record.values()
    )
    if not repeats and any(body.count(f"(?P<{name}>") > 1 or ")++" in body for name in names):
        doubled = (c for page, _ in examples for r in pattern.records(page) for c in r.values())
        return replace(pattern, distinct=any(len(set(cell)) < len(cell) for cell in doubled))
    return pattern


def _why_not(values: Sequence[Value]) -> str:
    if any(isinstance(each.place, NodePlace) and each.place.node.datum for each in values):
        return _IN_DATA
    return _NO_WAY if values else _UNSEEN


def _group_names(fields: Sequence[str]) -> dict[str, str]:
    """A group's name is an identifier, and a field's need not be."""
    names: dict[str, str] = {}
    for field in fields:
        name = "".join(c if f"_{c}".isidentifier() else "_" for c in field)
        name = name if name.isidentifier() else f"_{name}"
        while name != field and name in (*fields, *names.values()):
            name += "_"
        names[field] = name
    return names


def _sample(page: Page, extraction: Extraction) -> Sample:
    markup = page.view(Markup, lambda: Markup(page.source))
    rows = [
        {name: [_sighting(markup, each) for each in cell] for name, cell in row.items()}
        for row in extraction.rows
    ]
    return markup, [
        {name: cell for name, cell in row.items() if holders(markup, cell[0])} for row in rows
    ]


def _sighting(markup: Markup, found: Value) -> Sighting:
    """Where the value stands, or else the same text in a place that a pattern can read."""
    place, span, element = found.place, found.span, ""
    is_data = isinstance(place, NodePlace) and place.node.datum
    if isinstance(place, NodePlace) and not is_data and place.node.element is not None:
        element = place.node.tag
    spelling = "".join(map(_as_in_source, found.text)) if is_data or found.raw else ""
    if is_data:
        shown = re.finditer(rf"""[>"]\s*({spelling})\s*[<"]""", markup.source)
        places = (Sighting(found.text, Span(*each.span(1)), found.group, "") for each in shown)
        span = next((each.span for each in places if holders(markup, each)), span)
    elif found.raw and (kept := re.compile(spelling).search(markup.source, *span)):
        span = Span(*kept.span())
    return Sighting(found.text, span, found.group, element)


def _as_in_source(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    spelling = r"\s++" if character == " " else re.escape(character)
    return rf"(?:&#?\w+;|{spelling})"


class _PageWriter:
    def __init__(self, samples: Sequence[Sample], guides: Mapping[str, Guide]) -> None:
        self._samples, self._guides = samples, guides

    def lines(self, names: Mapping[str, str]) -> Iterator[str]:
        chosen = {field: self._on_pages(field) for field in names}
        pages = [(Scope(m, 0, len(m.source), ()), rows) for m, rows in self._samples]
        records = [(scope, rows[0]) for scope, rows in pages if rows]
        strays = [scope for scope, rows in pages if not rows and _gives(chosen, scope)]
        yield r"\A  # The page is one record."
        yield from self._guards(records, strays, ON_THE_PAGE)
        for field, name in names.items():
            yield from _look_aheads(field, name, chosen[field])

    def _on_pages(self, field: str) -> list[Choice]:
        scopes = [
            Scope(markup, 0, len(markup.source), rows[0].get(field, ()))
            for markup, rows in self._samples
            if rows
        ]
        return Chooser(self._guides[field]).lanes(scopes)

    def _guards(self, records: Records, strays: Sequence[Scope], gap: str) -> list[str]:
        if not (records and strays):
            return []
        hint = "".join(each.hint for each in self._guides.values())
        guide = next(iter(self._guides.values()))._replace(hint=hint)
        scopes = [scope._replace(cell=[cell[0] for cell in row.values()]) for scope, row in records]
        return [each.replace(GAP, gap) for each in guards(scopes, strays, guide, gap)]


class _ListWriter(_PageWriter):
    def lines(self, names: Mapping[str, str]) -> Iterator[str]:
        shared = {field for field in names if _is_shared(field, self._samples)}
        inner = [field for field in names if field not in shared]
        listings = [
            Listing(markup, [_extent(row, inner) for row in rows if row.keys() & inner])
            for markup, rows in self._samples
        ]
        frame = frame_of(listings, "".join(self._guides[field].hint for field in inner))
        if frame is None:
            yield "(?!)"
            return
        gap = f"(?:.(?!{frame.stop}))*?"
        records, strays = self._scopes(frame, listings, inner)
        chosen = {field: self._in_records(field, records, gap) for field in inner}
        tests = self._guards(records, [s for s in strays if shared or _gives(chosen, s)], gap)
        yield f"(?= {frame.start} )  # A record starts here."
        yield from tests
        for field, name in names.items():
            yield from _look_aheads(field, name, chosen.get(field) or self._outside(field, records))

    def _scopes(
        self, frame: Frame, listings: Sequence[Listing], inner: Sequence[str]
    ) -> tuple[list[tuple[Scope, Cells]], list[Scope]]:
        """The records, and the other places at which the frame starts."""
        records, strays = [], []
        for (markup, rows), listing in zip(self._samples, listings, strict=True):
            spans, rows = frame.spans(markup.source), [row for row in rows if row.keys() & inner]
            held = holding(spans, listing.records)
            for index, (start, end) in enumerate(spans):
                scope = Scope(markup, start, end, ())
                if index in held:
                    records.append((scope, rows[held[index]]))
                elif not any(start <= each.start < end for each in listing.records):
                    strays.append(scope)
        return records, strays

    def _in_records(self, field: str, records: Records, gap: str) -> list[Choice]:
        scopes = [scope._replace(cell=row.get(field, ())) for scope, row in records]
        return Chooser(self._guides[field], gap).lanes(scopes)

    def _outside(self, field: str, records: Records) -> list[Choice]:
        """A field that records share is the page's, or that of the nearest heading above."""
        if all(row.get(field) == rows[0].get(field) for _, rows in self._samples for row in rows):
            return [
                choice._replace(ways=[rf"(?<= (?= {way} ) \A .*+ )" for way in choice.ways])
                for choice in self._on_pages(field)
            ]
        above = [Scope(scope.markup, 0, scope.start, row.get(field, ())) for scope, row in records]
        return Chooser(self._guides[field], looks_back=True).lanes(evenly(above, _HEADED_RECORDS))


def _is_shared(field: str, samples: Sequence[Sample]) -> bool:
    """Whether it is usual for a record to have the very value that another has."""
    places = Counter(
        (number, seen.span)
        for number, (_, rows) in enumerate(samples)
        for row in rows
        for seen in row.get(field, ())[:1]
    )
    return sum(count for count in places.values() if count > 1) * 3 > places.total()


def _extent(row: Cells, fields: Sequence[str]) -> Span:
    spans = [seen.span for field in fields for seen in row.get(field, ())]
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _gives(chosen: Mapping[str, Sequence[Choice]], scope: Scope) -> bool:
    ways = (way for choices in chosen.values() for choice in choices for way in choice.ways)
    return any(captured(way, scope.markup.source, scope.start) for way in ways)


def _look_aheads(field: str, name: str, choices: Sequence[Choice]) -> Iterator[str]:
    for ways, _ in choices:
        if ways:
            yield f"# {field}"
            yield "(?= " + "\n  | ".join(ways).replace(VALUE, f"(?P<{name}>") + " |)"
