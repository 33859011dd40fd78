"""What the extractor does on the example pages: which nodes each rule reads, and in which rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from studio.engine.errors import StudioError
from studio.engine.evidence import learn
from studio.engine.export.plan.narrowing import levels
from studio.engine.export.plan.picks import Rows
from studio.engine.export.writing import Example
from studio.engine.extract import Extractor
from studio.engine.page import Node, NodePlace, Page
from studio.engine.records import Annotation, Record, Status
from studio.engine.rules import NestedTemplate, Repetition, Route, Step

# The papers' templates have no paths. Paths for their values are learnt from this many pages.
_PAGES_RELEARNT = 10


class Sighting(NamedTuple):
    """A value that a rule reads, whether or not the vote takes it."""

    group: str
    text: str
    node: Node
    attribute: str
    """The one that it was read from. Lazy images differ in it."""


@dataclass(frozen=True, eq=False)
class Sample:
    number: int
    """Among the examples."""
    page: Page
    sightings: list[Sighting]
    records: list[Record]
    """Before the fields' clean-up."""
    units: list[list[Node]]
    """For each record of a list, the elements that it consists of."""

    def texts(self, groups: Collection[str]) -> list[str]:
        return [value.text for value in self.sightings if value.group in groups]


class Design:
    """One layout of an extractor, on the example pages that it reads."""

    def __init__(self, extractor: Extractor, pages: dict[int, Page]) -> None:
        assert isinstance(extractor.template, NestedTemplate)
        self.extractor, self._template = extractor, extractor.template
        repetitions = extractor.template.repetitions(extractor.fields_of)
        self.repetition: Repetition | None = next(
            (each for each in repetitions if each.name == extractor.effective_row), None
        )
        self.samples = [self._sample(number, page) for number, page in pages.items()]

    @cached_property
    def inlaid_fields(self) -> set[str]:
        """Those with values in a comment, a frame's `srcdoc` or a shadow root."""
        values = (value for each in self.samples for value in each.sightings)
        groups = {value.group for value in values if _is_inlaid(value.node)}
        return {name for group in groups for name in self.extractor.fields_of.get(group, ())}

    def route(self, group: str) -> Route:
        owner, _, second = group.partition(".")
        route = self._template.route(owner)
        return route.seconds[int(second) - 1][0] if second else route

    def is_inner(self, group: str) -> bool:
        """Whether its values stand in the rows."""
        return self.repetition is not None and group in self.repetition.heights

    def _sample(self, number: int, page: Page) -> Sample:
        match = self.extractor.matcher(page)
        sightings = {
            value: Sighting(value.group, value.text, value.place.node, _attribute(value.place))
            for value in sorted(match.captured, key=lambda value: value.trail)
            if isinstance(value.place, NodePlace)
        }
        rows, _ = self.extractor.cells(match)
        records = [{name: [v.text for v in cell] for name, cell in row.items()} for row in rows]
        units = []
        for row in rows if self.repetition else ():
            values = sorted((v for cell in row.values() for v in cell), key=lambda v: v.trail)
            own = (self.unit(sightings[v]) for v in values if self.is_inner(v.group))
            units.append(list({unit[0]: None for unit in own if unit}))
        return Sample(number, page, list(sightings.values()), records, units)

    def unit(self, value: Sighting) -> tuple[Node, tuple[Step, ...]] | None:
        """The node that repeats above a value, and the path to it."""
        assert self.repetition is not None
        path = self.route(value.group).path
        path, step = path, path[len(path) - self.repetition.heights[value.group] - 1]
        way = levels(value.node, path)
        on_path = (node for node, own in way if own is step)
        moved = (
            n for n, _ in way if n.tag == step.tag and (not step.mark or n.has_mark(step.mark))
        )
        node = next(on_path, None) or next(moved, None)
        return (node, path[: len(path) - self.repetition.heights[value.group]]) if node else None

    def path_to(self, unit: Node) -> tuple[Step, ...]:
        found = self.unit(self.inner_sightings[unit][0])
        return found[1] if found else ()

    @cached_property
    def inner_sightings(self) -> dict[Node, list[Sighting]]:
        """By unit."""
        found: dict[Node, list[Sighting]] = {}
        for sample in self.samples:
            for value in sample.sightings:
                if self.is_inner(value.group) and (unit := self.unit(value)):
                    found.setdefault(unit[0], []).append(value)
        return found

    def descend(self, unit: Node, depth: int) -> Node | None:
        """The element this far inside a unit that holds all of its values, if there is one."""
        start = len(unit.lineage()) + depth - 1
        lineages = [value.node.lineage() for value in self.inner_sightings[unit]]
        if depth and any(len(each) <= start + 1 for each in lineages):
            return None
        nodes = {each[start] for each in lineages} if depth else {unit}
        return nodes.pop() if len(nodes) == 1 else None

    def row_of(self, value: Sighting, rows: Rows | None) -> Node | None:
        unit = self.unit(value) if self.is_inner(value.group) else None
        return self.descend(unit[0], rows.depth) if unit and rows else None

    def row_nodes(self, sample: Sample, rows: Rows | None) -> list[Node]:
        found = (self.descend(units[0], rows.depth) for units in sample.units if units and rows)
        return [node for node in found if node]


def designs(extractor: Extractor, examples: Sequence[Example]) -> Iterator[Design]:
    """One for each of the extractor's layouts that reads some example."""
    for number, (template, labels, row) in enumerate((extractor.layout, *extractor.layouts)):
        own = replace(extractor, template=template, labels=labels, row=row, layouts=())
        read = {
            n: each
            for n, each in enumerate(examples)
            if each.extraction.layout == number and each.extraction.status is not Status.REJECTED
        }
        if not any(each.extraction.rows for each in read.values()):
            continue
        if not isinstance(template, NestedTemplate):
            try:
                own = _with_paths(own, list(read.values()))
            except StudioError:
                continue
        yield Design(own, {n: each.page for n, each in read.items()})


def _with_paths(extractor: Extractor, examples: Sequence[Example]) -> Extractor:
    """A `nested` extractor that gives the same values, taught by the given one."""
    names = tuple(name for name in extractor.columns if extractor.labels.get(name))
    annotations = []
    for page, extraction in examples[:_PAGES_RELEARNT]:
        records = [
            {
                name: [value.raw or value.text for value in row[name]]
                for name in names
                if name in row
            }
            for row in extraction.rows
        ]
        annotations.append((page, Annotation(page.name, records, names)))
    return learn([page for page, _ in examples], annotations=annotations)


def _attribute(place: NodePlace) -> str:
    return place.lens.portion(place.node).attribute if place.lens.attribute else ""


def _is_inlaid(node: Node) -> bool:
    return any(each.inlay or each.tag == "#shadow" for each in node.lineage())


def top_of(node: Node) -> Node:
    """The page's root, or the inlaid markup, that a node stands in."""
    lineage = node.lineage()
    tops = [each for each in lineage if each.inlay or each.tag == "#shadow"]
    return tops[-1] if tops else lineage[0].parent or node
