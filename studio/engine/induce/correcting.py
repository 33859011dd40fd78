"""A field's routes, corrected to take the values that are called right and none called wrong.

A route is added for a missed value, and narrowed against a wrong one. Unless that leaves one sound
route, what they then give on the pages pointed in is taken for annotations, from which routes are
induced afresh. Those are kept if they honour every pick and reach as many pages.
"""

from collections.abc import Callable, Sequence

from studio.engine.errors import LearningError
from studio.engine.features import CAPTIONS
from studio.engine.induce.family import COSTS, Family, Test
from studio.engine.induce.generalising import generalise
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts
from studio.engine.page import Node, NodePlace, page_order
from studio.engine.rules import Route

# What it costs, in the units of a test, to lose all values that nobody has called wrong.
_LOSS = 1.0
# And to test a node one level further from the value.
_AFAR = 0.15
# A route with no value that was called right was wrong as a whole if it keeps less of its values,
# or if a right value was picked where it failed.
_REMNANT = 0.5


class Corrector:
    def __init__(self, sample: Sample, right: list[NodePlace], wrong: list[NodePlace]) -> None:
        self._sample, self._right, self._wrong = sample, right, wrong

    def correct(
        self, routes: list[Route], whole: Texts, induce: Callable[[Texts], list[Route]]
    ) -> list[Route]:
        """`whole` has the pages on which all values are known. Any others there are wrong."""
        edited = routes
        for number, place in enumerate(self._right):
            if not self._give(edited, place):
                edited = self._widened(edited, place, self._right[:number])
        strays = self._menus(edited) if edited is not routes else []
        self._wrong = self._wrong + [
            value
            for value in self._sample.places(edited)
            if value.node.page in whole and value.text not in whole[value.node.page]
        ]
        edited = [narrowed for route in edited for narrowed in self._narrowed(route, strays)]
        if self._honours(edited) and (
            edited == routes or (len(edited) < 2 and all(map(self._is_sound, edited)))
        ):
            return edited
        induced = induce({**self._texts(edited, strays), **whole})
        honest = [each for each in (induced, edited) if self._honours(each)]
        if not honest:
            lost = [place for place in self._right if not self._give(induced, place)]
            verb, text = "takes" if lost else "leaves out", (lost or self._wrong)[-1].text
            raise LearningError(
                f"No rule {verb} “{text[:60]}” and keeps your earlier picks for this field. "
                "Undo one of them, or annotate the page."
            )
        return max(honest, key=self._reach)

    def _give(self, routes: Sequence[Route], place: NodePlace) -> bool:
        return any(map(place.is_same, self._sample.places(routes)))

    def _honours(self, routes: Sequence[Route]) -> bool:
        taken = all(self._give(routes, place) for place in self._right)
        return taken and not any(self._give(routes, place) for place in self._wrong)

    def _reach(self, routes: Sequence[Route]) -> int:
        return len({value.node.page for value in self._sample.places(routes)})

    def _is_sound(self, route: Route) -> bool:
        """Whether it is a list, or a value that every page names."""
        if any(step.repeats for step in route.path):
            return True
        is_plain = route.reading.cut is None and not any(s.is_positional for s in route.path)
        return route.is_named and is_plain and self._reach([route]) == len(self._sample.roots)

    def _widened(
        self, routes: list[Route], place: NodePlace, earlier: list[NodePlace]
    ) -> list[Route]:
        # A value that overlaps the new one had the wrong ends.
        kept = [r for r in routes if not any(map(place.touches, self._sample.places([r])))]
        added = generalise(self._sample, place, earlier)
        return [*kept, added] if added else kept

    def _menus(self, routes: list[Route]) -> list[NodePlace]:
        """The values that a first pick has spread to in the site's frame.

        Those are the same on every page, and so is all of their list. A pick's own list differs.
        """
        places = self._sample.places(routes)
        pages: dict[str, set[int]] = {}
        for place in places:
            pages.setdefault(place.text, set()).add(place.node.page)
        reach = len({place.node.page for place in places})
        fixed = [place for place in places if len(pages[place.text]) == reach > 1]
        varying = {_list_of(place.node) for place in places if len(pages[place.text]) < reach}
        picked = {place.text for place in self._right}
        if not varying or any(place.text in picked for place in fixed):
            return []
        return [place for place in fixed if _list_of(place.node) not in varying]

    def _narrowed(self, route: Route, strays: list[NodePlace]) -> list[Route]:
        """One test for all wrong values says more than one for each."""
        original = route
        route = (self._parted(route, [*strays, *self._wrong]) if strays else None) or route
        while wrong := [place for place in self._wrong if self._give([route], place)]:
            parted = self._parted(route, wrong) or self._parted(route, wrong[:1])
            if parted is None or self._give([parted], wrong[0]):
                return []
            route = parted
        is_wanted = any(self._give([route], place) for place in self._right)
        if is_wanted or route is original:
            return [route]
        is_replaced = any(
            a.node.page == b.node.page
            for a in self._right
            for b in self._wrong
            if self._give([original], b)
        )
        is_remnant = len(self._sample.places([route])) < _REMNANT * len(
            self._sample.places([original])
        )
        return [] if is_replaced or is_remnant else [route]

    def _parted(self, route: Route, wrong: list[NodePlace]) -> Route | None:
        """With the safest test that these values fail, and its right ones pass."""
        family = self._sample.family(tuple(step.tag for step in route.path))
        values = self._sample.places([route])

        def members(places: Sequence[NodePlace]) -> int:
            same = set(places)
            others = list(same.difference(values))
            nodes = {v.node for v in values if v in same or any(map(v.is_same, others))}
            return family.set_of(i for i, node in enumerate(family.nodes) if node in nodes)

        def passed(chosen: int) -> list[Test]:
            """Neighbouring data makes no test: only words of the template do."""
            found = family.tests(family.indexes(chosen), tuple(COSTS))
            return [t for t in found if t.condition.cue not in CAPTIONS or _is_wording(t, family)]

        every, good, bad = members(values), members(self._right), members(wrong)
        tests = [*passed(good), *map(family.negated, passed(bad))] if bad else []
        test = min(
            (t for t in tests if t.members & every and not t.members & bad | good & ~t.members),
            key=lambda t: (
                t.cost
                + _LOSS * (every & ~t.members).bit_count() / every.bit_count()
                + _AFAR * (len(route.path) - t.level)
            ),
            default=None,
        )
        if test is None:
            return None
        path, step = list(route.path), route.path[test.level]
        path[test.level] = step.but(conditions=(*step.conditions, test.condition), optional=True)
        return Route(tuple(path), route.reading)

    def _texts(self, routes: Sequence[Route], strays: list[NodePlace]) -> Texts:
        """What the routes give on the pages pointed in, with the picks put right."""
        picked = [*self._right, *self._wrong]
        given = dict.fromkeys(self._sample.places(routes))
        texts: dict[int, list[str]] = {place.node.page: [] for place in picked}
        values = [
            v
            for v in given
            if v.node.page in texts and not any(map(v.touches, picked)) and v not in strays
        ]
        for value in sorted([*values, *self._right], key=lambda value: page_order(value.node)):
            texts[value.node.page].append(value.text)
        return texts


def _list_of(node: Node) -> Node | None:
    """What holds the innermost run of like nodes that this one is in."""
    for each in reversed(node.lineage()):
        if each.parent and each.tag != "td" and len(each.parent.named(each.tag)) > 2:
            return each.parent
    return node.parent


def _is_wording(test: Test, family: Family) -> bool:
    pages = sum(bool(test.members & members) for members in family.by_page.values())
    name = test.condition.value
    return name.endswith(":") or (pages > 1 and test.is_caption and "0" not in name)
