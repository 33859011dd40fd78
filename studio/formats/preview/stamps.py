"""The marks in a preview that say where its texts and values stand in the source.

A text follows a comment of its runs, `<!--length,start,end,…-->`, and an element lists its values
in `data-trinity`. No selector notices either. The page's own comments and `data-trinity*`
attributes are never copied, so it cannot forge one.
"""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

from studio.engine import Page
from studio.engine.page import (
    Element,
    Inlay,
    Run,
    Span,
    Text,
    decoded_runs,
    holds_value,
    source_map,
    to_source,
)
from studio.formats.preview.images import addresses

PREFIX = "data-trinity"
_NAMING_ATTRIBUTES = ("itemprop", "property", "name", "rel", "http-equiv")
_RESOURCE_LINKS = {
    "stylesheet",
    "preload",
    "modulepreload",
    "prefetch",
    "preconnect",
    "dns-prefetch",
}


def _through(outer: Sequence[Run], run: Run) -> Iterator[Run]:
    """A run of an inlay's source as runs of its host's, which may spell a sign as a reference."""
    cuts = [run.start, run.end]
    if run.is_copied:
        first, last = (bisect_right(outer, end, key=lambda each: each.offset) for end in cuts)
        cuts[1:1] = [each.offset for each in outer[first:last] if each.offset < run.end]
    for start, end in pairwise(cuts):
        yield Run(0, end - start if run.is_copied else run.length, *to_source(outer, start, end))


class Stamps:
    def __init__(self, page: Page, hosts: tuple[Sequence[Run], ...] = ()) -> None:
        """`hosts` lead from the source of an inlay to that of the uploaded page."""
        self._page, self._source, self._hosts = page, page.source, hosts
        self._map = source_map(page)

    @property
    def depth(self) -> int:
        return len(self._hosts)

    def inside(self, inlay: Inlay) -> "Stamps":
        if isinstance(inlay.host, Element):
            span = self._map.attribute_span(inlay.host, "srcdoc")
            runs = decoded_runs(self._source, *span, in_attribute=True)
        else:
            size = len(inlay.page.source)
            runs = [Run(0, size, *inlay.outside(self._page, Span(0, size)))]
        return Stamps(inlay.page, (runs, *self._hosts))

    def _stamped(self, text: str, runs: Iterable[Run]) -> str:
        for host in self._hosts:
            runs = [part for run in runs for part in _through(host, run)]
        stamp = ",".join([f"{length},{start},{end}" for _, length, start, end in runs])
        return f"<!--{stamp}-->" + escape(text, quote=False).replace("\r", "&#13;")

    def text(self, node: Text) -> str:
        text = node.data
        return self._stamped(text, self._map.text_runs(node)) if text.strip(" \t\n") else text

    def values(self, element: Element, names: Sequence[str]) -> str:
        """Each as `[name, start, end]`, with its text where the source spells it otherwise."""
        values = []
        for span, (name, text) in self._values(element, names).items():
            start, end = span
            for host in self._hosts:
                start, end = to_source(host, start, end)
            is_copied = len(text) == end - start
            values.append((name, start, end) if is_copied else (name, start, end, text))
        if not values:
            return ""
        listed = escape(json.dumps(values, separators=(",", ":")), quote=False)
        return f" {PREFIX}='" + listed.replace("'", "&#39;") + "'"

    def _values(self, element: Element, names: Sequence[str]) -> dict[Span, tuple[str, str]]:
        """An address that the engine takes from an attribute is named by its lens: `#largest`."""
        found: dict[Span, tuple[str, str]] = {}
        for place in addresses(self._page, element):
            found.setdefault(place.span(), (f"#{place.lens.take}", place.text))
        for name in names:
            is_offered = holds_value(name) and not name.endswith("srcset")
            is_offered |= name == "class" and element.tag not in ("html", "body")
            if is_offered and (text := element.attr(name)):
                found.setdefault(self._map.attribute_span(element, name), (name, text))
        return found

    def unseen_value(self, element: Element) -> str:
        """A `<title>`, `<meta>` or `<link>` as an entry of a definition list, if it has a value."""
        if element.tag == "title":
            texts = (self.text(node) for node in element if isinstance(node, Text))
            return f"<dt>title</dt><dd>{''.join(texts)}</dd>"
        name = {"meta": "content", "link": "href"}.get(element.tag)
        if not name or not (text := element.attr(name)):
            return ""
        label = next(filter(None, map(element.attr, _NAMING_ATTRIBUTES)), element.tag)
        if _RESOURCE_LINKS.intersection(label.lower().split()):
            return ""
        span = self._map.attribute_span(element, name)
        value = self._stamped(text, decoded_runs(self._source, *span, in_attribute=True))
        return f'<dt>{escape(label)}</dt><dd {PREFIX}-attribute="{name}">{value}</dd>'
