"""What to annotate next, and what the draft suggests for it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User

from studio.annotations import work
from studio.engine import Annotation, Extractor, Status, StudioError
from studio.engine.scoring import Appraisal, entry_of, with_entries
from studio.extractors import drafts
from studio.extractors.desk import Desk
from studio.extractors.doubts import kind_of
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.review.findings import Findings, within

ORDERS = ("informative", "random", "mine", "confirmed")
# The most informative page is chosen among this many, and compared with as many annotated ones.
CANDIDATES = 200
# Someone waits for the answer. Pages that there was no time for are appraised for the next one.
SECONDS = 0.4
_QUEUES = {
    "mine": ("It waits for you.", "No other page waits for you."),
    "confirmed": ("It waits for approval.", "No other page waits for approval."),
}


class Offer(NamedTuple):
    page: int | None
    reason: str


def next_page(
    page_set: PageSet, user: User, desk: Desk, order: str = ORDERS[0], skip: Collection[int] = ()
) -> Offer:
    if order in _QUEUES:
        waiting = work.at_stage(page_set, user, order).exclude(pk__in=skip).first()
        reason, otherwise = _QUEUES[order]
        return Offer(waiting.pk, reason) if waiting else Offer(None, otherwise)
    draft = drafts.find_draft(page_set)
    free = work.free_pages(page_set).exclude(pk__in=skip).order_by(*work.RANDOM_ORDER)
    if order == "random":
        page = free.exclude(blob__in=drafts.pages_seen(draft, desk) if draft else ()).first()
        if page is None:
            return Offer(None, "Every other page is begun, assigned, or used to learn or label.")
        return Offer(page.pk, "It was drawn at random from the pages that the extractor never saw.")
    # From the far end, so that choosing by merit never extends the random sample.
    candidates = pages.ids(free.reverse()[:CANDIDATES])
    if not candidates:
        return Offer(None, "Every other page is begun or assigned.")
    return _most_informative(page_set, drafts.served(draft, desk) if draft else None, candidates)


def _most_informative(
    page_set: PageSet, extractor: Extractor | None, candidates: list[int]
) -> Offer:
    findings = Findings(Appraisal, page_set, extractor)
    kept = findings.by_page
    newest = page_set.captures.filter(work.IS_TRUE).order_by("-annotation__updated_at")
    annotated = pages.ids(newest[:CANDIDATES])
    for group, seconds in ((annotated, SECONDS / 2), (candidates, SECONDS)):
        fresh = within(seconds, pages.load(pk for pk in group if pk not in kept))
        findings.add({page.pk: Appraisal.of(page.to_engine(), extractor) for page in fresh})
    known = {trait for pk in annotated if pk in kept for trait in kept[pk].structure}
    worth = {pk: kept[pk].worth(known) for pk in candidates if pk in kept}
    for pk, (gain, why) in _shared_doubts(kept, list(worth), annotated).items():
        worth[pk] = worth[pk][0] + gain, why
    best = max(worth, key=lambda pk: worth[pk][0], default=None)
    return Offer(best, worth[best][1] if best else "Those pages were deleted meanwhile.")


def _shared_doubts(
    kept: Mapping[int, Appraisal], candidates: Sequence[int], annotated: Sequence[int]
) -> dict[int, tuple[float, str]]:
    """A page is worth more for each page with the same doubt, unless one such is annotated."""
    answered = {kind_of(each) for pk in annotated if pk in kept for each in kept[pk].doubted}
    doubts = {pk: {kind_of(each): each for each in kept[pk].doubted} for pk in candidates}
    counts = Counter(kind for own in doubts.values() for kind in own if kind not in answered)
    most, gains = max(counts.values(), default=0), {}
    for pk, own in doubts.items():
        kind = max(own, key=counts.__getitem__, default=None)
        if kind and (count := counts[kind]):
            who = f"{count} pages share a doubt" if count > 1 else "It has a doubt"
            gains[pk] = count / most, f"{who}: {own[kind].reason}"
    return gains


def suggestion(page: Page, desk: Desk) -> dict[str, object]:
    """The draft's records, in the shape of an annotation. Nothing is stored."""
    extractor = drafts.served_for(page.page_set, desk)
    if not extractor.is_labelled:
        raise StudioError("The extractor has no labels yet, so it has nothing to suggest.")
    extraction = extractor.extract(page.to_engine())
    if extraction.status == Status.REJECTED:
        raise StudioError(f"The extractor rejects this page. {extraction.reason}")
    fed = tuple(name for name in extractor.columns if extractor.labels.get(name))
    suggested = with_entries(Annotation(page.name, [], fed), map(entry_of, extraction.rows))
    return {"records": suggested.records, "anchors": suggested.anchors, "checked": fed}
