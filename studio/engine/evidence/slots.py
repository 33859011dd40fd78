"""Slots: the values that play one part in some pages, such as all prices or all links of a menu.

They need no template, so one page is enough. `site` gathers them, and `dividing` parts them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from studio.engine.features import (
    CHARACTERS_READ,
    Name,
    Shares,
    evenly,
    gist,
    is_in_title,
    joins_texts,
    looks_of,
    names_of,
    shares,
    structure_of,
    wording_of,
)
from studio.engine.page import TEXT, Node, NodePlace, is_hidden, whole
from studio.engine.rules import Captured, Source, source_of

_VALUES_READ, _PLACES_NAMED = 15, 3
RUN = 5
"""A field of one value may now and then have this many, as a book has several authors."""
_BETWEEN, _BOX = 15, 120
_WORD = re.compile(r"[^\W\d_]{4,}")
_PIECE = re.compile(r"(?!and$).*\w.*(?<![:：])")
# Words that this share of a slot's values have beside them are the template's.
_FIXED = 0.7
CAPTIONED = re.compile(r"[^:：]{1,40}[:：]\s*(?=\S)(?!//)")

Path = tuple[str, ...]


class Slot:
    is_sifted = False
    """Whether like values beside its own were left out, for their shape."""
    is_column = False
    """Or for their position."""

    def __init__(self, places: Iterable[NodePlace], *, is_aside: bool = False, among: int = 1):
        self.places = tuple(places)
        self.is_aside = is_aside
        """Whether it stands in a menu, a footer, a list of related items or the like."""
        self.among = among
        """If only its position singles it out: how many different values it is one of."""

    @classmethod
    def of(cls, values: Iterable[Captured]) -> "Slot":
        return cls(value.place for value in values if isinstance(value.place, NodePlace))

    def having(self, places: Iterable[NodePlace]) -> "Slot":
        return Slot(places, is_aside=self.is_aside, among=self.among)

    @cached_property
    def by_page(self) -> dict[int, list[NodePlace]]:
        found: dict[int, list[NodePlace]] = {}
        for place in self.places:
            found.setdefault(place.node.page, []).append(place)
        return found

    @cached_property
    def counts(self) -> list[int]:
        """How many values there are on each page that has any, the fewest first."""
        return sorted(map(len, self.by_page.values()))

    @cached_property
    def some(self) -> list[NodePlace]:
        return evenly(self.places, _VALUES_READ)

    @cached_property
    def texts(self) -> list[str]:
        """Of some of its values."""
        return [place.text for place in self.some]

    @cached_property
    def values(self) -> frozenset[tuple[int, str]]:
        """Each value's page and gist."""
        return frozenset((place.node.page, gist(place.text)) for place in self.places)

    @cached_property
    def gists(self) -> set[str]:
        return {gist(text[:CHARACTERS_READ]) for text in set(self.texts)}

    @cached_property
    def words(self) -> Counter[str]:
        return words_in(self.texts)

    @cached_property
    def is_constant(self) -> bool:
        firsts = {(len(some), some[0].text, some[-1].text) for some in self.by_page.values()}
        return len(firsts) == 1 < len(self.by_page)

    @cached_property
    def first_names(self) -> Iterable[Name]:
        """Names are slow to find, and if one value's say nothing, the others' will not."""
        return vars(self).get("names") or names_of(self.places[0])

    @cached_property
    def names(self) -> Mapping[Name, float]:
        """With the share of its values that has each."""
        firsts = [some[0] for some in self.by_page.values()]  # Only they have a run's caption.
        named = evenly(firsts if self.is_run else self.places, _PLACES_NAMED)
        return shares([dict.fromkeys(names_of(place)) for place in named])

    @cached_property
    def looks(self) -> Shares:
        """The shapes, lengths, characters and words of its values."""
        return shares(list(map(looks_of, self.some)))

    @cached_property
    def in_title(self) -> float:
        """The share of its values that their page's title repeats."""
        return sum(is_in_title(p.text[:CHARACTERS_READ], p.page) for p in self.some) / len(
            self.some
        )

    @cached_property
    def structure(self) -> Shares:
        return shares([structure_of(place) for place in self.some])

    @cached_property
    def wording(self) -> dict[str, float]:
        """The fixed words beside its values. What varies is a neighbour, and no name."""
        found = shares([wording_of(place) for place in self.some])
        return {trait: share for trait, share in found.items() if share > _FIXED}

    @cached_property
    def glance(self) -> Shares:
        """A site has thousands of slots. At first sight, each is known by one value's place."""
        return dict.fromkeys(wording_of(self.places[0]) | structure_of(self.places[0]), 1.0)

    @cached_property
    def joins(self) -> bool:
        """Whether the values are made of several of the page's texts."""
        return all(map(joins_texts, self.some))

    @cached_property
    def tags(self) -> Path:
        return tuple(node.tag for node in self.places[0].node.lineage())

    @cached_property
    def source(self) -> Source:
        return source_of(self.tags)

    @cached_property
    def is_shown(self) -> bool:
        return self.source == "page" and not self.places[0].lens.attribute

    @cached_property
    def is_hidden(self) -> bool:
        above = self.places[0].node.lineage()
        return any(node.element is not None and is_hidden(node.element) for node in above)

    @cached_property
    def is_run(self) -> bool:
        """Whether each page's values stand close together, as a book's two authors do."""
        return (
            all(
                len(some) <= RUN and box_of(some) in some[0].node.lineage()[-3:]
                for some in self.by_page.values()
            )
            and self.is_close
        )

    @cached_property
    def is_close(self) -> bool:
        return all(all(map(are_neighbours, some[:2], some[1:3])) for some in self.by_page.values())

    @cached_property
    def uncaptioned(self) -> "Slot":
        """Without a caption that all its texts start with: "Bosch" for "Brand: Bosch"."""
        first = CAPTIONED.match(self.texts[0]) if self.is_shown else None
        if not (first and all(place.text.startswith(first[0]) for place in self.places)):
            return self
        return self.having(p._replace(start=p.start + first.end()) for p in self.places)

    @cached_property
    def with_headings(self) -> "Slot":
        """In JSON-LD an item may have a `name` that is a heading, and no mere start of its text."""
        places: list[NodePlace] = []
        for place in self.places if self.source == "json-ld" else ():
            names = (name for name in place.node.named(".name") if name.text)
            places += [
                whole(place.page, n)
                for n in names
                if not place.text.startswith(n.text.rstrip(".…"))
            ]
            places.append(place)
        if len(places) <= len(self.places):
            return self
        headed = self.having(places)
        headed.names = self.names
        return headed

    @cached_property
    def pieces(self) -> "Slot":
        """A short box of several texts, such as an address in lines, as those texts."""
        if self.counts[-1] > 1 or max(map(len, self.texts)) > _BOX or not self.joins:
            return self
        found = self.having(
            whole(place.page, node)
            for place in self.places
            for node in place.node.walk()
            if node.tag == TEXT and _PIECE.fullmatch(node.text)
        )
        found.names = self.names
        return found

    def overlap(self, other: "Slot") -> float:
        """The share of the smaller one's values that are the other's too."""
        return len(self.values & other.values) / min(len(self.values), len(other.values))


def are_neighbours(one: NodePlace, other: NodePlace) -> bool:
    """Whether no more than a comma, an "and" or an "(Editor)" stands between them."""
    between = box_of((one, other)).text.partition(one.text)[2].partition(other.text)[0]
    return len(between) <= _BETWEEN and not re.search(r"[\d:：]", between)


def words_in(texts: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(text[:CHARACTERS_READ] for text in texts).casefold()))


def box_of(places: Sequence[NodePlace]) -> Node:
    """The smallest node that holds them all."""
    box = places[0].node
    while box.parent and not box.holds(places[-1].node):
        box = box.parent
    return box


def distinct(slots: Iterable[Slot]) -> list[Slot]:
    """The first of those that have the same places, and none that has no place."""
    found: dict[object, Slot] = {}
    for slot in slots:
        found.setdefault(slot.places, slot)
    return [slot for slot in found.values() if slot.places]
