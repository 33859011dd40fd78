"""A page as the tree that `nested` sees. Each node's children are made when first asked for.

It differs from the parser's tree in three ways. Comments, scripts and blank texts are gone, and
texts that only they parted are one `#text`. Records that a missing end tag has nested are siblings
again. And an element offers its inline content, from break to break, as `#line` nodes.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice

from studio.engine.page.document import Element, Page, RawNode, Searches, Text
from studio.engine.page.marks import marks_of
from studio.engine.page.text import UNSEEN, collapse, is_inline, visible_text

TEXT, LINE = "#text", "#line"
MAX_DEPTH = 100
"""Learning looks no deeper. What lies below is still part of its ancestors' text."""

_SKIPPED = UNSEEN | {"svg"}
# Blocks whose end tag the parser does not supply.
_MAY_STAY_OPEN = frozenset({"div", "article", "section", "blockquote", "center", "figure"})


class Node:
    __slots__ = (
        "_by_source",
        "_children",
        "_lines",
        "_marks",
        "_text",
        "content",
        "cues",
        "element",
        "layout",
        "page",
        "parent",
        "position",
        "searches",
        "tag",
    )

    def __init__(
        self,
        tag: str,
        element: Element | None,
        content: Sequence[RawNode],
        parent: "Node | None",
        position: int,
    ) -> None:
        self.tag = tag
        self.element = element
        self.content = content
        """The parser's nodes inside this one."""
        self.parent = parent
        self.page: int = parent.page if parent else position
        """Tells the nodes of one learning page from those of another."""
        self.position = position
        """Its index among its parent's children. A line has that of its first node."""
        self.cues: dict[str, tuple[str, ...]] = {}
        self.layout: object = None
        """A table's grid, once it is worked out."""
        self.searches: Searches | None = None
        """The root has its page's."""
        self._children: list[Node] | None = [] if tag == TEXT else None
        self._by_source: dict[RawNode, Node] | None = None
        self._lines: list[Node] | None = None
        self._marks: tuple[str, ...] | None = None
        self._text: str | None = None

    @property
    def children(self) -> list["Node"]:
        if self._children is None:
            self._children = _children(self)
        return self._children

    @property
    def lines(self) -> list["Node"]:
        if self._lines is None:
            self._lines = []
            for is_run, members in groupby(self.children, lambda child: child.is_inline):
                if is_run and (line := self.line(list(members))).text:
                    self._lines.append(line)
        return self._lines

    def line(self, members: list["Node"]) -> "Node":
        first, last = members[0], members[-1]
        end = last.element if last.element is not None else last.content[-1]
        content = [first.element if first.element is not None else first.content[0]]
        while content[-1] != end and (following := content[-1].next_sibling) is not None:
            content.append(following)
        line = Node(LINE, None, content, self, first.position)
        line._children = members
        return line

    def named(self, tag: str) -> list["Node"]:
        if tag == LINE:
            return self.lines
        children = self._children
        return [c for c in (self.children if children is None else children) if c.tag == tag]

    @property
    def is_inline(self) -> bool:
        return self.tag == TEXT or is_inline(self.tag)

    @property
    def marks(self) -> tuple[str, ...]:
        if self._marks is None:
            self._marks = () if self.element is None else marks_of(self.element)
        return self._marks

    @property
    def text(self) -> str:
        if self._text is None:
            content = self.content
            if len(content) == 1 and type(only := content[0]) is Text:
                self._text = collapse(only.data)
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
        """The nodes below this one, in page order."""
        stack = [(child, 1) for child in reversed(self.children)]
        while stack:
            node, level = stack.pop()
            yield node
            if level < depth and node.tag != TEXT:
                stack += [(child, level + 1) for child in reversed(node.children)]

    def is_below(self, other: "Node") -> bool:
        node = self.parent
        while node is not None and node is not other:
            node = node.parent
        return node is not None

    def has_more_than(self, size: int) -> bool:
        return next(islice(self.walk(), size, None), None) is not None

    def find(self, target: RawNode) -> "Node | None":
        """The node below this one that stands for one of the parser's."""
        chain = [target]
        while type(above := chain[-1].parent) is Element and above != self.element:
            chain.append(above)
        node = self
        for raw in reversed(chain):
            holder: Node | None = node
            while holder and (child := holder._child_for(raw)) is None:
                holder = holder.parent  # It may have been lifted out of an unclosed record.
            if holder is None or child is None:
                return None
            node = child
        return node

    def _child_for(self, raw: RawNode) -> "Node | None":
        if self._by_source is None:
            self._by_source = {
                source: child
                for child in self.children
                for source in (child.content if child.element is None else [child.element])
            }
        return self._by_source.get(raw)

    def release(self) -> None:
        """Undo the cycles between parents and children, so that the page is freed at once."""
        stack = [self]
        while stack:
            node = stack.pop()
            if node._children:
                stack += node._children
                node._children = node._lines = node._by_source = node.layout = None


def page_order(node: Node) -> list[int]:
    return [node.page, *(each.position for each in node.lineage())]


def root_of(page: Page, number: int = 0) -> Node:
    root = Node("#document", None, page.document.children, None, number)
    root.searches = page.searches
    return root


def _children(parent: Node) -> list[Node]:
    children: list[Node] = []
    texts: list[RawNode] = []
    is_blank = True
    pending = list(reversed(parent.content))
    while pending:
        raw = pending.pop()
        if type(raw) is Text:
            texts.append(raw)
            is_blank = is_blank and not raw.data.strip()
        elif type(raw) is Element and (tag := raw.tag) not in _SKIPPED:
            if not is_blank:
                children.append(Node(TEXT, None, texts, parent, len(children)))
            texts, is_blank = [], True
            content = raw.children
            if tag in _MAY_STAY_OPEN and len(content) > 1 and (end := _missing_end(raw, content)):
                pending += reversed(content[end:])
                content = content[:end]
            children.append(Node(tag, raw, content, parent, len(children)))
    if not is_blank:
        children.append(Node(TEXT, None, texts, parent, len(children)))
    return children


def _missing_end(element: Element, content: Sequence[RawNode]) -> int:
    """Where a copy of `element` starts inside it, after content like the copy's own. Else 0."""
    tag, classes = element.tag, element.attr("class")
    before: list[Element] = []
    for raw in content:
        if type(raw) is Element:
            if before and raw.tag == tag:
                own = raw.attr("class")
                if _start_alike(own, classes) and _is_copy(raw, classes, before):
                    return content.index(raw)
            before.append(raw)
    return 0


@lru_cache(4096)
def _start_alike(a: str | None, b: str | None) -> bool:
    return a == b or bool(a and b and a.split()[:1] == b.split()[:1])


def _is_copy(element: Element, classes: str | None, before: list[Element]) -> bool:
    inside = [raw for raw in element.children if type(raw) is Element]
    size = 1 if classes else 2
    return (
        len(inside) >= size
        and _kinds(inside[:size]) == _kinds(before[:size])
        and _kinds(before[:1]) != [(element.tag, classes)]
    )


def _kinds(elements: list[Element]) -> list[tuple[str, str | None]]:
    return [(element.tag, element.attr("class")) for element in elements]
