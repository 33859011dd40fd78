"""The picks that may give the values which a rule of the extractor reads from a page's data."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from studio.engine.export.plan.clues import marks
from studio.engine.export.plan.narrowing import Level, levels
from studio.engine.export.plan.patterns import cutting
from studio.engine.export.plan.picks import Data, Key, Pick
from studio.engine.export.plan.selectors import (
    POSITION,
    STEP,
    Part,
    Selector,
    attribute_test,
    is_plain,
)
from studio.engine.features import as_caption
from studio.engine.page import LINKED, Node
from studio.engine.rules import Route

_VARIABLE = re.compile(r"""([\w$]+)["'\]\s]*[=(,]?\s*(?:JSON\.parse\(\s*)?\Z""")
_ARRAY = ".[]"
# A block of JSON-LD is one thing, a list of things, or a graph of them.
_THINGS = '[@, "@graph"][] | '
# A value that names its object, such as "Weight" in a list of properties, is no longer than this.
_LONGEST_NAME = 40


def picks_in_data(route: Route, node: Node, row: Node | None = None) -> Iterator[Pick]:
    """`node` is one of the values, and `row` the element or the object that is its record."""
    way = [each for each in reversed(levels(node, route.path, row)) if each.node.datum]
    if not way:
        return
    patterns, split = cutting(route.reading, node.text)
    if row and row.datum:
        start = Pick(Selector((), in_row=True), "json", data=Data((), ""))
    else:
        start, row = _block(way[0], row), None
    assert start.data is not None
    steps = way if row else way[1:]
    jmespath = _jmespath(way, row)
    for path, cost in _paths(steps):
        data = start.data._replace(path=path, jmespath=jmespath)
        pick = replace(start, data=data, patterns=patterns, split=split, cost=cost)
        yield replace(pick, distinct=route.reading.distinct)
        yield replace(pick, index=0, cost=cost + POSITION)
        if node.datum is None:  # The value is a line or a paragraph of a longer string.
            yield replace(pick, take="lines", cost=cost + STEP)


def _block(top: Level, row: Node | None) -> Pick:
    datum = top.node.datum
    assert datum is not None
    block, host = datum.block, datum.block.host
    data = Data((), "")
    if top.node.tag == LINKED:
        kinds = [mark for mark in top.node.marks if not top.step or mark == top.step.mark]
        data = data._replace(kind="".join(kinds[:1]).removeprefix("type="), is_linked=True)
        tests = [attribute_test("type", "*=", "ld+json")]
    elif block.attribute:
        tests = [attribute_test(block.attribute)] * is_plain(block.attribute)
    elif block.start:
        name = _VARIABLE.search(block.text[max(block.start - 80, 0) : block.start])
        data, tests = data._replace(variable=name[1] if name else datum.name), []
    else:
        named = [test for _, test in marks(Node(host.tag, host))]
        tests = named[:1] or [attribute_test("type", "*=", "json")]
    parts = () if row and row.element == host else (Part(0, host.tag, tuple(tests)),)
    return Pick(Selector(parts, in_row=bool(row)), "json", block.attribute, data=data)


def _paths(way: Sequence[Level]) -> Iterator[tuple[tuple[Key, ...], float]]:
    """The keys alone, and the keys with one test of an object on the way."""
    keys: list[tuple[Key, ...]] = []
    tests: list[tuple[int, Key, float]] = []
    for number, (node, step) in enumerate(way):
        tag = step.tag if step else node.tag
        keys.append(() if tag == _ARRAY else (tag[1:].replace("[", "[[]").replace("?", "[?]"),))
        value = node.datum.value if node.datum else None
        for key, text in value.items() if isinstance(value, dict) else ():
            is_name = isinstance(text, str) and len(text) <= _LONGEST_NAME
            if is_name and step and step.mark == f"type={text}":
                keys[-1] += ((key, text),)
            elif is_name and as_caption(text) in _captions(way[number:]):
                tests.append((number, (key, text), -STEP))
        twins = [each for each in node.siblings if each.tag == node.tag]
        if len(twins) > 1:
            tests += [(number, twins.index(node) - back, POSITION) for back in (0, len(twins))]
    yield sum(keys, ()), 0
    for number, test, cost in tests:
        yield (*sum(keys[: number + 1], ()), test, *sum(keys[number + 1 :], ())), cost


def _captions(way: Sequence[Level]) -> list[str]:
    return [c.value for _, step in way[:2] if step for c in step.conditions if c.is_caption]


def _jmespath(way: Sequence[Level], row: Node | None) -> str:
    """For parsel's `jmespath`. It spells out what `path` leaves open, such as a list or a name."""
    first, last = (row or way[0].node).datum, way[-1].node.datum
    assert first is not None
    assert last is not None
    named = [node.datum for node, _ in way if node.datum and node.datum.is_named]
    first = named[-1] if named else first  # A reference leads to another thing of the graph.
    own = last.principal
    if (trail := _trail(first.value, own.holder, own.key)) is None:
        return ""
    text = ""
    if first.ids is not None and not row:
        kinds = [_literal(mark.removeprefix("type=")) for mark in first.marks[:1]]
        text = _THINGS + "".join(f"""[?contains(to_array("@type"), {kind})]""" for kind in kinds)
        text += "[]" * (not kinds)
    open_keys = {node.datum.key for node, step in way if node.datum and "*" in (step or node).tag}
    for holder, key in trail:
        is_key = isinstance(holder, dict)
        text += "." * bool(text) + ("*" if key in open_keys else _key(key)) if is_key else "[]"
    return text


def _literal(text: str) -> str:
    return f"'{text}'" if text.isalnum() else "`" + json.dumps(text).replace("`", r"\`") + "`"


def _key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else json.dumps(key, ensure_ascii=False)


def _trail(top: Any, holder: Any, key: object) -> list[tuple[Any, Any]] | None:
    """Each list or object, with its key, from the top down to `holder[key]`."""
    stack: list[tuple[Any, list[tuple[Any, Any]]]] = [(top, [])]
    while stack:
        value, trail = stack.pop()
        if value is holder:
            return [*trail, (holder, key)]
        if isinstance(value, dict | list):
            keys = value if isinstance(value, dict) else range(len(value))
            inner = (each for each in keys if isinstance(value[each], dict | list))
            stack += [(value[each], [*trail, (value, each)]) for each in inner]
    return None
