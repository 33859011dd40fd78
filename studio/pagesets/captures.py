"""A page's captures: adding those that were fetched, ending them, and taking that back.

Each `Page` row is one capture, and those of one page have one name. All but the newest have ended.
A capture ends at the time of the batch that replaced it, or that found its page gone.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Self, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from studio import engine
from studio.engine.page import is_shell
from studio.formats.naming import page_order
from studio.pagesets.models import Asset, Batch, Blob, Page, PageSet, UploadState
from studio.pagesets.reports import SHELL, Notes, Report
from studio.pagesets.writing import ROWS_A_TURN, compressed, save_blobs, turn
from studio.projects.models import NAME_LENGTH

T = TypeVar("T")

# Names sort by these bytes, so the database finds the files among a million addresses by its index.
_IS_A_FILE = Q(sort_key__lt=b"http") | Q(sort_key__gte=b"httq")


def in_parts(items: Iterable[T]) -> Iterator[list[T]]:
    """Few enough at a time for one query."""
    every = list(items)
    return (every[start : start + ROWS_A_TURN] for start in range(0, len(every), ROWS_A_TURN))


def _same_page() -> QuerySet[Page]:
    return Page.objects.filter(page_set=OuterRef("page_set"), sort_key=OuterRef("sort_key"))


def with_earlier(pages: QuerySet[Page]) -> QuerySet[Page]:
    """These captures and, for those that are their page's newest, all its others."""
    newest = pages.filter(ended_at=None).order_by()
    of_them = newest.filter(page_set=OuterRef("page_set"), sort_key=OuterRef("sort_key"))
    chosen = Q(pk__in=pages.order_by().values("pk")) | Q(Exists(of_them))
    return Page.objects.filter(chosen, page_set__in=pages.order_by().values("page_set"))


def of(page: Page) -> QuerySet[Page]:
    """Every capture of the page, newest first."""
    return page.page_set.captures.filter(sort_key=page.sort_key).order_by(
        F("ended_at").desc(nulls_first=True), "-pk"
    )


def earlier_ones() -> QuerySet[Page]:
    """For a subquery: the captures of a row's page before it."""
    return _same_page().filter(pk__lt=OuterRef("pk"))


def counted() -> Subquery:
    """How many captures a row's page has."""
    return Subquery(_same_page().order_by().values("page_set").annotate(n=Count("pk")).values("n"))


def last_in(batch: Batch) -> QuerySet[Page]:
    """The batch's pages, each once: a crawl may have been to an address twice."""
    later = _same_page().filter(batches=batch, pk__gt=OuterRef("pk"))
    return batch.pages.filter(Q(ended_at=None) | ~Exists(later))


def at(page_set: PageSet, moment: datetime) -> QuerySet[Page]:
    """The set's pages as they were just before this moment."""
    had_not_ended = Q(ended_at=None) | Q(ended_at__gte=moment)
    return page_set.captures.filter(had_not_ended, created_at__lt=moment)


def expendable(page_set: PageSet) -> QuerySet[Page]:
    """The ended captures that hold nobody's work."""
    return page_set.captures.exclude(ended_at=None).filter(
        annotation__isnull=True, opinions__isnull=True, assignment__isnull=True
    )


def end(page_ids: Iterable[int], batch: Batch, *, is_gone: bool = False) -> None:
    for some in in_parts(page_ids):
        Page.objects.filter(pk__in=some).update(ended_at=batch.created_at, is_gone=is_gone)


def delete(captures: QuerySet[Page]) -> None:
    """Where a page loses its newest capture, the one before it is the newest again."""
    for some in in_parts(captures.order_by().values_list("pk", flat=True)):
        with turn():
            doomed = captures.filter(pk__in=some)
            bereft = list(doomed.filter(ended_at=None).values_list("page_set", "sort_key"))
            doomed.only("pk").delete()
            sets, keys = {pk for pk, _ in bereft}, [bytes(key) for _, key in bereft]
            _revive(Page.objects.filter(page_set__in=sets, sort_key__in=keys, is_gone=False))


def forget_gone(batch: Batch) -> None:
    """The pages that this batch found gone are back."""
    _revive(batch.page_set.captures.filter(is_gone=True, ended_at=batch.created_at))


def _revive(captures: QuerySet[Page]) -> None:
    end = OuterRef("ended_at")
    is_later = Q(ended_at=None) | Q(ended_at__gt=end) | Q(ended_at=end, pk__gt=OuterRef("pk"))
    others = _same_page().filter(is_later)
    captures.filter(~Exists(others)).update(ended_at=None, is_gone=False)


@dataclass(frozen=True)
class Captured:
    """What an address gave. With the address alone, the server said that nothing has changed."""

    address: str
    blob: Blob | None = None
    size: int = 0
    url: str = ""
    """Where redirects led, which is what the page's links are relative to."""
    encoding: str = ""
    is_shell: bool = False

    @classmethod
    def of(cls, address: str, raw: bytes, url: str = "", encoding: str | None = "") -> Self:
        """This is the slow part, so call it in no transaction."""
        shell = is_shell(engine.Page(raw, address, encoding=encoding or None))
        return cls(address, _blob(raw), len(raw), url or address, encoding or "", shell)


def _blob(raw: bytes) -> Blob:
    return Blob(hashlib.sha256(raw).hexdigest(), compressed(raw))


@transaction.atomic
def open_batch(page_set: PageSet, name: str, author: User | None) -> Batch:
    """A batch that is filled as its pages are fetched. Until it is closed, it counts as cut."""
    name = name[:NAME_LENGTH]
    upload = page_set.project.uploads.create(
        page_set=page_set, author=author, name=name, state=UploadState.DONE
    )
    return page_set.batches.create(upload=upload, name=name, report=asdict(Report(is_cut=True)))


def newest(page_set: PageSet, addresses: Collection[str]) -> dict[str, Page]:
    """The pages at these addresses, be they fetched, crawled, or saved from a browser."""
    found: dict[str, Page] = {}
    pages = page_set.pages.order_by()
    for some in in_parts(addresses):
        found |= {page.url: page for page in pages.filter(_IS_A_FILE, url__in=some)}
        found |= {page.name: page for page in pages.filter(sort_key__in=map(page_order, some))}
    return found


@transaction.atomic
def store(batch: Batch, items: Sequence[Captured]) -> dict[str, int]:
    """Gives each address's capture. Bytes that a page has already add none, so it may be repeated.

    An address that is said to be unchanged, but has no page, is left out.
    """
    page_set = PageSet.objects.select_for_update().get(pk=batch.page_set_id)
    by_address = {item.address: item for item in items}
    pages = newest(page_set, by_address)
    report = Report.of(Batch.objects.values_list("report", flat=True).get(pk=batch.pk))
    fresh, replaced, blobs = [], [], {}
    for address, item in by_address.items():
        old = pages.get(address)
        if item.blob is None or (old and (old.blob_id, old.url) == (item.blob.pk, item.url)):
            continue
        name = old.name if old else address
        values: dict[str, Any] = {"size": item.size, "url": item.url, "is_shell": item.is_shell}
        page = Page(page_set=page_set, name=name, sort_key=page_order(name), **values)
        page.blob_id, page.served_encoding = item.blob.pk, item.encoding
        page.encoding = (old and old.chosen_encoding) or item.encoding
        blobs[item.blob.pk], pages[address] = item.blob, page
        fresh.append(page)
        replaced += [old.pk] if old else []
        if item.is_shell:
            report.shells.add(name, SHELL)
    save_blobs(blobs.values())
    end(replaced, batch)
    Page.objects.bulk_create(fresh)
    now = timezone.now().replace(microsecond=0)  # A WARC's dates are in whole seconds.
    Page.objects.filter(pk__in=[page.pk for page in pages.values()]).update(seen_at=now)
    member = Batch.pages.through
    members = [member(batch_id=batch.pk, page_id=page.pk) for page in pages.values()]
    member.objects.bulk_create(members, ignore_conflicts=True)
    report.added += len(fresh) - len(replaced)
    report.updated += len(replaced)
    _save(batch, report)
    return {address: page.pk for address, page in pages.items()}


def store_assets(batch: Batch, files: Mapping[str, bytes]) -> None:
    """Style sheets and the like, by their addresses, for the preview."""
    blobs = {name: _blob(raw) for name, raw in files.items()}
    with transaction.atomic():
        save_blobs({blob.pk: blob for blob in blobs.values()}.values())
        assets = [Asset(upload_id=batch.upload_id, name=n, blob=b) for n, b in blobs.items()]
        Asset.objects.bulk_create(assets, ignore_conflicts=True)


@transaction.atomic
def close_batch(
    batch: Batch,
    failed: Mapping[str, str] | None = None,
    gone: Collection[str] = (),
    *,
    is_cut: bool = False,
    has_moved: bool = False,
) -> None:
    """Say what the batch lacks. A resumed fetch says it again.

    `failed` has the reason for each address that gave no answer to rely on. Its page stays as it
    was. The pages at the addresses in `gone` leave the set, and keep their captures.
    """
    page_set = PageSet.objects.select_for_update().get(pk=batch.page_set_id)
    batch.refresh_from_db(fields=["report"])
    report, failed = Report.of(batch.report), failed or {}
    report.failed, report.is_cut, report.has_moved = Notes(), is_cut, has_moved
    for address, reason in failed.items():
        report.failed.add(address, reason)
    left = newest(page_set, [address for address in gone if address not in failed])
    _end_gone(batch, report, (page.pk for page in left.values()))


def lacked_by(batch: Batch) -> QuerySet[Page]:
    """The set's pages that neither this batch nor a later one has."""
    return batch.page_set.pages.filter(~Exists(_same_page().filter(batches__gte=batch)))


@transaction.atomic
def take_as_whole(batch: Batch) -> int:
    """The batch is all of the site: the pages that it lacks are gone, but those that failed."""
    PageSet.objects.select_for_update().get(pk=batch.page_set_id)
    batch.refresh_from_db(fields=["report"])
    report = Report.of(batch.report)
    if report.is_cut or report.failed.count > len(report.failed.files):
        raise engine.StudioError("Too much of this batch failed to tell which pages are gone.")
    failed = [each["name"] for each in report.failed.files]
    lacked = lacked_by(batch).exclude(name__in=failed).exclude(url__in=failed)
    gone = list(lacked.values_list("pk", flat=True))
    _end_gone(batch, report, gone)
    return len(gone)


def _end_gone(batch: Batch, report: Report, page_ids: Iterable[int]) -> None:
    end(page_ids, batch, is_gone=True)
    report.gone = batch.page_set.captures.filter(is_gone=True, ended_at=batch.created_at).count()
    report.assets = Asset.objects.filter(upload=batch.upload_id).count()
    _save(batch, report)


def _save(batch: Batch, report: Report) -> None:
    batch.report = asdict(report)
    batch.save(update_fields=["report"])
