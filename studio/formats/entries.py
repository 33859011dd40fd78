"""What a file of pages holds, and how much of it may be read."""

from dataclasses import dataclass
from datetime import datetime
from typing import IO

from studio.engine import LimitError, Page
from studio.engine.limits import MB, PAGE_SIZE, UPLOAD_PAGES, UPLOAD_SIZE, Limit

READ_SIZE = 256 * 1024
# Of any kind. An archive's whole list of files is held in memory, however small they are.
UPLOAD_FILES = Limit("STUDIO_MAX_UPLOAD_FILES", 200_000, "files")


@dataclass(frozen=True)
class Asset:
    """A style sheet, image or font, kept for the preview alone."""

    name: str
    raw: bytes
    media_type: str
    url: str | None = None


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    failed: bool = False
    """Whether pages may have been lost, as against junk that was left out."""


class CrawledPage(Page):
    """A page whose file says when it was fetched."""

    seen_at: datetime | None = None


Entry = Page | Asset | Skipped


class Budget:
    """What one upload has unpacked so far. Going past a limit raises LimitError."""

    def __init__(self) -> None:
        self.spent = 0
        self._pages = 0
        self._files = 0

    def check(self, size: int, pages: int = 0, files: int = 0) -> None:
        """Refuse now if this much more would not fit."""
        if self.spent + size > UPLOAD_SIZE.value * MB:
            raise UPLOAD_SIZE.exceeded("The unpacked upload")
        if self._pages + pages > UPLOAD_PAGES.value:
            raise UPLOAD_PAGES.exceeded("The upload")
        if files and self._files + files > UPLOAD_FILES.value:
            raise UPLOAD_FILES.exceeded("The upload")

    def spend(self, size: int, pages: int = 0, files: int = 0) -> None:
        self.check(size, pages, files)
        self.spent += size
        self._pages += pages
        self._files += files

    def read(self, file: IO[bytes], head: bytes = b"") -> bytes | None:
        """`head` and the rest of its file, or None if that is more than a page may be."""
        chunks, size, most = [head], len(head), PAGE_SIZE.value * MB
        while size <= most and (chunk := file.read(READ_SIZE)):
            chunks.append(chunk)
            size += len(chunk)
        self.spend(size)
        return b"".join(chunks) if size <= most else None


def page_entry(
    raw: bytes, name: str, encoding: str | None, url: str | None, seen_at: datetime | None = None
) -> Page | Skipped:
    """A page that is past a limit fails alone."""
    try:
        page = (CrawledPage if seen_at else Page)(raw, name, encoding=encoding, url=url)
    except LimitError as error:
        return Skipped(name, str(error), failed=True)
    if isinstance(page, CrawledPage):
        page.seen_at = seen_at
    return page


def too_large(name: str, *, failed: bool = True) -> Skipped:
    return Skipped(name, str(PAGE_SIZE.exceeded("The file")), failed)
