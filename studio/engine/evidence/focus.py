"""Where in a page a kind's fields could be, at a glance. Only those places are weighed.

A large page has thousands of texts. A field stands near the main heading, or near one of its own
words, or is known by its value. So in a page of one record, all else can be passed by.
"""

import re
from functools import cache

from studio.engine.evidence.kind import Kind
from studio.engine.evidence.shapes import PARTS
from studio.engine.features import CHARACTERS_READ, HEADINGS, Vocabulary, gist, plain
from studio.engine.page import Lens, Node

# How many texts a caption speaks for, and how many the heading of a list.
_AFTER_CAPTION, _AFTER_HEADING = 6, 120
_CAPTION = 20
_SERIAL = re.compile(r"\d{6}")


class Focus:
    def __init__(self, kind: Kind) -> None:
        every = kind.traits.items()
        self.plain = cache(plain)
        words = {name: (name, *traits.words) for name, traits in every}
        self._words = Vocabulary((w for some in words.values() for w in some), self.plain)
        self._lists = Vocabulary((w for n, t in every if t.many for w in words[n]), self.plain)
        hints = (hint.rpartition("=")[2] for _, traits in every for hint in traits.hints)
        self._hints = Vocabulary(hints, self.plain)
        self._examples = {gist(text) for _, traits in every for text in traits.examples}
        self._maps = [field.mapped for field in kind.fields if field.value_map]
        self._shapes = {traits.shape for _, traits in every}
        self._tags = {
            tag for _, traits in every for tag in traits.tags if tag not in ("li", *HEADINGS)
        }
        self.reach = cache(self._reach)

    def names(self, node: Node) -> bool:
        """Whether an element says that it holds a field."""
        return node.tag in self._tags or any(
            mark.startswith("itemprop=")
            or self._words.match(mark)
            or self._hints.match(mark.rpartition("=")[2]) == 1
            for mark in node.marks
        )

    def _reach(self, text: str) -> int:
        """How many texts, from this one on, are worth a look for its sake."""
        start = text[:CHARACTERS_READ]
        if len(text) <= CHARACTERS_READ and self._lists.match(start):
            return _AFTER_HEADING
        if self._words.match(
            start if len(text) <= CHARACTERS_READ else start.partition(":")[0][:30]
        ):
            return _AFTER_CAPTION
        if len(text) <= _CAPTION and self._examples and self._words.kinship(text) > 0.5:
            return _AFTER_CAPTION
        if len(text) > 2 * CHARACTERS_READ:
            return "prose" in self._shapes
        is_shaped = any(PARTS[s].search(text) for s in self._shapes & {"price", "date", "phone"})
        is_shaped = is_shaped or ("code" in self._shapes and bool(_SERIAL.search(text)))
        is_known = bool(self._examples) and gist(start) in self._examples
        is_sign = "price" in self._shapes and len(text) < 4 and PARTS["price"].search(f"{text}1")
        return bool(is_shaped or is_known or is_sign or any(m(text) for m in self._maps))

    def reads(self, lens: Lens) -> bool:
        """Whether a field could be in this attribute."""
        if lens.attribute.startswith("data-"):
            return bool(self._words.match(name := lens.attribute[5:]) or self._hints.match(name))
        if lens.attribute == "href":
            return bool(self._maps) or "url" in self._shapes
        if lens.attribute == "src":
            return "image" in self._shapes
        return lens.attribute not in ("alt", "title")
