"""The page sets that the studio proposes for a mixed upload, each a pile of its arrivals."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from studio import engine
from studio.engine.features import evenly
from studio.formats.sorting import SiteSorter, title_of, unused
from studio.pagesets import captures
from studio.pagesets.models import Upload
from studio.pagesets.services import ids, load
from studio.pagesets.writing import ROWS_A_TURN, turn

# More sites than a project has. The smaller piles go with the strays.
MOST_PILES = 300
# A page set is known by this many of its pages, spread from its oldest to its newest.
PAGES_A_SET = 6
# As many lines as fit beside a pile's thumbnail, and more characters than fit in one.
EXAMPLES = 3
TITLE_LENGTH = 150

OnPage = Callable[[int], None]


@dataclass
class Pile:
    number: int
    kind: str
    """`template`, or `strays` (each like no other page), or `shells`."""
    name: str
    page_count: int
    examples: list[dict[str, str]]
    fits: int | None = None
    """The page set that has pages of the same site and template."""


class _Found(NamedTuple):
    pages: list[int]
    """By their order in the sorter."""
    fits: int | None
    is_stray: bool


class Piles:
    """Takes each of an upload's pages, in the order of their arrivals' numbers."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._sorter = SiteSorter()
        self._numbers: list[int] = []
        self._urls: list[str] = []
        self._shells: list[int] = []

    def add(self, page: engine.Page, *, is_shell: bool) -> None:
        number = len(self._numbers) + len(self._shells)
        if is_shell:
            self._shells.append(number)
        else:
            self._numbers.append(number)
            self._urls.append(page.url or "")
            self._sorter.add(page)

    def propose(self, on_page: OnPage) -> list[dict[str, Any]]:
        """The piles, or none if the pages can go to the upload's own page set unasked.

        `on_page` is given the size of each stored page that is read for this.
        """
        found = self._sort(on_page)
        if self._needs_no_review(found):
            return []
        piles: list[Pile] = []
        strays: list[int] = []

        def read(number: int) -> engine.Page:
            arrival = self._upload.arrivals.get(number=number)
            on_page(arrival.size)
            return arrival.to_engine()

        def add(kind: str, name: str, numbers: list[int], fits: int | None = None) -> None:
            self._mark(numbers, len(piles))
            shown = map(read, evenly(numbers, EXAMPLES))
            examples = [{"name": p.name, "title": title_of(p)[:TITLE_LENGTH]} for p in shown]
            name = unused(name, [pile.name for pile in piles])
            piles.append(Pile(len(piles), kind, name, len(numbers), examples, fits))

        for pages, fits, is_stray in found:
            numbers = [self._numbers[page] for page in pages]
            if (is_stray and not fits and len(found) > 1) or len(piles) == MOST_PILES:
                strays += numbers
            else:
                name = self._sorter.name(pages, lambda page: read(self._numbers[page]))
                add("template", name, numbers, fits)
        if strays:
            add("strays", "Other pages", strays)
        if self._shells:
            add("shells", "Script shells", self._shells)
        return [asdict(pile) for pile in piles]

    def _sort(self, on_page: OnPage) -> list[_Found]:
        """Each pile's arrivals, and the page set whose pages were sorted with them."""
        count, own = len(self._numbers), self._upload.page_set_id
        sets: dict[int, int] = {}
        for page_set in self._upload.project.page_sets.all():
            known = ids(page_set.pages.filter(is_shell=False).order_by("pk"))
            for page in load(evenly(known, PAGES_A_SET)):
                on_page(page.size)
                sets[count + len(sets)] = page_set.pk
                self._sorter.add(page.to_engine())
        piles = self._sorter.piles()
        # A set that has several sites of one template was put together by someone, and takes more.
        sites: dict[tuple[int, int], set[str]] = defaultdict(set)
        for pile in piles:
            for known_page in filter(sets.get, pile.pages):
                sites[pile.template, sets[known_page]].add(self._sorter.sites[known_page])
        found = []
        for pile in piles:
            votes = Counter(sets[page] for page in pile.pages if page in sets)
            is_own = own in votes or len(sites[pile.template, own or 0] - {""}) > 1
            fits = own if is_own else max(votes, key=votes.__getitem__, default=None)
            if pages := [page for page in pile.pages if page < count]:
                found.append(_Found(pages, self._home(pages) or fits, pile.is_stray))
        return sorted(found, key=lambda each: -len(each.pages))

    def _home(self, pages: list[int]) -> int | None:
        """The set that has most of these addresses already, however the site looks today."""
        urls = {self._urls[page] for page in evenly(pages, PAGES_A_SET)} - {""}
        sets = self._upload.project.page_sets.all() if urls else ()
        homes = [each.pk for each in sets if 2 * len(captures.newest(each, urls)) > len(urls)]
        own = self._upload.page_set_id
        return own if own in homes else next(iter(homes), None)

    def _needs_no_review(self, found: list[_Found]) -> bool:
        """A stray or two do no harm: learning leaves them out, and extraction rejects them."""
        page_set = self._upload.page_set
        if page_set is None or not found:
            return page_set is not None
        belongs_elsewhere = found[0].fits not in (None, page_set.pk) and page_set.pages.exists()
        foreign = [each for each in found if len(each.pages) > 1 and each.fits != page_set.pk]
        return not belongs_elsewhere and len(foreign) <= (0 if page_set.pages.exists() else 1)

    def _mark(self, numbers: list[int], pile: int) -> None:
        for start in range(0, len(numbers), ROWS_A_TURN):
            with turn():
                some = numbers[start : start + ROWS_A_TURN]
                self._upload.arrivals.filter(number__in=some).update(pile=pile)
