"""Changing an annotation so that its values and their anchors stay in step."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

from studio.engine.page import Span, comparable
from studio.engine.records import Annotation, Extraction, Row
from studio.engine.scoring.report import Mismatch

Entry = dict[str, list[tuple[str, Span | None]]]
"""A record whose values each carry their anchor."""


def entries_of(annotation: Annotation) -> list[Entry]:
    entries = []
    for index, record in enumerate(annotation.records):
        anchors = annotation.anchors[index] if index < len(annotation.anchors) else {}
        entries.append(
            {
                name: list(zip_longest(texts, anchors.get(name, [])[: len(texts)]))
                for name, texts in record.items()
            }
        )
    return entries


def with_entries(annotation: Annotation, entries: Iterable[Entry]) -> Annotation:
    """Blank values, fields that were not checked and records with nothing else are left out."""
    tidied = (
        {
            name: values
            for name in annotation.fields
            if (values := [value for value in entry.get(name, []) if value[0].strip()])
        }
        for entry in entries
    )
    kept = [entry for entry in tidied if entry]
    is_anchored = any(span for entry in kept for cell in entry.values() for _, span in cell)
    return replace(
        annotation,
        records=[{name: [text for text, _ in cell] for name, cell in e.items()} for e in kept],
        anchors=[{name: [span for _, span in cell] for name, cell in e.items()} for e in kept]
        if is_anchored
        else [],
    )


def entry_of(row: Row) -> Entry:
    return {name: [(value.text, value.span) for value in cell] for name, cell in row.items()}


def conceded(annotation: Annotation, extraction: Extraction, mismatch: Mismatch) -> Annotation:
    """The annotation as it would be if the extractor were right about this mismatch."""
    entries = entries_of(annotation)
    added = []
    for record, row, value in mismatch.occurrences:
        if record is None and row is not None:
            added.append(row)
        elif record is not None and row is None:
            entries[record] = {}
        elif record is not None:
            cell = entries[record].setdefault(mismatch.field, [])
            keys = [comparable(text) for text, _ in cell]
            wrong = comparable(mismatch.expected or "")
            at = keys.index(wrong) if wrong and wrong in keys else len(cell)
            cell[at : at + 1] = [(value.text, value.span)] if value else []
    for row in sorted(set(added)):
        entries.insert(row, entry_of(extraction.rows[row]))
    return with_entries(annotation, entries)
