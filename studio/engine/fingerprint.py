"""A small sample of a whole template, which tells its pages from foreign ones.

A landmark is something that nearly every learning page has: an element with a certain attribute,
text or parent. A page of the template has most of them, whatever is labelled.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from studio.engine.page import Element, Page, Text
from studio.engine.text import UNSEEN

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
_COMMON = 0.8
# A redesigned header or footer leaves more than this; another site shares far less.
_REQUIRED = 0.35


@dataclass(frozen=True)
class Landmark:
    tag: str
    key: str
    """An attribute's name, `#text` or `#parent`."""
    value: str

    def is_in(self, page: Page) -> bool:
        if self.key not in (TEXT, PARENT):
            return page.document.find(self.tag, attrs={self.key: self.value}) is not None
        return any(
            self.value == (_own_text(element) if self.key == TEXT else _parent_tag(element))
            for element in page.document.iter_elements(self.tag)
        )


def _own_text(element: Element) -> str:
    first = element[0] if len(element) else None
    return first.data.strip() if isinstance(first, Text) else ""


def _parent_tag(element: Element) -> str:
    return parent.tag if isinstance(parent := element.parent, Element) else ""


def traits(page: Page) -> dict[Trait, None]:
    """Everything in a page that could be a landmark, in page order."""
    found: dict[Trait, None] = {}
    for element in page.document.iter_elements():
        if (tag := element.tag) in _IN_ANY_PAGE:
            continue
        found[tag, PARENT, _parent_tag(element)] = None
        for name in element.attrs:
            if name in _STRUCTURAL or name in _CONTENT:
                found[tag, name, element.attr(name) or ""] = None
        found[tag, TEXT, _own_text(element)] = None
    return {trait: None for trait in found if 0 < len(trait[2]) <= _LONGEST}


def is_structural(trait: Trait) -> bool:
    return trait[1] in (*_STRUCTURAL, PARENT)


@dataclass(frozen=True)
class Fingerprint:
    landmarks: tuple[Landmark, ...] = ()

    @classmethod
    def of(cls, pages: Sequence[dict[Trait, None]]) -> "Fingerprint":
        counts = Counter(trait for page in pages for trait in page)
        common = [trait for trait, count in counts.items() if count >= _COMMON * len(pages)]
        if len(pages) == 1:  # Nothing tells one page's texts, links and ids from its data.
            common = [trait for trait in common if trait[1] in ("class", PARENT)]
        telling = [trait for trait in common if trait[1] != PARENT]
        pool = telling if len(telling) >= _FEW else common
        # Half of each kind, so that neither new class names nor new wording alone reject a page.
        structure = _spread([trait for trait in pool if is_structural(trait)], _SIZE // 2)
        content = _spread([t for t in pool if not is_structural(t)], _SIZE - len(structure))
        chosen = {*structure, *content}
        cheapest_first = sorted(pool, key=lambda trait: trait[1] in (TEXT, PARENT))
        return cls(tuple(Landmark(*trait) for trait in cheapest_first if trait in chosen))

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


def _spread(items: list[Trait], size: int) -> list[Trait]:
    if len(items) <= size:
        return items
    return [items[index * len(items) // size] for index in range(size)]
