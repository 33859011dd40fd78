"""Choosing the pages that a job learns and labels from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from studio.annotations.services import annotations_of
from studio.engine import Annotation, Extractor, Field, Page
from studio.pagesets import services as pages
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


def learning_pages(page_set: PageSet, hashes: Collection[str]) -> list[Page]:
    one_each = dict(page_set.pages.filter(blob__in=hashes).values_list("blob_id", "pk"))
    return [page.to_engine() for page in pages.load(one_each.values())]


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


def extracted(old: Extractor, names: Collection[str], learnt: Iterable[Page]) -> list[Example]:
    """What `old` finds for these fields, as examples that carry its labels to a new template."""
    if not names:
        return []
    plain = replace(old, fields=tuple(Field(field.name) for field in old.fields))
    examples = []
    for page in learnt:
        rows = plain.extract(page).records
        records = [{name: row[name] for name in row if name in names} for row in rows]
        if any(records):
            annotation = Annotation(page.name, records, tuple(names), page.sha256)
            examples.append((page, annotation))
    return examples
