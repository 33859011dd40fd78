"""The pages that a template is refined on, and where a text occurs in them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from studio.engine.nested.cues import label
from studio.engine.nested.family import Family
from studio.engine.nested.nodes import LINE, MAX_DEPTH, TEXT, Node, root_of
from studio.engine.page import Element, Page
from studio.engine.text import collapse, comparable, holds_value


class Occurrence(NamedTuple):
    node: Node
    attribute: str
    is_whole: bool

    @property
    def text(self) -> str:
        return self.node.attribute(self.attribute) if self.attribute else self.node.text


class Sample:
    def __init__(self, pages: Sequence[Page], values: Iterable[str] = ()) -> None:
        """`values` are known to be data, so no rule may take them for labels."""
        self.pages = pages
        self._data = {name for name in map(label, set(values)) if not name.endswith(":")}
        self.roots = [root_of(page, number) for number, page in enumerate(pages)]
        self._families: dict[tuple[str, ...], Family] = {}
        self._squeezed: dict[Node, str] = {}
        self._attributes = [_Attributes(page) for page in pages]

    def family(self, tags: tuple[str, ...]) -> Family:
        if tags not in self._families:
            self._families[tags] = Family(tags, self.roots, self._data)
        return self._families[tags]

    def occurrences(self, page: int, value: str) -> Iterator[Occurrence]:
        """The nodes and attributes that are the value, and the smallest that contain it."""
        value = collapse(value).strip(" :|,")
        yield from self._within(self.roots[page], value, value.replace(" ", ""), 0)
        for element, name, text in self._attributes[page].values:
            if value in text and (node := self.roots[page].find(element)):
                yield from _occurrence(node, name, value)

    def _within(self, node: Node, value: str, squeezed: str, depth: int) -> list[Occurrence]:
        found: list[Occurrence] = []
        for child in node.children if depth < MAX_DEPTH else ():
            if squeezed in self._squeeze(child):
                found += self._within(child, value, squeezed, depth + 1)
        if node.parent is None:
            return found
        is_near = not found or any(
            each.node.parent is node and (each.is_whole or each.node.tag == TEXT) for each in found
        )
        if is_near and len(node.children) > 1 and len(node.lines) < len(node.children):
            lines = node.lines if any(not child.is_inline for child in node.children) else []
            found += [each for line in lines for each in _occurrence(line, "", value)]
        if is_near:
            own = _occurrence(node, "", value)
            is_useful = (
                not found or len(node.children) == 1 or all(c.is_inline for c in node.children)
            )
            found += own if is_useful or (own and own[0].is_whole) else []
        return found

    def _squeeze(self, node: Node) -> str:
        """Without spaces, the parser's own text tells quickly where a value cannot be."""
        if (text := self._squeezed.get(node)) is None:
            text = node.text if node.element is None else node.element.text
            text = self._squeezed[node] = "".join(text.split())
        return text


class _Attributes:
    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def values(self) -> list[tuple[Element, str, str]]:
        return [
            (element, name, collapse(element.attr(name) or ""))
            for element in self._page.document.iter_elements()
            for name in element.attrs
            if holds_value(name)
        ]


def _occurrence(node: Node, attribute: str, value: str) -> list[Occurrence]:
    text = node.attribute(attribute) if attribute else node.text
    if len(text) < len(value) + 8 and comparable(text) == comparable(value):
        return [Occurrence(node, attribute, True)]
    is_own_line = node.tag == LINE and len(node.children) == 1 and node.children[0].tag != TEXT
    return [Occurrence(node, attribute, False)] if starts(text, value) and not is_own_line else []


def starts(text: str, value: str) -> list[int]:
    """Where `value` stands in `text` without splitting a word or a number."""
    found, start = [], text.find(value)
    while start >= 0 and value:
        end = start + len(value)
        if not (
            _joined(text[start - 1 : start], value[0]) or _joined(value[-1], text[end : end + 1])
        ):
            found.append(start)
        start = text.find(value, end)
    return found


def _joined(a: str, b: str) -> bool:
    """Scripts without letter case, such as Chinese, put no spaces between words."""
    return (a.isdigit() and b.isdigit()) or (a.lower() != a.upper() and b.lower() != b.upper())
