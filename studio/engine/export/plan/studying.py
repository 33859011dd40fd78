"""What the extractor does on the example pages: which nodes each rule reads, and in which rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from studio.engine.errors import StudioError
from studio.engine.evidence import learn
from studio.engine.export.plan.narrowing import levels
from studio.engine.export.writing import Example
from studio.engine.extract import Extractor
from studio.engine.page import Node, NodePlace, Page
from studio.engine.records import Annotation, Record, Status
from studio.engine.rules import NestedTemplate, Path, Route

# The papers' templates have no paths. Paths for their values are learnt from this many pages.
_PAGES_RELEARNT = 10


class Sighting(NamedTuple):
    """A value that a rule reads, whether or not the vote takes it."""

    group: str
    text: str
    node: Node
    attribute: str
    """The one that it was read from. Lazy images differ in it."""
    unit: Node | None
    """The node that repeats above it, if it stands in a list's record."""


@dataclass(frozen=True, eq=False)
class Sample:
    number: int
    """Among the examples."""
    page: Page
    sightings: list[Sighting]
    records: list[Record]
    """Before the fields' clean-up."""
    units: list[list[Node]]
    """For each record of a list, the nodes that it consists of."""

    def texts(self, groups: Collection[str]) -> list[str]:
        return [value.text for value in self.sightings if value.group in groups]


class Design:
    """One layout of an extractor, on the example pages that it reads."""

    def __init__(self, extractor: Extractor, pages: dict[int, Page]) -> None:
        assert isinstance(extractor.template, NestedTemplate)
        self.extractor, self._template = extractor, extractor.template
        repetitions = extractor.template.repetitions(extractor.fields_of)
        rows = (each.heights for each in repetitions if each.name == extractor.effective_row)
        self.heights = next(rows, {})
        """For each group whose values stand in the rows: how many steps below the unit."""
        self.samples = [self._sample(number, page) for number, page in pages.items()]
        self.sightings = [value for each in self.samples for value in each.sightings]
        self._inside: dict[Node | None, list[Sighting]] = {}
        for value in self.sightings:
            self._inside.setdefault(value.unit, []).append(value)
        inlaid = {value.group for value in self.sightings if _inlays_around(value.node)}
        self.inlaid_fields = {name for each in inlaid for name in extractor.fields_of.get(each, ())}
        """Those with values in a comment, a frame's `srcdoc` or a shadow root."""

    def route(self, group: str) -> Route:
        owner, _, second = group.partition(".")
        route = self._template.route(owner)
        return route.seconds[int(second) - 1][0] if second else route

    def _sample(self, number: int, page: Page) -> Sample:
        match = self.extractor.matcher(page)
        seen = {
            value: self._sighting(value.group, value.text, value.place)
            for value in sorted(match.captured, key=lambda value: value.trail)
            if isinstance(value.place, NodePlace)
        }
        rows, _ = self.extractor.cells(match)
        records = [{name: [v.text for v in cell] for name, cell in row.items()} for row in rows]
        units = []
        for row in rows:
            values = sorted((v for cell in row.values() for v in cell), key=lambda v: v.trail)
            units.append(list({unit: None for v in values if v in seen and (unit := seen[v].unit)}))
        return Sample(number, page, list(seen.values()), records, list(filter(None, units)))

    def _sighting(self, group: str, text: str, place: NodePlace) -> Sighting:
        node, unit = place.node, None
        if group in self.heights:
            path = self.route(group).path
            way, step = levels(node, path), path[-1 - self.heights[group]]
            on_path = (each for each, own in way if own is step)
            tagged = (each for each, _ in way if each.tag == step.tag)
            moved = (each for each in tagged if not step.mark or each.has_mark(step.mark))
            unit = next(on_path, None) or next(moved, None)
        attribute = place.lens.portion(node).attribute if place.lens.attribute else ""
        return Sighting(group, text, node, attribute, unit)

    def path_to(self, unit: Node, depth: int = 0) -> Path:
        """To a unit, and this many steps further towards its first value."""
        path = self.route(group := self._inside[unit][0].group).path
        return path[: len(path) - self.heights[group] + depth]

    def descend(self, unit: Node | None, depth: int) -> Node | None:
        """The element this far inside a unit that holds all of its values, if there is one."""
        if not (unit and depth):
            return unit
        start = len(unit.lineage()) + depth - 1
        nodes = {(*value.node.lineage()[start:-1], None)[0] for value in self._inside[unit]}
        return nodes.pop() if len(nodes) == 1 else None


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
        rows = ({name: row[name] for name in names if name in row} for row in extraction.rows)
        records = [{n: [v.raw or v.text for v in cell] for n, cell in r.items()} for r in rows]
        annotations.append((page, Annotation(page.name, records, names)))
    return learn([page for page, _ in examples], annotations=annotations)


def _inlays_around(node: Node) -> list[Node]:
    return [each for each in node.lineage() if each.inlay or each.tag == "#shadow"]


def top_of(node: Node) -> Node:
    """The page's root, or the inlaid markup, that a node stands in."""
    return [node.lineage()[0].parent or node, *_inlays_around(node)][-1]
