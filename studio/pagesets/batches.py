"""Making a batch of an upload's arrivals, and deleting one."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Exists, F, Max, OuterRef, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.formats.naming import PageNames, page_order
from studio.pagesets import captures
from studio.pagesets.identity import Card, Matching
from studio.pagesets.models import Arrival, Batch, Page, PageSet, Upload
from studio.pagesets.reports import SHELL, Report, count_pages
from studio.pagesets.writing import insert, update

_AS_ARRIVED = ("blob_id", "is_shell", "size", "url", "heading", "encoding", "served_encoding")
_PLACED = ("name", "sort_key", "page_set_id", "created_at", "ended_at", "is_gone", "seen_at")


class _Placing:
    """Decides, arrival by arrival, what a batch adds to its set."""

    def __init__(self, matching: Matching, report: Report) -> None:
        self._matching, self._report = matching, report
        self._names = PageNames((page.name, page.sha256) for page in matching.known)
        self._known = {page.name: page for page in matching.known}
        self._unsure = {arrival.pk for arrival, _ in matching.unsure}
        self._crawled: dict[str, str] = {}
        self.newest = {page.name: page.sha256 for page in matching.known}
        self.brought: set[str] = set()
        """The names of the batch's pages."""
        self.added: list[tuple[int, str]] = []
        """Each arrival that becomes a capture, with its page's name."""
        self.outdated: dict[tuple[str, str], tuple[Card, Card]] = {}
        """By name and hash, each arrival that is older than its page's capture, with that."""
        self.seen_at: dict[str, datetime] = {}
        """By name, the latest date that a crawl gives for a page."""

    def take(self, arrival: Card) -> None:
        page, report = self._matching.same.get(arrival.pk), self._report
        name = page.name if page else self._crawled.get(arrival.address, "")
        if page and page.seen_at and arrival.seen_at and arrival.seen_at < page.seen_at:
            if arrival.sha256 != page.sha256:
                self.outdated[name, arrival.sha256] = arrival, page
                report.outdated.add(name, f"Tables show that of {page.seen_at:%Y-%m-%d %H:%M} UTC.")
                return
        elif arrival.seen_at:
            self.seen_at[name or arrival.name] = arrival.seen_at
        if name and self.newest[name] != arrival.sha256:
            report.updated += name not in self.brought
        elif name or not (name := self._names.admit(arrival.name, arrival.sha256) or ""):
            self.brought.add(name or self._names.holder(arrival.name, arrival.sha256))
            report.duplicates.add(arrival.name, "Already in this page set, so not added again.")
            return
        else:
            report.added += 1
            if original := self._names.original(name):
                report.duplicates.add(name, f"Added, but it has the same content as {original}.")
            if arrival.pk in self._unsure:
                report.namesakes.add(arrival.name, f"It may be another page, so it is now {name}.")
        if arrival.is_crawled:
            self._crawled[arrival.address] = name
        self.newest[name] = arrival.sha256
        self.brought.add(name)
        self.added.append((arrival.pk, name))

    def replaced(self) -> list[int]:
        """Release 0.1.0 made two pages of an address that was crawled twice. Both end here."""
        names = {name for _, name in self.added}
        crawled = {each.address for each in self._matching.arrivals if each.is_crawled}
        crawled -= {arrival.address for arrival, _ in self.outdated.values()}
        return [
            page.pk
            for page in self._matching.known
            if page.name in names
            or (page.is_crawled and page.address in crawled and page.name not in self.brought)
        ]

    def unchanged(self) -> list[Card]:
        names = self.brought.difference(name for _, name in self.added)
        return [self._known[name] for name in names]


def place(
    upload: Upload, arrivals: QuerySet[Arrival], page_set: PageSet, user: User | None
) -> Batch:
    """Call this in the transaction that ends the upload, so that its pages appear just once."""
    # Uploads to one set take turns here, so that each knows the names that the others took.
    PageSet.objects.select_for_update().get(pk=page_set.pk)
    report, matching = Report.of(upload.report), Matching(arrivals, page_set, upload.namesakes)
    placing = _Placing(matching, report)
    batch = page_set.batches.create(upload=upload, name=upload.name)
    for arrival in sorted(matching.arrivals, key=lambda each: each.seen_at or batch.created_at):
        placing.take(arrival)

    overridden = page_set.pages.exclude(encoding=F("served_encoding"))
    chosen = dict(overridden.values_list("name", "encoding"))
    kept = list(_add_outdated(placing.outdated.values(), page_set, arrivals))
    last_before = page_set.captures.aggregate(last=Max("pk", default=0))["last"]
    captures.end(placing.replaced(), batch)
    adapt = connection.ops.adapt_datetimefield_value
    now, ended = adapt(timezone.now()), adapt(batch.created_at)
    columns = ("pk", "name", "sort_key", "seen_at", *_AS_ARRIVED)
    arrived = {row["pk"]: row for row in arrivals.values(*columns)}
    last = {name: pk for pk, name in placing.added}
    rows: list[list[Any]] = []
    for pk, name in placing.added:
        row = arrived[pk]
        row["encoding"] = chosen.get(name, row["encoding"])
        key = row["sort_key"] if name == row["name"] else page_order(name)
        is_last = last[name] == pk
        seen_at = adapt(placing.seen_at.get(name) if is_last else row["seen_at"])
        own = [name, key, page_set.pk, now, None if is_last else ended, False, seen_at]
        rows.append([*(row[column] for column in _AS_ARRIVED), *own])
        if row["is_shell"]:
            report.shells.add(name, SHELL)
    insert(Page, _AS_ARRIVED + _PLACED, rows)
    unchanged = placing.unchanged()
    dated = (page for page in unchanged if page.name in placing.seen_at)
    update(Page, ["seen_at"], ((adapt(placing.seen_at[page.name]), page.pk) for page in dated))

    newer = page_set.captures.filter(pk__gt=last_before).order_by().values_list("pk", flat=True)
    members = [*kept, *(page.pk for page in unchanged), *newer]
    insert(Batch.pages.through, ("batch_id", "page_id"), ((batch.pk, pk) for pk in members))
    if upload.encoding:
        batch.pages.exclude(encoding=upload.encoding).update(encoding=upload.encoding)
    batch.report = asdict(report)
    batch.save(update_fields=["report"])
    also = f", and new captures of {report.updated:,}," if report.updated else ""
    summary = f"Added {count_pages(report.added)}{also} from {upload.name}"
    record(page_set.project, user, "uploaded", summary, page_set)
    return batch


def _add_outdated(
    pairs: Iterable[tuple[Card, Card]], page_set: PageSet, arrivals: QuerySet[Arrival]
) -> Iterator[int]:
    """Gives their captures, which end when the newer one came, and so before they begin."""
    for arrival, page in pairs:
        own = page_set.captures.filter(sort_key=page_order(page.name), name=page.name)
        capture = own.filter(blob=arrival.sha256).first() or own.create(
            page_set=page_set,
            name=page.name,
            sort_key=page_order(page.name),
            ended_at=own.get(pk=page.pk).created_at,
            **arrivals.values("seen_at", *_AS_ARRIVED).get(pk=arrival.pk),
        )
        yield capture.pk


def own_pages(batch: Batch) -> QuerySet[Page]:
    """The captures that no other batch brought."""
    elsewhere = Batch.pages.through.objects.filter(page=OuterRef("pk")).exclude(batch=batch)
    return batch.pages.filter(~Exists(elsewhere))


@transaction.atomic
def take_as_whole(batch: Batch, user: User) -> int:
    if count := captures.take_as_whole(batch):
        summary = f"Marked {count_pages(count)} that {batch.name} lacks as gone"
        record(batch.page_set.project, user, "changed", summary, batch.page_set)
    return count


def delete_batch(batch: Batch, user: User) -> None:
    count = own_pages(batch).count()
    captures.delete(own_pages(batch))
    with transaction.atomic():
        captures.forget_gone(batch)
        summary = f"Deleted the batch {batch.name}, with {count_pages(count)}"
        record(batch.page_set.project, user, "deleted", summary, batch.page_set)
        batch.delete()
