"""Choosing the pages that a job learns and labels from."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from studio.annotations.services import annotations_of
from studio.engine import Annotation, Page
from studio.engine.evidence import from_labels
from studio.engine.induce import Evidence
from studio.engine.page import comparable
from studio.extractors import drafts
from studio.extractors.models import Draft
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


def carried(old: Draft, annotated: list[Evidence], pages: Sequence[Page]) -> list[Evidence]:
    """The evidence that gives a new template the draft's labels.

    Annotations speak for a field unless someone has changed its label since they chose it. That
    shows in its giving other values on their pages. Then the label itself is the evidence.
    """
    before = drafts.to_engine(old)
    used = [each for each in annotated if each.page.sha256 in old.labelled_from]
    given = from_labels(before, before.labels, {each.page: None for each in used})
    values = {(each.page, each.field): set(map(comparable, each.texts)) for each in given}
    changed = {
        each.field
        for each in used
        if values.get((each.page, each.field), set()) != set(map(comparable, each.texts))
    }
    kept = [each for each in annotated if each.field not in changed]
    own = [
        name
        for name in before.labels
        if not any(each.field == name and each.texts for each in kept)
    ]
    return [*kept, *from_labels(before, own, pages)]
