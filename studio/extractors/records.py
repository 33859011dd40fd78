"""Applying a draft to stored pages."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from studio.engine import Extraction, Extractor
from studio.engine import Page as ParsedPage
from studio.extractors.desk import Desk
from studio.pagesets.models import Page


@dataclass(frozen=True)
class Result:
    page: Page
    extraction: Extraction


def extract(extractor: Extractor, stored: Iterable[Page]) -> Iterator[Result]:
    return (Result(page, extractor.extract(page.to_engine())) for page in stored)


def as_answered(extractor: Extractor, page: ParsedPage, said_empty: Container[str]) -> Extraction:
    """A page that gives no records is as it should be, if a person has said that it has none."""
    found = extractor.extract(page)
    return Extraction([]) if not found.rows and page.sha256 in said_empty else found


def preview(extractor: Extractor, stored: Page, said_empty: Container[str], desk: Desk) -> Result:
    """For a page that is on screen, and so will be extracted again at the next label."""
    return Result(stored, as_answered(extractor, desk.page(stored), said_empty))
