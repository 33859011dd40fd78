"""Choosing the pages to learn from: varied, without copies, and without strays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import median

from studio.engine.errors import LearningError
from studio.engine.features.fingerprint import PARENT, Trait, is_structural, traits
from studio.engine.limits import LEARNING_PAGES, Deadline
from studio.engine.page import Page

# The sample is chosen among this many times its size, spread evenly over the input.
_POOL_FACTOR = 3
# A stray has less than this share of the common traits that the median page has.
_STRAY = 0.55
# Pages of one site share more than this of their classes, ids, links and texts.
_UNRELATED = 0.04
# With fewer such traits than this, a page is too plain to judge.
_PLAIN = 4


@dataclass(eq=False)
class Candidate:
    page: Page
    traits: dict[Trait, None]

    @cached_property
    def structure(self) -> frozenset[Trait]:
        return frozenset(filter(is_structural, self.traits))


def choose_pages(pages: Iterable[Page], wanted: Sequence[Page], deadline: Deadline) -> list[Page]:
    """A sample of `pages` in their order. The annotated pages, `wanted`, are chosen first."""
    size = max(2, int(LEARNING_PAGES.value))
    pool, given = _spread(pages, size * _POOL_FACTOR, deadline)
    for page in wanted[:size]:
        pool.setdefault(page.sha256, page)
    if not pool:
        raise LearningError("There are no pages to learn from.")
    if len(pool) == 1 and given > 1:
        raise LearningError(
            f"All {given} pages are identical, so nothing tells template from data. "
            "Add a page of the same kind with other content."
        )
    annotated = {page.sha256 for page in wanted}
    if len(pool) <= size and annotated.issuperset(pool):
        return list(pool.values())
    candidates = []
    for page in pool.values():
        deadline.check()
        candidates.append(Candidate(page, traits(page)))
    kept = _without_strays(candidates, annotated)
    chosen = _most_varied(kept, size, annotated)
    return [candidate.page for candidate in kept if candidate in chosen]


def _spread(pages: Iterable[Page], size: int, deadline: Deadline) -> tuple[dict[str, Page], int]:
    """Up to `size` distinct pages at even steps, and how many pages there were."""
    kept: dict[str, Page] = {}
    step, given = 1, 0
    for given, page in enumerate(pages, 1):
        deadline.check()
        if (given - 1) % step == 0:
            kept.setdefault(page.sha256, page)
        if len(kept) > size:
            kept, step = dict(list(kept.items())[::2]), step * 2
    return kept, given


def _without_strays(candidates: list[Candidate], annotated: set[str]) -> list[Candidate]:
    if len(candidates) == 1:
        return candidates
    counts = Counter(chain.from_iterable(candidate.traits for candidate in candidates))
    telling = ([t for t in candidate.traits if t[1] != PARENT] for candidate in candidates)
    if all(
        len(own) >= _PLAIN and sum(counts[trait] > 1 for trait in own) < _UNRELATED * len(own)
        for own in telling
    ) and _structures_differ(candidates):
        raise LearningError(
            "The pages share nothing that looks like a template. "
            "Learn from pages of one site that show the same kind of thing."
        )
    common = {trait for trait, count in counts.items() if count > len(candidates) / 2}
    shares = [len(common.intersection(candidate.traits)) for candidate in candidates]
    usual = median(shares)
    return [
        candidate
        for candidate, share in zip(candidates, shares, strict=True)
        if share >= _STRAY * usual or candidate.page.sha256 in annotated
    ]


def _structures_differ(candidates: list[Candidate]) -> bool:
    return all(_distance(candidates[0], other) > 0.5 for other in candidates[1:])


def _distance(a: Candidate, b: Candidate) -> float:
    return 1 - len(a.structure & b.structure) / (len(a.structure | b.structure) or 1)


def _most_varied(candidates: list[Candidate], size: int, annotated: set[str]) -> set[Candidate]:
    """The annotated pages, then always the page least like any chosen so far."""
    if len(candidates) <= size:
        return set(candidates)
    nearest = dict.fromkeys(candidates, 1.0)
    while len(candidates) - len(nearest) < size:
        chosen = max(nearest, key=lambda each: (each.page.sha256 in annotated, nearest[each]))
        del nearest[chosen]
        for other, distance in nearest.items():
            nearest[other] = min(distance, _distance(chosen, other))
    return set(candidates) - nearest.keys()
