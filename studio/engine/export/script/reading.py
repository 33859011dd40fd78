"""Trying picks on the example pages with the very code that the script would have for them."""

from functools import cache
from typing import Any

from bs4 import BeautifulSoup, Tag

from studio.engine.export.helpers import thorough
from studio.engine.export.plan import Design, Language, Pick, Plan, Rows, Within
from studio.engine.export.script import code

SCOPES: dict[Within, str] = {
    "page": "page",
    "step": "page",
    "row": "row",
    "run": "row",
    "above": "Above(row)",
}
Helpers = dict[str, Any]
_THOROUGH = vars(thorough)


class SoupReader:
    language: Language = "soup"

    def __init__(self, design: Design) -> None:
        self.design = design
        self._sources = {each.number: each.page.source for each in design.samples}
        elements = (value.node.element for each in design.samples for value in each.sightings)
        is_masked = any(e is not None and e.xpath(".//@data-cfemail") for e in elements)
        self.repairs = ["unfold"] * bool(design.inlaid_fields) + ["unmask"] * is_masked
        """The helpers that prepare a page."""
        self._page, self._wanted = cache(self._parse), cache(self.cells)

    def _parse(self, example: int, is_mended: bool) -> Tag:
        parser = thorough.Soup if is_mended else BeautifulSoup
        page = parser(self._sources[example], "html.parser")
        for name in self.repairs:
            getattr(thorough, name)(page)
        for tag in page.find_all():
            tag["text"] = " ".join(next(tag.stripped_strings, "").split())
        # Many picks share a selector, and selecting in a whole page is slow.
        page.select = cache(page.select)  # type: ignore[method-assign, assignment]
        return page

    def can_run(self, pick: Pick) -> bool:
        return code.can_write(pick)

    def count(self, example: int, rows: Rows) -> int:
        return len(_evaluate(code.for_rows(rows), _THOROUGH, self._page(example, True)))

    def cells(
        self,
        example: int,
        rows: Rows | None,
        within: Within,
        pick: Pick,
        helpers: Helpers = _THOROUGH,
    ) -> list[list[str]]:
        scope, is_mended = SCOPES[within], helpers["Soup"] is not BeautifulSoup
        page, expression = self._page(example, is_mended), code.for_pick(pick, scope)
        if rows is None or scope == "page":
            return [_evaluate(expression, helpers, page)]
        each_row = _evaluate(code.for_rows(rows), helpers, page)
        return [_evaluate(expression, helpers, page, row) for row in each_row]

    def reads_alike(self, plan: Plan, helpers: Helpers) -> bool:
        """Whether these helpers give what the thorough ones do."""
        trials = [
            (example, plan.rows, column.within, pick)
            for example in self._sources
            for column in plan.columns
            for picks in column.choice
            for pick in picks
        ]
        try:
            return all(self.cells(*each, helpers) == self._wanted(*each) for each in trials)
        except TypeError:  # A plain helper lacks an option that the plan uses.
            return False


def _evaluate(expression: code.Code, helpers: Helpers, page: Tag, row: object = None) -> Any:
    try:
        return eval(code.flat(expression), helpers, {"page": page, "row": row})
    except RecursionError:  # The check of the finished script names such a page.
        return []
