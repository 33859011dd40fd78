"""Labelling by pointing at values in a stored page."""

from dataclasses import replace

from django.contrib.auth.models import User

from studio.engine import Span, StudioError
from studio.extractors import drafts, evidence, examples, parsed
from studio.extractors.models import Draft
from studio.extractors.teaching import Lesson
from studio.pagesets.models import PageSet


def pick(
    page_set: PageSet,
    user: User,
    page: int,
    field: str,
    right: Span | None = None,
    wrong: Span | None = None,
    revision: int | None = None,
) -> Draft:
    lesson = Lesson(drafts.draft_of(page_set))
    drafts.check(lesson.old, revision)
    stored = examples.page_of(page_set, page)
    name, shown, picks = lesson.spelt(field), parsed.page(stored), []
    for span, is_right in ((wrong, False), (right, True)):
        if span is not None:
            if not span.start < span.end <= len(shown.source):
                raise StudioError("That place is empty, or beyond the end of the page.")
            picks.append(evidence.Pick(shown.sha256, *span, is_right))
            evidence.to_engine(shown, name, picks[-1])  # Raises if no value stands there.
    notes = {name: evidence.added(lesson.notes.get(name, []), evidence.BY_HAND, *picks)}
    # A pick may move the field away from its annotations, so they only say what was looked at.
    checked = [replace(each, cells=None) for each in lesson.annotations([name])]
    lesson.keep(lesson.taught({name: lesson.extractor.labels.get(name, ())}, notes, checked), notes)
    summary = f"Pointed at a {'' if right else 'wrong '}value of {name} in {stored.name}"
    with lesson.step(user, revision, summary) as draft:
        return draft
