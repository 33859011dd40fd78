"""Labelling by pointing at values in a stored page."""

from dataclasses import replace

from django.contrib.auth.models import User

from studio.engine import Extraction, Span, StudioError
from studio.extractors import drafts, evidence, examples
from studio.extractors.desk import Desk
from studio.extractors.models import Draft
from studio.extractors.teaching import Lesson
from studio.pagesets.models import PageSet


def pick(
    page_set: PageSet,
    user: User,
    desk: Desk,
    page: int,
    field: str,
    right: Span | None = None,
    wrong: Span | None = None,
    revision: int | None = None,
) -> Draft:
    lesson = Lesson(drafts.draft_of(page_set), desk)
    drafts.check(lesson.old, revision)
    stored = examples.page_of(page_set, page)
    name, shown, picks = lesson.spelt(field), desk.page(stored), []
    for span, is_right in ((wrong, False), (right, True)):
        if span is not None:
            if not span.start < span.end <= len(shown.source):
                raise StudioError("That place is empty, or beyond the end of the page.")
            picks.append(evidence.Pick(shown.sha256, *span, is_right))
            evidence.to_engine(shown, name, picks[-1])  # Raises if no value stands there.
    notes = {name: evidence.added(lesson.notes.get(name, []), evidence.BY_HAND, *picks)}
    # A pick may move the field away from its annotations, so they only say what was looked at.
    checked = [replace(each, cells=None) for each in lesson.annotations([name])]
    groups = lesson.extractor.labels.get(name, ())
    is_proposed = any(isinstance(note, evidence.Proposal) for note in lesson.notes.get(name, ()))
    if is_proposed and right and _contradicts(lesson.extractor.extract(shown), name, right):
        groups = ()
    lesson.keep(lesson.taught({name: groups}, notes, checked), notes)
    summary = f"Pointed at a {'' if right else 'wrong '}value of {name} in {stored.name}"
    with lesson.step(user, revision, summary) as draft:
        return draft


def _contradicts(found: Extraction, field: str, right: Span) -> bool:
    """Whether every record has the field already, at other places. The pick then replaces them."""
    cells = [[value.span for value in row.get(field, ())] for row in found.rows]
    return bool(cells) and all(len(cell) == 1 and cell != [right] for cell in cells)
