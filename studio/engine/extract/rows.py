"""From a page's values to its rows.

A row is one unit of the chosen repetition or, where records have no element of their own, a run
of units that ends when a field comes round again. Values outside the repetition are copied into
the rows that they stand over.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from studio.engine.rules import Captured, FieldsOf, Repetition

Cells = dict[str, list[Captured]]
"""One row's values, by field."""


def build_rows(
    captured: list[Captured], fields_of: FieldsOf, repetition: Repetition | None
) -> list[Cells]:
    captured = sorted(captured, key=itemgetter(0))
    if repetition is None:
        return [_cells(captured, fields_of)] if captured else []
    heights = repetition.heights
    inner = {name for group in heights for name in fields_of[group]}
    within = {group for group, names in fields_of.items() if inner.issuperset(names)}
    inside = [value for value in captured if value.group in within]
    outside = [value for value in captured if value.group not in within]

    units: list[list[Captured]] = []
    last = None
    for value in inside:
        if (unit := value.trail[: -heights.get(value.group, 0) or None]) != last:
            units.append([])
        units[-1].append(value)
        last = unit
    are_whole = not repetition.is_run and within <= heights.keys()
    records = units if are_whole else _runs(units, fields_of, repetition)
    rows = [_cells(record, fields_of) for record in records]
    starts = [record[0].trail for record in records]
    for name, values in _by_field(outside, fields_of).items():
        for row, share in zip(rows, _shares(values, starts), strict=True):
            if share:
                row[name] = _once([*row.get(name, ()), *share])
    return rows


def _by_field(values: Iterable[Captured], fields_of: FieldsOf) -> Cells:
    cells: Cells = {}
    for value in values:
        for name in fields_of[value.group]:
            cells.setdefault(name, []).append(value)
    return cells


def _cells(values: Iterable[Captured], fields_of: FieldsOf) -> Cells:
    cells = _by_field(values, fields_of)
    return (
        cells
        if max(map(len, cells.values())) == 1
        else {name: _once(cell) for name, cell in cells.items()}
    )


def _once(values: list[Captured]) -> list[Captured]:
    """Drop what a second group captured again. What one group repeats is a real repeat."""
    if len(values) == 1 or len({value.group for value in values}) == 1:
        return values
    kept: list[Captured] = []
    by_group: Counter[tuple[str, str]] = Counter()
    given: Counter[str] = Counter()
    for value in values:
        by_group[value.group, value.text] += 1
        if by_group[value.group, value.text] > given[value.text]:
            given[value.text] += 1
            kept.append(value)
    return kept


def _runs(
    units: list[list[Captured]], fields_of: FieldsOf, repetition: Repetition
) -> list[list[Captured]]:
    """Join the units that make one record. A whole element is a record by itself."""
    if not units:
        return []
    openers = {fields_of[group] for group in (_lead(units[0]), *repetition.openers)}
    records: list[list[Captured]] = []
    seen: set[tuple[str, ...]] = set()
    after_whole, is_opening = True, False
    for unit in units:
        first = fields_of[lead := _lead(unit)]
        is_whole = not repetition.is_run and lead in repetition.heights
        if (
            is_whole
            or after_whole
            or (first in openers and (first in seen or not is_opening))
            or (first in seen and first != fields_of[records[-1][-1].group])
        ):
            records.append([])
            seen.clear()
        records[-1] += unit
        seen.update(() if is_whole else (fields_of[value.group] for value in unit))
        is_opening = first in openers
        after_whole = is_whole
    return records


def _lead(unit: list[Captured]) -> str:
    """The group that a unit goes by, in whatever order it has its values."""
    return min([value.group for value in unit])


def _shares(values: list[Captured], starts: list[tuple[int, ...]]) -> list[list[Captured]]:
    """For each row, the values of one outer field that belong to it.

    Values that no row separates form a block. One block belongs to every row. Of several, a row
    takes the one that it shares more ancestors with, and the one above it on a tie.
    """
    blocks = [list(block) for _, block in groupby(values, lambda v: bisect(starts, v.trail))]
    if len(blocks) == 1:
        return [values] * len(starts)
    block_starts = [block[0].trail for block in blocks]
    shares = []
    for start in starts:
        below = bisect(block_starts, start)
        above = blocks[below - 1] if below else []
        near = max((kinship(value.trail, start) for value in above), default=-1)
        if below < len(blocks) and kinship(block_starts[below], start) > max(near, 0):
            above, near = blocks[below], kinship(block_starts[below], start)
        shares.append([value for value in above if kinship(value.trail, start) == near])
    return shares


def kinship(a: tuple[int, ...], b: tuple[int, ...]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
