"""Reading an upload into arrivals and assets, which no page set sees yet.

Files are read and compressed outside any transaction, then written a few at a time. Reading again
writes the same rows, so work that was cut short is simply done again.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from studio import engine
from studio.engine.limits import MB
from studio.engine.page import is_shell
from studio.formats.entries import CrawledPage
from studio.formats.naming import page_order
from studio.formats.pages import Budget, Crawl, Entry, Skipped, read_pages
from studio.pagesets.identity import heading_hash
from studio.pagesets.models import Arrival, Asset, Blob, Upload
from studio.pagesets.parts import stored_files
from studio.pagesets.piles import Piles
from studio.pagesets.reports import Report, count_pages
from studio.pagesets.writing import compressed, save_blobs, turn

FILES_A_TURN = 100
BYTES_A_TURN = 2 * MB

OnProgress = Callable[[float, str], None]


def entries(upload: Upload, budget: Budget, on_progress: OnProgress) -> Iterator[Entry]:
    files = sorted(stored_files(upload), key=lambda file: page_order(file.name))
    names, total = {file.name for file in files}, sum(file.size for file in files) or 1
    done = pages = 0
    encoding = upload.encoding or None
    with closing(Crawl(encoding)) as crawl:
        for stored in files:
            with stored.open() as file:
                for entry in read_pages(
                    stored.name, file, encoding=encoding, budget=budget, beside=names, crawl=crawl
                ):
                    pages += isinstance(entry, engine.Page)
                    on_progress(min(1, (done + file.tell()) / total), f"Read {count_pages(pages)}")
                    yield entry
            done += stored.size
        for entry in crawl.finish():
            pages += isinstance(entry, engine.Page)
            on_progress(1, f"Read {count_pages(pages)}")
            yield entry


def unpack(upload: Upload, found: Iterable[Entry], piles: Piles | None = None) -> Report:
    report, writer = Report(), _Writer()
    asset_names: set[str] = set()
    number = 0
    for entry in found:
        if isinstance(entry, Skipped):
            (report.failed if entry.failed else report.skipped).add(entry.name, entry.reason)
        elif isinstance(entry, engine.Page):
            arrival = Arrival(
                upload=upload,
                number=number,
                name=entry.name,
                sort_key=page_order(entry.name),
                size=len(entry.raw),
                url=entry.url or "",
                encoding=entry.given_encoding or "",
                served_encoding="" if upload.encoding else entry.given_encoding or "",
                is_shell=is_shell(entry),
                heading=heading_hash(entry.raw),
                seen_at=entry.seen_at if isinstance(entry, CrawledPage) else None,
            )
            writer.add(arrival, entry.raw)
            number += 1
            if piles:
                piles.add(entry, is_shell=arrival.is_shell)
        elif entry.name not in asset_names:
            asset_names.add(entry.name)
            writer.add(Asset(upload=upload, name=entry.name), entry.raw)
    writer.flush()
    report.assets = len(asset_names)
    return report


class _Writer:
    def __init__(self) -> None:
        self._blobs: dict[str, Blob] = {}
        self._rows: list[Arrival | Asset] = []
        self._size = 0

    def add(self, row: Arrival | Asset, raw: bytes) -> None:
        row.blob_id = sha256 = hashlib.sha256(raw).hexdigest()
        if sha256 not in self._blobs:
            self._blobs[sha256] = blob = Blob(sha256, compressed(raw))
            self._size += len(blob.compressed)
        self._rows.append(row)
        if len(self._rows) >= FILES_A_TURN or self._size >= BYTES_A_TURN:
            self.flush()

    def flush(self) -> None:
        arrivals = [row for row in self._rows if isinstance(row, Arrival)]
        assets = [row for row in self._rows if isinstance(row, Asset)]
        with turn():
            save_blobs(self._blobs.values())
            Arrival.objects.bulk_create(arrivals, ignore_conflicts=True)
            Asset.objects.bulk_create(assets, ignore_conflicts=True)
        self._blobs, self._rows, self._size = {}, [], 0
