"""A family: all nodes of some pages that have one path of tags, and the tests that divide them.

A set of members is an integer with a bit for each, so that tests combine at the speed of C.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from studio.engine.features import CAPTIONS, cues
from studio.engine.page import Node
from studio.engine.rules import Condition

# How much a test counts against a rule: the more, the likelier it is to fail on another page.
COSTS = {
    "mark": 1.0,
    "column": 1.0,
    "lead": 1.1,
    "after": 1.2,
    "under": 1.15,
    "before": 1.4,
    "attribute": 2.2,
    "has": 2.4,
    "shape": 2.5,
    "twin": 2.7,
    "nth": 2.8,
    "previous": 2.6,
    "next": 2.9,
}
_NEGATED, _ONE_PAGE_ONLY, _NO_COLON, _FAR_POSITION = 0.8, 3.0, 0.7, 0.15
# Above this many levels from the value, an element that has no siblings is tested by mark alone.
_NEAR = 3


class Test(NamedTuple):
    level: int
    condition: Condition
    cost: float
    members: int
    is_caption: bool
    """Whether it names the value in the template's own words."""


def bits(ranges: Iterable[tuple[int, int]], size: int) -> int:
    digits = bytearray(b"0" * (size + 1))
    for start, end in ranges:
        digits[start:end] = b"1" * (end - start)
    return int(digits[::-1], 2)


class Family:
    def __init__(self, tags: tuple[str, ...], roots: Sequence[Node], data: Set[str]) -> None:
        """`data` are texts that look like captions, but are known to be values."""
        self._data = data
        self.tags = tags
        nodes = list(roots)
        for tag in tags:
            nodes = [child for node in nodes for child in node.named(tag)]
        self.nodes = nodes
        self.everyone = (1 << len(nodes)) - 1
        self._page_count = len(roots)
        self._holders: dict[tuple[int, str], dict[str, list[Node]]] = {}
        self._tests: dict[tuple[int, str, str], Test] = {}

    def set_of(self, indexes: Iterable[int]) -> int:
        return bits(((index, index + 1) for index in indexes), len(self.nodes))

    def indexes(self, members: int) -> list[int]:
        return [index for index, digit in enumerate(reversed(f"{members:b}")) if digit == "1"]

    @cached_property
    def by_page(self) -> dict[int, int]:
        runs = groupby(range(len(self.nodes)), lambda index: self.nodes[index].page)
        return {page: self.set_of(indexes) for page, indexes in runs}

    @cached_property
    def _ranges(self) -> list[dict[Node, tuple[int, int]]]:
        """For each level, the members under each ancestor."""
        levels = [{node: (index, index + 1) for index, node in enumerate(self.nodes)}]
        for _ in self.tags[1:]:
            above: dict[Node, tuple[int, int]] = {}
            for node, (start, end) in levels[-1].items():
                if node.parent is not None:
                    above[node.parent] = (above.get(node.parent, (start,))[0], end)
            levels.append(above)
        return levels[::-1]

    def tests(self, indexes: Iterable[int], kinds: Sequence[str]) -> Iterator[Test]:
        """The tests of these kinds that one of these members passes, and some other does not."""
        lineages = [self.nodes[index].lineage() for index in indexes]
        for level, nodes in enumerate(zip(*lineages, strict=True)):
            everyone = self._ranges[level]
            is_telling = len(everyone) > len(self._ranges[max(level - 1, 0)])
            is_telling = is_telling or level >= len(self.tags) - _NEAR
            distinct = dict.fromkeys(nodes)
            for cue in kinds if is_telling else ("mark",):
                for value in {value: None for node in distinct for value in cues(node, cue)}:
                    is_shared = len(self._holding(level, cue).get(value, ())) >= len(everyone)
                    if not is_shared and not (cue in CAPTIONS and value in self._data):
                        yield self.test(level, cue, value)

    def test(self, level: int, cue: str, value: str) -> Test:
        if (level, cue, value) not in self._tests:
            holders = self._holding(level, cue).get(value, [])
            members = bits((self._ranges[level][node] for node in holders), len(self.nodes))
            # On a single page, siblings under one heading show those words only once.
            places = {node.parent if cue == "under" else node for node in holders}
            spread = len({node.page for node in holders} if self._page_count > 1 else places)
            has_colon = cue in CAPTIONS and value.endswith(":")
            cost = COSTS[cue] + _ONE_PAGE_ONLY * (spread < 2) * (0.4 if has_colon else 1)
            if cue in CAPTIONS:
                cost += _NO_COLON * (not has_colon)
            elif cue in ("nth", "twin"):
                cost += _FAR_POSITION * min(abs(int(value)), 5)
            elif not value or value.startswith("class="):
                cost += 1.5
            is_caption = cue in CAPTIONS and (has_colon or spread * 2 > self._page_count > 1)
            condition = Condition(cue, value)
            self._tests[level, cue, value] = Test(level, condition, cost, members, is_caption)
        return self._tests[level, cue, value]

    def passing(self, level: int, condition: Condition) -> int:
        test = self.test(level, condition.cue, condition.value)
        return (self.negated(test) if condition.negated else test).members

    def negated(self, test: Test) -> Test:
        condition = Condition(test.condition.cue, test.condition.value, negated=True)
        return Test(
            test.level, condition, test.cost + _NEGATED, self.everyone & ~test.members, False
        )

    def _holding(self, level: int, cue: str) -> dict[str, list[Node]]:
        if (level, cue) not in self._holders:
            holders: dict[str, list[Node]] = {}
            for node in self._ranges[level]:
                for value in cues(node, cue):
                    holders.setdefault(value, []).append(node)
            self._holders[level, cue] = holders
        return self._holders[level, cue]
