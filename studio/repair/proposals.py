"""A proposal that waits: looking at it, and approving, correcting or discarding it."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import Extractor
from studio.engine.extract import BASELINE_PAGES
from studio.engine.features import evenly
from studio.extractors import drafts, editing, naming
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.projects.services import field_names
from studio.repair.models import Proposal
from studio.runs import publishing, versions
from studio.runs.models import Origin, Version

# Spans are slow to work out, and nobody checks more records of a page than this.
RECORDS_SHOWN = 50


def find(page_set: PageSet) -> Proposal | None:
    """A proposal lapses when another version is published."""
    rows = Proposal.objects.select_related("page_set__project", "version", "run", "author")
    rows = rows.defer("file", *versions.long_columns("version__"))
    return rows.filter(page_set=page_set, version=versions.current(page_set)).first()


def waiting(page_set: PageSet, pk: int | None = None) -> Proposal:
    """`pk` is that of the proposal that the user has seen."""
    proposal = find(page_set)
    if proposal is None:
        raise ConflictError("No repair waits for approval.", "no_repair")
    if pk not in (None, proposal.pk):
        raise ConflictError("Another repair was proposed meanwhile. Look at that one first.")
    return proposal


def changed_pages(proposal: Proposal) -> QuerySet[Page]:
    return proposal.page_set.pages.filter(blob__in=proposal.changed)


def _names(proposal: Proposal) -> dict[str, str]:
    return versions.todays_names(proposal.version, field_names(proposal.page_set.project))


def placements(proposal: Proposal) -> list[dict[str, Any]]:
    names = _names(proposal)
    kept = (each for each in proposal.placements if each["field"] in names)
    return [each | {"field": names[each["field"]]} for each in kept]


@lru_cache(2)
def _loaded(pk: int, created_at: datetime) -> Extractor:
    return Extractor.loads(Proposal.objects.values_list("file", flat=True).get(pk=pk))


def _extractor(proposal: Proposal, *, keep_old: bool = False) -> Extractor:
    """Under today's names."""
    proposed = naming.renamed(_loaded(proposal.pk, proposal.created_at), _names(proposal))
    own = drafts.extractor_of(proposal.page_set) if proposal.in_draft else proposed
    return replace(own, layouts=proposed.layouts if keep_old else (), baseline=None)


def preview(proposal: Proposal, stored: Page) -> dict[str, object]:
    """What the repaired extractor gives on a page, and where."""
    extraction = _extractor(proposal).extract(stored.to_engine())
    values = [
        {"record": number, "field": name, "text": value.text, "span": value.span}
        for number, row in enumerate(extraction.rows[:RECORDS_SHOWN])
        for name, cell in row.items()
        for value in cell
    ]
    return {
        "page": stored.pk,
        "page_name": stored.name,
        "status": extraction.status,
        "reason": extraction.reason,
        "record_count": len(extraction.rows),
        "values": values,
    }


def _adopt(proposal: Proposal, user: User, *, keep_old: bool = True) -> None:
    extractor = _extractor(proposal, keep_old=keep_old)
    summary = f"Took the draft from a repair of version {proposal.version.number}"
    editing.adopt(proposal.page_set, extractor, user, summary, extractor.template.learnt_from)


def take_to_draft(proposal: Proposal, user: User) -> None:
    """From now on, approving publishes the draft."""
    if not proposal.in_draft:
        _adopt(proposal, user)
        Proposal.objects.filter(pk=proposal.pk).update(in_draft=True)


def _baseline_pages(proposal: Proposal, *, keep_old: bool) -> list[int] | None:
    """None if the changed pages have been deleted."""
    changed = pages.ids(changed_pages(proposal))
    if not (changed and keep_old):
        return changed or None
    old = publishing.trusted_pages(proposal.page_set, proposal.version.pages_seen)
    return [*changed, *evenly(sorted({*old} - {*changed}), BASELINE_PAGES // 2)]


def approve(
    proposal: Proposal,
    user: User,
    note: str = "",
    *,
    keep_old: bool = False,
    accept_worse: bool = False,
) -> Version:
    version = publishing.publish(
        proposal.page_set,
        user,
        note or f"Repaired version {proposal.version.number} for the site's new design",
        _extractor(proposal, keep_old=keep_old),
        origin=Origin.REPAIR,
        baseline_pages=_baseline_pages(proposal, keep_old=keep_old),
        accept_worse=accept_worse,
    )
    _adopt(proposal, user, keep_old=keep_old)
    proposal.delete()
    return version


@transaction.atomic
def discard(proposal: Proposal, user: User) -> None:
    summary = f"Discarded a repair of version {proposal.version.number}"
    record(proposal.page_set.project, user, "deleted", summary, proposal.page_set)
    proposal.delete()
