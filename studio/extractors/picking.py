"""Labelling by pointing at values in a stored page."""

from typing import Any

from django.contrib.auth.models import User

from studio.engine import Extractor, Page, Span, StudioError
from studio.engine.evidence import from_groups, from_picks
from studio.engine.induce import OPEN_PAGES, Evidence, teach
from studio.extractors import drafts, examples, groups, history, parsed
from studio.extractors.models import Draft
from studio.pagesets.models import PageSet

# Each may be on another page, which the next pick has to read again.
PICKS_KEPT = 20


def pick(
    page_set: PageSet,
    user: User,
    page: int,
    field: str,
    right: Span | None = None,
    wrong: Span | None = None,
    revision: int | None = None,
) -> Draft:
    old = drafts.draft_of(page_set)
    stored_page = page_set.pages.filter(pk=page).first()
    if stored_page is None:
        raise StudioError("This page set has no such page.")
    before = drafts.to_engine(old)
    known = (f for f in page_set.project.fields.all() if f.name.casefold() == field.casefold())
    name, key = next(((each.name, each.key) for each in known), (field, ""))
    picks, shown = list(old.picks.get(key, [])), parsed.page(stored_page)
    hashes = examples.spread(sorted(before.template.learnt_from), OPEN_PAGES)
    others = list(_pages(page_set, hashes).values())
    for span, is_right in ((wrong, False), (right, True)):
        if span is not None:
            if not span.start < span.end <= len(shown.source):
                raise StudioError("That place is empty, or beyond the end of the page.")
            picks.append({"sha256": shown.sha256, **span._asdict(), "right": is_right})
    named = from_groups(shown, name, before.labels.get(name, ()))
    after = teach(before, [named, *_evidence(page_set, name, picks)], others)

    template = None
    if after.template is not before.template:
        surveyed = list(dict.fromkeys([shown, *others]))
        template = groups.extended(old, after.template, surveyed)
    summary = f"Pointed at a {'' if right else 'wrong '}value of {name} in {stored_page.name}"
    with history.step(page_set, user, revision or old.revision, summary) as draft:
        if template:
            template.save()
            draft.template = template
        _record(draft, after, name, picks)
    return draft


def _record(draft: Draft, extractor: Extractor, name: str, picks: list[dict[str, Any]]) -> None:
    draft.labels = drafts.labels_by_key(draft.page_set, extractor.labels)
    draft.row = extractor.row or ""
    draft.labelled_from = sorted({*draft.labelled_from, picks[-1]["sha256"]})
    if field := draft.page_set.project.fields.filter(name=name).first():
        draft.picks[field.key] = picks[-PICKS_KEPT:]


def _pages(page_set: PageSet, hashes: list[str]) -> dict[str, Page]:
    one_each = {page.blob_id: page for page in page_set.pages.filter(blob__in=hashes)}
    return {sha256: parsed.page(one_each[sha256]) for sha256 in hashes if sha256 in one_each}


def stored(draft: Draft) -> list[Evidence]:
    """All of a draft's picks."""
    fields = draft.page_set.project.fields.all()
    return [
        e for f in fields for e in _evidence(draft.page_set, f.name, draft.picks.get(f.key, []))
    ]


def _evidence(page_set: PageSet, field: str, picks: list[dict[str, Any]]) -> list[Evidence]:
    """Of those whose pages are still in the set."""
    pages = _pages(page_set, [each["sha256"] for each in picks])
    return [
        from_picks(page, field, spans * each["right"], spans * (not each["right"]))
        for each in picks
        if (page := pages.get(each["sha256"]))
        for spans in [[Span(each["start"], each["end"])]]
    ]
