"""Which ways give a field: the cheapest that is right everywhere, else a few, tried in order."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from studio.engine.features import evenly
from studio.engine.pattern.greedy import Tried, grown
from studio.engine.pattern.markup import FEW, NEAR, Holder
from studio.engine.pattern.pieces import GAP, GUESS, NUMBER, ON_THE_PAGE, VALUE, Guide, Piece
from studio.engine.pattern.readings import readings
from studio.engine.pattern.running import captured, compiled
from studio.engine.pattern.samples import Scope
from studio.engine.pattern.ways import Ways

# More alternatives than this are no longer read, and each fits only a page or two.
_ALTERNATIVES = 4
# For one alternative, this many ways are tried.
_TRIED = 400
# A field with more places side by side is a list, which one way has to give.
_LANES = 6
# The search for a field ends after this much work, a few seconds' worth, which only one that no
# way fits uses up. It is counted in characters searched, so that a busy machine writes the same.
_WORK, _COMPILING, _A_MATCH = 300_000_000, 100_000, 2_000

Choice = tuple[str, ...]
"""Ways, of which the first to match counts."""


class Chooser:
    def __init__(self, guide: Guide, gap: str = ON_THE_PAGE, *, looks_back: bool = False) -> None:
        """With `looks_back`, a way goes from the scope's end to the nearest place above."""
        self._guide, self._gap, self._looks_back = guide, gap, looks_back
        self._compiled = cache(compiled)

    def lanes(self, scopes: Sequence[Scope]) -> list[Choice]:
        """One choice for the field, or one for each of the places that it has side by side."""
        if not 1 < len(lanes := _lanes(scopes)) <= _LANES:
            return [self._choose(scopes, _WORK).candidate]
        parts = [
            self._choose([s.only(lane) for s in scopes], _WORK // len(lanes)) for lane in lanes
        ]
        missed = {number for part in parts for number in part.missed}
        whole = self._choose(scopes, _WORK // 2, _ALTERNATIVES if missed else 1)
        return [each.candidate for each in (parts if len(missed) < len(whole.missed) else [whole])]

    def _choose(
        self, scopes: Sequence[Scope], work: int, most: int = _ALTERNATIVES
    ) -> Tried[Choice, int]:
        """With the numbers of the scopes on which it is wrong."""

        @cache
        def capture(way: str, number: int) -> list[str] | None:
            """A way may run past the end of a record, as it will in the finished pattern."""
            nonlocal work
            markup, start, end, *_ = scopes[number]
            work -= _A_MATCH + end - start
            return captured(self._compiled(way), markup.source, end if self._looks_back else start)

        def is_right(choice: Choice, number: int) -> bool:
            matches = (found for way in choice if (found := capture(way, number)) is not None)
            return scopes[number].is_given_by(next(matches, []))

        def extensions(choice: Choice, missed: list[int]) -> Iterator[Choice]:
            nonlocal work
            seeds = [scopes[number] for number in missed if scopes[number].cell]
            for way in self._candidates(seeds, is_list) if work > 0 else ():
                if (work := work - _COMPILING) <= 0:
                    return
                yield from ((*choice, way), (way, *choice))

        is_list = any(len(scope.cell) > 1 for scope in scopes)
        return grown(Choice(), extensions, range(len(scopes)), is_right, most)

    def _candidates(self, missed: Sequence[Scope], is_list: bool) -> list[str]:
        sample = evenly(missed, NEAR)
        found: list[Piece] = []
        for seed in evenly(sorted(missed, key=lambda scope: -len(scope.cell)), FEW):
            for holder, reading in self._best_readings(seed, sample):
                ways = Ways(seed, holder, self._guide)
                found += [*(ways.several(reading) if is_list else ()), *ways.single(reading)]
        found.sort(
            key=lambda way: (way.cost + GUESS * (is_list and ")++" not in way.text), len(way.text))
        )
        cheapest = list(dict.fromkeys(way.text for way in found))
        if self._looks_back:
            direct = (way for way in cheapest if way.startswith(GAP) and way.count(GAP) == 1)
            cheapest = [f"(?<= (?={way.removeprefix(GAP)} ) .*? )" for way in direct]
        return [way.replace(GAP, self._gap) for way in cheapest[:_TRIED]]

    def _best_readings(
        self, seed: Scope, sample: Sequence[Scope]
    ) -> Iterator[tuple[Holder, Piece]]:
        """Those that read the most values of the sample, given that the way to them is found."""
        held = [(scope, scope.holders) for scope in [seed, *sample]]
        offered = {
            reading.text: reading
            for scope, some in held
            for holder in some
            for reading in readings(scope.markup, holder, scope.cell)
        }

        def reads(reading: Piece, scope: Scope, some: Sequence[Holder]) -> bool:
            way = self._compiled(reading.text)
            found = (captured(way, scope.markup.source, each.start) for each in some)
            return any(each and each[0] == scope.cell[0].text for each in found)

        for holder in held[0][1]:
            own = offered | {each.text: each for each in readings(seed.markup, holder, seed.cell)}
            fitting = [each for each in own.values() if reads(each, seed, [holder])]
            fitting.sort(key=lambda r: (-sum(reads(r, *each) for each in held), r.cost))
            # One that spells out the value's shape tells it from its neighbours, as no other does.
            shaped = [each for each in fitting if NUMBER in each.text.partition(VALUE)[2]][:1]
            yield from ((holder, each) for each in dict.fromkeys([*fitting[:2], *shaped]))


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
