"""A run's results: stored a page a row, then filtered, searched and traced to their pages."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Self

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound

from studio.api.errors import ConflictError
from studio.engine import Record, StudioError
from studio.engine.drift import Kind
from studio.engine.fields import format_typed
from studio.formats.tables import PageResult
from studio.runs import versions
from studio.runs.models import Result, Run

# `words` holds the page's name, then a stretch for each column: its number, then its values.
# Python takes all these marks for white space, so no folded text has them and no search finds them.
COLUMN = "\x1e"
VALUE = "\x1f"
BITS = str.maketrans("01", "\x1c\x1d")
# `gaps` has one of these, with its number, for each column that some record lacks or doubts.
LACKING, DOUBTED = "[{}]", "({})"

Typed = dict[str, list[Any]]


def fold(text: str) -> str:
    """Databases differ on letter case beyond ASCII, so texts are folded before they get there."""
    return " ".join(text.replace("\0", " ").casefold().split())


def _number(index: int) -> str:
    return f"{index:b}".translate(BITS)


def _texts(record: Record, typed: Typed, name: str) -> list[str]:
    """A cell as the page shows it and as the table does. A search finds either."""
    shown = (format_typed(value) for value in typed.get(name, ()) if value is not None)
    return [*record.get(name, ()), *shown]


def _pairs(result: PageResult) -> Iterator[tuple[Record, Typed]]:
    return zip_longest(result.records, result.typed, fillvalue={})


def to_row(result: PageResult, columns: Sequence[str], **place: int | None) -> Result:
    pairs = list(_pairs(result))
    words, gaps = [fold(result.page)], ""
    doubted = {doubt["field"] for doubt in result.doubts}
    data = [result.records, result.typed, result.doubts]
    for index, name in enumerate(columns):
        texts = dict.fromkeys(text for pair in pairs for text in _texts(*pair, name))
        words.append(VALUE.join([_number(index), *map(fold, texts)]))
        if any(name not in record for record in result.records):
            gaps += LACKING.format(index)
        if name in doubted:
            gaps += DOUBTED.format(index)
    return Result(
        status=result.status,
        gaps=gaps,
        name=result.page,
        url=result.url or "",
        reason=(result.reason or "").replace("\0", ""),
        words=COLUMN.join(words),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")),
        **place,
    )


def from_row(row: Result, version: int | None = None) -> PageResult:
    records, typed, *rest = json.loads(row.data)
    doubts = rest[0] if rest else []  # Release 0.1.0 stored none.
    reason, url = row.reason or None, row.url or None
    return PageResult(row.name, records, row.status, reason, typed, url, version, doubts=doubts)


@dataclass(frozen=True)
class Filter:
    """The database finds the pages. Their records are sifted only for the few that are shown."""

    columns: Sequence[str]
    status: str = ""
    search: str = ""
    field: str = ""
    lacking: str = ""
    doubted: str = ""
    has_doubt: bool = False
    names: Sequence[str] | None = None

    @classmethod
    def of(cls, run: Run, finding: int | None = None, **wanted: Any) -> Self:
        """Statuses and gaps are known for every page; other findings, for a sample."""
        if finding is not None:
            if finding >= len(run.drift or ()):
                raise StudioError(f"This run has no finding {finding}.")
            match run.drift[finding]:
                case {"kind": Kind.REJECTED | Kind.PARTIAL as status}:
                    wanted["status"] = status
                case {"kind": Kind.FILL, "field": field}:
                    wanted["lacking"] = field
                case {"pages": names}:
                    wanted["names"] = names
        return cls(run.version.columns, **wanted)

    def _index(self, name: str) -> int:
        if name not in self.columns:
            raise StudioError(f"This run has no field named {name!r}.")
        return self.columns.index(name)

    def pages(self, run: Run) -> QuerySet[Result]:
        rows = run.results.defer("words")
        if self.status:
            rows = rows.filter(status=self.status)
        if self.names is not None:
            rows = rows.filter(name__in=self.names)
        if self.lacking:
            rows = rows.filter(gaps__contains=LACKING.format(self._index(self.lacking)))
        if self.doubted:
            rows = rows.filter(gaps__contains=DOUBTED.format(self._index(self.doubted)))
        elif self.has_doubt:
            rows = rows.filter(gaps__contains=DOUBTED[0])
        stretch = f"{COLUMN}{_number(self._index(self.field))}{VALUE}" if self.field else ""
        if wanted := fold(self.search):
            rows = rows.filter(words__contains=wanted)
            if stretch:
                rows = rows.filter(words__regex=f"{stretch}[^{COLUMN}]*{re.escape(wanted)}")
        return rows

    def describe(self, row: Result) -> dict[str, object]:
        """A page with its doubts, and those of its records that pass."""
        result, wanted = from_row(row), fold(self.search)
        takes_all = not wanted or (not self.field and wanted in fold(row.name))
        searched = [self.field] if self.field else self.columns

        def fits(index: int, record: Record, typed: Typed) -> bool:
            texts = (text for name in searched for text in _texts(record, typed, name))
            doubted = result.doubted_fields(index)
            return (
                self.lacking not in record
                and (
                    self.doubted in doubted if self.doubted else bool(doubted or not self.has_doubt)
                )
                and (takes_all or any(wanted in fold(text) for text in texts))
            )

        records = [
            {"index": index, "cells": _cells(record, typed)}
            for index, (record, typed) in enumerate(_pairs(result))
            if fits(index, record, typed)
        ]
        return {"row": row, "records": records, "doubts": result.doubts}


def _cells(record: Record, typed: Typed) -> dict[str, list[dict[str, object]]]:
    return {
        name: [
            {
                "text": text,
                "shown": text if value is None else format_typed(value),
                "failed": name in typed and value is None,
            }
            for text, value in zip_longest(texts, typed.get(name, ()))
        ]
        for name, texts in record.items()
    }


def places(row: Result, index: int | None) -> dict[str, object]:
    """One record of a page, or with no `index` only the page, with the doubts that concern it."""
    doubts = from_row(row).doubts
    doubts = [each for each in doubts if index is None or each.get("record", index) == index]
    return {"row": row, "values": _placed_values(row, index), "doubts": doubts}


def _placed_values(row: Result, index: int | None) -> list[dict[str, object]]:
    """Where one record's values stand. Spans are slow to work out, so a run stores none."""
    if row.page is None:
        raise NotFound("The page was deleted after this run.", "page_deleted")
    if index is None:
        return []
    records = from_row(row).records
    if index >= len(records):
        raise NotFound("The page has no such record in this run.")
    extraction = versions.to_engine(row.run.version).extract(row.page.to_engine())
    if extraction.records[index : index + 1] != [records[index]]:
        raise ConflictError(
            "The page no longer gives this record, so its place is not known. "
            "Its encoding may have been changed, or the studio upgraded, since the run."
        )
    return [
        {"field": name, "index": n, "text": each.text, "span": each.span, "problem": each.problem}
        for name, values in extraction.whole_rows[index].items()
        for n, each in enumerate(values)
    ]
