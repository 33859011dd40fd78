"""Telling record-like content: siblings that are built alike and each say several things."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar
from zlib import crc32

from studio.engine.features.cues import cues, first_class
from studio.engine.page import TEXT, Node

# Fewer alike siblings than this are as likely to be layout.
_LIST = 3
# Records differ by their optional fields, but share at least this much with the usual one.
_ALIKE = 0.55
_COMPARED = 40

T = TypeVar("T")


def evenly(items: Sequence[T], size: int) -> list[T]:
    """Up to `size` items from all over. The stride varies, so as not to lock on to a period."""
    if len(items) <= size:
        return list(items)
    stride = len(items) / size
    return [items[int(index * stride) + index % int(stride)] for index in range(size)]


def are_alike(nodes: Sequence[Node], others: Sequence[Node] = ()) -> bool:
    """Whether nodes are built like one another or, if given, like `others`."""
    builds = [_build(node) for node in evenly(nodes, _COMPARED)]
    counts = Counter(trait for build in builds for trait in build)
    usual = {trait for trait, count in counts.items() if count * 2 > len(builds)}
    tried = [_build(node) for node in others] or builds
    near = sum(len(usual & build) >= _ALIKE * len(usual | build) for build in tried)
    return near >= 0.75 * len(tried)


def _build(node: Node) -> set[str]:
    """The kinds of node in the three levels below this one, or the shape of its only text."""
    kinds = {value for value in cues(node, "has") if " " not in value}
    return kinds if kinds - {TEXT} else set(cues(node, "shape"))


def list_signatures(root: Node) -> set[int]:
    """A number for each kind of list in the page, whatever its length and its words."""
    return {crc32(name.encode()) for node in root.walk() for name in _lists_in(node)}


def _lists_in(node: Node) -> Iterator[str]:
    if len(node.children) >= _LIST:
        kinds = Counter(
            f"{node.tag}>{child.tag}{first_class(child)}>{child.children[0].tag}"
            for child in node.children
            if child.children and _says_several(child)
        )
        yield from (kind for kind, count in kinds.items() if count >= _LIST)


def _says_several(node: Node) -> bool:
    texts = (inner for inner in node.walk() if inner.tag == TEXT)
    return next(texts, None) is not None and next(texts, None) is not None
