"""How two extractors differ: in their settings, their expressions and the cells that they give."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from studio.engine import Extraction, Extractor, Field, Record
from studio.engine import Page as EnginePage
from studio.engine.extract import WHOLE_PAGE
from studio.engine.fields import typed_text
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.runs import scores, versions
from studio.runs.progress import Progress, unwatched

# Aligning takes time in the product of the lengths. Past this, a stretch counts as replaced.
ALIGNMENT_BUDGET = 4_000_000
# A sample only has to tell a field's groups apart.
SAMPLE_PAGES, SAMPLE_LENGTH = 5, 40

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


class _Design(NamedTuple):
    """One design of the site, as each side reads it. None on a side that does not."""

    title: str
    old: Extractor | None
    new: Extractor | None


def _layouts(extractor: Extractor) -> list[Extractor]:
    return [
        replace(extractor, **layout._asdict(), layouts=())
        for layout in (extractor.layout, *extractor.layouts)
    ]


def _designs(old: Extractor, new: Extractor) -> list[_Design]:
    """Layouts that were learnt from the same pages are paired, and then the others in order."""
    before, after = _layouts(old), _layouts(new)
    pairs: list[tuple[Extractor | None, Extractor | None]] = []
    for layout in after:
        hashes = layout.template.learnt_from
        same = next((n for n, e in enumerate(before) if e.template.learnt_from == hashes), None)
        pairs.append((None if same is None else before.pop(same), layout))
    pairs = [(each or (before.pop(0) if before else None), layout) for each, layout in pairs]
    pairs += [(layout, None) for layout in before]
    if len(pairs) == 1:
        return [_Design("", *pairs[0])]
    older = (
        ["Older design"] if len(pairs) == 2 else [f"Older design {n}" for n in range(1, len(pairs))]
    )
    return [
        _Design(title, *pair) for title, pair in zip(["Newest design", *older], pairs, strict=True)
    ]


def _tokens(extractor: Extractor | None) -> list[str]:
    pieces = extractor.expression(simplified=True) if extractor else []
    return [token for piece in pieces for token in _TOKEN.findall(piece.text)]


def _expression_changes(design: _Design) -> list[dict[str, str]]:
    before, after = _tokens(design.old), _tokens(design.new)
    parts = []
    for is_equal, left, right in _align(before, after):
        parts.append(("same" if is_equal else "removed", "".join(before[left.start : left.stop])))
        if not is_equal:
            parts.append(("added", "".join(after[right.start : right.stop])))
    return [{"design": design.title, "kind": kind, "text": text} for kind, text in parts if text]


def _samples(extractor: Extractor, shown: Sequence[EnginePage]) -> dict[str, list[str]]:
    """For each field, the first value of each group that feeds it.

    A group's letter means nothing to a reader, and changes when the template is learnt again.
    """
    found: dict[str, dict[str, str]] = {}
    for row in (row for page in shown for row in extractor.extract(page).whole_rows):
        for name, values in row.items():
            for value in values:
                found.setdefault(name, {}).setdefault(value.group, value.text[:SAMPLE_LENGTH])
    return {name: list(dict.fromkeys(texts.values())) for name, texts in found.items()}


def _field_setting(field: Field, samples: Sequence[str]) -> str:
    parts = list(field.described())
    quoted = " and ".join(f"“{text}”" for text in samples)
    parts.append(f"such as {quoted}" if samples else "with no value on these pages")
    return ", ".join(filter(None, parts))


def _settings(
    extractor: Extractor | None, shown: Sequence[EnginePage]
) -> dict[tuple[bool, str], str]:
    if extractor is None:
        return {}
    rows = {choice.name: choice.description for choice in extractor.row_choices()}
    samples, filled = _samples(extractor, shown), versions.filled_columns(extractor)
    return {
        (False, "Learner"): extractor.template.learner,
        (False, "A row is"): rows.get(extractor.effective_row, rows[WHOLE_PAGE]),
        **{
            (True, field.name): _field_setting(field, samples.get(field.name, ()))
            for field in extractor.fields
            if field.name in filled
        },
    }


def _changes(
    design: str, before: Mapping[tuple[bool, str], str], after: Mapping[tuple[bool, str], str]
) -> Iterator[dict[str, object]]:
    for is_field, name in {**before, **after}:
        old, new = before.get((is_field, name)), after.get((is_field, name))
        if old != new:
            yield {"design": design, "is_field": is_field, "name": name, "old": old, "new": new}


def _sample_pages(page_set: PageSet, design: _Design) -> list[EnginePage]:
    """The same for both sides: some that each was learnt from, or else some of the set's."""
    everything = page_set.captures.all()
    ids = [
        pk
        for side in filter(None, (design.old, design.new))
        for pk in pages.ids(everything.filter(blob__in=side.template.learnt_from)[:SAMPLE_PAGES])
        or pages.ids(page_set.pages[:SAMPLE_PAGES])
    ]
    return [page.to_engine() for page in pages.load(dict.fromkeys(ids))]


def comparison(
    page_set: PageSet, old: Extractor, new: Extractor, progress: Progress = unwatched
) -> dict[str, object]:
    def shared(side: Extractor) -> dict[tuple[bool, str], str]:
        return {
            (False, "Locale"): side.locale or "None",
            (False, "Address"): side.address or "None",
        }

    old_scores, new_scores = scores.side_by_side(page_set, old, new, progress)
    expression, settings = [], list(_changes("", shared(old), shared(new)))
    for design in _designs(old, new):
        expression += _expression_changes(design)
        shown = _sample_pages(page_set, design)
        settings += _changes(
            design.title, _settings(design.old, shown), _settings(design.new, shown)
        )
    return {
        "expression": expression,
        "settings": settings,
        "old_scores": old_scores,
        "new_scores": new_scores,
    }


def _as_in_a_table(extraction: Extraction) -> list[Record]:
    return [
        {name: list(map(typed_text, values)) for name, values in row.items()}
        for row in extraction.whole_rows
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
