"""Labelling by pointing: a field's groups, from values in pages that are called right or wrong."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from studio.engine.collector import collector_paused
from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.features import evenly
from studio.engine.fields import Field
from studio.engine.induce import Corrector, PointedSample, Spot, Verdict
from studio.engine.page import Page, Span
from studio.engine.rules import NestedTemplate, describe_values, generated_names, group_values

# Pages that nobody pointed at show which rule holds. The user waits for each.
OPEN_PAGES = 6

# The kept trees grow as they are walked.
_one_at_a_time = threading.Lock()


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
        with _one_at_a_time:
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


@lru_cache(1)
def _sample(pages: tuple[Page, ...]) -> PointedSample:
    """The next pick is mostly in the same page, and finds its trees already walked."""
    return PointedSample(pages)


def _correct(
    template: NestedTemplate,
    extractor: Extractor,
    field: str,
    picks: Sequence[Pick],
    pages: Sequence[Page],
) -> tuple[NestedTemplate, tuple[str, ...]]:
    known = {pick.page.sha256: pick.page for pick in picks}
    others = evenly([page for page in pages if page.sha256 not in known], OPEN_PAGES)
    sample = _sample((*known.values(), *others)).afresh()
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
    corrector, groups = Corrector(sample, verdicts), []
    unused = (name for name in generated_names() if name not in routes)
    for route in corrector.correct(list(own), neighbours):
        values = corrector.given(route)
        twins = (
            name
            for name, other in routes.items()
            if other.may_stand_for(route) and corrector.given(other) == values
        )
        if not (name := own.get(route) or next(twins, "")):
            name, texts = next(unused), [(each.node.page, each.text) for each in values]
            group, constant = describe_values(name, texts, len(sample.roots))
            template = template.with_group(group, route._replace(constant=constant))
        groups.append(name)
    return template, tuple(groups)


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
