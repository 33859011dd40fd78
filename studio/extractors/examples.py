"""Choosing the pages that a draft learns and labels from."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from studio.annotations.services import annotations_of
from studio.engine import Annotation, Page, StudioError
from studio.engine.induce import OPEN_PAGES
from studio.extractors.desk import Desk
from studio.pagesets import services as pages
from studio.pagesets.models import Page as StoredPage
from studio.pagesets.models import PageSet

# Labelling needs a few examples. Beyond those, an annotated page is worth more as a fair test.
ENOUGH_EXAMPLES = 5
_PAGES_TO_SPARE = 10

Example = tuple[Page, Annotation]
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """Up to `most` items, evenly spaced."""
    count = min(len(items), most)
    return [items[index * len(items) // count] for index in range(count)]


def without_test_pages(items: Sequence[T]) -> list[T]:
    """All of a few pages. Of more, three in four: the others can give a fair score."""
    return [item for n, item in enumerate(items, 1) if n % 4 or len(items) < _PAGES_TO_SPARE]


def page_of(page_set: PageSet, pk: int) -> StoredPage:
    if (page := page_set.captures.filter(pk=pk).first()) is None:
        raise StudioError("This page set has no such page.")
    return page


def learning_pages(page_set: PageSet, hashes: Collection[str]) -> list[Page]:
    one_each = dict(page_set.captures.filter(blob__in=hashes).values_list("blob_id", "pk"))
    return [page.to_engine() for page in pages.load(one_each.values())]


def on_screen(page_set: PageSet, hashes: Sequence[str], desk: Desk) -> dict[str, Page]:
    """Those that are still in the set, by hash. They stay parsed for the next change."""
    one_each = {page.blob_id: page for page in page_set.captures.filter(blob__in=hashes)}
    return {each: desk.page(one_each[each]) for each in dict.fromkeys(hashes) if each in one_each}


def open_pages(page_set: PageSet, learnt_from: Collection[str], desk: Desk) -> list[Page]:
    """The few that a change is tried on: learning pages, or any if none of those is left."""
    found = on_screen(page_set, spread(sorted(learnt_from), OPEN_PAGES), desk)
    return list(found.values()) or [desk.page(page) for page in page_set.pages.all()[:OPEN_PAGES]]


def fields_shown(annotations: Iterable[Annotation]) -> set[str]:
    return {name for annotation in annotations for record in annotation.records for name in record}


def annotated(page_set: PageSet, seen: Collection[str], chosen: Collection[int]) -> list[Example]:
    """The `chosen` pages. Failing a choice, those `seen` already, and as few others as will do."""
    annotations = annotations_of(page_set)
    if chosen:
        taken = [pk for pk in annotations if pk in chosen]
    else:
        taken = [pk for pk, annotation in annotations.items() if annotation.sha256 in seen]
        shown = fields_shown(annotations[pk] for pk in taken)
        for pk, annotation in annotations.items():
            fields = fields_shown([annotation])
            if pk not in taken and (len(taken) < ENOUGH_EXAMPLES or fields - shown):
                taken.append(pk)
                shown |= fields
    return [(page.to_engine(), annotations[page.pk]) for page in pages.load(taken)]


def taught_by(page_set: PageSet, hashes: Collection[str], desk: Desk) -> list[Example]:
    """A few of the annotated pages among those that chose the labels."""
    stored = {page.pk: page for page in page_set.captures.filter(blob__in=hashes)}
    annotations = spread(list(annotations_of(page_set, stored).items()), OPEN_PAGES)
    return [(desk.page(stored[pk]), annotation) for pk, annotation in annotations]
