"""Make a plan: for the rows and each field, the cheapest picks that give the extractor's values.

Selectors are searched on the browser's tree, which the extractor walks. Other parsers build other
trees from sloppy markup, so each pick is then tried with the library that will run it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from studio.engine.export.plan.data import is_in_data, picks_in_data
from studio.engine.export.plan.markup import Scope, picks_in_markup
from studio.engine.export.plan.picks import (
    Choice,
    Column,
    Pick,
    Plan,
    Reader,
    Rows,
    Within,
    combined,
)
from studio.engine.export.plan.rows import row_candidates
from studio.engine.export.plan.studying import Design, Sample, Sighting, top_of
from studio.engine.page import root_of
from studio.engine.rules import Witness

T = TypeVar("T")
Check = Callable[[T, Reader, Sample], bool]
Family = tuple[str, str, str]
"""A group, a tag and an attribute. The values of one family can share a pick."""

# Of one rule's picks, only this many of the cheapest are tried.
_PICKS_TRIED = 60
# A witness of this weight was chosen by a person, or right on several pages. Its stand-in may cost
# a script only a line, and it needs none if this many pages show that it is always there.
_SURE, _PROVING_PAGES = 4, 5


def plan(design: Design, readers: Sequence[Reader]) -> Plan:
    """One that works with all of the readers, which speak one language."""
    return _Planner(design, readers).plan()


class _Planner:
    def __init__(self, design: Design, readers: Sequence[Reader]) -> None:
        self._design, self._readers, self._language = design, readers, readers[0].language
        self._cells = cache(self._read)
        self.rows = self._rows()

    def plan(self) -> Plan:
        extractor = self._design.extractor
        columns = tuple(filter(None, map(self._column, extractor.columns)))
        groups = (extractor.template.by_name[extractor.labels[each.name][0]] for each in columns)
        usual = sum(group.habit.always for group in groups)
        sizes = [len(record) for each in self._design.samples for record in each.records]
        fewest = max(1, min([(usual + 1) // 2, *sizes]))
        return Plan(self.rows, columns, fewest)

    def _best(self, candidates: Iterable[T], is_right: Check[T]) -> tuple[T, int] | None:
        """The first with the fewest misses, and their number."""
        trials = [(reader, sample) for sample in self._design.samples for reader in self._readers]
        best = None
        for candidate in candidates:
            missed = []
            for trial in trials:
                if not is_right(candidate, *trial):
                    missed.append(trial)
                    if best and len(missed) >= best[1]:
                        break
            else:
                best = candidate, len(missed)
            if not missed:
                break
            trials.sort(key=lambda trial: trial not in missed)  # The next one fails soonest there.
        return best

    def _cheapest(self, picks: Iterable[Pick], is_right: Check[Pick]) -> Pick | None:
        usable = (pick for pick in dict.fromkeys(picks) if self._readers[0].can_run(pick))
        ranked = sorted(usable, key=lambda pick: pick.selector.cost + pick.cost)[:_PICKS_TRIED]
        best = self._best(ranked, is_right)
        return best[0] if best else None

    def _rows(self) -> Rows | None:
        found = row_candidates(self._design, self._language)
        candidates = {rows.pick: (rows, counts) for rows, counts in found}

        def is_right(pick: Pick, reader: Reader, sample: Sample) -> bool:
            rows, counts = candidates[pick]
            return reader.count(sample.number, rows) == counts[self._design.samples.index(sample)]

        best = self._cheapest(candidates, is_right)
        return candidates[best][0] if best else None

    def _read(self, reader: Reader, sample: Sample, within: Within, pick: Pick) -> list[list[str]]:
        return reader.cells(sample.number, self.rows, within, pick)

    def _column(self, name: str) -> Column | None:
        """The first witness that gives the field's cells, with others where it does not."""
        best: Column | None = None
        witnesses = self._witnesses(name)
        for witness in witnesses:
            if best is None:
                places = self._places(witness)
                own = (Column(name, w, (p,)) for w in places for p in self._sums(name, witness, w))
                best = self._scored(own)
            elif best.misses:
                sums, known = self._sums(name, witness, best.within), best.choice
                choices = [c for picks in sums for c in ((*known, picks), (picks, *known))]
                found = self._scored(Column(name, best.within, choice) for choice in choices)
                best = found if found and found.misses < best.misses else best
        if best and len(best.choice) == 1 and best.within == "page":
            best = best._replace(choice=best.choice + self._stand_in(name, witnesses))
        return best

    def _stand_in(self, name: str, witnesses: list[Witness]) -> Choice:
        """The next best witness, for pages that lack the first, unless that has proved itself."""
        first, *rest = witnesses
        sources = {"page", "head", "json-ld"} - {first.source}
        if max(each.standing.weight for each in witnesses) >= _SURE:
            is_proved = len(self._design.samples) >= _PROVING_PAGES or self._language != "soup"
            sources = set() if is_proved else {"page"}
        others = [each for each in rest if each.standing.exact and each.source in sources]
        best = max(others, key=lambda each: each.standing.weight, default=None)
        picks = next(self._sums(name, best, "page"), ()) if best else ()
        return (picks,) if picks and all(each.is_sturdy for each in picks) else ()

    def _scored(self, columns: Iterable[Column]) -> Column | None:
        best = self._best(columns, self._gives)
        return best[0]._replace(misses=best[1]) if best else None

    def _witnesses(self, name: str) -> list[Witness]:
        """Those that speak on the example pages, the one that the vote follows most often first."""
        design = self._design

        def followed(witness: Witness) -> int:
            return sum(
                each.texts(witness.groups) == [v for row in each.records for v in row.get(name, ())]
                for each in design.samples
            )

        heard = {value.group for each in design.samples for value in each.sightings}
        witnesses = [
            each
            for each in design.extractor.witnesses(name)
            if heard.intersection(each.groups)
            and not each.standing.off
            and (each.name in design.extractor.fields_of or not design.extractor.is_list)
        ]
        return sorted(witnesses, key=lambda each: (-followed(each), -each.standing.weight))

    def _places(self, witness: Witness) -> list[Within]:
        if not self._design.extractor.is_list:
            return ["page"]
        if self._design.is_inner(witness.name):
            return ["step" if self.rows is None else "run" if self.rows.is_run else "row"]
        return ["page", "step", "above"] if self.rows else ["page", "step"]

    def _gives(self, column: Column, reader: Reader, sample: Sample) -> bool:
        by_pick = [
            [self._cells(reader, sample, column.within, pick) for pick in picks]
            for picks in column.choice
        ]
        size = len(by_pick[0][0])
        cells = [combined([[c[n] for c in own] for own in by_pick]) for n in range(size)]
        wanted = [row.get(column.name, []) for row in sample.records]
        if column.within == "page":
            return all(cell == cells[0] for cell in wanted)
        if column.within == "step":
            return [[value] for value in cells[0]] == wanted
        return list(filter(None, cells)) == list(filter(None, wanted))

    def _sums(self, name: str, witness: Witness, within: Within) -> Iterator[tuple[Pick, ...]]:
        """Ways to add up the picks for a witness's groups."""
        values = (value for each in self._design.samples for value in each.sightings)
        families = {self._family(value): None for value in values if value.group in witness.groups}
        found = (self._pick(family, witness.groups, within) for family in families)
        picks = tuple(dict.fromkeys(filter(None, found)))
        if len(picks) < 2:
            yield from [picks] if picks else ()
            return
        first, *rest = picks
        others = tuple(each.selector for each in rest)
        joined = [
            (replace(first, others=others, take=t),) for t in dict.fromkeys(p.take for p in picks)
        ]
        is_alike = first.data is None and all(
            each.selector.parts
            and each.data is None
            and each.patterns == first.patterns
            and each.attribute == first.attribute
            for each in picks
        )
        # The parts of a list go in page order. Places for one value must not give it twice.
        has_lists = any(
            len(each.texts([group])) > len(each.records)
            for each in self._design.samples
            for group in witness.groups
        )
        joined *= is_alike
        yield from (*joined, picks) if has_lists else (picks, *joined)

    def _family(self, value: Sighting) -> Family:
        """Only the script has a way of its own to read lazy images."""
        attribute = value.attribute * (self._language != "soup")
        return value.group, "" if value.node.datum else value.node.tag, attribute

    def _pick(self, family: Family, groups: Sequence[str], within: Within) -> Pick | None:
        design, route = self._design, self._design.route(family[0])
        values = [v for each in design.samples for v in each.sightings if self._family(v) == family]
        first = values[0]
        row = design.row_of(first, self.rows) if within == "row" else None
        if within == "row" and row is None:
            return None
        if is_in_data(first.node):
            picks = picks_in_data(route, first.node, row)
        else:
            picks = picks_in_markup(
                route, list(self._scopes(family, groups, within)), self._language
            )

        def is_right(pick: Pick, reader: Reader, sample: Sample) -> bool:
            place: Within = "page" if within in ("above", "step") else within
            given = [value for cell in self._cells(reader, sample, place, pick) for value in cell]
            own = [value.text for value in sample.sightings if self._family(value) == family]
            return given in (own, sample.texts(groups))

        return self._cheapest(picks, is_right)

    def _scopes(self, family: Family, groups: Sequence[str], within: Within) -> Iterator[Scope]:
        for sample in self._design.samples:
            values = [value for value in sample.sightings if value.group in groups]
            row_of = partial(self._design.row_of, rows=self.rows)
            if within == "row":
                by_row: dict[object, list[Sighting]] = {}
                for value in values:
                    by_row.setdefault(row_of(value), []).append(value)
                tops = [(r, by_row.get(r, [])) for r in self._design.row_nodes(sample, self.rows)]
            else:
                tops = [(top_of(values[0].node) if values else root_of(sample.page), values)]
            for top, inside in tops:
                own = list({v.node: None for v in inside if self._family(v) == family})
                others = [v.node for v in inside if v.group != family[0] or v.node.tag != family[1]]
                yield Scope(top, within == "row", own, others)
