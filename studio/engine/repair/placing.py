"""Finding each labelled group's place in the new design.

A group takes the new slot whose traits are most like its own, unless that slot is what something
else in the old pages has become. So the postage does not stand in for a price that was removed.
If the page's head or data still state the group's values, only a slot that has those will do.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from math import prod, sqrt
from statistics import median
from typing import NamedTuple

from studio.engine.features import OldTraits, how_like, rarity
from studio.engine.limits import Deadline
from studio.engine.repair.design import Design, Slot, distinct
from studio.engine.rules import Group, Route

# What fitting values are worth in a place that is like the old one in nothing.
_ANYWHERE = 0.2
# The least score if most fields have kept their places. In a new design all scores are lower, and
# so is this one.
_LEAST_SCORE = 0.18
# A slot that scores less than this share of the best one is no substitute for it.
_NEARLY = 0.85
# Fields often trade places, so the old place of another counts as this near.
_KNOWN_PLACE = 0.65
# A trait that this share of the old values had is their place's, and not their content's.
_STEADY = 0.85
# How many slots are looked at closely, and how many families and parts of each are tried.
_SHORTLIST, _FEW = 30, 4


class Offer(NamedTuple):
    """A new slot for an old one, and how like the two are. Each measure is from 0 to 1."""

    old: Slot
    new: Slot
    wording: float
    structure: float
    values: float
    numbers: float
    least_place: float = 0
    """How near the place is known to be, because an old route leads there."""
    is_witnessed: bool = False

    @property
    def place(self) -> float:
        nearness = max((self.wording + self.structure) / 2, self.least_place)
        return _ANYWHERE + (1 - _ANYWHERE) * nearness

    @property
    def score(self) -> float:
        """Values count twice: when fields trade places, they must outweigh a familiar place."""
        return self.place * self.values**2 * self.numbers


class Placer:
    def __init__(self, old: Design, new: Design, deadline: Deadline) -> None:
        self._old, self._new, self._deadline = old, new, deadline
        # A page has thousands of slots. At first sight, each is known by one of its values.
        self._firsts = {slot: OldTraits(slot.places[:1]) for slot in new.slots}
        self._weight = cache(rarity([{**t.place, **t.values} for t in self._firsts.values()]))

    def place(self, routes: Mapping[Group, Route]) -> dict[Group, Offer]:
        """The best offers are taken first."""
        known = {g: slot for g, route in routes.items() if (slot := self._old.follow(route)).places}
        followed = {group: self._new.follow(routes[group]) for group in known}
        offers = {
            group: self._offers(slot, routes[group], followed[group], distinct(followed.values()))
            for group, slot in known.items()
        }
        others = [
            slot
            for slot in self._old.slots
            if all(slot.overlap(each) < _NEARLY for each in known.values())
        ]
        placed: dict[Group, Offer] = {}

        def is_free(offer: Offer) -> bool:
            taken = (each for each in placed.values() if each.new.overlap(offer.new) > 0.5)
            return all(each.old.overlap(offer.old) > 0.5 for each in taken)

        least = _LEAST_SCORE * median([some[0].place for some in offers.values() if some] or [1])
        every = [(g, o) for g in offers for o in offers[g] if o.is_witnessed or o.score >= least]
        for group, offer in sorted(every, key=lambda e: (not e[1].is_witnessed, -e[1].score)):
            if group not in placed and is_free(offer) and not self._is_another(offer, others):
                placed[group] = offer
        for group, offer in placed.items():
            placed[group] = _widest(offer, list(filter(is_free, offers[group])))
        return placed

    def _offers(self, old: Slot, route: Route, own: Slot, followed: list[Slot]) -> list[Offer]:
        """The best first. `own` is what the route finds now, and `followed` what all routes do."""
        near = distinct([own, *followed, *(self._reread(slot, route) for slot in followed)])
        seconds = (r for r, standing in route.seconds if r.source != "page" and not standing.off)
        # A witness that now says the same on every page, such as the site's name, is not heard.
        witnesses = [
            slot
            for slot in distinct(map(self._new.follow, seconds))
            if old.is_constant or not slot.is_constant
        ]
        offers = [
            self._offer(old, slot)._replace(
                least_place=1 if slot is own else _KNOWN_PLACE * (slot in near),
                is_witnessed=any(
                    len(slot.values & w.values) * 2 > len(w.values) for w in witnesses
                ),
            )
            for slot in distinct([*near, *self._candidates(old, route), *witnesses])
        ]
        offers = [offer for offer in offers if offer.is_witnessed == bool(witnesses)]
        offers.sort(key=lambda offer: -offer.score)
        return [offer for offer in offers if offer.score >= _NEARLY * offers[0].score]

    def _offer(self, old: Slot, new: Slot) -> Offer:
        """Values must be alike both ways: what only the new ones have counts against them too."""
        a, b, weight = old.traits, new.traits, self._weight
        structure = how_like(a.structure, b.structure, weight)
        wording = how_like(a.wording, b.wording, weight) if a.wording else structure
        values = sqrt(self._values(old, new) * self._values(new, old))
        return Offer(old, new, wording, structure, values, self._numbers(old, new))

    def _values(self, one: Slot, other: Slot) -> float:
        return how_like(one.traits.values, other.traits.values, self._weight)

    def _numbers(self, old: Slot, new: Slot) -> float:
        """Whether it has as many pages, values and texts. A list may have grown by any amount."""
        was, now = old.traits.counts, new.traits.counts
        nearest = min(max(count := median(now), was[0]), was[-1])
        pairs = (
            (len(was) / len(self._old.pages), len(now) / len(self._new.pages)),
            (nearest, count if nearest == 1 else min(count, 2 * nearest)),
            (1, 1 + (new.traits.joins > old.traits.joins)),
        )
        return sqrt(prod(min(pair) / max(pair) for pair in pairs))

    def _is_another(self, offer: Offer, others: Sequence[Slot]) -> bool:
        """Whether the new slot is more like one of the old slots that were no field's."""
        if offer.is_witnessed:
            return False
        others = [slot for slot in others if offer.new.is_constant or not slot.is_constant]
        likest = nlargest(_SHORTLIST, others, key=lambda slot: self._values(offer.new, slot))
        return any(self._offer(slot, offer.new).score > offer.score for slot in likest)

    def _reread(self, slot: Slot, route: Route) -> Slot:
        return self._new.read((place.node for place in slot.places), route.reading)

    def _candidates(self, old: Slot, route: Route) -> Iterator[Slot]:
        """The likest slots of the new template, and some that it lacks.

        The learner may not part cells that have become `div`s, or may part a list that is one
        field. So the best slots are widened to their families, all nodes at their path of tags,
        and narrowed again to the nodes whose places are most like the old one.
        """
        steady = {trait: share for trait, share in old.traits.place.items() if share >= _STEADY}

        def nearness(traits: OldTraits) -> float:
            return how_like(steady, traits.place, self._weight)

        slots = self._new.slots
        found = nlargest(_SHORTLIST, slots, key=lambda s: nearness(self._firsts[s]))
        found += nlargest(
            _SHORTLIST, slots, key=lambda s: self._values(old, s) * self._numbers(old, s)
        )
        yield from (found := distinct([*found, *(self._reread(slot, route) for slot in found)]))
        offers = [self._offer(old, slot) for slot in found]
        by_score = dict.fromkeys(o.new.tags for o in sorted(offers, key=lambda o: -o.score))
        by_place = dict.fromkeys(o.new.tags for o in sorted(offers, key=lambda o: -o.place))
        for tags in dict.fromkeys([*list(by_score)[:_FEW], *list(by_place)[:_FEW]]):
            self._deadline.check()
            yield (family := self._new.read(self._new.family(tags), route.reading))
            scores = {place: nearness(OldTraits([place])) for place in family.places}
            for least in nlargest(_FEW, set(scores.values())):
                yield Slot(place for place, score in scores.items() if score >= least)
            best = {p.node.page: scores[p] for p in sorted(scores, key=scores.__getitem__)}
            yield Slot(place for place, score in scores.items() if score == best[place.node.page])


def _widest(offer: Offer, others: Sequence[Offer]) -> Offer:
    """The most typical part of a list outscores the whole, so take the whole if it is near.

    What a route still finds is left as it is. A field that had one value a page gains no second.
    """
    was, most = offer.old.traits.counts, offer.new.traits.counts[-1]
    wider = (each for each in others if each.new.values > offer.new.values)
    if was[0] == was[-1] == most:
        wider = (each for each in wider if each.new.traits.counts[-1] == most)
    widest = max(wider, key=lambda each: (len(each.new.values), each.score), default=offer)
    return offer if offer.least_place == 1 else widest
