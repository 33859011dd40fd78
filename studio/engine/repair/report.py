"""What became of each field, in words that a person can check against the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from studio.engine.features import Settings
from studio.engine.page import NodePlace
from studio.engine.records import Extraction, Value
from studio.engine.repair.placing import Place

_EXAMPLES, _QUOTED, _LEVELS_SHOWN = 3, 120, 3
# A likeness above this is worth naming as evidence. A score below it is worth a look.
_CLEAR = 0.5


class Outcome(StrEnum):
    KEPT = "kept"
    """The old extractor gives the same values."""
    MOVED = "moved"
    UNSEEN = "unseen"
    """An optional field that the new pages lack. It keeps its old route."""
    LOST = "lost"


@dataclass(frozen=True)
class Side:
    """A field in one design."""

    place: str
    filled: float
    """The share of the records that have it."""
    examples: tuple[str, ...]

    @classmethod
    def of(cls, field: str, extractions: Sequence[Extraction]) -> "Side":
        rows = [row for each in extractions for row in each.rows]
        values = [value for row in rows for value in row.get(field, ())]
        filled = sum(field in row for row in rows) / (len(rows) or 1)
        texts = dict.fromkeys(value.text[:_QUOTED] for value in values)
        place = _describe(values[0]) if values else ""
        return cls(place, round(filled, 3), tuple(islice(texts, _EXAMPLES)))


@dataclass(frozen=True)
class Placement:
    field: str
    outcome: Outcome
    before: Side
    after: Side
    evidence: tuple[str, ...] = ()
    """If it moved, what the places have in common: "nearby text", "structure", "value shapes"."""
    doubtful: bool = False
    """The evidence is weak, or a field that every record had is missing from some."""


def placement(
    field: str,
    places: Sequence[Place],
    *,
    is_labelled: bool,
    before: Sequence[Extraction],
    broken: Sequence[Extraction],
    after: Sequence[Extraction],
) -> Placement:
    """`before` is from the old pages; `broken` and `after` from the new, unrepaired and not."""
    sides = Side.of(field, before), Side.of(field, after)
    if not (places and sides[1].filled):
        return Placement(field, Outcome.UNSEEN if is_labelled else Outcome.LOST, *sides)
    has_gaps = sides[1].filled < sides[0].filled == 1
    if _texts(field, broken) == _texts(field, after):
        return Placement(field, Outcome.KEPT, *sides, doubtful=has_gaps)
    main = max(places, key=lambda place: len(place.old.finds))
    wording, structure, values, _ = main.likeness
    named = {"nearby text": wording or 0, "structure": structure, "value shapes": values}
    evidence = tuple(name for name, likeness in named.items() if likeness >= _CLEAR)
    is_weak = main.likeness.score < _CLEAR or sides[1].filled < _CLEAR * sides[0].filled
    return Placement(field, Outcome.MOVED, *sides, evidence, is_weak or has_gaps)


def _texts(field: str, extractions: Iterable[Extraction]) -> list[list[list[str]]]:
    return [[record[field] for record in each.records if field in record] for each in extractions]


def _describe(value: Value) -> str:
    """Such as `ul.facts > li > a @href, after “ISBN”`."""
    place = value.place
    if not isinstance(place, NodePlace):
        return ""
    elements = [node for node in place.node.lineage() if node.element is not None]
    path = " > ".join(
        node.tag + next((mark for mark in node.marks if mark[0] in ".#"), "")
        for node in elements[-_LEVELS_SHOWN:]
    )
    label = Settings(place.page).of(place, value.raw or value.text).label
    return (
        path
        + f" @{place.lens.attribute}" * bool(place.lens.attribute)
        + f", after “{label}”" * bool(label)
    )
