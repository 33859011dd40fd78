"""Where a text occurs in a page: in what a reader sees, in attributes, and in the page's data."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from studio.engine.features import gist
from studio.engine.page import (
    LINE,
    LINKED,
    MAX_DEPTH,
    SEPARATORS,
    TEXT,
    VISIBLE,
    Element,
    Lens,
    Node,
    NodePlace,
    Page,
    Text,
    collapse,
    comparable,
    data_blocks,
    inner_markup,
    is_json,
    kind_of,
    lenses_on,
    root_of,
    search,
)

_ATTRIBUTES = "//@*[contains(., $word)]/.."
# A node with this many times the text of a value, and no child that has it, is not read whole.
_VAST = 40


class Occurrence(NamedTuple):
    node: Node
    lens: Lens
    is_whole: bool

    @property
    def text(self) -> str:
        return self.lens.read(self.node)

    def place(self, page: Page, value: str) -> NodePlace:
        start = max(self.text.find(value), 0)
        return NodePlace(page, self.node, self.lens, start, start + len(value))


class Finder:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._root = root_of(page)
        self._in_markup, self._in_attributes = cache(self._markup), cache(self._attributes)
        self._in_data = cache(
            lambda value: [o for n in self._data(value) for o in _occurrence(n, VISIBLE, value)]
        )

    @cached_property
    def _inner(self) -> list[Node]:
        return inner_markup(self._page)

    @cached_property
    def _blocks(self) -> list[Node]:
        return data_blocks(self._page)

    def shown(self, text: str) -> list[Occurrence]:
        """Where a reader sees the value whole. Failing that, wherever else it is but in data."""
        found = self._in_markup(value := collapse(text).strip(SEPARATORS))
        return (
            found
            if any(each.is_whole for each in found)
            else [*found, *self._in_attributes(value)] or self._veiled(value)
        )

    def find(self, text: str) -> list[Occurrence]:
        """The nodes and attributes that are the value, and the smallest that contain it."""
        value = collapse(text).strip(SEPARATORS)
        found = [*self._in_markup(value), *self._in_attributes(value), *self._in_data(value)]
        return found + self._in_classes(value) if found else self._veiled(value)

    def _in_classes(self, value: str) -> list[Occurrence]:
        return self._in_attributes(value, "class") if value.isalnum() else []

    def _markup(self, value: str) -> list[Occurrence]:
        words = tuple(sorted(value.split(), key=len)[-2:])
        return self._in_tops(value, words) if words else []

    def _in_tops(self, value: str, words: tuple[str, ...]) -> list[Occurrence]:
        tops = (self._root, *self._inner)
        return [each for top in tops for each in _in_text(top, value, words)]

    def _veiled(self, value: str) -> list[Occurrence]:
        """Hidden text may part the value's words, or it is a class: one word of it, or all."""
        classes = [o for o in self._in_attributes(value, "class") if o.is_whole or value.isalnum()]
        return self._in_tops(value, ()) + classes if value else []

    def _attributes(self, value: str, only: str = "") -> list[Occurrence]:
        if not value:
            return []
        word, found = max(re.findall("[A-Za-z0-9]{4,}", value) or value.split(), key=len), []
        inlays = ((extra, extra.inlay.page.document) for extra in self._inner if extra.inlay)
        for top, document in ((self._root, self._page.document), *inlays):
            for element in search(self._page, document, _ATTRIBUTES, word):
                if isinstance(element, Element) and (node := top.find(element)):
                    names = [n for n in element.attrs if word in (element.attr(n) or "")]
                    names = [
                        n
                        for n in names
                        if (n == "class") == bool(only) and not is_json(node.attribute(n))
                    ]
                    lenses = {lens: None for name in names for lens in lenses_on(element.tag, name)}
                    found += [each for lens in lenses for each in _occurrence(node, lens, value)]
        return found

    def _data(self, value: str) -> Iterator[Node]:
        """The nodes of data that may hold the value. A block that cannot is never parsed."""
        word = max(re.findall("[A-Za-z0-9]{3,}", value) or re.findall(r"\w+|$", value), key=len)
        for top in self._blocks:
            if top.tag == LINKED:
                yield from (node for node in top.walk() if word in node.text)
            elif top.datum and (not word.isascii() or word in top.datum.block.text):
                stack = [top]
                while stack:
                    yield (node := stack.pop())
                    stack += [child for child, raw in reversed(_raw_texts(node)) if word in raw]

    def respelt(self, amount: str) -> list[str]:
        """The other forms in which attributes and data have an amount: `12.5` for `$12.50`."""
        whole = re.findall(r"\d+", amount)[0]
        elements = search(self._page, self._page.document, "//*[contains(@content, $word)]", whole)
        texts = [node.text for node in self._data(whole)]
        texts += [each.attr("content") or "" for each in elements if isinstance(each, Element)]
        return [
            t
            for t in dict.fromkeys(texts)
            if t != amount and t and gist(t, with_unit=False) == gist(amount, with_unit=False)
        ]


def _raw_texts(node: Node) -> list[tuple[Node, str]]:
    """Each child, with a text that is quick to get and has all the words that the child shows."""

    def raw(child: Node) -> str:
        if child.datum:
            return str(child.datum.value)
        text = child.text if child.element is None else child.element.text
        return text.replace("\xad", "")

    if "raw_texts" not in node.memo:
        is_deep = len(node.lineage()) >= MAX_DEPTH
        node.memo["raw_texts"] = [] if is_deep else [(child, raw(child)) for child in node.children]
    texts: list[tuple[Node, str]] = node.memo["raw_texts"]
    return texts


def _raw_size(node: Node) -> int:
    return sum(len(raw) for _, raw in _raw_texts(node))


def _in_text(node: Node, value: str, words: tuple[str, ...]) -> list[Occurrence]:
    """Only children whose raw text has the `words` are entered. With no words, it is slower."""
    found: list[Occurrence] = []
    for child, raw in _raw_texts(node):
        if (words[0] in raw and words[-1] in raw) if words else value in child.text:
            found += _in_text(child, value, words)
    if node.parent is None or (not found and _raw_size(node) > _VAST * (len(value) + _VAST)):
        return found
    is_near = not found or any(
        each.node.parent is node and (each.is_whole or each.node.tag == TEXT) for each in found
    )
    if not is_near:
        return found
    children = node.children
    if len(children) > 1 and any(not child.is_inline for child in children):
        found += [each for line in node.named(LINE) for each in _occurrence(line, VISIBLE, value)]
    own = _occurrence(node, VISIBLE, value)
    if not found and not (own and own[0].is_whole):
        own = _with_other_lens(node, value) or own
    if node.tag == "select":
        own += _occurrence(node, Lens(take="selected"), value)
    is_useful = not found or len(children) == 1 or all(child.is_inline for child in children)
    return found + [each for each in own if is_useful or each.is_whole]


def _with_other_lens(node: Node, value: str) -> list[Occurrence]:
    """The value is the node's text with its hidden parts, or without some of its elements."""
    if node.element is None or not len(value) / 2 <= len(node.text) <= 3 * len(value):
        return []
    rest, dropped, holders = "".join(value.split()), [], {node.element}
    for piece in VISIBLE.pieces(node):
        if isinstance(piece, Text) and (text := "".join(collapse(piece.data).split())):
            if rest.startswith(text):
                rest = rest[len(text) :]
                holders.update(e for e in piece.ancestors if isinstance(e, Element))
            else:
                dropped.append([e for e in piece.ancestors if isinstance(e, Element)])
    kept = {kind_of(each) for each in holders}
    own = (
        [kind for e in above if e not in holders and (kind := kind_of(e)) not in kept]
        for above in dropped
    )
    kinds = {outwards[-1] for outwards in own if outwards}
    lenses = (Lens(take="hidden"), Lens(without=tuple(sorted(kinds))))
    return [each for lens in lenses for each in _occurrence(node, lens, value) if each.is_whole][:1]


def _occurrence(node: Node, lens: Lens, value: str) -> list[Occurrence]:
    text = lens.read(node)
    if len(text) < len(value) + 8 and comparable(text) == comparable(value):
        return [Occurrence(node, lens, True)]
    is_own_line = node.tag == LINE and len(node.children) == 1 and node.children[0].tag != TEXT
    return [Occurrence(node, lens, False)] if starts(text, value) and not is_own_line else []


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
