"""Simplification (§2.2): once groups have labels, the first and last records join the others.

Trinity enters a list in the middle of a record, so it learns `U (V S U)* V`, where `U V` is a
record and `S` separates two. With groups compared by their labels, that is `(U V S?)+`:

    {title}<b>({author}</b><hr/>{title}<b>)*{author}</b>  ->  ({title}<b>{author}</b>(<hr/>)?)+

The paper gets there through a minimal automaton. Rewriting the tree gives the same repetition and
keeps the rest of the expression as the user knows it. Then what leads to no label becomes a skip.
"""

from collections.abc import Hashable, Sequence
from itertools import groupby

from studio.engine.rules import Capture, FieldsOf, Literal, Part, Repeat, Skip, groups_in

# Tokens kept on each side of a labelled part, to place it in the page.
CONTEXT = 8


def simplify(parts: Sequence[Part], fields_of: FieldsOf) -> list[Part]:
    return _fold(_merge(parts, fields_of), fields_of)


def _key(part: Part, fields_of: FieldsOf) -> Hashable:
    match part:
        case Capture(group):
            return fields_of.get(group, ())
        case Repeat(body, operator):
            return operator, tuple(_key(each, fields_of) for each in body)
    return part


def _is_labelled(parts: Sequence[Part], fields_of: FieldsOf) -> bool:
    return any(group in fields_of for group in groups_in(parts))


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


def _fold(parts: Sequence[Part], fields_of: FieldsOf, *, inner: bool = False) -> list[Part]:
    stretches = [
        (labelled, list(stretch))
        for labelled, stretch in groupby(parts, lambda part: _is_labelled([part], fields_of))
    ]
    folded: list[Part] = []
    for number, (labelled, stretch) in enumerate(stretches):
        if labelled:
            folded += [
                Repeat(tuple(_fold(part.body, fields_of, inner=True)), part.operator)
                if isinstance(part, Repeat)
                else part
                for part in stretch
            ]
        elif len(stretch) <= 2 * CONTEXT and not any(groups_in(stretch)):
            folded += stretch
        else:
            after_label = _literals(stretch) if inner or number else []
            is_last = number == len(stretches) - 1
            before_label = _literals(stretch[::-1])[::-1] if inner or not is_last else []
            folded += [*after_label, Skip(), *before_label]
    return folded


def _literals(parts: Sequence[Part]) -> list[Part]:
    """The literals that `parts` start with, up to CONTEXT."""
    first = parts[:CONTEXT]
    size = next((n for n, part in enumerate(first) if not isinstance(part, Literal)), len(first))
    return list(first[:size])
