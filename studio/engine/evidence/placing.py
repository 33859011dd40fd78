"""Placing: which slot each field takes.

The best supported offers are taken first, and no two fields take the same values.
Pages are read both as one record and as a list, and the reading that finds more is kept.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from studio.engine.evidence.focus import Focus
from studio.engine.evidence.kind import Kind
from studio.engine.evidence.offers import Offer, Wanted
from studio.engine.evidence.polling import RIVALLED, SURE, Choice, Poll
from studio.engine.evidence.site import Site
from studio.engine.evidence.slots import Slot, box_of
from studio.engine.induce import Evidence
from studio.engine.limits import Deadline
from studio.engine.page import Node, NodePlace, Page

# A page's main list has this share of its texts, or counts for less.
_MAIN_LIST = 0.35

# Pages are one record each if their telling fields score this much together. That other sites have
# one record, or a list, multiplies or divides the score.
_PLAINLY_ONE, _AS_OTHER_SITES = 1.2, 2.0

Offers = Mapping[str, list[Offer]]


class Placer:
    def __init__(self, site: Site, wanted: Mapping[str, Wanted]) -> None:
        self.site, self._wanted = site, wanted
        telling = {name for name, each in wanted.items() if each.traits.telling}
        self._telling = telling or set(wanted)
        self.is_list = False
        """Whether `choices` took the pages for lists."""

    @classmethod
    def of(cls, pages: Sequence[Page], kind: Kind, deadline: Deadline) -> "Placer":
        site = Site(pages, deadline, Focus(kind))
        return cls(site, {f.name: Wanted(f, kind.traits[f.name], site) for f in kind.fields})

    def choices(self, *, is_list: bool | None = None) -> dict[str, Choice]:
        """Give `is_list` if it is known whether the pages have several records."""
        offers = self._offers(self.site.slots, is_list=False) if not is_list else {}
        single = self.chosen(offers)
        habits = {each.traits.listed for each in self._wanted.values()} - {None}
        bias = _AS_OTHER_SITES ** ((False in habits) - (True in habits))
        rivalled = {name for name, each in single.items() if each.doubt == RIVALLED}
        if is_list or (is_list is None and bias * self._told(single, rivalled) < _PLAINLY_ONE):
            listed, worth = self._main_list()
            in_list = {
                name
                for name, some in listed.items()
                if single
                and not self._wanted[name].traits.many
                and any(set(each.slot.places) & set(single[name].slot.places) for each in some)
            }
            if is_list or worth > bias * self._told(single, in_list):
                self.is_list = True
                return self.chosen(listed)
        if weak := [name for name, each in single.items() if each.doubt or not each.offer]:
            more = self._offers(self.site.script_slots, weak, is_list=False)
            return self.chosen({name: some + more.get(name, []) for name, some in offers.items()})
        return single

    def _told(self, choices: Mapping[str, Choice], halved: Collection[str]) -> float:
        """How much speaks for the fields that make a page one thing of this kind."""
        return sum(
            offer.score / (1 + (name in halved))
            for name, each in choices.items()
            if (offer := each.offer) and self._is_telling(name, offer)
            if offer.slot.among < 3 and offer.slot.source != "head"
        )

    def _is_telling(self, name: str, offer: Offer) -> bool:
        """So is a title that the page's data gives to one thing of the kind."""
        traits = self._wanted[name].traits
        is_named = traits.in_title and offer.is_keyed and offer.slot.among == 1
        return name in self._telling or is_named

    def likeness(self) -> float:
        """From 0 to 1: how far the pages have the fields that tell this kind."""
        choices = self.choices()
        telling = [choices[name].offer for name in self._telling]
        return max((offer.score for offer in telling if offer), default=0)

    def evidence(self, choices: Mapping[str, Choice], *, is_list: bool) -> Iterator[Evidence]:
        """Of a list in which a record may have several values, the records are not known."""
        found: dict[str, list[NodePlace]] = {}
        for name, choice in choices.items():
            found.setdefault(self._wanted[name].field.name, []).extend(choice.slot.places)
        many = {each.field.name for each in self._wanted.values() if each.traits.many}
        for field, places in found.items():
            for page in self.site.pages.values() if places else ():
                own = tuple(place for place in dict.fromkeys(places) if place.page is page)
                texts = tuple(place.text for place in own)
                cells = tuple((t,) for t in texts) if is_list and field not in many else (texts,)
                yield Evidence(page, field, cells, own, is_checked=False)

    def _offers(
        self, slots: Sequence[Slot], names: Sequence[str] = (), *, is_list: bool
    ) -> dict[str, list[Offer]]:
        return {n: self._wanted[n].offers(slots, is_list=is_list) for n in names or self._wanted}

    def _main_list(self) -> tuple[Offers, float]:
        """The offers in the list that suits the fields best, and what that list is worth."""
        site = Site(list(self.site.pages.values()), self.site.deadline)  # With no focus.
        offers = self._offers(site.slots, is_list=True)
        lists = {
            (box_of(places), len(places)): None
            for some in offers.values()
            for offer in some[:5]
            if offer.slot.source == "page"
            for places in [max(offer.slot.by_page.values(), key=len)]
        }
        best: tuple[Offers, float] = {key: [] for key in offers}, 0
        most = 0.0
        for box, size in lists:
            inside = {name: self._within(name, some, box, size) for name, some in offers.items()}
            scores = {name: max(o.score for o in some) for name, some in inside.items() if some}
            scores = {name: score for name, score in scores.items() if score >= Wanted.least}
            weight = min(site.share_of(box) / _MAIN_LIST, 1) * (size - 1) / size
            if (total := weight * sum(scores.values())) > most:
                telling = sum(s for name, s in scores.items() if name in self._telling)
                # Two prices with a picture each are no products: a record has what names it.
                titles = {name for name in offers if self._wanted[name].traits.in_title}
                is_named = not titles or not titles.isdisjoint(scores)
                is_rich = is_named and (len(scores) > 1 or len(offers) == 1)
                # Any menu has a title and an image. With three fields, it is a list of records.
                least = SURE if len(scores) > 2 else Wanted.least
                most, best = total, (inside, weight * max(telling, least) * is_rich)
        return best

    def _within(self, name: str, offers: list[Offer], box: Node, size: int) -> list[Offer]:
        """Those that have about a value for each of the `size` records in `box`."""
        found, many = [], self._wanted[name].traits.many
        for offer in offers:
            places = offer.slot.by_page.get(box.page, [])
            if places and box.holds(places[0].node) and box.holds(places[-1].node):
                share = len(places) / size
                if many and len(places) <= size:
                    share /= 4  # A list of steps is one record's, and no record for each step.
                surplus = 1 if many else share**-2
                found.append(replace(offer, score=offer.score * min(share**0.3, surplus)))
        return found

    def chosen(self, offers: Offers) -> dict[str, Choice]:
        polls = {
            name: Poll(self._wanted[name], some, len(self.site.pages))
            for name, some in offers.items()
        }
        taken: dict[str, Offer] = {}
        every = [(name, offer) for name, poll in polls.items() for offer in poll.offers]

        def is_free(offer: Offer, field: str) -> bool:
            rivals = (
                n for n, o in taken.items() if n != field and o.slot.overlap(offer.slot) > 0.5
            )
            return all(self._wanted[field].may_share(self._wanted[n]) for n in rivals)

        for name, offer in sorted(every, key=lambda each: -each[1].support):
            if (
                name not in taken
                and offer.support >= self._wanted[name].least
                and is_free(offer, name)
            ):
                taken[name] = offer
        return {
            name: poll.choice(taken.get(name), [o for o in poll.offers if is_free(o, name)])
            for name, poll in polls.items()
        }
