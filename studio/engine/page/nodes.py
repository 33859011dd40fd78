"""A page as the tree that rules walk. Each node's children are made when first asked for.

It differs from the parser's tree in these ways. Comments, scripts and blank texts are gone, and
texts that only they parted are one `#text`. Records that a missing end tag has nested are siblings
again. Beside its children, a node offers its inline content, from break to break, as `#line` nodes.
And it offers its *extras*: shadow roots, inlaid markup and data, which are trees of the same kind.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from msgspec import Struct

from studio.engine.page.data import ANY, LINKED, STATE, Datum, attribute_data, linked_data, states
from studio.engine.page.document import Document, Element, Page, RawNode, Text
from studio.engine.page.inlays import COMMENT, FRAME, Inlay, markup_of
from studio.engine.page.marks import has_mark, marks_of
from studio.engine.page.text import NOT_TEXT, collapse, is_inline, is_plain, shadow_of, visible_text
from studio.engine.page.unclosed import MAY_STAY_OPEN, missing_end

TEXT, LINE, SHADOW = "#text", "#line", "#shadow"
EXTRAS = (SHADOW, FRAME, COMMENT, LINKED, STATE)
_OFFERED = frozenset({LINE, ANY, *EXTRAS})
MAX_DEPTH = 100
"""Learning looks no deeper. What lies below is still part of its ancestors' text."""

# Elements deeper than 512 become siblings. A record this near to that may have lost its parts.
_PARSER_DEPTH = 500
_MARKUP_HOSTS = "//comment()[contains(., '</')]/parent::* | //iframe[@srcdoc]/.. | //template/.."
_DATA_HOSTS = "//@*[contains(., '{')]/.."
_HAS_MARKUP = re.compile(r"[<\n]|&\w|&#")


class Node(Struct, eq=False):
    """Threads may share one: of what is made lazily, the first to be finished is kept."""

    tag: str
    element: Element | None
    content: Sequence[RawNode] = ()
    """The parser's nodes inside this one."""
    parent: "Node | None" = None
    order: int = 0
    """Siblings sort by this. Unlike `position`, it is known without making them."""
    _position: int | None = 0
    page: int = 0
    """Tells the nodes of one page from those of another."""
    datum: Datum | None = None
    inlay: Inlay | None = None
    _children: "list[Node] | None" = None
    _offered: "dict[str, list[Node]] | None" = None
    _by_source: "dict[RawNode, Node] | None" = None
    _early: "dict[RawNode, Node] | None" = None
    """Shared by the root and the nodes that `leap_to` made: all those nodes, and their children."""
    _memo: dict[Hashable, Any] | None = None
    _marks: tuple[str, ...] | None = None
    _text: str | None = None

    def __repr__(self) -> str:
        return f"<Node {self.tag}>"

    @property
    def children(self) -> list["Node"]:
        if self._children is None:
            made = _children(self)
            if self._children is None:
                self._children = made
        return self._children

    @property
    def position(self) -> int:
        """Its index among its parent's children. A line has that of its first node."""
        if self._position is None:
            self._position = self.siblings.index(self)
        return self._position

    @property
    def memo(self) -> dict[Hashable, Any]:
        """What was worked out about it: a page on screen is matched many times."""
        if self._memo is None:
            self._memo = {}
        return self._memo

    @property
    def siblings(self) -> list["Node"]:
        """Its parent's children. An extra has none."""
        return [] if self.parent is None or self.tag in EXTRAS else self.parent.children

    def named(self, tag: str) -> list["Node"]:
        if tag not in _OFFERED:
            if (children := self._children) is None:
                children = self.children
            if len(children) == 1 and children[0].tag == tag:
                return children
            return [child for child in children if child.tag == tag]
        if tag == ANY:
            return self.children
        if self._offered is None:
            self._offered = {}
        if tag not in self._offered:
            self._offered.setdefault(tag, self._lines() if tag == LINE else _extras(self, tag))
        return self._offered[tag]

    @property
    def extras(self) -> list["Node"]:
        return [node for tag in EXTRAS for node in self.named(tag)]

    def _lines(self) -> list["Node"]:
        runs = groupby(self.children, lambda child: child.is_inline)
        lines = (self.line(list(members)) for is_run, members in runs if is_run)
        return [line for line in lines if line.text]

    def line(self, members: list["Node"]) -> "Node":
        first, last = members[0], members[-1]
        end = last.element if last.element is not None else last.content[-1]
        content = [first.element if first.element is not None else first.content[0]]
        while content[-1] != end and (following := content[-1].next_sibling) is not None:
            content.append(following)
        where = self, first.order, first.position, self.page
        return Node(LINE, None, content, *where, _children=members)

    @property
    def is_inline(self) -> bool:
        return self.tag == TEXT or (self.datum is None and is_inline(self.tag))

    @property
    def is_one_text(self) -> bool:
        return len(self.content) == 1 and type(self.content[0]) is Text

    @property
    def marks(self) -> tuple[str, ...]:
        if self._marks is None:
            if self.element is not None:
                self._marks = marks_of(self.element)
            else:
                self._marks = self.datum.marks if self.datum else ()
        return self._marks

    def has_mark(self, mark: str) -> bool:
        if self.element is None or self._marks is not None:
            return mark in self.marks
        return has_mark(self.element, mark)

    @property
    def text(self) -> str:
        if self._text is None:
            content = self.content
            if len(content) == 1 and type(only := content[0]) is Text:
                self._text = collapse(only.data)
            elif self.element is not None and self.tag != SHADOW and is_plain(self.element):
                self._text = collapse(self.element.text)
            elif self.datum:
                self._text = text_of(self.datum)
            else:
                self._text = visible_text(content)
        return self._text

    def attribute(self, name: str) -> str:
        return "" if self.element is None else collapse(self.element.attr(name) or "")

    def lineage(self) -> list["Node"]:
        """From the root's child down to this node."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def walk(self, depth: int = MAX_DEPTH) -> Iterator["Node"]:
        """The nodes below this one, in page order and without extras."""
        stack = [(child, 1) for child in reversed(self.children)]
        while stack:
            node, level = stack.pop()
            yield node
            if level < depth and node.tag != TEXT:
                stack += [(child, level + 1) for child in reversed(node.children)]

    def holds(self, other: "Node") -> bool:
        """Whether `other` is this node, or below it."""
        if self.tag == LINE and other is not self:
            return any(child.holds(other) for child in self.children)
        node: Node | None = other
        while node is not None and node is not self:
            node = node.parent
        return node is not None

    def has_more_than(self, size: int) -> bool:
        return next(islice(self.walk(), size, None), None) is not None

    def find(self, target: RawNode) -> "Node | None":
        """The node below this one that stands for one of the parser's."""
        chain = [target]
        top = self.content[0].parent if self.element is None and self.content else self.element
        while (above := chain[-1].parent) is not None and above != top:
            chain.append(above)
        node = self
        for raw in reversed(chain):
            if type(raw) is Element or raw is target:
                holder: Node | None = node
                while holder and (child := holder._child_for(raw)) is None:
                    holder = holder.parent  # It may have been lifted out of an unclosed record.
                if holder is None or child is None:
                    return None
                node = child
        return node

    def _child_for(self, raw: RawNode) -> "Node | None":
        if type(raw) is Element and raw.tag == "template":
            return next((each for each in self.named(SHADOW) if each.element == raw), None)
        if self._by_source is None:
            self._by_source = {
                source: child
                for child in self.children
                for source in (child.content if child.element is None else [child.element])
            }
        return self._by_source.get(raw)

    def leap_to(self, target: Element) -> "Node | None":
        """Of a root: as `find`, but it makes no siblings of the nodes on the way.

        None if an end tag is missing on that way, or it leads through what is no text.
        """
        early, chain = self._early or {}, []
        raw: RawNode | None = target
        while type(raw) is Element and not ((known := early.get(raw)) and known._early):
            chain.append(raw)
            raw = raw.parent
        node: Node | None = early[raw] if type(raw) is Element else self
        for raw in reversed(chain):
            tag, content = raw.tag, raw.children
            if not node or tag in NOT_TEXT or (tag in MAY_STAY_OPEN and missing_end(raw, content)):
                return None
            if node._early is None:
                node = node._child_for(raw)
            else:
                child = Node(tag, raw, content, node, node.content.index(raw), None, self.page)
                child._early = node._early
                node = node._early.setdefault(raw, child)
        return node

    def twin(self, node: "Node") -> "Node":
        """Of a root: its node that is `node` in another parse of the same page."""
        if node.page == self.page:
            return node
        found = self
        for each in node.lineage():
            same = (other for other in found.named(each.tag) if other.position == each.position)
            found = next(same, None) or found.line(found.children[each.position :])
        return found


def page_order(node: Node) -> list[int]:
    return [each.order for each in node.lineage()]


class _Tree:
    """A page's hold on its nodes."""

    def __init__(self, document: Document) -> None:
        self.root = Node("#document", None, document.children, _early={})
        self.root.page = id(self.root)

    def __del__(self) -> None:
        """Undo the cycles between parents and children, so that the page is freed at once."""
        stack = [self.root, *(self.root._early or {}).values()]
        for node in stack:
            if node._children or node._offered:
                stack += node._children or ()
                for offered in node._offered.values() if node._offered else ():
                    stack += offered
                node._children = node._offered = node._by_source = node._memo = None
            node._early = None


def root_of(page: Page) -> Node:
    """The page's tree. It is kept on the page, and is whole for as long as the page is held."""
    return page.view(_Tree, lambda: _Tree(page.document)).root


def inner_markup(page: Page) -> list[Node]:
    """Its shadow roots, frames and markup in comments."""
    return _extras_at(page, _MARKUP_HOSTS, (SHADOW, FRAME, COMMENT))


def data_blocks(page: Page) -> list[Node]:
    return _extras_at(page, _DATA_HOSTS, (LINKED, STATE))


def extras_of(page: Page) -> list[Node]:
    return inner_markup(page) + data_blocks(page)


def _extras_at(page: Page, xpath: str, tags: Sequence[str]) -> list[Node]:
    """They are found by the parser's own search, and without a walk."""
    root = root_of(page)
    hosts = dict.fromkeys([root, *(root.find(raw) for raw in search(page, page.document, xpath))])
    return [extra for host in hosts if host for tag in tags for extra in host.named(tag)]


def search(page: Page, top: RawNode, xpath: str, word: str = "") -> Sequence[RawNode]:
    """What an XPath with a `$word` finds. A page on screen is searched many times over."""
    found = page.view((top, xpath, word), lambda: top.xpath(xpath, word=word))
    return [each for each in found if isinstance(each, RawNode)] if isinstance(found, list) else []


def is_too_deep(top: RawNode | None, *, below: bool = True) -> bool:
    """Whether the parser has flattened the page `below` a node, or else at it."""
    if top is None or not below:
        return top is not None and len(list(top.ancestors)) >= _PARSER_DEPTH
    return bool(top.xpath("/*" * _PARSER_DEPTH))


def text_of(datum: Datum) -> str:
    text = datum.text
    return collapse(text) if _is_bare(text) else visible_text(markup_of(text))


def _is_bare(text: str) -> bool:
    return not _HAS_MARKUP.search(text) or ("://" in text[:8] and ";" not in text)


def _children(parent: Node) -> list[Node]:
    content, page = parent.content, parent.page
    if datum := parent.datum:
        if isinstance(datum.value, dict | list):
            return _data_nodes(parent, datum.children(), 0)
        content = () if _is_bare(datum.text) else markup_of(datum.text)
    elif parent.tag == TEXT:
        return []
    children: list[Node] = []
    texts: list[RawNode] = []
    is_blank, early = True, parent._early
    for order, raw in enumerate(pending := list(content)):
        if type(raw) is Text:
            texts.append(raw)
            if is_blank:
                is_blank = raw.data.isspace()
        elif type(raw) is Element and (tag := raw.tag) not in NOT_TEXT:
            if not is_blank:
                children.append(Node(TEXT, None, texts, parent, order - 1, len(children), page))
            texts, is_blank = [], True
            content = raw.children
            if tag in MAY_STAY_OPEN and len(content) > 1 and (end := missing_end(raw, content)):
                pending[order + 1 : order + 1], content = content[end:], content[:end]
            child = Node(tag, raw, content, parent, order, len(children), page)
            if early is not None and (child := early.setdefault(raw, child)):
                child.order, child._position = order, len(children)
            children.append(child)
    if not is_blank:
        children.append(Node(TEXT, None, texts, parent, len(pending) - 1, len(children), page))
    return children


def _data_nodes(parent: Node, data: Iterable[Datum], start: int) -> list[Node]:
    return [
        Node(datum.tag, None, (), parent, position, position, parent.page, datum)
        for position, datum in enumerate(data, start)
    ]


def _extras(parent: Node, tag: str) -> list[Node]:
    """They are placed after the children. The data of all scripts hangs on the root."""
    start = len(parent.content)
    if tag in (LINKED, STATE):
        if parent.parent is None and isinstance(top := parent.content[0].parent, Document):
            return _data_nodes(parent, linked_data(top) if tag == LINKED else states(top), start)
        if tag == LINKED or parent.element is None:
            return []
        return _data_nodes(parent, attribute_data(parent.element), start)
    nodes = []
    for position, raw in enumerate(parent.content, start):
        where = parent, position, position, parent.page
        if tag == SHADOW:
            if type(raw) is Element and (content := shadow_of(raw)) is not None:
                nodes.append(Node(tag, raw, content, *where))
        elif (inlay := Inlay.of(raw)) and inlay.tag == tag:
            nodes.append(Node(tag, None, inlay.content, *where, inlay=inlay))
    return nodes
