"""A small sample of a whole template, which tells its pages from foreign ones.

A landmark is something that nearly every learning page has: an element with a certain attribute,
text or parent. A page of the template has most of them, whatever is labelled.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import TypeVar

from studio.engine.page import UNSEEN, Element, Page, Text
from studio.engine.stored import Stored

T = TypeVar("T")
TEXT, PARENT = "#text", "#parent"
Trait = tuple[str, str, str]
"""A landmark as a plain tuple: pages have thousands."""

_STRUCTURAL = ("id", "class")
_CONTENT = ("href", "src", "action", "name")
_IN_ANY_PAGE = frozenset({"html", "head", "body", "tbody", "tr", "meta"}) | UNSEEN
_LONGEST = 80
_SIZE = 24
# Below this many attributes and texts, bare structure has to serve as well.
_FEW = 8
# A landmark may be missing from a few learning pages.
_ABSENT = 0.2
_PROBES, _SPARES = 3, 5
# A redesigned header or footer leaves more than this; another site shares far less.
_REQUIRED = 0.35


class Landmark(Stored, frozen=True):
    tag: str
    key: str
    """An attribute's name, `#text` or `#parent`."""
    value: str

    def is_in(self, page: Page) -> bool:
        return page.view(self, lambda: self._first(page) is not None)

    def _first(self, page: Page) -> Element | None:
        if self.key not in (TEXT, PARENT):
            return page.document.find(self.tag, attrs={self.key: self.value})
        read = _own_text if self.key == TEXT else _parent_tag
        elements = page.document.iter_elements(self.tag)
        return next((element for element in elements if read(element) == self.value), None)


def _own_text(element: Element) -> str:
    first = element[0] if len(element) else None
    return first.data.strip() if type(first) is Text else ""


def _parent_tag(element: Element) -> str:
    return parent.tag if type(parent := element.parent) is Element else ""


def traits(page: Page) -> dict[Trait, None]:
    """Everything in a page that could be a landmark, kind by kind and in page order."""
    document = page.document
    found: list[Trait] = []
    for name in (*_STRUCTURAL, *_CONTENT):
        found += [(e.tag, name, e.attr(name) or "") for e in document.select(f"[{name}]")]
    elements = list(document.iter_elements())
    found += [(element.tag, TEXT, _own_text(element)) for element in elements]
    found += [(element.tag, PARENT, _parent_tag(element)) for element in elements]
    return {
        trait: None
        for trait in dict.fromkeys(found)
        if 0 < len(trait[2]) <= _LONGEST and trait[0] not in _IN_ANY_PAGE
    }


def is_structural(trait: Trait) -> bool:
    return trait[1] in (*_STRUCTURAL, PARENT)


class Fingerprint(Stored, frozen=True):
    landmarks: tuple[Landmark, ...] = ()

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "Fingerprint":
        """A few pages propose landmarks, and all of them vote."""
        probes = _spread(pages, _PROBES)
        counts = Counter(chain.from_iterable(map(traits, probes)))
        common = [trait for trait, count in counts.items() if count * 2 > len(probes)]
        if len(pages) == 1:  # Nothing tells one page's texts, links and ids from its data.
            common = [trait for trait in common if trait[1] in ("class", PARENT)]
        telling = [trait for trait in common if trait[1] != PARENT]
        pool = telling if len(telling) >= _FEW else common
        others = [page for page in pages if page not in probes]

        def elect(candidates: list[Trait], size: int) -> list[Landmark]:
            spare = _spread(candidates, size * _SPARES)
            in_turn = (Landmark(*t) for start in range(_SPARES) for t in spare[start::_SPARES])
            return list(islice(filter(is_common, in_turn), size))

        def is_common(landmark: Landmark) -> bool:
            absent = len(probes) - counts[landmark.tag, landmark.key, landmark.value]
            return absent + sum(not landmark.is_in(page) for page in others) <= _ABSENT * len(pages)

        # Half of each kind, so that neither new class names nor new wording alone reject a page.
        chosen = elect([trait for trait in pool if is_structural(trait)], _SIZE // 2)
        chosen += elect([t for t in pool if not is_structural(t)], _SIZE - len(chosen))
        return cls(tuple(sorted(chosen, key=lambda each: each.key in (TEXT, PARENT))))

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


def _spread(items: Sequence[T], size: int) -> Sequence[T]:
    if len(items) <= size:
        return items
    return [items[index * len(items) // size] for index in range(size)]
