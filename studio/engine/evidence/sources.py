"""The sources of evidence: annotations, picks, named groups, and an extractor's own labels."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.induce import Evidence
from studio.engine.page import (
    VISIBLE,
    Lens,
    NodePlace,
    Page,
    Span,
    comparable,
    kind_of,
    place_at,
    whole,
)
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
    return _without_asides(place)


def _without_asides(place: NodePlace) -> NodePlace:
    """Who picks a text's paragraphs, but not the advert after them, wants none of its adverts."""
    node, text = place.node, place.lens.read(place.node)
    blocks = [child for child in node.children if child.text]
    if place.lens != VISIBLE or place.text == text or sum(b.tag == "p" for b in blocks) < 2:
        return place
    paragraphs = [n for n, block in enumerate(blocks) if block.tag == "p"]
    first, last = paragraphs[0], paragraphs[-1] + 1
    outer = [block.element for block in blocks[:first] + blocks[last:]]
    if None in outer or place.text != " ".join(block.text for block in blocks[first:last]):
        return place
    kinds = {kind_of(each) for each in outer if each is not None}
    is_named = all("." in kind for kind in kinds)
    return whole(place.page, node, Lens(without=tuple(sorted(kinds)))) if is_named else place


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
