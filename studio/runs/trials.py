"""An extractor tried on a sample of its set's pages, beside the current version."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Min

from studio.annotations.services import annotations_of
from studio.engine import Annotation, Extraction, Extractor, Status
from studio.engine.extract import Baseline
from studio.engine.features import evenly
from studio.engine.scoring import score
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.pagesets.reports import count_pages
from studio.runs import versions
from studio.runs.models import Version
from studio.runs.progress import Progress

# Enough to know a share to a few points.
SAMPLE_PAGES = 200
# A small new batch would be lost in a sample of a large set, and it is where a change shows first.
NEWEST_BATCHES = PAGES_OF_EACH = 10
# Smaller batches are too small to judge alone, so they are judged together.
SMALLEST_BATCH = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """What is kept of one page's extraction."""

    page: int
    sha256: str
    batch: int | None
    """The batch that brought the page. None stands for all the small ones."""
    is_new: bool
    """Whether the capture came after the current version, and no later one has replaced it."""
    counts: Baseline
    is_right: bool | None
    """By its annotation. None if it has none, or one that leaves some fields open."""
    lost: frozenset[str]
    """The fields that the current version finds in more of its records."""
    has_fallen: bool
    """Whether its status is worse than under the current version."""
    is_matched: bool
    """Or partial only for a doubt that every page has."""

    def lacks(self, fields: Iterable[str]) -> list[str]:
        rates = self.counts.fill_rates
        return [name for name in fields if self.counts.records and rates[name] < 1]


def sample(page_set: PageSet, hashes: Collection[str]) -> set[int]:
    """Pages from all over the set, of its newest batches, and with these hashes."""
    chosen = set(evenly(pages.ids(page_set.pages), SAMPLE_PAGES))
    chosen.update(evenly(pages.ids(page_set.captures.filter(blob__in=hashes)), SAMPLE_PAGES))
    for batch in page_set.batches.all()[:NEWEST_BATCHES]:
        chosen.update(evenly(pages.ids(batch.pages.all()), PAGES_OF_EACH))
    return chosen


def try_out(
    page_set: PageSet,
    extractor: Extractor,
    current: Version | None,
    page_ids: Collection[int],
    progress: Progress,
) -> Iterator[Trial]:
    """In the order in which the pages came. `extractor` has today's field names."""
    old = versions.in_todays_names(current) if current else extractor
    is_same = not old.is_labelled or versions.extract_alike(old, extractor)
    annotations, filled = annotations_of(page_set, page_ids), versions.filled_columns(extractor)
    batches = dict(Page.objects.filter(pk__in=page_ids).values_list("pk").annotate(Min("batches")))
    sizes, statuses = Counter(batches.values()), list(Status)
    for done, stored in enumerate(pages.load(sorted(batches))):
        progress(done / len(batches), f"Trying it on page {done + 1} of {len(batches)}")
        page, batch = stored.to_engine(), batches[stored.pk]
        now = extractor.extract(page)
        then = now if is_same else old.extract(page)
        profile = extractor.profile()
        profile.add(stored.name, now)
        yield Trial(
            stored.pk,
            stored.blob_id,
            batch if sizes[batch] >= SMALLEST_BATCH else None,
            not stored.ended_at and (current is None or stored.created_at > current.created_at),
            profile.snapshot(),
            _is_right(annotations.get(stored.pk), now, filled),
            frozenset(name for name in old.columns if _share(now, name) < _share(then, name)),
            statuses.index(now.status) > statuses.index(then.status),
            now.is_sound,
        )


def _share(extraction: Extraction, field: str) -> float:
    return sum(field in row for row in extraction.whole_rows) / (len(extraction.rows) or 1)


def _is_right(
    annotation: Annotation | None, extraction: Extraction, filled: Collection[str]
) -> bool | None:
    if annotation is None:
        return None
    if any(each.field in filled for each in score([(annotation, extraction)]).mismatches):
        return False
    return True if set(annotation.fields).issuperset(filled) else None


def losses(trials: Sequence[Trial], columns: Sequence[str], current: Version) -> Iterator[str]:
    """What the current version does better, unless an annotation says that it was wrong."""
    unproven = [each for each in trials if not each.is_right]
    tried = f"of the {count_pages(len(trials))} tried"
    lost = Counter(name for each in unproven for name in each.lost)
    for name in (name for name in columns if name in lost):
        yield f"On {lost[name]} {tried}, {name} is empty where version {current.number} found it."
    if fallen := sum(each.has_fallen for each in unproven):
        yield f"On {fallen} {tried}, the status is worse than with version {current.number}."
