"""Find the cheapest selectors that match some elements of the example pages, and no others.

The first guess is the extractor's own rule, cut down to the element, its captions and the nearest
ancestor that has a name. While that matches too much, the most telling clue is added.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from studio.engine.export.plan.clues import Clue, clues_to
from studio.engine.export.plan.selectors import (
    CLASS,
    NAME,
    STEP,
    WEAK,
    Language,
    Part,
    Selector,
    Test,
    is_plain,
    negated,
)
from studio.engine.page import ANY, LINE, Element, Node, RawNode
from studio.engine.rules import Path, Step

# The search adds up to this many clues, and offers as many of the selectors that it met.
_FEW = 4
# Matching all that the first guess wrongly matched weighs as much as this cost.
_ALL_WRONG = 9
NEAR = 3
"""An ancestor this near is joined to the element by each tag between them."""
# No ancestor further up gives a clue.
_HIGHEST = 14
# An id needs no ancestor at all, nor does a class that names its block, as `.card__price` does.
_IS_TELLING = re.compile(r"#|\..*\w__\w")
# Only browsers supply a missing `tbody`.
_UNRELIABLE = ("tbody", "html")


class Case(NamedTuple):
    """A page or a row, and what a selector has to match in it."""

    scope: Node
    wanted: frozenset[RawNode]
    harmless: frozenset[RawNode] = frozenset()
    """What it may match besides."""

    def matches(self, selector: Selector) -> list[RawNode]:
        scope = self.scope
        is_top = scope.element is None or scope.tag == "#shadow"
        top = scope.content[0].parent if is_top else scope.element
        found = [] if top is None else top.xpath(selector.xpath)
        return [e for e in found if isinstance(e, Element)] if isinstance(found, list) else []

    def wrong(self, selector: Selector) -> list[RawNode]:
        return [
            e for e in self.matches(selector) if e not in self.wanted and e not in self.harmless
        ]


class Level(NamedTuple):
    node: Node
    step: Step | None


def levels(node: Node, path: Path, row: Node | None = None) -> list[Level]:
    """From a node up to its row, each with the step of the path that leads to it."""
    above = takewhile(lambda each: each is not row, reversed(node.lineage()))
    steps = [step for step in path[:-1] if step.tag != LINE] + list(path[-1:])
    found = []
    for each in above:
        is_on_path = bool(steps) and steps[-1].tag in (each.tag, ANY)
        found.append(Level(each, steps.pop() if is_on_path else None))
    return found


def selectors_for(
    way: Sequence[Level],
    cases: Sequence[Case],
    language: Language,
    *,
    in_row: bool = False,
    held: Iterable[Test] = (),
) -> list[Selector]:
    """`way` leads up from one wanted element, and `held` are captions in it."""
    is_framed = any(node.tag == "#frame" for node, _ in way)
    way = list(takewhile(lambda level: level.node.tag[0] != "#", way))
    if not way:
        return [Selector((), in_row)]
    search = _Search(way, cases, language, held)
    found = search.narrowed(search.first_guess(Selector((Part(0, way[0].node.tag),), in_row)))
    if is_framed:  # The script puts a frame's markup into the frame.
        found = [each.adding(Part(len(way) + 1, "iframe")) or each for each in found]
    # For a parser that nests sloppy markup otherwise: without the ancestors that have no name.
    named = tuple(part for part in found[0].parts if part.tests or not part.level)
    shorter = replace(found[0], parts=named, is_rooted=False)
    return [*found, replace(shorter, dropped=found[0].cost - shorter.cost + 2 * STEP)]


class _Search:
    def __init__(
        self, way: Sequence[Level], cases: Sequence[Case], language: Language, held: Iterable[Test]
    ) -> None:
        self._way, self._cases, self._language = way, cases, language
        self._parts: dict[Part, bool] = {}
        """What can be added to a selector, each with whether the extractor's rule goes by it."""
        for height, (node, step) in enumerate(way[:_HIGHEST]):
            own = [Clue(test, is_learnt=True) for test in held if not height]
            for test, is_learnt in (*own, *clues_to(node, step)):
                is_far = height > NEAR and test.css.startswith(":has(") and not is_learnt
                if test.is_in(language) and node.tag not in _UNRELIABLE and not is_far:
                    self._parts[Part(height, node.tag, (test.dearer(STEP * height),))] = is_learnt
        tags = (Part(height, node.tag) for height, (node, _) in enumerate(way))
        self._parts |= {part: False for part in tags if part.tag not in _UNRELIABLE}

    def _fits(self, selector: Selector) -> bool:
        """Whether it misses nothing."""
        return all(c.wanted.issubset(c.matches(selector)) for c in self._cases if c.wanted)

    def first_guess(self, selector: Selector) -> Selector:
        # Parsers differ on where the head ends, and supply a body or not.
        parts = [p for p in self._parts if p.tag not in ("head", "body") or not p.level]
        titles = [p for p in parts if self._parts[p] and p.tests[0].reads_text]
        names = [p for p in parts if self._parts[p] and p not in titles]

        def fitting(some: Iterable[Part]) -> Iterator[Selector]:
            cheapest = sorted(some, key=lambda part: sum(test.cost for test in part.tests))
            return filter(self._fits, filter(None, map(selector.adding, cheapest)))

        for level in dict.fromkeys(part.level for part in titles):
            # "Maker" must be the whole caption if there is also "Maker's number".
            spelt = fitting(p for p in titles if p.level == level)
            selector = min(spelt, key=lambda each: len(_wrong(each, self._cases)), default=selector)
            selector = next(fitting(p for p in names if p.level == level), selector)
        # A mark that learning did not need, such as `in-stock`, may be only these pages'.
        if named := next(fitting(p for p in names if not p.level), None):
            selector = named
            if selector.in_row or any(_IS_TELLING.match(t.css) for t in named.parts[-1].tests):
                return selector
            names = [part for part in names if part.tests[0].cost <= NAME + WEAK]
        selector = next(fitting(p for p in names if p.level), selector)
        reach = min((part.level for part in selector.parts if part.tests), default=NEAR)
        for level in range(1, min(reach, NEAR)):
            selector = next(fitting(p for p in parts if p.level == level and not p.tests), selector)
        return selector

    def narrowed(self, first: Selector) -> list[Selector]:
        """The best first."""
        cases = [case for case in self._cases if case.wrong(first)]
        wrong = cache(lambda selector: _wrong(selector, cases))

        def rank(selector: Selector) -> float:
            left = len(wrong(selector))
            return selector.cost + (left and WEAK + _ALL_WRONG * left / len(wrong(first)))

        met, selector, parts = [first], first, list(self._parts)
        for _ in range(_FEW if cases else 0):
            left = wrong(selector)
            offered = (*parts, *self._exclusions(*left[0]))
            grown = {p: selector.adding(p) for p in offered if not all(_has(e, p) for e, _ in left)}
            better = {p: s for p, s in grown.items() if s and len(wrong(s)) < len(left)}
            parts = [p for p in better if self._fits(better[p])]  # No other will help later.
            new = [*map(better.__getitem__, parts), *filter(self._fits, self._spelt_out(selector))]
            new = [each for each in new if each not in met]
            met += new
            bound = min((each.cost for each in met if not wrong(each)), default=math.inf)
            if not (hopeful := [each for each in new if wrong(each) and each.cost < bound]):
                break
            selector = min(hopeful, key=rank)
        met.sort(key=rank)
        exact = [each for each in met if not wrong(each)][:_FEW]
        near = [each for each in met if wrong(each)][: 1 if exact else _FEW]
        return [*exact, *near, first, *self._spelt_out(exact[0] if exact else first)]

    def _spelt_out(self, selector: Selector) -> Iterator[Selector]:
        """With each tag from the row, or from its first part, down to the element."""
        top = len(self._way) if selector.in_row else selector.parts[0].level
        tags = [node.tag for node, _ in self._way[:top]]
        if top > NEAR + 2 or any(tag in _UNRELIABLE for tag in tags):
            return
        for level, tag in enumerate(tags):
            selector = selector.adding(Part(level, tag)) or selector
        yield replace(selector, is_rooted=selector.in_row)

    def _exclusions(self, element: RawNode, case: Case) -> Iterator[Part]:
        """Tests against what sets a wrong match apart from the wanted ones."""
        lineage = reversed(node.lineage() if (node := case.scope.find(element)) else ())
        for height, (other, own) in enumerate(zip(lineage, self._way[: NEAR + 1], strict=False)):
            if other.tag != own.node.tag:
                if height and is_plain(tag := other.tag):  # As a former price stands in a `del`.
                    inside = Test(f"{tag} *", f"ancestor::{tag}", CLASS)
                    yield Part(0, self._way[0].node.tag, (negated(inside),))
                return
            for test, _ in clues_to(other, None):
                if test.is_in(self._language) and not (test.is_position or test.reads_text):
                    yield Part(height, other.tag, (negated(test),))


def _has(element: RawNode, part: Part) -> bool:
    """Whether the element's ancestor at the part's level passes. It spares a search of the page."""
    line = [element, *islice(element.ancestors, part.level + 1)][part.level :]
    found = line[1].xpath(part.xpath) if len(line) > 1 else []
    return isinstance(found, list) and any(each == line[0] for each in found)


def _wrong(selector: Selector, cases: Iterable[Case]) -> list[tuple[RawNode, Case]]:
    """The elements that it should not have matched, and where."""
    return [(element, case) for case in cases for element in case.wrong(selector)]
