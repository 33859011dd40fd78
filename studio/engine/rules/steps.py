"""A step: how to get from an element to those of its children that play one role."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal

from studio.engine.errors import ExtractorError
from studio.engine.features import CAPTIONS, CUES, POSITIONS, cues, evenly, spanning_into
from studio.engine.page import LINKED, STATE, TEXT, Node
from studio.engine.rules.finding import near_caption, sieve, with_mark
from studio.engine.stored import Stored

Repeats = Literal["", "adjacent", "spaced"]
_PLAIN_SELECTOR = re.compile(r"[a-z][a-z0-9-]*(?:\.[A-Za-z_][A-Za-z0-9_-]*)?")
_LISTS = ("ol", "ul")
_ALIASES_KEPT, _RIVALS_KEPT = 2, 24
# The matcher takes no anchor that it finds twice, so a few trials are enough.
_PAGES_TRIED, _RECORDS_TRIED = 3, 50


class Condition(Stored, frozen=True):
    cue: str
    value: str
    negated: bool = False

    def __post_init__(self) -> None:
        if self.cue not in CUES:
            raise ExtractorError(f"There is no cue {self.cue!r:.40}.")

    def holds(self, node: Node) -> bool:
        return (self.value in cues(node, self.cue)) != self.negated

    @property
    def is_caption(self) -> bool:
        return self.cue in CAPTIONS and not self.negated


class Step(Stored, frozen=True, dict=True, cache_hash=True):
    tag: str
    mark: str = ""
    conditions: tuple[Condition, ...] = ()
    index: int | None = None
    """Which of the children that pass to take. By default all."""
    repeats: Repeats = ""
    optional: bool = False
    anchor: bool = False
    """Whether mark and conditions suffice to find it anywhere in its record, or page."""
    recurs: bool = False
    """Whether its nodes also stand inside one another, as replies to comments do."""
    aliases: tuple[str, ...] = ()
    """Further marks that its nodes alone have. They serve if no child has the mark."""
    rivals: tuple[str, ...] = ()
    """The marks of siblings that play other roles. "" stands for having none."""
    widths: tuple[int, ...] = ()
    """If it goes by position: how many such siblings it has been seen among."""
    earliest: int = 0
    """If it repeats, or is a paragraph: the fewest siblings that it has been seen after."""

    def __post_init__(self) -> None:
        if not self.tag:
            raise ExtractorError("A step of the template has no tag.")

    def passing(self, nodes: list[Node]) -> list[Node]:
        for condition in self.conditions:
            nodes = [node for node in nodes if condition.holds(node)]
        if self.index is None:
            return nodes
        return [nodes[self.index]] if -len(nodes) <= self.index < len(nodes) else []

    def select(self, parent: Node) -> list[Node]:
        if self.recurs:
            return self.search(parent)
        if self._is_section:
            return _lists_in(self.passing(parent.children))
        tag, mark = self.tag, self.mark
        nodes = parent.named(tag)
        if mark and not (len(nodes) == 1 and nodes[0].has_mark(mark)):
            marked = [node for node in nodes if node.has_mark(mark)]
            nodes = marked or [n for n in nodes if any(map(n.has_mark, self.aliases))]
        if not self.conditions and self.index is None:
            return nodes
        return self.passing(nodes) or (
            self.passing(spanning_into(parent)) if self._by_column else []
        )

    def strangers(self, parent: Node) -> list[Node]:
        """Children that lack only the mark, and that no other role is known to claim."""
        mark, rivals = self.mark, self.rivals
        nodes = [
            node
            for node in parent.named(self.tag)
            if mark not in node.marks and not any(m in rivals for m in node.marks or ("",))
        ]
        return self.passing(nodes)

    def kin(self, parent: Node, *, by_name: bool) -> list[Node]:
        """Children with its mark on another tag, and strangers. `by_name`, only those whose mark
        goes on from its own, as `.pay-high` does from `.pay`."""
        mark = self.mark
        retagged = [n for n in parent.children if n.tag != self.tag and n.has_mark(mark)]
        strangers = self.strangers(parent)
        return self.passing(retagged) + [
            n for n in strangers if not by_name or any(own.startswith(mark) for own in n.marks)
        ]

    def respelt(self, parent: Node) -> list[Node]:
        """Editors put a `<p>` around one text and not the next, and number only some lists."""
        if self.tag in _LISTS:
            return _lists_in(self.passing(parent.children))
        rest = parent.children[self.earliest :]
        if self.tag != "p":
            return rest if [node.tag for node in rest] == ["p"] and not rest[0].marks else []
        is_bare = all(n.is_inline or n.tag == "br" for n in rest)
        return [parent.line(rest)] if is_bare and any(n.tag == TEXT for n in rest) else []

    def search(self, scope: Node) -> list[Node]:
        """The nodes at any depth of `scope` that have the mark and meet the conditions."""
        if self.mark:
            found = with_mark(scope, self.tag, self.mark, self.sieve)
        else:
            found = near_caption(scope, self.tag, self._caption)
        return self.passing(found)

    def lookalikes(self, scope: Node, taken: int) -> list[Node]:
        """All nodes with its class, if the page has more of them than were taken."""
        selector, top = _PLAIN_SELECTOR.fullmatch(self.tag + self.mark), scope.content[0].parent
        is_more = (
            selector and self.mark and top is not None and len(top.select(selector[0])) > taken
        )
        return self.search(scope) if is_more else []

    @cached_property
    def _is_section(self) -> bool:
        """Whether it stands for whatever lists there are under a heading."""
        is_bare = self.tag in _LISTS and not self.mark and self.index is None
        return is_bare and [(c.cue, c.negated) for c in self.conditions] == [("under", False)]

    @cached_property
    def _by_column(self) -> bool:
        return any(c.is_caption and c.cue == "column" for c in self.conditions)

    @cached_property
    def _caption(self) -> str:
        captions = (c.value for c in self.conditions if c.is_caption and c.cue != "column")
        return next((name for name in captions if name.endswith(":")), "")

    @cached_property
    def is_captioned(self) -> bool:
        return any(condition.is_caption for condition in self.conditions)

    @cached_property
    def is_named(self) -> bool:
        """Whether the page itself says what these nodes are."""
        return bool(self.mark) or self.is_captioned

    @cached_property
    def is_positional(self) -> bool:
        return self.index is not None or any(
            condition.cue in POSITIONS and not condition.negated for condition in self.conditions
        )

    def differs_by_order(self, other: "Step") -> bool:
        """Whether nothing but their order tells its nodes from the other's."""
        has_neighbour = any(each.cue in ("previous", "next") for each in self.conditions)
        is_alike = self.tag == other.tag and self.mark in ("", other.mark) and not self.is_captioned
        return is_alike and (self.is_positional or has_neighbour)

    @cached_property
    def is_paragraph(self) -> bool:
        return self.tag in ("p", TEXT) and not (self.mark or self.conditions or self.is_positional)

    @cached_property
    def may_be_respelt(self) -> bool:
        return self._is_section or (
            not self.optional and (self.is_paragraph or (self.tag in _LISTS and not self.mark))
        )

    @cached_property
    def is_plain(self) -> bool:
        """Whether it takes one child element, by tag and mark alone."""
        return self.tag[0].isalpha() and not (self.conditions or self.repeats or self.is_positional)

    @cached_property
    def sieve(self) -> str:
        """A selector that all elements with its tag and mark match, and few others."""
        return sieve(self.tag, self.mark) if self.mark else self.tag

    @cached_property
    def selector(self) -> str:
        """The step in CSS, if it is plain and any mark is a class."""
        selector = self.tag + self.mark
        return selector if self.is_plain and _PLAIN_SELECTOR.fullmatch(selector) else ""

    @cached_property
    def is_data(self) -> bool:
        return self.tag[:1] == "." or self.tag in (LINKED, STATE)

    @property
    def can_anchor(self) -> bool:
        is_findable = bool(self.mark or self._caption) and not self.is_data
        return is_findable and not self.is_positional and not self.recurs

    def excludes(self, other: "Step") -> bool:
        """Whether no node can be taken by both steps."""
        wanted = {c.cue: c.value for c in self.conditions if not c.negated}
        return (
            self.tag != other.tag
            or bool(self.mark and self.mark in other.rivals and other.mark in self.rivals)
            or (None not in (self.index, other.index) and self.index != other.index)
            or any(c.but(negated=not c.negated) in self.conditions for c in other.conditions)
            or any(
                wanted.get(c.cue, c.value) != c.value
                for c in other.conditions
                if not c.negated and c.cue in (*CAPTIONS, "previous")
            )
        )


Path = tuple[Step, ...]


def _lists_in(nodes: list[Node]) -> list[Node]:
    """The lists among the nodes, and those that they wrap."""
    return [
        n
        for node in nodes
        for n in ([node] if node.tag in _LISTS else node.children)
        if n.tag in _LISTS
    ]


def observed(step: Step, parents: Sequence[Node]) -> tuple[Step, list[Node]]:
    """The step with what the learning pages show about it, and the nodes that it takes."""
    chosen = [step.select(parent) for parent in parents]
    nodes = [node for some in chosen for node in some]
    widths = {len(p.named(step.tag)) for p in parents} if step.is_positional else set()
    aliases, rivals = _other_marks(step, parents, nodes) if step.mark else ((), ())
    has_place = step.is_paragraph or len(nodes) > sum(map(bool, chosen))
    step = step.but(
        optional=not all(chosen),
        aliases=aliases,
        rivals=rivals,
        widths=tuple(sorted(widths)),
        earliest=min((node.position for node in nodes), default=0) if has_place else 0,
    )
    return step, nodes


def _other_marks(
    step: Step, parents: Sequence[Node], nodes: list[Node]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    taken = set(nodes)
    own = Counter(mark for node in nodes for mark in node.marks)
    others = [node for parent in parents for node in parent.named(step.tag) if node not in taken]
    rivals = Counter(
        mark
        for node in others
        for mark in [mark for mark in node.marks if mark not in own] or node.marks or ("",)
    )
    elsewhere = {step.mark, *(mark for node in others for mark in node.marks)}
    aliases = [mark for mark in own if own[mark] == len(nodes) and mark not in elsewhere]
    return tuple(aliases[:_ALIASES_KEPT]), tuple(sorted(dict(rivals.most_common(_RIVALS_KEPT))))


def repeats_of(nodes: Collection[Node]) -> Repeats:
    """Whether nodes in page order repeat within a parent, and if so with others between them."""
    gaps = [b.position - a.position for a, b in pairwise(nodes) if a.parent is b.parent]
    if not gaps:
        return ""
    return "adjacent" if gaps.count(1) * 3 >= len(gaps) else "spaced"


def anchored(step: Step, nodes: list[Node], scopes: Sequence[Node]) -> tuple[Step, list[Node]]:
    """The step as an anchor, with the nodes that it then finds, if it could stand as one.

    It can if searching a page or record finds nothing but the step's own nodes wherever it has any.
    """
    if not (step.can_anchor and scopes):
        return step, nodes
    scope_set = set(scopes)
    own: dict[Node, list[Node]] = {}
    for node in nodes:
        scope = node
        while scope.parent is not None and (scope := scope.parent) not in scope_set:
            pass
        own.setdefault(scope, []).append(node)
    tried = _PAGES_TRIED if scopes[0].parent is None else _RECORDS_TRIED
    if any(step.search(scope) != own[scope] for scope in evenly(list(own), tried)):
        return step, nodes
    everywhere: list[Node] = []
    for scope in scopes:
        found = own.get(scope) or step.search(scope)
        everywhere += found if scope in own or step.repeats or len(found) == 1 else ()
    return step.but(anchor=True), everywhere
