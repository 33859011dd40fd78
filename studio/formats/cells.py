"""Rows of cells to and from CSV and xlsx. Text stays text: no cell ever runs as a formula."""

import csv
import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from studio.engine import StudioError
from studio.engine.limits import MB

Cell = str | int | float | date

CHUNK_SIZE = 64 * 1024
XLSX_CREATED = datetime(1980, 1, 1)  # Fixed, so that the same rows give the same bytes.
XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_COLUMNS = 16_384
XLSX_MAX_CELL_LENGTH = 32_767  # In UTF-16 units, of which an emoji takes two.
XLSX_COLUMN_WIDTH = 28
# A workbook is read whole into memory.
XLSX_MAX_UNPACKED = 200 * MB
XLSX_MAX_CELLS = 20_000_000
XLSX_AUTHOR = "Trinity Studio"

# Apostrophes may lead, so that a text which looks guarded is guarded too, and reads back the same.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>')


def guard(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def stream_csv(rows: Iterable[Sequence[Cell]], delimiter: str, *, raw: bool) -> Iterator[bytes]:
    buffer = io.StringIO()
    if not raw:
        buffer.write("\ufeff")  # Excel reads UTF-8 only after a byte order mark.
    writer = csv.writer(buffer, delimiter=delimiter)
    for row in rows:
        writer.writerow(row if raw else [guard(str(cell)) for cell in row])
        if buffer.tell() >= CHUNK_SIZE:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def stream_xlsx(rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """The first row is the header. Rows wait on disk, as a workbook is zipped only at its end."""
    from xlsxwriter import Workbook  # Slow to load.

    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with Workbook(file, options | {"default_date_format": "yyyy-mm-dd"}) as book:
            book.set_properties({"author": XLSX_AUTHOR, "created": XLSX_CREATED})
            _fill(book, rows)
        file.seek(0)
        while chunk := file.read(CHUNK_SIZE):
            yield chunk


def _fill(book: Any, rows: Iterable[Sequence[Cell]]) -> None:
    sheet = book.add_worksheet("Records")
    sheet.freeze_panes(1, 0)
    bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
    timed = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    for index, row in enumerate(rows):
        if index >= XLSX_MAX_ROWS or len(row) > XLSX_MAX_COLUMNS:
            raise StudioError("The table has more rows or columns than xlsx holds. Use CSV.")
        if index == 0:
            sheet.set_column(0, len(row) - 1, XLSX_COLUMN_WIDTH)
            sheet.set_row(0, None, bold)
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write(index, column, cell, timed if isinstance(cell, datetime) else None)
            elif len(cell.encode("utf-16-le", "replace")) > 2 * XLSX_MAX_CELL_LENGTH:
                raise StudioError(
                    f"A cell of {row[0]} is longer than the {XLSX_MAX_CELL_LENGTH:,} characters "
                    "that xlsx holds. Use CSV or JSONL."
                )
            elif cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and write it unescaped.
                sheet.write_rich_string(index, column, cell[0], cell[1], cell[2:])
            elif cell:
                sheet.write_string(index, column, cell, wrapped if "\n" in cell else None)


def read_csv(text: str, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="")
    number = 0
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            yield [unguard(cell) for cell in row]
    except csv.Error:
        raise StudioError(f"Row {number + 1} has a stray or unclosed quotation mark.") from None


def read_xlsx(raw: bytes) -> list[list[list[str]]]:
    """The rows of each sheet."""
    from python_calamine import CalamineError, CalamineWorkbook  # Slow to load.

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(part.file_size for part in archive.infolist()) > XLSX_MAX_UNPACKED:
                raise StudioError(f"The workbook unpacks to over {XLSX_MAX_UNPACKED // MB} MB.")
            _check_extent(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [book.get_sheet_by_name(name).to_python(False) for name in book.sheet_names]
        # Another workbook may be a guarded CSV, saved again.
        restore = str if book.workbook_properties.creator == XLSX_AUTHOR else unguard
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise StudioError("The file is not a readable xlsx workbook.") from None
    return [[[restore(_text(cell)) for cell in row] for row in sheet] for sheet in sheets]


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The reader fills the whole rectangle, so one far-off cell would take gigabytes."""
    for name in archive.namelist():
        rows = columns = 0
        for cell in _FILLED_CELL.finditer(archive.read(name) if "sheet" in name else b""):
            letters = enumerate(reversed(cell[1]))
            columns = max(columns, sum((code - 64) * 26**place for place, code in letters))
            rows = max(rows, int(cell[2]))
        if rows * columns > XLSX_MAX_CELLS:
            raise StudioError(f"A sheet spans over {XLSX_MAX_CELLS:,} cells. Clear far-off ones.")


def _text(cell: object) -> str:
    match cell:
        case float(number):
            return f"{Decimal(str(number)).normalize():f}"
        case datetime():
            return (cell.date() if cell.time() == time() else cell).isoformat()
    return str(cell)
