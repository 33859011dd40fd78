"""The pages that rules are induced on. A page goes by the number that its nodes carry."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cache
from typing import Self

from studio.engine.features import as_caption, evenly
from studio.engine.induce.building import Plan, repeating
from studio.engine.induce.family import Family
from studio.engine.induce.occurrences import Finder, Occurrence
from studio.engine.page import ANY, Node, NodePlace, Page, root_of
from studio.engine.rules import (
    Captured,
    Path,
    Route,
    Step,
    anchored,
    lone_trunk,
    observed,
    repeats_of,
    walk,
)


class Sample:
    def __init__(
        self, pages: Sequence[Page], values: Iterable[str], *, is_one_record: bool
    ) -> None:
        """`values` are known to be data, so no rule may take them for captions."""
        self.is_one_record = is_one_record
        self.roots = [root_of(page) for page in pages]
        self.pages = {root.page: page for root, page in zip(self.roots, pages, strict=True)}
        self.finders = {number: Finder(page) for number, page in self.pages.items()}
        self._data = {name for name in map(as_caption, set(values)) if not name.endswith(":")}
        # Fields share most of their way from the root, so each step is tried on its nodes once.
        self._observed, self._anchored = cache(observed), cache(_anchored)
        self._families: dict[tuple[tuple[str, ...], tuple[Node, ...]], Family] = {}
        self._read: dict[tuple[Route, int], list[Captured]] = {}

    def only(self, pages: Collection[int]) -> Self:
        fewer = copy(self)
        fewer.roots = [root for root in self.roots if root.page in pages]
        return fewer

    def family(self, tags: tuple[str, ...]) -> Family:
        if (key := (tags, tuple(self.roots))) not in self._families:
            self._families[key] = Family(tags, self.roots, self._data)
        return self._families[key]

    def follow(self, steps: Path) -> list[Node]:
        """The nodes that the steps lead to."""
        nodes = self.roots
        for step in steps:
            _, nodes = self._observed(step, tuple(nodes))
        return nodes

    def route(self, planned: Plan, units: Iterable[Node] = (), *, anchors: bool = True) -> Route:
        """The plan with what the pages show about each step.

        `units` are nodes that other fields have shown to be one of several records or values.
        """
        lineages = [node.lineage() for node in evenly(planned.nodes, 200)]
        units = repeating(planned.nodes).union(units)
        path: Path = ()
        nodes = scopes = self.roots
        for level, step in enumerate(planned.steps):
            # Below a step that recurs, at whatever depth, levels count from the value.
            at = level - len(planned.steps) * any(each.recurs for each in path)
            step, nodes = self._observed(step, tuple(nodes))
            if step.recurs or any(lineage[at] in units for lineage in lineages):
                step = step.but(repeats="adjacent" if step.recurs else repeats_of(nodes))
            if anchors:
                step, nodes = self._anchored(step, tuple(nodes), tuple(scopes))
            path += (step,)
            scopes = nodes if step.repeats else scopes
        return Route(path, planned.reading)

    def tags_of(self, node: Node) -> tuple[str, ...]:
        """The path of a node's family. A key of data that no other page has is a wildcard."""
        lineage = node.lineage()
        if not any(each.datum for each in lineage):
            return tuple(each.tag for each in lineage)
        tags, others = [], [root for root in self.roots if root.page != node.page]
        for each, below in zip(lineage, [*lineage[1:], None], strict=True):
            tag = each.tag
            if below and tag[0] == "." and not any(other.named(tag) for other in others):
                is_id = any(key.named(below.tag) for other in others for key in other.children)
                tag = ANY if is_id else tag
            tags.append(tag)
            others = [child for other in others for child in other.named(tag)]
        return tuple(tags)

    def holders(self, place: NodePlace) -> list[Occurrence]:
        """The nodes from which the value at a place can be read."""
        found = self.finders[place.node.page].find(text := place.text)
        found = [each for each in found if place.touches(each.place(place.page, text))]
        return found or [Occurrence(place.node, place.lens, text == place.lens.read(place.node))]

    def read(self, route: Route) -> dict[int, list[Captured]]:
        """What the matcher gives for a route on each page."""
        route = Route(route.path, route.reading)
        unread = [root.page for root in self.roots if (route, root.page) not in self._read]
        trunk = lone_trunk(route)
        for page in unread:
            self._read[route, page] = walk(trunk, self.pages[page]).captured
        return {root.page: self._read[route, root.page] for root in self.roots}

    def texts(self, route: Route) -> dict[int, list[str]]:
        return {page: [value.text for value in found] for page, found in self.read(route).items()}

    def places(self, routes: Iterable[Route]) -> list[NodePlace]:
        values = (
            value for route in routes for found in self.read(route).values() for value in found
        )
        return [value.place for value in values if isinstance(value.place, NodePlace)]


def _anchored(step: Step, nodes: Sequence[Node], scopes: Sequence[Node]) -> tuple[Step, list[Node]]:
    return anchored(step, list(nodes), scopes)
