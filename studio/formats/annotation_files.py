"""The syntax of annotation files: JSONL, and tables as spreadsheets save them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from studio.engine import Record, Span, StudioError
from studio.engine.page import decode
from studio.formats.cells import read_csv, read_xlsx
from studio.formats.tables import DELIMITERS

# Titles and notes may stand above the header, in up to this many rows.
MAX_TITLE_ROWS = 50
CHECKED_COLUMN = "_fields"

_NO_HEADER = (
    "The file has no header row with a 'page' column and a column for each field, "
    "and it is not JSONL."
)
_LINE_END = re.compile(r"\r\n?|\n")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

Anchors = Mapping[str, list[Span | None]]


@dataclass
class Claim:
    """What a file says about one page, before its names are looked up."""

    row: int
    page: str
    records: list[Record] = field(default_factory=list)
    record_rows: list[int] = field(default_factory=list)
    fields: list[str] | None = None
    sha256: str | None = None
    anchors: list[Anchors] = field(default_factory=list)
    blank_rows: list[int] = field(default_factory=list)
    """A table's rows that name the page and have no value."""


@dataclass
class AnnotationFile:
    claims: list[Claim]
    fields: dict[str, int]
    """Each field that the file names, with the row that first does."""


def parse_annotations(raw: bytes) -> AnnotationFile:
    """The format is told from the content, so a misnamed file reads too."""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise StudioError("The workbook is an old .xls, or has a password. Save it as xlsx or CSV.")
    if raw.startswith(b"PK\x03\x04"):
        return _parse_workbook(raw)
    text = decode(raw)
    if not text.strip():
        raise StudioError("The annotation file is empty.")
    if "\0" in text:
        raise StudioError("The annotation file is not text. Save it as UTF-8.")
    if re.match(r"\s*(?:\[\s*)?\{", text):
        return _parse_json(text)
    for delimiter in DELIMITERS:
        if _has_header(read_csv(text, delimiter)):
            return _parse_table(list(read_csv(text, delimiter)))
    if re.search(r'^\{"', text, re.MULTILINE):  # JSONL under something else, whose row is named.
        return _parse_json(text)
    raise StudioError(_NO_HEADER)


def _parse_workbook(raw: bytes) -> AnnotationFile:
    tables = [sheet for sheet in read_xlsx(raw) if _has_header(sheet)]
    if len(tables) > 1:
        raise StudioError("Several sheets have a 'page' column. Keep the annotations on one.")
    if not tables:
        raise StudioError(_NO_HEADER)
    return _parse_table(tables[0])


def _is_header(row: Sequence[str]) -> bool:
    names = [cell.strip().casefold() for cell in row if cell.strip()]
    return "page" in names and len(names) > 1


def _has_header(rows: Iterable[Sequence[str]]) -> bool:
    with suppress(StudioError):  # Under the wrong delimiter, quotation marks seem stray.
        return any(map(_is_header, islice(rows, MAX_TITLE_ROWS + 1)))
    return False


def _parse_table(table: Sequence[Sequence[str]]) -> AnnotationFile:
    start = next(index for index, row in enumerate(table) if _is_header(row))
    header = _column_names(table[start], start + 1)
    fields = [name for name in header if name and name != "page" and not name.startswith("_")]
    rows = dict(_named_rows(table, start, header))
    filled = (row[name] for row in rows.values() for name in fields if row[name])
    split = _json_array if all(_json_array(cell) for cell in filled) else _lines
    claims: dict[str, Claim] = {}
    for number, row in rows.items():
        page = row["page"]
        claim = claims.setdefault(page or f"\0{number}", Claim(number, page))
        if checked := row.get(CHECKED_COLUMN):
            claim.fields = _lines(checked)
        if record := {name: split(row[name]) for name in fields if row[name]}:
            claim.records.append(record)
            claim.record_rows.append(number)
        else:
            claim.blank_rows.append(number)
    return AnnotationFile(list(claims.values()), dict.fromkeys(fields, start + 1))


def _column_names(row: Sequence[str], number: int) -> list[str]:
    names = [" ".join(cell.split()) for cell in row]
    names = [n.casefold() if n.casefold() in ("page", CHECKED_COLUMN) else n for n in names]
    seen = set()
    for name in filter(None, names):
        if name in seen:
            raise StudioError(
                f"Row {number} has two columns called {name!r}. Put a list's values in one cell, "
                "a line each."
            )
        seen.add(name)
    return names


def _named_rows(
    table: Sequence[Sequence[str]], start: int, header: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in enumerate(table[start + 1 :], start + 2):
        cells = [cell.strip() for cell in row]
        if not any(cells) or row == table[start]:
            continue
        named = list(zip_longest(header, cells, fillvalue=""))
        # pandas writes its index first, under no name.
        if stray := next((cell for name, cell in named[1:] if cell and not name), None):
            raise StudioError(
                f"Row {number} has {stray[:40]!r} in a column with no name. Name the column, or "
                "put quotation marks around a value that holds the delimiter."
            )
        yield number, dict(named)


def _lines(cell: str) -> list[str]:
    return [line.strip() for line in _LINE_END.split(cell) if line.strip()]


def _json_array(cell: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        values = json.loads(cell) if cell.startswith('["') else []
        if all(isinstance(value, str) and not _UNSTORABLE.search(value) for value in values):
            return list(values)
    return []


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """Each top-level value with its line, so an indented file or one array reads like JSONL."""
    decoder = json.JSONDecoder(parse_float=str)  # 12.50 keeps its zero.
    text, start, end, line = _LINE_END.sub("\n", text), 0, 0, 1
    while following := re.compile(r"\S").search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = f": {error.msg}" if isinstance(error, json.JSONDecodeError) else ""
            raise StudioError(f"Row {line} is not valid JSON{cause}.") from None
        yield from enumerate(value, line) if isinstance(value, list) else [(line, value)]


def _parse_json(text: str) -> AnnotationFile:
    parsed = AnnotationFile([], {})
    for number, line in _json_values(text):
        try:
            claim = _claim(number, line)
        except StudioError as error:
            raise StudioError(f"Row {number}: {error}") from None
        parsed.claims.append(claim)
        for names in [claim.fields or [], *claim.records]:
            for name in names:
                parsed.fields.setdefault(name, number)
    return parsed


def _claim(number: int, line: object) -> Claim:
    match line:
        case {"page": str(page), "records": list(records), **rest} if all(
            isinstance(record, dict) for record in records
        ):
            return Claim(
                row=number,
                page=_text(page),
                records=[{name: _texts(cell) for name, cell in r.items()} for r in records],
                record_rows=[number] * len(records),
                fields=None if rest.get("fields") is None else _texts(rest["fields"]),
                sha256=_text(rest["sha256"]).lower() if rest.get("sha256") else None,
                anchors=_anchors(rest.get("anchors") or [], records),
            )
    raise StudioError('a line looks like {"page": "1.html", "records": [{"title": ["Emma"]}]}.')


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise StudioError("a value is a text, or a list of texts.")
    if _UNSTORABLE.search(str(value)):
        raise StudioError("a text holds a character that is not valid.")
    return str(value)


def _texts(cell: object) -> list[str]:
    values = cell if isinstance(cell, list) else [cell]
    return ["" if value is None else _text(value) for value in values]


def _anchors(anchors: object, records: list[dict[str, object]]) -> list[Anchors]:
    if not isinstance(anchors, list) or len(anchors) not in (0, len(records)):
        raise StudioError("'anchors' has one object for each record.")
    for spans, record in zip(anchors, records, strict=False):
        if not isinstance(spans, dict) or not all(
            isinstance(cell, list) and len(cell) == len(_texts(record.get(name, [])))
            for name, cell in spans.items()
        ):
            raise StudioError("'anchors' has one entry for each value of a field.")
    return [{name: list(map(_span, cell)) for name, cell in spans.items()} for spans in anchors]


def _span(anchor: object) -> Span | None:
    match anchor:
        case None:
            return None
        case [int(start), int(end)] if 0 <= start <= end:
            return Span(start, end)
    raise StudioError("an anchor is [start, end] or null.")
