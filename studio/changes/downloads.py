"""Sites' tables, and their changes, as CSV, JSONL or xlsx."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from studio.changes import table as tables
from studio.changes.table import Change, Row
from studio.engine import PlainDoubt, Status
from studio.formats.tables import PageResult, TableOptions, json_line, stream_table
from studio.pagesets.models import PageSet
from studio.projects.services import field_names, fields_for

OLD = "_old_{}"


def _result(row: Row, site: str | None = None) -> PageResult:
    doubts: list[PlainDoubt] = [{"field": name, "reason": row.reason} for name in row.doubted]
    status = Status.PARTIAL if doubts else Status.MATCHED
    typed = [row.typed] if row.typed else []
    result = PageResult(row.page, [row.record], status.value, None, typed, row.url or None)
    return replace(result, page_set=site, doubts=doubts, key=row.key)


def table(
    roots: PageSet | Sequence[PageSet], format: str, options: TableOptions
) -> Iterator[bytes]:
    """A row, or a line of JSONL, for each record. Several sites are told apart by `_page_set`."""
    if isinstance(roots, PageSet):
        columns, roots = tables.columns(roots), [roots]
    else:
        columns = list(field_names(roots[0].project).values()) if roots else []
        options = replace(options, page_set=True)
    options = options.splitting(fields_for(roots[0]) if roots else ())
    results = (_result(row, root.name) for root in roots for row in tables.rows(root))
    return stream_table(format, columns, results, replace(options, key=True, version=False))


def changes(
    found: Iterable[Change], columns: Sequence[str], format: str, options: TableOptions
) -> Iterator[bytes]:
    """A row for each change: the record as it is, or last was, and the old values that changed."""
    if format == "jsonl":
        return (json_line(as_object(change)) for change in found)
    columns = ["_change", *columns, "_fields", *map(OLD.format, columns)]
    options = replace(options, key=True, version=False)
    return stream_table(format, columns, map(_flat, found), options)


def as_object(change: Change) -> dict[str, object]:
    def side(row: Row | None) -> dict[str, object] | None:
        parts = ("record", "typed", "doubted", "page")
        return {name: getattr(row, name) for name in parts} if row else None

    about = {"change": change.kind, "key": change.key, "fields": change.fields}
    return {**about, "old": side(change.old), "new": side(change.new)}


def _flat(change: Change) -> PageResult:
    old, row = change.old or change.row, change.row
    record, typed = (
        {**row.record, "_change": [change.kind], "_fields": change.fields},
        {**row.typed},
    )
    for name in change.fields:
        record[OLD.format(name)] = old.record.get(name, [])
        typed[OLD.format(name)] = old.typed.get(name, [])
    return _result(replace(row, record=record, typed=typed))
