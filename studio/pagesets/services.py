from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from studio.formats.preview import render_preview
from studio.pagesets.models import Blob, Page, PageSet

# Pages may be megabytes each, so few are held or deleted at a time.
PAGES_A_QUERY = 20


def update_page_set(page_set: PageSet, **values: Any) -> None:
    PageSet.objects.filter(pk=page_set.pk).update(**values)


def ids(pages: QuerySet[Page]) -> list[int]:
    return list(pages.values_list("pk", flat=True))


def load(page_ids: Iterable[int]) -> Iterator[Page]:
    """These pages with their bytes, in this order. No cursor stays open while they are used."""
    wanted = list(page_ids)
    for start in range(0, len(wanted), PAGES_A_QUERY):
        batch = wanted[start : start + PAGES_A_QUERY]
        found = Page.objects.select_related("blob").in_bulk(batch)
        yield from (found[pk] for pk in batch if pk in found)


def preview(page: Page) -> str:
    def load_asset(name: str) -> bytes | None:
        blob = Blob.objects.filter(assets__page_set=page.page_set, assets__name=name).first()
        return blob.read() if blob else None

    return render_preview(page.to_engine(), load_asset)


def delete_unused_blobs() -> None:
    unused = Blob.objects.filter(pages=None, assets=None).only("pk")
    hashes = list(unused.values_list("pk", flat=True))
    for start in range(0, len(hashes), PAGES_A_QUERY):
        with transaction.atomic():
            unused.filter(pk__in=hashes[start : start + PAGES_A_QUERY]).delete()
