"""Find the cheapest selectors that match some elements of the example pages, and no others.

The first guess is the extractor's own rule, cut down to the element, its captions and the nearest
ancestor that has a name. While that matches too much, the most telling clue is added.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from studio.engine.export.plan.clues import CLASS, Clue, clues_to
from studio.engine.export.plan.selectors import Language, Part, Selector, Test, is_plain, negated
from studio.engine.page import ANY, LINE, Element, Node, RawNode
from studio.engine.rules import Path, Step

_ROUNDS, _TRIED, _KEPT = 4, 10, 5
# Matching all that the first guess wrongly matched weighs as much as this cost.
_ALL_WRONG = 9
# An ancestor this near is joined to the element by each tag between them.
_NEAR = 3
_HIGHEST, _A_LEVEL = 14, 0.25
_FEW = 60
_NEGATION = 1.5
# An element with a name of its own is set within an ancestor only if that costs no more than this.
_WORTH_ADDING = 2.5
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


Wrong = dict[RawNode, Case]
"""The elements that a selector should not have matched, and where."""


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
    """The best first. `way` leads up from one wanted element, and `held` are captions in it."""
    is_framed = any(node.tag == "#frame" for node, _ in way)
    way = list(takewhile(lambda level: level.node.tag[0] != "#", way))
    if not way:
        return [Selector((), in_row)]
    bare = Selector((Part(0, way[0].node.tag),), in_row)
    own = [(0, Clue(test, is_learnt=True)) for test in held]
    clues = [
        (Part(height, way[height].node.tag, (clue.test,)), clue.is_learnt)
        for height, clue in (*own, *_clues(way))
        if clue.test.is_in(language)
    ]
    parts = [part for part, _ in clues]
    parts += [Part(n, node.tag) for n, (node, _) in enumerate(way) if node.tag not in _UNRELIABLE]
    search = _Search(way, cases, language)
    first = search.first_guess(bare, parts, {part for part, is_learnt in clues if is_learnt})
    found = search.narrowed(first, parts)
    if is_framed:  # The script puts a frame's markup into the frame.
        found = [each.adding(Part(len(way) + 1, "iframe")) or each for each in found]
    # For a parser that nests sloppy markup otherwise: without the ancestors that have no name.
    named = tuple(part for part in found[0].parts if part.tests or not part.level)
    shorter = replace(found[0], parts=named, is_rooted=False)
    return [*found, replace(shorter, dropped=found[0].cost - shorter.cost + 0.5)]


def _clues(way: Sequence[Level]) -> Iterator[tuple[int, Clue]]:
    for height, (node, step) in enumerate(way[:_HIGHEST]):
        for clue in clues_to(node, step) if node.tag not in _UNRELIABLE else ():
            if height > _NEAR and clue.test.css.startswith(":has(") and not clue.is_learnt:
                continue
            cost = clue.test.cost + _A_LEVEL * height
            yield height, clue._replace(test=clue.test._replace(cost=cost))


class _Search:
    def __init__(self, way: Sequence[Level], cases: Sequence[Case], language: Language) -> None:
        self._way, self._cases, self._language = way, cases, language

    def fits(self, selector: Selector | None) -> bool:
        """Whether it misses nothing."""
        return selector is not None and all(
            case.wanted.issubset(case.matches(selector)) for case in self._cases if case.wanted
        )

    def first_guess(self, bare: Selector, parts: list[Part], learnt: set[Part]) -> Selector:
        selector = bare
        # Parsers differ on where the head ends, and supply a body or not.
        parts = [part for part in parts if part.tag not in ("head", "body") or not part.level]

        def add(choice: Iterable[Part]) -> Part | None:
            nonlocal selector
            for part in sorted(choice, key=lambda part: sum(test.cost for test in part.tests)):
                if (grown := selector.adding(part)) and self.fits(grown):
                    selector = grown
                    return part
            return None

        titled = [part for part in parts if part in learnt and part.tests[0].reads_text]
        for level in dict.fromkeys(part.level for part in titled):
            # "Maker" must be the whole caption if there is also "Maker's number".
            spelt = {p: selector.adding(p) for p in titled if p.level == level}
            wrong = {p: len(_wrong(s, self._cases)) for p, s in spelt.items() if s and self.fits(s)}
            add(part for part in wrong if wrong[part] == min(wrong.values()))
            add(p for p in parts if p in learnt and p not in titled and p.level == level)
        # A mark that learning did not need, such as `in-stock`, may be only these pages'.
        names = [p for p in parts if p in learnt and p not in titled]
        own = add(part for part in names if part.level == 0)
        if own and (bare.in_row or _IS_TELLING.match(own.tests[0].css)):
            return selector
        add(p for p in names if p.level and not (own and p.tests[0].cost > _WORTH_ADDING))
        reach = min((part.level for part in selector.parts if part.tests), default=_NEAR)
        for level in range(1, min(reach, _NEAR)):
            add(part for part in parts if part.level == level and not part.tests)
        return selector

    def narrowed(self, first: Selector, parts: list[Part]) -> list[Selector]:
        cases = [case for case in self._cases if case.wrong(first)]
        wrong = {first: _wrong(first, cases)}

        def rank(selector: Selector, left: Sized) -> float:
            return selector.cost + (
                _NEGATION + _ALL_WRONG * len(left) / len(wrong[first]) if left else 0
            )

        @cache
        def survivors(part: Part) -> Wrong:
            """What the first guess still wrongly matches with this part, if it misses nothing."""
            is_useless = len(wrong[first]) <= _FEW and all(_has(e, part) for e in wrong[first])
            grown = None if is_useless else first.adding(part)
            left = _wrong(grown, cases) if grown else wrong[first]
            return left if len(left) < len(wrong[first]) and self.fits(grown) else wrong[first]

        selector = first if cases else None
        for _ in range(_ROUNDS):
            if selector is None:
                break
            # A search of the pages takes time, so only the likeliest additions are tried.
            guesses: dict[Selector, Sized] = dict.fromkeys(self._spelt_out(selector), ())
            for part in (*parts, *self._exclusions(wrong[selector])):
                left = wrong[selector].keys() & survivors(part).keys()
                if len(left) < len(wrong[selector]) and (grown := selector.adding(part)):
                    guesses[grown] = left
            ranked = sorted(
                guesses.keys() - wrong.keys(), key=lambda s: (rank(s, guesses[s]), s.xpath)
            )
            tried = {each: _wrong(each, cases) for each in ranked[:_TRIED] if self.fits(each)}
            wrong |= tried
            cheapest = min((s.cost for s in wrong if not wrong[s]), default=math.inf)
            hopeful = (each for each in tried if wrong[each] and each.cost < cheapest)
            selector = min(hopeful, key=lambda each: rank(each, wrong[each]), default=None)
        best = sorted(wrong, key=lambda each: rank(each, wrong[each]))
        exact = [each for each in best if not wrong[each]][:_KEPT]
        near = [each for each in best if wrong[each]][: 1 if exact else _KEPT]
        return [*exact, *near, first, *self._spelt_out(exact[0] if exact else first)]

    def _spelt_out(self, selector: Selector) -> Iterator[Selector]:
        """With each tag from the row, or from its first part, down to the element."""
        top = len(self._way) if selector.in_row else selector.parts[0].level
        tags = [node.tag for node, _ in self._way[:top]]
        if top > _NEAR + 2 or any(tag in _UNRELIABLE for tag in tags):
            return
        for level, tag in enumerate(tags):
            selector = selector.adding(Part(level, tag)) or selector
        yield replace(selector, is_rooted=selector.in_row)

    def _exclusions(self, wrong: Wrong) -> Iterator[Part]:
        """Tests against what sets a wrong match apart from the wanted ones."""
        element, case = next(iter(wrong.items()))
        first = case.scope.find(element)
        lineage = reversed(first.lineage() if first else ())
        for height, (other, own) in enumerate(zip(lineage, self._way[: _NEAR + 1], strict=False)):
            if other.tag != own.node.tag:
                if height and is_plain(tag := other.tag):  # As a former price stands in a `del`.
                    inside = Test(f"{tag} *", f"ancestor::{tag}", CLASS)
                    yield Part(0, self._way[0].node.tag, (negated(inside, _NEGATION),))
                return
            for test, _ in clues_to(other, None):
                if test.is_in(self._language) and not (test.is_position or test.reads_text):
                    yield Part(height, other.tag, (negated(test, _NEGATION),))


def _has(element: RawNode, part: Part) -> bool:
    """Whether the element's ancestor at the part's level passes. It spares a search."""
    line = [element, *islice(element.ancestors, part.level + 1)][part.level :]
    found = line[1].xpath(part.xpath) if len(line) > 1 else []
    return isinstance(found, list) and any(each == line[0] for each in found)


def _wrong(selector: Selector, cases: Iterable[Case]) -> Wrong:
    return {element: case for case in cases for element in case.wrong(selector)}
