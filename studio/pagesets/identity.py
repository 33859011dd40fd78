"""Which of an upload's pages are pages that the set has already.

An address settles it. A name alone does not: today's `1.html` may be yesterday's with a new price,
or the first page of another folder. Two namesakes are one page if they have the same bytes, or the
same title and heading, which no other page has. Of other namesakes, someone must say. If nobody can
be asked, their texts do: the next crawl of a site repeats most of the last one's.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from studio.formats.naming import unnumbered
from studio.pagesets.models import Arrival, Blob, Namesakes, Page, PageSet

OTHER_PAGES = "others"
"""In place of one of `Namesakes`: the answer that those which were asked about are other pages."""

# Titles and first headings are short. The bound keeps a page of unclosed tags quick to search.
_HEADINGS = [
    re.compile(rb"(?is)<%s\b[^<>]{0,500}>(.{0,2000}?)</%s" % (t, t)) for t in (b"title", b"h1")
]
_OPENINGS = [re.compile(rb"(?i)<title\b"), re.compile(rb"(?i)<h1\b")]
_TAG = re.compile(rb"<[^<>]*>")
_PAGES_READ, _BYTES_READ = 10, 1_000_000
_ADDRESS = re.compile(r"https?://\S+")


def heading_hash(raw: bytes) -> str:
    """Of the page's title and first heading. Empty if it has neither."""
    words: list[bytes] = []
    for opening, heading in zip(_OPENINGS, _HEADINGS, strict=True):
        if (start := opening.search(raw)) and (found := heading.match(raw, start.start())):
            words += _TAG.sub(b" ", found[1]).split()
    return hashlib.sha256(b" ".join(words)).hexdigest()[:16] if words else ""


class Card(NamedTuple):
    """What tells one page or arrival from another."""

    pk: int
    name: str
    sha256: str
    url: str
    heading: str
    seen_at: datetime | None

    @property
    def address(self) -> str:
        """A fetched page is named by the address that was asked for, and `url` is where it led."""
        return self.name if _ADDRESS.fullmatch(self.name) else self.url

    @property
    def is_crawled(self) -> bool:
        """Whether its name is its address, and not a file's."""
        return bool(self.url) and self.name.startswith(("http://", "https://"))


def cards(rows: QuerySet[Page] | QuerySet[Arrival]) -> list[Card]:
    columns = ("pk", "name", "blob_id", "url", "heading", "seen_at")
    return [Card(*row) for row in rows.values_list(*columns)]


class Matching:
    """`same` has the set's page for each arrival that is one of them, by the arrival's id.

    `unsure` has the pairs of arrival and page that only share a name.
    """

    def __init__(self, arrivals: QuerySet[Arrival], page_set: PageSet, namesakes: str) -> None:
        self.arrivals, self.known = cards(arrivals), cards(page_set.pages.order_by("pk"))
        self.same: dict[int, Card] = {}
        self.unsure: list[tuple[Card, Card]] = []
        self._taken: set[int] = set()
        self._by_address()
        self._by_name(lambda card: card.sha256)
        if namesakes == Namesakes.PAGES:
            return
        telling = _telling(self.arrivals, self.known)
        self._by_name(lambda card: card.heading if card.heading in telling else "")
        sure = set(self.same)
        self._by_name(lambda card: "any")
        guessed = self.same.keys() - sure
        pairs = [(each, self.same[each.pk]) for each in self.arrivals if each.pk in guessed]
        if namesakes == Namesakes.CAPTURES or not pairs:
            return
        if namesakes or not _is_next_crawl(pairs, self.known):
            self.unsure = [(arrival, self.same.pop(arrival.pk)) for arrival, _ in pairs]

    def _by_address(self) -> None:
        """Files that were saved from one address are pages of a script's making: names decide."""
        saved = (
            Counter(card.url for card in side if not card.is_crawled)
            for side in (self.arrivals, self.known)
        )
        shared = {url for counts in saved for url, count in counts.items() if count > 1}
        known = {card.address: card for card in reversed(self.known) if card.address}
        for arrival in self.arrivals:
            page = known.get(arrival.address)
            if page and (arrival.address not in shared or (arrival.is_crawled and page.is_crawled)):
                self.same[arrival.pk] = page
                self._taken.add(page.pk)

    def _by_name(self, mark: Callable[[Card], str]) -> None:
        """Pair those of one name and one mark, unless their addresses differ."""
        free: dict[tuple[str, str, str], dict[int, Card]] = defaultdict(dict)
        for page in self.known:
            if page.pk not in self._taken and mark(page):
                for name in {page.name, unnumbered(page.name)}:
                    for address in (page.address, "*"):
                        free[name, mark(page), address][page.pk] = page
        for arrival in self.arrivals:
            if arrival.pk in self.same:
                continue
            for address in (arrival.address, "") if arrival.address else ("*",):
                if found := self._take(free.get((arrival.name, mark(arrival), address), {})):
                    self.same[arrival.pk] = found
                    break

    def _take(self, pages: dict[int, Card]) -> Card | None:
        while pages:
            page = pages.pop(next(iter(pages)))
            if page.pk not in self._taken:
                self._taken.add(page.pk)
                return page
        return None


def _is_next_crawl(pairs: Sequence[tuple[Card, Card]], known: Sequence[Card]) -> bool:
    """Whether the arrivals repeat most of the texts that set their namesakes apart from each other.

    They are taken together, since the records of a list move from page to page.
    """
    arrivals, pages = zip(*pairs[:_PAGES_READ], strict=True)
    others = [each for each in known[: 2 * _PAGES_READ] if each not in pages][:_PAGES_READ]
    if len(known) == 1 and arrivals[0].heading != pages[0].heading:
        return False  # With no second page, its template cannot be told from its content.
    texts = [_texts(each) for each in (*pages, *others)]
    counts = Counter(text for each in texts for text in each)
    own = {text for each in texts[: len(pages)] for text in each if counts[text] == 1}
    return 2 * len(own & set().union(*map(_texts, arrivals))) > len(own)


def _texts(card: Card) -> set[bytes]:
    raw = Blob.objects.get(pk=card.sha256).read()[:_BYTES_READ]
    return {text.strip() for text in _TAG.split(raw)} - {b""}


def _telling(*sides: Sequence[Card]) -> set[str]:
    """The headings that one page alone has, on a site that is seen to vary them."""
    counts = [Counter(_headings(side)) for side in sides]
    seen = {heading for each in counts for heading in each}
    return {h for h in seen if all(each[h] <= 1 for each in counts)} if len(seen) > 1 else set()


def _headings(side: Iterable[Card]) -> Iterable[str]:
    return (card.heading for card in side if card.heading)
