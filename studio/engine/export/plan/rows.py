"""The selectors that may give a list's rows."""

from collections.abc import Iterator

from studio.engine.export.plan.clues import marks
from studio.engine.export.plan.data import picks_in_data
from studio.engine.export.plan.narrowing import Case, Level, levels, selectors_for
from studio.engine.export.plan.picks import Pick, Rows
from studio.engine.export.plan.selectors import Language, Part, Selector, Test
from studio.engine.export.plan.studying import Design, top_of
from studio.engine.page import Node, RawNode, Reading, root_of
from studio.engine.rules import Route, Step

# A record's own element may stand this far inside the one that repeats, as a card does in a cell
# of a grid. It often has the better name.
_DEEPEST = 2
_INEXACT = 20
_HAS_CELLS = Part(0, "tr", (Test(":has(> td)", "td", 0),))


def row_candidates(
    design: Design, language: Language, *, is_strict: bool
) -> Iterator[tuple[Rows, list[int]]]:
    """Each with how many elements it matches on each sample, as a browser parses it.

    Unless `is_strict`, they may match what the extractor visits and finds no value in.
    """
    starts = [[units[0] for units in each.units if units] for each in design.samples]
    first = next((unit for own in starts for unit in own), None)
    if first is None or (found := design.unit(design.inner_sightings[first][0])) is None:
        return
    path = found[1]
    if first.datum:
        for pick in picks_in_data(Route(path, Reading()), first):
            yield Rows(pick), [len(own) for own in starts]
        return
    if any(unit.element is None for own in starts for unit in own):
        return
    is_run = any(len(units) > 1 for each in design.samples for units in each.units)
    for depth in range(1 if is_run or len(design.extractor.fields_of) < 2 else _DEEPEST + 1):
        rows = [[design.descend(unit, depth) for unit in own] for own in starts]
        nodes = [[row for row in own if row] for own in rows]
        if rows != nodes or (depth and len({row.tag for own in nodes for row in own}) > 1):
            return
        way = levels(next(row for own in nodes for row in own), path)
        if depth:
            way = [*levels(way[0].node, (), first), *levels(first, path)]
            own_step = _step_for(way[0].node, design, first)
            if own_step is None:
                continue
            way[0] = Level(way[0].node, own_step)
        cases = [
            Case(
                top_of(own[0]) if own else root_of(sample.page),
                frozenset(row.element for row in own if row.element is not None),
                frozenset() if is_run or depth or is_strict else _without_values(own, path[-1]),
            )
            for sample, own in zip(design.samples, nodes, strict=True)
        ]
        for selector in selectors_for(way, cases, language):
            selector = _without_headers(selector, cases)
            cost = _INEXACT * any(case.wrong(selector) for case in cases)
            counts = [len(case.matches(selector)) for case in cases]
            yield Rows(Pick(selector, cost=cost), is_run, depth), counts


def _step_for(node: Node, design: Design, unit: Node) -> Step | None:
    """The step that the extractor takes to an element inside a unit, if it goes by a mark."""
    value = design.inner_sightings[unit][0]
    way = levels(value.node, design.route(value.group).path)
    step = next((step for each, step in way if each is node), None)
    return step if step and step.mark in dict(marks(node)) else None


def _without_values(rows: list[Node], step: Step) -> frozenset[RawNode]:
    """What the extractor takes for rows, including those that give nothing, such as a header."""
    parents = {row.parent for row in rows if row.parent}
    taken = (node.element for parent in parents for node in step.select(parent))
    return frozenset(element for element in taken if element is not None)


def _without_headers(selector: Selector, cases: list[Case]) -> Selector:
    narrower = selector.adding(_HAS_CELLS)
    if narrower is None:
        return selector
    pairs = [(case.matches(narrower), case) for case in cases]
    is_better = any(matches != case.matches(selector) for matches, case in pairs)
    return narrower if is_better and all(c.wanted.issubset(m) for m, c in pairs) else selector
