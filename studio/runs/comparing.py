"""How two extractors differ: in their settings, their expressions and the cells that they give."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from studio.engine import Extraction, Extractor, Field, Record
from studio.engine.extract import WHOLE_PAGE
from studio.engine.fields import typed_text
from studio.pagesets.models import Page

# Aligning takes time in the product of the lengths. Past this, a stretch counts as replaced.
ALIGNMENT_BUDGET = 4_000_000

_TOKEN = re.compile(r"<[^<>]*>|[^<]+|<")

Stretch = tuple[bool, range, range]


def _align(old: Sequence[object], new: Sequence[object]) -> Iterator[Stretch]:
    """Stretches of the two, each marked as equal or not."""
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[~i] != new[~i]), shorter - head)
    left, right = range(head, len(old) - tail), range(head, len(new) - tail)
    yield True, range(head), range(head)
    if len(left) * len(right) > ALIGNMENT_BUDGET:
        yield False, left, right
    else:
        matcher = SequenceMatcher(None, old[head : left.stop], new[head : right.stop])
        for tag, a, b, c, d in matcher.get_opcodes():
            yield tag == "equal", left[a:b], right[c:d]
    yield True, range(left.stop, len(old)), range(right.stop, len(new))


def _tokens(extractor: Extractor) -> list[str]:
    pieces = extractor.expression(simplified=True)
    return [token for piece in pieces for token in _TOKEN.findall(piece.text)]


def expression_changes(old: Extractor, new: Extractor) -> list[dict[str, str]]:
    before, after = _tokens(old), _tokens(new)
    parts = []
    for is_equal, left, right in _align(before, after):
        parts.append(("same" if is_equal else "removed", "".join(before[left.start : left.stop])))
        if not is_equal:
            parts.append(("added", "".join(after[right.start : right.stop])))
    return [{"kind": kind, "text": text} for kind, text in parts if text]


def _field_setting(extractor: Extractor, field: Field) -> str:
    parts = [field.type.value, "required" * field.required]
    parts.append(field.cleanup and f"cleaned up by {field.cleanup}")
    groups = ", ".join(extractor.labels[field.name])
    return f"{', '.join(filter(None, parts))}, from {groups}"


def _settings(extractor: Extractor) -> dict[tuple[bool, str], str]:
    row = extractor.effective_row
    rows = {choice.name: choice.description for choice in extractor.row_choices()}
    return {
        (False, "Learner"): extractor.template.learner,
        (False, "Locale"): extractor.locale or "None",
        (False, "Address"): extractor.address or "None",
        (False, "A row is"): rows.get(row, rows[WHOLE_PAGE]),
        **{
            (True, field.name): _field_setting(extractor, field)
            for field in extractor.fields
            if extractor.labels.get(field.name)
        },
    }


def setting_changes(old: Extractor, new: Extractor) -> list[dict[str, object]]:
    before, after = _settings(old), _settings(new)
    return [
        {"is_field": key[0], "name": key[1], "old": before.get(key), "new": after.get(key)}
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _as_in_a_table(extraction: Extraction) -> list[Record]:
    return [
        {name: list(map(typed_text, values)) for name, values in row.items()}
        for row in extraction.rows
    ]


def changed_cells(old: list[Record], new: list[Record]) -> Iterator[dict[str, object]]:
    """Records are paired by the fields that agree somewhere, so a gained one shifts no other."""

    def cells(records: list[Record]) -> set[tuple[str, ...]]:
        return {(name, *values) for record in records for name, values in record.items()}

    steady = sorted({cell[0] for cell in cells(old) & cells(new)})

    def keys(records: list[Record]) -> list[object]:
        return [tuple(tuple(record.get(name, ())) for name in steady) for record in records]

    for _, left, right in _align(keys(old), keys(new)):
        for i, j in zip_longest(left, right):
            before, after = ({} if i is None else old[i]), ({} if j is None else new[j])
            for name in before | after:
                if before.get(name) != after.get(name):
                    yield {
                        "record": i if j is None else j,
                        "field": name,
                        "old": before.get(name, []),
                        "new": after.get(name, []),
                    }


def page_changes(old: Extractor, new: Extractor, stored: Page) -> dict[str, object]:
    page = stored.to_engine()
    before, after = old.extract(page), new.extract(page)
    return {
        "page": stored.pk,
        "page_name": stored.name,
        "old_status": before.status,
        "new_status": after.status,
        "cells": list(changed_cells(_as_in_a_table(before), _as_in_a_table(after))),
    }
