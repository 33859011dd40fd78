"""A table's cells as a grid: which header stands over a cell, and which cells span into a row."""

from typing import NamedTuple

from studio.engine.page import Node

_WIDEST_CELL = 50


class Grid(NamedTuple):
    headers: dict[Node, Node]
    spanning: dict[Node, list[Node]]


def header_of(cell: Node) -> Node | None:
    """In the last row of `th`s above it, else in the first row."""
    if cell.tag not in ("td", "th") or cell.parent is None:
        return None
    return _grid_of(cell.parent).headers.get(cell)


def spanning_into(row: Node) -> list[Node]:
    return _grid_of(row).spanning.get(row, [])


def _grid_of(row: Node) -> Grid:
    table = (row.parent and row.parent.parent) or row
    grid: Grid = table.memo.get(Grid) or table.memo.setdefault(Grid, _lay_out(table))
    return grid


def _lay_out(table: Node) -> Grid:
    grid = Grid({}, {})
    headers: dict[int, Node] = {}
    above: dict[int, tuple[Node, int]] = {}
    """By column, a cell that spans rows, and the first row that it leaves free."""
    rows = [(section, row) for section in table.children for row in section.named("tr")]
    for number, (section, row) in enumerate(rows):
        cells = [cell for cell in row.children if cell.tag in ("td", "th")]
        heads = len(cells) > 1 and (
            not headers or section.tag == "thead" or all(cell.tag == "th" for cell in cells)
        )
        if above := {column: held for column, held in above.items() if held[1] > number}:
            grid.spanning[row] = list(dict.fromkeys(cell for cell, _ in above.values()))
        column = 0
        for cell in cells:
            while column in above:
                column += 1
            if not heads and column in headers:
                grid.headers[cell] = headers[column]
            height = _extent(cell, "rowspan")
            for _ in range(_extent(cell, "colspan")):
                if height > 1:
                    above[column] = (cell, number + height)
                if heads:
                    headers[column] = cell
                column += 1
    return grid


def _extent(cell: Node, name: str) -> int:
    size = cell.element.attr(name) if cell.element is not None else None
    if size is None or not size.isdecimal() or len(size) > 4:
        return 1
    return max(1, int(size) if name == "rowspan" else min(int(size), _WIDEST_CELL))
