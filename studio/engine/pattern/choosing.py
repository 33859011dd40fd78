"""Which ways give a field: the cheapest that is right everywhere, else a few, tried in order."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import regex

from studio.engine.features import evenly
from studio.engine.limits import run_regex
from studio.engine.pattern.pieces import GAP, NUMBER, ON_THE_PAGE, VALUE, Guide, Piece
from studio.engine.pattern.readings import Holder, holders, readings
from studio.engine.pattern.running import FLAGS, SECONDS_A_MB, value
from studio.engine.pattern.ways import Scope, Ways

# More alternatives than this are no longer read, and each fits only a page or two.
_ALTERNATIVES = 4
# For one alternative: the scopes whose ways are tried, the readings in each, and the ways in all.
_SEEDS, _READINGS, _TRIED = 3, 2, 400
_SCOPES_FOR_READINGS = 24
_LANES = 6
# The search for a field ends after this much work, a few seconds' worth, which only one that no
# way fits uses up. It is counted in characters searched, so that a busy machine writes the same.
_WORK, _COMPILING, _A_MATCH = 300_000_000, 100_000, 2_000

Verdict = bool | None
"""Whether a way gives a scope's values. None if it does not match."""


class Choice(NamedTuple):
    ways: list[str]
    verdicts: list[Verdict]


@lru_cache(maxsize=1024)
def _compiled(way: str) -> regex.Pattern[str]:
    return regex.compile(FLAGS + way, cache_pattern=False)


def captured(way: str, source: str, start: int) -> list[str] | None:
    try:
        found = run_regex(
            lambda timeout: _compiled(way).match(source, start, timeout=timeout),
            SECONDS_A_MB / 10,
        )
    except TimeoutError:
        return [""]
    return list(filter(None, map(value, found.capturesdict().get("value", ())))) if found else None


def _verdict(way: str, scope: Scope, at: int) -> Verdict:
    """A way may run past the end of a record, as it will in the finished pattern."""
    if (found := captured(way, scope.markup.source, at)) is None:
        return None
    wanted = [seen.text for seen in scope.cell]
    own = [text for text in found if text not in scope.others or text in wanted]
    return list(dict.fromkeys(own)) == list(dict.fromkeys(wanted))


def is_wrong(verdict: Verdict, scope: Scope) -> bool:
    return bool(scope.cell) if verdict is None else not verdict


class Chooser:
    def __init__(self, guide: Guide, gap: str = ON_THE_PAGE, *, looks_back: bool = False) -> None:
        """With `looks_back`, a way goes from the scope's end to the nearest place above."""
        self._guide, self._gap, self._looks_back = guide, gap, looks_back
        self._work = 0

    def lanes(self, scopes: Sequence[Scope]) -> list[Choice]:
        """One choice for the field, or one for each of the places that it has side by side."""
        if not 1 < len(lanes := _lanes(scopes)) <= _LANES:
            return [self._choose(scopes, _WORK)]
        parts = []
        for lane in lanes:
            own = [
                scope._replace(
                    cell=[seen for seen in scope.cell if seen.group in lane],
                    others=frozenset(seen.text for seen in scope.cell),
                )
                for scope in scopes
            ]
            choice = self._choose(own, _WORK // len(lanes))
            parts.append((choice, list(map(is_wrong, choice.verdicts, own))))
        apart = sum(map(any, zip(*(wrong for _, wrong in parts), strict=True)))
        whole = self._choose(scopes, _WORK // 2, _ALTERNATIVES if apart else 1)
        is_better = apart < sum(map(is_wrong, whole.verdicts, scopes))
        return [choice for choice, _ in parts] if is_better else [whole]

    def _choose(self, scopes: Sequence[Scope], work: int, most: int = _ALTERNATIVES) -> Choice:
        choice, self._work = Choice([], [None] * len(scopes)), work
        while self._work > 0 and len(choice.ways) < most:
            if (better := self._improved(choice, scopes)) is None:
                break
            choice = better
        return choice

    def _improved(self, choice: Choice, scopes: Sequence[Scope]) -> Choice | None:
        """With one more way, after the others or before them, if that makes fewer scopes wrong."""
        wrong = [n for n, scope in enumerate(scopes) if is_wrong(choice.verdicts[n], scope)]
        order = [*wrong, *sorted(set(range(len(scopes))) - set(wrong))]
        fewest, best = len(wrong), None
        for way in self._candidates([scopes[n] for n in wrong if scopes[n].cell], scopes):
            if self._work <= 0:
                break
            self._work -= _COMPILING
            last, first = list(choice.verdicts), list(choice.verdicts)
            as_last = as_first = 0
            for rank, n in enumerate(order):
                self._work -= _A_MATCH + scopes[n].end - scopes[n].start
                at = scopes[n].end if self._looks_back else scopes[n].start
                if (verdict := _verdict(way, scopes[n], at)) is not None:
                    first[n], last[n] = verdict, verdict if last[n] is None else last[n]
                as_last += is_wrong(last[n], scopes[n])
                as_first += is_wrong(first[n], scopes[n])
                if min(as_last, as_first) >= fewest:
                    order.insert(0, order.pop(rank))  # It will likely fail the next way too.
                    break
            else:
                fewest = min(as_last, as_first)
                is_last = as_last == fewest
                ways = [*choice.ways, way] if is_last else [way, *choice.ways]
                best = Choice(ways, last if is_last else first)
                if not fewest:
                    break
        return best

    def _candidates(self, missed: Sequence[Scope], scopes: Sequence[Scope]) -> list[str]:
        seeds = evenly(sorted(missed, key=lambda scope: -len(scope.cell)), _SEEDS)
        sample = evenly(missed, _SCOPES_FOR_READINGS)
        is_list = any(len(scope.cell) > 1 for scope in scopes)
        costs: dict[str, float] = {}
        for seed in seeds:
            for holder, reading in _best_readings(seed, sample):
                ways = Ways(seed, holder, self._guide)
                found = list(ways.several(reading)) if is_list else []
                for cost, way, _ in [*found, *ways.single(reading)]:
                    cost += 4 * (is_list and ")++" not in way)
                    costs[way] = min(cost, costs.get(way, cost))
        cheapest = sorted(costs, key=lambda way: (costs[way], len(way)))
        if self._looks_back:
            direct = (way for way in cheapest if way.startswith(GAP) and way.count(GAP) == 1)
            cheapest = [f"(?<= (?={way.removeprefix(GAP)} ) .*? )" for way in direct]
        return [way.replace(GAP, self._gap) for way in cheapest[:_TRIED]]


def _best_readings(seed: Scope, sample: Sequence[Scope]) -> Iterator[tuple[Holder, Piece]]:
    """Those that read the most values of the sample, given that the way to them is found."""
    starts = [
        (scope, seen.text, [each.start for each in holders(scope.markup, seen)])
        for scope in [seed, *sample]
        for seen in scope.cell[:1]
    ]

    def reads(reading: Piece, scope: Scope, text: str, at: Sequence[int]) -> bool:
        found = (captured(reading.text, scope.markup.source, start) for start in at)
        return any(each and each[0] == text for each in found)

    for holder in holders(seed.markup, seed.cell[0]):
        offered = [
            reading
            for scope in [seed, *evenly(sample, 6)]
            for other in holders(scope.markup, scope.cell[0])
            for reading in readings(scope.markup, other, scope.cell)
        ]
        own = {each.text: each for each in [*offered, *readings(seed.markup, holder, seed.cell)]}
        fitting = [r for r in own.values() if reads(r, seed, seed.cell[0].text, [holder.start])]
        fitting.sort(key=lambda r: (-sum(reads(r, *each) for each in starts), r.cost))
        # One that spells out the value's shape tells it from its neighbours, as no other does.
        shaped = [each for each in fitting if NUMBER in each.text.partition(VALUE)[2]][:1]
        yield from ((holder, each) for each in dict.fromkeys([*fitting[:_READINGS], *shaped]))


def _lanes(scopes: Sequence[Scope]) -> list[set[str]]:
    """The extractor's groups, joined where they never have values in the same scope."""
    cells = [list(dict.fromkeys(seen.group for seen in scope.cell)) for scope in scopes]
    beside = {frozenset(pair) for cell in cells for pair in combinations(cell, 2)}
    lanes: list[set[str]] = []
    for group in dict.fromkeys(g for cell in sorted(cells, key=len, reverse=True) for g in cell):
        free = (lane for lane in lanes if not any({group, other} in beside for other in lane))
        if (lane := next(free, None)) is None:
            lanes.append(lane := set())
        lane.add(group)
    return lanes
