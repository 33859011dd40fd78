"""The trinary tree as it is stored: a flat list of nodes that name their children by index."""

from collections.abc import Collection, Sequence
from typing import Literal as OneOf

from studio.engine.errors import ExtractorError
from studio.engine.rules import Capture, Literal, Part, Repeat
from studio.engine.stored import Stored

# The regex module cannot compile much deeper brackets. Below this depth a node becomes a group.
MAX_NESTING = 100


class Node(Stored, frozen=True):
    """Reads `prefix pattern (separator pattern)* suffix`, or `{group}` in a leaf that varies."""

    pattern: tuple[str, ...] = ()
    prefix: int | None = None
    separator: int | None = None
    suffix: int | None = None
    closure: OneOf["*", "+"] | None = None
    optional: bool = False
    group: str | None = None
    tags: int = 0
    """The most tags that the group held while learning."""

    @property
    def children(self) -> list[int]:
        return [child for child in (self.prefix, self.separator, self.suffix) if child is not None]


def check_tree(nodes: Sequence[Node], groups: Sequence[str]) -> None:
    """Refuse stored nodes that no learner makes, such as a cycle."""
    nesting = {0: 0}
    for index, node in enumerate(nodes):
        if index not in nesting or nesting[index] > MAX_NESTING + 2:
            raise ExtractorError(f"Node {index} of the template is out of place.")
        if bool(node.pattern) == (node.group is not None):
            raise ExtractorError(f"Node {index} of the template needs a pattern or a group.")
        if (node.group and node.children) or (node.separator is not None and not node.closure):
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
    pattern = [Literal(token) for token in node.pattern]
    parts = [*expression_of(nodes, node.prefix), *pattern]
    if node.closure:
        parts.append(Repeat((*expression_of(nodes, node.separator), *pattern), node.closure))
    return parts
