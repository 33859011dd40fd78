"""Writes the preview from the engine's own tree.

Nothing is filtered out of the page's markup: new markup is written, from lists of harmless names.
No text, value or style keeps a `<` that could open a tag, so however a browser reads the result,
the only tags in it are those written here.
"""

import re
from html import escape
from importlib.resources import files

from studio.engine import Page
from studio.engine.page import UNSEEN, Doctype, Element, Namespace, RawNode, Text, is_inline
from studio.formats.preview import vocabulary
from studio.formats.preview.assets import Assets, LoadAsset
from studio.formats.preview.images import Images
from studio.formats.preview.stamps import PREFIX, Stamps
from studio.formats.preview.styles import Styles

_BASE_STYLE = files(__package__).joinpath("base.css").read_text(encoding="utf-8")
_CUSTOM_TAG = re.compile(r"[a-z][a-z0-9]*-[a-z0-9-]*")
_INERT_ATTRIBUTE = re.compile(rf"(?!{PREFIX})(?:data-|aria-|_ng)[a-z0-9_-]+")
"""`_ng…` is how Angular scopes its styles."""
_REFERS_OUTSIDE = re.compile(r"\\|url\((?!['\"]?#)|image-set|src\(|var\(", re.IGNORECASE)


def render_preview(page: Page, load_asset: LoadAsset | None = None) -> str:
    """The page with no script and no reference to anything outside it.

    `load_asset` is asked for a style or image by its absolute URL, where that is known, and then
    by its path in the upload, worked out from the page's name.
    """
    return _Writer(page, load_asset).write()


def _doctype(page: Page) -> str:
    """The page's own, since it decides between quirks and standards mode."""
    for node in page.document:
        if isinstance(node, Doctype):
            name, public, system = (
                re.sub(r'[<>"]', "", part or "")
                for part in (node.name, node.public_id, node.system_id)
            )
            identifiers = f' PUBLIC "{public}"' if public or system else ""
            return f"<!DOCTYPE {name}{identifiers}" + (f' "{system}">' if system else ">")
    return ""


def _tag_for(element: Element, is_html: bool) -> str:
    tag = element.tag
    if not is_html:
        return tag if tag in vocabulary.FOREIGN_TAGS else "g"
    if tag in vocabulary.HTML_TAGS or _CUSTOM_TAG.fullmatch(tag):
        return tag
    return vocabulary.STAND_INS.get(tag, "span")


def _break(element: Element) -> str:
    """Tells the page view that an element written under another name parts two words."""
    return "" if is_inline(element.tag) or element.tag in UNSEEN else f" {PREFIX}-break"


class _Writer:
    def __init__(self, page: Page, load_asset: LoadAsset | None) -> None:
        assets = Assets(page, load_asset)
        self._page = page
        self._stamps = Stamps(page)
        self._styles = Styles(assets)
        self._images = Images(assets)
        self._sheets: list[str] = []
        self._unseen: list[str] = []

    def write(self) -> str:
        root = next(self._page.document.iter_elements("html"))
        head, *rest = (child for child in root if isinstance(child, Element))
        for element in head.iter_elements():
            self._set_aside(element)
        body = "".join(map(self._tree, rest))
        is_plain = self._styles.is_missing_a_sheet or not self._sheets
        return (
            f"{_doctype(self._page)}<html{self._attributes(root, is_html=True)}"
            f" {PREFIX}-preview{f' {PREFIX}-plain' if is_plain else ''}>"
            f'<head><meta charset="utf-8"><title>Preview</title><style>{_BASE_STYLE}</style>'
            f"{''.join(self._sheets)}"
            f"<template><dl {PREFIX}-head>{''.join(self._unseen)}</dl></template></head>{body}"
        )

    def _tree(self, root: Element) -> str:
        parts = []
        pending: list[RawNode | str] = [root]  # Not recursive: a page may nest very deeply.
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                parts.append(node)
            elif isinstance(node, Text):
                parts.append(self._stamps.text(node))
            elif isinstance(node, Element):
                is_html = node.namespace is Namespace.HTML
                if node.tag in ("script", "style") or (
                    is_html and node.tag in vocabulary.UNSEEN_TAGS
                ):
                    self._set_aside(node)
                    # It holds the element's place, for `:nth-child` and `+`.
                    parts.append(f"<template{_break(node)}></template>")
                    continue
                tag = _tag_for(node, is_html)
                renamed = _break(node) if tag != node.tag else ""
                parts.append(f"<{tag}{renamed}{self._attributes(node, is_html=is_html)}>")
                if tag not in vocabulary.VOID_TAGS:
                    pending.append(f"</{tag}>")
                    pending.extend(reversed(node.children))
        return "".join(parts)

    def _set_aside(self, element: Element) -> None:
        """Keep the style, or the value, of an element that shows nothing itself."""
        if element.tag == "style":
            css = self._styles.inline(element.text)
        elif element.tag == "link" and (element.attr("rel") or "").lower().split() == [
            "stylesheet"
        ]:
            css = self._styles.linked((element.attr("href") or "").strip())
        else:
            self._unseen.append(self._stamps.unseen_value(element))
            return
        if css:
            css = css.replace("<!--", " ")
            # A "<" that opens no tag stays, for `@media (width < 40em)`.
            css = re.sub(r"<(?=[A-Za-z/!?])", r"\\3c ", css)
            media = escape(element.attr("media") or "all")
            self._sheets.append(f'<style media="{media}" {PREFIX}-own>{css}</style>')

    def _attributes(self, element: Element, *, is_html: bool) -> str:
        names = list(element.attrs)
        parts = [self._stamps.values(element, names)]
        for name in names:
            if (value := self._copy(element, name, is_html)) is not None:
                parts.append(f' {name}="{escape(value)}"')
        tag = element.tag
        if tag == "img":
            parts.append(self._images.attributes(element))
        elif tag == "a" and "href" in names:
            parts.append(f" {PREFIX}-link")
        elif tag in vocabulary.FOCUSABLE_TAGS:
            parts.append(' tabindex="-1"')
        return "".join(parts)

    def _copy(self, element: Element, name: str, is_html: bool) -> str | None:
        """The attribute's value in the preview, or None to leave it out."""
        value = element.attr(name) or ""
        if name == "style":
            return self._styles.inline(value)
        if is_html and name in vocabulary.ATTRIBUTES:
            # The browser would fill a password box with the user's password for the studio.
            return "text" if name == "type" and value.lower() == "password" else value
        if not is_html and name in vocabulary.DRAWING_ATTRIBUTES:
            return None if _REFERS_OUTSIDE.search(value) else value
        if name in ("href", "xlink:href"):
            return value if not is_html and element.tag == "use" and value[:1] == "#" else None
        return value if _INERT_ATTRIBUTE.fullmatch(name) else None
