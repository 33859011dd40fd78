"""The one way from evidence to an extractor.

evidence ─► each field's groups ─► their second witnesses ─► the row ─► the fields' habits
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from studio.engine.errors import ExtractorError
from studio.engine.extract import Extractor
from studio.engine.features import evenly
from studio.engine.fields import Field
from studio.engine.induce.choosing import choose_groups
from studio.engine.induce.evidence import Evidence
from studio.engine.induce.grafting import Labels
from studio.engine.induce.habits import Matches, with_habits, with_row
from studio.engine.induce.routing import Router
from studio.engine.page import NodePlace, Page, comparable, root_of
from studio.engine.rules import NestedTemplate

OPEN_PAGES = 8
"""Pages without evidence show which rules hold. Someone may be waiting, and this many will do."""


def teach(
    extractor: Extractor, evidence: Iterable[Evidence], pages: Sequence[Page] = ()
) -> Extractor:
    """Label afresh each field that the evidence is about. Other fields keep their groups.

    Later evidence outdates earlier. New fields are added, and one that cannot be placed gets no
    group, and so a doubt. `pages` are further pages of the template, in any order.
    """
    evidence, sample = _on_one_set_of_pages(list(evidence), pages)
    by_field: dict[str, list[Evidence]] = {}
    for each in evidence:
        by_field[each.field] = [*_outdated_by(each, by_field.get(each.field, [])), each]
        if unknown := set(each.groups).difference(extractor.template.group_names):
            raise ExtractorError(f"The template has no group {min(unknown)!r}.")
    evidence = [each for some in by_field.values() for each in some]
    others = {name: some for name, some in extractor.labels.items() if name not in by_field}
    template = extractor.template
    if isinstance(template, NestedTemplate):
        template, labels = Router(template, by_field, sample).labelled(others)
    else:
        match = cache(template.full_matcher)
        labels = {
            name: tuple(choose_groups(template, some, match)) for name, some in by_field.items()
        }
    known = {field.name for field in extractor.fields}
    lost = {*others, *(each.field for each in evidence if each.texts and each.is_checked)}
    taught = replace(
        extractor,
        template=template,
        fields=(*extractor.fields, *(Field(name) for name in by_field if name not in known)),
        labels={name: some for name, some in {**others, **labels}.items() if some or name in lost},
        row=None,
    )
    if not taught.is_labelled:
        return taught
    if any(choice.name == extractor.row for choice in taught.row_choices()):
        taught = replace(taught, row=extractor.row)
    matches = {page: taught.matcher(page) for page in sample}
    taught = with_row(_joining(taught, by_field, matches, extractor.labels), evidence, matches)
    return _switched_as(with_habits(taught, evidence, matches), extractor)


def _on_one_set_of_pages(
    evidence: list[Evidence], pages: Sequence[Page]
) -> tuple[list[Evidence], list[Page]]:
    """One `Page` for each hash, in an order that does not depend on how they were given."""
    said = {each.page.sha256: each.page for each in reversed(evidence)}
    others = {page.sha256: page for page in pages if page.sha256 not in said}
    sample = [said[key] for key in sorted(said)]
    sample += [others[key] for key in evenly(sorted(others), OPEN_PAGES)]

    def moved(places: Sequence[NodePlace], page: Page) -> tuple[NodePlace, ...]:
        return tuple(p._replace(page=page, holder=root_of(page).twin(p.node)) for p in places)

    return [
        replace(each, page=page, right=moved(each.right, page), wrong=moved(each.wrong, page))
        for each in evidence
        for page in [said[each.page.sha256]]
    ], sample


def _outdated_by(new: Evidence, earlier: list[Evidence]) -> list[Evidence]:
    """What is left of a field's earlier evidence."""
    if new.cells is not None:
        return [each for each in earlier if each.page is not new.page]

    def amended(old: Evidence) -> Evidence:
        """A page's values that a pick contradicts are no longer all known."""
        known = set(map(comparable, old.texts))
        is_refuted = any((comparable(p.text) in known) == (p in new.wrong) for p in picked)
        right = (p for p in old.right if not any(map(p.touches, new.right)))
        return replace(
            old,
            cells=None if is_refuted else old.cells,
            right=tuple(p for p in right if not any(map(p.is_same, new.wrong))),
            wrong=tuple(p for p in old.wrong if not any(map(p.is_same, picked))),
        )

    picked = (*new.right, *new.wrong)
    return [amended(each) if each.page is new.page else each for each in earlier]


def _joining(
    extractor: Extractor, evidence: Mapping[str, list[Evidence]], matches: Matches, old: Labels
) -> Extractor:
    """Say of each further group of a field whether it adds to the others, or is a choice.

    Groups that were found for a field's values add up. Named ones do only as the parts of a list,
    such as its first item and the rest: some page has two values in one, and none has one in both.
    """
    changed = []
    for name, said in evidence.items():
        groups = extractor.labels.get(name, ())
        found = [
            [(v.group, v.text) for v in match.captured if v.group in groups]
            for match in matches.values()
        ]
        is_named = any(set(each.groups) >= set(groups) for each in said)
        is_list = any(len(some) > len({group for group, _ in some}) for some in found)
        is_copy = any(len(set(some)) > len({text for _, text in some}) for some in found)
        are_twins = set(groups) <= set(extractor.template.twins.get("".join(groups[:1]), ()))
        joins = not is_named or ((are_twins or (is_list and not is_copy)) and not extractor.is_list)
        added = [
            group for group in groups[1:] if not is_named or group not in old.get(name, ())[1:]
        ]
        changed += [extractor.template.by_name[group].but(joins=joins) for group in added]
    return replace(extractor, template=extractor.template.with_groups(*changed))


def _switched_as(new: Extractor, old: Extractor) -> Extractor:
    """A witness that was switched off stays off."""
    for name in new.labels:
        off = {each.place for each in old.witnesses(name) if each.standing.off}
        witnesses = new.witnesses(name)
        if not off.issuperset(each.place for each in witnesses):
            for each in (each for each in witnesses if each.place in off):
                new = new.switched(name, each.name, off=True)
    return new
