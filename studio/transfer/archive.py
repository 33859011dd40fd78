"""Reading a project's archive, which may be damaged or hostile."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError

from studio.engine import LimitError, StudioError
from studio.engine.limits import MB, PAGE_SIZE, Limit
from studio.formats.pages import MAX_COMPRESSION, SMALL_FILE
from studio.transfer.tables import FORMAT, FORMAT_VERSION, MANIFEST, Table, file_path

ARCHIVE_SIZE = Limit("STUDIO_MAX_ARCHIVE_MB", 20 * 1024, "MB")
ROW_SIZE = Limit("STUDIO_MAX_ARCHIVE_ROW_MB", 64, "MB")

_NOT_AN_ARCHIVE = (
    "This is not a project's archive. To add pages, create a project and upload them there."
)
# What reading raises, and what rows of the wrong shape do as they are used.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    ValidationError,
    DataError,
    IntegrityError,
)


@contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        cause = f"it lacks {cause}" if isinstance(error, KeyError) else cause
        raise StudioError(
            f"The archive is damaged in {path}: {cause[:200].rstrip('.')}. Nothing was imported."
        ) from None


class Archive:
    def __init__(self, packed: zipfile.ZipFile, size: int) -> None:
        self._zip = packed
        members = packed.infolist()
        unpacked = sum(member.file_size for member in members)
        if unpacked > ARCHIVE_SIZE.value * MB:
            raise ARCHIVE_SIZE.exceeded("The unpacked archive")
        if unpacked > max(SMALL_FILE, MAX_COMPRESSION * size):
            raise LimitError(f"The archive unpacks to over {MAX_COMPRESSION} times its size.")
        if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise StudioError("Zip the archive again with the Deflate method.")
        # A browser may unpack a download, and zipping it again puts a folder around it.
        found = [name for name in packed.namelist() if name.rpartition("/")[2] == MANIFEST]
        if not found:
            raise StudioError(_NOT_AN_ARCHIVE)
        self._folder = min(found, key=len).removesuffix(MANIFEST)
        with blaming(MANIFEST):
            self.manifest: dict[str, Any] = json.loads(self._read(MANIFEST, ROW_SIZE))
            if self.manifest.get("format") != FORMAT:
                raise StudioError(_NOT_AN_ARCHIVE)
            if self.manifest["version"] > FORMAT_VERSION:
                raise StudioError("A later release of Trinity Studio made this archive. Upgrade.")

    def rows(self, table: Table) -> Iterator[dict[str, Any]]:
        count, most = 0, int(ROW_SIZE.value * MB)
        with self._zip.open(self._member(table.path)) as file:
            while line := file.readline(most + 1):
                if len(line) > most:
                    raise ROW_SIZE.exceeded(f"A row of {table.path}")
                count += 1
                yield json.loads(line)
        if count != (expected := self.manifest["rows"][table.name]):
            raise ValueError(f"it has {count:,} rows, and should have {expected}")

    def file(self, sha256: str) -> bytes:
        """Projects share files by their hashes, so a hash is never taken on trust."""
        raw = self._read(file_path(sha256), PAGE_SIZE)
        if hashlib.sha256(raw).hexdigest() != sha256:
            raise ValueError(f"{file_path(sha256)} has been changed")
        return raw

    def _read(self, path: str, limit: Limit) -> bytes:
        member = self._member(path)
        if member.file_size > limit.value * MB:
            raise limit.exceeded(f"The archive's {path}")
        with self._zip.open(member) as file:
            return file.read(member.file_size + 1)  # With no size, all is unpacked, then cut.

    def _member(self, path: str) -> zipfile.ZipInfo:
        try:
            return self._zip.getinfo(self._folder + path)
        except KeyError:
            raise KeyError(path) from None


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        try:
            packed = zipfile.ZipFile(file)
        except _DAMAGE:
            raise StudioError("This is not a ZIP file, or it was cut short.") from None
        yield Archive(packed, path.stat().st_size)
