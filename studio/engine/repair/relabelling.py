"""From the places of the groups to an extractor for the new design.

The placed columns stand in for annotations, so the new routes are induced as any others are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.induce import refine
from studio.engine.page import Page
from studio.engine.records import Annotation, Extraction, Record
from studio.engine.repair.design import Design
from studio.engine.repair.placing import Place
from studio.engine.rules import Group, Route, generated_names

NOT_PLACED = (
    "The fields could not be placed on the changed pages. If those are error pages, or another "
    "kind of page, there is nothing to repair. Otherwise learn and label them afresh."
)

Places = Mapping[str, Sequence[Place]]
"""By field."""


def relabelled(
    old: Extractor,
    before: Sequence[Extraction],
    design: Design,
    places: Places,
    dormant: Mapping[Group, Route],
) -> Extractor:
    """`before` is what `old` gave on the old pages. `dormant` routes are kept as they are."""
    is_list = any(len(each.rows) > 1 for each in before)
    annotated = [(page, _annotation(places, n, is_list)) for n, page in enumerate(design.pages)]
    template, labels = refine(design.template, annotated, ())
    if not any(labels.values()):
        raise LearningError(NOT_PLACED)
    routes = dict(template.routes)
    fresh = (name for name in generated_names() if name not in template.group_names)
    for (group, route), name in zip(dormant.items(), fresh, strict=False):
        routes[group.but(name=name)] = route
        labels |= {field: (*labels.get(field, ()), name) for field in old.fields_of[group.name]}
    labels = {field: groups for field, groups in labels.items() if groups}
    new = Extractor(
        template.with_routes(routes), old.fields, labels, locale=old.locale, address=old.address
    )
    return replace(new, row=_likest_row(new, design.pages, before))


def _annotation(places: Places, page: int, is_list: bool) -> Annotation:
    """What the placed columns hold on a page. Which values share a record is settled later."""
    record: Record = {}
    for field, some in places.items():
        for place in some:
            given = record.setdefault(field, [])
            others = set(given)
            given += [f.text for f in place.new.finds if f.page == page and f.text not in others]
    return Annotation("", [record, {}] if is_list else [record], tuple(record))


def _likest_row(extractor: Extractor, pages: Sequence[Page], before: Sequence[Extraction]) -> str:
    """The row under which each field fills as many records as it did, with as many values."""
    matches = [(page, extractor.matcher(page)) for page in pages]

    def figures(extractions: Sequence[Extraction]) -> list[float]:
        rows = [row for each in extractions for row in each.rows]
        found = []
        for name in extractor.labels:
            sizes = [len(row[name]) for row in rows if name in row]
            found += [len(sizes) / (len(rows) or 1), log((sum(sizes) or 1) / (len(sizes) or 1))]
        return [*found, len(rows) > len(extractions)]

    wanted = figures(before)

    def distance(row: str) -> tuple[float, bool]:
        candidate = replace(extractor, row=row)
        given = figures([candidate.assemble(page, match) for page, match in matches])
        gaps = (abs(a - b) for a, b in zip(wanted, given, strict=True))
        return sum(gaps), row != extractor.effective_row

    return min((choice.name for choice in extractor.row_choices()), key=distance)
