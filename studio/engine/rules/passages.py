"""Most of a path only leads through a page's frame: `html > body > div#main > table > tr > td`.

The parser's own search follows such a passage, and nodes are made only on the way to where it ends.
That saves most of the walk on a page of one record. Whatever is unusual is left to the walk.
"""

from collections.abc import Iterator

from studio.engine.page import Node, RawNode
from studio.engine.rules.routes import Branch
from studio.engine.rules.steps import Step


class Passage:
    def __init__(self, branches: tuple[Branch, ...]) -> None:
        self.branches = branches
        self.is_optional = any(branch.step.optional for branch in branches)
        self._selector = " > ".join([":root", *(branch.step.sieve for branch in branches[1:])])
        self._marks = [branch.step.mark for branch in reversed(branches)]

    def ends(self, root: Node, document: RawNode) -> tuple[list[Node], tuple[int, ...]] | None:
        """The siblings that it leads to, and their parent's trail. None if only a walk can tell."""
        nodes: list[Node] = []
        trail: list[int] = []
        for element in document.select(self._selector):
            node = root.leap_to(element)
            if node is None or (nodes and node.parent is not nodes[0].parent):
                return None
            nodes.append(node)
            for mark in self._marks[: 1 if trail else None]:
                if mark and not node.has_mark(mark):
                    return None
                trail.append(node.order)
                node = node.parent or node
        return nodes, tuple(trail[len(self._marks) - 1 : 0 : -1])


def passages(trunk: Branch) -> dict[Branch, list[Passage]]:
    """For the trunk's `html` branch, passages that between them lead to all below it."""
    top = trunk.branches.get(Step("html"))
    return {top: list(_onward(top))} if top and _is_passable(top) else {}


def _onward(*branches: Branch) -> Iterator[Passage]:
    if _is_passable(last := branches[-1]):
        for below in last.branches.values():
            yield from _onward(*branches, below)
    else:
        yield Passage(branches)


def _is_passable(branch: Branch) -> bool:
    """Whether nothing is read here, and the walk would only take what the next steps name."""
    return not branch.targets and all(
        step.is_plain
        and step.tag.isalnum()
        and not (step.recurs or step.may_be_respelt)
        and (step.optional or step.anchor or not step.mark)  # Else it guesses at a lost mark.
        for step in branch.branches
    )
