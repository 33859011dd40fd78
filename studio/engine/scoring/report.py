"""Extractions scored against annotations.

A field is scored on its distinct values on each page, so a heading that is copied into twenty rows
counts once. A record is right only if all its checked fields are, repeated values included. To say
what went wrong, each true record is paired with the extracted row that is most like it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from studio.engine.fields import typed_forms
from studio.engine.page import Span, comparable
from studio.engine.records import Annotation, Extraction, Status, Value
from studio.engine.scoring.measures import Counts, Roc, roc_curve
from studio.engine.scoring.pairing import Item, Items, overlap, pair, stand_ins, subtract, unequal

Occurrence = tuple[int | None, int | None, Value | None]
"""A record's index, its row's, and the value that was extracted there."""


class MismatchKind(StrEnum):
    MISSED = "missed"
    EXTRA = "extra"
    WRONG_BOUNDARY = "wrong_boundary"
    WRONG_FIELD = "wrong_field"
    WRONG_RECORD = "wrong_record"


@dataclass(frozen=True)
class Mismatch:
    kind: MismatchKind
    page: str
    field: str
    record: int | None
    """The index of the annotation's record. None for a row that should not be there."""
    row: int | None
    """The index of the extracted row. None for a record that did not come out."""
    expected: str | None
    extracted: Value | None
    """For a missed value, what came out in its place, if anything did."""
    anchor: Span | None = None
    """Where the expected value stands, if the annotation says."""
    true_field: str | None = None
    """For a wrong field, the one that the extracted value belongs to."""
    occurrences: tuple[Occurrence, ...] = ()
    """Every record and row that has this fault."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind.value,
            "page": self.page,
            "field": self.field,
            "record": self.record,
            "row": self.row,
            "expected": self.expected,
            "extracted": self.extracted.text if self.extracted else None,
            "true_field": self.true_field,
        }


@dataclass(frozen=True)
class PageScore:
    page: str
    status: Status
    fields: dict[str, Counts]
    records: Counts


@dataclass
class Report:
    pages: list[PageScore] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    verdicts: list[tuple[float, bool]] = field(default_factory=list)
    """Each extracted value's confidence, and whether it was right."""

    @property
    def fields(self) -> dict[str, Counts]:
        totals: dict[str, Counts] = {}
        for page in self.pages:
            for name, counts in page.fields.items():
                totals[name] = totals.get(name, Counts()) + counts
        return totals

    @property
    def values(self) -> Counts:
        """All fields together."""
        return sum(self.fields.values(), Counts())

    @property
    def records(self) -> Counts:
        return sum((page.records for page in self.pages), Counts())

    @property
    def roc(self) -> Roc | None:
        return roc_curve(self.verdicts)

    def to_dict(self) -> dict[str, Any]:
        roc = self.roc
        return {
            "pages": len(self.pages),
            "values": self.values.to_dict(),
            "records": self.records.to_dict(),
            "fields": {name: counts.to_dict() for name, counts in self.fields.items()},
            "roc": roc.to_dict() if roc else None,
            "mismatches": [mismatch.to_dict() for mismatch in self.mismatches],
        }


def _without_respellings(cell: Items) -> Items:
    """A value keeps its repeats, but "A" and ": A" are one value written twice."""
    seen: Counter[str] = Counter()
    kept: dict[tuple[str, int], Item] = {}
    for item in cell:
        seen[item.text] += 1
        if item.key:
            kept.setdefault((item.key, seen[item.text]), item)
    return list(kept.values())


def annotated_items(annotation: Annotation) -> Iterator[Items]:
    for index, record in enumerate(annotation.records):
        anchors = annotation.anchors[index] if index < len(annotation.anchors) else {}
        items = []
        for name in annotation.fields:
            spans = dict(enumerate(anchors.get(name, [])))
            items += _without_respellings(
                [
                    Item(name, comparable(text), text, anchor=spans.get(position))
                    for position, text in enumerate(record.get(name, []))
                ]
            )
        yield items


def _extracted_item(name: str, value: Value, wanted: set[str]) -> Item:
    """An annotation may give a typed value as a table shows it, in place of its text."""
    key = comparable(value.text)
    for form in () if key in wanted or value.typed is None else typed_forms(value):
        if comparable(form) in wanted:
            return Item(name, comparable(form), form, value)
    return Item(name, key, value.text, value)


def keys_by_field(records: Sequence[Items], names: Iterable[str]) -> dict[str, set[str]]:
    keys: dict[str, set[str]] = {name: set() for name in names}
    for record in records:
        for item in record:
            keys[item.field].add(item.key)
    return keys


class _Comparison:
    """One page's annotation beside its extraction."""

    def __init__(self, annotation: Annotation, extraction: Extraction) -> None:
        self.page, self.status, names = annotation.page, extraction.status, annotation.fields
        self.expected = list(annotated_items(annotation))
        self.wanted = keys_by_field(self.expected, names)
        self.extracted = [
            [
                item
                for name, wanted in self.wanted.items()
                for item in _without_respellings(
                    [_extracted_item(name, value, wanted) for value in row.get(name, [])]
                )
            ]
            for row in extraction.whole_rows
        ]
        self.found = keys_by_field(self.extracted, names)
        self.wrong_records, self.wrong_rows = unequal(self.expected, self.extracted)

    def score(self) -> PageScore:
        fields = {
            name: Counts(len(wanted & self.found[name]), len(self.found[name]), len(wanted))
            for name, wanted in self.wanted.items()
        }
        rows, records = sum(map(bool, self.extracted)), sum(map(bool, self.expected))
        return PageScore(
            self.page, self.status, fields, Counts(rows - len(self.wrong_rows), rows, records)
        )

    def verdicts(self) -> Iterable[tuple[float, bool]]:
        return {
            (item.field, item.key): (item.value.confidence, item.key in self.wanted[item.field])
            for row in self.extracted
            for item in row
            if item.value
        }.values()

    def mismatches(self) -> Iterator[Mismatch]:
        """Each fault once, though a value outside the repetition puts it into every row."""
        faults: dict[object, tuple[Mismatch, list[Occurrence]]] = {}
        for record, row in pair(self.wrong_records, self.wrong_rows):
            expected = [] if record is None else self.expected[record]
            extracted = [] if row is None else self.extracted[row]
            missing, surplus = subtract(expected, extracted), subtract(extracted, expected)
            for want, got in stand_ins(missing, surplus):
                mismatch = self._classify(want, got, record, row)
                fault = (mismatch.kind, mismatch.field, want and want.key, got and got.key)
                _, occurrences = faults.setdefault(fault, (mismatch, []))
                occurrences.append((record, row, mismatch.extracted))
        for first, occurrences in faults.values():
            yield replace(first, occurrences=tuple(occurrences))

    def _classify(
        self, want: Item | None, got: Item | None, record: int | None, row: int | None
    ) -> Mismatch:
        name = next(item.field for item in (want, got) if item)
        is_foreign = got is not None and got.key not in self.wanted[name]
        owners = (other for other, keys in self.wanted.items() if got and got.key in keys)
        true_field = next(owners, None) if is_foreign else None
        if true_field:
            kind = MismatchKind.WRONG_FIELD
        elif want and got and is_foreign and overlap(want, got):
            kind = MismatchKind.WRONG_BOUNDARY
        elif want and want.key not in self.found[name]:
            kind = MismatchKind.MISSED
        elif is_foreign:
            kind = MismatchKind.EXTRA
        else:
            kind = MismatchKind.WRONG_RECORD
        expected, anchor = (want.text, want.anchor) if want else (None, None)
        extracted = got.value if got else None
        return Mismatch(kind, self.page, name, record, row, expected, extracted, anchor, true_field)


def score(pairs: Iterable[tuple[Annotation, Extraction]]) -> Report:
    report = Report()
    for annotation, extraction in pairs:
        comparison = _Comparison(annotation, extraction)
        report.pages.append(comparison.score())
        report.mismatches += comparison.mismatches()
        report.verdicts += comparison.verdicts()
    return report
