"""Simplification (§2.2): once groups have labels, the first and last records join the others.

Trinity enters a list in the middle of a record, so it learns `U (V S U)* V`, where `U V` is a
record and `S` separates two. With groups compared by their labels, that is `(U V S?)+`:

    {title}<b>({author}</b><hr/>{title}<b>)*{author}</b>  ->  ({title}<b>{author}</b>(<hr/>)?)+

The paper gets there through a minimal automaton. Rewriting the tree gives the same repetition and
keeps the rest of the expression as the user knows it. Then what leads to no label becomes a skip.
"""

from collections.abc import Container, Hashable, Sequence
from itertools import groupby
from math import inf
from typing import NamedTuple

from studio.engine.rules import Capture, FieldsOf, Literal, Part, Repeat, Skip, groups_in


class Context(NamedTuple):
    """How much is kept on each side of a group, to place it in the page."""

    tokens: int
    characters: float
    """The nearest tag is kept whatever its length."""
    everywhere: bool
    """Whether as much is kept on both sides of a repetition's brackets."""

    def is_kept_beside(self, part: Part | None, is_in_brackets: bool) -> bool:
        return isinstance(part, Capture) or (self.everywhere and (bool(part) or is_in_brackets))

    def taken(self, parts: Sequence[Part]) -> int:
        """How many of the literals that `parts` start with."""
        length = 0
        for number, part in enumerate(parts[: self.tokens]):
            if not isinstance(part, Literal):
                return number
            length += len(part.text)
            if length > self.characters and (number or not part.text.startswith("<")):
                return number
        return min(len(parts), self.tokens)


WIDE, NEAR = Context(8, inf, True), Context(3, 24, False)


def simplify(parts: Sequence[Part], fields_of: FieldsOf) -> list[Part]:
    return fold(_merge(parts, fields_of), fields_of, WIDE)


def _key(part: Part, fields_of: FieldsOf) -> Hashable:
    match part:
        case Capture(group):
            return fields_of.get(group, ())
        case Repeat(body, operator):
            return operator, tuple(_key(each, fields_of) for each in body)
    return part


def _is_labelled(parts: Sequence[Part], labelled: Container[str]) -> bool:
    return any(group in labelled for group in groups_in(parts))


def _overlap(a: Sequence[Part], b: Sequence[Part], fields_of: FieldsOf) -> int:
    size = 0
    for left, right in zip(a, b, strict=False):
        if _key(left, fields_of) != _key(right, fields_of):
            break
        size += 1
    return size


def _merge(parts: Sequence[Part], fields_of: FieldsOf) -> list[Part]:
    done: list[Part] = []
    rest = [
        Repeat(tuple(_merge(part.body, fields_of)), part.operator)
        if isinstance(part, Repeat)
        else part
        for part in parts
    ]
    index = 0
    while index < len(rest):
        part = rest[index]
        index += 1
        if isinstance(part, Repeat) and part.operator != "?" and _is_labelled([part], fields_of):
            body = part.body
            head = _overlap(done[::-1], body[::-1], fields_of)
            tail = _overlap(rest[index:], body[: len(body) - head], fields_of)
            between = body[tail : len(body) - head]
            if not _is_labelled(between, fields_of):
                record = (*body[len(body) - head :], *body[:tail])
                part = Repeat((*record, Repeat(between, "?")) if between else record, "+")
                del done[len(done) - head :]
                index += tail
        done.append(part)
    return done


def fold(
    parts: Sequence[Part], shown: Container[str], context: Context, *, inner: bool = False
) -> list[Part]:
    """What leads to none of these groups becomes a skip, but for the literals next to them."""
    stretches = [
        (is_shown, list(stretch))
        for is_shown, stretch in groupby(parts, lambda part: _is_labelled([part], shown))
    ]
    folded: list[Part] = []
    for number, (is_shown, stretch) in enumerate(stretches):
        if is_shown:
            folded += [
                Repeat(tuple(fold(part.body, shown, context, inner=True)), part.operator)
                if isinstance(part, Repeat)
                else part
                for part in stretch
            ]
            continue
        previous = stretches[number - 1][1][-1] if number else None
        following = stretches[number + 1][1][0] if number + 1 < len(stretches) else None
        after = context.taken(stretch) if context.is_kept_beside(previous, inner) else 0
        rest = stretch[after:]
        before = context.taken(rest[::-1]) if context.is_kept_beside(following, inner) else 0
        middle = rest[: len(rest) - before]
        is_short = context.everywhere and len(stretch) <= 2 * context.tokens
        if middle and not (is_short and not any(groups_in(stretch))):
            stretch[after : after + len(middle)] = [Skip.of(middle)]
        folded += stretch
    return folded
