"""The sources of evidence: annotations, picks, named groups, and an extractor's own labels."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.induce import Evidence
from studio.engine.page import NodePlace, Page, Span, comparable, place_at
from studio.engine.records import Annotation


def from_annotations(annotated: Iterable[tuple[Page, Annotation]]) -> list[Evidence]:
    return [
        Evidence(page, name, tuple(tuple(record.get(name, ())) for record in annotation.records))
        for page, annotation in annotated
        for name in annotation.fields
    ]


def from_picks(
    page: Page,
    field: str,
    right: Sequence[Span] = (),
    wrong: Sequence[Span] = (),
    *,
    is_whole: bool = False,
) -> Evidence:
    """Values that were pointed at. With `is_whole`, the page is one record and has no others."""
    taken, refused = ([_place(page, span) for span in spans] for spans in (right, wrong))
    cells = (tuple(place.text for place in taken),) if is_whole else None
    return Evidence(page, field, cells, tuple(taken), tuple(refused))


def _place(page: Page, span: Span) -> NodePlace:
    place = place_at(page, span)
    if place is None or not comparable(place.text):
        raise LearningError("There is no value at that place. Pick a text or an attribute.")
    return place


def from_groups(page: Page, field: str, groups: Sequence[str]) -> Evidence:
    """Groups that were given a field's name. `page` is any page of the template."""
    return Evidence(page, field, groups=tuple(groups), is_checked=False)


def from_labels(
    old: Extractor, fields: Collection[str], pages: Iterable[Page]
) -> Iterator[Evidence]:
    """What an extractor gives for these fields. It carries their labels to any other template."""
    old = replace(old, layouts=())
    for page in pages:
        rows, _ = old.cells(old.matcher(page))
        for name in fields if not old.template.fingerprint.objection(page) else ():
            cells = [row.get(name, []) for row in rows]
            if any(cells):
                texts = tuple(tuple(value.text for value in cell) for cell in cells)
                places = (v.place for cell in cells for v in cell if isinstance(v.place, NodePlace))
                yield Evidence(page, name, texts, tuple(places), is_checked=False)
