"""Annotations in and out. Reading ties a file's names to real pages and fields."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from posixpath import basename

from studio.engine import Annotation, Field, Page, Record, Span, StudioError
from studio.engine.fields import FieldType, currency_column
from studio.engine.page import comparable, unescape
from studio.formats.annotation_files import CHECKED_COLUMN, Anchors, Claim, parse_annotations
from studio.formats.tables import json_line, stream_rows

QUOTED_LENGTH = 60
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_SPREADSHEET_MADE = re.compile(r"[0-9][0-9./:,E+ -]*")
# A typed value may be given as a table shows it, which is not how its page does.
_AS_IN_TABLES = {
    FieldType.NUMBER: re.compile(r"-?[0-9]+(?:[.,][0-9]+)?"),
    FieldType.PRICE: re.compile(r"-?[0-9]+[.,][0-9]{2,}(?: \S+)?"),
    FieldType.DATE: re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.+-]+)?"),
    FieldType.URL: re.compile(r"[a-z]+://\S+"),
}


class ProblemKind(StrEnum):
    UNKNOWN_PAGE = "unknown_page"
    DUPLICATE_PAGE = "duplicate_page"
    UNKNOWN_FIELD = "unknown_field"
    VALUE_NOT_FOUND = "value_not_found"
    UNFILLED = "unfilled"
    UNMATCHED_RECORDS = "unmatched_records"


@dataclass(frozen=True)
class Problem:
    row: int
    kind: ProblemKind
    message: str


@dataclass(frozen=True)
class Rows:
    """Where a page stands in the file."""

    filled: Sequence[int]
    blank: Sequence[int]
    first: int
    is_unfilled: bool
    """A table lists the page, but gives it no value and names no field as checked."""

    def spaced(self, annotation: Annotation) -> Annotation:
        """With an empty record for each blank row, which holds the place of one in a list."""
        records = dict(zip(self.filled, annotation.records, strict=True)) if self.blank else {}
        if not records:
            return annotation
        rows = sorted([*self.filled, *self.blank])
        return replace(annotation, records=[records.get(row, {}) for row in rows])


@dataclass(frozen=True)
class Imported:
    annotations: list[Annotation]
    """In the file's order, each under its page's real name. Those of unknown pages are left out."""
    problems: list[Problem]
    fields: tuple[str, ...]
    unknown_fields: tuple[str, ...]
    """Those of `fields` that are new. Their values are kept, for the caller to use or drop."""
    unfilled_fields: frozenset[str]
    """Those of `fields` that the file heads a column with, or gives only to unknown pages."""
    field_rows: Mapping[str, int]
    rows: Mapping[str, Rows]


def read_annotations(
    raw: bytes,
    pages: Mapping[str, str],
    *,
    fields: Sequence[Field] | None = None,
    load: Callable[[str], Page] | None = None,
) -> Imported:
    """Read JSONL, CSV or xlsx. `pages` maps each page's name to its sha256.

    Given `fields`, other names are reported. Given `load`, which returns a page by its name, so are
    values that are not in their page. A file that cannot be read raises StudioError.
    """
    file = parse_annotations(raw)
    # A downloaded table may come back corrected. A price's currency is not a field of its own.
    currencies = {_loose(currency_column(field.name)) for field in fields or () if field.is_split}
    for column in [name for name in file.fields if _loose(name) in currencies]:
        del file.fields[column]
        for record in (record for claim in file.claims for record in claim.records):
            record.pop(column, None)
    names = _field_names(file.fields, fields or ())
    all_fields = tuple(dict.fromkeys(names.values()))
    known = set(all_fields) if fields is None else {field.name for field in fields}
    problems = [
        Problem(row, ProblemKind.UNKNOWN_FIELD, no_such_field(name, known))
        for name, row in file.fields.items()
        if names[name] not in known
    ]
    by_name = {field.name: field for field in fields or ()}
    annotations, rows, unfilled = [], {}, set(all_fields)
    for page, claim in _match_pages(file.claims, pages, problems):
        annotation = _annotation(claim, page, pages[page], names)
        annotations.append(annotation)
        is_unfilled = bool(claim.blank_rows) and not (claim.records or claim.fields)
        rows[page] = Rows(claim.record_rows, claim.blank_rows, claim.row, is_unfilled)
        unfilled -= {names.get(n, n) for said in [claim.fields or (), *claim.records] for n in said}
        if load:
            problems += _values_not_found(annotation, claim.record_rows, load(page), by_name)
    problems.sort(key=lambda problem: problem.row)
    unknown = tuple(name for name in all_fields if name not in known)
    field_rows = {names[name]: row for name, row in file.fields.items()}
    return Imported(
        annotations, problems, all_fields, unknown, frozenset(unfilled), field_rows, rows
    )


def no_such_field(name: str, known: Iterable[str]) -> str:
    like = get_close_matches(name, list(known), n=1)
    return f"There is no field called {name!r}{f', but there is {like[0]!r}' if like else ''}."


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _loose(name: str) -> str:
    return "_".join(_fold(name).replace("-", " ").split())


def _field_names(named: Mapping[str, int], fields: Sequence[Field]) -> dict[str, str]:
    """Each name in the file as its field spells it, whatever its case and word separator."""
    exact = {field.name for field in fields}
    spellings = {_loose(field.name): field.name for field in fields}
    names = {}
    for name, row in named.items():
        try:
            spelling = name if name in exact else spellings.get(_loose(name), name.strip())
            names[name] = Field(spelling).name
        except StudioError as error:
            raise StudioError(f"Row {row}: {error}") from None
    return names


class _PageFinder:
    def __init__(self, pages: Mapping[str, str]) -> None:
        self._pages = pages
        self._by_hash = defaultdict(list)
        self._by_file_name = defaultdict(list)
        for name, sha256 in pages.items():
            self._by_hash[sha256].append(name)
            self._by_file_name[_fold(basename(name))].append(name)

    def find(self, claim: Claim) -> str:
        """Raises StudioError, with the reason, unless exactly one page is meant."""
        named = self._named(claim.page)
        if claim.sha256 and claim.sha256 in self._by_hash:
            same = self._by_hash[claim.sha256]
            return next((name for name in named if name in same), same[0])
        if not named:
            raise StudioError(
                f"There is no page called {claim.page!r}." if claim.page else "No page is named."
            )
        if claim.sha256:
            raise StudioError(f"{claim.page!r} has changed since it was annotated (see sha256).")
        if len(named) > 1:
            raise StudioError(
                f"{claim.page!r} could be {named[0]!r} or {named[1]!r}. Give its full path."
            )
        return named[0]

    def _named(self, given: str) -> list[str]:
        """The page of that name, else those whose path ends in it, or that it ends in."""
        path = given.strip().replace("\\", "/").removeprefix("./")
        if exact := [name for name in (given, path) if name in self._pages]:
            return exact[:1]
        tail = f"/{_fold(path)}"
        candidates = self._by_file_name.get(basename(tail), []) if path else []
        tails = {name: f"/{_fold(name)}" for name in candidates}
        return [name for name, own in tails.items() if own.endswith(tail) or tail.endswith(own)]


def _match_pages(
    claims: Sequence[Claim], pages: Mapping[str, str], problems: list[Problem]
) -> list[tuple[str, Claim]]:
    finder = _PageFinder(pages)
    matched: dict[str, Claim] = {}
    for claim in sorted(claims, key=lambda claim: claim.page not in pages):  # Exact names first.
        try:
            page = finder.find(claim)
        except StudioError as error:
            problems.append(Problem(claim.row, ProblemKind.UNKNOWN_PAGE, str(error)))
            continue
        if (first := matched.setdefault(page, claim)) is not claim:
            message = f"{page!r} is annotated in row {first.row} too, so this one is left out."
            problems.append(Problem(claim.row, ProblemKind.DUPLICATE_PAGE, message))
    return sorted(matched.items(), key=lambda match: match[1].row)


def _annotation(claim: Claim, page: str, sha256: str, names: Mapping[str, str]) -> Annotation:
    """The claim under its fields' real names, without blank values."""
    records: list[Record] = []
    anchors: list[Anchors] = []
    for index, given in enumerate(claim.records):
        record: Record = {}
        spans: dict[str, list[Span | None]] = {}
        for name, texts in given.items():
            places = claim.anchors[index].get(name) if claim.anchors else None
            for position, text in enumerate(texts):
                if text.strip():
                    record.setdefault(names[name], []).append(text)
                    spans.setdefault(names[name], []).append(places[position] if places else None)
        records.append(record)
        anchors.append(spans)
    checked = list(names.values())
    if claim.fields is not None:
        listed = [names.get(name, name) for name in claim.fields]
        used = {name for record in records for name in record}
        checked = [name for name in checked if name in listed or name in used]
    fields = tuple(dict.fromkeys(checked))
    return Annotation(page, records, fields, sha256, anchors if claim.anchors else [])


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).split())


class _Haystack:
    """A page's text and, for attribute values, its source."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._text = _squeezed(page.document.text)

    @cached_property
    def _source(self) -> str:
        return _squeezed(unescape(self._page.source) + self._page.source)

    def __contains__(self, value: str) -> bool:
        if _NUMBER.fullmatch(value):  # A spreadsheet makes 12.5 of 12.50, and 123 of 00123.
            whole = re.compile(rf"{re.escape(value)}(?<![0-9].{{{len(value)}}})(?!\.?[0-9])")
            return any(map(whole.search, (self._page.document.text, self._page.source)))
        wanted = _squeezed(value)
        return wanted in self._text or wanted in self._source


def _values_not_found(
    annotation: Annotation, rows: Sequence[int], page: Page, fields: Mapping[str, Field]
) -> Iterator[Problem]:
    haystack = _Haystack(page)
    # What a value map or a constant gives need not be in the page.
    seen = {
        (n, text) for n, f in fields.items() for text in (f.constant, *dict(f.value_map).values())
    }
    for row, record in zip(rows, annotation.records, strict=True):
        for name, value in ((n, v) for n in record for v in record[n]):
            kind = fields[name].type if name in fields else FieldType.TEXT
            wanted, shape = comparable(value), _AS_IN_TABLES.get(kind)
            if (name, wanted) in seen or (shape and shape.fullmatch(wanted)):
                continue
            seen.add((name, wanted))
            if wanted not in haystack:
                message = f"The {name} {value[:QUOTED_LENGTH]!r} is not in {annotation.page!r}."
                if _SPREADSHEET_MADE.fullmatch(wanted):
                    message += " If a spreadsheet rewrote it, format its column as text."
                yield Problem(row, ProblemKind.VALUE_NOT_FOUND, message)


def write_annotations(
    format: str, annotations: Iterable[Annotation], columns: Sequence[str]
) -> Iterator[bytes]:
    """JSONL keeps everything. A table loses hashes and anchors."""
    if format == "jsonl":
        return (json_line(_as_object(annotation)) for annotation in annotations)
    return stream_rows(format, _rows(list(annotations), columns))


def _as_object(annotation: Annotation) -> dict[str, object]:
    line = {"page": annotation.page, "records": annotation.records, "fields": annotation.fields}
    optional = {"sha256": annotation.sha256, "anchors": annotation.anchors}
    return {**line, **{key: value for key, value in optional.items() if value}}


def _rows(annotations: Sequence[Annotation], columns: Sequence[str]) -> Iterator[list[str]]:
    """A column lists the checked fields, if an empty cell, row or column could be misread."""
    filled = {name for each in annotations for record in each.records for name in record}
    is_partial = any(
        not (each.records and set(columns) <= filled.intersection(each.fields))
        for each in annotations
    )
    yield ["page", *columns, *[CHECKED_COLUMN] * is_partial]
    for annotation in annotations:
        checked = ["\n".join(annotation.fields)] * is_partial
        for record in annotation.records or [{}]:
            cells = ([" ".join(text.split()) for text in record.get(name, [])] for name in columns)
            yield [annotation.page, *map("\n".join, cells), *checked]
