"""Most of a path only leads through a page's frame: `html > body > div#main > table > tr > td`.

The parser's own search follows such a passage, and nodes are made only on the way to where it ends.
That saves most of the walk on a page of one record. Whatever is unusual is left to the walk.
"""

from collections.abc import Iterator

from studio.engine.page import Node, RawNode
from studio.engine.rules.routes import Branch
from studio.engine.rules.steps import Step

# Each leap looks for its place among its siblings, so the walk is quicker with many.
_MOST_ENDS = 8


class Passage:
    def __init__(self, branches: tuple[Branch, ...]) -> None:
        self.branches = branches
        self.is_optional = any(branch.step.optional for branch in branches)
        self._selector = " > ".join([":root", *(branch.step.sieve for branch in branches[1:])])
        self._marks = [(depth, b.step.mark) for depth, b in enumerate(branches) if b.step.mark]

    def ends(self, root: Node, document: RawNode) -> tuple[list[Node], tuple[int, ...]] | None:
        """The siblings that it leads to, and their parent's trail. None if only a walk can tell."""
        elements = document.select(self._selector)
        if len(elements) > _MOST_ENDS:
            return None
        nodes: list[Node] = []
        trail: tuple[int, ...] = ()
        for element in elements:
            if (node := root.leap_to(element)) is None:
                return None
            way = node.lineage()
            if not all(way[depth].has_mark(mark) for depth, mark in self._marks):
                return None
            nodes.append(node)
            trail = tuple([each.order for each in way[:-1]])
        is_one_family = not nodes or nodes[0].parent is nodes[-1].parent
        return (nodes, trail) if is_one_family else None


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
