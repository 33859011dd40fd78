"""What a person sees first of a template: its likely groups, as an expression or as a table."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import TypeVar

from studio.engine.errors import StudioError
from studio.engine.extract import Extractor
from studio.engine.features import evenly
from studio.engine.fields import Field
from studio.engine.page import Page
from studio.engine.rules import Line, lay_out
from studio.engine.survey.summaries import GroupSummary, survey

_PAGES_SURVEYED = 20

T = TypeVar("T")


def leads(extractor: Extractor) -> dict[str, str]:
    """For each twin, the first of its column that has the same fields. That one stands for it."""
    template, firsts = extractor.template, dict[Hashable, str]()
    fields_of = extractor.fields_of if extractor.is_labelled else {}
    return {
        name: firsts.setdefault((column, fields_of.get(name)), name)
        for name, column in template.twins.items()
    }


def excerpt(
    extractor: Extractor, groups: Sequence[GroupSummary], more: Collection[str] = ()
) -> list[Line]:
    """The expression with the likely groups, the labelled ones and `more`. All else is folded."""
    lead = leads(extractor)
    labelled = (name for some in extractor.labels.values() for name in some)
    likely = (group.name for group in groups if group.likely)
    opened = {lead.get(name, name) for name in (*likely, *labelled, *more)}
    captions = {group.name: group.caption for group in groups if group.name in opened}
    return lay_out(extractor.template.excerpt(captions, lead))


def with_likely_fields(
    extractor: Extractor, pages: Sequence[T], load: Callable[[T], Page]
) -> Extractor:
    """If it has no labels: with a field for each likely group, under its suggested name."""
    if extractor.is_labelled:
        return extractor
    sample = []
    for each in evenly(pages, _PAGES_SURVEYED):
        with suppress(StudioError):  # Such a page is rejected when its turn comes.
            if not extractor.template.fingerprint.objection(page := load(each)):
                sample.append(page)
    return with_suggested_names(extractor, survey(extractor.template, sample))


def with_suggested_names(extractor: Extractor, groups: Sequence[GroupSummary]) -> Extractor:
    labels: dict[str, tuple[str, ...]] = {}
    for group in (group for group in groups if group.likely):
        name = group.suggestion or group.kind
        names = (f"{name}_{number}" if number > 1 else name for number in count(1))
        labels[next(each for each in names if each not in labels)] = (*group.twins,) or (
            group.name,
        )
    template = extractor.template
    named = replace(extractor, fields=tuple(map(Field, labels)), labels=labels, row=None)
    rest = (name for some in labels.values() for name in some[1:] if not named.is_list)
    joining = (template.by_name[name].but(joins=True) for name in rest)
    return replace(named, template=template.with_groups(*joining)) if labels else extractor
