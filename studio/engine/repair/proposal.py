"""A repair from end to end: which pages changed, where the fields went, and what would come out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from studio.engine.drift import compare
from studio.engine.errors import LearningError
from studio.engine.evidence import Offer, Placer, Site, Slot, distinct, still_expecting
from studio.engine.extract import Extractor, Profile
from studio.engine.features import Fingerprint, choose_pages, evenly
from studio.engine.induce import frame, learn_nested, teach
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import Page
from studio.engine.papers import Options
from studio.engine.records import Extraction, Status
from studio.engine.repair.emptying import leave_empty
from studio.engine.repair.former import Former, offers_for
from studio.engine.repair.report import Outcome, Placement, placement
from studio.engine.rules import Captured, Group, NestedTemplate, Route, Template, generated_names

# Every node of these pages is held in memory and weighed, and more of them change little.
_OLD_PAGES, _NEW_PAGES = 10, 20

_NOT_PLACED = (
    "The fields could not be placed on the changed pages. If those are error pages, or another "
    "kind of page, there is nothing to repair. Otherwise learn and label them afresh."
)

Extracted = list[tuple[Page, Extraction]]


@dataclass(frozen=True)
class Proposal:
    extractor: Extractor
    """For the new design alone, with a baseline from the changed pages."""
    placements: tuple[Placement, ...]
    changed: tuple[Page, ...]
    """Those of the new pages that show the new design."""
    with_older: Extractor
    """For the older designs too, with a baseline from the old and the changed pages."""
    confused: int
    """On how many of those pages that one gives other records than their own design does."""


def repair(
    extractor: Extractor,
    old_pages: Iterable[Page],
    new_pages: Iterable[Page],
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> Proposal:
    """`old_pages` are some that the extractor reads rightly. `new_pages` may mix both designs.

    `progress` is told the share that is done and the current step. It may raise to cancel.
    """
    template = extractor.template
    if not (isinstance(template, NestedTemplate) and extractor.is_labelled):
        raise LearningError("Only a labelled extractor of the nested learner can be repaired.")
    deadline = Deadline(LEARNING_TIME, "Repair")
    progress(0.0, "Reading the pages")
    # A field that an earlier repair lost is doubted on every page, which is no sign of a change.
    reader = replace(extractor, labels={n: some for n, some in extractor.labels.items() if some})
    good = _good(reader, old_pages)
    changed = _changed(reader, good, new_pages)
    pages = [page for page, _ in changed]

    progress(0.2, "Reading the old design")
    old = Site(evenly([page for page, _ in good], _OLD_PAGES), deadline)
    progress(0.35, "Learning the new design")
    shown = evenly(choose_pages(pages, (), deadline), _NEW_PAGES)
    new, fresh = Site(shown, deadline), _learnt(shown, deadline)
    progress(0.55, "Looking for the fields")
    before, broken = ([extraction for _, extraction in some] for some in (good, changed))
    routes = {g: route for g, route in template.routes.items() if g.name in extractor.fields_of}
    wanted = _wanted(extractor, routes, old, new, before)
    placer, slots = Placer(new, wanted), distinct([*_groups(fresh, shown), *new.slots])
    choices = placer.chosen(offers_for(wanted, slots))
    offers: dict[str, list[tuple[Former, Offer]]] = {
        field: [] for field in extractor.columns if field in extractor.labels
    }
    for name, choice in choices.items():
        offers[wanted[name].field.name] += [(wanted[name], choice.offer)] if choice.offer else []
    placed = {name.partition(" ")[0] for name, choice in choices.items() if choice.offer}
    rows = [row for each in before for row in each.rows]
    gone = {field for field, some in offers.items() if not some and all(field in r for r in rows)}
    # Pages may lack an optional field by chance, so its route is kept if it now finds nothing.
    dormant = {
        group: route
        for group, route in routes.items()
        if group.name not in placed
        and gone.isdisjoint(extractor.fields_of[group.name])
        and len(old.follow(route).counts) < len(old.pages)
        and not new.follow(route).places
    }
    progress(0.75, "Labelling the new template")
    blank = Extractor(fresh, extractor.fields, locale=extractor.locale, address=extractor.address)
    evidence = placer.evidence(choices, is_list=any(len(each.rows) > 1 for each in before))
    # What only the page's data gave is looked for anew, first where a reader sees it.
    evidence = (replace(e, right=tuple(p for p in e.right if not p.node.datum)) for e in evidence)
    taught = teach(blank, (each for each in evidence if each.texts), shown)
    taught = still_expecting(taught, extractor)
    repaired = _completed(taught, extractor, dormant).with_baseline(pages)

    progress(0.9, "Trying it")
    after = [repaired.extract(page) for page in pages]
    placements = tuple(
        placement(
            field,
            some,
            is_labelled=bool(repaired.labels[field]),
            before=before,
            broken=broken,
            after=after,
        )
        for field, some in offers.items()
    )
    if _is_hopeless(placements):
        raise LearningError(_NOT_PLACED)
    both = replace(repaired, layouts=(extractor.layout, *extractor.layouts))
    lost = [each.field for each in placements if each.outcome is Outcome.LOST]
    both = leave_empty(both, lost, pages, doubted=True)
    both = both.with_baseline([*(page for page, _ in good), *pages])
    expected = [*good, *zip(pages, after, strict=True)]
    confused = sum(both.extract(page).records != alone.records for page, alone in expected)
    return Proposal(repaired, placements, tuple(pages), both, confused)


def _learnt(pages: Sequence[Page], deadline: Deadline) -> Template:
    """The new design's template, whose groups can be labelled when the repair is corrected."""
    template = frame(pages)
    with suppress(LearningError):  # Too little varies. The fields may still have a place.
        template = learn_nested(pages, Options(), deadline)
    return template.but(fingerprint=Fingerprint.of(pages))


def _groups(template: Template, pages: Sequence[Page]) -> Iterator[Slot]:
    found: dict[str, list[Captured]] = {}
    for value in (value for page in pages for value in template.full_matcher(page).captured):
        found.setdefault(value.group, []).append(value)
    return map(Slot.of, found.values())


def _wanted(
    extractor: Extractor,
    routes: Mapping[Group, Route],
    old: Site,
    new: Site,
    before: Sequence[Extraction],
) -> dict[str, Former]:
    """Each group that has values in the old pages, by its name and its field's."""
    many = {n for each in before for row in each.rows for n, cell in row.items() if cell[1:]}
    fellows: list[Former] = []
    every = {
        f"{group.name} {field.name}": Former(
            field, route, old, new, fellows, many=field.name in many
        )
        for group, route in routes.items()
        for field in extractor.fields
        if field.name in extractor.fields_of[group.name]
    }
    fellows += (each for each in every.values() if each.was.places)
    return {name: each for name, each in every.items() if each in fellows}


def _completed(new: Extractor, old: Extractor, dormant: Mapping[Group, Route]) -> Extractor:
    """With the `dormant` routes. A field that is left with no group is doubted on every page."""
    template = new.template
    if not (new.is_labelled and isinstance(template, NestedTemplate)):
        raise LearningError(_NOT_PLACED)
    routes = dict(template.routes)
    labels = {field: new.labels.get(field, ()) for field in old.labels}
    fresh = (name for name in generated_names() if name not in template.group_names)
    for (group, route), name in zip(dormant.items(), fresh, strict=False):
        routes[group.but(name=name, joins=True)] = route
        labels |= {field: (*labels[field], name) for field in old.fields_of[group.name]}
    return replace(new, template=template.with_routes(routes), labels=labels)


def _is_hopeless(placements: Sequence[Placement]) -> bool:
    """Any page, even an error page, has something that is faintly like one field or another."""
    found = [each for each in placements if each.outcome in (Outcome.KEPT, Outcome.MOVED)]
    return len(found) * 2 <= len(placements) and all(each.doubtful for each in found)


def _good(extractor: Extractor, pages: Iterable[Page]) -> Extracted:
    """The pages that show where the fields were: if any are matched, those.

    One that lacks a field which the baseline always had is a changed page, whatever its status.
    """
    tried = ((page, extractor.extract(page)) for page in pages)
    read = [(page, found) for page, found in tried if found.rows and not found.layout]
    if not read:
        raise LearningError(
            "Repair needs a page of the old design, to see what the fields were. "
            "The extractor finds no record on any of the old pages."
        )
    rates = extractor.baseline.fill_rates if extractor.baseline else {}
    always = {field for field in extractor.labels if rates.get(field) == 1}
    read = [each for each in read if all(always.issubset(row) for row in each[1].rows)] or read
    return [each for each in read if each[1].status is Status.MATCHED] or read


def _changed(extractor: Extractor, good: Extracted, pages: Iterable[Page]) -> Extracted:
    """The pages that a finding names or that are not matched. If there are none, all."""
    read = [(page, extractor.extract(page)) for page in pages]
    baseline = extractor.baseline or _profile(extractor, good).baseline()
    findings = compare(baseline, _profile(extractor, read)).findings
    named = {int(page) for finding in findings for page in finding.pages}
    named |= {n for n, (_, extraction) in enumerate(read) if extraction.status != Status.MATCHED}
    return [read[number] for number in sorted(named)] or read


def _profile(extractor: Extractor, read: Sequence[tuple[Page, Extraction]]) -> Profile:
    profile = extractor.profile()
    for number, (_, extraction) in enumerate(read):
        profile.add(str(number), extraction)
    return profile
