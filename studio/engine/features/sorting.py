"""Sorting pages by template, in time near linear in their number.

A page's signature is the set of its structural features: each class and id, without digits, and
each element with its two ancestors and its attributes' names. Text plays no part, nor does how
often a feature occurs, so a list of 3 results and one of 50 have the same signature.

Pages that are nearly alike gather in a bunch as they stream past, and only the bunch is kept. Then
bunches join into piles, the largest first. Each is compared with the few candidates that an index
of min-hashes offers, never with all.
"""

import heapq
import re
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from studio.engine.page import Element, Page

# A signature is a bit set of this size. The largest real pages fill a tenth of it.
_BITS = 1 << 14
# Signatures that share 45% of their features share one of this many min-hashes all but surely.
_KEYS = 16
# A min-hash that every site has says nothing, so each offers only its latest few candidates.
_CANDIDATES_A_KEY = 6
# Pages this alike (by Jaccard's measure) need no second look.
_NEARLY_ALIKE = 0.9
# On average, real pages of one template are more alike than this, and those of two are less.
_SAME_TEMPLATE = 0.47
# A pile is compared by this many of its bunches.
_WITNESSES = 12
# Enough of a page to know its template by. It bounds the time that a huge page takes.
_ELEMENTS = 20_000

_DIGITS = re.compile(r"\d+")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Signature:
    bits: int
    size: int
    keys: tuple[int, ...]

    @classmethod
    def of(cls, page: Page) -> "Signature":
        hashes = {zlib.crc32(each.encode(errors="replace")) for each in _features(page)}
        flags = bytearray(_BITS // 8)
        for each in hashes:
            flags[each % _BITS >> 3] |= 1 << (each & 7)
        bits = int.from_bytes(flags)
        return cls(bits, bits.bit_count(), tuple(heapq.nsmallest(_KEYS, hashes)))

    def likeness(self, other: "Signature") -> float:
        shared = (self.bits & other.bits).bit_count()
        return shared / (self.size + other.size - shared)


def _features(page: Page) -> set[str]:
    places, names = set(), set()
    for element, _ in zip(page.document.iter_elements(), range(_ELEMENTS), strict=False):
        tag, attributes, parent = element.tag, tuple(element.attrs), element.parent
        if isinstance(parent, Element):
            above = parent.parent
            places.add(
                (above.tag if isinstance(above, Element) else "", parent.tag, tag, *attributes)
            )
        if "class" in attributes:
            names.add((tag, ".", element.attr("class") or ""))
        if "id" in attributes:
            names.add((tag, "#", element.attr("id") or ""))
    features = {" ".join(place) for place in places}
    for tag, mark, value in names:
        features.update(tag + mark + word for word in _DIGITS.sub("", value).split())
    return features


class _Index(Generic[T]):
    """Offers the things whose signatures may be like a given one."""

    def __init__(self) -> None:
        self._by_key: dict[int, deque[T]] = defaultdict(lambda: deque(maxlen=_CANDIDATES_A_KEY))

    def add(self, signature: Signature, thing: T) -> None:
        for key in signature.keys:
            if thing not in self._by_key[key]:
                self._by_key[key].append(thing)

    def candidates(self, signature: Signature) -> Iterable[T]:
        return {thing: None for key in signature.keys for thing in self._by_key.get(key, ())}


@dataclass(eq=False, slots=True)
class _Bunch:
    signature: Signature
    pages: list[int]


@dataclass(eq=False, slots=True)
class _Pile:
    bunches: list[_Bunch] = field(default_factory=list)

    def likeness(self, other: "_Pile") -> float:
        """The mean likeness of a page of one to a page of the other."""
        total = weights = 0.0
        for mine in self.bunches[:_WITNESSES]:
            for theirs in other.bunches[:_WITNESSES]:
                weight = len(mine.pages) * len(theirs.pages)
                total += weight * mine.signature.likeness(theirs.signature)
                weights += weight
        return total / weights


class Sorter:
    """Takes pages one at a time and keeps none. They are known by their order, from 0."""

    def __init__(self) -> None:
        self._count = 0
        self._bunches: list[_Bunch] = []
        self._index: _Index[_Bunch] = _Index()

    def add(self, page: Page) -> None:
        signature = Signature.of(page)
        for bunch in self._index.candidates(signature):
            if signature.likeness(bunch.signature) >= _NEARLY_ALIKE:
                bunch.pages.append(self._count)
                break
        else:
            bunch = _Bunch(signature, [self._count])
            self._bunches.append(bunch)
            self._index.add(signature, bunch)
        self._count += 1

    def piles(self) -> list[list[int]]:
        """The pages of each template, the largest pile first."""
        piles = _join(_join([_Pile([bunch]) for bunch in self._bunches]))
        pages = [sorted(n for bunch in pile.bunches for n in bunch.pages) for pile in piles]
        return sorted(pages, key=len, reverse=True)


def _join(piles: list[_Pile]) -> list[_Pile]:
    joined: list[_Pile] = []
    index: _Index[_Pile] = _Index()
    for pile in sorted(piles, key=lambda each: -sum(len(bunch.pages) for bunch in each.bunches)):
        signature = pile.bunches[0].signature
        likeness = {other: pile.likeness(other) for other in index.candidates(signature)}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and likeness[best] >= _SAME_TEMPLATE:
            best.bunches += pile.bunches
            index.add(signature, best)
        else:
            joined.append(pile)
            index.add(signature, pile)
    return joined
