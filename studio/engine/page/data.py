"""The data that a page holds as JSON: JSON-LD, JSON scripts, assigned objects and attributes.

Data is read as elements are. A key is a tag, and an array is its key repeated, so
`{"image": "a"}` and `{"image": ["a", "b"]}` both have `.image` children. Digits in a key are
wildcards: `"Item:5718"` is `.Item:*`. No script is run, and a block is parsed when first entered.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import chompjs

from studio.engine.page.document import Element, RawNode, unescape
from studio.engine.page.marks import stem
from studio.engine.page.spans import Span

LINKED, STATE, ITEM, ANY = "#ld", "#json", ".[]", ".*"
"""The tags of a JSON-LD thing, of any other block, of an array's array, and of whatever key."""

# Numbers keep their spelling, and sites put raw line breaks into strings.
_AS_WRITTEN: dict[str, Any] = {"strict": False, "parse_float": str, "parse_int": str}
_DECODER = json.JSONDecoder(**_AS_WRITTEN)
# chompjs reads on past the end of a text that stops in a comment or a value, into whatever memory
# follows. This ends a comment of either sort, and is then a syntax error.
_STOP = "\n*/\n)"
_STRING = r""""(?>[^"\\]++|\\.)*+"|'(?>[^'\\]++|\\.)*+'"""
_LITERAL = re.compile(rf"({_STRING}|[\w$.+-]++)(\s*+:)?", re.DOTALL)
_HANDED_OVER = re.compile(
    r"""(?:[=(]|(?<=["']),|(?<=return))\s*+(?:(?=[{\[])|JSON\.parse\(\s*+(?=["']))"""
)
_NAME = re.compile(r"""([\w$]{3,}|(?<=var )\w+|(?<=let )\w+|(?<=const )\w+)["'\]\s]*\Z""")
# A script that hands over more objects than this is a program.
_OBJECTS_A_SCRIPT = 40
# A reference is followed to a thing with no more keys than this, as there may be thousands of both.
_LARGEST_NAMED = 50
_SERIAL = re.compile(r"[\w-]*\d{3}[\w-]*|(?<![^:])\d+$")
# In JSON-LD a thing may stand where its text could. These keys give that text.
_TEXT_KEYS = ("@value", "text", "contentUrl", "name", "url")


class Block:
    """The data in one script or attribute, from `start` on."""

    def __init__(self, host: Element, attribute: str, text: str, start: int = 0) -> None:
        self.host, self.attribute, self.text, self.start = host, attribute, text, start

    @cached_property
    def values(self) -> list[Any]:
        """Mostly one. None if it cannot be read."""
        text = self.text[self.start :].strip()
        if literal := text[:1] in "\"'" and _LITERAL.match(text):  # The argument of JSON.parse.
            text = _unquoted(literal[1])
        if "&quot;" in text[:8]:
            text = unescape(text)
        with suppress(ValueError, RecursionError):
            value, end = _DECODER.raw_decode(text)
            if self.start or not text[end:].strip():
                return [value]
        with suppress(ValueError, RecursionError):
            text = text.replace("<![CDATA[", "") + _STOP
            if self.start:
                return [chompjs.parse_js_object(text, loader_kwargs=_AS_WRITTEN)]
            every: Iterator[Any] = iter(chompjs.parse_js_objects(text, loader_kwargs=_AS_WRITTEN))
            return list(islice(every, _OBJECTS_A_SCRIPT))
        return []

    @cached_property
    def spans(self) -> dict[tuple[int, object], Span]:
        """Where in `text` each plain value stands, by the id of what holds it and its key there."""
        literals: dict[str, list[Span]] = {}
        for found in _LITERAL.finditer(self.text, self.start):
            if not found[2]:
                edge = found[1][0] in "\"'"
                span = Span(found.start(1) + edge, found.end(1) - edge)
                literals.setdefault(_unquoted(found[1]), []).append(span)
        unused = {text: iter(spans) for text, spans in literals.items()}
        spans, cursor = {}, self.start
        stack: list[tuple[Any, object]] = [([self.values], 0)]
        while stack:
            holder, key = stack.pop()
            if isinstance(value := holder[key], dict | list):
                keys = value if isinstance(value, dict) else range(len(value))
                stack += [(value, each) for each in reversed(keys)]
            elif text := _plain(value):
                later = (each for each in unused.get(text, ()) if each.start >= cursor)
                if own := next(later, None) or self._inside_string(text, cursor):
                    spans[id(holder), key], cursor = own, own.end
        return spans

    def _inside_string(self, text: str, cursor: int) -> Span | None:
        """Within `JSON.parse("…")` values are no literals of the script."""
        for _ in range(3 * (self.text[self.start] in "\"'")):  # Escaped never, once or twice.
            if (at := self.text.find(text, cursor)) >= 0:
                return Span(at, at + len(text))
            text = json.dumps(text)[1:-1]
        return None


def _unquoted(literal: str) -> str:
    if literal[0] not in "\"'" or "\\" not in literal:
        return literal[1:-1] if literal[0] in "\"'" else literal
    literal = re.sub(r"(?<!\\)\\x(?=[0-9a-fA-F]{2})", r"\\u00", literal)
    with suppress(ValueError):
        return str(chompjs.parse_js_object(f"[{literal}]{_STOP}", loader_kwargs=_AS_WRITTEN)[0])
    return literal


def _plain(value: object) -> str:
    return value if isinstance(value, str) else str(value).lower() * isinstance(value, bool)


Ids = dict[str, "Datum"]
"""The things of a page's JSON-LD that others can refer to."""


class Datum(NamedTuple):
    """`holder[key]` in a block. With no holder, the whole block, which may not be parsed yet."""

    tag: str
    block: Block
    holder: Any = None
    key: object = 0
    ids: Ids | None = None
    name: str = ""
    """The script's id, or the variable that it assigns to."""
    is_named: bool = False
    """Whether a reference led to it. Then only its plain values are read, so that the tree ends."""

    @property
    def value(self) -> Any:
        if self.holder is None:
            return next(iter(self.block.values), None)
        return self.holder[self.key]

    @property
    def marks(self) -> tuple[str, ...]:
        if self.holder is None or not isinstance(self.value, dict):
            return (f"name={self.name}",) if self.name else ()
        kinds = self.value.get("@type") or self.value.get("__typename")
        kinds = kinds if isinstance(kinds, list) else [kinds]
        return tuple(f"type={k.rpartition('/')[2]}" for k in kinds if isinstance(k, str))

    @property
    def principal(self) -> "Datum":
        """The plain value that stands for it, as its name does for a person in JSON-LD."""
        if self.ids is None or self.tag == LINKED or not isinstance(value := self.value, dict):
            return self
        keys = ("url", *_TEXT_KEYS) if "type=ImageObject" in self.marks else _TEXT_KEYS
        key = next((key for key in keys if _plain(value.get(key))), None)
        return self._replace(holder=value, key=key) if key else self

    @property
    def text(self) -> str:
        text = _plain(self.principal.value).replace("\0", "")
        return text if text.isascii() else text.encode(errors="replace").decode()

    @property
    def span(self) -> Span | None:
        """In its block's text."""
        own = self.principal
        return own.block.spans.get((id(own.holder), own.key))

    def children(self) -> Iterator["Datum"]:
        value = self.value
        if isinstance(value, list):
            yield from self._replace(tag=ITEM, name="")._items(value)
        elif isinstance(value, dict):
            for key, inner in value.items():
                child = Datum("." + _SERIAL.sub("*", key), self.block, value, key, self.ids)
                if self.is_named and isinstance(inner, dict | list):
                    continue
                yield from child._items(inner) if isinstance(inner, list) else child._resolved()

    def _items(self, values: list[Any]) -> Iterator["Datum"]:
        for index in range(len(values)):
            yield from self._replace(holder=values, key=index)._resolved()

    def _resolved(self) -> Iterator["Datum"]:
        """In JSON-LD, a reference is the thing that it names, and a section is its items."""
        value = self.value
        if self.ids is None or not isinstance(value, dict):
            yield self
        elif isinstance(items := value.get("itemListElement", value.get("ItemListElement")), list):
            yield from (self._replace(holder=items, key=index) for index in range(len(items)))
        else:
            named = self.ids.get(_plain(value.get("@id")), self)
            is_reference = (
                len(value) < len(named.value) <= _LARGEST_NAMED and self.principal is self
            )
            yield named._replace(tag=self.tag, is_named=True) if is_reference else self


def linked_data(document: RawNode) -> list[Datum]:
    """The things in all of a page's JSON-LD, however they are spread over blocks and graphs."""
    things: list[Datum] = []
    ids: Ids = {}
    for script in document.select('script[type*="ld+json" i]'):
        block = Block(script, "", script.text)
        stack = [Datum(LINKED, block, [block.values], 0, ids)]
        while stack:
            value = (datum := stack.pop()).value
            if isinstance(value, list):
                stack += [datum._replace(holder=value, key=n) for n in reversed(range(len(value)))]
            elif isinstance(value, dict):
                inner = [key for key in ("@graph", "mainEntity") if key in value]
                stack += [datum._replace(holder=value, key=key) for key in inner]
                if "@graph" not in value and len(value) > 2 - ("@id" not in value):
                    things.append(datum)
                    ids.setdefault(_plain(value.get("@id")) or f" {len(things)}", datum)
    return things


def states(document: RawNode) -> Iterator[Datum]:
    """JSON scripts, and the objects that other scripts assign to a name or pass to a function."""
    for script in document.select("script:not([src])"):
        kind, text = (script.attr("type") or "").lower(), script.text
        if "json" not in kind:
            for found in islice(_HANDED_OVER.finditer(text), _OBJECTS_A_SCRIPT):
                if name := _NAME.search(text, max(found.start() - 60, 0), found.start()):
                    yield Datum(STATE, Block(script, "", text, found.end()), name=stem(name[1]))
        elif "ld+" not in kind and text.strip():
            yield Datum(STATE, Block(script, "", text), name=stem(script.attr("id") or ""))


def is_json(text: str) -> bool:
    text = text.strip()
    return text[:1] + text[-1:] in ("{}", "[]") and ":" in text


def attribute_data(element: Element) -> Iterator[Datum]:
    for name in element.attrs:
        if is_json(text := (element.attr(name) or "")):
            yield Datum(STATE, Block(element, name, text), name=name)
