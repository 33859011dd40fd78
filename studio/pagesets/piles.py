"""The page sets that the studio proposes for a mixed upload, each a pile of its arrivals."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from posixpath import dirname
from typing import Any
from urllib.parse import urlsplit

from studio import engine
from studio.engine.features import Sorter
from studio.formats.captures import printable
from studio.pagesets.models import Arrival, Upload
from studio.pagesets.services import ids, load
from studio.pagesets.writing import ROWS_A_TURN, turn

# More than a person would review. The smaller piles go with the strays.
MOST_PILES = 100
# A page set is known by this many of its pages, spread from its oldest to its newest.
PAGES_A_SET = 6
# A name is chosen by this many of a pile's pages, most of which must agree on it.
PAGES_A_NAME = 20
NAME_LENGTH = 60
# As many lines as fit beside a pile's thumbnail, and more characters than fit in one.
EXAMPLES = 3
TITLE_LENGTH = 150

_TITLE_BREAK = re.compile(r"\s+[-|–—·•»:]+\s+|:\s+")


@dataclass
class Pile:
    number: int
    kind: str
    """`template`, or `strays` (each like no other page), or `shells`."""
    name: str
    page_count: int
    examples: list[dict[str, str]]
    fits: int | None = None
    """The page set that has pages of the same template."""


class Piles:
    """Takes each of an upload's pages, in the order of their arrivals' numbers."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._sorter = Sorter()
        self._numbers: list[int] = []
        self._shells: list[int] = []

    def add(self, page: engine.Page, *, is_shell: bool) -> None:
        number = len(self._numbers) + len(self._shells)
        if is_shell:
            self._shells.append(number)
        else:
            self._numbers.append(number)
            self._sorter.add(page)

    def propose(self, on_page: Callable[[int], None]) -> list[dict[str, Any]]:
        """The piles, or none if the pages can go to the upload's own page set unasked.

        `on_page` is given the size of each stored page that is read for this.
        """
        found = self._sort(on_page)
        if self._needs_no_review(found):
            return []
        kinds: list[tuple[str, list[int], int | None]] = []
        strays: list[int] = []
        for numbers, fits in found:
            if (len(numbers) > 1 or fits or len(found) == 1) and len(kinds) < MOST_PILES:
                kinds.append(("template", numbers, fits))
            else:
                strays += numbers
        kinds += [("strays", strays, None), ("shells", self._shells, None)]
        piles: list[Pile] = []
        for kind, numbers, fits in kinds:
            if numbers:
                name = {"strays": "Other pages", "shells": "Script shells"}.get(kind)
                name = _unused(name or self._name(numbers, on_page), [pile.name for pile in piles])
                self._mark(numbers, len(piles))
                examples = self._examples(numbers, on_page)
                piles.append(Pile(len(piles), kind, name, len(numbers), examples, fits))
        return [asdict(pile) for pile in piles]

    def _sort(self, on_page: Callable[[int], None]) -> list[tuple[list[int], int | None]]:
        """Each template's arrivals, and the page set whose pages were sorted with them."""
        sets: list[int] = []
        for page_set in self._upload.project.page_sets.all():
            known = ids(page_set.pages.filter(is_shell=False).order_by("pk"))
            for page in load(_spread(known, PAGES_A_SET)):
                on_page(page.size)
                self._sorter.add(page.to_engine())
                sets.append(page_set.pk)
        count, own = len(self._numbers), self._upload.page_set_id
        found = []
        for pile in self._sorter.piles():
            votes = Counter(sets[index - count] for index in pile if index >= count)
            fits = own if own in votes else max(votes, key=votes.__getitem__, default=None)
            if numbers := [self._numbers[index] for index in pile if index < count]:
                found.append((numbers, fits))
        return sorted(found, key=lambda each: -len(each[0]))

    def _needs_no_review(self, found: list[tuple[list[int], int | None]]) -> bool:
        """A stray or two do no harm: learning leaves them out, and extraction rejects them."""
        page_set = self._upload.page_set
        if page_set is None or not found:
            return page_set is not None
        belongs_elsewhere = found[0][1] not in (None, page_set.pk) and page_set.pages.exists()
        foreign = [numbers for numbers, fits in found if len(numbers) > 1 and fits != page_set.pk]
        return not belongs_elsewhere and len(foreign) <= (0 if page_set.pages.exists() else 1)

    def _name(self, numbers: list[int], on_page: Callable[[int], None]) -> str:
        """What most of the pages share: their site, a folder of their own, or a part of titles."""
        sample = self._upload.arrivals.filter(number__in=_spread(numbers, PAGES_A_NAME))
        hints: Counter[tuple[int, str]] = Counter()
        for arrival in sample:
            on_page(arrival.size)
            pieces = _TITLE_BREAK.split(_title(arrival))
            folder = "" if arrival.name == arrival.url else dirname(arrival.name)
            own = [(0, _site(arrival.url)), (1, folder), *((2, piece) for piece in pieces)]
            hints.update(hint for hint in dict.fromkeys(own) if hint[1].strip())
        shared = [
            (rank, name)
            for (rank, name), count in hints.items()
            if count > len(sample) / 2 and (rank != 1 or self._sets_apart(name, len(numbers)))
        ]
        _, name = min(shared, key=lambda hint: (hint[0], len(hint[1])), default=(0, "Pages"))
        return printable(name)[:NAME_LENGTH].strip()

    def _examples(self, numbers: list[int], on_page: Callable[[int], None]) -> list[dict[str, str]]:
        examples = []
        for arrival in self._upload.arrivals.filter(number__in=_spread(numbers, EXAMPLES)):
            on_page(arrival.size)
            title = printable(_title(arrival)[:TITLE_LENGTH])
            examples.append({"name": arrival.name, "title": title})
        return examples

    def _sets_apart(self, folder: str, page_count: int) -> bool:
        arrivals = self._upload.arrivals
        return (
            arrivals.filter(name__startswith=f"{folder}/").count() <= page_count < arrivals.count()
        )

    def _mark(self, numbers: list[int], pile: int) -> None:
        for start in range(0, len(numbers), ROWS_A_TURN):
            with turn():
                some = numbers[start : start + ROWS_A_TURN]
                self._upload.arrivals.filter(number__in=some).update(pile=pile)


def _spread(items: list[int], size: int) -> list[int]:
    if len(items) <= size:
        return items
    return [items[index * (len(items) - 1) // (size - 1)] for index in range(size)]


def _title(arrival: Arrival) -> str:
    title = arrival.to_engine().document.find("title")
    return " ".join(title.text.split()) if title else ""


def _site(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def _unused(name: str, taken: Sequence[str]) -> str:
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)
