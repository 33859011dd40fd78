"""The trinary tree as it is stored: a flat list of nodes that name their children by index."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal as OneOf

from studio.engine.errors import ExtractorError
from studio.engine.rules import Capture, Literal, Part, Repeat, Skip
from studio.engine.stored import Stored

# The regex module cannot compile much deeper brackets. Below this depth a node becomes a group.
MAX_NESTING = 100
# Pruning keeps a literal of up to this many tokens, so that the expression still reads well.
_SHORT = 8


class Node(Stored, frozen=True):
    """Reads `prefix pattern (separator pattern)* suffix`, or `{group}` in a leaf that varies.

    With neither, it stands for a branch that was pruned.
    """

    pattern: tuple[str, ...] = ()
    prefix: int | None = None
    separator: int | None = None
    suffix: int | None = None
    closure: OneOf["*", "+"] | None = None
    optional: bool = False
    group: str | None = None
    tags: int = 0
    """The most tags that the group held while learning."""
    number: int = 0
    """In a pruned tree: its repetition's number in the whole tree, by which a row goes."""

    @property
    def children(self) -> list[int]:
        return [child for child in (self.prefix, self.separator, self.suffix) if child is not None]


def check_tree(nodes: Sequence[Node], groups: Sequence[str]) -> None:
    """Refuse stored nodes that no learner makes, such as a cycle."""
    nesting = {0: 0}
    for index, node in enumerate(nodes):
        if index not in nesting or nesting[index] > MAX_NESTING + 2:
            raise ExtractorError(f"Node {index} of the template is out of place.")
        if node.group is not None if node.pattern else node.children or node.closure:
            raise ExtractorError(f"Node {index} of the template needs a pattern or a group.")
        if node.separator is not None and not node.closure:
            raise ExtractorError(f"Node {index} of the template has a child that it cannot use.")
        for child in node.children:
            if child in nesting or not index < child < len(nodes):
                raise ExtractorError(f"Node {index} of the template has an impossible child.")
            nesting[child] = nesting[index] + node.optional + (child != node.suffix)
    if not nodes or [node.group for node in nodes if node.group is not None] != list(groups):
        raise ExtractorError("The template's nodes and groups do not agree.")


def leading_to(nodes: Sequence[Node], groups: Collection[str]) -> set[int]:
    """The nodes that are one of these groups, or have one below them."""
    found: set[int] = set()
    for index in reversed(range(len(nodes))):
        if nodes[index].group in groups or found.intersection(nodes[index].children):
            found.add(index)
    return found


def closures(nodes: Sequence[Node]) -> dict[int, int]:
    """The nodes that repeat, from left to right, each with the number of its repetition."""

    def walk(index: int | None) -> Iterator[int]:
        while index is not None:
            node = nodes[index]
            yield from walk(node.prefix)
            yield from [index] if node.closure else []
            yield from walk(node.separator)
            index = node.suffix

    return {index: nodes[index].number or count for count, index in enumerate(walk(0), 1)}


def pruned(nodes: Sequence[Node], groups: Collection[str]) -> tuple[Node, ...]:
    """The tree that cuts a page as this one does for these groups, and knows nothing else."""
    wanted, numbers = leading_to(nodes, groups), closures(nodes)
    kept = sorted({0, *(child for index in wanted for child in nodes[index].children)})
    places = {old: new for new, old in enumerate(kept)}
    # Where a pattern stands twice, the matcher takes the one after its prefix's pattern.
    telling = {nodes[index].prefix for index in wanted if not nodes[index].closure}

    def shortened(index: int) -> Node:
        node = nodes[index]
        if index not in wanted:
            is_literal = not (node.children or node.closure or node.optional)
            is_shown = is_literal and len(node.pattern) <= _SHORT
            return Node(node.pattern if index in telling or is_shown else ())
        sides = {"prefix": node.prefix, "separator": node.separator, "suffix": node.suffix}
        children = {side: places[child] for side, child in sides.items() if child is not None}
        return node.but(number=numbers.get(index, 0), **children)

    return tuple(map(shortened, kept))


def expression_of(nodes: Sequence[Node], index: int | None = 0) -> list[Part]:
    """The expression of Fig. 8, with a Literal for each token."""
    parts: list[Part] = []
    while index is not None and not nodes[index].optional:
        parts += _up_to_suffix(nodes, nodes[index])
        index = nodes[index].suffix
    if index is not None:
        body = _up_to_suffix(nodes, nodes[index]) + expression_of(nodes, nodes[index].suffix)
        parts.append(Repeat(tuple(body), "?"))
    return parts


def _up_to_suffix(nodes: Sequence[Node], node: Node) -> list[Part]:
    if node.group is not None:
        return [Capture(node.group)]
    if not node.pattern:
        return [Skip()]
    pattern = [Literal(token) for token in node.pattern]
    parts = [*expression_of(nodes, node.prefix), *pattern]
    if node.closure:
        parts.append(Repeat((*expression_of(nodes, node.separator), *pattern), node.closure))
    return parts
