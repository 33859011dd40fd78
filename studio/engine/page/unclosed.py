"""Records that lack their end tag, which the parser puts inside one another.

`<div class=hit><b>Oak</b><div class=hit><b>Elm</b>` is two records, since the inner one begins as
the outer one does.
"""

from collections.abc import Sequence

from studio.engine.page.document import Element, RawNode

MAY_STAY_OPEN = frozenset({"div", "article", "section", "blockquote", "center", "figure"})
"""Blocks whose end tag the parser does not supply."""


def missing_end(element: Element, content: Sequence[RawNode]) -> int:
    """Where a copy of `element` starts inside it, after content like the copy's own. Else 0."""
    tag, classes = element.tag, element.attr("class")
    before: list[Element] = []
    for raw in content:
        if type(raw) is Element:
            if before and raw.tag == tag and _is_copy(raw, classes, before):
                return content.index(raw)
            before.append(raw)
    return 0


def _is_copy(element: Element, classes: str | None, before: list[Element]) -> bool:
    """It needs the same first class and first element or, with no class, the same two elements."""
    own = element.attr("class")
    if own != classes and not (own and classes and own.split()[:1] == classes.split()[:1]):
        return False
    size = 1 if classes else 2
    if len(models := before[:size]) < size:
        return False
    for raw in element:
        if type(raw) is Element:
            model = models.pop(0)
            if raw.tag != model.tag or raw.attr("class") != model.attr("class"):
                return False
            if not models:
                return (before[0].tag, before[0].attr("class")) != (element.tag, classes)
    return False
