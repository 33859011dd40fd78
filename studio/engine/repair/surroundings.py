"""What surrounds a value, as features that a new design may keep one by one.

In `<tr><th>ISBN</th><td class="code">978-3</td></tr>` the number has the wording ("label", "isbn"),
and among its structure ("near", ".code") and ("nth", 0, "0").
"""

from collections.abc import Iterator
from typing import NamedTuple

from studio.engine.features import as_caption, cues, title_of
from studio.engine.page import LINE, TEXT, Node, NodePlace, Page, root_of

Feature = tuple[object, ...]

# How many elements up a label, a mark or a position still speaks of the value.
_NEAR = 3
_TEXTS_BEFORE, _TEXTS_AFTER = 3, 2
_EDGE = 30
# A new design freely puts one of these for another.
_BOXES = frozenset(
    {"table", "tbody", "thead", "tr", "td", "th", "section", "article", "dl", "dt", "dd"}
)


class Surroundings(NamedTuple):
    wording: frozenset[Feature]
    structure: frozenset[Feature]


class Scene:
    """One page's tree, with its texts in reading order."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.root = root_of(page)
        self.title = title_of(page)
        self.texts: list[str] = []
        self._starts: dict[Node, int] = {}
        self._known: dict[Node, Surroundings] = {}
        for node in self.root.walk():
            self._starts[node] = len(self.texts)
            if node.tag == TEXT and _says(node.text):
                self.texts.append(node.text)

    def around(self, place: NodePlace) -> Surroundings:
        node = place.node
        if node not in self._known:
            self._known[node] = Surroundings(
                frozenset(filter(all, self._wording(node))), frozenset(_structure(node))
            )
        wording, structure = self._known[node]
        whole = place.lens.read(node)
        before, after = whole[: place.start][-_EDGE:], whole[place.end :][:_EDGE]
        within = [
            ("label", _name(before)),
            ("before", 0, _name(before)),
            ("after", 0, _name(after)),
        ]
        reading = {("attribute", place.lens.attribute), ("edges", before[-1:], after[:1])}
        return Surroundings(
            wording | {each for each in within if each[-1]}, structure.union(reading)
        )

    def _wording(self, node: Node) -> Iterator[Feature]:
        first = node.children[0] if node.tag == LINE else node
        start = self._starts.get(first, 0)
        last = node
        while last.children:
            last = last.children[-1]
        end = self._starts.get(last, start) + (last.tag == TEXT and _says(last.text))
        before = self.texts[max(start - _TEXTS_BEFORE, 0) : start][::-1]
        for side, texts in (("before", before), ("after", self.texts[end : end + _TEXTS_AFTER])):
            names = [_name(text) for text in texts]
            yield from ((side, name) for name in names)
            yield from ((f"just {side}", name) for name in names[:1])
        yield from (("label", _name(text)) for text in before[:1])
        for each in _outwards(node)[:_NEAR]:
            for kind in ("after", "under", "column"):
                yield from (("label", name.rstrip(":")) for name in cues(each, kind))


def _says(text: str) -> bool:
    return any(map(str.isalnum, text))


def _name(text: str) -> str:
    return as_caption(text[: 2 * _EDGE]).rstrip(":")


def _outwards(node: Node) -> list[Node]:
    """The node and those around it. A text that is all of its element is that element."""
    chain = node.lineage()[::-1]
    is_whole = node.element is None and len(chain) > 1 and len(chain[1].children) == 1
    return chain[1:] if is_whole else chain


def _tag(node: Node) -> str:
    return "div" if node.tag in _BOXES else node.tag


def _structure(node: Node) -> Iterator[Feature]:
    chain = _outwards(node)
    tags = tuple(map(_tag, chain))
    yield from (("path", tags[:size]) for size in (1, 2, 3, 5, len(tags)))
    yield from (("within", tag) for tag in tags)
    yield from (("mark", mark) for each in chain for mark in each.marks)
    for level, each in enumerate(chain[:_NEAR]):
        yield from (("near", mark) for mark in each.marks)
        yield from (("has", value) for value in cues(each, "attribute") if "class=" not in value)
        siblings = each.parent.children if each.parent else []
        yield "nth", level, each.position
        yield "nth", level, each.position - len(siblings)
        for step in (-1, 1):
            is_inside = 0 <= each.position + step < len(siblings)
            yield "beside", level, step, _tag(siblings[each.position + step]) if is_inside else ""
    yield from (("own", mark) for mark in chain[0].marks)
