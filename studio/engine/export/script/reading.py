"""Trying picks on the example pages with the very code that the script would have for them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from bs4 import BeautifulSoup, Tag

from studio.engine.export.plan import Language, Pick, Rows, Within
from studio.engine.export.script import code, parts

SCOPES: dict[Within, str] = {
    "page": "page",
    "step": "page",
    "row": "row",
    "run": "row",
    "above": "Above(row)",
}


class SoupReader:
    language: Language = "soup"

    def __init__(self, sources: Mapping[int, str], parser: str, repairs: list[str]) -> None:
        """`parser` and `repairs` name a class and functions of `parts`."""
        self._sources, self._parser, self._repairs = sources, parser, repairs
        self._page, self._rows = cache(self._parse), cache(self._find_rows)

    def _parse(self, example: int) -> Tag:
        page: BeautifulSoup = getattr(parts, self._parser)(self._sources[example], "html.parser")
        for name in (*self._repairs, "add_texts"):
            getattr(parts, name)(page)
        # Many picks share a selector, and selecting in a whole page is slow.
        page.select = cache(page.select)  # type: ignore[method-assign, assignment]
        return page

    def _find_rows(self, example: int, rows: Rows) -> list[Any]:
        return list(_evaluate(code.for_rows(rows), self._page(example)))

    def builds_alike(self, other: "SoupReader") -> bool:
        def outline(page: Tag) -> list[tuple[str, int]]:
            return [(tag.name, len(tag.contents)) for tag in page.find_all(True)]

        return all(outline(self._page(n)) == outline(other._page(n)) for n in self._sources)

    def can_run(self, pick: Pick) -> bool:
        return code.can_write(pick)

    def count(self, example: int, rows: Rows) -> int:
        return len(self._rows(example, rows))

    def cells(self, example: int, rows: Rows | None, within: Within, pick: Pick) -> list[list[str]]:
        scope = SCOPES[within]
        each_row = self._rows(example, rows) if rows and scope != "page" else [None]
        return [_evaluate(code.for_pick(pick, scope), self._page(example), row) for row in each_row]


def _evaluate(expression: code.Code, page: Tag, row: object = None) -> Any:
    try:
        return eval(code.flat(expression), vars(parts), {"page": page, "row": row})
    except RecursionError:  # The check of the finished script names such a page.
        return []
