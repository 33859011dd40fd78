"""A page's data as lines of an outline, for people to search and point at."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from studio.engine.page.data import LINKED, STATE, Block, Datum, is_json
from studio.engine.page.document import Page, Text
from studio.engine.page.lenses import Lens
from studio.engine.page.nodes import MAX_DEPTH, Node, root_of, text_of
from studio.engine.page.place import whole
from studio.engine.page.source_text import Run, decoded_runs, to_source
from studio.engine.page.sourcemap import source_map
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
        yield from _lines(page, node, "JSON-LD")
    for heading, selector in (
        ("meta", "meta[content]:not([itemprop])"),
        ("Microdata", "[itemprop]"),
    ):
        nodes = filter(None, map(root.find, page.document.select(selector)))
        if lines := [line for node in nodes if (line := _stated(page, node))]:
            yield from (DataLine(0, heading), *lines)
    for node in root.named(STATE):
        yield from _lines(page, node, "Script")
    for element in page.document.iter_elements():
        if any(is_json(element.attr(name) or "") for name in element.attrs):
            holder = root.find(element)
            for node in holder.named(STATE) if holder else ():
                yield from _lines(page, node, f"<{element.tag}>")


def _stated(page: Page, node: Node) -> DataLine | None:
    key = next(filter(None, map(node.attribute, ("itemprop", "property", "name"))), "")
    attribute = next(filter(node.attribute, ("content", "datetime", "src", "href")), "")
    place = whole(page, node, Lens(attribute))
    is_thing = node.element is not None and node.element.attr("itemscope") is not None
    return (
        DataLine(1, key, place.text, place.span()) if key and place.end and not is_thing else None
    )


def _lines(page: Page, top: Node, heading: str) -> list[DataLine]:
    """Without the branches that hold no value. It makes no tree: a block may be megabytes."""
    lines: list[DataLine] = []
    runs = cache(lambda block: _runs(page, block))

    def add(datum: Datum, key: str, above: tuple[int, ...]) -> None:
        value, depth = datum.value, len(above)
        if not isinstance(value, dict | list):
            if (span := datum.span) and (text := text_of(datum)):
                lines.append(DataLine(depth, key, text, to_source(runs(datum.block), *span)))
        elif depth <= MAX_DEPTH and id(value) not in above:
            name = ", ".join(mark.partition("=")[2] for mark in datum.marks)
            lines.append(DataLine(depth, f"{key} ({name})" if name else key))
            size, above = len(lines), (*above, id(value))
            for child in datum.children():
                add(child, child.tag.removeprefix("."), above)
            if len(lines) == size:
                lines.pop()

    if top.datum:
        add(top.datum, heading, ())
    return lines


def _runs(page: Page, block: Block) -> list[Run]:
    if block.attribute:
        span = source_map(page).attribute_span(block.host, block.attribute)
        return decoded_runs(page.source, *span, in_attribute=True)
    return source_map(page).text_runs(next(each for each in block.host if type(each) is Text))
