"""The values that a typed CSS selector or XPath matches in a page, also as Scrapy users write them.

`h3 a::attr(href)`, `//h3/a/@href` and `response.css("h3 a::attr(href)").get()` are all one to it.
"""

import ast
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cssselect import SelectorError
from parsel import css2xpath

from studio.engine.errors import LimitError, StudioError
from studio.engine.page import Element, Lens, Node, NodePlace, Page, Text, root_of, whole

LONGEST_SELECTOR = 1000
MOST_MATCHES = 2000
# A sound selector takes a thousandth of this.
SECONDS = 10

_CALL = re.compile(r"""\w+\.(css|xpath)\((["'].*?["'])\)(?:\.(?:get|extract)\w*\(\))?,?""", re.S)
_XPATH = re.compile(r"\.{0,2}/|\(|[\w-]+\(|[\w-]+::(?!text\b|attr\()")
_AS_STRING = re.compile(r"(?:string|normalize-space)\((.*)\)", re.S)
_ALL_TEXTS = re.compile(r"(?://|/descendant(?:-or-self)?::(?:\*/)?)text\(\)(?=\s*(?:\||$))")
_HAS_CLASS = re.compile(r"""has-class\(["']([^"']*)["']\)""")
_BARE_ROW = re.compile(r"(\btable(?:\[[^/]*\])?)/tr\b")
# XPath runs in one call that nothing can stop, and a few nested predicates can take for ever.
# So another process, which can be ended, goes first.
_TRIAL = """import contextlib, json, sys, turbohtml
xpath, pages = json.load(sys.stdin)
with contextlib.suppress(TypeError, ValueError):
    for page in pages:
        turbohtml.parse(page).xpath(xpath)"""


class Selected(NamedTuple):
    places: list[NodePlace]
    blank: int
    """How many further matches hold no value, as an `img` holds no text."""


def select(selector: str, pages: Sequence[Page]) -> list[Selected]:
    """For each page. A `StudioError` says what is wrong with the selector."""
    xpath = as_xpath(selector)
    trial = json.dumps([xpath, [page.source for page in pages]]).encode()
    try:
        subprocess.run([sys.executable, "-c", _TRIAL], input=trial, timeout=SECONDS, check=True)
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        raise LimitError(f"That selector takes more than {SECONDS} s. Simplify it.") from None
    return [_selected(xpath, page) for page in pages]


def as_xpath(selector: str) -> str:
    text, kind = selector.strip(), ""
    if not text or len(text) > LONGEST_SELECTOR or "\0" in text:
        raise StudioError(f"A selector is a text of 1 to {LONGEST_SELECTOR:,} characters.")
    if call := _CALL.fullmatch(text):
        with suppress(SyntaxError, ValueError):
            kind, text = call[1], str(ast.literal_eval(call[2]))
    if kind == "css" or not (kind or _XPATH.match(text)):
        text = _from_css(text)
    if inner := _AS_STRING.fullmatch(text):
        text = inner[1]
    text = _HAS_CLASS.sub(r"contains(concat(' ', normalize-space(@class), ' '), ' \1 ')", text)
    # Scrapy users join all texts below an element, which gives that element's text.
    text = _ALL_TEXTS.sub("", text)
    # lxml leaves rows in their table. A browser puts a `tbody` between them.
    return _BARE_ROW.sub(r"\1/descendant-or-self::*[self::table or self::tbody]/tr", text)


def _from_css(text: str) -> str:
    try:
        return css2xpath(text)
    except (SelectorError, RecursionError) as error:
        if "/" in text or "@" in text:  # As `td[2]/a/@href`, from a loop over rows.
            return f"//{text}"
        raise StudioError(f"That is no CSS selector: {str(error).rstrip('.')}.") from None


def _selected(xpath: str, page: Page) -> Selected:
    try:
        found: Any = page.document.xpath(xpath, smart_strings=True)
    except (TypeError, ValueError) as error:
        raise StudioError(f"That is no XPath: {str(error).rstrip('.')}.") from None
    if not isinstance(found, list):
        raise StudioError("That XPath works out a value. Give one that selects parts of the page.")
    if len(found) > MOST_MATCHES:
        raise LimitError(
            f"That selector has {len(found):,} matches in {page.name or 'the page'}. "
            f"A field can learn from at most {MOST_MATCHES:,}."
        )
    places = dict.fromkeys(place for each in found for place in _places(page, each))
    values = [place for place in places if place.text]
    return Selected(values, max(len(found) - len(values), 0))


def _places(page: Page, found: Any) -> list[NodePlace]:
    """`found` is an element, or the string of a text or an attribute, which knows its element."""
    element = found
    if isinstance(found, str):
        string: Any = found
        element = string.getparent().parent if string.is_tail else string.getparent()
    node = root_of(page).find(element) if isinstance(element, Element) else None
    if node is None:
        return []
    if found is element:
        return [whole(page, node)]
    if found.is_attribute:
        return [whole(page, node, Lens(found.attrname))]
    texts = [child for child in node.children if _has_text(child, found)]
    return [whole(page, node if len(node.children) == 1 else each) for each in texts]


def _has_text(node: Node, data: str) -> bool:
    is_text = node.element is None and data.strip()
    return bool(is_text) and any(type(raw) is Text and raw.data == data for raw in node.content)
