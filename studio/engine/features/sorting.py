"""Sorting pages by template, in time near linear in their number.

A page's signature is the set of its structural landmarks, without digits. Text plays no part, nor
does how often a landmark occurs, so a list of 3 results and one of 50 have the same signature.

Pages that are nearly alike gather in a bunch as they stream past, and only the bunch is kept. Then
bunches join into piles, the largest first. Each is compared with the few candidates that an index
of min-hashes offers, never with all.
"""

import heapq
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple, Self

from studio.engine.features.fingerprint import STRUCTURAL, landmarks
from studio.engine.page import Page

# A signature is a bit set of this size. The largest real pages fill a tenth of it.
_BITS = 1 << 14
# Pages of one template share one of this many min-hashes all but surely.
_KEYS = 16
# A min-hash that every site has says nothing, so each offers only its latest few candidates.
_CANDIDATES_A_KEY = 6
# Pages that share this much need no second look.
_NEARLY_ALIKE = 0.9
# On average, real pages of one template share more than this, and those of two share less.
_SAME_TEMPLATE = 0.46
# A pile is compared by this many of its bunches.
_COMPARED = 12
_DIGITS = re.compile(r"\d+")


class Signature(NamedTuple):
    bits: int
    keys: list[int]

    @classmethod
    def of(cls, page: Page) -> Self:
        names = (_DIGITS.sub("", " ".join(each)) for each in landmarks(page, STRUCTURAL))
        hashes = {zlib.crc32(name.encode(errors="replace")) for name in ("", *names)}
        bits = sum(1 << bit for bit in {each % _BITS for each in hashes})
        return cls(bits, heapq.nsmallest(_KEYS, hashes))

    def shared(self, other: "Signature") -> float:
        """Of the landmarks that either has, the share that both have: Jaccard's measure."""
        return (self.bits & other.bits).bit_count() / (self.bits | other.bits).bit_count()


Bunch = tuple[Signature, list[int]]
"""Pages that are nearly alike, with the signature of the first."""


@dataclass(eq=False, slots=True)
class _Pile:
    bunches: list[Bunch]

    def shared(self, other: "_Pile") -> float:
        """What a page of one shares with a page of the other, on average."""
        pairs = product(self.bunches[:_COMPARED], other.bunches[:_COMPARED])
        weighed = [(a.shared(b), len(mine) * len(theirs)) for (a, mine), (b, theirs) in pairs]
        return sum(share * weight for share, weight in weighed) / sum(w for _, w in weighed)

    def pages(self) -> list[int]:
        return sorted(number for _, numbers in self.bunches for number in numbers)


class _Index:
    """Finds the pile that another belongs to."""

    def __init__(self) -> None:
        self._by_key: dict[int, deque[_Pile]] = defaultdict(lambda: deque(maxlen=_CANDIDATES_A_KEY))
        self.piles: list[_Pile] = []

    def home_of(self, pile: _Pile, least: float) -> _Pile:
        """The one that shares most with it, if that is enough. Else it is added as a new one."""
        queues = [self._by_key[key] for key in pile.bunches[0][0].keys]
        shares = {other: pile.shared(other) for other in dict.fromkeys(chain(*queues))}
        home = max(shares, key=shares.__getitem__, default=pile)
        if shares.get(home, 0) < least:
            self.piles.append(home := pile)
        for queue in queues:
            if home not in queue:
                queue.append(home)
        return home


class Sorter:
    """Takes pages one at a time and keeps none. They are known by their order, from 0."""

    def __init__(self) -> None:
        self._bunches = _Index()
        self._count = 0

    def add(self, page: Page | Signature) -> None:
        signature = Signature.of(page) if isinstance(page, Page) else page
        alone = _Pile([(signature, [self._count])])
        if (home := self._bunches.home_of(alone, _NEARLY_ALIKE)) is not alone:
            home.bunches[0][1].append(self._count)
        self._count += 1

    def piles(self) -> list[list[int]]:
        """The pages of each template, the largest pile first."""
        return sorted(
            (pile.pages() for pile in _join(_join(self._bunches.piles))), key=len, reverse=True
        )


def _join(piles: Iterable[_Pile]) -> list[_Pile]:
    index = _Index()
    for each in sorted(piles, key=lambda pile: -len(pile.pages())):
        pile = _Pile(list(each.bunches))
        if (home := index.home_of(pile, _SAME_TEMPLATE)) is not pile:
            home.bunches += pile.bunches
    return index.piles
