"""Labelling by pointing: a field's groups, from values in pages that are called right or wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from studio.engine.collector import collector_paused
from studio.engine.errors import LearningError
from studio.engine.extractor import Extractor
from studio.engine.fields import Field
from studio.engine.nested.correcting import Corrector, Verdict
from studio.engine.nested.lists import evenly
from studio.engine.nested.refining import graft
from studio.engine.nested.spots import PointedSample, Spot
from studio.engine.nested.template import NestedTemplate
from studio.engine.page import Page
from studio.engine.records import Span
from studio.engine.survey import group_values

# Pages that nobody pointed at show which rule holds. The user waits for each.
OPEN_PAGES = 8


class Pick(NamedTuple):
    page: Page
    span: Span
    is_right: bool


@collector_paused()
def point(
    extractor: Extractor, field: str, picks: Sequence[Pick], pages: Sequence[Page] = ()
) -> Extractor:
    """Honour the last of a field's `picks`, and the earlier ones still. A new field is added.

    `pages` are further pages of the template.
    """
    template = extractor.template
    if isinstance(template, NestedTemplate):
        template, groups = _correct(template, extractor, field, picks, pages)
    else:
        groups = _regroup(extractor, field, picks[-1])
    is_new = all(each.name != field for each in extractor.fields)
    labels = {**extractor.labels, field: groups}
    pointed = replace(
        extractor,
        template=template,
        fields=extractor.fields + (Field(field),) * is_new,
        labels={name: some for name, some in labels.items() if some},
        row=None,
    )
    is_row_kept = any(choice.name == extractor.row for choice in pointed.row_choices())
    return replace(pointed, row=extractor.row) if is_row_kept else pointed


def _correct(
    template: NestedTemplate,
    extractor: Extractor,
    field: str,
    picks: Sequence[Pick],
    pages: Sequence[Page],
) -> tuple[NestedTemplate, tuple[str, ...]]:
    known = {pick.page.sha256: pick.page for pick in picks}
    others = evenly([page for page in pages if page.sha256 not in known], OPEN_PAGES)
    sample = PointedSample([*known.values(), *others])
    roots = dict(zip(known, sample.roots, strict=False))
    verdicts: list[Verdict] = []
    for page, span, is_right in picks:
        spot = Spot.at(known[page.sha256], roots[page.sha256], span)
        # A later word on a place outdates an earlier one.
        verdicts = [
            old
            for old in verdicts
            if not (old.spot.touches(spot) if old.is_right and is_right else old.spot.is_same(spot))
        ] + [Verdict(spot, is_right)]
    sample.exclude_as_labels(spot.text for spot, _ in verdicts)
    routes = {group.name: route for group, route in template.routes.items()}
    own = {routes[name]: name for name in extractor.labels.get(field, ())}
    neighbours = [routes[g] for f, some in extractor.labels.items() if f != field for g in some]
    corrected = Corrector(sample, verdicts).correct(list(own), neighbours)
    names = {
        route: own.get(route) or next((n for n, r in routes.items() if r.is_like(route)), "")
        for route in corrected
    }
    fresh = [route for route, name in names.items() if not name]
    taken = {group for some in extractor.labels.values() for group in some}
    template, named = graft(template, {field: fresh}, sample, taken) if fresh else (template, {})
    return template, (*filter(None, names.values()), *named.get(field, ()))


def _regroup(extractor: Extractor, field: str, pick: Pick) -> tuple[str, ...]:
    """The papers' templates cannot be split, so a pick adds a whole group or takes one away."""
    spans = {
        value.group: span
        for value in group_values(extractor.template, pick.page)
        if (span := value.span).start < pick.span.end and pick.span.start < span.end
    }
    own = extractor.labels.get(field, ())
    if not pick.is_right:
        return tuple(group for group in own if group not in spans)
    exact = [group for group, span in spans.items() if span == pick.span]
    if not exact:
        raise LearningError(
            f"No group gives just that value, and a {extractor.template.learner} template's groups "
            "cannot be split. Pick a group's whole value, or learn again with nested."
        )
    return tuple(dict.fromkeys([*own, exact[0]]))
