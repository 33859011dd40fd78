"""Choosing the pages to learn from: varied, without copies, and without strays."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from studio.engine.errors import LearningError
from studio.engine.features.sorting import Signature, Sorter
from studio.engine.limits import LEARNING_PAGES, Deadline
from studio.engine.page import Page

# The sample is chosen among this many times its size, spread evenly over the input.
_POOL_FACTOR = 3
# Nearly all pages of two sites share less than this, and those of one site three times as much.
_UNRELATED = 0.11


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
    sorter, signatures = Sorter(), {}
    for page in pool.values():
        deadline.check()
        signatures[page] = Signature.of(page)
        sorter.add(signatures[page])
    main = sorter.piles()[0]
    pairs = combinations(signatures.values(), 2)
    if len(pool) > 1 and all(a.shared(b) < _UNRELATED for a, b in pairs):
        raise LearningError(
            "The pages share nothing that looks like a template. "
            "Learn from pages of one site that show the same kind of thing."
        )
    if len(main) * 2 > len(pool):  # The pages of other piles are strays, such as error pages.
        signatures = {
            page: signature
            for number, (page, signature) in enumerate(signatures.items())
            if number in main or page.sha256 in annotated
        }
    return _most_varied(signatures, size, annotated)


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


def _most_varied(signatures: dict[Page, Signature], size: int, annotated: set[str]) -> list[Page]:
    """The annotated pages, then always the page that shares least with any chosen so far."""
    left = dict.fromkeys(signatures, 0.0)
    while left and len(signatures) - len(left) < size:
        chosen = min(left, key=lambda page: (page.sha256 not in annotated, left[page]))
        del left[chosen]
        for page, shared in left.items():
            left[page] = max(shared, signatures[chosen].shared(signatures[page]))
    return [page for page in signatures if page not in left]
