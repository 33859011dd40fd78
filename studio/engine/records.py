"""What comes out of a page, and what a person says should come out of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NotRequired, TypedDict

from msgspec import Struct

from studio.engine.page import Place, Span

Record = dict[str, list[str]]
"""A row: each field's values. An absent field is left out."""


class Status(StrEnum):
    MATCHED = "matched"
    PARTIAL = "partial"
    REJECTED = "rejected"


class Value(Struct):
    text: str
    group: str
    certainty: float
    """How sure the way to it was."""
    place: Place
    rate: Callable[[str], float] | None = None
    """How like its group's values a text is. Few callers ask."""
    raw: str = ""
    """The text before the field's clean-up pattern, where that changed it."""
    typed: object = None
    """The value under its field's type, ready for JSON. None for text, or if it failed."""
    problem: str = ""
    """Why the value fails its field's type or clean-up pattern."""

    @property
    def confidence(self) -> float:
        return self.certainty * (self.rate(self.text) if self.rate else 1)

    @property
    def span(self) -> Span:
        return self.place.span()


Row = dict[str, list[Value]]


class PlainDoubt(TypedDict):
    """A doubt as a JSONL line has it."""

    field: str
    reason: str
    record: NotRequired[int]
    alternatives: NotRequired[list[list[str]]]


@dataclass(frozen=True, slots=True)
class Doubt:
    """A field whose value on a page may be wrong or missing."""

    field: str
    reason: str
    record: int | None = None
    """The index of the record. None if the doubt is about the field on the whole page."""
    alternatives: tuple[list[Value], ...] = ()
    """What else the page offers for the cell, the likeliest first."""
    kind: str = ""
    """One word for the sort of doubt, such as "differs". Doubts of a kind tend to share a cause."""

    def to_dict(self) -> PlainDoubt:
        plain: PlainDoubt = {"field": self.field, "reason": self.reason}
        if self.record is not None:
            plain["record"] = self.record
        if self.alternatives:
            plain["alternatives"] = [[value.text for value in cell] for cell in self.alternatives]
        return plain


@dataclass(slots=True)
class Extraction:
    """An extractor's result on one page."""

    rows: list[Row]
    status: Status = Status.MATCHED
    reason: str | None = None
    typed_fields: tuple[str, ...] = ()
    only_guessed: bool = False
    """Whether it is partial for no other reason than that some values had to be guessed."""
    layout: int = 0
    """Which gave it: 0 for the extractor's own, then those of its `layouts`."""
    doubted: list[Doubt] = field(default_factory=list)
    constants: Row = field(default_factory=dict)
    """What every record has beside its row, which holds only what was read from the page."""

    @property
    def is_sound(self) -> bool:
        """Whether nothing speaks against the page. An unsure or unplaced field is on every page."""
        is_own = any(doubt.kind not in ("unplaced", "unsure") for doubt in self.doubted)
        return self.status is not Status.REJECTED and not is_own

    @property
    def whole_rows(self) -> list[Row]:
        return [row | self.constants for row in self.rows] if self.constants else self.rows

    @property
    def doubts(self) -> list[PlainDoubt]:
        return [doubt.to_dict() for doubt in self.doubted]

    @property
    def records(self) -> list[Record]:
        return [
            {name: [value.text for value in values] for name, values in row.items()}
            for row in self.whole_rows
        ]

    @property
    def typed(self) -> list[dict[str, list[object]]]:
        """Each record's typed fields, value for value; None stands for one that failed."""
        return [
            {
                name: [value.typed for value in row[name]]
                for name in self.typed_fields
                if name in row
            }
            for row in self.whole_rows
        ]


@dataclass(frozen=True)
class Annotation:
    """The true records of one page."""

    page: str
    records: list[Record]
    fields: tuple[str, ...]
    """The fields that were checked on this page. Others are not scored here."""
    sha256: str | None = None
    anchors: list[Mapping[str, list[Span | None]]] = field(default_factory=list)
    """Empty, or shaped like `records`: where each value stands."""
