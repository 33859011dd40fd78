"""Placing: which slot each field takes.

Offers that have the same values support one another, so the price that the JSON-LD repeats beats a
related item's. The best supported offers are taken first, and no two fields take the same values.
Pages are read both as one record and as a list, and the reading that finds more is kept.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import itemgetter

from studio.engine.evidence.focus import Focus
from studio.engine.evidence.kind import Kind
from studio.engine.evidence.offers import Offer, Wanted
from studio.engine.evidence.shapes import MEASURE, pixels
from studio.engine.evidence.site import Site
from studio.engine.evidence.slots import Slot, box_of
from studio.engine.features import gist
from studio.engine.fields import Field, FieldType, typed_text
from studio.engine.induce import Evidence
from studio.engine.limits import Deadline
from studio.engine.page import Node, NodePlace, Page
from studio.engine.records import Value

# An offer with less support than this is doubted.
_SURE = 0.5
# A rival with this share of the winner's support casts doubt on it.
_CLOSE = 0.87
# On a page that lacks the winner, an offer with this share of its score may stand in.
_STAND_IN, _LEAST_STAND_IN = 0.6, 0.35
# What a confirmer adds, as a share of its score. Texts are copied everywhere, and add nothing.
_CONFIRMING = {"price": 0.5, "code": 0.3, "date": 0.3}
# A page's main list has this share of its texts, or counts for less.
_MAIN_LIST = 0.35

# Pages are one record each if their telling fields score this much together. That other sites have
# one record, or a list, multiplies or divides the score.
_PLAINLY_ONE, _AS_OTHER_SITES = 1.2, 2.0

_RIVALLED = "another place is nearly as likely"
_NO_SLOT = Slot(())
_first = itemgetter(0)
Offers = Mapping[str, list[Offer]]


@dataclass(frozen=True)
class Choice:
    """A field's place. With no offer, it has none."""

    offer: Offer | None = None
    slot: Slot = _NO_SLOT
    """The offer's values, and on pages that lack them those of a stand-in."""
    others: Sequence[Offer] = ()
    """The best offers that have other values."""
    doubt: str = ""
    offers: Sequence[Offer] = ()
    """All that no other field has taken."""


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
        rivalled = {name for name, each in single.items() if each.doubt == _RIVALLED}
        if is_list or (is_list is None and bias * self._told(single, rivalled) < _PLAINLY_ONE):
            listed, worth = self._main_list()
            in_list = {
                name
                for name, some in listed.items()
                if single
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
                is_rich = len(scores) > 1 or len(offers) == 1
                # Any menu has a title and an image. With three fields, it is a list of records.
                least = _SURE if len(scores) > 2 else Wanted.least
                most, best = total, (inside, weight * max(telling, least) * is_rich)
        return best

    def _within(self, name: str, offers: list[Offer], box: Node, size: int) -> list[Offer]:
        """Those that have about a value for each of the `size` records in `box`."""
        found = []
        for offer in offers:
            places = offer.slot.by_page.get(box.page, [])
            if places and box.holds(places[0].node) and box.holds(places[-1].node):
                share = len(places) / size
                if self._wanted[name].traits.many and len(places) <= size:
                    share /= 4  # A list of steps is one record's, and no record for each step.
                surplus = 1 if self._wanted[name].traits.many else share**-2
                found.append(replace(offer, score=offer.score * min(share**0.3, surplus)))
        return found

    def chosen(self, offers: Offers) -> dict[str, Choice]:
        polls = {
            name: _Poll(self._wanted[name], some, len(self.site.pages))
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


class _Poll:
    """One field's offers, with what each says on each page."""

    def __init__(self, wanted: Wanted, offers: list[Offer], pages: int) -> None:
        self._field, self._traits = wanted.field, wanted.traits
        self._is_polled = wanted.is_polled
        self._said = cache(self._meanings)
        offers = [each for each in offers if each.score >= wanted.least / 2]
        share = _CONFIRMING.get(self._traits.shape, 0) * wanted.is_polled
        for offer in offers:
            best: dict[object, tuple[float, Offer]] = {}
            for other in offers:
                if _part(other) != _part(offer) and any(self._same(offer, other)):
                    worth = other.score * sum(self._same(offer, other)) / pages
                    best[_part(other)] = max(
                        best.get(_part(other), (0, other)), (worth, other), key=_first
                    )
            ranked = sorted(best.values(), key=_first, reverse=True)
            offer.confirmers = [other for _, other in ranked if self._agree(offer, other)]
            offer.support = offer.score + share * sum(map(_first, ranked[:2]))
        self.offers = sorted(offers, key=lambda each: -each.support)

    def _meanings(self, slot: Slot) -> dict[int, list[str]]:
        return {n: [meaning(self._field, p) for p in some[:8]] for n, some in slot.by_page.items()}

    def _same(self, one: Offer, other: Offer) -> list[bool]:
        """For each page that has both."""
        a, b = self._said(one.slot), self._said(other.slot)
        return [a[page] == b[page] for page in a.keys() & b.keys()]

    def _agree(self, one: Offer, other: Offer) -> bool | None:
        """On most pages that have both. None if there are no such pages."""
        same = self._same(one, other)
        return sum(same) * 2 > len(same) if same else None

    def choice(self, winner: Offer | None, free: list[Offer]) -> Choice:
        if winner is None:
            return Choice(others=free)
        if not winner.slot.is_shown:
            better = next(
                (each for each in self.offers if self._betters(each.slot, winner.slot)), None
            )
            winner = (
                replace(better, support=winner.support, is_keyed=True, confirmers=[winner])
                if better
                else winner
            )
        others = [each for each in free if self._agree(winner, each) is False]
        pages = dict(winner.slot.by_page)
        for each in free if self._is_polled else ():
            is_near = (
                each.score >= max(_STAND_IN * winner.score, _LEAST_STAND_IN)
                and not each.slot.is_hidden
            )
            if is_near and each not in others:
                pages = each.slot.by_page | pages
        slot = winner.slot.having(place for some in pages.values() for place in some)
        return Choice(winner, slot, others, self._doubt(winner, free), free)

    def _betters(self, one: Slot, data: Slot) -> bool:
        """Whether a slot has what the chosen data has, in a better form."""
        own, stated = self._said(one), self._said(data)
        if own.keys() < stated.keys() or one.among > 1:
            return False
        if self._traits.shape == "image":  # The largest of its sizes.
            is_larger = all(
                pixels(a) > pixels(b) for a, b in zip(one.texts, data.texts, strict=False)
            )
            return own == stated and is_larger and one.source != "page"
        if not one.is_shown:
            return False
        if self._traits.shape == "measure":  # Data may leave out the quantities.
            is_same = one.counts == data.counts and all(
                b in a for n in stated for a, b in zip(own.get(n, ()), stated[n], strict=False)
            )
            return (
                is_same
                and not any(map(MEASURE.match, data.texts))
                and any(map(MEASURE.match, one.texts))
            )
        # The price where a reader sees it, so that stale data cannot pass for it later.
        return self._traits.shape == "price" and stated.items() <= own.items()

    def _doubt(self, winner: Offer, free: list[Offer]) -> str:
        others = [each for each in free if not all(self._same(winner, each))]
        is_stated = any(each.is_keyed for each in (winner, *winner.confirmers))
        is_denied = any(
            each.is_keyed and each.slot.among == 1 and not self._agree(winner, each)
            for each in others
        )
        if self._traits.shape == "price" and is_denied and not is_stated:
            return "the page's data states another price"
        if (
            self._traits.shape == "code"
            and not winner.slot.is_shown
            and any(each.is_captioned and _begins(winner.slot, each.slot) for each in others)
        ):
            return "the page shows it without its ending"
        if winner.support < _SURE and not winner.is_captioned:
            return "little speaks for it"
        rivals = (
            each for each in others if self._traits.many or not _begins(each.slot, winner.slot)
        )
        rival = next((each for each in rivals if each.is_captioned >= winner.is_captioned), None)
        if not winner.is_keyed and rival and rival.support >= _CLOSE * winner.support:
            return _RIVALLED
        if any(
            each.is_captioned and each.slot.among == 1
            for each in others
            if not winner.is_keyed and each.slot.tags == winner.slot.tags
        ):
            return "another value has such a caption too"
        if winner.slot.among > 1 and self._traits.shape != "image":
            return "it is the first of several"
        return ""


def _begins(longer: Slot, shorter: Slot) -> bool:
    """Whether on each page the one only adds to the other, as "Emma (1996)" does to "Emma"."""
    pages = longer.by_page.keys() & shorter.by_page.keys()
    return all(longer.by_page[n][0].text.startswith(shorter.by_page[n][0].text) for n in pages)


def meaning(field: Field, place: NodePlace) -> str:
    """A value without its form: the same for "$12.50" and "12.5", or "En stock" and "InStock"."""
    if field.type is FieldType.PRICE or not field.is_typed:
        return gist(place.text.strip(), with_unit=False)
    value = Value(place.text, "", 1, place)
    field.apply(value, locale=None, page=place.page)
    text = typed_text(value)
    return text[: len("2000-01-01")] if field.type is FieldType.DATE else gist(text)


def _part(offer: Offer) -> object:
    """Copies within one part of a page go wrong together."""
    return offer.slot.source, offer.slot.is_shown
