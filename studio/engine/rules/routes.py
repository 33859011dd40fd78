"""A route is all that is needed to read one group. Routes that start alike share a tree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from studio.engine.features import Likeness
from studio.engine.page import LINKED, STATE, Reading
from studio.engine.rules.steps import Path, Step
from studio.engine.rules.template import Group, Source, Standing

_TOP = Step("#document")


class Route(NamedTuple):
    path: Path
    reading: Reading
    constant: str = ""
    seconds: tuple[tuple["Route", Standing], ...] = ()
    """Other places in which the site states the same values."""

    @property
    def is_named(self) -> bool:
        """Whether the page says, at the value or just above it, what the value is."""
        return any(step.is_named or step.is_data or step.tag == "h1" for step in self.path[-2:])

    @property
    def source(self) -> Source:
        return source_of([step.tag for step in self.path])


def source_of(tags: Sequence[str]) -> Source:
    if LINKED in tags or STATE in tags:
        return "json-ld" if LINKED in tags else "script"
    return "head" if "head" in tags[:2] else "page"


class Target(NamedTuple):
    group: Group
    route: Route
    title: str
    """Its field, or else its own name."""


@dataclass(eq=False)
class Branch:
    step: Step
    above: Path = ()
    targets: list[Target] = field(default_factory=list)
    branches: dict[Step, "Branch"] = field(default_factory=dict)
    anchors: list["Branch"] = field(default_factory=list)
    """For a page or a record: the branches to search it for, if the walk does not reach them."""
    titles: set[str] = field(default_factory=set)
    """Those of all targets from here down."""

    @property
    def depth(self) -> int:
        return 0 if self.step is _TOP else len(self.above) + 1

    @property
    def groups(self) -> list[str]:
        """Those of all targets from here down."""
        return [target.group.name for branch in self.walk() for target in branch.targets]

    @cached_property
    def shortcuts(self) -> list[tuple[str, tuple[int, ...], list[Target]]]:
        """For a record whose steps all go by tag and class alone: a selector for each value's node.

        Each has a trail that stands in for the positions that the walk would have counted.
        """
        found = []
        for number, branch in enumerate(list(self.walk())[1:]):
            steps = (*branch.above, branch.step)[self.depth :]
            if not all(step.selector for step in steps) or any(
                t.route.reading.distinct for t in branch.targets
            ):
                return []
            if branch.targets:
                selector = " > ".join([":scope", *(step.selector for step in steps)])
                found.append((selector, (number,) * len(steps), branch.targets))
        is_ordered_alike = (
            len(found) > 1
            and not self.targets
            and len(self.titles) == sum(len(t) for *_, t in found)
        )
        return found if is_ordered_alike and self.step.repeats else []

    def walk(self) -> Iterator["Branch"]:
        yield self
        for branch in self.branches.values():
            yield from branch.walk()


def grow(targets: Iterable[Target]) -> Branch:
    trunk = Branch(_TOP)
    for target in targets:
        branch = scope = trunk
        for depth, step in enumerate(target.route.path):
            if (below := branch.branches.get(step)) is None:
                below = branch.branches[step] = Branch(step, target.route.path[:depth])
                if step.anchor:
                    scope.anchors.append(below)
            branch = below
            branch.titles.add(target.title)
            if step.repeats:
                scope = branch
        branch.targets.append(target)
    return trunk


def lone_trunk(route: Route) -> Branch:
    """The tree of a route that has no group yet."""
    return grow([Target(Group("A", True, Likeness()), route, "")])
