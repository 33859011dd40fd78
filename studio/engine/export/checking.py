"""Comparing an export with the extractor, page by page, and saying where they differ."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest

from studio.engine.errors import StudioError
from studio.engine.export.writing import Example, Runner, Written
from studio.engine.records import Record, Status

NO_DOUBTS = (
    "An export carries no doubts: where the extractor would warn you, or notice that the site has"
    " changed, it says nothing."
)
_QUOTED_VALUES, _QUOTED_LENGTH = 3, 60


@dataclass(frozen=True)
class Difference:
    """A page on which an export does not give the extractor's records."""

    page: str
    fields: tuple[str, ...]
    reason: str
    """The first thing that differs."""

    def is_only_in(self, fields: Collection[str]) -> bool:
        return bool(self.fields) and all(name in fields for name in self.fields)


@dataclass(frozen=True)
class Export:
    text: str
    title: str
    """As a sentence has it: "the script"."""
    pages: int
    """How many it was run on."""
    differences: tuple[Difference, ...]
    gaps: Mapping[str, str]
    """The fields that it cannot give, each with a reason to follow its name."""
    remarks: tuple[str, ...]
    doubted: int
    """On how many of the pages the extractor has a doubt, which the export does not."""

    @property
    def summary(self) -> str:
        same = self.pages - len(self.differences)
        pages = f"{same:,} of {self.pages:,} page{'s' * (self.pages != 1)}"
        text = f"{self.title.capitalize()} gives the extractor's records on {pages}."
        if explained := sum(each.is_only_in(self.gaps) for each in self.differences):
            text += f" Apart from {', '.join(self.gaps)}, it does on {same + explained:,}."
        return text

    @property
    def notes(self) -> list[str]:
        """What else its user has to know, but for the pages that differ."""
        counts = Counter(name for each in self.differences for name in each.fields)
        notes = [f"{name} {reason}." for name, reason in self.gaps.items()] + [*self.remarks]
        if differing := [f"{n} ({count:,})" for n, count in counts.items() if n not in self.gaps]:
            notes.append(f"Fields that differ, with their counts of pages: {', '.join(differing)}.")
        doubted = f" The extractor has doubts on {self.doubted:,} of these pages."
        return [*notes, NO_DOUBTS + doubted * bool(self.doubted)]


def difference(written: Written, example: Example) -> Difference | None:
    if found := _difference(written, written.run, example):
        return found
    for where, run in written.elsewhere.items():
        if found := _difference(written, run, example):
            return replace(found, reason=f"{where}: {found.reason}")
    return None


def _difference(written: Written, run: Runner, example: Example) -> Difference | None:
    name, wanted = example.page.name, example.extraction.records
    try:
        given = run(example.page)
    except StudioError as error:
        return Difference(name, (), str(error))
    if given == wanted:
        return None
    if example.extraction.status is Status.REJECTED:
        return Difference(name, (), f"It gives {_records(given)}. The extractor rejects the page.")
    if len(given) != len(wanted):
        return Difference(name, (), f"It gives {_records(given)}, the extractor {len(wanted):,}.")
    cells = list(_differing_cells(given, wanted))
    field, row = min(cells, key=lambda cell: cell[0] in written.gaps)
    where = field if len(wanted) == 1 else f"{field} in record {row + 1}"
    own, theirs = (_quoted(records[row].get(field, [])) for records in (given, wanted))
    if own == theirs:
        own, theirs = _first_unequal(given[row][field], wanted[row][field])
    reason = f"For {where} it gives {own}, the extractor {theirs}."
    return Difference(name, tuple(dict.fromkeys(field for field, _ in cells)), reason)


def _differing_cells(given: list[Record], wanted: list[Record]) -> Iterator[tuple[str, int]]:
    for row, (own, theirs) in enumerate(zip(given, wanted, strict=True)):
        yield from ((name, row) for name in theirs | own if own.get(name) != theirs.get(name))


def _records(records: list[Record]) -> str:
    return f"{len(records):,} record{'s' * (len(records) != 1)}"


def _quoted(values: list[str]) -> str:
    shown = [f"“{v[:_QUOTED_LENGTH]}{'…' * (len(v) > _QUOTED_LENGTH)}”" for v in values]
    more = f" and {len(values) - _QUOTED_VALUES:,} more" * (len(values) > _QUOTED_VALUES)
    return ", ".join(shown[:_QUOTED_VALUES]) + more or "nothing"


def _first_unequal(own: list[str], theirs: list[str]) -> tuple[str, str]:
    """Of cells that start alike: the stretches at which they part."""
    a, b = next(pair for pair in zip(own, theirs, strict=True) if pair[0] != pair[1])
    at = next(n for n, (x, y) in enumerate(zip_longest(a, b)) if x != y)
    start = max(at - _QUOTED_LENGTH // 3, 0)
    return _quoted(["…" * bool(start) + a[start:]]), _quoted(["…" * bool(start) + b[start:]])
