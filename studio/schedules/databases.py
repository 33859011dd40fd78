"""The upsert into a table of the user's own PostgreSQL or SQLite.

A database is known by a name alone: only the operator's STUDIO_DELIVER_TO_NAME says where it is.
Each delivery writes the rows that the table lacks or has in another state, in one transaction. So
it can be repeated, and it mends a table that was emptied or dropped.
"""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any

import sqlalchemy as sql
from django.utils import timezone
from sqlalchemy.dialects import postgresql, sqlite

from studio.changes import table as tables
from studio.engine.fields import FieldType, format_typed
from studio.projects.models import Field
from studio.schedules.errors import UndeliveredError
from studio.schedules.models import Cursor, Delivery, Destination

logger = logging.getLogger(__name__)

PREFIX = "STUDIO_DELIVER_TO_"
KEY = ("_site", "_key")
LONGEST_NAME = 63  # In bytes. PostgreSQL would cut a longer one short.
PATIENCE_SECONDS = 20
ROWS_A_STATEMENT = 1000
EXACT_UP_TO = 2**53  # SQLite would round a larger number.
NUMBERS = (FieldType.NUMBER, FieldType.PRICE)


def allowed() -> dict[str, str]:
    """Each database's URL, by its name."""
    found = ((name, url) for name, url in os.environ.items() if name.startswith(PREFIX) and url)
    return {name.removeprefix(PREFIX).lower(): url for name, url in sorted(found)}


def not_allowed(name: str) -> str:
    return f"No database is allowed as {name!r}. Whoever runs the studio can set {PREFIX}NAME."


def send(delivery: Delivery) -> str:
    destination = delivery.destination
    cursors = Cursor.objects.filter(page_set__project=destination.project_id)
    if delivery.cursor_id:
        cursors = cursors.filter(pk=delivery.cursor_id)
    fields = list(destination.project.fields.all())
    with_data = _columns(fields)
    try:
        with _engine(destination.database).begin() as connection:
            target = _prepare(connection, destination, with_data)
            count = sum(
                _upsert(connection, target, cursor, fields)
                for cursor in cursors.exclude(comparison=None)
            )
    except sql.exc.DBAPIError as error:
        raise UndeliveredError(_explain(destination, error)) from None
    written = f"{count:,} row{'s' * (count != 1)}"
    return f"Wrote {written} to {destination.table}." if count else "It was up to date."


def _engine(name: str) -> sql.Engine:
    if name not in allowed():
        raise UndeliveredError(not_allowed(name))
    scheme, _, rest = allowed()[name].partition("://")
    options: dict[str, Any]
    if scheme in ("postgres", "postgresql"):
        scheme, options = "postgresql+psycopg", {"connect_timeout": PATIENCE_SECONDS}
    else:
        options = {"timeout": PATIENCE_SECONDS}
    try:
        if scheme == "postgresql+psycopg" or (scheme == "sqlite" and rest.startswith("//")):
            url = f"{scheme}://{rest}"
            return sql.create_engine(url, poolclass=sql.NullPool, connect_args=options)
    except ImportError:
        raise UndeliveredError("PostgreSQL needs the studio's `servers` extra.") from None
    except (sql.exc.ArgumentError, ValueError):
        pass
    raise UndeliveredError(
        f"{PREFIX}{name.upper()} must be like postgres://USER:PASSWORD@HOST/NAME or "
        "sqlite:////PATH/TO/FILE."
    )


def _explain(destination: Destination, error: sql.exc.DBAPIError) -> str:
    cause = str(error.orig).partition("\n")[0]
    if error.statement is None:  # The cause names the operator's host and user.
        logger.warning("The database %s is out of reach: %s", destination.database, cause)
        return f"The database {destination.database} is out of reach. The studio's log says why."
    return f"The database refused: {cause}"


def _columns(fields: Sequence[Field]) -> dict[str, Any]:
    """The type of each column that the fields fill, by its name."""
    columns: dict[str, Any] = {}
    for field in fields:
        columns[field.name] = sql.Numeric(asdecimal=False) if field.type in NUMBERS else sql.Text
        if field.type == FieldType.PRICE:
            columns.setdefault(_currency_column(field), sql.Text)
    for name in columns:
        if len(name.encode()) > LONGEST_NAME:
            raise UndeliveredError(f"{name} is too long for a column's name. Rename the field.")
    return columns


def _currency_column(field: Field) -> str:
    return f"{field.name}_currency"


def _prepare(
    connection: sql.Connection, destination: Destination, with_data: dict[str, Any]
) -> sql.Table:
    """Makes the table, or adds the columns that it lacks. Gives those that are ours to write."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'")
    moment, inspector = sql.DateTime(timezone=True), sql.inspect(connection)
    types = dict.fromkeys(KEY, sql.Text) | with_data
    types |= {"_doubts": sql.Text, "_page": sql.Text, "_changed_at": moment, "_gone_at": moment}
    if not inspector.has_table(destination.table):
        _table(destination.table, types).create(connection)
    there = {each["name"]: each["type"] for each in inspector.get_columns(destination.table)}
    if not there.keys() >= set(KEY):
        raise UndeliveredError(
            f"{destination.table} has no columns _site and _key, so it may be another program's, "
            "and was left alone. Name a table that does not exist yet."
        )
    if connection.dialect.name == "sqlite":  # It takes Price and price for one name.
        folded = {name.lower(): kind for name, kind in there.items()}
        there = {name: folded[name.lower()] for name in [*types, *there] if name.lower() in folded}
    # The column of a field that was renamed or deleted is emptied, not left to go stale.
    filled_before = [name for name in destination.columns if name in there]
    ours = {name: there.get(name, types.get(name)) for name in [*types, *filled_before]}
    target = _table(destination.table, ours)
    for column in target.columns:
        if column.name not in there:
            table = connection.dialect.identifier_preparer.format_table(target)
            added = sql.schema.CreateColumn(column).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {added}")
    filled = list(dict.fromkeys([*filled_before, *with_data]))
    Destination.objects.filter(pk=destination.pk).update(columns=filled)
    return target


def _table(name: str, types: dict[str, Any]) -> sql.Table:
    """Parameters are named by number, since a field's name may be anything."""
    columns = (
        sql.Column(column, kind, key=f"c{n}", primary_key=column in KEY, quote=True)
        for n, (column, kind) in enumerate(types.items())
    )
    return sql.Table(name, sql.MetaData(), *columns, quote=True)


def _upsert(
    connection: sql.Connection, target: sql.Table, cursor: Cursor, fields: Sequence[Field]
) -> int:
    """A record that is gone keeps its row, which gets `_gone_at`."""
    columns, now = {column.name: column for column in target.columns}, timezone.now()
    key, of_site = columns["_key"], columns["_site"] == cursor.site
    # A record that has only moved to the next page of a list has not changed.
    compared = [name for name in columns if name not in ("_changed_at", "_page")]
    living = sql.select(key, *(columns[name] for name in compared)).where(
        of_site, columns["_gone_at"].is_(None)
    )
    there = {row[0]: _digest(row[1:]) for row in connection.execute(living)}
    numeric = {name for name, column in columns.items() if _is_numeric(column)}

    def differing() -> Iterator[dict[str, object]]:
        for row in tables.rows(cursor.page_set, cursor.comparison):
            cells = _cells(row, fields, numeric) | {"_site": cursor.site, "_changed_at": now}
            if there.pop(row.key, None) != _digest([cells.get(name) for name in compared]):
                yield {column.key: cells.get(name) for name, column in columns.items()}

    insert = (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(target)
    upsert = insert.on_conflict_do_update(
        index_elements=list(target.primary_key),
        set_={each: insert.excluded[each.key] for each in target.columns if not each.primary_key},
    )
    written = _execute(connection, upsert, differing())
    ending = target.update().where(of_site, key == sql.bindparam("gone"))
    ending = ending.values({columns["_gone_at"]: now, columns["_changed_at"]: now})
    return written + _execute(connection, ending, ({"gone": each} for each in there))


def _execute(
    connection: sql.Connection, statement: sql.Executable, rows: Iterator[dict[str, Any]]
) -> int:
    count = 0
    while some := list(islice(rows, ROWS_A_STATEMENT)):
        connection.execute(statement, some)
        count += len(some)
    return count


def _digest(cells: Sequence[object]) -> bytes:
    """A database may give 12.0 back as 12, or as a Decimal."""
    alike = [float(cell) if isinstance(cell, int | Decimal) else cell for cell in cells]
    return hashlib.blake2b(repr(alike).encode(), digest_size=16).digest()


def _is_numeric(column: sql.Column[Any]) -> bool:
    return isinstance(column.type, sql.Numeric | sql.Float | sql.Integer)


def _cells(row: tables.Row, fields: Sequence[Field], numeric: set[str]) -> dict[str, object]:
    """A numeric column stays empty, and is marked as doubted, for anything but one number."""
    cells: dict[str, object] = {"_key": row.key, "_page": row.url or row.page}
    doubts = list(row.doubted)
    for field in fields:
        texts, typed = row.record.get(field.name), row.typed.get(field.name, [])
        if not texts:
            continue
        match typed:
            case _ if field.name not in numeric:
                pairs = zip_longest(texts, typed)
                shown = (text if value is None else format_typed(value) for text, value in pairs)
                cells[field.name] = "\n".join(shown).replace("\0", "\ufffd")
            case [{"amount": amount, "currency": currency}]:
                cells[field.name] = amount
                cells.setdefault(_currency_column(field), currency)
            case [int(number) | float(number)] if abs(number) <= EXACT_UP_TO:
                cells[field.name] = number
            case _:
                doubts.append(field.name)
    return cells | {"_doubts": "\n".join(dict.fromkeys(doubts)) or None}
