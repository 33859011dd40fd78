"""Shorter twins of some `thorough` helpers, for sites whose pages need no more.

Struck prices and lazy images are provided for on every site, since they come and go.
"""
# mypy: disable-error-code="attr-defined, union-attr"

import json
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from typing import Any

from bs4 import BeautifulSoup, Tag

Soup = BeautifulSoup


def texts(scope: Tag, selector: str) -> list[str]:
    return tidy(tag.text for tag in scope.select(selector))


def prices(scope: Tag, selector: str) -> list[str]:
    struck = "del, s, strike, .old, .was, .old-price, [class*=strike], [class*=line-through]"
    found = (tag.strings for tag in scope.select(selector))
    return tidy("".join(t for t in parts if not t.parent.css.closest(struck)) for parts in found)


def own_texts(scope: Tag, selector: str) -> list[str]:
    tags = scope.select(selector)
    return tidy(node.text for tag in tags for node in tag.find_all(string=True, recursive=False))


def texts_after(scope: Tag, selector: str) -> list[str]:
    nodes = (tag.next_sibling for tag in scope.select(selector))
    return tidy(node.text for node in nodes if isinstance(node, str))


def children(scope: Tag, selector: str) -> list[str]:
    return tidy(node.text for tag in scope.select(selector) for node in tag.children)


def lines(scope: Tag, selector: str) -> list[str]:
    return tidy(line for tag in scope.select(selector) for line in tag.strings)


def load(code: str) -> Any:
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    with suppress(ValueError):
        return decoder.raw_decode(code.strip())[0]


def strings(values: list[Any]) -> list[str]:
    return tidy(unescape(value) for value in values if isinstance(value, str))


def tidy(values: Iterable[str]) -> list[str]:
    return [text for value in values if (text := " ".join(value.split()))]
