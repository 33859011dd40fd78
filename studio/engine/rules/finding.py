"""Finding nodes anywhere below another, by the parser's own search and without a walk."""

import re
from collections.abc import Callable, Sequence

from studio.engine.features import as_caption
from studio.engine.page import Element, Node, RawNode, Text, has_mark, page_order

# A value is a sibling of its caption, or of an element this close around the caption.
_CAPTION_REACH = 4
# Captions lose their punctuation, so only the start of a word is sure to be spelt as in the page.
_PROBE = 4


def with_mark(scope: Node, tag: str, mark: str, selector: str) -> list[Node]:
    return _search(scope, _marked, tag, mark, selector)


def _search(scope: Node, look: Callable[..., Sequence[RawNode]], *terms: str) -> list[Node]:
    found: list[Node] | None = scope.memo.get((look, terms))
    if found is None:
        found = [node for raw in look(scope, *terms) if (node := scope.find(raw))]
        scope.memo[look, terms] = found
    return found


def _marked(scope: Node, tag: str, mark: str, selector: str) -> list[Element]:
    tops = [top for top in scope.content if type(top) is Element]
    if scope.parent is None and tops and (document := tops[0].parent):
        elements = document.select(selector)  # The parser has an index for this.
    else:
        elements = [element for top in tops for element in (top, *top.select(selector))]
    return [element for element in elements if element.tag == tag and has_mark(element, mark)]


def sieve(tag: str, mark: str) -> str:
    if mark[0] in ".#":
        name, value = "class" if mark[0] == "." else "id", mark[1:]
    else:
        name, _, value = mark.partition("=")
    if not re.fullmatch("[a-z][a-z-]*", name):
        return "*"
    words = sorted(re.findall("[A-Za-z]+", value), key=len)
    # An id has lost its digits, so some of its words may be two that were joined.
    wanted = words if name == "class" else words[-1:]
    tests = "".join(f'[{name}*="{word}"]' for word in wanted) or f"[{name}]"
    return tag + tests if re.fullmatch("[a-z][a-z0-9]*", tag) else tests


def near_caption(scope: Node, tag: str, name: str) -> list[Node]:
    """The nodes with this tag that hold a caption, or stand beside it."""
    found: dict[Node, None] = {}
    for node in _search(scope, _captions, name.rstrip(":")):
        for holder in node.lineage()[-_CAPTION_REACH:]:
            if holder.parent is not None and holder is not scope and scope.holds(holder):
                found |= dict.fromkeys(holder.parent.named(tag))
    return sorted(found, key=page_order)


def _captions(scope: Node, name: str) -> list[Text]:
    word = max(re.split(r"[\s0]", name), key=len)[:_PROBE]
    if "texts" not in scope.memo:
        raws = (raw for top in scope.content for raw in (top, *top.descendants))
        scope.memo["texts"] = [(raw, raw.data.casefold()) for raw in raws if type(raw) is Text]
    texts = [raw for raw, text in scope.memo["texts"] if word in text]
    return [t for t in texts if as_caption(" ".join(t.data.split())[:60]).rstrip(":") == name]
