"""An expression laid out for reading: a group a line, and an indent for each level.

( <li.book>
    <h3>{A}</h3> …
    ( <b>{B}</b> )+
</li> )+
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from studio.engine.rules.expression import AnyOrder, Capture, Literal, Part, Repeat, Skip

# What closes a value stays on its line. Whatever opens something starts the next.
_OPENING = re.compile(r"<(?!/|br\b)|«|\"? [\w:-]+=\"|.*: $")


# Brackets within brackets share a line if its literals have no more characters than this.
_ROOM = 36


class Operator(NamedTuple):
    text: str


Sign = Literal | Capture | Skip | Operator


class Line(NamedTuple):
    depth: int
    signs: list[Sign]


def lay_out(parts: Sequence[Part]) -> list[Line]:
    return [Line(depth, _joined(signs)) for depth, signs in _lines(parts, 0)]


def _lines(parts: Sequence[Part], depth: int) -> list[Line]:
    lines = [Line(depth, [])]
    for part in _joined_skips(parts):
        if isinstance(part, Repeat | AnyOrder):
            new = _repeat(part, depth) if isinstance(part, Repeat) else _readings(part, depth)
        else:
            new = [Line(depth, [part])]
        last = lines[-1]
        if _goes_on(last, new, is_first=len(lines) == 1):
            last.signs.extend(new.pop(0).signs)
        lines += new
    return lines if lines[0].signs else lines[1:]


def _goes_on(last: Line, new: list[Line], *, is_first: bool) -> bool:
    """Whether the first of the new lines continues the last."""
    if not new or not last.signs:
        return bool(new)
    first = new[0].signs[0]
    if any(isinstance(sign, Capture | Operator) for sign in last.signs):
        if not isinstance(first, Literal):
            return isinstance(first, Skip)
        if isinstance(last.signs[-1], Skip) and last.signs[-1] != Skip():
            return first.text.startswith("</")
        return not _OPENING.match(first.text)
    # The site's frame, before the first group, has a line of its own.
    return len(new) == 1 and not (is_first and not last.depth and isinstance(last.signs[-1], Skip))


def _repeat(part: Repeat, depth: int) -> list[Line]:
    opening, closing = Operator("("), Operator(f"){part.operator}")
    inner = _lines(part.body, depth + 1)
    signs = [sign for line in inner for sign in line.signs]
    is_nested = any(isinstance(sign, Operator) for sign in signs)
    is_long = sum(len(sign.text) for sign in signs if isinstance(sign, Literal)) > _ROOM
    if len(inner) < 2 and not (is_nested and is_long):
        return [Line(depth, [opening, *signs, closing])]
    head, body, tail = _unwrapped(list(_joined_skips(part.body)))
    if isinstance(body[0], Skip) and body[0] != Skip():
        head, body = [*head, body[0]], body[1:]
    inner = _lines(body, depth + 1) if head else inner
    return [Line(depth, [opening, *head]), *inner, Line(depth, [*tail, closing])]


def _unwrapped(body: Sequence[Part]) -> tuple[list[Sign], Sequence[Part], list[Sign]]:
    """If it is all one element: its opening tag, its content and its closing tag."""
    match body:
        case [Literal(tag) as first, Literal(">") as end, *content, Literal(closing) as last] if (
            closing.startswith("</") and tag.startswith(f"<{closing[2:-1]}")
        ):
            return [first, end], content, [last]
    return [], body, []


def _readings(part: AnyOrder, depth: int) -> list[Line]:
    lines: list[Line] = []
    for branch in part.branches:
        first, *rest = _lines(branch, depth + 1)
        lines += [Line(depth + 1, [Operator("&")] * bool(lines) + first.signs), *rest]
    return lines


def _joined_skips(parts: Sequence[Part]) -> Iterator[Part]:
    kept = (part for part in parts if part != Literal(""))
    for is_skip, run in groupby(kept, lambda part: isinstance(part, Skip)):
        some = list(run)
        yield from [Skip.of(some)] if is_skip else some


def _joined(signs: list[Sign]) -> list[Sign]:
    joined: list[Sign] = []
    for sign in signs:
        if joined and isinstance(sign, Literal) and isinstance(joined[-1], Literal):
            joined[-1] = Literal(joined[-1].text + sign.text)
        else:
            joined.append(sign)
    return joined
