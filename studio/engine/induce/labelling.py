"""Labelling from annotations: the groups, and the row, that best give the annotated records."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from studio.engine.collector import collector_paused
from studio.engine.errors import LearningError
from studio.engine.extract import Extractor
from studio.engine.fields import Field
from studio.engine.induce.refining import refine
from studio.engine.page import Page, comparable
from studio.engine.records import Annotation, Record
from studio.engine.rules import Match, NestedTemplate, Template

Annotated = Sequence[tuple[Page, Annotation]]
Values = set[tuple[int, str]]
"""Values with the numbers of their pages."""

# A field is taken for required once this many records all have it.
_RECORDS_TO_REQUIRE = 3


@collector_paused()
def label(
    extractor: Extractor, annotated: Iterable[tuple[Page, Annotation]], pages: Sequence[Page] = ()
) -> Extractor:
    """Label the annotated fields. Other fields keep their groups, and new fields are added.

    `pages` are further pages of the template. They show which choices hold beyond the annotations.
    """
    annotated = list(annotated)
    checked = dict.fromkeys(name for _, annotation in annotated for name in annotation.fields)
    template = extractor.template
    if isinstance(template, NestedTemplate):
        template, labels = refine(template, annotated, pages)
    else:
        labels = _best_groups(template, annotated, checked)
    if not any(labels.values()):
        raise LearningError(
            "No group gives any annotated value. Check that the annotations belong to these pages, "
            "and that their values are spelt as the pages show them."
        )
    known = {field.name for field in extractor.fields}
    added = [Field(name) for name in checked if name not in known]
    extractor = replace(
        extractor,
        template=template,
        fields=(*extractor.fields, *added),
        labels={**extractor.labels, **{name: found for name, found in labels.items() if found}},
        row=None,
    )
    all_pages = dict.fromkeys([*(page for page, _ in annotated), *pages])
    matches = {page: extractor.matcher(page) for page in all_pages}
    extractor = replace(extractor, row=_best_row(extractor, annotated, matches))
    sure = [page for page in pages if not matches[page].guessed]
    extracted = [r for page in sure for r in extractor.assemble(page, matches[page]).records]
    return _require(extractor, added, annotated, extracted)


def _best_groups(
    template: Template, annotated: Annotated, fields: Iterable[str]
) -> dict[str, tuple[str, ...]]:
    given: dict[str, Values] = {name: set() for name in template.group_names}
    for number, (page, _) in enumerate(annotated):
        for value in template.full_matcher(page).captured:
            given[value.group].add((number, comparable(value.text)))
    labels = {}
    for name in fields:
        numbers = {n for n, (_, annotation) in enumerate(annotated) if name in annotation.fields}
        wanted = {
            (number, comparable(text))
            for number in numbers
            for record in annotated[number][1].records
            for text in record.get(name, ())
        }
        useful = {
            group: {value for value in values if value[0] in numbers}
            for group, values in given.items()
            if not wanted.isdisjoint(values)
        }
        labels[name] = _cover(wanted, useful)
    return labels


def _cover(wanted: Values, given: dict[str, Values]) -> tuple[str, ...]:
    """Add groups one by one while that raises F1."""

    def f1(found: Values) -> float:
        return 2 * len(found & wanted) / (len(found) + len(wanted))

    chosen: list[str] = []
    found: Values = set()
    while given:
        best = max(given, key=lambda group: f1(found | given[group]))
        if f1(found | given[best]) <= f1(found):
            break
        chosen.append(best)
        found |= given[best]
    return tuple(group for group in given if group in chosen)


def _best_row(extractor: Extractor, annotated: Annotated, matches: Mapping[Page, Match]) -> str:
    def fit(row: str) -> tuple[float, int, bool]:
        candidate = replace(extractor, row=row)
        hits = total = miscount = 0
        for page, annotation in annotated:
            found = _pairs(candidate.assemble(page, matches[page]).records, annotation.fields)
            wanted = _pairs(annotation.records, annotation.fields)
            hits += (found & wanted).total()
            total += found.total() + wanted.total()
            miscount += abs(found.total() - wanted.total())
        return hits / (total or 1), -miscount, row == extractor.effective_row

    return max((choice.name for choice in extractor.row_choices()), key=fit)


def _pairs(records: list[Record], fields: Sequence[str]) -> Counter[object]:
    return Counter(
        tuple(frozenset(map(comparable, record.get(name, ()))) for name in fields)
        for record in records
    )


def _require(
    extractor: Extractor, added: list[Field], annotated: Annotated, extracted: list[Record]
) -> Extractor:
    """Make the new fields that no record lacks required, so that losing one is never silent."""
    records = [record for _, annotation in annotated for record in annotation.records]
    usual = {field.name for field in added if all(field.name in record for record in records)}
    # A record that has few of those is from a stray page.
    extracted = [each for each in extracted if len(usual & each.keys()) * 2 >= len(usual)]
    if max(len(records), len(extracted)) < _RECORDS_TO_REQUIRE:
        return extractor
    fields = tuple(
        replace(field, required=all(field.name in record for record in records + extracted))
        if field in added
        else field
        for field in extractor.fields
    )
    return replace(extractor, fields=fields)
