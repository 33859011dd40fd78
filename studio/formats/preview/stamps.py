"""The marks in a preview that say where its texts and values stand in the source.

A text follows a comment of its runs, `<!--length,start,end,…-->`, and an element lists its values
in `data-trinity`. No selector notices either. The page's own comments and `data-trinity*`
attributes are never copied, so it cannot forge one.
"""

import json
from collections.abc import Iterable
from html import escape

from studio.engine import Page
from studio.engine.page import Element, Run, Text, decoded_runs, holds_value, source_map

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


def _stamped(text: str, runs: Iterable[Run]) -> str:
    stamp = ",".join([f"{length},{start},{end}" for _, length, start, end in runs])
    return f"<!--{stamp}-->" + escape(text, quote=False).replace("\r", "&#13;")


class Stamps:
    def __init__(self, page: Page) -> None:
        self._source = page.source
        self._map = source_map(page)

    def text(self, node: Text) -> str:
        text = node.data
        return _stamped(text, self._map.text_runs(node)) if text.strip(" \t\n") else text

    def values(self, element: Element, names: Iterable[str]) -> str:
        """Each as `[name, start, end]`, with its text where the source spells it otherwise."""
        values = []
        for name in names:
            if holds_value(name) and (text := element.attr(name)):
                start, end = self._map.attribute_span(element, name)
                is_copied = len(text) == end - start
                values.append((name, start, end) if is_copied else (name, start, end, text))
        if not values:
            return ""
        listed = escape(json.dumps(values, separators=(",", ":")), quote=False)
        return f" {PREFIX}='" + listed.replace("'", "&#39;") + "'"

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
        value = _stamped(text, decoded_runs(self._source, *span, in_attribute=True))
        return f'<dt>{escape(label)}</dt><dd {PREFIX}-attribute="{name}">{value}</dd>'
