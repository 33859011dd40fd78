"""Applying a draft to stored pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from studio.engine import Extraction, Extractor, Value
from studio.engine.rules import group_values
from studio.extractors import parsed
from studio.pagesets.models import Page


@dataclass(frozen=True)
class Result:
    page: Page
    extraction: Extraction


def extract(extractor: Extractor, stored: Iterable[Page]) -> Iterator[Result]:
    return (Result(page, extractor.extract(page.to_engine())) for page in stored)


def preview(extractor: Extractor, stored: Page) -> Result:
    """For a page that is on screen, and so will be extracted again at the next label."""
    return Result(stored, extractor.extract(parsed.page(stored)))


def all_values(extractor: Extractor, stored: Page) -> list[Value]:
    return group_values(extractor.template, parsed.page(stored))
