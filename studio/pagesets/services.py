from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet

from studio.activity.services import record
from studio.engine import StudioError
from studio.formats.preview import render_preview
from studio.pagesets import captures
from studio.pagesets.models import Arrival, Asset, Blob, Page, PageSet, Upload, named
from studio.pagesets.reports import count_pages
from studio.pagesets.writing import delete_in_turns
from studio.projects.models import Project
from studio.projects.services import lock

# Pages may be megabytes each, so few are held or deleted at a time.
PAGES_A_QUERY = 20
BLOBS_A_TURN = 50


@transaction.atomic
def create_page_set(project: Project, user: User, **values: Any) -> PageSet:
    page_set = project.page_sets.create(**values)
    record(project, user, "created", f"Created the page set {page_set.name}", page_set)
    return page_set


def destination(project: Project, user: User, pk: int | None, name: str) -> PageSet:
    """The page set with this id, or else a new one of this name."""
    if pk is None:
        return create_page_set(project, user, name=name)
    if existing := project.page_sets.filter(pk=pk).first():
        return existing
    raise StudioError(f"This project has no page set {pk}.")


@transaction.atomic
def update_page_set(page_set: PageSet, user: User, **values: Any) -> None:
    """`page_set` is left as it was before the change."""
    lock(page_set.project)
    page_set.refresh_from_db()
    PageSet.objects.filter(pk=page_set.pk).update(**values)
    for key, value in values.items():
        if value != getattr(page_set, key):
            summary = f"Changed the {key} of {page_set.name} to {value or 'none'}"
            record(page_set.project, user, "changed", summary, page_set)


def ids(pages: QuerySet[Page]) -> list[int]:
    return list(pages.values_list("pk", flat=True))


def load(page_ids: Iterable[int]) -> Iterator[Page]:
    """These pages with their bytes, in this order. No cursor stays open while they are used."""
    wanted = list(page_ids)
    for start in range(0, len(wanted), PAGES_A_QUERY):
        batch = wanted[start : start + PAGES_A_QUERY]
        found = Page.objects.select_related("blob").in_bulk(batch)
        yield from (found[pk] for pk in batch if pk in found)


def preview(page: Page | Arrival) -> str:
    """A page takes its styles and images from its own uploads, or else from its set's others."""
    if isinstance(page, Arrival):
        own, others = [page.upload_id], Upload.objects.none()
    else:
        own = list(page.batches.values_list("upload", flat=True))
        others = Upload.objects.filter(batches__page_set=page.page_set_id)
    assets = Asset.objects.filter(upload__in=[*own, *others.values_list("pk", flat=True)])
    best_first = assets.alias(is_own=Q(upload__in=own or [0])).order_by("-is_own", "-upload")

    def load_asset(name: str) -> bytes | None:
        asset = best_first.filter(named(name)).first() if "\0" not in name else None
        return asset.blob.read() if asset else None

    return render_preview(page.to_engine(), load_asset)


@transaction.atomic
def set_encoding(page_set: PageSet, pages: QuerySet[Page], encoding: str, user: User) -> int:
    """With no `encoding`, each page is read as it was declared."""
    wanted = encoding or F("served_encoding")
    count = pages.exclude(encoding=wanted).update(encoding=wanted)
    if count:
        summary = f"Set the encoding of {count_pages(count)} to {encoding or 'what each declares'}"
        record(page_set.project, user, "changed", summary, page_set)
    return count


def delete_pages(page_set: PageSet, pages: QuerySet[Page], user: User) -> int:
    count = pages.count()
    what = pages.get().name if count == 1 else count_pages(count)
    chosen = captures.with_earlier(pages).order_by("pk").values_list("pk", flat=True)
    for some in captures.in_parts(chosen):  # Oldest first, so that an interruption hides none.
        delete_in_turns(Page.objects.filter(pk__in=some))
    if count:
        record(page_set.project, user, "deleted", f"Deleted {what}", page_set)
    return count


def delete_page_set(page_set: PageSet, user: User) -> None:
    delete_in_turns(page_set.captures.all())
    with transaction.atomic():
        record(page_set.project, user, "deleted", f"Deleted the page set {page_set.name}")
        page_set.delete()


def delete_unused_blobs() -> None:
    delete_in_turns(Blob.objects.filter(pages=None, assets=None, arrivals=None), BLOBS_A_TURN)
