"""Writes the preview from the engine's own tree.

Nothing is filtered out of the page's markup: new markup is written, from lists of harmless names.
No text, value or style keeps a `<` that could open a tag, so however a browser reads the result,
the only tags in it are those written here.
"""

import re
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

from studio.engine import Page
from studio.engine.page import (
    UNSEEN,
    Doctype,
    Element,
    Inlay,
    Namespace,
    RawNode,
    Text,
    is_hidden,
    is_inline,
    shadow_of,
)
from studio.formats.preview import vocabulary
from studio.formats.preview.assets import Assets, LoadAsset
from studio.formats.preview.images import Images
from studio.formats.preview.stamps import PREFIX, Stamps
from studio.formats.preview.styles import Styles, is_sheet_link

# Each frame within a frame parses its markup once more.
MAX_INLAY_DEPTH = 3

_HOST = re.compile(r":host(?![\w-])(\([^()]*\))?")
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


class _Scope(NamedTuple):
    """The tree that a node is in: the page's own, a shadow root, a frame or a comment."""

    stamps: Stamps
    number: int | None = 0
    """What its styles are confined to. Those of the page are not, and a comment's do not apply."""
    slots: Mapping[Element | None, list["_Part"]] = MappingProxyType({})
    """The host's children in each slot of a shadow root. Under None, those that fill none."""
    is_top_of_comment: bool = False


_Part = tuple[RawNode, _Scope] | str


def _slotted(
    shadow: Sequence[RawNode], children: Sequence[RawNode], scope: _Scope
) -> dict[Element | None, list[_Part]]:
    tops = (node for node in shadow if isinstance(node, Element))
    slots = [slot for top in tops for slot in (top, *top.select("slot")) if slot.tag == "slot"]
    named = {slot.attr("name") or "": slot for slot in reversed(slots)}
    filled: dict[Element | None, list[_Part]] = {}
    for child in children:
        if not isinstance(child, Element) or shadow_of(child) is None:
            name = child.attr("slot") if isinstance(child, Element) else ""
            filled.setdefault(named.get(name or ""), []).append((child, scope))
    return filled


class _Writer:
    def __init__(self, page: Page, load_asset: LoadAsset | None) -> None:
        assets = Assets(page, load_asset)
        self._page = page
        self._stamps = Stamps(page)
        self._styles = Styles(assets)
        self._images = Images(assets)
        self._sheets: list[str] = []
        self._has_styles = False
        self._scopes = count(1)
        self._unseen: list[str] = []

    def write(self) -> str:
        root = next(self._page.document.iter_elements("html"))
        body = "".join(map(self._tree, self._body_of(self._page, _Scope(self._stamps))))
        is_plain = self._styles.is_missing_a_sheet or not self._has_styles
        return (
            f"{_doctype(self._page)}<html{self._attributes(root, self._stamps, is_html=True)}"
            f" {PREFIX}-preview{f' {PREFIX}-plain' if is_plain else ''}>"
            f'<head><meta charset="utf-8"><title>Preview</title><style>{_BASE_STYLE}</style>'
            f"{''.join(self._sheets)}"
            f"<template><dl {PREFIX}-head>{''.join(self._unseen)}</dl></template></head>{body}"
        )

    def _tree(self, root: Element) -> str:
        parts = []
        # Not recursive: a page may nest very deeply.
        pending: list[_Part] = [(root, _Scope(self._stamps))]
        while pending:
            if isinstance(part := pending.pop(), str):
                parts.append(part)
            elif isinstance(node := part[0], Text):
                parts.append(part[1].stamps.text(node))
            else:
                pending += reversed(self._parts(*part))
        return "".join(parts)

    def _parts(self, node: RawNode, scope: _Scope) -> list[_Part]:
        if scope.stamps.depth < MAX_INLAY_DEPTH and (inlay := Inlay.of(node)):
            return self._inlaid(inlay, scope)
        if not isinstance(node, Element):
            return []
        is_html = node.namespace is Namespace.HTML
        if node.tag in ("script", "style") or (is_html and node.tag in vocabulary.UNSEEN_TAGS):
            self._set_aside(node, scope)
            # It holds the element's place, for `:nth-child` and `+`.
            return [f"<template{_break(node)}></template>"]
        tag = _tag_for(node, is_html)
        marks = _break(node) if tag != node.tag else ""
        marks += f" {PREFIX}-aside" * (is_hidden(node) or scope.is_top_of_comment)
        marks += f" {PREFIX}-inlay" * scope.is_top_of_comment
        scope = scope._replace(is_top_of_comment=False) if scope.is_top_of_comment else scope
        children = node.children
        content: list[_Part] = [(child, scope) for child in children]
        roots = (shadow_of(child) for child in children if isinstance(child, Element))
        if (shadow := next((each for each in roots if each is not None), None)) is not None:
            inner = _Scope(scope.stamps, next(self._scopes), _slotted(shadow, children, scope))
            marks += f' {PREFIX}-scope="{inner.number}"'
            content = [(child, inner) for child in shadow]
            if unslotted := inner.slots.get(None):
                content += ["<span hidden>", *unslotted, "</span>"]
        elif node.tag == "slot":
            content = scope.slots.get(node, content)
            texts = (part[0].data for part in content if isinstance(part[0], Text))
            marks += f" {PREFIX}-slot" * (
                not "".join(texts).strip()
            )  # A text needs a box to be hit.
        opening = f"<{tag}{marks}{self._attributes(node, scope.stamps, is_html=is_html)}>"
        return [opening] if tag in vocabulary.VOID_TAGS else [opening, *content, f"</{tag}>"]

    def _inlaid(self, inlay: Inlay, around: _Scope) -> list[_Part]:
        """A comment's markup stands in its place, and a frame's in a box with styles of its own."""
        stamps = around.stamps.inside(inlay)
        if not isinstance(inlay.host, Element):
            scope = _Scope(stamps, None, is_top_of_comment=True)
            return [(node, scope) for node in inlay.content]
        scope = _Scope(stamps, next(self._scopes))
        content = self._body_of(inlay.page, scope)
        marks = f'{PREFIX}-aside {PREFIX}-inlay {PREFIX}-frame {PREFIX}-scope="{scope.number}"'
        inside = ((child, scope) for element in content for child in element.children)
        return [f"<span {marks}>", *inside, "</span>"]

    def _body_of(self, page: Page, scope: _Scope) -> list[Element]:
        """What follows the head, whose styles and values are set aside."""
        root = next(page.document.iter_elements("html"))
        head, *rest = (child for child in root if isinstance(child, Element))
        for element in head.iter_elements():
            self._set_aside(element, scope)
        return rest

    def _set_aside(self, element: Element, scope: _Scope) -> None:
        """Keep the style, or the value, of an element that shows nothing itself."""
        if element.tag == "style":
            css = self._styles.inline(element.text)
        elif element.tag == "link" and is_sheet_link(element):
            css = self._styles.linked((element.attr("href") or "").strip())
        else:
            self._unseen.append(scope.stamps.unseen_value(element))
            return
        if css and scope.number is not None:
            self._has_styles |= not scope.number
            if scope.number:
                css = _HOST.sub(lambda host: f":scope:is{host[1]}" if host[1] else ":scope", css)
                css = f'@scope ([{PREFIX}-scope="{scope.number}"]){{{css}}}'
            css = css.replace("<!--", " ")
            # A "<" that opens no tag stays, for `@media (width < 40em)`.
            css = re.sub(r"<(?=[A-Za-z/!?])", r"\\3c ", css)
            # `media="print" onload="this.media='all'"` loads a sheet without holding up the page.
            is_deferred = "media" in (element.attr("onload") or "")
            media = "all" if is_deferred else escape(element.attr("media") or "all")
            self._sheets.append(f'<style media="{media}" {PREFIX}-own>{css}</style>')

    def _attributes(self, element: Element, stamps: Stamps, *, is_html: bool) -> str:
        names = list(element.attrs)
        parts = [stamps.values(element, names)]
        for name in names:
            if (value := self._copy(element, name, is_html)) is not None:
                parts.append(f' {name}="{escape(value)}"')
        tag = element.tag
        if tag == "img":
            parts.append(self._images.attributes(self._page, element))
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
