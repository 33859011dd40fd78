"""A draft's stored evidence: what people have said of each field, as notes in `Draft.picks`.

A note names its page by hash and its values by span, so it holds for any template. The labels
follow from the notes, the annotations and the groups that were named.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import msgspec

from studio.engine import Extractor, ExtractorError, LearningError, Page, Span
from studio.engine.evidence import from_picks
from studio.engine.induce import Evidence
from studio.extractors import examples
from studio.extractors.desk import Desk
from studio.extractors.models import Draft
from studio.pagesets.models import PageSet
from studio.projects.services import field_names

# Each may be on another page, which the next change has to read again.
PICKS_KEPT = 20
SETTLED_KEPT = 20


class Pick(msgspec.Struct, frozen=True):
    """A value that was pointed at."""

    sha256: str
    start: int
    end: int
    right: bool


class Values(msgspec.Struct, frozen=True):
    """All of the field's values on a page, record by record."""

    sha256: str
    cells: tuple[tuple[str, ...], ...]
    taken: tuple[Span, ...] = ()
    refused: tuple[Span, ...] = ()
    is_checked: bool = True
    """True of a settled doubt. Otherwise an earlier label gave them, which today's cannot."""

    def unplaced(self) -> "Values":
        return Values(self.sha256, self.cells, is_checked=self.is_checked)


class Silenced(msgspec.Struct, frozen=True):
    """A witness that was switched off, by its place."""

    off: str


class Origin(msgspec.Struct, frozen=True):
    """Where the label last came from. One that is `annotations` may follow them further."""

    origin: Literal["annotations", "person"]


class Candidate(msgspec.Struct, frozen=True):
    """Another place that the field might have."""

    sha256: str
    span: Span
    text: str


class Proposal(msgspec.Struct, frozen=True):
    """Why the studio gave the field its label, or none. Anything that a person says ends it."""

    reason: str
    others: tuple[tuple[Candidate, ...], ...] = ()
    """The runners-up, each with its place on several pages."""


Note = Pick | Values | Silenced | Origin | Proposal
Notes = dict[str, list[Note]]
"""By field name, oldest first."""

ANNOTATED, BY_HAND = Origin("annotations"), Origin("person")
_TELLING_KEYS: dict[str, type[Note]] = {
    "cells": Values,
    "off": Silenced,
    "origin": Origin,
    "reason": Proposal,
}


def _note(stored: Mapping[str, Any]) -> Note:
    kind = next((kind for key, kind in _TELLING_KEYS.items() if key in stored), Pick)
    return msgspec.convert(stored, kind)


def notes_of(draft: Draft) -> Notes:
    names = field_names(draft.page_set.project)
    return {names[key]: list(map(_note, some)) for key, some in draft.picks.items() if key in names}


def said_empty(draft: Draft) -> frozenset[str]:
    """The hashes of the pages that a person has said have no records."""
    notes = (note for some in notes_of(draft).values() for note in some)
    return frozenset(
        n.sha256 for n in notes if isinstance(n, Values) and n.is_checked and not n.cells
    )


def store(draft: Draft, notes: Notes) -> None:
    """In place of these fields' notes. Call it within a step, once the fields exist."""
    for key, name in field_names(draft.page_set.project).items():
        if name in notes:
            draft.picks[key] = msgspec.to_builtins(notes[name])
    hashes = (n.sha256 for some in notes.values() for n in some if isinstance(n, Pick | Values))
    draft.labelled_from = sorted({*draft.labelled_from, *hashes})


def added(notes: Sequence[Note], *new: Note) -> list[Note]:
    """A field's notes after a person's change. It outdates what an earlier label gave."""
    every = [*notes, *new]
    settled = {n.sha256: n for n in every if isinstance(n, Values) and n.is_checked}
    kept = {
        *[note for note in every if isinstance(note, Origin)][-1:],
        *[note for note in every if isinstance(note, Pick)][-PICKS_KEPT:],
        *list(settled.values())[-SETTLED_KEPT:],
        *(note for note in every if isinstance(note, Silenced)),
        *(note for note in every if isinstance(note, Proposal) and not new),
    }
    return [note for note in reversed(dict.fromkeys(reversed(every))) if note in kept]


def read(page_set: PageSet, notes: Notes, desk: Desk | None = None) -> list[Evidence]:
    """Without the notes whose page is gone, or is read in another encoding by now."""
    placed = [
        (name, n) for name, some in notes.items() for n in some if isinstance(n, Pick | Values)
    ]
    pages = examples.on_screen(page_set, [note.sha256 for _, note in placed], desk or Desk())

    def each() -> Iterator[Evidence]:
        for name, note in placed:
            with suppress(LearningError):
                if page := pages.get(note.sha256):
                    yield to_engine(page, name, note)

    return list(each())


def to_engine(page: Page, field: str, note: Pick | Values) -> Evidence:
    if isinstance(note, Pick):
        spans = [Span(note.start, note.end)]
        return from_picks(page, field, spans * note.right, spans * (not note.right))
    found = from_picks(page, field, note.taken, note.refused)
    return replace(found, cells=note.cells, is_checked=note.is_checked)


def switched(extractor: Extractor, notes: Notes) -> Extractor:
    """With the witnesses off that the notes name. A field's last one stays on."""
    for name, some in notes.items():
        for witness in extractor.witnesses(name):
            if Silenced(witness.place) in some and not witness.standing.off:
                with suppress(ExtractorError):
                    extractor = extractor.switched(name, witness.name, off=True)
    return extractor
