"""Clues: the tests that an element passes, each with its cost.

The extractor's step for the element says which of them mattered in learning. Those cost least, so
`<dt>ISBN:</dt><dd class="v">` is told by its caption if the extractor tells it so.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from soupsieve import escape

from studio.engine.export.plan.selectors import (
    BUILD,
    CAPTION,
    CLASS,
    NAME,
    POSITION,
    STEP,
    WEAK,
    Test,
    attribute_test,
    css_string,
    is_plain,
    xpath_string,
)
from studio.engine.features import as_caption, cues
from studio.engine.page import TEXT, Node, stem
from studio.engine.rules import Step

_STYLE_CLASS = re.compile(
    r".*[\d:/\[].*|(?:col|[mp][trblxy]?|[wh]|d|bg|gap|font|flex|grid|items|justify|align|max|min"
    r"|text|border|rounded|leading|pull|float|is|has|js)-.*|row|col|flex|grid|block|clear(?:fix)?"
    r"|container|wrapper|left|right|first|last|odd|even|active|selected|relative|none|.{1,2}"
)
_CAPTION = re.compile(r"[^\W\d][^:：()\d]*")
# Of an element's siblings, and of the kinds of element inside it, this many may give clues.
_LOOKED_AT = 12


class Clue(NamedTuple):
    test: Test
    is_learnt: bool = False
    """Whether the extractor's own rule goes by it."""


def clues_to(node: Node, step: Step | None) -> Iterator[Clue]:
    used = {c.cue: c.value for c in step.conditions if not c.negated} if step else {}
    for mark, test in marks(node):
        is_learnt = step is not None and mark in (step.mark, used.get("mark"))
        yield Clue(test.dearer(STEP * (not is_learnt)), is_learnt)
    for cue, text, test in _captions(node):
        value = used.get(cue, "")
        if value in cues(node, cue) and (cue != "under" or _is_spelling(text, value)):
            yield Clue(test, is_learnt=True)
        elif any(each.endswith(":") and _is_spelling(text, each) for each in cues(node, cue)):
            yield Clue(test.dearer(WEAK))
    is_placed = step is not None and (step.is_positional or "column" in used)
    for told, test in (*_attributes(node), *_build(node), *_positions(node)):
        is_used = told in used.items() or (test.is_position and is_placed)
        yield Clue(test.dearer(-WEAK * is_used))


def marks(node: Node) -> Iterator[tuple[str, Test]]:
    """Each of the element's marks, with the test for it. Hashes and serial numbers are left out."""
    for mark in node.marks:
        name, kept = ({".": "class=", "#": "id="}.get(mark[0], mark[0]) + mark[1:]).split("=", 1)
        spelt, cost = node.attribute(name), NAME
        if name == "class":
            spelt = next(each for each in spelt.split() if stem(each) == kept)
            cost = CLASS + WEAK * bool(_STYLE_CLASS.fullmatch(kept))
        if kept not in (spelt, spelt.strip("-_") * (name == "id")):
            yield mark, _like(name, spelt, kept, cost)
        elif name == "class":
            raw = node.element.attr("class") or "" if node.element is not None else ""
            classes = "@class" if raw.isprintable() else "normalize-space(@class)"
            xpath = f"contains(concat(' ', {classes}, ' '), {xpath_string(f' {spelt} ')})"
            yield mark, Test(f".{escape(spelt)}", xpath, cost)
        else:
            test = attribute_test(name, "=", spelt)
            yield mark, test._replace(css=f"#{escape(spelt)}") if name == "id" else test


def _like(attribute: str, spelt: str, kept: str, cost: float) -> Test:
    """For `Price_now__3xK9a`, any class with `Price_now_`."""
    pieces = (kept[:size] for size in range(len(kept), 0, -1))
    piece = next((each for each in pieces if each in spelt), spelt)
    start = spelt.index(piece)
    piece += spelt[start + len(piece) :][:1] if spelt[start + len(piece) :][:1] in "-_" else ""
    operator = "^=" if attribute != "class" and not start else "*="
    return attribute_test(attribute, operator, piece, cost + WEAK / 2)


def spellings(text: str) -> list[str]:
    """Ways to know a caption, the most lenient first: "Authors:" as "Author" and as it is."""
    if not as_caption(text) or (found := _CAPTION.search(text)) is None:
        return []
    words = found[0].strip()
    digits = re.match(r"\d+(?=\s*[:：])", text[found.end() :])  # As in "ISBN-13:".
    words = words + digits[0] if digits else words
    colon = re.match(r"[:：]", text[found.start() + len(words) :])
    singular = words.removesuffix("s") if len(words) > 3 else words
    return list(dict.fromkeys([singular, words + (colon[0] if colon else "")]))


def contains(node: Node, text: str) -> Iterator[Test]:
    """Tests that an element holds a caption, and if it can, that it starts with it or is it.

    "By" must not take "Edited by". The script gives each element its first text as an attribute.
    """
    raw = node.element.text if node.element is not None else text
    first = next((each.text for each in chain([node], node.walk()) if each.tag == TEXT), "")
    for words in spellings(text):
        start = re.sub(r"[ \t\r\n]+", " ", raw.lstrip(" \t\r\n")[: 2 * len(words)])  # As in XPath.
        if first.startswith(words) and start.startswith(words):
            css = f"[text^={css_string(words)}]"
            xpath = f"starts-with(normalize-space(.), {xpath_string(words)})"
        else:
            words = words if words in raw else max(words.split(), key=len)
            css = f":-soup-contains({css_string(words)})"
            xpath = f"contains(., {xpath_string(words)})"
        yield Test(css, xpath, CAPTION)
    if first == raw.strip(" \t\r\n") == text and spellings(text):
        xpath = f"normalize-space(.)={xpath_string(text)}"
        yield Test(f"[text={css_string(text)}]", xpath, CAPTION + STEP)


def _is_spelling(text: str, caption: str) -> bool:
    return as_caption(text).rstrip(":") == caption.rstrip(":")


def _siblings(node: Node) -> tuple[list[Node], list[Node]]:
    """The elements before it and after it, the nearest first."""
    before, after = node.siblings[: node.position][::-1], node.siblings[node.position + 1 :]
    sides = ((each for each in side if each.element is not None) for side in (before, after))
    earlier, later = (list(islice(side, _LOOKED_AT)) for side in sides)
    return earlier, later


def _follows(css: str, xpath: str, cost: float) -> Test:
    return Test("", f"preceding-sibling::*[1][{xpath}]", cost, f"{css} + ")


def _precedes(css: str, xpath: str, cost: float) -> Test:
    return Test(f":has(+ {css})", f"following-sibling::*[1][{xpath}]", cost)


def _captions(node: Node) -> Iterator[tuple[str, str, Test]]:
    """The texts that may name an element: each as a cue, as the page spells it, and as a test."""
    if first := next((each for each in node.walk() if each.tag == TEXT), None):
        yield from (("lead", first.text, test) for test in contains(node, first.text))
    earlier, later = _siblings(node)
    for before in filter(lambda each: is_plain(each.tag), earlier[:1]):
        for css, xpath, cost, _ in contains(before, before.text):
            for cue in ("after", "under") if node.tag in ("td", "dd", "div", "span") else ["after"]:
                yield cue, before.text, _follows(before.tag + css, xpath, cost)
    for after in later[:1]:
        for css, xpath, cost, _ in contains(after, after.text):
            yield "before", after.text, _precedes(css, xpath, cost)
    headings = cues(node, "under")
    for title in earlier if headings else ():
        if is_plain(tag := title.tag) and any(_is_spelling(title.text, each) for each in headings):
            for css, xpath, cost, _ in contains(title, title.text):
                own, xpath = f"{tag}{css} ~ ", f"preceding-sibling::{tag}[1][{xpath}]"
                yield "under", title.text, Test(f":not({own}{tag} ~ *)", xpath, cost + STEP, own)


def _attributes(node: Node) -> Iterator[tuple[tuple[str, str], Test]]:
    for value in cues(node, "attribute"):
        name, operator, rest = re.split(r"([=^]|$)", value, maxsplit=1)
        if not is_plain(name) or name in ("class", "id") or (operator and not rest):
            continue
        # A value that learning did not go by may well be this page's own.
        operator, cost = {"": ("", BUILD), "^": ("*=", BUILD), "=": ("=", POSITION)}[operator]
        yield ("attribute", value), attribute_test(name, operator, rest, cost)


def _kinds(node: Node) -> Iterator[tuple[str, str, str]]:
    """An element by its tag, then by its first marks too: as a cue, in CSS and in XPath."""
    if node.element is not None and is_plain(tag := node.tag) and tag != "tbody":
        yield tag, tag, tag
        for mark, test in list(marks(node))[:2]:
            yield tag + mark, tag + test.css, f"{tag}[{test.xpath}]"


def _build(node: Node) -> Iterator[tuple[tuple[str, str], Test]]:
    inside = {each.tag + "".join(each.marks): each for each in islice(node.walk(3), 30)}
    for each in islice(inside.values(), _LOOKED_AT):
        for cue, css, xpath in _kinds(each):
            css, xpath = (f"> {css}", xpath) if each.parent is node else (css, f".//{xpath}")
            # The usual way to leave out a table's header.
            yield ("has", cue), Test(f":has({css})", xpath, CLASS if css == "> td" else BUILD)
    earlier, later = _siblings(node)
    for cue, css, xpath in _kinds(earlier[0]) if earlier else ():
        yield ("previous", cue), _follows(css, f"self::{xpath}", BUILD + 2 * STEP)
    for cue, css, xpath in _kinds(later[0]) if later else ():
        yield ("next", cue), _precedes(css, f"self::{xpath}", POSITION - 2 * STEP)


def _positions(node: Node) -> Iterator[tuple[tuple[str, str], Test]]:
    twins = [each for each in node.siblings if each.tag == node.tag]
    if node not in twins or not is_plain(node.tag):
        return
    number, back = twins.index(node) + 1, len(twins) - twins.index(node)
    if number == 1:
        yield ("previous", "edge"), Test(":first-of-type", "1", POSITION - NAME)
    else:
        yield ("nth", ""), Test(f":nth-of-type({number})", str(number), POSITION - 2 * STEP)
    if back == 1:
        yield ("next", "edge"), Test(":last-of-type", "last()", POSITION - STEP)
    else:
        yield ("nth", ""), Test(f":nth-last-of-type({back})", f"last()-{back - 1}", POSITION)
