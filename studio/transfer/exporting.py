"""One moment of a project, streamed as a ZIP file. Writers are not held up."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import QuerySet

from studio.pagesets.models import Blob
from studio.pagesets.services import PAGES_A_QUERY
from studio.pagesets.writing import COMPRESSION_LEVEL
from studio.projects.models import Project
from studio.transfer.tables import FORMAT, FORMAT_VERSION, MANIFEST, TABLES, Table, file_path

SUFFIX = ".trinity.zip"


class _Outlet:
    """A file that cannot seek, and is emptied as it is written."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: bytes) -> int:
        self._pieces.append(piece)
        return len(piece)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken


def export(project: Project) -> Iterator[bytes]:
    outlet = _Outlet()
    with (
        _snapshot(),
        zipfile.ZipFile(
            cast(IO[bytes], outlet), "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL
        ) as archive,
    ):
        project.refresh_from_db()
        manifest = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "name": project.name,
            "created_at": project.created_at,
            "rows": {table.name: table.rows(project).count() for table in TABLES},
        }
        archive.writestr(MANIFEST, _line(manifest))
        hashes: set[str] = set()
        for table in TABLES:
            with archive.open(table.path, "w", force_zip64=True) as file:
                for row in _rows(table, project):
                    file.write(_line(row))
                    if "blob" in row:
                        hashes.add(row["blob"])
                    yield outlet.take()
        for blob in _by_keys(Blob.objects.all(), sorted(hashes), PAGES_A_QUERY):
            archive.writestr(file_path(blob.sha256), blob.read())
            yield outlet.take()
    yield outlet.take()


@contextmanager
def _snapshot() -> Iterator[None]:
    """Unlike `atomic`, this takes no write lock on SQLite, and hides later commits on both."""
    if connection.in_atomic_block:
        yield
        return
    mode = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {mode}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _rows(table: Table, project: Project) -> Iterator[dict[str, Any]]:
    """A person is given by their user name, and the project not at all."""
    lookups = {
        column.name: f"{column.name}__username" if column.related_model is User else column.name
        for column in table.columns
        if column.related_model is not Project
    }
    keys = list(table.rows(project).order_by("pk").values_list("pk", flat=True))
    rows = table.model._default_manager.values_list(*lookups.values())
    for values in _by_keys(rows, keys, table.at_once):
        yield dict(zip(lookups, values, strict=True))


def _by_keys(rows: QuerySet[Any, Any], keys: list[Any], at_once: int) -> Iterator[Any]:
    for start in range(0, len(keys), at_once):
        yield from rows.filter(pk__in=keys[start : start + at_once]).order_by("pk")


def _line(row: dict[str, Any]) -> bytes:
    """Django's own encoder would round times to the millisecond."""
    return json.dumps(row, default=str).encode() + b"\n"
