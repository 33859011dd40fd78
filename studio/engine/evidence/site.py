"""One walk through a site's pages, which gathers their slots.

The nodes at one path of tags are a slot. The walk passes by the site's frame, and notes what stands
in an aside, and how far from the main heading.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from math import sqrt

from studio.engine.evidence.dividing import divided
from studio.engine.evidence.focus import Focus
from studio.engine.evidence.slots import Path, Slot, distinct
from studio.engine.features import (
    Shares,
    Vocabulary,
    caption_of,
    evenly,
    how_like,
    names_page,
    plain,
    rarity,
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
    is_json,
    root_of,
)
from studio.engine.rules import Route, lone_trunk, walk

_SLOTS_WEIGHED = 80
# An element with more nodes in it than this is no one value, unless it is made of paragraphs.
_VALUE_SIZE = 25
# What all pages have word for word, with this many links in it, is the site's frame.
_FRAME_LINKS = 6
# In focus are this many texts from the page's start and from its main heading, and what stands
# within this many elements of a mark that names a field.
_OPENING, _AFTER_TITLE, _UNDER_MARK, _NEVER_DARK = 40, 60, 5, 2 * MAX_DEPTH
# Breadcrumbs may name a page before its main heading does. Later mentions are mere text.
_TITLES = 2
# Scripts' data is vast. What a page is about stands near the top of it.
_DATA_NODES = 1500
_PASSED = frozenset({"nav", "select", "noscript", "br"})
_ATTRIBUTES = {"a": "href", "link": "href", "input": "value", "time": "datetime"}
_ASIDE_WORDS = """nav navigation navbar menu footer sidebar aside breadcrumb related similar
    recommended recommendation upsell crosssell carousel recently comment review minicart modal
    popup cookie newsletter sponsored"""


class Site:
    """Some pages of one template, and their slots."""

    def __init__(
        self, pages: Sequence[Page], deadline: Deadline, focus: Focus | None = None
    ) -> None:
        """With a `focus`, slots have only the values that it finds worth a look."""
        self.pages = {root_of(page).page: page for page in pages}
        self.deadline, self._focus = deadline, focus
        self.plain = focus.plain if focus else cache(plain)
        self._asides = Vocabulary(_ASIDE_WORDS.split(), self.plain)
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
                    is_aside = is_aside or bool(self._asides.match(node.tag))
                    queue += [(child, (*path, child.tag), is_aside) for child in node.children]
                elif not self._focus or self._focus.reads(Lens(f"data-{node.tag[1:]}")):
                    self._note(node, path, VISIBLE, is_aside=is_aside)
        return self._gathered()

    @cached_property
    def weight(self) -> Callable[[str], float]:
        """How much a trait counts: the fewer slots have it, the more."""
        return cache(rarity([{**slot.looks, **slot.glance} for slot in self._some]))

    @cached_property
    def _weight_of_looks(self) -> Callable[[str], float]:
        return cache(rarity([slot.looks for slot in self._some]))

    @cached_property
    def _some(self) -> list[Slot]:
        return evenly([slot for slot in self.slots if slot.is_shown] or self.slots, _SLOTS_WEIGHED)

    def likeness(self, one: Shares, other: Shares) -> float:
        """From 0 to 1. It goes both ways: what only one of them has counts against it."""
        weight = self._weight_of_looks
        return sqrt(how_like(one, other, weight) * how_like(other, one, weight))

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
            if self._is_name(node):
                self._note_title(node)
            if focus and (reach := focus.reach(node.text)):
                self._lit_until = max(self._lit_until, said + reach)
            if len(node.siblings) > 1 and (light > 0 or said < self._lit_until):
                self._note(node, path, VISIBLE, is_aside=is_aside)
            return 1
        if node not in self._heads:
            if node.tag in _PASSED or len(path) >= MAX_DEPTH or self._is_frame(node):
                return _VALUE_SIZE * bool(node.content)
            is_aside = is_aside or self._is_aside(node)
        elif node.tag == "h1" and node.text and not self.is_everywhere(node.text, node):
            self._note_title(node)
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
        if not any(map(self._asides.match, (node.tag, *node.marks))):
            return False
        return node.element is None or len(node.element.select("*")) * 3 < self._elements

    def _is_frame(self, node: Node) -> bool:
        element = node.element
        if element is None or len(self.pages) == 1 or len(node.content) < 2 or node.is_inline:
            return False
        if len(element.select("a")) < _FRAME_LINKS:
            return False
        return self.is_everywhere(element.text, node)

    def is_everywhere(self, text: str, node: Node) -> bool:
        others = [each for page, each in self._texts.items() if page != node.page]
        return bool(others) and all(text in each for each in others)

    def _is_name(self, text: Node) -> bool:
        """Many a site keeps `h1` for its logo. Then the page's title tells the main heading."""
        return (
            len(text.text) > 3
            and len(self._titles.get(text.page, ())) < _TITLES
            and names_page(text.text, self.pages[text.page])
            and not self.is_everywhere(text.text, text)
            and all(above.tag != "title" for above in text.lineage()[-2:])
        )

    def _note_title(self, node: Node) -> None:
        self._titles.setdefault(node.page, []).append(self._said)
        self._lit_until = max(self._lit_until, self._said + _AFTER_TITLE)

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
                slots += divided(Slot(places, is_aside=is_aside)) if places else ()
        self._families = {}
        return distinct([*slots, *self._joined(slots)])

    def _joined(self, slots: Iterable[Slot]) -> Iterator[Slot]:
        """A part that some pages wrap in one way and some in another is known by its name."""
        alike: dict[Hashable, list[Slot]] = {}
        for slot in slots:
            if len(slot.by_page) < len(self.pages) and not (slot.is_sifted or slot.is_column):
                place = slot.places[0]
                marks = tuple(node.marks[:1] for node in place.node.lineage()[-2:])
                caption = caption_of(place)
                if slot.among == 1 and (caption or any(marks) or slot.tags[-1] == "h1"):
                    key = (caption or marks, slot.tags[-2:], place.lens, slot.is_aside)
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
