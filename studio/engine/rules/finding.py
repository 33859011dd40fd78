"""Finding nodes anywhere below another, by the parser's own search and without a walk."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from studio.engine.features import label
from studio.engine.page import Element, Node, RawNode, Text, marks_of, page_order

# A value is a sibling of its label, or of an element this close around the label.
_LABEL_REACH = 4
# Labels lose their punctuation, so only the start of a word is sure to be spelt as in the page.
_PROBE = 4


def with_mark(scope: Node, tag: str, mark: str) -> list[Node]:
    return _search(scope, _marked, tag, mark)


def _search(scope: Node, look: Callable[..., Sequence[RawNode]], *terms: str) -> list[Node]:
    searches = {} if scope.searches is None else scope.searches
    if (found := searches.get((look, terms))) is None:
        found = searches[look, terms] = look(scope, *terms)
    return [node for raw in found if (node := scope.find(raw))]


def _marked(scope: Node, tag: str, mark: str) -> list[Element]:
    selector, elements = _selector(mark), []
    for top in scope.content:
        if type(top) is Element:
            elements += [top, *top.select(selector)]
    return [element for element in elements if element.tag == tag and mark in marks_of(element)]


@lru_cache(1024)
def _selector(mark: str) -> str:
    """One that every element with this mark matches, and few others."""
    if mark[0] in ".#":
        name, value = "class" if mark[0] == "." else "id", mark[1:]
    else:
        name, _, value = mark.partition("=")
    if not re.fullmatch("[a-z][a-z-]*", name):
        return "*"
    words = sorted(re.findall("[A-Za-z]+", value), key=len)
    # An id has lost its digits, so some of its words may be two that were joined.
    wanted = words if name == "class" else words[-1:]
    return "".join(f'[{name}*="{word}"]' for word in wanted) or f"[{name}]"


def near_label(scope: Node, tag: str, name: str) -> list[Node]:
    """The nodes with this tag that hold a label, or stand beside it."""
    found: dict[Node, None] = {}
    for node in _search(scope, _labels, name.rstrip(":")):
        for holder in node.lineage()[-_LABEL_REACH:]:
            if holder.parent is not None and holder.is_below(scope):
                found |= dict.fromkeys(holder.parent.named(tag))
    return sorted(found, key=page_order)


def _labels(scope: Node, name: str) -> list[Text]:
    word = max(re.split(r"[\s0]", name), key=len)[:_PROBE]
    texts = [
        raw
        for top in scope.content
        for raw in chain([top], top.descendants)
        if type(raw) is Text and word in raw.data.casefold()
    ]
    return [t for t in texts if label(" ".join(t.data.split())[:60]).rstrip(":") == name]
