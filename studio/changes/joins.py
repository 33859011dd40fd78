"""Joining a list's rows to the records of the detail pages that they link to."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from studio.activity.services import record
from studio.changes import intake
from studio.changes.links import Destinations, link_in
from studio.changes.models import Intake, Join
from studio.changes.reading import SetReader
from studio.changes.sites import forget, root_of, roots, sets_of
from studio.engine import StudioError
from studio.pagesets.models import PageSet
from studio.projects.models import Field
from studio.projects.services import lock

__all__ = ["candidates", "join", "root_of", "roots", "sets_of", "unjoin"]

# Enough of a list to see where its links lead.
PAGES_TRIED, RECORDS_TRIED = 10, 200


@transaction.atomic
def join(page_set: PageSet, field: Field, target: PageSet, user: User | None) -> Join:
    """The target's records become part of the other's table, so its own table goes."""
    lock(page_set.project)
    if not page_set.project_id == field.project_id == target.project_id:
        raise StudioError("Only the page sets of one project can be joined, by one of its fields.")
    if page_set in sets_of(target):
        raise StudioError(f"{target.name} cannot be joined to a part of its own table.")
    old = Join.objects.filter(target=target).first()
    if old and old.page_set_id != page_set.pk:
        raise StudioError(f"{target.name} is joined to {old.page_set.name} already.")
    if old and old.field_id == field.pk:
        return old
    made, _ = Join.objects.update_or_create(
        target=target, defaults={"page_set": page_set, "field": field}
    )
    forget(target.table_comparisons.all())
    summary = f"Joined {target.name} to {page_set.name} by {field.name}"
    record(page_set.project, user, "changed", summary, page_set)
    intake.start(root_of(page_set), user, again=True)
    return made


@transaction.atomic
def unjoin(join: Join, user: User | None) -> None:
    page_set, target = join.page_set, join.target
    lock(page_set.project)
    join.delete()
    Intake.objects.filter(run__page_set__in=sets_of(target)).update(comparison=None)
    record(
        page_set.project, user, "changed", f"Parted {target.name} from {page_set.name}", page_set
    )
    intake.start(root_of(page_set), user, again=True)
    intake.start(target, user)


class Candidate(NamedTuple):
    target: PageSet
    field: Field
    found: int
    tried: int


def candidates(page_set: PageSet) -> list[Candidate]:
    """The fields of this set's records that link to another table's pages, the likeliest first."""
    reader = SetReader(page_set, timezone.now())
    reader.joined = []
    pages = [page for page in reader.pages if page.result][:PAGES_TRIED]
    records = list(
        islice((r for _, read in reader.read(pages) for r in read.records), RECORDS_TRIED)
    )
    links = [
        (key, link_in(cell, each.url or page_set.address))
        for each in records
        for key, cell in each.cells.items()
    ]
    fields = {field.key: field for field in page_set.project.fields.all()}
    found = []
    for target in roots(page_set.project).exclude(pk=root_of(page_set).pk) if links else ():
        destinations = Destinations(target.pages.values_list("name", "url"))
        hits = Counter(key for key, link in links if destinations.find(link))
        found += [Candidate(target, fields[key], n, len(records)) for key, n in hits.items()]
    return sorted(found, key=lambda each: -each.found)
