"""Making versions: from the draft, from an extractor file, or from an earlier version."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import Extractor, LimitError, StudioError
from studio.engine.features import evenly
from studio.engine.limits import MB
from studio.extractors import drafts, editing, history, naming
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.projects.services import ensure_fields, field_names
from studio.runs import scores, versions
from studio.runs.models import Origin, Version

# Enough to know a share to a few points, and few enough for publishing to take a moment.
BASELINE_PAGES = 200
LARGEST_FILE_MB = 50


@dataclass(frozen=True)
class _Candidate:
    """All that is slow is worked out before the transaction, which SQLite runs alone."""

    page_set: PageSet
    follows: Version | None
    extractor: Extractor
    """Under the names that its file will have."""
    seen: Collection[str]
    scores: scores.Summary | None


def publish(
    page_set: PageSet,
    author: User,
    note: str = "",
    extractor: Extractor | None = None,
    *,
    origin: Origin = Origin.DRAFT,
    baseline_pages: Sequence[int] | None = None,
    accept_worse: bool = False,
    keep_layouts: bool = True,
    revision: int | None = None,
) -> Version:
    """Publish `extractor`, whose fields go by today's names, or else the draft."""
    follows, draft = versions.current(page_set), drafts.find_draft(page_set)
    if extractor is None:
        draft = drafts.draft_of(page_set)
        if revision not in (None, draft.revision):
            raise ConflictError("The draft was changed meanwhile. Look at it, then publish.")
        extractor = drafts.served(draft) if keep_layouts else drafts.to_engine(draft)
    _refuse_unlabelled(extractor)
    if follows and not accept_worse:
        scores.refuse_worse(follows, extractor)
    seen = {*extractor.template.learnt_from, *(draft.labelled_from if draft else ())}
    if baseline_pages is None:
        baseline_pages = trusted_pages(page_set, seen)
    summary = scores.headline(page_set, extractor, seen)
    extractor = _with_baseline(extractor, baseline_pages)
    with transaction.atomic():
        if draft and draft.older_id and not keep_layouts:
            with history.step(page_set, author, draft.revision, "Gave up the older designs") as new:
                new.older = None
        return _save(_Candidate(page_set, follows, extractor, seen, summary), author, note, origin)


def import_file(
    page_set: PageSet, author: User, path: Path, note: str = "", *, accept_worse: bool = False
) -> Version:
    """The file keeps its own baseline: nothing says that this set's pages are good ones."""
    if path.stat().st_size > LARGEST_FILE_MB * MB:
        raise LimitError(f"An extractor file may have at most {LARGEST_FILE_MB} MB.")
    extractor = Extractor.load(path)
    _refuse_unlabelled(extractor)
    known = {name.casefold(): name for name in field_names(page_set.project).values()}
    names = {name: known.get(name.casefold(), name) for name in extractor.columns}
    if len({name.casefold() for name in names}) < len(names):
        raise StudioError("Two of the file's fields have names that differ only in letter case.")
    today, follows = naming.renamed(extractor, names), versions.current(page_set)
    if follows and not accept_worse:
        scores.refuse_worse(follows, today)
    seen = set(extractor.template.learnt_from)
    if extractor.baseline is None:
        extractor = _with_baseline(extractor, trusted_pages(page_set, seen))
    summary = scores.headline(page_set, today, seen)
    with transaction.atomic():
        for name in ("locale", "address"):
            if (value := getattr(extractor, name)) and not getattr(page_set, name):
                pages.update_page_set(page_set, author, **{name: value})
        editing.adopt(page_set, today, author, "Took the draft from an extractor file")
        candidate = _Candidate(page_set, follows, extractor, seen, summary)
        return _save(candidate, author, note, Origin.IMPORT)


def roll_back(version: Version, author: User, *, keep_draft: bool = False) -> Version:
    """History only grows: the old extractor, with its baseline, gets the next number."""
    page_set, today = version.page_set, versions.in_todays_names(version)
    follows = versions.current(page_set)
    if version == follows:
        raise ConflictError(f"Version {version.number} is the current one already.")
    if not today.is_labelled:
        raise StudioError(f"Every field of version {version.number} has been deleted since.")
    summary = scores.headline(page_set, today, version.pages_seen)
    old = versions.to_engine(version)
    candidate = _Candidate(page_set, follows, old, version.pages_seen, summary)
    note = f"Rolled back to version {version.number}"
    with transaction.atomic():
        if not keep_draft:
            editing.adopt(page_set, today, author, note, version.pages_seen)
        return _save(candidate, author, note, Origin.ROLLBACK, version.field_names)


def _refuse_unlabelled(extractor: Extractor) -> None:
    if not extractor.is_labelled:
        raise StudioError("No group of this extractor has a field. Label at least one first.")


def trusted_pages(page_set: PageSet, seen: Collection[str]) -> list[int]:
    """The set's pages, less those of drifted runs, or a change would become the norm unnoticed.

    A drifted run's pages count again once the extractor has been made from some of them.
    """
    made_from = page_set.pages.filter(blob__in=seen)
    doubted = page_set.runs.filter(drift__0__isnull=False).exclude(results__page__in=made_from)
    trusted = page_set.pages.exclude(results__run__in=doubted)
    return pages.ids(trusted) or pages.ids(page_set.pages.all())


def _with_baseline(extractor: Extractor, page_ids: Sequence[int]) -> Extractor:
    if not page_ids:
        return replace(extractor, baseline=None)
    sample = pages.load(evenly(list(page_ids), BASELINE_PAGES))
    return extractor.with_baseline(map(Page.to_engine, sample))


@transaction.atomic
def _save(
    candidate: _Candidate,
    author: User,
    note: str,
    origin: Origin,
    names: dict[str, str] | None = None,
) -> Version:
    page_set, extractor = candidate.page_set, candidate.extractor
    PageSet.objects.select_for_update().get(pk=page_set.pk)
    if versions.current(page_set) != candidate.follows:
        raise ConflictError("Another version was published meanwhile. Look at it, then try again.")
    if names is None:
        fields = ensure_fields(page_set.project, extractor.columns)
        names = {field.key: name for name, field in fields.items()}
    number = candidate.follows.number + 1 if candidate.follows else 1
    summary = f"Published version {number}" + (f": {note}" if note else "")
    record(page_set.project, author, "published", summary, page_set)
    return page_set.versions.create(
        number=number,
        author=author,
        note=note,
        origin=origin,
        columns=extractor.columns,
        labelled=versions.filled_columns(extractor),
        field_names=names,
        layout_count=1 + len(extractor.layouts),
        scores=candidate.scores,
        pages_seen=sorted(candidate.seen),
        file=replace(extractor, version=number).dumps(),
    )
