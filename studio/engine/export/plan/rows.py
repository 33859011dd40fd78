"""The selectors that may give a list's rows."""

from collections.abc import Iterator

from studio.engine.export.plan.clues import marks
from studio.engine.export.plan.data import picks_in_data
from studio.engine.export.plan.narrowing import Case, Level, levels, selectors_for
from studio.engine.export.plan.picks import Pick, Rows
from studio.engine.export.plan.selectors import Language
from studio.engine.export.plan.studying import Design, Sample, top_of
from studio.engine.page import Node, Reading, root_of
from studio.engine.rules import Route, Step

# A record's own element may stand this far inside the one that repeats, as a card does in a cell
# of a grid. It often has the better name.
_DEEPEST = 2
_INEXACT = 20


def row_candidates(design: Design, language: Language) -> Iterator[tuple[Rows, list[int]]]:
    """Each with how many elements it matches on each sample, as a browser parses it."""
    starts = [[units[0] for units in each.units if units] for each in design.samples]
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
        for unit in {row.tag: unit for unit, row in reversed(rows.items())}.values():
            path = design.path_to(unit)
            way = levels(unit, path)
            if depth:
                inner = levels(rows[unit], (), unit)
                way = [Level(rows[unit], _step_for(rows[unit], design, unit)), *inner[1:], *way]
            cases = [
                _case(sample, [rows[each] for each in own if rows[each].tag == way[0].node.tag])
                for sample, own in zip(design.samples, starts, strict=True)
            ]
            selectors = selectors_for(way, cases, language) if way[0].step else []
            found.append([(each, cases) for each in selectors])
        for choice in zip(*found, strict=False):
            (first, _), *rest = choice
            cost = _INEXACT * any(case.wrong(own) for own, cases in choice for case in cases)
            counts = [
                sum(len(cases[number].matches(own)) for own, cases in choice)
                for number in range(len(starts))
            ]
            pick = Pick(first, cost=cost, others=tuple(own for own, _ in rest))
            yield Rows(pick, is_run, depth), counts


def _case(sample: Sample, rows: list[Node]) -> Case:
    wanted = frozenset(row.element for row in rows if row.element is not None)
    return Case(top_of(rows[0]) if rows else root_of(sample.page), wanted)


def _step_for(node: Node, design: Design, unit: Node) -> Step | None:
    """The step that the extractor takes to an element inside a unit, if it goes by a mark."""
    value = design.inner_sightings[unit][0]
    way = levels(value.node, design.route(value.group).path)
    step = next((step for each, step in way if each is node), None)
    return step if step and step.mark in dict(marks(node)) else None
