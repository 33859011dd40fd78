"""Writing many rows without keeping other writers waiting: SQLite has one lock for them all."""

import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from studio.pagesets.models import Blob

ROWS_A_TURN = 500
# On HTML, higher levels take twice the time to save a tenth of the space.
COMPRESSION_LEVEL = 3


@contextmanager
def turn() -> Iterator[None]:
    """One of a series of transactions. It is followed by a pause as long as itself.

    Waiting writers poll for SQLite's lock, and would never find it free between two of ours.
    """
    with transaction.atomic():
        start = time.monotonic()
        yield
    if not connection.in_atomic_block:
        time.sleep(time.monotonic() - start)


def delete_in_turns(rows: QuerySet[Any], at_once: int = ROWS_A_TURN) -> None:
    keys = list(rows.order_by().values_list("pk", flat=True))
    for start in range(0, len(keys), at_once):
        with turn():
            rows.filter(pk__in=keys[start : start + at_once]).only("pk").delete()


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Like `bulk_create`, in a fifth of the time, for the rows that must all appear at once."""
    table, names = model._meta.db_table, ", ".join(map(connection.ops.quote_name, columns))
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", list(rows))


def compressed(raw: bytes) -> bytes:
    return zlib.compress(raw, COMPRESSION_LEVEL)


def save_blobs(blobs: Iterable[Blob]) -> None:
    """Updating locks a blob that exists, so that it is not swept away as unused meanwhile."""
    Blob.objects.bulk_create(
        sorted(blobs, key=lambda blob: blob.sha256),
        update_conflicts=True,
        update_fields=["compressed"],
        unique_fields=["sha256"],
    )


def update(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Like `bulk_update`, but without its slow CASE. A row has its values, and then its id."""
    settings = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in columns)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {model._meta.db_table} SET {settings} WHERE id = %s", list(rows)
        )
