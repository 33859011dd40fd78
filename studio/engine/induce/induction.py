"""Inducing the routes that give a field's known values.

The values are looked up in their pages. Each path of tags at which many are found is a family; a
search finds the tests that single out the right members; and the best such route is kept. If values
are still missing, the same is done again for those.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import product

from studio.engine.features import are_alike, cues, evenly
from studio.engine.induce.building import Plan, plan, recurring
from studio.engine.induce.cutting import Example, propose_cuts
from studio.engine.induce.family import Family, Test
from studio.engine.induce.occurrences import Occurrence
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Goal, Texts, Values, Wanted, counted, fit, search
from studio.engine.induce.weights import is_of_subject
from studio.engine.limits import Deadline
from studio.engine.page import (
    COMMENT,
    LINE,
    SEPARATORS,
    TEXT,
    Lens,
    Node,
    Reading,
    collapse,
    comparable,
)

_LOOKED_UP, _FAMILIES, _ROUTES = 30, 6, 6
# Of many annotated pages this many are tried first, as ID3 does with its window.
_WINDOW = 3
# A family is tried if it holds this share of the values that the best one holds.
_CONTENDER = 0.5
# Costs, in the units of a test. Other things equal, a value is read where a reader sees it.
_IN_ATTRIBUTE, _IN_HEAD, _CONSTANT, _UNNAMED, _WRAPPING = 1.5, 1.0, 6.0, 1.0, 0.5
_CUT, _DISAGREEING, _ONE_OF_A_LIST = 3.0, 4.0, 14.0
_IN_DATA = 5.0
# A named place that needs at most one test. Only pages without annotations could favour another.
_UNBEATABLE = 1.0
_RECORD_SIZE = 8

Look = Callable[[int, str], list[Occurrence]]
"""Those of a value's occurrences in a page that are to be considered."""


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    anchors: bool
    """Whether `texts` depend on anchors."""
    texts: Texts
    cost: float

    @cached_property
    def values(self) -> Values:
        return counted(self.texts)


class Inducer:
    def __init__(
        self, sample: Sample, deadline: Deadline, look: Look, *, named_only: bool = False
    ) -> None:
        """With `named_only`, rules test only marks and captions, which is much quicker."""
        self._named_only = named_only
        self._sample, self._deadline, self._look = sample, deadline, look

    def cover(self, annotated: Texts) -> list[Candidate]:
        """Routes that together give a field's values. Pages not in `annotated` have no say."""
        if len(annotated) > 2 * _WINDOW and (confirmed := self._from_window(annotated)):
            return [_trimmed(confirmed, annotated)]
        chosen: list[Candidate] = []
        given: dict[int, Counter[str]] = {root.page: Counter() for root in self._sample.roots}
        while len(chosen) < _ROUTES and (best := next(self.ranked(annotated, given), None)):
            chosen.append(_trimmed(best, annotated))
            given = _joined(given, best.values)
        return chosen

    def _from_window(self, annotated: Texts) -> Candidate | None:
        """The best route for a few pages that gives exactly the annotated values on all."""
        shown = _window(annotated)
        others = [root.page for root in self._sample.roots if root.page not in annotated]
        few = Inducer(self._sample.only({*shown, *others}), self._deadline, self._look)
        tried = few.ranked(shown, is_hasty=not others)
        return next(filter(None, (self._confirmed(each, annotated) for each in tried)), None)

    def _confirmed(self, candidate: Candidate, annotated: Texts) -> Candidate | None:
        planned = candidate.plan
        nodes = [node for node in self._sample.follow(planned.steps) if planned.reading.parts(node)]
        texts = self._texts(planned := planned._replace(nodes=nodes))
        is_right = counted({page: texts[page] for page in annotated}) == counted(annotated)
        if not is_right or any(step.recurs for step in planned.steps):
            return None
        return replace(candidate, plan=planned, texts=texts)

    def _texts(self, planned: Plan) -> Texts:
        texts: dict[int, list[str]] = {root.page: [] for root in self._sample.roots}
        for node in planned.nodes:
            texts[node.page] += [text for text, _ in planned.reading.parts(node)]
        return texts

    def ranked(
        self, annotated: Texts, given: Values | None = None, *, is_hasty: bool = False
    ) -> Iterator[Candidate]:
        """The routes that add to the values already `given`, the best first.

        With `is_hasty`, one that is all but unbeatable comes before the others are looked for.
        """
        given = given or {root.page: Counter() for root in self._sample.roots}
        is_first = not any(given.values())
        open_pages = [page for page in given if page not in annotated and is_first]
        wanted, others = Wanted(annotated, given, open_pages, self._sample.is_one_record), []
        for candidate in self._candidates(annotated, wanted, given):
            if is_hasty and candidate.cost < _UNBEATABLE:
                yield candidate
            others.append(candidate)
        yield from _ranked(others, wanted, given)

    def _candidates(self, annotated: Texts, wanted: Wanted, given: Values) -> Iterator[Candidate]:
        """Whole texts are tried before parts."""
        absent = {
            (page, text): None
            for page, texts in annotated.items()
            for text in texts
            if comparable(text) and comparable(text) not in given[page]
        }
        places: dict[tuple[tuple[str, ...], Lens], list[tuple[Occurrence, str]]] = {}
        for page, text in evenly(list(absent), _LOOKED_UP):
            self._deadline.check()
            for found in self._look(page, text):
                place = self._sample.tags_of(found.node), found.lens.but(without=())
                places.setdefault(place, []).append((found, text))
        votes = {
            (place, whole): len({(o.node.page, text) for o, text in found if o.is_whole >= whole})
            for place, found in places.items()
            for whole in {o.is_whole for o, _ in found}
        }
        needed = _CONTENDER * max(votes.values(), default=0)
        for whole in (True, False):
            ranked = [p for p, w in votes if w == whole and votes[p, w] >= needed]
            ranked.sort(
                key=lambda p: (
                    -votes[p, whole],
                    min(_aloofness(each.node) for each, _ in places[p]),
                    bool(p[1].attribute),
                    "h1" not in p[0][-3:],
                    p[0][-1] in (TEXT, LINE),
                )
            )
            perfect: set[tuple[str, ...]] = set()
            for tags, lens in ranked[:_FAMILIES]:
                if whole and tags[-1] == TEXT and tags[:-1] in perfect and not wanted.open_pages:
                    continue  # In `<b>Emma</b>` only other pages could favour the bare text.
                self._deadline.check()
                family, found_there = self._sample.family(tags), places[tags, lens]
                left_out = {kind for each, _ in found_there for kind in each.lens.without}
                lens = lens.but(without=tuple(sorted(left_out)))
                readings = [(Reading(lens), 0.0)]
                if not whole:
                    readings = self._cut_readings(family, lens, found_there, wanted)
                # In JSON-LD, `name` is the subject's own even if another thing has it too.
                own = (each.node for each, _ in found_there if is_of_subject(each.node))
                marks = next((node.lineage()[0].marks[:1] for node in own), ())
                fixed = tuple(family.test(0, "mark", mark) for mark in marks)
                if candidate := self._candidate(family, readings, wanted, fixed):
                    is_sound = candidate.cost < _ONE_OF_A_LIST
                    if is_sound and is_complete(_joined(given, candidate.values), wanted.truth):
                        perfect.add(tags)
                    yield candidate
            if perfect:
                return

    def _cut_readings(
        self, family: Family, lens: Lens, found: list[tuple[Occurrence, str]], wanted: Wanted
    ) -> list[tuple[Reading, float]]:
        texts = [(node.page, lens.read(node)) for node in family.nodes]

        @cache
        def is_template(delimiter: str) -> bool:
            holders = {(page, text) for page, text in texts if delimiter in text}
            pages, distinct = (
                (len(set(each)) for each in zip(*holders, strict=True)) if holders else (0, 0)
            )
            return pages >= min(2, len(self._sample.roots)) and distinct >= 2

        examples = [
            Example(each.text, collapse(text).strip(SEPARATORS), wanted.truth[each.node.page])
            for each, text in found
        ]
        return [(Reading(lens, cut), cost) for cut, cost in propose_cuts(examples, is_template)]

    def _candidate(
        self,
        family: Family,
        readings: list[tuple[Reading, float]],
        wanted: Wanted,
        fixed: tuple[Test, ...],
    ) -> Candidate | None:
        goals = [(Goal(family, reading, wanted, fixed), cost) for reading, cost in readings]
        tried = [
            (search(goal, named_only=self._named_only), goal, cost)
            for goal, cost in goals
            if goal.right
        ]
        if not tried:
            return None
        choice, goal, cost = max(tried, key=lambda each: each[0].score - wanted.unit * each[2])
        nodes = [family.nodes[index] for index in family.indexes(choice.members & ~goal.wrong)]
        sure = [node for node in nodes if node.page in wanted.truth]
        if not sure or (self._named_only and choice.members & goal.wrong):
            return None
        tests = [(test.level, test.condition) for test in (*fixed, *choice.tests)]
        is_repeated = wanted.is_set and goal.tally(choice.members & ~goal.wrong)[2] > 0
        reading = goal.reading.but(distinct=is_repeated)
        planned = plan(
            family, tests, reading, sure, [n for n in nodes if n.page not in wanted.truth]
        )
        cost += sum(test.cost for test in choice.tests) * 0.5 + _place_cost(planned)
        cost += _CUT * is_repeated + _ONE_OF_A_LIST * (
            all(len(values) <= 1 for values in wanted.truth.values()) and _is_one_of_a_list(planned)
        )
        kept = set(planned.nodes)
        members = family.set_of(i for i, node in enumerate(family.nodes) if node in kept)
        cost += goal.misfit(members)
        empty = [page for page in wanted.open_pages if not members & family.by_page.get(page, 0)]
        texts, variants = self._texts(planned), recurring(planned)
        is_plain = not (empty or variants or choice.members & goal.wrong)
        if is_plain and counted({page: texts[page] for page in wanted.truth}) == wanted.truth:
            return Candidate(planned, False, texts, cost + wanted.disorder(texts))
        # The matcher may find more than the search: replies to replies, or a part that has moved.
        options = []
        for variant, anchors in (*product(variants, [False]), (planned, False), (planned, True)):
            texts = self._sample.texts(self._sample.route(variant, anchors=anchors))
            rescued = wanted.misfit(sum(bool(texts[page]) for page in empty), 0, 0)
            options.append(
                Candidate(variant, anchors, texts, cost - rescued + wanted.disorder(texts))
            )
            if is_complete(options[-1].values, wanted.truth) and not (empty and variant is planned):
                break
        return max(options, key=lambda option: (_fit(option.values, wanted.truth), -option.cost))


def _place_cost(planned: Plan) -> float:
    steps, attribute = planned.steps, planned.reading.lens.attribute
    nodes = evenly(planned.nodes, 20)
    if aloofness := _aloofness(nodes[0]):
        return aloofness + _CUT * (planned.reading.cut is not None)
    cost = _IN_ATTRIBUTE * bool(attribute) + _IN_HEAD * any(step.tag == "head" for step in steps)
    is_named = any(step.is_named or step.tag == "h1" for step in steps[-2:])
    cost += _UNNAMED * (not is_named) + 0.01 * len(steps) - any(s.tag == "h1" for s in steps[-3:])
    cost += _CUT * (planned.reading.cut is not None) + _CUT * any(s.tag == COMMENT for s in steps)
    cost += _CUT * (attribute == "class")
    cost -= _WRAPPING * (planned.reading.lens.take == "image")
    if not attribute:
        cost += {TEXT: 0.4, LINE: 0.3}.get(steps[-1].tag, 0.0)
        # Of an element and its only child, take the child if it says what it is, or is a link.
        cost += _WRAPPING * all(len(n.children) == 1 and _is_telling(n.children[0]) for n in nodes)
        cost += _WRAPPING * all(_is_bare_content(node) for node in nodes)
    return cost


def _aloofness(node: Node) -> float:
    """For data: how far a value is from the page's subject.

    `Recipe > name` beats both `Article > headline` and `Recipe > isPartOf > name`.
    """
    lineage = node.lineage()
    depth = next((len(lineage) - n for n, each in enumerate(lineage) if each.datum), 0)
    return depth and _IN_DATA * (2 - is_of_subject(node)) + depth * _CUT


def _is_one_of_a_list(planned: Plan) -> bool:
    """Whether it takes one of many like records, as of related products, and not by a label."""
    for step, node in zip(planned.steps, planned.nodes[0].lineage(), strict=True):
        if step.tag == "option" and step.conditions and "selected" not in cues(node, "attribute"):
            return True
        if step.conditions and node.marks and not any(c.is_caption for c in step.conditions):
            siblings = node.parent.named(node.tag) if node.parent else []
            twins = [each for each in siblings if each.marks == node.marks]
            if len(twins) > 2 and node.has_more_than(_RECORD_SIZE) and are_alike(twins):
                return True
    return False


def _is_telling(node: Node) -> bool:
    return bool(node.marks) or node.tag in ("a", "h1", "time")


def _is_bare_content(node: Node) -> bool:
    return not _is_telling(node) and node.parent is not None and len(node.parent.children) == 1


def _joined(a: Values, b: Values) -> dict[int, Counter[str]]:
    """As rows join them: what two groups both give comes out once."""
    return {page: a[page] | b[page] for page in a}


def _tally(found: Values, truth: Values) -> tuple[int, int, int]:
    hits = [found[page] & truth[page] for page in truth]
    total = sum(each.total() for each in hits)
    return sum(map(len, hits)), total, sum(found[page].total() for page in truth) - total


def _fit(found: Values, truth: Values) -> float:
    sizes = sum(map(len, truth.values())), sum(values.total() for values in truth.values())
    return fit(*_tally(found, truth), sizes)


def is_complete(found: Values, truth: Values) -> bool:
    distinct, _, extra = _tally(found, truth)
    return not extra and distinct == sum(map(len, truth.values()))


def _ranked(candidates: list[Candidate], wanted: Wanted, given: Values) -> list[Candidate]:
    """Those that add most first. Of equals, those that vary and that others agree with."""
    values = [candidate.values for candidate in candidates]
    fits = [_fit(_joined(given, each), wanted.truth) for each in values]
    floor = _fit(given, wanted.truth)
    leaders = [each for each, own in zip(values, fits, strict=True) if own == max(fits)]

    def merit(index: int) -> float:
        own, cost = values[index], candidates[index].cost
        if pages := wanted.open_pages:
            agreeing = sum(own[p].keys() == other[p].keys() for other in leaders for p in pages)
            cost += _DISAGREEING * (1 - agreeing / len(leaders) / len(pages))
            cost += _CONSTANT * (len({frozenset(each) for each in own.values() if each}) == 1)
        return fits[index] - wanted.unit * cost

    useful = [index for index, own in enumerate(fits) if own > floor]
    return [candidates[index] for index in sorted(useful, key=merit, reverse=True)]


def fit_of(chosen: list[Candidate], annotated: Texts) -> float:
    """1 if the routes give just the annotated values, each as often."""
    found = (candidate.values for candidate in chosen)
    return _fit(reduce(_joined, found), counted(annotated)) if chosen else 0


def _window(annotated: Texts) -> Texts:
    """The pages with the most values and the fewest, and others whose values differ."""
    by_size = sorted(annotated, key=lambda page: len(annotated[page]))
    distinct = {tuple(annotated[page]): page for page in reversed(by_size)}.values()
    most = max(annotated, key=lambda page: len(annotated[page]))
    shown = list(dict.fromkeys([most, *sorted(distinct, key=by_size.index), *by_size]))[:_WINDOW]
    return {page: texts for page, texts in annotated.items() if page in shown}


def _trimmed(candidate: Candidate, annotated: Texts) -> Candidate:
    """Drop the punctuation around values, if the annotations do."""

    def exact(padding: str) -> int:
        return sum(
            len({text.strip(padding) for text in candidate.texts[page]} & set(map(collapse, texts)))
            for page, texts in annotated.items()
        )

    if exact(SEPARATORS) <= exact(""):
        return candidate
    reading = candidate.plan.reading.but(trim=True)
    return replace(candidate, plan=candidate.plan._replace(reading=reading))
