"""Making a batch of an upload's arrivals, and deleting one."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.formats.naming import PageNames, page_order
from studio.pagesets.models import Arrival, Batch, Page, PageSet, Upload
from studio.pagesets.reports import Report, count_pages
from studio.pagesets.writing import delete_in_turns, insert

_COLUMNS = ("name", "sort_key", "blob_id", "is_shell", "size", "url", "encoding", "served_encoding")


def place(
    upload: Upload, arrivals: QuerySet[Arrival], page_set: PageSet, user: User | None
) -> Batch:
    """Call this in the transaction that ends the upload, so that its pages appear just once."""
    # Uploads to one set take turns here, so that each knows the names that the others took.
    PageSet.objects.select_for_update().get(pk=page_set.pk)
    known = list(page_set.pages.order_by("pk").values_list("pk", "name", "blob_id"))
    names = PageNames((name, sha256) for _, name, sha256 in known)
    report, rows, brought = Report.of(upload.report), [], set()
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    for given, sort_key, sha256, is_shell, *others in arrivals.values_list(*_COLUMNS):
        name = names.admit(given, sha256)
        if name is None:
            brought.add(names.holder(given, sha256))
            report.duplicates.add(given, "Already in this page set, so not added again.")
            continue
        if original := names.original(name):
            report.duplicates.add(name, f"Added, but it has the same content as {original}.")
        if is_shell:
            report.shells.add(name, "It has scripts, and next to no text.")
        key = sort_key if name == given else page_order(name)
        rows.append((name, key, sha256, is_shell, *others, page_set.pk, now))
    insert(Page, (*_COLUMNS, "page_set_id", "created_at"), rows)
    report.added = len(rows)

    batch = page_set.batches.create(upload=upload, name=upload.name, report=asdict(report))
    newer = page_set.pages.filter(pk__gt=known[-1][0] if known else 0).order_by()
    members = [pk for pk, name, _ in known if name in brought]
    members += newer.values_list("pk", flat=True)
    insert(Batch.pages.through, ("batch_id", "page_id"), ((batch.pk, pk) for pk in members))
    if upload.encoding:
        batch.pages.exclude(encoding=upload.encoding).update(encoding=upload.encoding)
    summary = f"Added {count_pages(report.added)} from {upload.name}"
    record(page_set.project, user, "uploaded", summary, page_set)
    return batch


def own_pages(batch: Batch) -> QuerySet[Page]:
    """Those that no other batch brought."""
    elsewhere = Batch.pages.through.objects.filter(page=OuterRef("pk")).exclude(batch=batch)
    return batch.pages.filter(~Exists(elsewhere))


def delete_batch(batch: Batch, user: User) -> None:
    count = own_pages(batch).count()
    delete_in_turns(own_pages(batch))
    with transaction.atomic():
        summary = f"Deleted the batch {batch.name}, with {count_pages(count)}"
        record(batch.page_set.project, user, "deleted", summary, batch.page_set)
        batch.delete()
