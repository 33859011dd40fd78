"""One field's offers against each other: which wins, and whether there is a doubt.

Offers that have the same values support one another, so the price that the JSON-LD repeats beats a
related item's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from studio.engine.evidence.offers import Offer, Wanted
from studio.engine.evidence.shapes import MEASURE, pixels
from studio.engine.evidence.slots import Slot
from studio.engine.features import gist
from studio.engine.fields import Field, FieldType, typed_text
from studio.engine.page import NodePlace
from studio.engine.records import Value

# An offer with less support than this is doubted.
SURE = 0.5
# A rival with this share of the winner's support casts doubt on it.
_CLOSE = 0.87
# On a page that lacks the winner, an offer with this share of its score may stand in.
_STAND_IN = 0.6
# A confirmer adds half of its score, for these shapes. Texts are copied everywhere.
_CONFIRMABLE = ("price", "code", "date")
RIVALLED = "another place is nearly as likely"
_NO_SLOT = Slot(())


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


class Poll:
    """One field's offers, with what each says on each page."""

    def __init__(self, wanted: Wanted, offers: list[Offer], pages: int) -> None:
        self._field, self._traits = wanted.field, wanted.traits
        self._is_polled = wanted.is_polled
        self._said = cache(self._meanings)
        offers = [each for each in offers if each.score >= wanted.least / 2]
        is_confirmable = wanted.is_polled and self._traits.shape in _CONFIRMABLE
        for offer in offers:
            worth = {
                other: other.score * sum(same) / pages
                for other in offers
                if _part(other) != _part(offer) and any(same := self._same(offer, other))
            }
            best: dict[object, Offer] = {}
            for other in sorted(worth, key=worth.__getitem__, reverse=True):
                best.setdefault(_part(other), other)
            offer.confirmers = [other for other in best.values() if self._agree(offer, other)]
            confirmed = sum(worth[other] for other in islice(best.values(), 2))
            offer.support = offer.score + is_confirmable * confirmed / 2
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
        for better in () if winner.slot.is_shown else self.offers:
            if self._betters(better.slot, winner.slot):
                winner = replace(better, support=winner.support, is_keyed=True, confirmers=[winner])
                break
        others = [each for each in free if self._agree(winner, each) is False]
        pages = dict(winner.slot.by_page)
        for each in free if self._is_polled else ():
            is_near = each.score >= _STAND_IN * max(winner.score, SURE)
            if is_near and not each.slot.is_hidden and each not in others:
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
        if gainsaid := next(filter(None, (self._gainsays(each, winner) for each in others)), ""):
            return gainsaid
        if winner.support < SURE and not winner.is_captioned:
            return "little speaks for it"
        if any(self._rivals(each, winner) for each in others if not winner.is_keyed):
            return RIVALLED
        if winner.slot.among > 1 and self._traits.shape != "image":
            return "it is the first of several"
        return ""

    def _gainsays(self, other: Offer, winner: Offer) -> str:
        """Where the page and its data differ in earnest, the reason."""
        slot, is_stated = other.slot, any(each.is_keyed for each in (winner, *winner.confirmers))
        match self._traits.shape:
            case "price" if other.is_keyed and slot.among == 1 and not is_stated:
                return "the page's data states another price" * (not self._agree(winner, other))
            case "code" if other.is_captioned and not winner.slot.is_shown:
                return "the page shows it without its ending" * _begins(winner.slot, slot)
            case "measure" if slot.is_shown and winner.is_keyed and not winner.confirmers:
                is_same_list = other.score > SURE and slot.counts[0] == winner.slot.counts[0]
                return "the page words them otherwise" * is_same_list
        return ""

    def _rivals(self, other: Offer, winner: Offer) -> bool:
        """So does a second row with one of the field's captions, however its values look."""
        if other.is_captioned and other.slot.among == 1 and other.slot.tags == winner.slot.tags:
            return True
        is_longer = not self._traits.many and _begins(other.slot, winner.slot)
        is_close = other.support >= _CLOSE * winner.support
        return is_close and not is_longer and other.is_captioned >= winner.is_captioned


def _begins(longer: Slot, shorter: Slot) -> bool:
    """Whether on each page the one only adds to the other, as "Emma (1996)" does to "Emma"."""
    pages = longer.by_page.keys() & shorter.by_page.keys()
    return all(longer.by_page[n][0].text.startswith(shorter.by_page[n][0].text) for n in pages)


def typed_at(field: Field, place: NodePlace) -> Value:
    value = Value(place.text, "", 1, place)
    field.apply(value, locale=None, page=place.page)
    return value


def meaning(field: Field, place: NodePlace) -> str:
    """A value without its form: the same for "$12.50" and "12.5", or "En stock" and "InStock"."""
    if field.type is FieldType.PRICE or not field.is_typed:
        return gist(place.text.strip(), with_unit=False)
    text = typed_text(typed_at(field, place))
    return text[: len("2000-01-01")] if field.type is FieldType.DATE else gist(text)


def _part(offer: Offer) -> object:
    """Copies within one part of a page go wrong together."""
    return offer.slot.source, offer.slot.is_shown
