"""The pages that a template is refined on, and where a text occurs in them."""

from collections.abc import Container, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from studio.engine.features import label
from studio.engine.induce.family import Family
from studio.engine.page import (
    LINE,
    MAX_DEPTH,
    TEXT,
    Element,
    Node,
    Page,
    collapse,
    comparable,
    holds_value,
    root_of,
)


class Occurrence(NamedTuple):
    node: Node
    attribute: str
    is_whole: bool

    @property
    def text(self) -> str:
        return self.node.attribute(self.attribute) if self.attribute else self.node.text


class Sample:
    def __init__(
        self, pages: Sequence[Page], values: Iterable[str] = (), *, is_one_record: bool = False
    ) -> None:
        self.pages = pages
        self.is_one_record = is_one_record
        self._data: set[str] = set()
        self.exclude_as_labels(values)
        self.roots = [root_of(page, number) for number, page in enumerate(pages)]
        self._families: dict[tuple[str, ...], Family] = {}
        self._raw_texts: dict[Node, list[tuple[Node, str]]] = {}
        self._attributes = [_Attributes(page) for page in pages]

    def exclude_as_labels(self, values: Iterable[str]) -> None:
        """These are known to be data, so no rule may take them for labels."""
        self._data.update(name for name in map(label, set(values)) if not name.endswith(":"))

    def afresh(self) -> Self:
        """The same trees, with no text known to be data."""
        fresh = self.without(())
        fresh._data = set()
        return fresh

    def without(self, pages: Container[int]) -> Self:
        """The same sample, with the same page numbers, less these pages."""
        fewer = copy(self)
        fewer.roots = [root for root in self.roots if root.page not in pages]
        fewer._families = {}
        return fewer

    def family(self, tags: tuple[str, ...]) -> Family:
        if tags not in self._families:
            self._families[tags] = Family(tags, self.roots, self._data)
        return self._families[tags]

    def occurrences(self, page: int, value: str) -> Iterator[Occurrence]:
        """The nodes and attributes that are the value, and the smallest that contain it."""
        value = collapse(value).strip(" :|,")
        words = sorted(value.split(), key=len)[-2:]
        if not words:
            return
        root = next(root for root in self.roots if root.page == page)
        yield from self._within(root, value, words[-1], words[0], 0)
        for element, name in self._attributes[page].holding(words[-1]):
            if node := root.find(element):
                yield from _occurrence(node, name, value)

    def _within(self, node: Node, value: str, a: str, b: str, depth: int) -> list[Occurrence]:
        """The parser's own text tells quickly where two of the value's words are not."""
        found: list[Occurrence] = []
        if (texts := self._raw_texts.get(node)) is None:
            texts = self._raw_texts[node] = [
                (child, child.text if child.element is None else child.element.text)
                for child in (node.children if depth < MAX_DEPTH else ())
            ]
        for child in [child for child, text in texts if a in text and b in text]:
            found += self._within(child, value, a, b, depth + 1)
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


class _Attributes:
    def __init__(self, page: Page) -> None:
        self._document = page.document

    @cached_property
    def _all(self) -> list[tuple[Element, str, str]]:
        return [
            (element, name, element.attr(name) or "")
            for element in self._document.iter_elements()
            for name in filter(holds_value, element.attrs)
        ]

    def holding(self, word: str) -> list[tuple[Element, str]]:
        return [(element, name) for element, name, text in self._all if word in text]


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
