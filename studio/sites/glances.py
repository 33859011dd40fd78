"""What the grid says of a page set that takes reading its pages or loading its extractors.

Each answer is stored with a stamp of the plain columns that it follows from. So a grid of hundreds
of sites is a few queries, and only a site that has changed is read again.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from django.db import IntegrityError
from django.db.models import Count, Max, Q, Sum

from studio.engine.limits import MB
from studio.extractors import drafts, proposing
from studio.extractors.models import Draft
from studio.pagesets.models import Page, PageSet
from studio.projects.models import Project, SiteField
from studio.projects.services import field_names
from studio.runs import health, versions
from studio.sites import cells
from studio.sites.models import Glance

# What one request works out, in about a second. The next request goes on from there.
BYTES_AT_ONCE = 6 * MB
SITES_AT_ONCE = 10
# Enough to have a finished one behind those that are under way.
RUNS_READ = 4

CELLS, KIND, STANDING = "cells", "kind", "standing"
_SUBJECTS: dict[str, Callable[[PageSet], Any]] = {
    CELLS: cells.of,
    KIND: cells.kind_of,
    STANDING: lambda page_set: versions.draft_standing(page_set)["state"],
}
# Telling the kind takes seconds, so it is asked of one site at a time.
_IN_THE_GRID = (CELLS, STANDING)


@dataclass
class Site:
    page_set: PageSet
    """One of `health.page_sets`."""
    draft: Draft | None
    proposed: dict[str, str]
    """The reasons for its proposals, by field name."""
    page_count: int
    size: int
    stamps: dict[str, str]
    """By subject, of those that it has."""
    known: dict[str, Any] = field(default_factory=dict)
    """By subject, the last answer. It may be stale."""
    stale: set[str] = field(default_factory=set)

    @property
    def is_stale(self) -> bool:
        return not self.stale.isdisjoint(_IN_THE_GRID)

    @property
    def revision(self) -> int | None:
        return self.draft.revision if self.draft else None


def sites(project: Project, only: Collection[int] | None = None) -> list[Site]:
    page_sets = health.page_sets(project, runs_shown=RUNS_READ)
    page_sets = page_sets if only is None else page_sets.filter(pk__in=only)
    theirs = Q(page_set__project=project) if only is None else Q(page_set__in=only)
    fields, names = list(project.fields.values_list()), field_names(project)
    draft_of = {each.page_set_id: each for each in Draft.objects.filter(theirs)}
    pages = (
        Page.objects.filter(theirs, ended_at=None)
        .order_by()
        .values("page_set")
        .annotate(count=Count("pk"), size=Sum("size"), ids=Sum("pk"), encodings=Max("encoding"))
    )
    pages_of = {each["page_set"]: each for each in pages}
    settings: dict[int, list[object]] = {}
    for each in SiteField.objects.filter(field__project=project).order_by("field"):
        settings.setdefault(each.page_set_id, []).append((each.field_id, each.settings))
    found = {}
    for page_set in page_sets:
        own, draft = pages_of.get(page_set.pk), draft_of.get(page_set.pk)
        current = [version.pk for version in vars(page_set)["current"]]
        follows_from: dict[str, object] = {KIND: own} if own else {}
        if draft:
            labelling = (draft.template_id, draft.older_id, draft.labels, draft.row)
            own_settings = (page_set.locale, page_set.address, settings.get(page_set.pk))
            extractor = (labelling, fields, own_settings)
            offered = proposing.notes(draft)
            follows_from[CELLS] = (extractor, own, vars(page_set)["last_upload"], offered)
            if current:
                follows_from[STANDING] = (extractor, current)
        stamps = {subject: _stamp(state) for subject, state in follows_from.items()}
        count, size = (own["count"], own["size"]) if own else (0, 0)
        proposed = drafts.proposed(draft, names) if draft else {}
        found[page_set.pk] = Site(page_set, draft, proposed, count, size, stamps, stale=set(stamps))
    for glance in Glance.objects.filter(theirs):
        if (site := found.get(glance.page_set_id)) and glance.subject in site.stamps:
            site.known[glance.subject] = glance.value
            if glance.stamp == site.stamps[glance.subject]:
                site.stale.remove(glance.subject)
    return list(found.values())


def _stamp(state: object) -> str:
    return sha256(repr(state).encode()).hexdigest()


def refresh_some(every: Sequence[Site]) -> None:
    """The drafts that were changed last come first: someone is waiting to see them."""
    stale = [site for site in every if site.is_stale]
    stale.sort(key=lambda site: -site.draft.updated_at.timestamp() if site.draft else 0)
    size = 0
    for site in stale[:SITES_AT_ONCE]:
        if size < BYTES_AT_ONCE:
            size += site.size * cells.PAGES_READ // max(site.page_count, cells.PAGES_READ)
            refresh(site, _IN_THE_GRID)


def refresh(site: Site, subjects: Iterable[str]) -> None:
    for subject in site.stale.intersection(subjects):
        site.known[subject] = value = _SUBJECTS[subject](site.page_set)
        site.stale.remove(subject)
        answer = {"stamp": site.stamps[subject], "value": value}
        with suppress(IntegrityError):  # The page set was deleted meanwhile.
            Glance.objects.update_or_create(answer, page_set=site.page_set, subject=subject)
