"""The pages under some files, folders and archives, in the shared order.

They are listed first, so that their number is known and a refusal comes before any output. Only
the list is held in memory: a page from an archive waits in a scratch file until it is asked for.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from studio.engine import Page
from studio.formats.entries import Asset, Entry, Skipped
from studio.formats.naming import PageNames, page_order
from studio.formats.pages import Crawl, read_pages


@dataclass(frozen=True, slots=True)
class StoredPage:
    """Where a page's bytes are on disk. It is cheap to send to another process."""

    name: str
    sha256: str
    path: str
    offset: int
    size: int
    encoding: str | None
    url: str | None

    def load(self) -> Page:
        with Path(self.path).open("rb") as file:
            file.seek(self.offset)
            return Page(file.read(self.size), self.name, encoding=self.encoding, url=self.url)


@dataclass
class Listing:
    pages: list[StoredPage] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    copies: dict[str, str] = field(default_factory=dict)
    """The pages that have the same bytes as another, each with that other's name."""


def list_pages(
    paths: Iterable[Path],
    scratch: Path,
    *,
    encoding: str | None = None,
    on_page: Callable[[], object] = lambda: None,
) -> Listing:
    """List the pages. `scratch` is a file to write, which must stay while they are loaded."""
    listing, names = Listing(), PageNames()
    with scratch.open("wb") as spool, closing(Crawl(encoding)) as crawl:
        for path, entry in _entries(paths, encoding, crawl):
            if isinstance(entry, Asset):
                continue
            if isinstance(entry, Skipped):
                listing.skipped.append(entry)
            elif (name := names.admit(entry.name, entry.sha256)) is None:
                listing.skipped.append(Skipped(entry.name, "The same page was given twice."))
            else:
                listing.pages.append(_store(entry, name, path, spool))
                if original := names.original(name):
                    listing.copies[name] = original
                on_page()
    listing.pages.sort(key=lambda page: page_order(page.name))
    return listing


def _store(page: Page, name: str, path: Path | None, spool: IO[bytes]) -> StoredPage:
    size = len(page.raw)
    if path and path.stat().st_size == size and path.read_bytes() == page.raw:
        location, offset = str(path), 0
    else:
        location, offset = spool.name, spool.tell()
        spool.write(page.raw)
    return StoredPage(name, page.sha256, location, offset, size, page.given_encoding, page.url)


def _entries(
    paths: Iterable[Path], encoding: str | None, crawl: Crawl
) -> Iterator[tuple[Path | None, Entry]]:
    for given in paths:
        errors: list[OSError] = []
        files = _files_under(given, errors.append) if given.is_dir() else {given.name: given}
        yield from ((given, _unreadable(error.filename, error)) for error in errors)
        for name in sorted(files, key=page_order):
            path = files[name]
            try:
                if path.exists() and not path.is_file():
                    yield path, Skipped(name, "A pipe or device, not a file.", failed=True)
                    continue
                with path.open("rb") as file:
                    found = read_pages(name, file, encoding=encoding, beside=files, crawl=crawl)
                    yield from ((path, entry) for entry in found)
            except OSError as error:
                yield path, _unreadable(name, error)
    yield from ((None, entry) for entry in crawl.finish())


def _files_under(folder: Path, on_error: Callable[[OSError], None]) -> dict[str, Path]:
    files = {}
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if name != ".git"]
        within = Path(parent).relative_to(folder)
        files.update({(within / name).as_posix(): Path(parent, name) for name in names})
    return files


def _unreadable(name: str, error: OSError) -> Skipped:
    return Skipped(name, f"It cannot be read: {error.strerror}.", failed=True)
