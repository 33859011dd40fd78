"""Some pages of one design, and the columns that they offer."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from studio.engine.errors import LearningError
from studio.engine.features import Fingerprint
from studio.engine.induce import frame, learn_nested
from studio.engine.limits import Deadline
from studio.engine.page import Node, NodePlace, Page, Reading, root_of
from studio.engine.papers import Options
from studio.engine.repair.columns import Column, Find
from studio.engine.repair.surroundings import Scene
from studio.engine.rules import Group, Route, Target, grow, walk


class Design:
    def __init__(self, pages: Sequence[Page], deadline: Deadline) -> None:
        self.pages = pages
        self.scenes = {root_of(page).page: Scene(page) for page in pages}
        template = frame(pages)
        with suppress(LearningError):  # Too little varies. The old routes may still find a place.
            template = learn_nested(pages, Options(), deadline)
        self.template = template.but(fingerprint=Fingerprint.of(pages))
        self.columns = distinct(self.follow(template.routes).values())

    @property
    def stock(self) -> set[str]:
        """The template's own words: texts that every page has, and labels, less their colon."""
        first, *others = (set(scene.texts) for scene in self.scenes.values())
        labels = {text[:-1].rstrip() for text in first.union(*others) if text.endswith(":")}
        return labels | (first.intersection(*others) if others else set())

    def follow(self, routes: Mapping[Group, Route]) -> dict[str, Column]:
        """By group, what these routes find."""
        trunk = grow(Target(group, route, "") for group, route in routes.items())
        finds: dict[str, list[Find]] = {}
        for scene in self.scenes.values():
            for value in walk(trunk, scene.page).captured:
                if isinstance(value.place, NodePlace):
                    finds.setdefault(value.group, []).append(Find(value.text, value.place))
        return {group: Column(some, self.scenes) for group, some in finds.items()}

    def family(self, tags: Sequence[str]) -> list[Node]:
        nodes = [scene.root for scene in self.scenes.values()]
        for tag in tags:
            nodes = [child for node in nodes for child in node.named(tag)]
        return nodes

    def read(self, nodes: Iterable[Node], reading: Reading) -> Column | None:
        finds = [
            Find(text, NodePlace(self.scenes[n.page].page, n, reading.lens, at, at + len(text)))
            for n in dict.fromkeys(nodes)
            for text, at in reading.parts(n)
        ]
        if reading.distinct:
            finds = list({(find.page, find.text): find for find in finds}.values())
        return Column(finds, self.scenes) if finds else None


def distinct(columns: Iterable[Column | None]) -> list[Column]:
    found: dict[object, Column] = {}
    for column in filter(None, columns):
        found.setdefault(tuple(find.place[1:] for find in column.finds), column)
    return list(found.values())
