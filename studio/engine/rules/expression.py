"""A template as a regular-expression tree, and that tree in the paper's notation.

    [Literal("<b>"), Capture("A"), Literal("</b>"), Repeat((Literal("<br/>"), Capture("B")), "*")]

reads `<b>{A}</b>(<br/>{B})*`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

FieldsOf = Mapping[str, tuple[str, ...]]
"""The fields that each labelled group feeds."""


@dataclass(frozen=True, slots=True)
class Literal:
    text: str


@dataclass(frozen=True, slots=True)
class Capture:
    group: str
    constant: str = ""
    """Shown in the group's place while it has no label, if learning saw no other value."""


@dataclass(frozen=True, slots=True)
class Skip:
    """Anything. It stands for the parts that lead to no label, or that are folded."""

    text: str = ""
    """If it is a fold: the literals in it."""
    groups: tuple[str, ...] = ()
    """And the groups."""

    @classmethod
    def of(cls, parts: Sequence["Part"]) -> "Skip":
        """These parts, folded."""
        text = "".join(piece.text for piece in _pieces(parts, {}, False, unfolded=True))
        return cls(text, tuple(groups_in(parts)))


@dataclass(frozen=True, slots=True)
class Repeat:
    body: tuple["Part", ...]
    operator: OneOf["?", "*", "+"]


@dataclass(frozen=True, slots=True)
class AnyOrder:
    branches: tuple[tuple["Part", ...], ...]


Part = Literal | Capture | Skip | Repeat | AnyOrder


class Piece(NamedTuple):
    """A stretch of the notation. Their texts, joined, are the whole of it."""

    kind: OneOf["literal", "group", "operator", "skip"]
    text: str
    group: str | None = None
    fields: tuple[str, ...] = ()


def groups_in(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        match part:
            case Capture(group):
                yield group
            case Skip(groups=groups):
                yield from groups
            case Repeat(body):
                yield from groups_in(body)
            case AnyOrder(branches):
                for branch in branches:
                    yield from groups_in(branch)


def pieces(parts: Sequence[Part], fields_of: FieldsOf, *, by_field: bool) -> list[Piece]:
    """The notation, with each labelled group under its own name or under its fields'."""
    merged: list[Piece] = []
    for piece in _pieces(parts, fields_of, by_field):
        if merged and piece.kind == merged[-1].kind == "literal":
            merged[-1] = Piece("literal", merged[-1].text + piece.text)
        elif not (merged and piece.kind == merged[-1].kind == "skip"):
            merged.append(piece)
    return merged


def _pieces(
    parts: Sequence[Part], fields_of: FieldsOf, by_field: bool, *, unfolded: bool = False
) -> Iterator[Piece]:
    for part in parts:
        match part:
            case Literal(text):
                yield Piece("literal", text)
            case Skip(text):
                yield Piece("skip", text if unfolded else "…")
            case Capture(group, constant) if constant and group not in fields_of:
                yield Piece("literal", constant)
            case Capture(group):
                fields = fields_of.get(group, ())
                name = ",".join(fields) if by_field and fields else group
                yield Piece("group", f"{{{name}}}", group, fields)
            case Repeat(body, operator):
                yield Piece("operator", "(")
                yield from _pieces(body, fields_of, by_field)
                yield Piece("operator", f"){operator}")
            case AnyOrder(branches):
                for index, branch in enumerate(branches):
                    yield Piece("operator", " & " if index else "(")
                    yield from _pieces(branch, fields_of, by_field)
                yield Piece("operator", ")")
