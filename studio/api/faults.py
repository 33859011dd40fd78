"""Faults of the machine, such as a full disk, told so that whoever runs the studio can act."""

import errno
import sqlite3
import tempfile
from dataclasses import dataclass

from django.conf import settings
from django.db import InterfaceError, OperationalError

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_SQLITE_UNWRITABLE = {sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR}
_POSTGRESQL_FULL, _POSTGRESQL_READ_ONLY = "53100", "25006"
NO_STORAGE = "no_storage"


@dataclass(frozen=True)
class Fault:
    status: int
    code: str
    detail: str


UNEXPECTED = Fault(500, "fault", "The studio met a fault of its own. Its log has the details.")
UNAVAILABLE = Fault(
    503, "unavailable", "The studio's database is busy or out of reach. Try again in a moment."
)


def explain(error: BaseException | None) -> Fault:
    if detail := _what_to_free(error):
        return Fault(507, NO_STORAGE, detail)
    return UNAVAILABLE if isinstance(error, OperationalError | InterfaceError) else UNEXPECTED


def _what_to_free(error: BaseException | None) -> str | None:
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        # All that lasts is in the database. The studio's only other files are temporary.
        return (
            "The server's temporary folder is full. Free space on the disk of "
            f"{tempfile.gettempdir()} (TMPDIR), and try again."
        )
    cause = error and error.__cause__  # The driver's own error.
    by_deleting = "or delete runs and batches of pages that you no longer need"
    state = getattr(cause, "sqlstate", None)
    if state == _POSTGRESQL_FULL:
        return f"PostgreSQL's disk is full. Free space on it, {by_deleting}."
    if state == _POSTGRESQL_READ_ONLY:
        return "The database is read-only. Let the studio's user write to it."
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF  # The rest is a finer reason.
    folder = f"{settings.DATA_FOLDER} (STUDIO_DATA)"
    if code == sqlite3.SQLITE_FULL:
        return f"The data folder is full. Free space on the disk of {folder}, {by_deleting}."
    if code in _SQLITE_UNWRITABLE:
        return (
            f"The data folder cannot be written to. Free space on the disk of {folder}, and check "
            "that the studio's user may write to the folder and its files."
        )
    return None
