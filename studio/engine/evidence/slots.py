"""Slots: the values that play one part in some pages, such as all prices or all links of a menu.

They need no template, so one page is enough. The nodes at one path of tags are a slot. If a page
has several, they are divided by their marks, then by their captions, then by shape or position,
and each part is a slot too: nothing says yet whether a list is wanted or one of its items.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from math import sqrt

from studio.engine.evidence.focus import Focus
from studio.engine.features import (
    CHARACTERS_READ,
    Name,
    Shares,
    Vocabulary,
    as_caption,
    caption_of,
    cues,
    evenly,
    first_class,
    gist,
    how_like,
    is_in_title,
    joins_texts,
    names_of,
    rarity,
    shape,
    shares,
    structure_of,
    value_traits,
    wording_of,
)
from studio.engine.limits import Deadline
from studio.engine.page import (
    LINKED,
    MAX_DEPTH,
    STATE,
    TEXT,
    VISIBLE,
    Lens,
    Node,
    NodePlace,
    Page,
    Reading,
    is_hidden,
    is_json,
    root_of,
    whole,
)
from studio.engine.rules import Captured, Route, Source, lone_trunk, source_of, walk

_VALUES_READ, _PLACES_NAMED, _SLOTS_WEIGHED = 15, 3, 80
# An element with more nodes in it than this is no one value, unless it is made of paragraphs.
_VALUE_SIZE = 25
# What all pages have word for word, with this many links in it, is the site's frame.
_FRAME_LINKS = 6
# Of like values in a page, only the first few are offered one by one.
_POSITIONS = 3
_RUN = 5
# Words that this share of a slot's values have beside them are the template's.
_FIXED = 0.7
# More like values than this on every page are a long list, and no table of captioned facts.
_CAPTIONED_ROWS = 150
# In focus are this many texts from the page's start and from its main heading, and what stands
# within this many elements of a mark that names a field.
_OPENING, _AFTER_TITLE, _UNDER_MARK, _NEVER_DARK = 40, 60, 5, 2 * MAX_DEPTH
# Scripts' data is vast. What a page is about stands near the top of it.
_DATA_NODES = 1500
_PASSED = frozenset({"nav", "select", "noscript", "br"})
_ATTRIBUTES = {"a": "href", "link": "href", "input": "value", "time": "datetime"}
_ASIDE_WORDS = """nav navigation navbar menu footer sidebar aside breadcrumb related similar
    recommended recommendation upsell crosssell carousel recently comment review minicart modal
    popup cookie newsletter sponsored"""
_ASIDES = Vocabulary(_ASIDE_WORDS.split())
_CAPTIONED = re.compile(r"[^:：]{1,40}[:：]\s*(?=\S)(?!//)")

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
    def is_constant(self) -> bool:
        firsts = {(len(some), some[0].text, some[-1].text) for some in self.by_page.values()}
        return len(firsts) == 1 < len(self.by_page)

    @cached_property
    def names(self) -> Mapping[Name, float]:
        """With the share of its values that has each."""
        return shares([dict.fromkeys(names_of(p)) for p in evenly(self.places, _PLACES_NAMED)])

    @cached_property
    def looks(self) -> Shares:
        """The shapes, lengths, characters and words of its values."""
        return shares(
            [
                value_traits(text[:CHARACTERS_READ], len(text), is_in_title(text, place.page))
                for text, place in zip(self.texts, self.some, strict=True)
            ]
        )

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
        return all(
            len(some) <= _RUN and box_of(some) in some[0].node.lineage()[-3:]
            for some in self.by_page.values()
        )

    @cached_property
    def uncaptioned(self) -> "Slot":
        """Without a caption that all its texts start with: "Bosch" for "Brand: Bosch"."""
        first = _CAPTIONED.match(self.texts[0]) if self.is_shown else None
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

    def overlap(self, other: "Slot") -> float:
        """The share of the smaller one's values that are the other's too."""
        return len(self.values & other.values) / min(len(self.values), len(other.values))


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


class Site:
    """Some pages of one template, and their slots."""

    def __init__(
        self, pages: Sequence[Page], deadline: Deadline, focus: Focus | None = None
    ) -> None:
        """With a `focus`, slots have only the values that it finds worth a look."""
        self.pages = {root_of(page).page: page for page in pages}
        self.deadline, self._focus = deadline, focus
        self._texts = {number: page.document.text for number, page in self.pages.items()}
        self._families: dict[tuple[Path, Lens, bool], list[Node]] = {}
        self._valued: set[tuple[Path, Lens]] = set()
        self._order: dict[Node, int] = {}
        self._sizes: dict[Node, int] = {}
        self._titles: dict[int, list[int]] = {}
        self._said = 0
        for page in self.pages.values():
            root, said = root_of(page), self._said
            self._elements = len(page.document.select("body *"))
            self._heads = {n for h in page.document.select("h1") for n in _above(root.find(h))}
            self._lit_until = said + _OPENING * (1 if self._heads else 3)
            for top in (*root.children, *root.named(LINKED)):
                self._visit(top, (), _NEVER_DARK * bool(top.datum or not focus), is_aside=False)
            self._sizes[root] = self._said - said
        self.slots = self._gathered()

    @cached_property
    def script_slots(self) -> list[Slot]:
        for page in self.pages.values():
            queue = [(top, (top.tag, *top.marks), False) for top in root_of(page).named(STATE)]
            for node, path, is_aside in islice(queue, _DATA_NODES):
                self.deadline.check()
                if node.datum and isinstance(node.datum.value, dict | list):
                    is_aside = is_aside or bool(_ASIDES.match(node.tag))
                    queue += [(child, (*path, child.tag), is_aside) for child in node.children]
                elif not self._focus or self._focus.reads(Lens(f"data-{node.tag[1:]}")):
                    self._note(node, path, VISIBLE, is_aside=is_aside)
        return self._gathered()

    @cached_property
    def weight(self) -> Callable[[str], float]:
        """How much a trait counts: the fewer slots have it, the more."""
        some = evenly([slot for slot in self.slots if slot.is_shown] or self.slots, _SLOTS_WEIGHED)
        return cache(rarity([{**s.looks, **s.glance} for s in some]))

    def likeness(self, one: Shares, other: Shares) -> float:
        """From 0 to 1. It goes both ways: what only one of them has counts against it."""
        return sqrt(how_like(one, other, self.weight) * how_like(other, one, self.weight))

    def follow(self, route: Route) -> Slot:
        trunk = lone_trunk(route)
        return Slot.of(v for page in self.pages.values() for v in walk(trunk, page).captured)

    def reread(self, slot: Slot, reading: Reading) -> Slot:
        return slot.having(
            NodePlace(self.pages[node.page], node, reading.lens, start, start + len(text))
            for node in dict.fromkeys(place.node for place in slot.places)
            for text, start in reading.parts(node)
        )

    def distance(self, node: Node) -> int | None:
        """How many texts stand between a node and its page's main heading, if there is one."""
        own = self._order.get(node)
        titles = self._titles.get(node.page, ()) if own is not None else ()
        return min((max(own - at, 2 * (at - own)) for at in titles if own), default=None)

    def opens_page(self, node: Node) -> bool:
        """Whether it is among its page's very first texts, as the site's name is."""
        start = self._order[root_of(self.pages[node.page]).children[0]]
        return self._order.get(node, -1) - start in range(3)

    def share_of(self, node: Node) -> float:
        """Of its page's texts outside the site's frame, the share that is in a node."""
        return self._sizes.get(node, 0) / (self._sizes[root_of(self.pages[node.page])] or 1)

    def _visit(self, node: Node, above: Path, light: int, *, is_aside: bool) -> int:
        """Note the values at and below a node. Gives the number of nodes there.

        For `light` more levels down, everything is in focus.
        """
        path, said, focus = (*above, node.tag), self._said, self._focus
        self._order[node] = said
        if node.tag == TEXT:
            self._said += 1
            if focus and (reach := focus.reach(node.text)):
                self._lit_until = max(self._lit_until, said + reach)
            if len(node.siblings) > 1 and (light > 0 or said < self._lit_until):
                self._note(node, path, VISIBLE, is_aside=is_aside)
            return 1
        if node not in self._heads:
            if node.tag in _PASSED or len(path) >= MAX_DEPTH or self._is_frame(node):
                return _VALUE_SIZE * bool(node.content)
            is_aside = is_aside or self._is_aside(node)
        elif node.tag == "h1" and node.text:
            self._titles.setdefault(node.page, []).append(said)
            self._lit_until = max(self._lit_until, said + _AFTER_TITLE)
        self.deadline.check()
        if focus and light < _UNDER_MARK and (node.tag == "meta" or focus.names(node)):
            light = _UNDER_MARK
        for lens in _lenses(node):
            is_lit = light > 0 or said < self._lit_until or lens.attribute.startswith("data-")
            if not focus or (is_lit and focus.reads(lens)):
                self._note(node, path, lens, is_aside=is_aside)
        children = node.children
        size = 1 + sum(self._visit(c, path, light - 1, is_aside=is_aside) for c in children)
        self._sizes[node] = self._said - said
        is_value = self._said > said and (
            size <= _VALUE_SIZE or sum(child.tag == "p" for child in children) > 1
        )
        if node.datum or (is_value and (light > 0 or said < self._lit_until)):
            is_wrapper = not node.datum and len(children) == 1 and children[0].tag != TEXT
            self._note(node, path, VISIBLE, is_aside=is_aside, is_wrapper=is_wrapper)
        return size

    def _note(
        self, node: Node, path: Path, lens: Lens, *, is_aside: bool, is_wrapper: bool = False
    ) -> None:
        """A family in which every node only wraps another has no values of its own."""
        self._families.setdefault((path, lens, is_aside), []).append(node)
        if not is_wrapper:
            self._valued.add((path, lens))

    def _is_aside(self, node: Node) -> bool:
        """A box that has a third of the page is no aside, even if its class is `with-sidebar`."""
        if not any(map(_ASIDES.match, (node.tag, *node.marks))):
            return False
        return node.element is None or len(node.element.select("*")) * 3 < self._elements

    def _is_frame(self, node: Node) -> bool:
        element = node.element
        if element is None or len(self.pages) == 1 or len(node.content) < 2 or node.is_inline:
            return False
        if len(element.select("a")) < _FRAME_LINKS:
            return False
        text = element.text
        return all(text in other for page, other in self._texts.items() if page != node.page)

    def _gathered(self) -> list[Slot]:
        slots: list[Slot] = []
        for (path, lens, is_aside), nodes in self._families.items():
            if (path, lens) in self._valued:
                self.deadline.check()
                places = [
                    NodePlace(self.pages[node.page], node, lens, 0, len(text))
                    for node in nodes
                    if (text := lens.read(node)).strip(":：|,") and not is_json(text)
                ]
                slots += _divided(Slot(places, is_aside=is_aside), _DIVIDERS) if places else ()
        self._families = {}
        return distinct([*slots, *self._joined(slots)])

    def _joined(self, slots: Iterable[Slot]) -> Iterator[Slot]:
        """A part that some pages wrap in one way and some in another is known by its name."""
        alike: dict[Hashable, list[Slot]] = {}
        for slot in slots:
            if len(slot.by_page) < len(self.pages) and not (slot.is_sifted or slot.is_column):
                place = slot.places[0]
                marks = tuple(node.marks[:1] for node in place.node.lineage()[-2:])
                if slot.among == 1 and (any(marks) or slot.tags[-1] == "h1"):
                    key = (marks, slot.tags[-2:], place.lens, slot.is_aside, caption_of(place))
                    alike.setdefault(key, []).append(slot)
        for first, *others in alike.values():
            pages = first.by_page
            for slot in others:
                pages = pages | slot.by_page if pages.keys().isdisjoint(slot.by_page) else pages
            if pages is not first.by_page:
                yield first.having(place for some in pages.values() for place in some)


def _above(node: Node | None) -> list[Node]:
    return node.lineage() if node else []


def _lenses(node: Node) -> Iterator[Lens]:
    if node.tag == "img":
        yield Lens("src", "image")
    for name in node.element.attrs if node.element is not None else ():
        if name in ("content", "alt", "title", _ATTRIBUTES.get(node.tag)) or name.startswith(
            "data-"
        ):
            yield Lens(name)


def _marks(place: NodePlace) -> Hashable:
    node = place.node
    found: list[Hashable] = []
    while node.parent and len(found) < 3:
        found.append(node.marks[:1] if node.marks and "=" in node.marks[0] else first_class(node))
        node = node.parent
    return tuple(found)


def _ids(place: NodePlace) -> Hashable:
    above = place.node.lineage()[:-3:-1]
    return next((mark for node in above for mark in node.marks if mark[0] == "#"), None)


def _caption(place: NodePlace) -> Hashable:
    if place.node.datum or place.lens.attribute:
        return place.node.marks
    if own := _CAPTIONED.match(place.text):
        return own[0]
    if caption := caption_of(place):
        return as_caption(caption)
    pairs = (node for node in place.node.lineage()[:-3:-1] if len(node.siblings) == 2)
    return next((cues(node, "after") for node in pairs if node.position), None) or None


def _heading(place: NodePlace, levels: int = 1) -> Hashable:
    """The outermost few: a list of ingredients goes on under "For the sauce"."""
    under = (cues(node, "under") for node in place.node.lineage()[:-5:-1] if not node.datum)
    return next(filter(None, under), ())[-levels:]


def _column(place: NodePlace) -> Hashable:
    """Its position in its record: among its like, and its parent's if that is a table's cell."""
    above = place.node.lineage()[:-4:-1]
    return cues(next((node for node in above if node.tag == "td"), place.node), "nth")[0]


def _shape(place: NodePlace) -> Hashable:
    return shape(place.text)


Divider = Callable[[NodePlace], Hashable]
# Each divides the parts that the step before it has left. Within a step they are alternatives.
_DIVIDERS: Sequence[Sequence[Divider]] = (
    [_marks, _ids],
    [_caption, _heading, partial(_heading, levels=2)],
    [_shape, _column],
)


def _divided(slot: Slot, steps: Sequence[Sequence[Divider]]) -> Iterator[Slot]:
    """The slot and its parts."""
    yield slot
    if slot.counts[-1] == 1:
        return
    for number, step in enumerate(steps):
        if step is _DIVIDERS[1] and slot.counts[0] > _CAPTIONED_ROWS:
            continue
        ways = [parts for divider in step if (parts := _parts(slot, divider))]
        for part in distinct(part for parts in ways for part in parts):
            yield from _divided(part, steps[number + 1 :])
        if ways and step is _DIVIDERS[0]:
            return
    among = max(len({place.text for place in some}) for some in slot.by_page.values())
    for index in range(min(among, _POSITIONS) if among <= _RUN else 1):
        places = (some[index] for some in slot.by_page.values() if index < len(some))
        yield Slot(places, is_aside=slot.is_aside, among=among + index)


def _parts(slot: Slot, divider: Divider) -> list[Slot]:
    """None if all values are alike in this. What only one page of several has is no part."""
    parts: dict[Hashable, list[NodePlace]] = {}
    for place in slot.places:
        parts.setdefault(divider(place), []).append(place)
    found = [slot.having(places) for places in parts.values()] if len(parts) > 1 else []
    for part in found:
        part.is_sifted, part.is_column = divider is _shape, divider is _column
    if divider is _column:
        among = len(Counter(slot.texts[: slot.counts[-1]]))
        for part in found:
            part.among = among if part.counts[-1] == 1 else 1
    is_free = divider in (_marks, _ids) or len(slot.by_page) == 1
    return [part for part in found if is_free or len(part.by_page) > 1]
