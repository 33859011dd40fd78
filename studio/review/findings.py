"""Work on many pages, done a moment at a time and stored for the next request."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Generic, TypeVar

import msgspec
from django.db import DatabaseError, transaction
from django.db.models import Max

from studio.engine import Extractor
from studio.pagesets.models import PageSet
from studio.review.models import Finding

# For each page set: enough for its draft, two versions that are compared, and a few undos.
STAMPS_KEPT = 8

T = TypeVar("T")


class Findings(Generic[T]):
    """A `kind` of result for each page, which holds while the extractor and `given` stay."""

    def __init__(
        self, kind: type[T], page_set: PageSet, extractor: Extractor | None, given: object = None
    ) -> None:
        file = extractor and replace(extractor, version=None, baseline=None).lean().dumps()
        self._stamp = sha256(ascii((kind.__name__, file, given)).encode()).hexdigest()
        self._page_set, self._rows = page_set, Finding.objects.filter(page_set=page_set)
        stored = self._rows.filter(stamp=self._stamp).values_list("page", "value")
        self.by_page = {pk: msgspec.convert(json.loads(value), kind) for pk, value in stored}

    def add(self, found: dict[int, T]) -> None:
        if not found:
            return
        is_new = not self.by_page
        self.by_page |= found
        rows = [
            Finding(
                page_set=self._page_set,
                stamp=self._stamp,
                page_id=pk,
                value=json.dumps(msgspec.to_builtins(found[pk])),
            )
            for pk in sorted(found)
        ]
        # A page was deleted meanwhile, or the disk is full. This request has its results anyway.
        with suppress(DatabaseError), transaction.atomic():
            Finding.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["page_set", "stamp", "page"],
                update_fields=["value"],
            )
            if is_new:
                stamps = self._rows.values_list("stamp").annotate(last=Max("pk")).order_by("-last")
                self._rows.filter(stamp__in=[old for old, _ in stamps[STAMPS_KEPT:]]).delete()


def forget_findings() -> None:
    """As a server starts: it may be a new release, which extracts otherwise."""
    Finding.objects.all().delete()


def within(seconds: float | None, items: Iterable[T]) -> Iterator[T]:
    """The first item, and then as many as there is time for."""
    started = time.monotonic()
    for item in items:
        yield item
        if seconds is not None and time.monotonic() - started >= seconds:
            return
