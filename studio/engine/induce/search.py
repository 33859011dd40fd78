"""Searching for the fewest, safest tests under which a family gives a field's annotated values.

Annotated pages say what is right. The others break ties: a rule should find something on them too,
no more of it than on the annotated pages, and of the same shape.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from studio.engine.features import CAPTIONS, evenly, shape
from studio.engine.induce.family import COSTS, Family, Test
from studio.engine.page import Reading, comparable

Texts = Mapping[int, Sequence[str]]
"""A field's values by page number."""
Values = Mapping[int, Counter[str]]
"""The same, counted in comparable form."""

# A second rule can add what the first misses, but cannot take back what it gets wrong.
_PRECISION_WEIGHT = 0.75
# Repeats count less than distinct values: one heading is rightly repeated in every record.
_REPEAT_WEIGHT = 0.3
# What it costs, in the units of a test, to be amiss on all pages that have no annotation.
_EMPTY, _TOO_MANY, _ODD = 5.0, 8.0, 8.0
_DISORDER = 20.0
# A sound test that leaves out the repeats costs less than this, and a contrived one more.
_DROPPING_REPEATS = 3.3
# The kinds of test that are tried in turn, each unless a right choice costs less than this already.
_ROUNDS = ((("mark",), 1.0), (("mark", *CAPTIONS), 1.1), (tuple(COSTS), 2.5))
_BEAM, _BEAM_WHOLE, _MOST_TESTS, _EXAMPLES, _AMBIGUOUS_KEPT = 3, 2, 5, 10, 100


def counted(texts: Texts) -> dict[int, Counter[str]]:
    return {page: Counter(filter(None, map(comparable, some))) for page, some in texts.items()}


class Wanted:
    """A field's annotated values, less those that earlier rules give."""

    def __init__(
        self, annotated: Texts, given: Values, open_pages: Sequence[int], is_one_record: bool
    ) -> None:
        self.truth = truth = counted(annotated)
        self._successions = {
            (page, *pair)
            for page, texts in annotated.items()
            for pair in pairwise(map(comparable, texts))
        }
        self.missing = {page: truth[page] - given.get(page, Counter()) for page in truth}
        self.open_pages = open_pages
        """The pages without annotation on which a rule is expected to find something."""
        texts = [text for values in truth.values() for text in values]
        self._shapes = set(map(shape, evenly(texts, 200)))
        self._longest = max(map(len, texts), default=0)
        self.is_everywhere = all(truth.values())
        self.is_single = all(values.total() <= 1 for values in truth.values())
        self.is_set = (
            is_one_record
            and not self.is_single
            and all(len(values) == values.total() for values in truth.values())
        )
        """Whether it is a list that may be meant without its repeats."""
        self.unit = min(0.002, 0.1 / (sum(values.total() for values in truth.values()) or 1))
        """One unit of cost, in F1: less than one error, so that a cheap test is worth fixing it."""

    def disorder(self, texts: Texts) -> float:
        """The cost of giving values in another order than the annotations, as wrong columns do."""
        pairs = [
            (p, *pair) for p in self.truth for pair in pairwise(map(comparable, texts.get(p, ())))
        ]
        return _DISORDER * sum(pair not in self._successions for pair in pairs) / (len(pairs) or 1)

    def is_odd(self, text: str) -> bool:
        return shape(text) not in self._shapes or len(text) > 5 * self._longest + 60

    def misfit(self, empty: int, crowded: int, odd: float) -> float:
        """From how many open pages give nothing or several values, and the share of odd values."""
        per_page = _EMPTY * empty * self.is_everywhere + _TOO_MANY * crowded * self.is_single
        return per_page / (len(self.open_pages) or 1) + _ODD * odd


def fit(distinct: int, hits: int, extra: int, sizes: tuple[int, int], weight: float = 0.5) -> float:
    """A harmonic mean of precision and recall. `sizes` are the distinct and all wanted values."""
    if not hits:
        return 0.0
    recall = (1 - _REPEAT_WEIGHT) * distinct / sizes[0] + _REPEAT_WEIGHT * hits / sizes[1]
    return 1 / (weight * (hits + extra) / hits + (1 - weight) / recall)


class Choice(NamedTuple):
    score: float
    members: int
    tests: tuple[Test, ...]


class Goal:
    """How well any set of a family's members, read in one way, gives what is wanted."""

    def __init__(
        self, family: Family, reading: Reading, wanted: Wanted, fixed: tuple[Test, ...] = ()
    ) -> None:
        """Only the members that pass the `fixed` tests count."""
        self.family, self.reading, self._wanted, self.fixed = family, reading, wanted, fixed
        holders: dict[tuple[int, str], list[int]] = {}
        live, right, wrong, odd = [], [], [], []
        for index, node in enumerate(family.nodes):
            page, parts = node.page, reading.parts(node)
            texts = [text for part, _ in parts if (text := comparable(part))]
            if not texts or not all(test.members >> index & 1 for test in fixed):
                continue
            live.append(index)
            if page not in wanted.truth:
                odd += [index] * any(map(wanted.is_odd, texts))
            elif any(text not in wanted.truth[page] for text in texts):
                wrong.append(index)
            for text in texts if page in wanted.missing else ():
                if text in wanted.missing[page]:
                    holders.setdefault((page, text), []).append(index)
                    right.append(index)
        self.live, self.right = family.set_of(live), family.set_of(right)
        self.wrong, self._odd = family.set_of(wrong), family.set_of(odd)
        self._open = [family.by_page.get(page, 0) & self.live for page in wanted.open_pages]
        self._count(holders)

    def _count(self, holders: dict[tuple[int, str], list[int]]) -> None:
        """A value that one member gives is a bit. One that several give needs a count."""
        missing, cut = self._wanted.missing, self.reading.cut
        several = [key for key, indexes in holders.items() if len(indexes) > 1]
        self._once = self.family.set_of(held[0] for held in holders.values() if len(held) == 1)
        if cut and cut.separators:
            several, self._once = list(holders), 0
        kept = evenly(several, _AMBIGUOUS_KEPT)
        self._several = [
            (sum(1 << index for index in set(holders[key])), missing[key[0]][key[1]])
            for key in kept
        ]
        dropped = set(several).difference(kept)
        self._sizes = (
            sum(map(len, missing.values())) - len(dropped),
            sum(values.total() for values in missing.values())
            - sum(missing[page][text] for page, text in dropped),
        )

    def tally(self, members: int) -> tuple[int, int, int]:
        """Distinct values hit, all hits, and extras."""
        distinct = hits = (members & self._once).bit_count()
        extra = (members & self.wrong).bit_count()
        for holders, needed in self._several:
            if count := (members & holders).bit_count():
                distinct += 1
                hits += count if count < needed else needed
                extra += count - needed if count > needed else 0
        return distinct, hits, extra

    def misfit(self, members: int) -> float:
        chosen = [members & page for page in self._open]
        total = sum(page.bit_count() for page in chosen)
        return self._wanted.misfit(
            chosen.count(0),
            sum(page.bit_count() > 1 for page in chosen),
            sum((page & self._odd).bit_count() for page in chosen) / (total or 1),
        )

    def choice(self, tests: tuple[Test, ...]) -> Choice:
        members = self.live
        for test in tests:
            members &= test.members
        cost = sum(test.cost for test in tests) + self.misfit(members)
        distinct, hits, extra = self.tally(members)
        if self._wanted.is_set and extra > (wrong := (members & self.wrong).bit_count()):
            extra, cost = wrong, cost + _DROPPING_REPEATS
        quality = fit(distinct, hits, extra, self._sizes, _PRECISION_WEIGHT)
        return Choice(quality - self._wanted.unit * cost, members, tests)

    def in_order(self, choice: Choice) -> Choice:
        """The choice with the order of its values counted in, which is too slow to do for all."""
        if not self._several:
            return choice
        texts: dict[int, list[str]] = {}
        for index in self.family.indexes(choice.members & self.right):
            node = self.family.nodes[index]
            texts.setdefault(node.page, []).extend(text for text, _ in self.reading.parts(node))
        return choice._replace(
            score=choice.score - self._wanted.unit * self._wanted.disorder(texts)
        )


def search(goal: Goal, *, named_only: bool) -> Choice:
    """Marks and captions are tried alone first: they are cheap to find, and nothing beats them."""
    best = goal.in_order(goal.choice(()))
    ceiling = goal.tally(goal.right)[:2]
    is_data = goal.family.tags[-1][0] == "."  # There, only a position tells an array's items apart.
    for kinds, enough in _ROUNDS[:-1] if named_only and not is_data else _ROUNDS:
        cost = sum(test.cost for test in best.tests) + goal.misfit(best.members)
        is_right = goal.tally(best.members) == (*ceiling, 0) and best == goal.choice(best.tests)
        if is_right and cost < enough:
            break
        best = max(best, _beam(goal, _candidates(goal, kinds)), key=_score)
    return best


def _score(choice: Choice) -> float:
    return choice.score


def _candidates(goal: Goal, kinds: Sequence[str]) -> list[Test]:
    """What some right members pass and some others fail. Of equal tests, the cheapest."""
    family = goal.family
    right = evenly(family.indexes(goal.right), _EXAMPLES)
    others = evenly(family.indexes(goal.wrong), _EXAMPLES)
    tests = dict.fromkeys(family.tests(right, kinds))
    passed = list(tests)
    tests |= dict.fromkeys(family.tests(others, kinds))
    cheapest: dict[int, Test] = {}
    for test in sorted([*passed, *map(family.negated, tests)], key=lambda t: (t.cost, -t.level)):
        if test.members & goal.right:
            cheapest.setdefault(test.members & goal.live, test)
    return list(cheapest.values())


def _beam(goal: Goal, tests: list[Test]) -> Choice:
    best = goal.choice(())
    beam, seen = [best], {best.members}
    ceiling = goal.tally(best.members)[0]
    best = goal.in_order(best)
    for _ in range(_MOST_TESTS):
        grown = []
        for choice in beam:
            for test in tests:
                members = choice.members & test.members
                if members not in seen and members & goal.right:
                    seen.add(members)
                    if (longer := goal.choice((*choice.tests, test))).score > choice.score:
                        grown.append(longer)
        grown.sort(key=_score, reverse=True)
        # A test that loses no value may score little until a second one joins it.
        whole = [each for each in grown[_BEAM:] if goal.tally(each.members)[0] == ceiling]
        beam = grown[:_BEAM] + whole[:_BEAM_WHOLE]
        best = max([best, *map(goal.in_order, beam)], key=_score)
    return best
