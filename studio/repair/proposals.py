"""A proposal that waits: what it gives, and the fields that it is to leave empty."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import Extractor, StudioError
from studio.engine.repair import leave_empty
from studio.extractors import drafts, naming
from studio.extractors.models import Draft
from studio.pagesets.models import Page, PageSet
from studio.projects.services import field_names
from studio.repair.models import Proposal
from studio.runs import versions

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
    return proposal.page_set.captures.filter(blob__in=proposal.changed)


def _names(proposal: Proposal) -> dict[str, str]:
    return versions.todays_names(proposal.version, field_names(proposal.page_set.project))


def placements(proposal: Proposal) -> list[dict[str, Any]]:
    names = _names(proposal)
    kept = (each for each in proposal.placements if each["field"] in names)
    return [
        each | {"field": names[each["field"]], "left_empty": each["field"] in proposal.left_empty}
        for each in kept
    ]


def is_in_draft(proposal: Proposal) -> bool:
    holders = Draft.objects.filter(page_set=proposal.page_set_id, older=proposal.older_id)
    return proposal.older_id is not None and holders.exists()


def left_empty(proposal: Proposal) -> list[str]:
    names = _names(proposal)
    return [names[then] for then in proposal.left_empty if then in names]


def proposed(proposal: Proposal, *, keep_old: bool = False) -> Extractor:
    """Under today's names."""
    file = Proposal.objects.values_list("file", flat=True).get(pk=proposal.pk)
    extractor = naming.renamed(Extractor.loads(file), _names(proposal))
    extractor = leave_empty(extractor, left_empty(proposal))
    return extractor if keep_old else replace(extractor, layouts=())


@transaction.atomic
def set_empty(proposal: Proposal, user: User, field: str, *, empty: bool) -> None:
    """Someone says that the site no longer shows a field, or takes that back."""
    if is_in_draft(proposal):
        raise ConflictError("The repair is in the draft now. Change the field in Label.")
    then = next((then for then, today in _names(proposal).items() if today == field), None)
    if then not in (each["field"] for each in proposal.placements):
        raise StudioError(f"The repair has no field named {field!r}.")
    row = Proposal.objects.select_for_update().filter(pk=proposal.pk)
    others = set(row.values_list("left_empty", flat=True).first() or ()) - {then}
    proposal.left_empty = sorted([*others, then] if empty else others)
    if not proposed(proposal).is_labelled:
        raise StudioError("That would leave every field empty. Discard the repair instead.")
    row.update(left_empty=proposal.left_empty)
    summary = f"Left {field} empty in the repair" if empty else f"Put {field} back in the repair"
    record(proposal.page_set.project, user, "changed", summary, proposal.page_set)


def previews(proposal: Proposal, pages: Iterable[Page]) -> list[dict[str, object]]:
    """What the repaired extractor gives on each page, and where."""
    extractor = (
        drafts.extractor_of(proposal.page_set) if is_in_draft(proposal) else proposed(proposal)
    )
    return [_preview(extractor, page) for page in pages]


def _preview(extractor: Extractor, stored: Page) -> dict[str, object]:
    extraction = extractor.extract(stored.to_engine())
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
