"""A pattern for the raw page, fitted to what an extractor gives on some pages.

It goes by where the values stand, so it is the same for every learner. A match is a record, and a
field is a look-ahead from the record's start, so that fields may come in any order or be missing:

    (?= <article\\b )
    (?= (?:.(?!</?article\\b))*? <h3\\b[^<>]*> (?P<title>.*?) </h3> |)
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from studio.engine.features import evenly
from studio.engine.page import Page
from studio.engine.pattern.choosing import Choice, Chooser
from studio.engine.pattern.guards import guards
from studio.engine.pattern.pieces import VALUE, Guide
from studio.engine.pattern.records import Frame, frame_of_lists, frame_of_pages
from studio.engine.pattern.running import RawPattern, captured, compiled, value
from studio.engine.pattern.samples import Sample, Scope, is_in_data, sample
from studio.engine.records import Extraction, Value

# A way to a heading is tried from the top of the page for each record, so on this many at most.
_HEADED_RECORDS = 60
_ONE_RECORD = r"\A  # The page is one record."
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
    samples = [sample(page, extraction) for page, extraction in examples]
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
    guides = {name: Guide(hint, is_template, is_sketchy) for name, hint in hints.items()}
    body = "".join(f"{line}\n" for line in _lines(samples, guides, names, is_list))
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
    if any(map(is_in_data, values)):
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


def _lines(
    samples: Sequence[Sample], guides: Mapping[str, Guide], names: Mapping[str, str], is_list: bool
) -> Iterator[str]:
    inner = [field for field in names if not (is_list and _is_shared(field, samples))]
    hint = "".join(guides[field].hint for field in inner)
    frame = frame_of_lists(samples, inner, hint) if is_list else frame_of_pages(samples)
    if not frame.start:
        yield "(?!)"
        return
    yield f"(?= {frame.start} )  # A record starts here." if is_list else _ONE_RECORD
    chosen = {field: _inside(frame, field, guides[field]) for field in inner}
    # A stray does no harm unless some field has a value in it, as one that records share has.
    ways = [compiled(way) for choices in chosen.values() for choice in choices for way in choice]
    strays = [
        each
        for each in frame.strays
        if len(inner) < len(names) or any(captured(w, each.markup.source, each.start) for w in ways)
    ]
    if strays:
        records = [own._replace(cell=[c[0] for c in row.values()]) for own, row in frame.records]
        yield from guards(records, strays, guides[inner[0]]._replace(hint=hint), frame.gap)
    for field, name in names.items():
        for choice in filter(
            None, chosen.get(field) or _outside(frame, field, guides[field], samples)
        ):
            yield f"# {field}"
            yield "(?= " + "\n  | ".join(choice).replace(VALUE, f"(?P<{name}>") + " |)"


def _inside(frame: Frame, field: str, guide: Guide) -> list[Choice]:
    scopes = [scope._replace(cell=row.get(field, ())) for scope, row in frame.records]
    return Chooser(guide, frame.gap).lanes(scopes)


def _outside(frame: Frame, field: str, guide: Guide, samples: Sequence[Sample]) -> list[Choice]:
    """A field that records share is the page's, or that of the nearest heading above."""
    if all(row.get(field) == rows[0].get(field) for _, rows in samples for row in rows):
        choices = _inside(frame_of_pages(samples), field, guide)
        return [tuple(rf"(?<= (?= {way} ) \A .*+ )" for way in choice) for choice in choices]
    above = [Scope(own.markup, 0, own.start, row.get(field, ())) for own, row in frame.records]
    return Chooser(guide, looks_back=True).lanes(evenly(above, _HEADED_RECORDS))


def _is_shared(field: str, samples: Sequence[Sample]) -> bool:
    """Whether it is usual for a record to have the very value that another has."""
    places = Counter(
        (number, seen.span)
        for number, (_, rows) in enumerate(samples)
        for row in rows
        for seen in row.get(field, ())[:1]
    )
    return sum(count for count in places.values() if count > 1) * 3 > places.total()
