"""What an extractor gave on a batch of pages: exact totals, and a sample of the pages in detail.

The sample is the pages whose names have the lowest hashes. It is thus the same however the batch
was ordered or cut into chunks, and a large batch costs little more than its totals.
"""

import hashlib
import heapq
from bisect import bisect, insort
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, Literal, Self

import msgspec

from studio.engine.errors import ExtractorError
from studio.engine.features import CHARACTERS_READ, as_caption, caption_of, evenly, is_in_title
from studio.engine.page import NodePlace
from studio.engine.records import Extraction, Row, Status, Value
from studio.engine.stored import Count, Stored, load

SAMPLED_PAGES = 200
# A baseline travels in the extractor file, so it keeps a smaller sample: as many pages as fit in so
# many bytes a field. A page of a list takes more room, but says more too.
BASELINE_PAGES, _FEWEST_PAGES, _BYTES_A_FIELD = 50, 10, 2400
_VALUES_A_PAGE = 4


class Seen(Stored, frozen=True, array_like=True):
    """One value."""

    text: str
    """Its start."""
    length: Count
    name: str = ""
    """Its caption, with a colon. Without one, it is merely the text before the value."""
    in_title: bool = False

    @classmethod
    def of(cls, value: Value) -> "Seen":
        text, place = value.text, value.place
        if not isinstance(place, NodePlace):
            return cls(text[:CHARACTERS_READ], len(text))
        name = as_caption(f"{caption_of(place)}:")
        return cls(text[:CHARACTERS_READ], len(text), name, is_in_title(text, place.page))


class Column(Stored, frozen=True, array_like=True):
    """One field on one page."""

    field: str
    values: tuple[Seen, ...]
    filled: Count = 1
    """How many records have it."""
    count: Count = 1
    """How many values those hold together."""


class Sighting(Stored, frozen=True, array_like=True):
    """One page."""

    page: str
    status: Literal["matched", "partial", "rejected"] = "matched"
    records: Count = 1
    columns: tuple[Column, ...] = ()
    only_guessed: bool = False
    layout: Count = 0

    def __post_init__(self) -> None:
        if not all(
            column.values and 0 < column.filled <= min(self.records, column.count)
            for column in self.columns
        ):
            raise ExtractorError("The baseline's counts do not fit together.")

    @classmethod
    def of(cls, page: str, extraction: Extraction, fields: Sequence[str]) -> "Sighting":
        rows = extraction.rows
        columns = tuple(filter(None, (_column(name, rows) for name in fields)))
        guessed, layout = extraction.only_guessed, extraction.layout
        return cls(page, extraction.status.value, len(rows), columns, guessed, layout)

    def column(self, field: str) -> Column | None:
        return next((column for column in self.columns if column.field == field), None)


def _column(field: str, rows: list[Row]) -> Column | None:
    cells = [row[field] for row in rows if field in row]
    if not cells:
        return None
    distinct = list({value.text: value for cell in cells for value in cell}.values())
    values = tuple(map(Seen.of, evenly(distinct, _VALUES_A_PAGE)))
    return Column(field, values, len(cells), sum(map(len, cells)))


class Baseline(Stored, frozen=True):
    """A profile, frozen."""

    fields: tuple[str, ...] = ()
    filled: tuple[Count, ...] = ()
    """For each field, how many records have it."""
    records: Count = 0
    matched: Count = 0
    partial: Count = 0
    rejected: Count = 0
    sample: tuple[Sighting, ...] = ()

    def __post_init__(self) -> None:
        if not (
            len(self.fields) == len(self.filled)
            and all(0 <= count <= self.records for count in self.filled)
            and min(self.matched, self.partial, self.rejected) >= 0
            and len(self.sample) <= self.pages
        ):
            raise ExtractorError("The baseline's counts do not fit together.")

    @classmethod
    def from_dict(cls, data: object) -> Self:
        entries = load(dict, data, "baseline")
        sample = _as_rows(Sighting, entries.get("sample", []))
        return load(cls, entries | {"sample": sample}, "baseline")

    @property
    def pages(self) -> int:
        return self.matched + self.partial + self.rejected

    @property
    def fill_rates(self) -> dict[str, float]:
        """For each field, the share of records that have it."""
        counts = zip(self.fields, self.filled, strict=True)
        return {name: count / (self.records or 1) for name, count in counts}

    def of_layout(self, layout: int) -> Self:
        """With only that layout's pages in the sample."""
        return self.but(sample=tuple(page for page in self.sample if page.layout == layout))

    def values(self, field: str) -> list[Seen]:
        columns = filter(None, (page.column(field) for page in self.sample))
        return [value for column in columns for value in column.values]


def _as_rows(kind: Any, items: object) -> list[object]:
    """Format 1 named every part of every page. Now each is a row of values, at half the size."""

    def row(old: dict[str, Any]) -> list[object]:
        inner = {"columns": Column, "values": Seen}
        old = old | {key: _as_rows(inner[key], old[key]) for key in inner.keys() & old}
        return [old.get(each.name, each.default) for each in msgspec.structs.fields(kind)]

    return [row(each) if type(each) is dict else each for each in load(list, items, "baseline")]


class Profile:
    """Takes one extraction at a time."""

    def __init__(self, fields: Iterable[str] = ()) -> None:
        self._filled = dict.fromkeys(fields, 0)
        self._statuses: Counter[Status] = Counter()
        self._records = 0
        self._sample: list[Sighting] = []

    def add(self, page: str, extraction: Extraction, *, sample: bool = True) -> None:
        """`page` is what findings will call the page.

        Whoever cuts a batch into chunks saves work by passing `sample=page in sampled(all_pages)`.
        """
        self._statuses[extraction.status] += 1
        self._records += len(extraction.rows)
        for name in self._filled:
            self._filled[name] += sum(name in row for row in extraction.rows)
        if sample and (len(self._sample) < SAMPLED_PAGES or _hash(page) < _rank(self._sample[-1])):
            insort(self._sample, Sighting.of(page, extraction, list(self._filled)), key=_rank)
            del self._sample[SAMPLED_PAGES:]

    def merge(self, other: "Profile | Baseline") -> None:
        """Take in the profile of other pages."""
        other = other.snapshot() if isinstance(other, Profile) else other
        for name, count in zip(other.fields, other.filled, strict=True):
            self._filled[name] = self._filled.get(name, 0) + count
        self._statuses.update({status: getattr(other, status) for status in Status})
        self._records += other.records
        self._sample = sorted([*self._sample, *other.sample], key=_rank)[:SAMPLED_PAGES]

    def snapshot(self) -> Baseline:
        return Baseline(
            tuple(self._filled),
            tuple(self._filled.values()),
            self._records,
            self._statuses[Status.MATCHED],
            self._statuses[Status.PARTIAL],
            self._statuses[Status.REJECTED],
            tuple(self._sample),
        )

    def baseline(self) -> Baseline:
        """For `Extractor.baseline`. It keeps no page's name."""
        sample = tuple(page.but(page="") for page in self._sample[:BASELINE_PAGES])
        sizes = list(accumulate(len(msgspec.json.encode(page)) for page in sample))
        fitting = bisect(sizes, _BYTES_A_FIELD * len(self._filled))
        return self.snapshot().but(sample=sample[: max(fitting, _FEWEST_PAGES)])

    def to_dict(self) -> dict[str, Any]:
        return self.snapshot().to_dict()

    @classmethod
    def from_dict(cls, data: object) -> Self:
        profile = cls()
        profile.merge(Baseline.from_dict(data))
        return profile


def sampled(pages: Iterable[str]) -> set[str]:
    """Those of a batch's pages that its profile keeps in detail."""
    return set(heapq.nsmallest(SAMPLED_PAGES, pages, key=_hash))


def _hash(page: str) -> bytes:
    return hashlib.blake2b(page.encode(errors="replace"), digest_size=8).digest()


def _rank(sighting: Sighting) -> bytes:
    return _hash(sighting.page)
