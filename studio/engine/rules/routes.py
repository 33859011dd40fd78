"""A route is all that is needed to read one group. Routes that start alike share a tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.engine.features import Likeness
from studio.engine.page import Reading
from studio.engine.rules.steps import Path, Step
from studio.engine.rules.template import Group

_NEAR = 3


def _labels(*steps: Step) -> set[str]:
    return {each.value for step in steps for each in step.conditions if each.is_label}


class Route(NamedTuple):
    path: Path
    reading: Reading
    constant: str = ""
    backups: tuple["Route", ...] = ()
    """Where the learning pages all show the same value again. Read if this route finds none."""

    def may_stand_for(self, other: "Route") -> bool:
        """Whether it is built like the other, with its labels, and no further one at the value."""
        pairs = list(zip(self.path, other.path, strict=False))
        return (
            len(self.path) == len(other.path)
            and self.reading == other.reading
            and all(a.tag == b.tag and bool(a.repeats) == bool(b.repeats) for a, b in pairs)
            and all(a.index is None or a.index == b.index for a, b in pairs[-_NEAR:])
            and _labels(self.path[-1]) <= _labels(other.path[-1])
            and _labels(*other.path[-_NEAR:]) <= _labels(*self.path[-_NEAR:])
        )


class Target(NamedTuple):
    group: Group
    route: Route
    title: str
    """What warnings call it."""


@dataclass(eq=False)
class Branch:
    step: Step
    depth: int = 0
    targets: list[Target] = field(default_factory=list)
    branches: dict[Step, "Branch"] = field(default_factory=dict)
    anchors: list["Branch"] = field(default_factory=list)
    """For a page or a record: the branches to search it for, if the walk does not reach them."""
    titles: set[str] = field(default_factory=set)
    """Those of all targets from here down."""

    def walk(self) -> Iterator["Branch"]:
        yield self
        for branch in self.branches.values():
            yield from branch.walk()


def grow(targets: Iterable[Target]) -> Branch:
    trunk = Branch(Step(""))
    for target in targets:
        branch = scope = trunk
        for step in target.route.path:
            if (below := branch.branches.get(step)) is None:
                below = branch.branches[step] = Branch(step, branch.depth + 1)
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
