"""Finding each labelled group's place in the new design.

A group takes the new column that is most like it, unless that column is what something else in the
old pages has become. A list price thus does not stand in for a price that has been removed.
"""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from studio.engine.limits import Deadline
from studio.engine.page import Reading
from studio.engine.repair.candidates import candidates
from studio.engine.repair.columns import Column
from studio.engine.repair.design import Design, distinct
from studio.engine.repair.judge import Judge, Likeness
from studio.engine.rules import Group, Route

# Values that fit fairly well score this much in a place that is like the old one in nothing.
_LEAST_SCORE = 0.16
# If the best column is another's, one that scores less than this share of it is no substitute.
_SECOND_BEST = 0.5
# A route that still works is kept, unless another column is clearly better.
_OWN_ROUTE = 1.1
# Fields often trade places, so the place of another counts as this near.
_KNOWN_PLACE = 0.65
_RIVAL_MARGIN = 1.2
_TRIED, _RIVALS = 12, 15
# Further values join a column if they are nearly as like the old ones as its own are.
_NEARLY = 0.8
# Up to this share of a column may be odd values, such as a title that looks like a date.
_ODD = 0.2


class Place(NamedTuple):
    old: Column
    new: Column
    likeness: Likeness
    is_own: bool
    """Whether the old route finds it."""
    is_known: bool
    """Whether the old route of any labelled group does."""

    @property
    def nearness(self) -> float:
        return 1 if self.is_own else max(self.likeness.place, _KNOWN_PLACE * self.is_known)

    @property
    def score(self) -> float:
        return self.likeness.score_at(self.nearness) * (_OWN_ROUTE if self.is_own else 1)


def place_groups(
    routes: Mapping[Group, Route], old: Design, new: Design, deadline: Deadline
) -> tuple[dict[str, Place], dict[Group, Route]]:
    """The places by group, and the routes of optional groups that the new pages may just lack."""
    known, followed = old.follow(routes), new.follow(routes)
    offered = distinct([*followed.values(), *new.columns])
    judge = Judge([*known.values(), *old.columns], offered, old.stock)

    def offers(name: str, reading: Reading) -> list[Place]:
        deadline.check()
        column, own = known[name], followed.get(name)
        reread = (new.read(each.nodes, reading) for each in followed.values())
        near = distinct([own, *followed.values(), *reread])
        found = distinct([*near, *candidates(column, reading, offered, new, judge)])
        places = (Place(column, c, judge.likeness(column, c), c is own, c in near) for c in found)
        return nlargest(_TRIED, places, key=lambda place: place.score)

    ranked = {
        g.name: offers(g.name, route.reading) for g, route in routes.items() if g.name in known
    }
    unlabelled = [column for column in old.columns if not any(map(column.overlaps, known.values()))]
    placed = _settle(ranked, unlabelled, judge)
    dormant = {
        group: route
        for group, route in routes.items()
        if group.name not in {*placed, *followed}
        and (group.name not in known or known[group.name].coverage < 1)
    }
    return placed, dormant


def _settle(
    ranked: Mapping[str, Sequence[Place]], unlabelled: Sequence[Column], judge: Judge
) -> dict[str, Place]:
    """The best offers first."""
    placed: dict[str, Place] = {}

    def is_taken(place: Place) -> bool:
        return any(
            other.new.overlaps(place.new) and not other.old.overlaps(place.old)
            for other in placed.values()
        )

    def is_claimed(place: Place) -> bool:
        rivals = nlargest(_RIVALS, unlabelled, key=lambda rival: judge.bound(rival, place.new))
        claims = (judge.likeness(rival, place.new) for rival in rivals)
        bar = place.score * _RIVAL_MARGIN
        return any(claim.score > bar and claim.place > place.nearness for claim in claims)

    offers = [(group, place) for group, places in ranked.items() for place in places]
    for group, place in sorted(offers, key=lambda offer: -offer[1].score):
        least = max(_LEAST_SCORE, _SECOND_BEST * ranked[group][0].score)
        is_open = group not in placed and place.score >= least
        if is_open and not is_taken(place) and not is_claimed(place):
            placed[group] = place
    for group, place in placed.items():
        peers = [other.new for other in placed.values() if other.old.counts == place.old.counts]
        wider = (each for each in ranked[group] if _extends(each, place, peers, judge))
        free = (each for each in wider if not is_taken(each))
        placed[group] = max(free, key=lambda each: len(each.new.finds), default=place)
    return placed


def _extends(wider: Place, place: Place, peers: Sequence[Column], judge: Judge) -> bool:
    """The most typical part of a list outscores the whole, so the rest is judged by itself.

    `peers` are the fields that used to have as many values. Odd values may fill the gap to them.
    """
    old, most = place.old.counts, place.new.counts[-1]
    is_overfull = old[0] == old[-1] == most < wider.new.counts[-1]
    if is_overfull or not wider.new.pairs > place.new.pairs:
        return False
    more = [find for find in wider.new.finds if (find.page, find.text) not in place.new.pairs]
    rest, own = judge.likeness(place.old, Column(more, wider.new.scenes)), place.likeness
    is_few = len(more) <= _ODD * len(wider.new.finds)
    fills_gaps = is_few and any(peer.counts == wider.new.counts for peer in peers)
    fits = wider.score >= _NEARLY * place.score and rest.values >= _NEARLY**2 * own.values
    return rest.structure >= _NEARLY * own.structure and (fits or fills_gaps)
