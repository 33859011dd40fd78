"""Labelling by a typed selector. Its matches are evidence: the selector itself is not kept."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from studio.engine import Extractor, LearningError, Page, StudioError
from studio.engine.export import Selected, select
from studio.engine.induce import Evidence, teach
from studio.extractors import drafts, evidence, examples
from studio.extractors.desk import Desk
from studio.extractors.models import Draft
from studio.extractors.teaching import Lesson, given, texts_of
from studio.pagesets.models import Page as StoredPage
from studio.pagesets.models import PageSet

_QUOTED = 80


def matches(stored: StoredPage, desk: Desk, selector: str) -> dict[str, object]:
    found = select(selector, [desk.page(stored)])[0] if selector else Selected([], 0)
    values = [{"text": place.text, "span": place.span()} for place in found.places]
    return {"page": stored.pk, "values": values, "blank_count": found.blank}


def label(
    page_set: PageSet,
    user: User,
    desk: Desk,
    selector: str,
    field: str,
    page: int | None = None,
    revision: int | None = None,
) -> tuple[Draft, list[str], int]:
    """The draft, the pages on which field and selector now differ, and how many were compared."""
    lesson = Lesson(drafts.draft_of(page_set), desk)
    drafts.check(lesson.old, revision)
    name, before = lesson.spelt(field), lesson.extractor
    shown = [desk.page(examples.page_of(page_set, page))] if page else []
    pages = list({each.sha256: each for each in (*lesson.pages, *shown)}.values())
    found = dict(zip(pages, select(selector, pages), strict=True))
    if not (matched := {each: found[each] for each in (*shown, *pages) if found[each].places}):
        raise StudioError(
            f"That selector gives no value on the {len(pages)} pages it was tried on."
        )
    taught = _taught(before, name, matched, lesson.pages)
    # From here on it is as if those groups had been named, and a value in each page pointed at.
    picks = [evidence.Pick(p.sha256, *some.places[0].span(), True) for p, some in matched.items()]
    is_given = {
        p.sha256: some.places[0].text in _texts(taught, p, name) for p, some in matched.items()
    }
    kept = [pick for pick in picks if is_given[pick.sha256]]
    notes = {name: evidence.added([], evidence.BY_HAND, *kept)}
    lesson.keep(replace(taught, row=before.row), {})
    lesson.keep(lesson.taught({name: taught.labels[name]}, notes), notes)
    differing = [
        each.name
        for each in pages
        if texts_of([_texts(lesson.extractor, each, name)])
        != texts_of([[place.text for place in found[each].places]])
    ]
    summary = f"Labelled {name} by the selector {selector[:_QUOTED]}"
    with lesson.step(user, revision, summary) as draft:
        return draft, differing, len(pages)


def _taught(
    extractor: Extractor, name: str, matched: dict[Page, Selected], pages: Sequence[Page]
) -> Extractor:
    said = [
        Evidence(page, name, (tuple(p.text for p in places),), tuple(places), is_checked=False)
        for page, (places, _) in matched.items()
    ]
    taught = teach(extractor, said, pages)
    if not taught.labels.get(name):
        raise LearningError(
            "No rule gives what the selector matches. Try a narrower one, or click a value."
            if extractor.template.learner == "nested"
            else "No group of this template gives what the selector matches. "
            "The nested learner can make one."
        )
    return taught


def _texts(extractor: Extractor, page: Page, name: str) -> list[str]:
    return [text for cell in given(extractor, page, name) for text in cell]
