"""Storing an upload. Files are read and compressed outside any transaction, then written in small
batches, so that other writers never wait long for the database.
"""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from studio.engine import page as engine
from studio.engine.errors import LimitError
from studio.engine.limits import MB
from studio.formats.naming import PageNames, page_order
from studio.formats.pages import Budget, Entry, Skipped, read_pages
from studio.pagesets.models import Asset, Blob, Page, PageSet

BATCH_FILES = 200
BATCH_BYTES = 4 * MB
LISTED_FILES = 100
# On HTML, higher levels take twice the time to save a tenth of the space.
COMPRESSION_LEVEL = 3


@dataclass
class Notes:
    count: int = 0
    files: list[dict[str, str]] = field(default_factory=list)

    def add(self, name: str, reason: str) -> None:
        self.count += 1
        if self.count <= LISTED_FILES:
            self.files.append({"name": name, "reason": reason})


@dataclass
class Report:
    added: int = 0
    assets: int = 0
    duplicates: Notes = field(default_factory=Notes)
    skipped: Notes = field(default_factory=Notes)
    failed: Notes = field(default_factory=Notes)


def upload(page_set: PageSet, files: Sequence[tuple[str, Path]]) -> Report:
    """Add the pages in `files`, each given as its name and where its bytes are."""
    return store(page_set, _entries(files))


def store(page_set: PageSet, entries: Iterable[Entry]) -> Report:
    """An upload that turns out to be over a limit adds nothing."""
    writer = _Writer(page_set)
    try:
        for entry in entries:
            writer.add(entry)
    except LimitError:
        writer.undo()
        raise
    writer.flush()
    return writer.report


def _entries(files: Sequence[tuple[str, Path]]) -> Iterator[Entry]:
    budget, names = Budget(), {name for name, _ in files}
    for name, path in sorted(files, key=lambda file: page_order(file[0])):
        with path.open("rb") as file:
            yield from read_pages(name, file, budget=budget, beside=names)


class _Writer:
    def __init__(self, page_set: PageSet) -> None:
        self.report = Report()
        self._page_set = page_set
        self._names = PageNames()
        self._last_seen_id = 0
        self._written: list[tuple[type[Page | Asset], list[int]]] = []
        self._start_batch()

    def _start_batch(self) -> None:
        self._blobs: dict[str, Blob] = {}
        self._pages: list[Page] = []
        self._assets: dict[str, Asset] = {}
        self._size = 0

    def add(self, entry: Entry) -> None:
        if isinstance(entry, Skipped):
            notes = self.report.failed if entry.failed else self.report.skipped
            notes.add(entry.name, entry.reason)
        elif isinstance(entry, engine.Page):
            self._pages.append(
                Page(
                    page_set=self._page_set,
                    name=entry.name,
                    blob_id=self._keep(entry.raw),
                    size=len(entry.raw),
                    url=entry.url or "",
                    encoding=entry.given_encoding or "",
                )
            )
        else:
            asset = Asset(page_set=self._page_set, name=entry.name, blob_id=self._keep(entry.raw))
            self._assets.setdefault(entry.name, asset)
        if len(self._pages) + len(self._assets) >= BATCH_FILES or self._size >= BATCH_BYTES:
            self.flush()

    def _keep(self, raw: bytes) -> str:
        sha256 = hashlib.sha256(raw).hexdigest()
        if sha256 not in self._blobs:
            self._blobs[sha256] = blob = Blob(sha256, zlib.compress(raw, COMPRESSION_LEVEL))
            self._size += len(blob.compressed)
        return sha256

    @transaction.atomic
    def flush(self) -> None:
        # Uploads to one set take turns here, so that each knows the names that the others took.
        PageSet.objects.select_for_update().get(pk=self._page_set.pk)
        newer = self._page_set.pages.filter(pk__gt=self._last_seen_id).order_by("pk")
        for pk, name, sha256 in newer.values_list("pk", "name", "blob_id"):
            self._names.admit(name, sha256)
            self._last_seen_id = pk
        known = self._page_set.assets.filter(name__in=self._assets)
        for name in known.values_list("name", flat=True):
            del self._assets[name]

        Blob.objects.bulk_create(self._blobs.values(), ignore_conflicts=True)
        pages = Page.objects.bulk_create([page for page in self._pages if self._admit(page)])
        assets = Asset.objects.bulk_create(self._assets.values())
        self._written += [(Page, [row.pk for row in pages]), (Asset, [row.pk for row in assets])]
        self.report.added += len(pages)
        self.report.assets += len(assets)
        self._start_batch()

    def _admit(self, page: Page) -> bool:
        name = self._names.admit(page.name, page.blob_id)
        if name is None:
            self.report.duplicates.add(page.name, "Already in this page set, so left out.")
            return False
        if original := self._names.original(name):
            self.report.duplicates.add(name, f"Added, but it has the same content as {original}.")
        page.name, page.sort_key = name, page_order(name).encode()
        return True

    def undo(self) -> None:
        for model, ids in self._written:
            model.objects.filter(pk__in=ids).delete()
