"""Writing many rows without keeping other writers waiting: SQLite has one lock for them all."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet

ROWS_A_TURN = 500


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
