"""Make a plan: for the rows and each field, the cheapest picks that give the extractor's values.

Selectors are searched on the browser's tree, which the extractor walks. Other parsers build other
trees from sloppy markup, so each pick is then tried with the library that will run it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import inf

from studio.engine.export.plan.data import picks_in_data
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
from studio.engine.page import Node, root_of
from studio.engine.pattern import best_of
from studio.engine.rules import Witness

Trial = tuple[Reader, Sample]
Family = tuple[str, str, str]
"""A group, a tag and an attribute. The values of one family can share a pick."""

# Of one rule's picks, only this many of the cheapest are tried.
_PICKS_TRIED = 60
# A witness needs no stand-in if this many pages show that it is always there.
_PROVING_PAGES = 5
# A witness of this weight was chosen by a person, or right on several pages.
_SURE = 4


def plan(design: Design, readers: Sequence[Reader]) -> Plan:
    """One that works with all of the readers, which speak one language."""
    return _Planner(design, readers).plan()


class _Planner:
    def __init__(self, design: Design, readers: Sequence[Reader]) -> None:
        self._design, self._readers, self._language = design, readers, readers[0].language
        self._trials = [(reader, sample) for sample in design.samples for reader in readers]
        self.rows = self._rows()
        self._cells = cache(
            lambda reader, sample, *how: reader.cells(sample.number, self.rows, *how)
        )

    def plan(self) -> Plan:
        extractor = self._design.extractor
        columns = tuple(filter(None, map(self._column, extractor.columns)))
        groups = (extractor.template.by_name[extractor.labels[each.name][0]] for each in columns)
        usual = sum(group.habit.always for group in groups)
        sizes = [len(record) for each in self._design.samples for record in each.records]
        fewest = max(1, min([(usual + 1) // 2, *sizes]))
        return Plan(self.rows, columns, fewest)

    def _cheapest(self, picks: Iterable[Pick], test: Callable[[Pick, Trial], bool]) -> Pick | None:
        usable = filter(self._readers[0].can_run, dict.fromkeys(picks))
        ranked = sorted(usable, key=lambda pick: pick.selector.cost + pick.cost)[:_PICKS_TRIED]
        return best.candidate if (best := best_of(ranked, self._trials, test)) else None

    def _rows(self) -> Rows | None:
        found = row_candidates(self._design, self._language)
        candidates = {rows.pick: (rows, counts) for rows, counts in found}

        def is_right(pick: Pick, trial: Trial) -> bool:
            (rows, counts), (reader, sample) = candidates[pick], trial
            return reader.count(sample.number, rows) == counts[self._design.samples.index(sample)]

        best = self._cheapest(candidates, is_right)
        return candidates[best][0] if best else None

    def _column(self, name: str) -> Column | None:
        """The first witness that gives the field's cells, with others where it does not."""
        best, witnesses = None, self._witnesses(name)
        for witness in witnesses:
            if best and not best.misses:
                break
            known: Choice = best.choice if best else ()
            columns = (
                Column(name, within, choice)
                for within in ([best.within] if best else self._places(witness))
                for picks in self._sums(witness, within)
                for choice in dict.fromkeys([(*known, picks), (picks, *known)])
            )
            if found := best_of(columns, self._trials, self._gives, best.misses if best else inf):
                best = found.candidate._replace(misses=len(found.missed))
        if best and len(best.choice) == 1 and best.within == "page":
            best = best._replace(choice=best.choice + self._stand_in(*witnesses))
        return best

    def _stand_in(self, first: Witness, *rest: Witness) -> Choice:
        """The next best witness, for pages that lack the first, unless that has proved itself.

        One that is read from data makes a script much longer, so a sure field does without.
        """
        is_sure = any(each.standing.weight >= _SURE for each in (first, *rest))
        sources = {"page"} if is_sure else {"page", "head", "json-ld"} - {first.source}
        others = [each for each in rest if each.standing.exact and each.source in sources]
        if len(self._design.samples) >= _PROVING_PAGES or not others:
            return ()
        picks = next(self._sums(max(others, key=lambda each: each.standing.weight), "page"), ())
        return (picks,) if picks and all(each.is_sturdy for each in picks) else ()

    def _witnesses(self, name: str) -> list[Witness]:
        """Those that speak on the example pages, the one that the vote follows most often first."""
        design = self._design

        def followed(witness: Witness) -> int:
            return sum(
                each.texts(witness.groups) == [v for row in each.records for v in row.get(name, ())]
                for each in design.samples
            )

        heard = {value.group for value in design.sightings}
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
        if witness.name in self._design.heights:
            return ["step" if self.rows is None else "run" if self.rows.is_run else "row"]
        return ["page", "step", "above"] if self.rows else ["page", "step"]

    def _gives(self, column: Column, trial: Trial) -> bool:
        cells = combined(
            [[self._cells(*trial, column.within, p) for p in s] for s in column.choice]
        )
        wanted = [row.get(column.name, []) for row in trial[1].records]
        if column.within == "page":
            return all(cell == cells[0] for cell in wanted)
        if column.within == "step":
            return [[value] for value in cells[0]] == wanted
        return list(filter(None, cells)) == list(filter(None, wanted))

    def _sums(self, witness: Witness, within: Within) -> Iterator[tuple[Pick, ...]]:
        """Ways to add up the picks for a witness's groups."""
        families = {
            self._family(v): None for v in self._design.sightings if v.group in witness.groups
        }
        found = (self._pick(family, witness.groups, within) for family in families)
        picks = tuple(dict.fromkeys(filter(None, found)))
        sums = [picks] if picks else []
        readings = {(each.patterns, each.attribute) for each in picks}
        if len(picks) > 1 == len(readings) and all(p.selector.parts and not p.data for p in picks):
            others = tuple(each.selector for each in picks[1:])
            joined = [(replace(picks[0], others=others, take=each.take),) for each in picks]
            # The parts of a list go in page order. Places for one value must not give it twice.
            samples, groups = self._design.samples, witness.groups
            has_lists = any(len(s.texts([g])) > len(s.records) for s in samples for g in groups)
            sums = [*joined, picks] if has_lists else [picks, *joined]
        return iter(sums)

    def _family(self, value: Sighting) -> Family:
        """Only the script has a way of its own to read lazy images."""
        attribute = value.attribute * (self._language != "soup")
        return value.group, "" if value.node.datum else value.node.tag, attribute

    def _pick(self, family: Family, groups: Sequence[str], within: Within) -> Pick | None:
        route = self._design.route(family[0])
        first = next(value for value in self._design.sightings if self._family(value) == family)
        row = self._row(first.unit) if within == "row" else None
        if within == "row" and row is None:
            return None

        def is_right(pick: Pick, trial: Trial) -> bool:
            cells = self._cells(*trial, "page" if within in ("above", "step") else within, pick)
            own = [value.text for value in trial[1].sightings if self._family(value) == family]
            return [value for cell in cells for value in cell] in (own, trial[1].texts(groups))

        if any(each.datum for each in first.node.lineage()):
            return self._cheapest(picks_in_data(route, first.node, row), is_right)
        scopes = list(self._scopes(family, groups, row is not None))
        return self._cheapest(picks_in_markup(route, scopes, self._language), is_right)

    def _row(self, unit: Node | None) -> Node | None:
        return self._design.descend(unit, self.rows.depth) if self.rows else None

    def _scopes(self, family: Family, groups: Sequence[str], in_rows: bool) -> Iterator[Scope]:
        for sample in self._design.samples:
            values = [value for value in sample.sightings if value.group in groups]
            tops: dict[Node | None, list[Sighting]]
            if in_rows:
                tops = {self._row(units[0]): [] for units in sample.units}
                for value in values:
                    tops.get(self._row(value.unit), []).append(value)
            else:
                tops = {top_of(values[0].node) if values else root_of(sample.page): values}
            for top, inside in tops.items():
                own = list({v.node: None for v in inside if self._family(v) == family})
                others = [v.node for v in inside if (v.group, v.node.tag) != family[:2]]
                yield from [Scope(top, in_rows, own, others)] if top else ()
