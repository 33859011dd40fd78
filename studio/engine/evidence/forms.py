"""A field's form: which part of a slot's texts could be its values, and how well those fit.

For a price, "Now $5 each" is cut to "$5", which fits. "Free delivery" does not.
"""

import re
from math import sqrt
from statistics import fmean

from studio.engine.evidence.shapes import BARE, PARTS
from studio.engine.evidence.slots import Slot
from studio.engine.features import Traits, Vocabulary, is_image
from studio.engine.fields import Field
from studio.engine.page import NodePlace

# Only a text this short is cut.
_SHORT = 70
# How well a text fits a field with a value map that has no entry for it.
_UNMAPPED = 0.5
# So many characters of paragraphs are half way to being a page's main text.
_PROSE = 250


class Form:
    def __init__(self, own: Field, traits: Traits, words: Vocabulary) -> None:
        self.field, self.traits, self._words = own, traits, words

    def cut(self, slot: Slot) -> Slot:
        """Without captions, and whatever else stands around a value of the field's shape."""
        if self.traits.shape == "price" and not all(text.strip("0.,") for text in slot.texts):
            return slot.having(place for place in slot.places if place.text.strip("0.,"))
        if not slot.is_shown:
            return slot.with_headings if self.traits.many else slot
        if pattern := PARTS.get(self.traits.shape):
            if not any(pattern.search(text[:_SHORT]) for text in slot.texts):
                return slot
            return slot.having(filter(None, (_part(place, pattern) for place in slot.places)))
        bare = slot.uncaptioned
        if bare is not slot:
            is_caption = len(set(slot.texts)) > 1 or self._words.match(
                slot.texts[0][: -len(bare.texts[0])]
            )
            return bare if is_caption else slot
        lead, _, rest = slot.texts[0].partition(" ")
        is_led = (
            rest
            and not rest[0].islower()
            and self._words.match(lead) == 1
            and not (self.traits.in_title or self.traits.many)
        )
        if is_led and all(place.text.startswith(f"{lead} ") for place in slot.places):
            return slot.having(p._replace(start=p.start + len(lead) + 1) for p in slot.places)
        return slot

    def fit(self, slot: Slot) -> float:
        fits = [self._fits(p, text, slot) for p, text in zip(slot.some, slot.texts, strict=True)]
        return fmean(fits)

    def _fits(self, place: NodePlace, text: str, slot: Slot) -> float:
        shape, (shortest, longest) = self.traits.shape, self.traits.length
        if self.field.value_map and len(text) <= longest and self.field.mapped(text):
            # "*in stock*" also fits any box around the words, which has other texts too.
            parts = (node.text for node in place.node.children if node.content)
            return _UNMAPPED if any(self.field.mapped(t) and t != text for t in parts) else 1
        if self.field.value_map and not self.traits.examples:
            return _UNMAPPED * (len(text) <= longest and slot.is_shown and is_wordy(text))
        is_address = place.lens.attribute in ("href", "src") or text.startswith(("http", "//"))
        if shape == "image":
            is_data = not slot.is_shown and place.node.tag != "a"
            return float(is_data and (is_image(place) or text.startswith(("http", "/"))))
        if shape == "url":
            return float(place.node.tag != "img" and bool(BARE["url"].fullmatch(text)))
        if is_address or not any(map(str.isalnum, text)):
            return 0
        size = min(len(text) / (shortest or 1), longest / len(text), 1)
        if shape == "prose":
            own = sum(len(c.text) for c in place.node.children if c.tag in ("p", "#text"))
            return size * (own / (own + _PROSE) if slot.is_shown else 1)
        if shape in PARTS:
            if PARTS[shape].fullmatch(text):
                return size
            is_bare = shape in BARE and BARE[shape].fullmatch(text)
            if shape == "date":
                return 0.5 * (len(text) < _SHORT and any(map(str.isdigit, text)))
            return size if is_bare else 0
        # Examples show how long values are on some sites, and a kind says it of all.
        return sqrt(size) if self.traits.examples else size**2 * any(map(str.isalpha, text))


def is_wordy(text: str) -> bool:
    """Two sites have a short number in common by chance."""
    return len(text) > 7 or any(map(str.isalpha, text))


def _part(place: NodePlace, pattern: re.Pattern[str]) -> NodePlace | None:
    text = place.text
    found = list(pattern.finditer(text)) if len(text) <= _SHORT else []
    if len(found) != 1:
        return None if found else place
    if not any(map(str.isalpha, text.replace(found[0][0], ""))):
        return place
    return place._replace(start=place.start + found[0].start(), end=place.start + found[0].end())
