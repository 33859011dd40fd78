"""Running the table's lines as users will: with parsel, and on the tree that a browser builds."""

import json
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import Any

import jmespath
import parsel
import regex

from studio.engine.export.helpers.thorough import clean, dig, distinct, load, part, split, tidy
from studio.engine.export.plan import Language, combined, xpath_string
from studio.engine.export.table.lines import ROWS, TEXT_AFTER, Line
from studio.engine.page import Element, Page, Text
from studio.engine.records import Record


class Tree(ABC):
    """A page as one library parses it, to be searched in one language."""

    def __init__(self, page: Page, language: Language) -> None:
        self.page, self.language = page, language

    @abstractmethod
    def select(self, scope: Any, selector: str) -> list[Any]:
        """Elements, or strings where an XPath gives those. A scope of None is the page."""

    @abstractmethod
    def xpath(self, element: Any, xpath: str) -> list[Any]: ...

    @abstractmethod
    def key(self, element: Any) -> Hashable: ...

    @cached_property
    def _order(self) -> dict[Hashable, int]:
        elements = self.select(None, "*" if self.language == "css" else "//*")
        return {self.key(element): number for number, element in enumerate(elements)}

    def matches(self, scope: Any, line: Line) -> list[Any]:
        selector = getattr(line, self.language)
        is_own = selector in (":scope", ".")
        found = [scope] if is_own else self.select(scope, selector)
        if not line.json_path:
            return found
        blocks = (
            found
            if is_own and line.take == "json"
            else (self._data(each, line.take) for each in found)
        )
        values = dig([jmespath.search(line.json_path, block) for block in blocks])
        return [value for value in values if value is not None]

    def _data(self, element: Any, take: str) -> Any:
        _, how, name = f"{take}  ".split(" ", 2)
        texts = self.xpath(element, _attribute(name.strip()) if how == "in" else "text()")
        code = "".join(texts)
        if how == "after":
            start = regex.search(
                rf"""{regex.escape(name.strip())}["'\]\s]*[=(,]?\s*(?=[{{[])""", code
            )
            code = code[start.end() :] if start else ""
        with suppress(RecursionError):
            return load(code)
        return None

    def _texts(self, found: Any, line: Line) -> list[str]:
        if line.json_path or isinstance(found, str):
            is_plain = isinstance(found, str | bool)
            return [json.dumps(found) if isinstance(found, bool) else found] * is_plain
        if line.take.startswith("attribute "):
            return self.xpath(found, _attribute(line.take.removeprefix("attribute ")))
        if line.take == "own text":
            is_after = self.language == "xpath" and line.xpath.endswith(TEXT_AFTER)
            return self.xpath(found, f".{TEXT_AFTER}" if is_after else "text()")
        return [(" " if line.take == "spaced text" else "").join(self.xpath(found, ".//text()"))]

    def values(self, matches: Iterable[Any], line: Line) -> list[str]:
        values = tidy(text for each in matches for text in self._texts(each, line))
        if line.number:
            number = int(line.number)
            values = values[number - 1 if number > 0 else number :][:1]
        for pattern in filter(None, line.pattern.split("\n")):
            values = part(pattern, values)
        values = split(line.split, values) if line.split else values
        return distinct(values) if line.distinct else values

    def cells(self, rows: Sequence[Any], line: Line) -> list[list[str]]:
        """For each row. Within the page or in step, all values are one cell."""
        if line.within == "row":
            return [self.values(self.matches(row, line), line) for row in rows]
        if line.within in ("page", "step"):
            return [self.values(self.matches(None, line), line)]
        starts = [self._order[self.key(row)] for row in rows]
        # To be placed, a text or an attribute goes by the element that it was selected with.
        own = regex.sub(
            rf"(?:/@[\w-]+|/text\(\)|{regex.escape(TEXT_AFTER)})(?= \||$)", "", line.xpath
        )
        found = [e for e in self.matches(None, line._replace(xpath=own)) if not isinstance(e, str)]
        places = [self._order[self.key(each)] for each in found]
        if line.within == "above":
            return [self.values(found[: bisect(places, start)][-1:], line) for start in starts]
        shares: list[list[Any]] = [[] for _ in range(len(rows) + 1)]
        for place, each in zip(places, found, strict=True):
            shares[bisect(starts, place)].append(each)
        return [self.values(share, line) for share in shares[1:]]

    def records(self, lines: Sequence[Line]) -> list[Record]:
        """Of the design that gives the most values."""
        own = [line for line in lines if getattr(line, self.language) or line.constant]
        results = [self._records(list(some)) for _, some in groupby(own, lambda n: n.design)]
        return max(results, key=lambda records: sum(map(len, records)), default=[])

    def _records(self, lines: list[Line]) -> list[Record]:
        rows = next((self.matches(None, line) for line in lines if line.field == ROWS), None)
        columns: dict[str, dict[str, list[list[str]]]] = {}
        for name, group in groupby((n for n in lines if n.field != ROWS), lambda n: n.field):
            first, *rest = group
            if first.constant:
                columns.setdefault("constant", {})[name] = [[first.constant]]
                continue
            choice = [[self.cells(rows or (), first)]]
            for line in rest:
                choice += [[]] * (line.combine == "else")
                choice[-1].append(self.cells(rows or (), line))
            columns.setdefault(first.within, {})[name] = [
                clean(first.clean_up, cell) if first.clean_up else cell for cell in combined(choice)
            ]
        return _assembled(columns, None if rows is None else len(rows))


def _assembled(columns: dict[str, dict[str, list[list[str]]]], rows: int | None) -> list[Record]:
    """`columns` has the fields' cells by where they are selected."""

    def at(number: int, *places: str) -> Record:
        fields = (each for place in places for each in columns.get(place, {}).items())
        return {name: cells[number] for name, cells in fields if cells[number]}

    in_step = {name: cells[0] for name, cells in columns.get("step", {}).items()}
    if rows is not None:
        records = [own | at(n, "above") for n in range(rows) if (own := at(n, "row", "run"))]
    else:
        records = [{} for _ in next(iter(in_step.values()), [None] * bool(at(0, "page")))]
    for name, values in in_step.items():
        for record, value in zip(records, values, strict=False):
            record[name] = [value]
    return [record | at(0, "page", "constant") for record in records]


class ParselTree(Tree):
    @cached_property
    def _root(self) -> parsel.Selector:
        return self.page.view(parsel, lambda: parsel.Selector(self.page.source, type="html"))

    def select(self, scope: Any, selector: str) -> list[Any]:
        found = getattr(self._root if scope is None else scope, self.language)(selector)
        return [each.root if isinstance(each.root, str) else each for each in found]

    def xpath(self, element: Any, xpath: str) -> list[Any]:
        return list(element.xpath(xpath).getall())

    def key(self, element: Any) -> Hashable:
        root: Hashable = element.root
        return root


class BrowserTree(Tree):
    def select(self, scope: Any, selector: str) -> list[Any]:
        top = self.page.document if scope is None else scope
        return list(top.select(selector)) if self.language == "css" else self.xpath(top, selector)

    def xpath(self, element: Any, xpath: str) -> list[Any]:
        found = element.xpath(xpath)
        return [
            e.data if isinstance(e, Text) else e
            for e in found
            if isinstance(e, Element | Text | str)
        ]

    def key(self, element: Any) -> Hashable:
        own: Hashable = element
        return own


def _attribute(name: str) -> str:
    return f"@*[name()={xpath_string(name)}]"
