"""Markup that a page holds as a text, and that a browser or its scripts would show.

That is a frame's `srcdoc`, and a comment such as `<!-- <table>…</table> -->`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from studio.engine.page.document import Comment, Element, Page, RawNode
from studio.engine.page.sourcemap import AttributeRange, source_map
from studio.engine.page.spans import Span

FRAME, COMMENT = "#frame", "#comment"

# Inside a template the parser keeps rows and cells that have no table.
_OPENING = "<template>"
_MARKUP = re.compile(r"[^<\[]*<[a-zA-Z].*</", re.DOTALL)
_TAG = re.compile(r"</[a-zA-Z]+\d?>|<(?:br|hr|img|li|p)\b[^<>@]*>")


class Inlay(NamedTuple):
    tag: str
    host: Element | Comment
    page: Page
    """The markup, as a page of its own."""

    @classmethod
    def of(cls, raw: RawNode) -> "Inlay | None":
        if type(raw) is Comment and _MARKUP.match(raw.data):
            return cls(COMMENT, raw, _page(_OPENING + raw.data))
        if type(raw) is Element and raw.tag == "iframe" and (markup := raw.attr("srcdoc")):
            return cls(FRAME, raw, _page(markup))
        return None

    @property
    def content(self) -> Sequence[RawNode]:
        document = self.page.document
        if self.tag == COMMENT:
            return next(document.iter_elements("template"))[0].children
        return document.children

    def outside(self, page: Page, span: Span) -> Span:
        """A span of the inlay's source, in that of the page that holds it."""
        if isinstance(self.host, Element):
            return source_map(page).attribute_span(self.host, "srcdoc", *span)
        shift = source_map(page).comment_start(self.host) - len(_OPENING)
        return Span(span.start + shift, span.end + shift)

    def inside(self, page: Page, span: Span, found: object) -> Span:
        """The way back. `found` is what the page's source map locates at the span."""
        if isinstance(found, AttributeRange):
            return Span(found.start, found.end)
        shift = self.outside(page, Span(0, 0)).start
        return Span(span.start - shift, span.end - shift)


def _page(markup: str) -> Page:
    return Page(markup.encode(), encoding="utf-8")


def markup_of(text: str) -> Sequence[RawNode]:
    """A string of the page's data as a script would show it: with its tags, entities and lines."""
    markup = text if _TAG.search(text) else text.replace("<", "&lt;")
    if "</" not in markup:
        markup = "<br>".join(markup.splitlines())
    return Inlay(COMMENT, Comment(""), _page(_OPENING + markup)).content
