"""From the places of the groups to an extractor for the new design.

The placed columns stand in for annotations, so the new routes are induced as any others are.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.induce import Evidence, teach
from studio.engine.page import Page
from studio.engine.records import Extraction
from studio.engine.repair.design import Design
from studio.engine.repair.placing import Place
from studio.engine.rules import Group, NestedTemplate, Route, generated_names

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
    evidence = [each for page in design.pages for each in _evidence(page, places, before)]
    blank = Extractor(design.template, old.fields, locale=old.locale, address=old.address)
    new = teach(blank, evidence)
    template, labels = new.template, dict(new.labels)
    if not labels or not isinstance(template, NestedTemplate):
        raise LearningError(NOT_PLACED)
    routes = dict(template.routes)
    fresh = (name for name in generated_names() if name not in template.group_names)
    for (group, route), name in zip(dormant.items(), fresh, strict=False):
        routes[group.but(name=name, joins=True)] = route
        labels |= {field: (*labels.get(field, ()), name) for field in old.fields_of[group.name]}
    return replace(new, template=template.with_routes(routes), labels=labels)


def _evidence(page: Page, places: Places, before: Sequence[Extraction]) -> Iterator[Evidence]:
    """A field that had one value a record still has. Of the others, the records are not known."""
    is_list = any(len(each.rows) > 1 for each in before)
    for field, some in places.items():
        finds = [f for place in some for f in place.new.finds if f.place.page is page]
        texts = [find.text for find in {find.place.node: find for find in finds}.values()]
        is_single = all(len(row.get(field, ())) < 2 for each in before for row in each.rows)
        cells = tuple((text,) for text in texts) if is_list and is_single else (tuple(texts),)
        yield Evidence(page, field, cells, tuple(find.place for find in finds), is_checked=False)
