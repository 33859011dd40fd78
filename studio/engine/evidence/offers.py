"""An offer: how well one slot suits one field's traits, and why.

    score = what speaks for it  x  how its values fit  x  where it stands

Names speak for a slot, and so do its values if they are telling: a price, the page's title, or
values that the field has on other sites. Each factor is from 0 to 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from math import pow, sqrt
from statistics import fmean, median

from studio.engine.evidence.forms import Form, is_wordy
from studio.engine.evidence.naming import KEYED, Naming
from studio.engine.evidence.shapes import MEASURE, PARTS
from studio.engine.evidence.site import Site
from studio.engine.evidence.slots import RUN, Slot, words_in
from studio.engine.features import (
    Shares,
    Traits,
    gist,
    shares,
    value_traits,
)
from studio.engine.fields import Field
from studio.engine.induce import starts
from studio.engine.page import NodePlace, is_cancelled

# How much a ground says. One above _PLAINLY, such as the field's name as a caption, is plain.
_LITTLE, _SOME, _PLAINLY, _MUCH = 0.42, 0.55, 0.75, 0.8
# What looks alone say at best, such as that values are just like the field's examples.
_LOOKS = 0.5
# What the shape alone says: a page has many texts, but few prices and few runs of paragraphs.
_SHAPES = {
    "price": (_LITTLE, "a price"),
    "date": (_LITTLE, "a date"),
    "prose": (_LOOKS, "a main text"),
    "phone": (_LOOKS, "a phone number"),
    "image": (_LITTLE / 2, "an image"),
}
# So many words may be in common by chance.
_BY_CHANCE = 2
# What is left of a score after a sign against the slot, the gravest first. A plain name may excuse
# a sign, which leaves the root of it.
_LOOK_ALIKE, _UNLIKELY, _LESS_LIKELY, _HIDDEN = 0.3, 0.4, 0.6, 0.75
# What the title mentions is about the page's own item.
_ABOUT = 0.2
# This many texts away from the main heading, a value has lost half of what distance can cost it.
_FAR, _FARTHEST = 40, 0.3

_SHORTLIST = 30
# A field of short texts, such as an author, may now and then have several, side by side.
_NAME, _SEVERAL = 100, 0.95


@dataclass(eq=False)
class Offer:
    slot: Slot
    grounds: list[tuple[float, str]]
    """What speaks for it, the strongest first: how much, and in words."""
    score: float
    is_keyed: bool = False
    """Whether a public vocabulary names it, which leaves little room for doubt."""
    is_captioned: bool = False
    """Whether a reader sees one of the field's words right before it."""
    confirmers: list["Offer"] = field(default_factory=list)
    """Offers from other parts of the page that have the same values."""
    support: float = 0
    """Its score, and a share of theirs."""


class Wanted:
    """A field that is looked for in a site."""

    least = 0.26
    """An offer with less support is refused."""
    is_polled = True
    """Whether other offers may support the chosen one, and stand in on a page that lacks it."""

    def __init__(self, own: Field, traits: Traits, site: Site) -> None:
        self.field, self.traits, self.site = own, traits, site
        self._naming = Naming(own.name, traits, site.plain)
        self._form = Form(own, traits, self._naming.words)
        self._examples = {gist(text) for text in traits.examples if is_wordy(text)}
        self._vocabulary = set(words_in(traits.examples))

    @cached_property
    def _looks(self) -> Shares:
        known = self.traits
        return shares([value_traits(text, len(text), known.in_title) for text in known.examples])

    def offers(self, slots: Sequence[Slot], *, is_list: bool) -> list[Offer]:
        """The best few. With `is_list`, the pages have many records each."""
        made = [self._offer_of(slot, is_list=is_list) for slot in slots]
        # Looks are slow to compare, and alone they cannot beat a slot that is well named.
        is_named = any(each and each.score >= _LITTLE for each in made)
        if self._looks and not (is_named or self.traits.shape in _SHAPES):
            rest = (
                s for s, each in zip(slots, made, strict=True) if not each and self._is_plain(s)
            )
            made += [self._offer_of(slot, is_list=is_list, by_looks=True) for slot in rest]
        return nlargest(_SHORTLIST, filter(None, made), key=lambda each: each.score)

    def _is_plain(self, slot: Slot) -> bool:
        """Whether it stands where a value could do with no name: in view, near the main heading."""
        is_near = (self.site.distance(slot.places[0].node) or 0) < 2 * _FAR
        is_usual = len(slot.by_page) * 2 > len(self.site.pages) and not slot.is_constant
        return slot.is_shown and is_near and is_usual and slot.among < 3 and not slot.is_aside

    def may_share(self, other: "Wanted") -> bool:
        """Whether the two may take the same values."""
        return False

    def _offer_of(self, slot: Slot, *, is_list: bool, by_looks: bool = False) -> Offer | None:
        if self.traits.many and self.traits.examples and slot.is_shown and not is_list:
            slot = slot.pieces
        count = slot.places and self._count(slot, is_list=is_list)
        if not (count and (slot := self._form.cut(slot)).places):
            return None
        grounds = self._naming.grounds(slot, is_list=is_list)
        is_known = self.field.value_map or (self._examples and self._examples & slot.gists)
        if slot.is_constant and not (grounds or is_known):
            return None
        is_keyed = any(words.startswith(KEYED) for _, words in grounds)
        grounds += self._shown_by(slot, is_list=is_list)
        if not ((grounds or by_looks) and (fit := self._form.fit(slot))):
            return None
        likeness = self.site.likeness(self._looks, slot.looks) if self._looks else 0
        if slot.is_shown and likeness and self.traits.shape not in _SHAPES:
            grounds.append((_LOOKS * likeness, "its values look like the field's"))
        if not grounds:
            return None
        grounds.sort(reverse=True)
        said = grounds[0][0]
        for weight, _ in grounds[1:3]:
            said += (1 - said) * weight * 0.4  # Grounds overlap, so further ones add little.
        is_plain = grounds[0][0] > _PLAINLY
        is_told = is_plain and not self.traits.in_title
        if is_keyed:
            fit, count = fit**0.25, count**0.25
        elif self.traits.examples and self.traits.shape not in PARTS:
            # Sites write one thing in many ways, so a plain name excuses unlike values.
            fit = _excused(fit * (1 + likeness) / 2, is_told)
        if slot.source == "page" or not is_keyed:
            count /= 1 + min(slot.among - 1, RUN) / RUN
        setting = self._setting(slot, is_keyed=is_keyed, is_list=is_list)
        is_captioned = not self.traits.many and self._naming.is_caption_of(slot)
        if not (is_keyed or is_captioned) and self._naming.is_avoided(slot):
            setting *= _LOOK_ALIKE
        if slot.is_constant and self.traits.varies:  # A sorted sample may be all of one brand.
            setting *= _excused(_UNLIKELY, is_keyed or is_told)
        if slot.is_aside:  # The site's word for a box is weaker than a value's own caption.
            setting *= _excused(_UNLIKELY, is_plain and not is_keyed)
        spread = (len(slot.by_page) / len(self.site.pages)) ** 0.25
        return Offer(slot, grounds, said * fit * count * setting * spread, is_keyed, is_captioned)

    def _count(self, slot: Slot, *, is_list: bool) -> float:
        """How well the number of its values suits the field."""
        most, usual = slot.counts[-1], median(slot.counts)
        if is_list:
            variety = len(set(slot.texts)) / len(slot.texts) if self.traits.varies else 1
            return (most > 1) * min(2 * variety, 1)
        if self.traits.many:
            is_whole = slot.among == 1 and not (slot.is_sifted or slot.is_column)
            # A list of one is unlikely, but less so for a field that only some sites repeat.
            lone = 0.3 if self.traits.examples else 0.6
            # Values of one list stand together. With texts between them, they are of other items.
            is_strewn = bool(self.traits.examples) and slot.is_shown and not slot.is_close
            return is_whole * (1 - lone / pow(usual + 0.2, 1.5)) * _LESS_LIKELY**is_strewn
        traits = self.traits
        is_name = traits.shape == "text" and not (traits.in_title or self.field.value_map)
        may_be_several = is_name and traits.length[1] <= _NAME and slot.source != "head"
        return 1 if most == 1 else _SEVERAL * (may_be_several and slot.is_run)

    def _shown_by(self, slot: Slot, *, is_list: bool) -> Iterator[tuple[float, str]]:
        """What its values say for it."""
        traits, texts = self.traits, slot.texts
        is_picture = slot.places[0].node.tag == "img" and traits.shape == "image"
        if traits.shape == "code" and all(_is_in_address(place) for place in slot.some):
            yield _LITTLE, "the page's address has it"
        if not (slot.is_shown or is_picture):
            return
        if traits.in_title and slot.in_title:
            yield _SOME * slot.in_title, "the page's title repeats it"
        if traits.in_title and is_list and "a" in slot.tags[-2:] and len(set(texts)) > 2:
            yield _LITTLE, "it is the text of each record's link"
        if self.field.value_map and all(self.field.mapped(text) for text in texts):
            yield _SOME, "its words are known values of the field"
        yield from self._in_common(slot) if traits.examples else ()
        if traits.shape == "measure" and (share := fmean(bool(MEASURE.match(t)) for t in texts)):
            yield _SOME * share, "its values open with quantities"
        pattern = PARTS.get(traits.shape)
        if traits.shape in _SHAPES and (not pattern or pattern.fullmatch(texts[0])):
            weight, name = _SHAPES[traits.shape]
            # A page has many images, but a record of a list has few.
            yield _SOME if is_picture and is_list else weight, f"it has the shape of {name}"

    def _in_common(self, slot: Slot) -> Iterator[tuple[float, str]]:
        if common := self._examples & slot.gists:
            share = len(common) / len(slot.gists)
            yield _MUCH * (1 + share) / 2, "it has values that the field has elsewhere"
        elif len(slot.words.keys() & self._vocabulary) > _BY_CHANCE:
            share = sum(slot.words[word] for word in self._vocabulary) / slot.words.total()
            yield _MUCH * share, "it has words that the field has elsewhere"

    def _setting(self, slot: Slot, *, is_keyed: bool, is_list: bool) -> float:
        """What is left of a score, for where the slot stands."""
        traits, node = self.traits, slot.places[0].node
        if slot.is_constant and slot.is_shown and self.site.opens_page(node):
            return 0
        left = 1.0
        is_unseen_text = slot.places[0].lens.attribute and traits.shape == "text"
        if not is_keyed and (slot.source == "head" or is_unseen_text):
            left *= _LESS_LIKELY  # These reword the page, for search engines and scripts.
        # Even a heading that has the key may hold more than the title, such as a button's words.
        if traits.in_title and not is_list and (slot.joins if is_keyed else traits.examples):
            left *= _SOME + (1 - _SOME) * slot.in_title
        if (
            traits.usual
            and not is_keyed
            and (slot.is_constant or self.site.is_everywhere(slot.texts[0], node))
        ):
            # "Sold out" on every page is likelier to be a label that a style sheet hides.
            said = self.field.mapped(slot.texts[0])
            left *= 1 if said == traits.usual else _LOOK_ALIKE if said else _UNLIKELY
        if traits.examples and slot.is_shown and not traits.in_title:
            left *= 1 + _ABOUT * slot.in_title
        if traits.shape == "price" and not slot.is_shown:
            left *= _LESS_LIKELY  # Data goes stale, and a reader pays what the page shows.
        if slot.is_shown:
            if traits.shape == "price" and is_cancelled(node) != traits.struck:
                left *= _LOOK_ALIKE**2
            left *= _HIDDEN if slot.is_hidden else 1
        if slot.source == "page" and not (
            is_list or traits.many or (is_keyed and not slot.is_shown)
        ):
            firsts = (self.site.distance(some[0].node) for some in slot.by_page.values())
            if distances := [each for each in firsts if each is not None]:
                left *= 1 - _FARTHEST * (far := median(distances)) / (far + _FAR)
        return left


def _excused(left: float, is_excused: bool) -> float:
    return sqrt(left) if is_excused else left


def _is_in_address(place: NodePlace) -> bool:
    def address() -> str:
        own = place.page.document.select('link[rel="canonical"], meta[property="og:url"]')
        return " ".join(each.attr("href") or each.attr("content") or "" for each in own)

    return len(place.text) > 4 and bool(
        starts(place.page.view(_is_in_address, address), place.text)
    )
