"""A plan: how to get the extractor's records with selectors. Scripts and tables are made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from studio.engine.export.helpers.thorough import merged
from studio.engine.export.plan.selectors import Language, Selector

Take = Literal[
    "text",
    "spaced text",
    "price",
    "hidden text",
    "own text",
    "text after",
    "lines",
    "children",
    "selected",
    "attribute",
    "image",
    "largest",
    "smallest",
    "json",
]
Within = Literal["page", "row", "run", "above", "step"]
"""Where a selector is applied, and to which records its values go.

`page`: to each. `row`: in each row. `run`: to the last row that starts at or before the value.
`above`: a row takes the last value above it. `step`: the nth value to the nth record.
"""
Key = str | int | tuple[str, str]
"""A step in JSON: a key, a position, or a key with the value that an object must have there."""


class Data(NamedTuple):
    """The way through the JSON that a selector's element holds."""

    path: tuple[Key, ...]
    jmespath: str
    kind: str = ""
    """In JSON-LD: the type of the thing at which the path starts."""
    variable: str = ""
    """What a script assigns the data to."""
    is_linked: bool = False


@dataclass(frozen=True)
class Pick:
    """One way to read values. Its steps are taken in the order in which they stand here."""

    selector: Selector
    take: Take = "text"
    attribute: str = ""
    header: str = ""
    """Select only in the row's cell under this header."""
    without: str = ""
    """CSS for the elements to leave out of a text."""
    data: Data | None = None
    beside: tuple[str, str] | None = None
    """Keep only the texts "after", or "before", one in which this pattern finds a caption."""
    index: int | None = None
    patterns: tuple[str, ...] = ()
    """Each keeps its first group, and drops the values that it does not match."""
    split: str = ""
    distinct: bool = False
    cost: float = 0
    """Beside the selector's."""
    others: tuple[Selector, ...] = ()
    """Further selectors, whose matches count too, in page order."""

    @property
    def selectors(self) -> tuple[Selector, ...]:
        return (self.selector, *self.others)

    @property
    def is_sturdy(self) -> bool:
        """Whether it goes by names alone. A text or a place may be only one page's."""
        tests = (test for each in self.selectors for test in each.tests)
        return not self.patterns and not any(t.reads_text or t.css[:1] == ":" for t in tests)


class Rows(NamedTuple):
    pick: Pick
    is_run: bool = False
    """Whether a match only starts a record, which takes in the siblings up to the next match."""
    depth: int = 0
    """How far inside the element that repeats in the extractor's own rule a match stands."""


Choice = tuple[tuple[Pick, ...], ...]
"""The first of the outer tuples to give a value counts. The picks in one add up."""


class Column(NamedTuple):
    name: str
    within: Within
    choice: Choice
    misses: int = 0
    """How often it failed on the example pages."""


@dataclass(frozen=True)
class Plan:
    """For one design of a site."""

    rows: Rows | None
    columns: tuple[Column, ...]
    fewest: int = 1
    """A page of one record with fewer fields than this is another kind of page."""

    @property
    def picks(self) -> list[Pick]:
        picks = [pick for column in self.columns for picks in column.choice for pick in picks]
        return [self.rows.pick, *picks] if self.rows else picks


class Reader(Protocol):
    """A library that runs picks on the example pages, with its own parser and selectors."""

    language: Language

    def __hash__(self) -> int: ...

    def can_run(self, pick: Pick) -> bool: ...

    def count(self, example: int, rows: Rows) -> int: ...

    def cells(self, example: int, rows: Rows | None, within: Within, pick: Pick) -> list[list[str]]:
        """For each row. Within the page or in step, all values are one cell."""


def combined(choice: Sequence[Sequence[list[list[str]]]]) -> list[list[str]]:
    """The cells that a choice gives, from those of its picks."""
    sums = [list(map(merged, *picks)) for picks in choice]
    return [next(filter(None, cells), []) for cells in zip(*sums, strict=True)]
