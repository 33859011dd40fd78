"""A field's routes after one more value is pointed at, as right or as wrong.

The routes are first edited: one is added for a missed value, or narrowed against a wrong one. What
they then give on the pages pointed at is taken for annotations, from which routes are induced
afresh. Those are kept if they honour every pick and reach as many pages.
"""

from collections.abc import Sequence
from typing import NamedTuple

from studio.engine.errors import LearningError
from studio.engine.features import LABELS
from studio.engine.induce.building import Builder, repeating
from studio.engine.induce.family import COSTS, Family, Test
from studio.engine.induce.generalising import generalise
from studio.engine.induce.induction import Inducer
from studio.engine.induce.spots import PointedSample, Spot
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import NodePlace, page_order
from studio.engine.rules import Route, lone_trunk, walk

# What it costs, in the units of a test, to lose all values that nobody has called wrong.
_LOSS = 1.0
# And to test a node one level further from the value.
_AFAR = 0.15
# A route that keeps less of its values, and none that was called right, was wrong as a whole.
_REMNANT = 0.5


class Verdict(NamedTuple):
    spot: Spot
    is_right: bool


def _is_wording(test: Test, family: Family) -> bool:
    pages = sum(bool(test.members & members) for members in family.by_page.values())
    name = test.condition.value
    return name.endswith(":") or (pages > 1 and test.is_label and "0" not in name)


class Corrector:
    def __init__(self, sample: PointedSample, verdicts: Sequence[Verdict]) -> None:
        """The last verdict is the new one."""
        self._sample, self._new = sample, verdicts[-1]
        self._right = [spot for spot, is_right in verdicts if is_right]
        self._wrong = [spot for spot, is_right in verdicts if not is_right]
        self._given: dict[Route, list[Spot]] = {}
        sample.spots = self._right

    def given(self, route: Route) -> list[Spot]:
        if route not in self._given:
            trunk, pages = lone_trunk(route), self._sample.pages
            self._given[route] = [
                Spot(place.node, place.attribute, text)
                for root in self._sample.roots
                for _, _, text, _, place in walk(trunk, pages[root.page], root).captured
                if isinstance(place, NodePlace)
            ]
        return self._given[route]

    def correct(self, routes: list[Route], neighbours: Sequence[Route]) -> list[Route]:
        """`neighbours` are the other fields' routes, which tell what the records are."""
        spot, is_right = self._new
        if is_right and any(map(spot.is_same, self._values(routes))):
            return routes
        if is_right and self._wrong and len(routes) == 1:  # It may have been narrowed too far.
            parted = self._parted(self._unnarrowed(routes[0]))
            if parted and self._honours([parted]):
                return [parted]
        edited = self._widened(routes) if is_right else self._narrowed(routes)
        if self._honours(edited) and len(edited) < 2 and all(map(self._is_sound, edited)):
            return edited
        induced = self._induced(edited, neighbours)
        honest = [each for each in (induced, edited) if self._honours(each)]
        if not honest:
            raise LearningError(
                f"No rule {'takes' if is_right else 'leaves out'} “{spot.text[:60]}” and keeps "
                "your earlier picks for this field. Undo one of them, or annotate the page."
            )
        return max(honest, key=self._reach) if is_right else honest[-1]

    def _values(self, routes: Sequence[Route]) -> list[Spot]:
        return [value for route in routes for value in self.given(route)]

    def _honours(self, routes: Sequence[Route]) -> bool:
        values = self._values(routes)
        return all(any(map(spot.is_same, values)) for spot in self._right) and not any(
            spot.is_same(value) for spot in self._wrong for value in values
        )

    def _reach(self, routes: Sequence[Route]) -> int:
        return len({value.node.page for value in self._values(routes)})

    def _is_sound(self, route: Route) -> bool:
        """Whether it is a list, or a value that every page names."""
        if any(step.repeats for step in route.path):
            return True
        is_named = any(step.is_named or step.tag == "h1" for step in route.path[-2:])
        is_plain = route.reading.cut is None and not any(s.is_positional for s in route.path)
        return is_named and is_plain and self._reach([route]) == len(self._sample.roots)

    def _widened(self, routes: list[Route]) -> list[Route]:
        spot = self._new.spot
        # A value that overlaps the new one had the wrong ends.
        kept = [route for route in routes if not any(map(spot.touches, self.given(route)))]
        added = generalise(self._sample, spot, self._right[:-1])
        if added is None:
            return kept
        return [*(route for route in kept if not self._is_outdone(route, added)), added]

    def _is_outdone(self, old: Route, new: Route) -> bool:
        """Whether the new route gives all its values, or mends it on all its pages."""
        values, better = self.given(old), self.given(new)
        was_wrong = self._unnarrowed(old).path != old.path and any(
            spot.is_same(value)
            for value in self.given(self._unnarrowed(old))
            for spot in self._wrong
        )
        if was_wrong and not any(spot.is_same(v) for spot in self._right for v in values):
            return {v.node.page for v in values} <= {v.node.page for v in better}
        return set(values) <= set(better)

    def _narrowed(self, routes: list[Route]) -> list[Route]:
        spot, narrowed = self._new.spot, []
        for route in routes:
            if not any(map(spot.is_same, self.given(route))):
                backups = [b for b in route.backups if not any(map(spot.is_same, self.given(b)))]
                narrowed.append(route._replace(backups=tuple(backups)))
            # One test for all wrong values says more than one for each.
            elif parted := self._parted(self._unnarrowed(route)) or self._parted(route):
                is_wanted = any(s.is_same(v) for s in self._right for v in self.given(parted))
                if is_wanted or len(self.given(parted)) >= _REMNANT * len(self.given(route)):
                    narrowed.append(parted)
        return narrowed

    def _unnarrowed(self, route: Route) -> Route:
        """Without the tests that keep out any value pointed at."""
        tags = tuple(step.tag for step in route.path)
        lineages = [
            found.node.lineage()
            for spot in (*self._wrong, *self._right)
            for found in self._sample.holders(spot)
            if tuple(node.tag for node in found.node.lineage()) == tags
        ]
        path = []
        for level, step in enumerate(route.path):
            nodes = [lineage[level] for lineage in lineages]
            kept = (c for c in step.conditions if all(map(c.holds, nodes)))
            path.append(step.but(conditions=tuple(kept)))
        return Route(tuple(path), route.reading)

    def _parted(self, route: Route) -> Route | None:
        """With the safest test that its wrong values fail, and its right ones pass."""
        family = self._sample.family(tuple(step.tag for step in route.path))
        values = self.given(route)

        def members(spots: Sequence[Spot] | None) -> int:
            nodes = {v.node for v in values if spots is None or any(map(v.is_same, spots))}
            return family.set_of(i for i, node in enumerate(family.nodes) if node in nodes)

        every, good, bad = members(None), members(self._right), members(self._wrong)

        def passed(chosen: int) -> list[Test]:
            """Neighbouring data makes no test: only words of the template do."""
            found = family.tests(family.indexes(chosen), tuple(COSTS))
            return [t for t in found if t.condition.cue not in LABELS or _is_wording(t, family)]

        tests = [*passed(good), *map(family.negated, passed(bad))]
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
        conditions = (*step.conditions, test.condition)
        path[test.level] = step.but(conditions=conditions, optional=True)
        return Route(tuple(path), route.reading)

    def _induced(self, edited: Sequence[Route], neighbours: Sequence[Route]) -> list[Route]:
        picked = [*self._right, *self._wrong]
        values = [v for v in dict.fromkeys(self._values(edited)) if not any(map(v.touches, picked))]
        texts: dict[int, list[str]] = {spot.node.page: [] for spot in picked}
        for value in sorted([*values, *self._right], key=lambda value: page_order(value.node)):
            texts.get(value.node.page, []).append(value.text)
        builder = Builder(self._sample.roots)
        chosen = Inducer(self._sample, builder, Deadline(LEARNING_TIME, "Labelling")).cover(texts)
        lists = [[value.node for value in self.given(r)] for r in (*edited, *neighbours)]
        units = {n for nodes in (*lists, *(c.plan.nodes for c in chosen)) for n in repeating(nodes)}
        return [
            Route(builder.path(each.plan, units, anchors=each.anchors), each.plan.reading)
            for each in chosen
        ]
