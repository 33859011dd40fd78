"""What became of each field, in words that a person can check against the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from studio.engine.evidence import Offer
from studio.engine.features import caption_of
from studio.engine.page import NodePlace
from studio.engine.records import Extraction, Value
from studio.engine.repair.former import ROUTE, VALUES, WITNESS, Former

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
    """If it moved, what it was found by, such as "nearby text" or "a second witness"."""
    doubtful: bool = False
    """The evidence is weak, or a field that every record had is missing from some."""


def placement(
    field: str,
    offers: Sequence[tuple[Former, Offer]],
    *,
    is_labelled: bool,
    before: Sequence[Extraction],
    broken: Sequence[Extraction],
    after: Sequence[Extraction],
) -> Placement:
    """`before` is from the old pages; `broken` and `after` from the new, unrepaired and not."""
    was, now = Side.of(field, before), Side.of(field, after)
    if not (offers and now.filled):
        return Placement(field, Outcome.UNSEEN if is_labelled else Outcome.LOST, was, now)
    has_gaps = now.filled < was.filled == 1
    if _texts(field, broken) == _texts(field, after):
        return Placement(field, Outcome.KEPT, was, now, doubtful=has_gaps)
    _, main = max(offers, key=lambda each: len(each[0].was.places))
    grounds = {name: likeness for likeness, name in main.grounds}
    evidence = tuple(name for name in grounds if grounds[name] >= _CLEAR and name != ROUTE)
    # If a witness or the old route leads to the place, only the values are in question.
    support = grounds[VALUES] if WITNESS in grounds or grounds[ROUTE] == 1 else main.score
    is_weak = support < _CLEAR or now.filled < _CLEAR * was.filled
    return Placement(field, Outcome.MOVED, was, now, evidence, is_weak or has_gaps)


def _texts(field: str, extractions: Iterable[Extraction]) -> list[list[list[str]]]:
    return [[record[field] for record in each.records if field in record] for each in extractions]


def _describe(value: Value) -> str:
    """Such as `ul.facts > li > a @href, after “ISBN”`."""
    place = value.place
    if not isinstance(place, NodePlace):
        return ""
    elements = [node for node in place.node.lineage() if node.element is not None or node.datum]
    path = " > ".join(
        node.tag + next((mark for mark in node.marks if mark[0] in ".#"), "")
        for node in elements[-_LEVELS_SHOWN:]
    )
    attribute, caption = place.lens.attribute, caption_of(place)
    return path + f" @{attribute}" * bool(attribute) + f", after “{caption}”" * bool(caption)
