"""The parts of a slot that has several values in a page.

They are divided by their marks, then by their captions, then by shape or position, and each part is
a slot too: nothing says yet whether a list is wanted or one of its items.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from studio.engine.evidence.slots import CAPTIONED, RUN, Slot, are_neighbours, distinct
from studio.engine.features import caption_of, cues, first_class, plain, shape
from studio.engine.page import NodePlace

# Of like values in a page, only the first few are offered one by one.
_POSITIONS = 3
# More like values than this on every page are a long list, and no table of captioned facts.
_CAPTIONED_ROWS = 150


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
    if own := CAPTIONED.match(place.text):
        return own[0]
    if caption := caption_of(place):
        return plain(caption)
    above = (node for node in place.node.lineage()[:-3:-1] if 0 < node.position < 3)
    pairs = (node for node in above if sum(each.tag != "br" for each in node.siblings[:5]) == 2)
    return next((cues(node, "after") for node in pairs), None) or None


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


def divided(slot: Slot, steps: Sequence[Sequence[Divider]] = _DIVIDERS) -> Iterator[Slot]:
    """The slot and its parts."""
    yield slot
    if slot.counts[-1] == 1:
        return
    for number, step in enumerate(steps):
        if step is _DIVIDERS[1] and slot.counts[0] > _CAPTIONED_ROWS:
            continue
        ways = [parts for divider in step if (parts := _parts(slot, divider))]
        for part in distinct(part for parts in ways for part in parts):
            yield from divided(part, steps[number + 1 :])
        if ways and step is _DIVIDERS[0]:
            return
    fixed = set.intersection(*({place.text for place in some} for some in slot.by_page.values()))
    own = slot.having(place for place in slot.places if place.text not in fixed)
    if own.places and own.counts[-1] == 1:  # Such as the last of the breadcrumbs.
        yield own
    among = max(len({place.text for place in some}) for some in slot.by_page.values())
    for index in range(min(among, _POSITIONS) if among <= RUN else 1):
        places = (some[index] for some in slot.by_page.values() if index < len(some))
        yield Slot(places, is_aside=slot.is_aside, among=among + index)


def _parts(slot: Slot, divider: Divider) -> list[Slot]:
    """None if all values are alike in this. What only one page of several has is no part."""
    parts: dict[Hashable, list[NodePlace]] = {}
    key = None
    for before, place in pairwise((slot.places[0], *slot.places)):
        own = divider(place)
        # In "By: <a>Ann</a>, <a>Bo</a>" the caption is Bo's too.
        is_run = divider is _caption and key and not own and place.node.parent is before.node.parent
        key = key if is_run and place.node.is_inline and are_neighbours(before, place) else own
        parts.setdefault(key, []).append(place)
    found = [slot.having(places) for places in parts.values()] if len(parts) > 1 else []
    for part in found:
        part.is_sifted, part.is_column = divider is _shape, divider is _column
    if divider is _column:
        among = len(Counter(slot.texts[: slot.counts[-1]]))
        for part in found:
            part.among = among if part.counts[-1] == 1 else 1
    is_free = divider in (_marks, _ids) or len(slot.by_page) == 1
    return [part for part in found if is_free or len(part.by_page) > 1]
