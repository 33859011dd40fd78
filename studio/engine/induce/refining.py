"""Giving a template the groups that annotations ask for. Its own groups keep their names."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from studio.engine.features import evenly
from studio.engine.induce.building import Builder, repeating
from studio.engine.induce.induction import Candidate, read
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts
from studio.engine.induce.slips import without_slips
from studio.engine.induce.window import cover
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import Page
from studio.engine.records import Annotation
from studio.engine.rules import NestedTemplate, Route, describe_values, generated_names

Labels = dict[str, tuple[str, ...]]

# Pages without annotations only break ties, and this many are enough for that.
_OPEN_PAGES = 15
_USUAL = 0.6


def refine(
    template: NestedTemplate, annotated: Sequence[tuple[Page, Annotation]], pages: Sequence[Page]
) -> tuple[NestedTemplate, Labels]:
    known = {page.sha256: page for page, _ in annotated}
    others = [page for page in pages if page.sha256 not in known]
    numbers = {sha256: number for number, sha256 in enumerate(known)}
    values: dict[str, Texts] = {}
    for page, annotation in annotated:
        for name in annotation.fields:
            texts = [text for record in annotation.records for text in record.get(name, ())]
            values[name] = {**values.get(name, {}), numbers[page.sha256]: texts}
    data = (text for by_page in values.values() for texts in by_page.values() for text in texts)
    is_one_record = all(len(annotation.records) <= 1 for _, annotation in annotated)
    sample = Sample(
        [*known.values(), *evenly(others, _OPEN_PAGES)], data, is_one_record=is_one_record
    )
    builder, deadline = Builder(sample.roots), Deadline(LEARNING_TIME, "Labelling")
    chosen = {name: cover(sample, builder, texts, deadline) for name, texts in values.items()}
    for name, typed in values.items():
        if (mended := without_slips(sample, typed, chosen[name])) != typed:
            values[name], chosen[name] = mended, cover(sample, builder, mended, deadline)
    usual = [some[0] for name, some in chosen.items() if some and all(values[name].values())]
    if strays := _strays(usual, range(len(known), len(sample.pages))):
        sample = sample.without(strays)
        builder = Builder(sample.roots)
        chosen = {name: cover(sample, builder, texts, deadline) for name, texts in values.items()}
    units = {node for some in chosen.values() for c in some for node in repeating(c.plan.nodes)}

    def route(candidate: Candidate, annotated_pages: Collection[int]) -> Route:
        path = builder.path(candidate.plan, units)
        is_single = not any(step.repeats for step in path)
        is_reached = is_single and all(candidate.texts[page] for page in annotated_pages)
        if not (candidate.anchors or is_reached):  # They must add no value that annotations deny.
            texts = read(sample, Route(path, candidate.plan.reading))
            if any(sorted(texts[p]) != sorted(candidate.texts[p]) for p in annotated_pages):
                path = builder.path(candidate.plan, units, anchors=False)
        backups = tuple(
            Route(builder.path(each.plan, (), anchors=False), each.plan.reading)
            for each in candidate.backups
            if is_single
        )
        return Route(path, candidate.plan.reading, backups=backups)

    routes = {name: [route(each, values[name]) for each in some] for name, some in chosen.items()}
    return graft(template, routes, sample)


def _strays(usual: Sequence[Candidate], open_pages: range) -> set[int]:
    """The pages on which most of the usual fields are missing, or lack their usual marks.

    An error page in the site's frame is one. Rules must not be loosened to find values in it.
    """
    found = Counter[int]()
    for candidate in usual:
        marks: dict[int, set[tuple[int, str]]] = {}
        for node in candidate.plan.nodes:
            own = {(n, mark) for n, each in enumerate(node.lineage()) for mark in each.marks}
            marks.setdefault(node.page, set()).update(own)
        counts = Counter(mark for own in marks.values() for mark in own)
        common = {mark for mark, count in counts.items() if count > max(1, _USUAL * len(marks))}
        found.update(page for page, own in marks.items() if own >= common)
    strays = {page for page in open_pages if found[page] * 2 < len(usual)}
    return strays if len(strays) * 2 < open_pages.stop else set()


def graft(
    template: NestedTemplate, wanted: Mapping[str, Sequence[Route]], sample: Sample
) -> tuple[NestedTemplate, Labels]:
    """Add routes as groups. One that gives just what a group gives takes that group's place."""
    entries = {group.name: (group, route) for group, route in template.routes.items()}
    fresh = (name for name in generated_names() if name not in entries)
    names: dict[Route, str] = {}
    for route in dict.fromkeys(route for routes in wanted.values() for route in routes):
        texts = read(sample, route)
        twins = (
            name
            for name, (_, other) in entries.items()
            if name not in names.values()
            and other.reading.attribute == route.reading.attribute
            and [step.tag for step in other.path] == [step.tag for step in route.path]
            and read(sample, other) == texts
        )
        name = names[route] = next(twins, None) or next(fresh)
        values = [(page, text) for page, some in texts.items() for text in some]
        group, constant = describe_values(name, values, len(sample.roots))
        entries[name] = (group, route._replace(constant=constant))
    labels = {name: tuple(names[route] for route in routes) for name, routes in wanted.items()}
    return template.with_routes(dict(entries.values())).knowing_lists(sample.roots), labels
