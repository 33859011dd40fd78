"""Work on many pages, done a moment at a time and kept in this process for the next request."""

import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from studio.engine import Extractor

# What is kept for a page is a few numbers, but each memo also keeps its template alive.
MEMOS = 16

T = TypeVar("T")


@lru_cache(MEMOS)
def _memo(*key: object) -> dict[Any, Any]:
    return {}


def memo(purpose: str, page_set: int, extractor: Extractor | None) -> dict[Any, Any]:
    """The same dictionary for as long as the extractor stays as it is."""
    if extractor is None:
        return _memo(purpose, page_set)
    layouts = (extractor.layout, *extractor.layouts)
    templates = (layout.template for layout in layouts)
    labelling = [(layout.labels, layout.row) for layout in layouts]
    settings = (extractor.fields, extractor.locale, extractor.address, labelling)
    return _memo(purpose, page_set, *templates, repr(settings))


def within(seconds: float | None, items: Iterable[T]) -> Iterator[T]:
    """The first item, and then as many as there is time for."""
    started = time.monotonic()
    for item in items:
        yield item
        if seconds is not None and time.monotonic() - started >= seconds:
            return
