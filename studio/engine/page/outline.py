"""A page's data as lines of an outline, for people to search and point at."""

from collections.abc import Iterator
from typing import NamedTuple

from studio.engine.page.data import LINKED, STATE, is_json
from studio.engine.page.document import Page
from studio.engine.page.lenses import Lens
from studio.engine.page.nodes import MAX_DEPTH, Node, root_of
from studio.engine.page.place import whole
from studio.engine.page.spans import Span


class DataLine(NamedTuple):
    depth: int
    key: str
    text: str = ""
    """A plain value. Empty on a line that heads others."""
    span: Span | None = None


def data_outline(page: Page) -> Iterator[DataLine]:
    """JSON-LD, `meta` tags, microdata, scripts' data and attributes' data, in that order."""
    root = root_of(page)
    for node in root.named(LINKED):
        yield from _lines(page, node, 0, "JSON-LD")
    for heading, selector in (
        ("meta", "meta[content]:not([itemprop])"),
        ("Microdata", "[itemprop]"),
    ):
        nodes = filter(None, map(root.find, page.document.select(selector)))
        if lines := [line for node in nodes if (line := _stated(page, node))]:
            yield from (DataLine(0, heading), *lines)
    for node in root.named(STATE):
        yield from _lines(page, node, 0, "Script")
    for element in page.document.iter_elements():
        if any(is_json(element.attr(name) or "") for name in element.attrs):
            holder = root.find(element)
            for node in holder.named(STATE) if holder else ():
                yield from _lines(page, node, 0, f"<{element.tag}>")


def _stated(page: Page, node: Node) -> DataLine | None:
    key = next(filter(None, map(node.attribute, ("itemprop", "property", "name"))), "")
    attribute = next(filter(node.attribute, ("content", "datetime", "src", "href")), "")
    place = whole(page, node, Lens(attribute))
    is_thing = node.element is not None and node.element.attr("itemscope") is not None
    return (
        DataLine(1, key, place.text, place.span()) if key and place.end and not is_thing else None
    )


def _lines(page: Page, node: Node, depth: int, key: str) -> list[DataLine]:
    """Without the branches that hold no value."""
    if node.datum is None or depth > MAX_DEPTH:
        return []
    if not isinstance(node.datum.value, dict | list):
        place = whole(page, node)
        return [DataLine(depth, key, place.text, place.span())] if place.end else []
    below = [
        line
        for child in node.children
        for line in _lines(page, child, depth + 1, child.tag.removeprefix("."))
    ]
    name = ", ".join(mark.partition("=")[2] for mark in node.marks)
    return [DataLine(depth, f"{key} ({name})" if name else key), *below] if below else []
