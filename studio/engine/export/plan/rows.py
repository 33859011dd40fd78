"""The selectors that may give a list's rows."""

from collections.abc import Iterator

from studio.engine.export.plan.data import picks_in_data
from studio.engine.export.plan.narrowing import Case, levels, selectors_for
from studio.engine.export.plan.picks import Pick, Rows
from studio.engine.export.plan.selectors import Language
from studio.engine.export.plan.studying import Design, Sample, top_of
from studio.engine.page import Node, Reading, root_of
from studio.engine.rules import Route

# A record's own element may stand this far inside the one that repeats, as a card does in a cell
# of a grid. It often has the better name.
_DEEPEST = 2
# More than any selector costs, so that one which also matches other elements comes last.
_INEXACT = 20


def row_candidates(design: Design, language: Language) -> Iterator[tuple[Rows, list[int]]]:
    """Each with how many elements it matches on each sample, as a browser parses it."""
    starts = [[units[0] for units in each.units] for each in design.samples]
    every = [unit for own in starts for unit in own]
    if every and every[0].datum:
        for pick in picks_in_data(Route(design.path_to(every[0]), Reading()), every[0]):
            yield Rows(pick), [len(own) for own in starts]
    if not every or any(unit.element is None for unit in every):
        return
    is_run = any(len(units) > 1 for each in design.samples for units in each.units)
    for depth in range(1 if is_run or len(design.extractor.fields_of) < 2 else _DEEPEST + 1):
        rows = {unit: row for unit in every if (row := design.descend(unit, depth))}
        if len(rows) < len(every):
            return
        # A record may start with one tag here and another there, as with an optional picture.
        found = []
        for tag, unit in {row.tag: unit for unit, row in reversed(rows.items())}.items():
            cases = [
                _case(sample, [rows[each] for each in own if rows[each].tag == tag])
                for sample, own in zip(design.samples, starts, strict=True)
            ]
            way = levels(rows[unit], design.path_to(unit, depth))
            is_known = (step := way[0].step) and (not depth or step.mark in rows[unit].marks)
            selectors = selectors_for(way, cases, language) if is_known else []
            found.append([(each, cases) for each in selectors])
        for choice in zip(*found, strict=False):
            first, *others = (selector for selector, _ in choice)
            cost = _INEXACT * any(case.wrong(own) for own, cases in choice for case in cases)
            counts = [sum(len(c[n].matches(own)) for own, c in choice) for n in range(len(starts))]
            yield Rows(Pick(first, cost=cost, others=tuple(others)), is_run, depth), counts


def _case(sample: Sample, rows: list[Node]) -> Case:
    wanted = frozenset(row.element for row in rows if row.element is not None)
    return Case(top_of(rows[0]) if rows else root_of(sample.page), wanted)
