"""Some pages of one design, and the slots in which they have values."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from studio.engine.errors import LearningError
from studio.engine.features import Fingerprint, OldTraits, gist
from studio.engine.induce import frame, learn_nested
from studio.engine.limits import Deadline
from studio.engine.page import Node, NodePlace, Page, Reading, root_of
from studio.engine.papers import Options
from studio.engine.rules import Captured, Route, lone_trunk, walk


class Slot:
    """Values that play one part in the pages, such as all prices, or all links of a menu."""

    def __init__(self, places: Iterable[NodePlace]) -> None:
        self.places = tuple(places)
        self.traits = OldTraits(self.places)

    @cached_property
    def values(self) -> frozenset[tuple[int, str]]:
        """Each value's page and gist."""
        return frozenset((place.node.page, gist(place.text)) for place in self.places)

    @cached_property
    def is_constant(self) -> bool:
        return len({text for _, text in self.values}) == 1 < len(self.values)

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(node.tag for node in self.places[0].node.lineage())

    def overlap(self, other: "Slot") -> float:
        """The share of the smaller one's values that are the other's too."""
        return len(self.values & other.values) / min(len(self.values), len(other.values))


class Design:
    def __init__(self, pages: Sequence[Page], deadline: Deadline) -> None:
        self.pages = {root_of(page).page: page for page in pages}
        template = frame(pages)
        with suppress(LearningError):  # Too little varies. The old routes may still find a place.
            template = learn_nested(pages, Options(), deadline)
        self.template = template.but(fingerprint=Fingerprint.of(pages))
        groups: dict[str, list[Captured]] = {}
        for value in (value for page in pages for value in template.full_matcher(page).captured):
            groups.setdefault(value.group, []).append(value)
        self.slots = distinct(map(_slot, groups.values()))

    def follow(self, route: Route) -> Slot:
        trunk = lone_trunk(route)
        return _slot(v for page in self.pages.values() for v in walk(trunk, page).captured)

    def read(self, nodes: Iterable[Node], reading: Reading) -> Slot:
        return Slot(
            NodePlace(self.pages[node.page], node, reading.lens, start, start + len(text))
            for node in dict.fromkeys(nodes)
            for text, start in reading.parts(node)
        )

    def family(self, tags: Sequence[str]) -> list[Node]:
        """All nodes at a path of tags."""
        nodes = [root_of(page) for page in self.pages.values()]
        for tag in tags:
            nodes = [child for node in nodes for child in node.named(tag)]
        return nodes


def _slot(values: Iterable[Captured]) -> Slot:
    return Slot(value.place for value in values if isinstance(value.place, NodePlace))


def distinct(slots: Iterable[Slot]) -> list[Slot]:
    """The first of those that have the same places, and none that has no place."""
    found: dict[object, Slot] = {}
    for slot in slots:
        found.setdefault(slot.places, slot)
    return [slot for slot in found.values() if slot.places]
