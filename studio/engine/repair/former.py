"""What an old version knows of a group, beyond the traits that another site would have.

It is the same site, so the values look as they did, and the structure around them is often much the
same. The old route may still find them, or a second witness still state them. And a slot is refused
if it is what something else in the old pages has become: the postage is no stand-in for the price.
"""

from collections.abc import Callable, Mapping, Sequence
from heapq import nlargest
from math import prod, sqrt
from statistics import median

from studio.engine.evidence import Offer, Site, Slot, Wanted, distinct
from studio.engine.features import Shares, Traits, how_like
from studio.engine.fields import Field
from studio.engine.rules import Route

WITNESS, WORDING, STRUCTURE, VALUES = "a second witness", "nearby text", "structure", "value shapes"
ROUTE = "the old route"

# What fitting values are worth in a place that is like the old one in nothing.
_ANYWHERE = 0.2
# A slot that scores less than this share of the best one is no substitute for it.
_NEARLY = 0.85
# Fields often trade places, so the old place of another counts as this near.
_KNOWN_PLACE = 0.65
# How many slots are looked at closely, and how many are offered.
_SHORTLIST, _OFFERS = 30, 6
# The least score if most fields have kept their places. In a new design all scores are lower, and
# so is this one.
_LEAST_SCORE = 0.18


class Former(Wanted):
    """A group of the old design, to be found in the new."""

    is_polled = False

    def __init__(
        self,
        field: Field,
        route: Route,
        old: Site,
        new: Site,
        fellows: list["Former"],
        *,
        many: bool,
    ) -> None:
        """`fellows` are all groups that are looked for."""
        self.was, self.found = old.follow(route), new.follow(route)
        super().__init__(field, Traits(many=many), new)
        self._route, self._old, self._fellows = route, old, fellows

    def offers(self, slots: Sequence[Slot], *, is_list: bool) -> list[Offer]:
        was, new, reading = self.was, self.site, self._route.reading
        followed = [each.found for each in self._fellows]
        near = distinct([self.found, *followed, *(new.reread(s, reading) for s in followed)])
        seconds = (
            r for r, its in self._route.seconds if r.source != "page" and its.exact and not its.off
        )
        # A witness that now says the same on every page, such as the site's name, is not heard.
        witnesses = [
            slot
            for slot in distinct(map(new.follow, seconds))
            if was.is_constant or not slot.is_constant
        ]
        if was.counts[-1] > 1:
            slots = [slot for slot in slots if slot.among == 1]
        likely = self._likest(was, slots, lambda slot: self._numbers(was, slot))
        likely += [new.reread(slot, reading) for slot in likely]
        offers = [
            self._offer(was, slot, 1 if slot is self.found else _KNOWN_PLACE * (slot in near))
            for slot in distinct([*near, *likely, *witnesses])
            if not witnesses
            or any(len(slot.values & w.values) * 2 > len(w.values) for w in witnesses)
        ]
        offers.sort(key=lambda offer: -offer.score)
        offers = [offer for offer in offers if offer.score >= _NEARLY * offers[0].score][:_OFFERS]
        for offer in offers if witnesses else ():
            offer.grounds.insert(0, (1, WITNESS))
            offer.score += 1
        return self._widest_first([o for o in offers if witnesses or not self._is_another(o)])

    def may_share(self, other: Wanted) -> bool:
        return isinstance(other, Former) and self.was.overlap(other.was) > 0.5

    def _like(self, known: Shares, other: Shares) -> float:
        return how_like(known, other, self.site.weight)

    def _likest(
        self, one: Slot, slots: Sequence[Slot], weight: Callable[[Slot], float]
    ) -> list[Slot]:
        """Those whose places are most like this one's, and those whose values are."""
        # What nearly all values have is their place's, and not their content's.
        steady = {t: share for t, share in one.structure.items() if share > _NEARLY} | one.wording
        return [
            *nlargest(_SHORTLIST, slots, key=lambda s: self._like(steady, s.glance) * weight(s)),
            *nlargest(_SHORTLIST, slots, key=lambda s: self._like(one.looks, s.looks) * weight(s)),
        ]

    def _offer(self, old: Slot, new: Slot, known: float = 0) -> Offer:
        """`known` is how near the place is known to be, because an old route leads there.

        Values count twice: when fields trade places, they must outweigh a familiar place.
        """
        structure = self._like(old.structure, new.structure)
        wording = self._like(old.wording, new.wording)
        values = self.site.likeness(old.looks, new.looks)
        nearness = max((structure + (wording if old.wording else structure)) / 2, known)
        score = (_ANYWHERE + (1 - _ANYWHERE) * nearness) * values**2 * self._numbers(old, new)
        grounds = [(wording, WORDING), (structure, STRUCTURE), (values, VALUES), (known, ROUTE)]
        return Offer(new, grounds, score)

    def _numbers(self, old: Slot, new: Slot) -> float:
        """Whether it has as many pages, values and texts. A list may have grown by any amount."""
        was, now = old.counts, new.counts
        nearest = min(max(count := median(now), was[0]), was[-1])
        pairs = (
            (len(was) / len(self._old.pages), len(now) / len(self.site.pages)),
            (nearest, count if nearest == 1 else min(count, 2 * nearest)),
            (1, 1 + (new.joins > old.joins) + new.is_sifted),
        )
        return sqrt(prod(min(pair) / max(pair) for pair in pairs))

    def _is_another(self, offer: Offer) -> bool:
        """Whether the new slot is more like one of the old slots that were no field's.

        One whose structure is unchanged is likely to be what it was, whatever its caption.
        """
        new = offer.slot
        others = [slot for slot in self._old.slots if new.is_constant or not slot.is_constant]
        likest = self._likest(new, others, lambda slot: self._numbers(slot, new))
        return any(
            self._offer(slot, new, _NEARLY * self._like(slot.structure, new.structure)).score
            > offer.score
            for slot in likest
            if all(slot.overlap(each.was) < _NEARLY for each in self._fellows)
        )

    def _widest_first(self, offers: list[Offer]) -> list[Offer]:
        """The most typical part of a list outscores the whole, so take the whole if it is near.

        What a route still finds is left as it is. A field of one value a page gains no second.
        """
        if not offers or offers[0].slot is self.found:
            return offers
        best, was = offers[0], self.was.counts
        wider = (each for each in offers if each.slot.values > best.slot.values)
        if was[0] == was[-1] == best.slot.counts[-1]:
            wider = (each for each in wider if each.slot.counts[-1] == was[0])
        widest = max(wider, key=lambda each: (len(each.slot.values), each.score), default=best)
        widest.score = best.score
        return [widest, *(each for each in offers if each is not widest)]


def offers_for(wanted: Mapping[str, Former], slots: Sequence[Slot]) -> dict[str, list[Offer]]:
    offers = {name: each.offers(slots, is_list=False) for name, each in wanted.items()}
    grounds = [{name: size for size, name in some[0].grounds} for some in offers.values() if some]
    nearness = median([max((g[WORDING] + g[STRUCTURE]) / 2, g[ROUTE]) for g in grounds] or [1])
    for each in wanted.values():
        each.least = _LEAST_SCORE * (_ANYWHERE + (1 - _ANYWHERE) * nearness)
    return offers
