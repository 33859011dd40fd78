"""Finding nodes anywhere below another, by the parser's own search and without a walk."""

import re
from functools import lru_cache

from studio.engine.nested.cues import label
from studio.engine.nested.nodes import Node, page_order
from studio.engine.page import Element, Text

# A value is a sibling of its label, or of an element this close around the label.
_LABEL_REACH = 4
# Labels lose their punctuation, so only the start of a word is sure to be spelt as in the page.
_PROBE = 4


def with_mark(scope: Node, tag: str, mark: str) -> list[Node]:
    filters, elements = _attribute_filter(mark), []
    for top in scope.content:
        if type(top) is Element:
            elements += [top] * (top.tag == tag) + top.find_all(tag, attrs=filters)
    return [node for each in elements if (node := scope.find(each)) and mark in node.marks]


@lru_cache(1024)
def _attribute_filter(mark: str) -> dict[str, re.Pattern[str]]:
    """One that every element with this mark passes, and few others."""
    if mark[0] in ".#":
        name, value = "class" if mark[0] == "." else "id", mark[1:]
    else:
        name, _, value = mark.partition("=")
    return {name: re.compile(re.escape(max(re.split(r"[-_\d]+", value), key=len)))}


def near_label(scope: Node, tag: str, name: str) -> list[Node]:
    """The nodes with this tag that hold a label, or stand beside it."""
    found: dict[Node, None] = {}
    for node in _labels(scope, name.rstrip(":")):
        for holder in node.lineage()[-_LABEL_REACH:]:
            if holder.parent is not None and holder.is_below(scope):
                found |= dict.fromkeys(holder.parent.named(tag))
    return sorted(found, key=page_order)


def _labels(scope: Node, name: str) -> list[Node]:
    word = max(re.split(r"[\s0]", name), key=len)[:_PROBE]
    texts: list[Text] = []
    for top in scope.content:
        if type(top) is Text:
            texts.append(top)
        elif type(top) is Element and word in top.text.casefold():
            texts += _texts_with(top, word)
    labels = (t for t in texts if label(" ".join(t.data.split())[:60]).rstrip(":") == name)
    return [node for text in labels if (node := scope.find(text))]


def _texts_with(top: Element, word: str) -> list[Text]:
    found, pending = [], [top]
    while pending:
        for child in pending.pop().children:
            if type(child) is Text:
                found += [child] * (word in child.data.casefold())
            elif type(child) is Element and word in child.text.casefold():
                pending.append(child)
    return found
