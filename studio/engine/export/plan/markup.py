"""The picks that may give the values which a rule of the extractor reads from elements."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from soupsieve import escape

from studio.engine.export.plan.clues import contains, spellings
from studio.engine.export.plan.narrowing import NEAR, Case, Level, levels, selectors_for
from studio.engine.export.plan.patterns import SHAPES, cutting, quoted
from studio.engine.export.plan.picks import Pick, Take
from studio.engine.export.plan.selectors import (
    CAPTION,
    NAME,
    POSITION,
    STEP,
    WEAK,
    Language,
    Part,
    Selector,
    Test,
)
from studio.engine.features import evenly, header_of, shape
from studio.engine.page import STRUCK, TEXT, Lens, Node, RawNode
from studio.engine.rules import Route, Step

# Selectors are searched on this many rows at most. They are then tried on all.
_MOST_CASES = 300
# The patterns by which a table, which has no helpers, may get an image's address from an attribute.
_FIRST, _LAST = (r"^(\S+)",), (r"(\S+) [\d.]+[wx]$",)
_BY_ATTRIBUTE: dict[str, list[tuple[str, ...]]] = {
    "image": [()],
    "largest": [_LAST, _FIRST],
    "smallest": [_FIRST, _LAST],
}


class Scope(NamedTuple):
    """A page or a row, with the nodes that a rule reads in it."""

    top: Node
    is_row: bool
    nodes: Sequence[Node]
    others: Sequence[Node]
    """Those of the field's other rules."""


def picks_in_markup(route: Route, scopes: Sequence[Scope], language: Language) -> Iterator[Pick]:
    search = _Search(route, scopes, language)
    node, lens = search.node, route.reading.lens
    patterns, split = cutting(route.reading, search.node.text)
    last = route.path[-1]
    shapes = [c.value for c in last.conditions if c.cue == "shape" and not c.negated]
    sieve = tuple(SHAPES[each] for each in shapes if each in SHAPES and not lens.attribute)
    whole = _from_element(search, lens) if node.element is not None else _from_text(search, sieve)
    for pick in (*whole, *_by_caption(search, lens)):
        pick = replace(
            pick, patterns=pick.patterns + patterns, split=split, distinct=route.reading.distinct
        )
        yield pick
        if sieve and node.element is not None:
            yield replace(pick, patterns=sieve + pick.patterns, cost=pick.cost + CAPTION)
        if pick.index is None and all(len(scope.nodes) <= 1 for scope in scopes):
            yield replace(pick, index=0, cost=pick.cost + POSITION - WEAK / 2)


class _Search:
    def __init__(self, route: Route, scopes: Sequence[Scope], language: Language) -> None:
        self.language, self.cut = language, route.reading.cut
        self.scopes = evenly(scopes, _MOST_CASES)
        if not any(scope.nodes for scope in self.scopes):
            self.scopes += [next(scope for scope in scopes if scope.nodes)]
        first = next(scope for scope in self.scopes if scope.nodes)
        self.node, self.row = first.nodes[0], first.top if first.is_row else None
        self.nodes = [node for scope in self.scopes for node in scope.nodes]
        self.way = levels(self.node, route.path, self.row)
        self.used = {c.cue for c in route.path[-1].conditions if not c.negated}

    def above(self, height: int, captions: Sequence[Test] = ()) -> list[Selector]:
        """For the elements that stand this far above the values' nodes."""
        return self.selectors(self.way[height:], lambda node: _ancestor(node, height), captions)

    def selectors(
        self, way: Sequence[Level], holder: Callable[[Node], Node | None], captions: Sequence[Test]
    ) -> list[Selector]:
        """For the elements that `holder` gives for the values' nodes."""

        def elements(nodes: Sequence[Node]) -> frozenset[RawNode]:
            holders = filter(None, map(holder, nodes))
            return frozenset(each.element for each in holders if each.element is not None)

        cases = [Case(s.top, elements(s.nodes), elements(s.others)) for s in self.scopes]
        return selectors_for(way, cases, self.language, in_row=bool(self.row), held=captions)


def _ancestor(node: Node | None, height: int) -> Node | None:
    return _ancestor(node.parent, height - 1) if node and height else node


def _from_element(search: _Search, lens: Lens) -> Iterator[Pick]:
    takes: list[Take] = ["text", "spaced text"]
    if lens.attribute:
        special = lens.take in ("image", "largest", "smallest")
        takes = [lens.take, "attribute"] if special else ["attribute"]  # type: ignore[list-item]
    elif lens.take:
        takes = ["selected"] if lens.take == "selected" else ["hidden text", *takes]
    elif STRUCK in lens.without:
        takes.insert(0 if shape(search.node.text) == "price" else 2, "price")
    kinds = (kind.partition(".") for kind in lens.without if kind != STRUCK)
    without = ", ".join(escape(tag) + dot + escape(name) for tag, dot, name in kinds)
    if not lens.attribute:
        yield from _beside_caption(search)
    for height, (cell, step) in enumerate(search.way if search.row else ()):
        if step and _by_column(step) and (header := header_of(cell)):
            tags = [Part(n, search.way[n].node.tag) for n in range(max(height, 1))]
            inside = Selector(tuple(reversed(tags)), in_row=True)
            yield Pick(inside, takes[0], lens.attribute, header.text, without, cost=CAPTION)
    for selector in search.above(0):
        unsure = POSITION * (_is_captioned(search.way) and not selector.reads_text)
        for take in takes:
            yield Pick(selector, take, lens.attribute, "", without, cost=unsure)
        if not lens.attribute:  # For a table, which cannot leave out hidden parts.
            yield Pick(selector, "own text", cost=POSITION + unsure)
        for patterns in _BY_ATTRIBUTE.get(lens.take, ()):
            name = lens.portion(search.node).attribute
            yield Pick(selector, "attribute", name, patterns=patterns, cost=STEP)


def _by_column(step: Step) -> bool:
    return any(condition.cue == "column" for condition in step.conditions)


def _is_captioned(way: Sequence[Level]) -> bool:
    return any(step and step.is_captioned and not _by_column(step) for _, step in way)


def _beside_caption(search: _Search) -> Iterator[Pick]:
    """CSS cannot test a caption that is a bare text, as in `<a>Austen</a> (Author)`."""
    node = search.node
    for side, offset in (("after", -1), ("before", 1)):
        beside = node.siblings[max(node.position + offset, 0) :][:1]
        if side in search.used and beside and beside[0].tag == TEXT:
            for selector in search.above(1):
                for pattern in _caption_patterns(beside[0].text):
                    yield Pick(selector, "children", beside=(side, pattern), cost=CAPTION + NAME)


def _caption_patterns(text: str) -> list[str]:
    words = [quoted(each) for each in spellings(text)]
    return [*words, *(rf"^\W*{each}s?\W*$" for each in words[:1])]


def _from_text(search: _Search, sieve: tuple[str, ...]) -> Iterator[Pick]:
    """A text or a line has no element of its own: its parent finds it, or what precedes it."""
    node, parent = search.node, search.node.parent
    if parent is None:
        return
    pieces = parent.named(node.tag)
    earlier = [each for each in node.siblings[: node.position] if each.text]
    caption = node.text if "lead" in search.used else ""
    caption = caption or (earlier[-1].text if earlier and search.used & {"after", "under"} else "")
    # The parent holds the caption, but only the caption's own place tells which text is meant.
    unsure = POSITION if caption else 0
    takes: list[Take] = ["own text", "lines"] if node.tag == TEXT else ["lines", "own text"]
    for selector in search.above(1, list(contains(parent, caption))):
        if node.text == parent.text:
            yield Pick(selector, cost=unsure)
        elif search.cut:
            cost = 2 * STEP if search.cut.is_keyed or search.cut.form else POSITION
            yield from (Pick(selector, take, cost=cost) for take in ("text", "spaced text"))
        for take, cost in zip(takes, (0, 2 * STEP), strict=True):
            yield Pick(selector, take, patterns=sieve, cost=cost + unsure)
            for words in _caption_patterns(caption):
                if "lead" in search.used:
                    yield Pick(selector, take, patterns=(rf"^(\W*{words}.*)",), cost=cost + NAME)
                else:
                    yield Pick(selector, take, beside=("after", words), cost=cost + NAME)
        for back in (0, len(pieces)) if node in pieces else ():
            yield Pick(selector, takes[0], index=pieces.index(node) - back, cost=POSITION + unsure)
    before = _element_before(node)
    if before and node.tag == TEXT and all(map(_element_before, search.nodes)):
        way = [Level(before, None), *search.way[1:]]
        is_caption = bool(caption) and before.text == caption
        captions = list(contains(before, caption)) if is_caption else []
        for selector in search.selectors(way, _element_before, captions):
            yield Pick(selector, "text after", cost=STEP if is_caption else NAME + unsure)


def _element_before(node: Node) -> Node | None:
    before = node.siblings[node.position - 1] if node.position and node.siblings else None
    return before if before and before.element is not None else None


def _by_caption(search: _Search, lens: Lens) -> Iterator[Pick]:
    """Where an element says "ISBN: 978-3", a pattern can go by the caption, though CSS cannot."""
    near = search.way[: NEAR + 1]
    if lens.attribute or not _is_captioned(near[:-1]):
        return
    for height, (above, _) in enumerate(near[1:], 1):
        caption, found, rest = above.text.rpartition(search.node.text)
        if found and spellings(caption) and not rest:
            way = [Level(each, step and step.but(conditions=())) for each, step in search.way]
            patterns = (f"^{quoted(caption.strip())} ?(.+)",)
            for selector in search.selectors(way[height:], partial(_ancestor, height=height), ()):
                yield Pick(selector, "text", patterns=patterns, cost=POSITION)
                yield Pick(selector, "spaced text", patterns=patterns, cost=POSITION)
            return
