"""A tree of steps as a pattern for the `regex` module, over the serialised tree.

The tree is written a node a line, indented by a tab a level. A tag holds the attributes that can
carry values, then those of the node's cues that the template asks about:

    <li :mark=".book" :lead="isbn:">
    →<b>
    →→<#text>ISBN:
    →<#text>978-3

Each step is a look-ahead over its parent's lines, so parts match in any order. The pattern has
neither the matcher's anchors nor its guesses.
"""

import html
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import regex

from studio.engine.features import cues
from studio.engine.page import LINE, MAX_DEPTH, SEPARATORS, TEXT, Node, collapse, holds_value
from studio.engine.rules.routes import Branch, Target
from studio.engine.rules.steps import Condition, Step

_MARKUP = re.compile(rf"^\t*<{LINE}.*|<[^>]*>", re.MULTILINE)


class Vocabulary(NamedTuple):
    asked: Mapping[str, Mapping[str, set[str]]]
    """By tag and by cue, the values that some step tests for."""

    @classmethod
    def of(cls, steps: Iterable[Step]) -> Self:
        asked: dict[str, dict[str, set[str]]] = {}
        for step in steps:
            by_cue = asked.setdefault(step.tag, {})
            for condition in _conditions(step):
                by_cue.setdefault(condition.cue, set()).add(condition.value)
        return cls(asked)


def _conditions(step: Step) -> tuple[Condition, ...]:
    return (Condition("mark", step.mark), *step.conditions) if step.mark else step.conditions


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def serialise(root: Node, vocabulary: Vocabulary) -> str:
    lines: list[str] = []

    def write(parent: Node, depth: int) -> None:
        has_lines = LINE in vocabulary.asked
        for node in [*parent.children, *(parent.named(LINE) if has_lines else ())]:
            is_leaf = node.tag in (TEXT, LINE)
            tag = _tag(node, vocabulary.asked.get(node.tag, {}))
            lines.append("\t" * depth + tag + (_escape(node.text) if is_leaf else "") + "\n")
            if not is_leaf and depth < MAX_DEPTH:
                write(node, depth + 1)

    write(root, 0)
    return "".join(lines)


def _tag(node: Node, asked: Mapping[str, set[str]]) -> str:
    names = node.element.attrs if node.element is not None else ()
    pairs = [(name, node.attribute(name)) for name in names if holds_value(name)]
    pairs += [(f":{cue}", v) for cue in asked for v in cues(node, cue) if v in asked[cue]]
    attributes = "".join(f' {_escape(name)}="{_escape(value)}"' for name, value in pairs)
    return f"<{_escape(node.tag)}{attributes}>"


def read_capture(captured: str) -> str:
    return collapse(html.unescape(_MARKUP.sub(" ", captured)))


def _quote(text: str) -> str:
    return str(regex.escape(_escape(text), literal_spaces=True))


def render(trunk: Branch) -> str:
    return _children(trunk) + r"(?s:.*)"


def _children(branch: Branch) -> str:
    """Look-aheads from the line after a node's own."""
    return "".join(f"(?={_step(below)})" for below in branch.branches.values())


def _step(branch: Branch) -> str:
    step, indent = branch.step, rf"\t{{{branch.depth - 1}}}"
    tests = "".join(
        f'(?{"!" if c.negated else "="}[^>]* :{c.cue}="{_quote(c.value)}")'
        for c in _conditions(step)
    )
    head = rf"{indent}<{_quote(step.tag)}(?=[ >]){tests}"
    line = rf"{indent}.*\n"
    if step.index is None:
        return f"(?:{head}{_node(branch)}|{line})*+"
    gap = f"(?:(?!{head}){line})*+"
    if step.index >= 0:
        return rf"(?:{gap}{line}){{{step.index}}}{gap}{head}{_node(branch)}|"
    later = rf"(?=.*\n(?:{gap}{line}){{{-step.index - 1}}}{gap}(?!{head}))"
    return f"(?:{head}{later}{_node(branch)}|{line})*+"


def _node(branch: Branch) -> str:
    """The rest of a node's line, with look-aheads that capture."""
    below = rf"\t{{{branch.depth}}}"
    in_tag, in_line, in_content = "", "", ""
    for target in branch.targets:
        reading = target.route.reading
        if reading.lens.attribute:
            value = _value(target, '[^"]')
            in_tag += f'(?=[^>]*? {_quote(reading.lens.attribute)}="{value}|)'
        elif branch.step.tag in (TEXT, LINE):
            in_line += f"(?={_value(target)}|)"
        elif reading.cut or reading.trim:
            in_content += rf"(?=(?:{below}.*\n)*?{below}\t*<{TEXT}[^>]*>{_value(target)}|)"
        else:
            in_content += rf"(?=(?P<{target.group.name}>(?:{below}.*\n)*+))"
    return rf"{in_tag}[^>]*>{in_line}.*\n{in_content}{_children(branch)}"


def _value(target: Target, character: str = ".") -> str:
    reading, name = target.route.reading, target.group.name
    padding = f"[{SEPARATORS}]*" if reading.trim else " *"
    separators = "|".join(map(_quote, reading.cut.separators)) if reading.cut else ""

    def capture(body: str) -> str:
        if not (separators or reading.trim):
            return f"(?P<{name}>{body})"
        # Find where the stretch ends, then go through it again from its start.
        end = rf"(?=(?P=rest_{name})(?!{character}))"
        item = f"{padding}(?P<{name}>{character}*?){padding}"
        items = f"(?:{item}(?:{end}|{separators}))+?{end}" if separators else item + end
        after = _quote(reading.cut.after) if reading.cut and not reading.cut.lenient else ""
        return f"(?=(?:{body})(?P<rest_{name}>{after}{character}*)){items}"

    if reading.cut is None:
        return capture(f"{character}*")
    return reading.cut.pattern(capture, _quote, character)
