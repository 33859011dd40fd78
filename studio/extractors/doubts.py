"""Settling a doubt, which makes a person's answer evidence, and the order to meet doubts in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any, Literal, get_args

from django.contrib.auth.models import User

from studio.engine import (
    Doubt,
    Extraction,
    Extractor,
    LearningError,
    Page,
    Status,
    StudioError,
    Value,
)
from studio.engine.induce import Evidence
from studio.extractors import drafts, evidence, examples
from studio.extractors.desk import Desk
from studio.extractors.evidence import Values
from studio.extractors.models import Draft
from studio.extractors.teaching import Lesson, given, texts_of, undoubted
from studio.pagesets.models import PageSet

Answer = Literal["keep", "alternative", "no_value", "no_record", "no_records"]
ANSWERS: tuple[Answer, ...] = get_args(Answer)
# These follow from a field's settings, which no evidence changes.
_OF_SETTINGS = {
    "type": "Change the type, the clean-up or the value map of {}, or point at the right value.",
    "required": "Make {} optional, or point at its value.",
}
_NO_RECORD = "stray"
_SUMMARIES = {
    "keep": "Kept {field} as it is in {page}",
    "alternative": "Chose another reading of {field} in {page}",
    "no_value": "Said that {field} has no value in {page}",
    "no_record": "Said that a row of {page} is no record",
    "no_records": "Said that {page} has no records",
}
# Nobody settles more doubts than this before they are counted again.
QUEUED = 200

Cells = list[list[Value]]


def settle(
    page_set: PageSet,
    user: User,
    desk: Desk,
    page: int,
    answer: Answer,
    field: str = "",
    record: int | None = None,
    alternative: int = 0,
    revision: int | None = None,
) -> Draft:
    lesson = Lesson(drafts.draft_of(page_set), desk)
    drafts.check(lesson.old, revision)
    stored = examples.page_of(page_set, page)
    shown, field = desk.page(stored), lesson.spelt(field)
    found = drafts.served(lesson.old, desk).extract(shown)
    if found.layout:
        raise StudioError("This page has an older design, which the draft's labels do not read.")
    if answer == "no_records":
        if not found.rows and found.status is not Status.REJECTED:
            raise StudioError("This page gives no records already.")
        said = {name: _said(shown, _cells(found, name), []) for name in lesson.extractor.labels}
    elif answer == "no_record":
        if record is None or not 0 <= record < len(found.rows):
            raise StudioError("This page has no such record.")
        columns = {name: _cells(found, name) for name in lesson.extractor.labels}
        said = {n: _said(shown, c, c[:record] + c[record + 1 :]) for n, c in columns.items()}
    else:
        said = _answered(shown, found, _doubt(found, field, record), answer, alternative)
    if answer == "no_records" and not found.rows:  # The rules are right as they are.
        notes = {name: evidence.added(lesson.notes.get(name, []), said[name]) for name in said}
        lesson.keep(lesson.extractor, notes)
    else:
        _learn(lesson, shown, said, None if answer == "no_record" else (field, record))
    summary = _SUMMARIES[answer].format(field=field, page=stored.name)
    with lesson.step(user, revision, summary) as draft:
        return draft


def _doubt(found: Extraction, field: str, record: int | None) -> Doubt:
    for doubt in found.doubted:
        if (doubt.field, doubt.record) == (field, record):
            return doubt
    raise StudioError(f"There is no such doubt about {field!r} on this page. Is it settled?")


def _cells(found: Extraction, field: str) -> Cells:
    return [row.get(field, []) for row in found.rows]


def _answered(
    page: Page, found: Extraction, doubt: Doubt, answer: Answer, alternative: int
) -> dict[str, Values]:
    before, record = _cells(found, doubt.field), doubt.record
    if doubt.kind == "required" or (answer == "keep" and doubt.kind in _OF_SETTINGS):
        raise StudioError(_OF_SETTINGS[doubt.kind].format(doubt.field))
    if answer == "keep" and (record is None or doubt.kind == _NO_RECORD):
        # A doubt about a list's place, or about a whole row, is one for several fields.
        kinds = (doubt.kind, "missing")
        alike = (d.field for d in found.doubted if d.record == record and d.kind in kinds)
        return {name: _said(page, _cells(found, name), _cells(found, name)) for name in alike}
    if answer == "alternative" and alternative >= len(doubt.alternatives):
        raise StudioError("The doubt has no such alternative.")
    chosen = doubt.alternatives[alternative] if answer == "alternative" else []
    if record is None:
        after = [[value] for value in chosen] if len(before) > 1 else [chosen]
        after = after or [[] for _ in before]
    else:
        chosen = before[record] if answer == "keep" else chosen
        after = [*before[:record], chosen, *before[record + 1 :]]
    return {doubt.field: _said(page, before, after, chosen)}


def _said(page: Page, before: Cells, after: Cells, chosen: Sequence[Value] = ()) -> Values:
    kept = {value.span for cell in after for value in cell}
    return Values(
        page.sha256,
        tuple(tuple(value.raw or value.text for value in cell) for cell in after),
        tuple(value.span for value in chosen),
        tuple(v.span for cell in before for v in cell if v.span not in kept),
    )


def _learn(
    lesson: Lesson, page: Page, said: Mapping[str, Values], doubt: tuple[str, int | None] | None
) -> None:
    """Keep the first teaching that gives the answer, ends the doubt, and changes no sure value."""
    earlier = {name: lesson.notes.get(name, []) for name in said}
    looked_at = evidence.read(lesson.old.page_set, earlier, lesson.desk)
    annotated = lesson.annotations(said)
    checked = {(each.page, each.field) for each in looked_at}
    others = dict.fromkeys([*(each.page for each in looked_at), *lesson.pages])
    others.pop(page, None)
    sure = [
        replace(each, right=(), is_checked=(each.page, each.field) in checked)
        for each in undoubted(lesson.extractor, said, others)
    ]
    wanted = [(page, name, texts_of(values.cells)) for name, values in said.items()]
    wanted += [(each.page, each.field, texts_of([each.texts])) for each in (*sure, *annotated)]
    for extractor, notes in _attempts(lesson, said, sure, annotated):
        left = (d for d in extractor.extract(page).doubted if d.kind not in _OF_SETTINGS)
        if (
            all(map(extractor.labels.get, said))
            and all((each.field, each.record) != doubt for each in left)
            and all(texts_of(given(extractor, on, name)) == texts for on, name, texts in wanted)
        ):
            return lesson.keep(extractor, notes)
    raise LearningError(
        "No rule gives that here and keeps the values of the other pages, so the doubt stays. "
        "Point at the right value, or switch a witness off."
    )


def _attempts(
    lesson: Lesson, said: Mapping[str, Values], sure: list[Evidence], annotated: list[Evidence]
) -> Iterator[tuple[Extractor, evidence.Notes]]:
    """First the fields' rules are corrected. Failing that, new ones are sought by texts alone."""
    before = lesson.extractor
    notes = {name: evidence.added(lesson.notes.get(name, []), said[name]) for name in said}
    with suppress(LearningError):
        yield lesson.taught({name: before.labels[name] for name in said}, notes, annotated), notes
    loose: evidence.Notes = {
        name: [note for note in some if not isinstance(note, evidence.Pick | Values)]
        + [note.unplaced() for note in some if isinstance(note, Values)]
        for name, some in notes.items()
    }
    with suppress(LearningError):
        yield lesson.taught({}, loose, [*sure, *annotated]), loose


class Queue:
    """A set's doubts, the most instructive first.

    Settling one tends to settle its kind on all pages. So the kind that most pages share leads,
    and each kind has one page before any has a second.
    """

    def __init__(self) -> None:
        self.count = 0
        self._pages: dict[tuple[str, str], list[dict[str, Any]]] = {}

    def add(self, page: int, found: Extraction) -> None:
        self.count += len(found.doubted)
        first = {kind_of(doubt): doubt for doubt in reversed(found.doubted)}
        for kind, doubt in reversed(first.items()):
            stop = {"page": page, "field": doubt.field, "record": doubt.record}
            self._pages.setdefault(kind, []).append(stop)

    def stops(self) -> list[dict[str, Any]]:
        kinds = sorted(self._pages.values(), key=len, reverse=True)
        rounds = zip_longest(*(some[:QUEUED] for some in kinds))
        return [stop for each in rounds for stop in each if stop][:QUEUED]


def kind_of(doubt: Doubt) -> tuple[str, str]:
    """What doubts share if one answer is likely to settle them all."""
    return doubt.kind, "" if doubt.record is None else doubt.field
