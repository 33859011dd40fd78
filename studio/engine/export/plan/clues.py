"""Clues: the tests that an element passes, each with its cost.

The extractor's step for the element says which of them mattered in learning. Those cost least, so
`<dt>ISBN:</dt><dd class="v">` is told by its caption if the extractor tells it so.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from studio.engine.export.plan.selectors import (
    Test,
    attribute_test,
    css_name,
    css_string,
    is_plain,
    xpath_string,
)
from studio.engine.features import as_caption, cues
from studio.engine.page import TEXT, Node, stem
from studio.engine.rules import Step

NAME, CLASS, CAPTION, BUILD, POSITION = 1.0, 1.2, 1.5, 3.5, 5.0
"""What a test costs."""
# Added for a class that says how an element looks, and for what learning had no use for.
_STYLING, _UNUSED = 1.3, 1.5
_STYLE_CLASS = re.compile(
    r".*[\d:/\[].*|(?:col|[mp][trblxy]?|[wh]|d|bg|gap|font|flex|grid|items|justify|align|max|min"
    r"|text|border|rounded|leading|pull|float|is|has|js)-.*|row|col|flex|grid|block|clear(?:fix)?"
    r"|container|wrapper|left|right|first|last|odd|even|active|selected|relative|none|.{1,2}"
)
_CAPTION = re.compile(r"[^\W\d][^:：()\d]*")
_START = 1000
_SIBLINGS_PASSED, _LOOKED_INTO, _KINDS_INSIDE = 12, 30, 8


class Clue(NamedTuple):
    test: Test
    is_learnt: bool = False
    """Whether the extractor's own rule goes by it."""


def clues_to(node: Node, step: Step | None) -> Iterator[Clue]:
    used = {c.cue: c.value for c in step.conditions if not c.negated} if step else {}
    for mark, test in marks(node):
        is_learnt = step is not None and mark in (step.mark, used.get("mark"))
        yield Clue(test._replace(cost=test.cost + 0.2 * (not is_learnt)), is_learnt)
    for cue, text, test in _captions(node):
        value = used.get(cue, "")
        if value in cues(node, cue) and (cue != "under" or _is_spelling(text, value)):
            yield Clue(test, is_learnt=True)
        elif any(each.endswith(":") and _is_spelling(text, each) for each in cues(node, cue)):
            yield Clue(test._replace(cost=test.cost + _UNUSED))
    is_placed = step is not None and (step.is_positional or bool({"column"} & used.keys()))
    for told, test in (*_attributes(node), *_build(node), *_positions(node)):
        is_used = told in used.items() or (test.is_position and is_placed)
        yield Clue(test._replace(cost=test.cost - _UNUSED * is_used))


def marks(node: Node) -> Iterator[tuple[str, Test]]:
    """Each of the element's marks, with the test for it. Hashes and serial numbers are left out."""
    for mark in node.marks:
        if mark[0] == ".":
            spelt = next(c for c in node.attribute("class").split() if stem(c) == mark[1:])
            cost = CLASS + _STYLING * bool(_STYLE_CLASS.fullmatch(mark[1:]))
            yield (
                mark,
                _class(node, spelt, cost)
                if spelt == mark[1:]
                else _like("class", spelt, mark[1:], cost),
            )
        elif mark[0] == "#":
            spelt = node.attribute("id")
            exact = Test(f"#{css_name(spelt)}", f"@id={xpath_string(spelt)}", NAME)
            yield (
                mark,
                exact if spelt.strip("-_") == mark[1:] else _like("id", spelt, mark[1:], NAME),
            )
        else:
            name, _, kept = mark.partition("=")
            spelt = node.attribute(name)
            exact = attribute_test(name, "=", spelt, NAME)
            yield mark, exact if spelt == kept else _like(name, spelt, kept, NAME)


def _class(node: Node, name: str, cost: float) -> Test:
    raw = node.element.attr("class") or "" if node.element is not None else ""
    classes = "@class" if raw.isprintable() else "normalize-space(@class)"
    xpath = f"contains(concat(' ', {classes}, ' '), {xpath_string(f' {name} ')})"
    return Test(f".{css_name(name)}", xpath, cost)


def _like(attribute: str, spelt: str, kept: str, cost: float) -> Test:
    """For `Price_now__3xK9a`, any class with `Price_now_`."""
    pieces = (kept[:size] for size in range(len(kept), 0, -1))
    piece = next((each for each in pieces if each in spelt), spelt)
    start = spelt.index(piece)
    piece += spelt[start + len(piece) :][:1] if spelt[start + len(piece) :][:1] in "-_" else ""
    operator = "^=" if attribute != "class" and not start else "*="
    return attribute_test(attribute, operator, piece, cost + 0.6)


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
    start = re.sub(r"[ \t\r\n]+", " ", raw[:_START].strip(" \t\r\n"))  # As XPath has it.
    for number, words in enumerate(spellings(text)):
        if first.startswith(words) and start.startswith(words):
            css = f"[text^={css_string(words)}]"
            xpath = f"starts-with(normalize-space(.), {xpath_string(words)})"
        else:
            words = words if words in raw else max(words.split(), key=len)
            css = f":-soup-contains({css_string(words)})"
            xpath = f"contains(., {xpath_string(words)})"
        yield Test(css, xpath, CAPTION + 0.1 * number)
    if first == start == text and spellings(text):
        xpath = f"normalize-space(.)={xpath_string(text)}"
        yield Test(f"[text={css_string(text)}]", xpath, CAPTION + 0.3)


def _is_spelling(text: str, caption: str) -> bool:
    return as_caption(text).rstrip(":") == caption.rstrip(":")


def _captions(node: Node) -> Iterator[tuple[str, str, Test]]:
    """The texts that may name an element: each as a cue, as the page spells it, and as a test."""
    if first := next((each for each in node.walk() if each.tag == TEXT), None):
        yield from (("lead", first.text, test) for test in contains(node, first.text))
    siblings = [each for each in node.siblings if each.element is not None]
    at = siblings.index(node) if node in siblings else 0
    if at and is_plain((before := siblings[at - 1]).tag):
        for test in contains(before, before.text):
            xpath = f"preceding-sibling::*[1][{test.xpath}]"
            beside = Test("", xpath, test.cost, f"{before.tag}{test.css} + ")
            yield "after", before.text, beside
            if node.tag in ("td", "dd", "div", "span"):
                yield "under", before.text, beside
    for after in siblings[at + 1 : at + 2]:
        for test in contains(after, after.text):
            xpath = f"following-sibling::*[1][{test.xpath}]"
            yield "before", after.text, Test(f":has(+ {test.css})", xpath, test.cost)
    headings = cues(node, "under")
    for title in reversed(siblings[max(at - _SIBLINGS_PASSED, 0) : at] if headings else ()):
        if is_plain(tag := title.tag) and any(_is_spelling(title.text, each) for each in headings):
            for test in contains(title, title.text):
                own = f"{tag}{test.css} ~ "
                xpath = f"preceding-sibling::{tag}[1][{test.xpath}]"
                yield (
                    "under",
                    title.text,
                    Test(f":not({own}{tag} ~ *)", xpath, test.cost + 0.5, own),
                )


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
    inside = {each.tag + "".join(each.marks): each for each in islice(node.walk(3), _LOOKED_INTO)}
    for each in list(inside.values())[:_KINDS_INSIDE]:
        for cue, css, xpath in _kinds(each):
            css, xpath = (f"> {css}", xpath) if each.parent is node else (css, f".//{xpath}")
            # The usual way to leave out a table's header.
            yield ("has", cue), Test(f":has({css})", xpath, CLASS if css == "> td" else BUILD)
    siblings = [each for each in node.siblings if each.element is not None]
    at = siblings.index(node) if node in siblings else 0
    for cue, css, xpath in _kinds(siblings[at - 1]) if at else ():
        yield (
            ("previous", cue),
            Test("", f"preceding-sibling::*[1][self::{xpath}]", BUILD + 0.5, f"{css} + "),
        )
    for after in siblings[at + 1 : at + 2]:
        for cue, css, xpath in _kinds(after):
            following = f"following-sibling::*[1][self::{xpath}]"
            yield ("next", cue), Test(f":has(+ {css})", following, BUILD + 1)


def _positions(node: Node) -> Iterator[tuple[tuple[str, str], Test]]:
    twins = [each for each in node.siblings if each.tag == node.tag]
    if node not in twins or not is_plain(node.tag):
        return
    number, back = twins.index(node) + 1, len(twins) - twins.index(node)
    if number == 1:
        yield ("previous", "edge"), Test(":first-of-type", "1", POSITION - 1)
    else:
        yield ("nth", ""), Test(f":nth-of-type({number})", str(number), POSITION - 0.5)
    if back == 1:
        yield ("next", "edge"), Test(":last-of-type", "last()", POSITION - 0.4)
    else:
        yield ("nth", ""), Test(f":nth-last-of-type({back})", f"last()-{back - 1}", POSITION + 0.5)
