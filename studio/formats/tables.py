"""Results as CSV, JSONL or xlsx, streamed."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal, Self

from studio.engine import Extraction, Page, PlainDoubt, Record, StudioError
from studio.engine.fields import Field, currency_column, format_typed, split_price
from studio.formats.cells import Cell, stream_csv, stream_xlsx

FORMATS = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
DELIMITER_NAMES = {",": ",", ";": ";", "tab": "\t", "|": "|"}
DELIMITERS = tuple(DELIMITER_NAMES.values())
LIST_STYLES = ("lines", "json", "joined")
# Excel keeps 15 digits of a number, and its calendar is right from March 1900.
EXCEL_DIGITS = 15
EXCEL_FIRST_DAY = "1900-03-01"

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?")  # A spreadsheet has no zones.


@dataclass(frozen=True)
class PageResult:
    """A page's extraction as plain data, which a database or another process can hold."""

    page: str
    records: list[Record]
    status: str
    reason: str | None = None
    typed: list[dict[str, list[object]]] = field(default_factory=list)
    """Empty if no field has a type, else shaped like `records`."""
    url: str | None = None
    version: int | None = None
    page_set: str | None = None
    doubts: list[PlainDoubt] = field(default_factory=list)
    key: str | None = None

    @classmethod
    def of(cls, page: Page, extraction: Extraction, version: int | None = None) -> Self:
        typed = extraction.typed if extraction.typed_fields else []
        records, doubts = extraction.records, extraction.doubts
        status, reason = extraction.status.value, extraction.reason
        return cls(page.name, records, status, reason, typed, page.url, version, doubts=doubts)

    def doubted_fields(self, record: int) -> set[str]:
        """A doubt that names no record holds for each of them."""
        return self._doubted.get(record, set()) | self._doubted.get(None, set())

    @cached_property
    def _doubted(self) -> dict[int | None, set[str]]:
        by_record: dict[int | None, set[str]] = {}
        for doubt in self.doubts:
            by_record.setdefault(doubt.get("record"), set()).add(doubt["field"])
        return by_record


@dataclass(frozen=True)
class TableOptions:
    delimiter: str = ","
    lists: Literal["lines", "json", "joined"] = "lines"
    """How values share a cell: a line each, as a JSON array, or joined by "; "."""
    raw: bool = False
    """CSV for programs: no byte order mark, and no guard against formulas."""
    typed: bool = True
    """Whether a typed field's cell shows its typed value, or the text as the page shows it."""
    url: bool = False
    version: bool = False
    page_set: bool = False
    """For a table of several sites, whose pages may share names."""
    key: bool = False
    """For a table that is kept from run to run, a record at a time."""
    doubts: bool = False
    """Whether a row names its doubted fields. A JSONL line always has the doubts in full."""
    split: frozenset[str] = frozenset()
    """The prices that have two columns, unless the table is untyped."""

    def __post_init__(self) -> None:
        if self.delimiter not in DELIMITERS:
            raise StudioError("The delimiter is a comma, a semicolon, a tab or a vertical bar.")
        if self.lists not in LIST_STYLES:
            raise StudioError(f"The list style is one of {', '.join(LIST_STYLES)}.")

    def splitting(self, fields: Iterable[Field]) -> Self:
        return replace(self, split=frozenset(each.name for each in fields if each.is_split))

    @cached_property
    def extras(self) -> list[str]:
        """The attributes of a page's result that follow its status."""
        return [name for name in ("url", "version", "page_set", "key") if getattr(self, name)]


DEFAULT_OPTIONS = TableOptions()


def stream_table(
    format: str,
    columns: Sequence[str],
    results: Iterable[PageResult],
    options: TableOptions = DEFAULT_OPTIONS,
) -> Iterator[bytes]:
    if format == "jsonl":
        return (json_line(_as_object(result, columns, options)) for result in results)
    return stream_rows(format, _rows(columns, results, options, native=format == "xlsx"), options)


def stream_rows(
    format: str, rows: Iterable[Sequence[Cell]], options: TableOptions = DEFAULT_OPTIONS
) -> Iterator[bytes]:
    if format == "xlsx":
        return stream_xlsx(rows)
    if format == "csv":
        return stream_csv(rows, options.delimiter, raw=options.raw)
    raise StudioError(f"The format is one of {', '.join(FORMATS)}.")


def json_line(data: object) -> bytes:
    line = json.dumps(data, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return f"{line}\n".encode()


def _extras(result: PageResult, options: TableOptions) -> dict[str, str | int | None]:
    return {name: getattr(result, name) for name in options.extras}


def _as_object(result: PageResult, columns: Sequence[str], options: TableOptions) -> dict[str, Any]:
    def in_order(records: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        return [{name: record[name] for name in columns if record.get(name)} for record in records]

    line = {"page": result.page, "records": in_order(result.records)}
    if result.typed:
        line["typed"] = in_order(result.typed)
    verdict = {"status": result.status, "reason": result.reason, "doubts": result.doubts}
    return {**line, **verdict, **_extras(result, options)}


def _rows(
    columns: Sequence[str], results: Iterable[PageResult], options: TableOptions, *, native: bool
) -> Iterator[Sequence[Cell]]:
    """A row per record. A page without records has one row, so that its status is seen."""
    about = ["status", *["doubts"] * options.doubts, *options.extras]
    split = options.split if options.typed else frozenset()
    heads = (
        head for name in columns for head in (name, *[currency_column(name)] * (name in split))
    )
    yield ["page", *heads, *(f"_{name}" for name in about)]
    for result in results:
        extras = ["" if extra is None else extra for extra in _extras(result, options).values()]
        typed_records = result.typed if options.typed else []
        for index, (record, typed) in enumerate(zip_longest(result.records or [{}], typed_records)):
            cells: list[Cell] = []
            for name in columns:
                texts, values = record.get(name, []), (typed or {}).get(name, [])
                if name in split:
                    cells += _price_cells(texts, values, options, native)
                else:
                    cells.append(_cell(texts, values, options, native))
            cells.append(result.status)
            if options.doubts:
                doubted = result.doubted_fields(index)
                names = [name for name in columns if name in doubted]
                cells.append(_cell(names, [], options, native))
            yield [result.page, *cells, *extras]


def _price_cells(
    texts: list[str], typed: list[object], options: TableOptions, native: bool
) -> list[Cell]:
    """A value that failed keeps its text, and has no currency."""
    pairs = [split_price(each) for each in typed]
    currencies = [currency or "" for _, currency in pairs]
    amounts = [amount for amount, _ in pairs]
    if native and len(typed) == 1 and isinstance(typed[0], dict):
        amounts = [typed[0]["amount"]]
    return [
        _cell(texts, amounts, options, native),
        _cell(currencies if any(currencies) else [], [], options, native),
    ]


def _cell(texts: list[str], typed: list[object], options: TableOptions, native: bool) -> Cell:
    lists = options.lists
    if typed:
        # The spreadsheets that expect ";" are those with a decimal comma. To them 1.5 is a date.
        is_for_them = options.delimiter == ";" and not (options.raw or native or lists == "json")
        mark = "," if is_for_them else "."
        pairs = zip(texts, typed, strict=True)
        texts = [text if value is None else format_typed(value, mark) for text, value in pairs]
    if lists == "json":
        return json.dumps(texts, ensure_ascii=False) if texts else ""
    if native and len(typed) == 1:
        return _spreadsheet_value(typed[0], texts[0])
    return ("\n" if lists == "lines" else "; ").join(texts)


def _spreadsheet_value(typed: object, text: str) -> Cell:
    """A real number or date, where a spreadsheet can hold it exactly."""
    if isinstance(typed, int | float) and len(text) <= EXCEL_DIGITS:
        return typed
    if isinstance(typed, str) and (iso := _ISO_DATE.fullmatch(typed)) and typed >= EXCEL_FIRST_DAY:
        moment = datetime.fromisoformat(typed)
        return moment if iso[1] else moment.date()
    return text
