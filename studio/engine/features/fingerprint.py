"""Landmarks, by which pages are known to be of one template.

A landmark is an element with a certain attribute, text or parent. Pages of one template share most
of theirs. A fingerprint is a small sample of those that nearly every learning page has: checking it
takes a few searches, so every page that is extracted is checked, whatever is labelled.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice

from studio.engine.features.lists import evenly
from studio.engine.page import UNSEEN, Element, Page, Text
from studio.engine.stored import Stored

TEXT, PARENT = "#text", "#parent"
Plain = tuple[str, str, str]
"""A landmark as a tuple: pages have thousands."""

STRUCTURAL = ("id", "class", PARENT)
_TELLING = ("id", "class", "href", "src", "action", "name", TEXT)
_IN_ANY_PAGE = frozenset({"html", "head", "body", "tbody", "tr", "meta"}) | UNSEEN
# Such a value needs no escaping in a selector, which is the quickest way to search.
_SIMPLE = re.compile(r"[\w :/.?=&-]+")
_LONGEST = 80
_SIZE = 24
# Below this many attributes and texts, bare structure has to serve as well.
_FEW = 8
# A landmark may be missing from a few learning pages.
_ABSENT = 0.2
_PROBES, _SPARES = 3, 5
# A redesigned header or footer leaves more than this; another site shares far less.
_REQUIRED = 0.35


class Landmark(Stored, frozen=True, dict=True):
    tag: str
    key: str
    """An attribute's name, `#text` or `#parent`."""
    value: str

    def is_in(self, page: Page) -> bool:
        document = page.document
        if self._selector:
            return document.select_one(self._selector) is not None
        if (read := _READERS.get(self.key)) is None:
            return document.find(self.tag, attrs={self.key: self.value}) is not None
        key = self.tag, self.key
        return self.value in page.view(key, lambda: set(map(read, document.iter_elements(key[0]))))

    @cached_property
    def _selector(self) -> str:
        is_simple = self.tag.isalpha() and self.key.isalpha() and _SIMPLE.fullmatch(self.value)
        return f'{self.tag}[{self.key}="{self.value}"]' if is_simple else ""


def _own_text(element: Element) -> str:
    first = element[0] if len(element) else None
    return first.data.strip() if type(first) is Text else ""


def _parent_tag(element: Element) -> str:
    return parent.tag if type(parent := element.parent) is Element else ""


_READERS = {TEXT: _own_text, PARENT: _parent_tag}


def landmarks(page: Page, keys: Sequence[str] = _TELLING) -> list[Plain]:
    """All that a page has, key by key and in page order."""
    found: list[Plain] = []
    for key in keys:
        if read := _READERS.get(key):
            found += [(e.tag, key, v) for e in page.document.iter_elements() if (v := read(e))]
        else:
            having = page.document.select(f"[{key}]")
            found += [(e.tag, key, v) for e in having if (v := e.attr(key) or "")]
    distinct = dict.fromkeys(found)
    return [each for each in distinct if len(each[2]) <= _LONGEST and each[0] not in _IN_ANY_PAGE]


def _ends(found: list[Plain]) -> list[Plain]:
    """The first and the last quarter."""
    size = max(len(found) // 4, _FEW)
    return found[:size] + found[size:][-size:]


class Fingerprint(Stored, frozen=True):
    landmarks: tuple[Landmark, ...] = ()

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "Fingerprint":
        """A few pages propose landmarks, and all of them vote."""
        probes = evenly(pages, _PROBES)
        counts = Counter[Plain]()

        def proposed(keys: Sequence[str]) -> list[Plain]:
            counts.update(chain.from_iterable(landmarks(page, keys) for page in probes))
            return [each for each, count in counts.items() if count * 2 > len(probes)]

        # Of one page, only the classes at its two ends are likely to be the site's frame.
        pool = proposed(_TELLING) if len(pages) > 1 else _ends(proposed(("class",)))
        pool = pool if len(pool) >= _FEW else proposed((PARENT,))
        others, allowed = [page for page in pages if page not in probes], _ABSENT * len(pages)

        def elect(candidates: list[Plain], size: int) -> list[Landmark]:
            spare = evenly(candidates, size * _SPARES)
            in_turn = (Landmark(*t) for start in range(_SPARES) for t in spare[start::_SPARES])
            return list(islice(filter(is_common, in_turn), size))

        def is_common(landmark: Landmark) -> bool:
            absent = len(probes) - counts[landmark.tag, landmark.key, landmark.value]
            for left, page in zip(range(len(others), 0, -1), others, strict=True):
                if absent > allowed or absent + left <= allowed:
                    break
                absent += not landmark.is_in(page)
            return absent <= allowed

        def cost(each: Landmark) -> tuple[bool, int, int]:
            """A check ends when it has found enough, so the quick and sure ones go first."""
            is_slow = each.key in _READERS
            count = counts[each.tag, each.key, each.value]
            return is_slow, -count, len(probes[0].document.find_all(each.tag))

        # Half of each kind, so that neither new class names nor new wording alone reject a page.
        chosen = elect([each for each in pool if each[1] in STRUCTURAL], _SIZE // 2)
        chosen += elect([t for t in pool if t[1] not in STRUCTURAL], _SIZE - len(chosen))
        return cls(tuple(sorted(chosen, key=cost)))

    def objection(self, page: Page) -> str | None:
        """Why the page is not of this template, if it is not."""
        found, needed = 0, _REQUIRED * len(self.landmarks)
        for landmark in self.landmarks:
            found += landmark.is_in(page)
            if found >= needed:
                return None
        if not self.landmarks:
            return None
        return (
            f"The page has {found} of the template's {len(self.landmarks)} landmarks: it is an "
            "error page, another kind of page, or the site has a new design."
        )
