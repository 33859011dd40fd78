"""How much a slot's names say for a field: a key most, then a caption, then a mark."""

from collections.abc import Callable
from functools import cache

from studio.engine.evidence.slots import Slot
from studio.engine.features import Name, Traits, Vocabulary

KEYED = "it has the key"
# How much a name says, by its sort. Each entry is for one more element above the value.
_SAYS: dict[str, tuple[float, ...]] = {
    "caption": (0.85,),
    "before": (0.7,),
    "after": (0.55,),
    "mark": (0.75, 0.6, 0.5, 0.35),
    "attribute": (0.6,),
    "link": (0.5,),
    "data": (0.55, 0.35),
    "heading": (0.35, 0.3),
}
# A list is named as a whole, by its heading or its box.
_SAYS_OF_MANY = _SAYS | {"heading": (0.7, 0.7, 0.6, 0.5), "mark": (0.7, 0.7, 0.65, 0.6, 0.5)}
# The first of a field's keys says it all, and each further one this much less, down to _LEAST_KEY.
_NEXT_KEY, _LEAST_KEY = 0.05, 0.7
# How much less than one of the field's words a word of its stem says, and a hint.
_AKIN, _HINT = 0.8, 0.6
# What an `h1` says, for a field that tends to be in one. Other tags say less.
_TAG = 0.7
_WORDING = {
    "caption": "it has the caption “{}”",
    "before": "it follows “{}”",
    "after": "it is followed by “{}”",
    "heading": "it stands under “{}”",
    "mark": "the page marks it {}",
    "link": "its link has “{}”",
    "attribute": "it is in the attribute data-{}",
    "data": "the page's data calls it {}",
}


class Naming:
    def __init__(self, name: str, traits: Traits, plain: Callable[[str], str]) -> None:
        self.words = Vocabulary((name, *traits.words), plain)
        self._avoid = Vocabulary(traits.avoid, plain)
        self._traits = traits
        self._hints = Vocabulary(map(_bare, traits.hints), plain)
        self._keys = [key.casefold() for key in traits.keys]
        self._says = _SAYS_OF_MANY if traits.many else _SAYS
        self._said = cache(self._saying)

    def is_avoided(self, slot: Slot) -> bool:
        """Whether it has the name of one of the field's look-alikes."""
        return any(
            self._avoid.match(name.text)
            for name, share in slot.names.items()
            if name.level < 2
            and name.sort not in ("tag", "heading", "after", "link")
            and share > 0.5
        )

    def is_caption_of(self, slot: Slot) -> bool:
        """Whether its caption is just one of the field's words."""
        return any(
            name.sort in ("caption", "before") and share > 0.5 and self.words.match(name.text) == 1
            for name, share in slot.names.items()
        )

    def grounds(self, slot: Slot, *, is_list: bool) -> list[tuple[float, str]]:
        """The best name of each sort."""
        best: dict[str, tuple[float, str]] = {}
        if not any(self._said(name)[0] for name in slot.first_names):
            return []
        for name, share in slot.names.items():
            weight, words = self._said(name)
            if weight and not (is_list and name.text == "h1" and slot.counts[0] == 1):
                best[name.sort] = max(best.get(name.sort, (0, "")), (weight * share, words))
        if "key" in best:
            return [best["key"]]
        return list(best.values())

    def _saying(self, name: Name) -> tuple[float, str]:
        sort, text, level = name
        if sort == "key":
            own = text.casefold()
            ranks = (n for n, key in enumerate(self._keys) if _is_key(own, key))
            if (rank := next(ranks, None)) is None:
                return 0, ""
            return max(1 - _NEXT_KEY * rank, _LEAST_KEY), f"{KEYED} {text}"
        if sort == "tag":
            tags = self._traits.tags
            weight = _TAG * 0.75 ** (level + (text != "h1")) * (text in tags and level < 2)
            return weight, f"it is in an <{text}> element"
        bare = _bare(text) if sort == "mark" else text
        match = max(self.words.match(bare), _HINT * self._hints.match(bare))
        if not match and sort in ("caption", "before") and self._traits.examples:
            match = _AKIN * self.words.kinship(text)
        if self._traits.shape == "price" and sort in ("caption", "before"):
            match **= 3  # "Trade price" is another price.
        weights = self._says[sort]
        return match * weights[level] if level < len(weights) else 0, _WORDING[sort].format(text)


def _bare(mark: str) -> str:
    return mark.rpartition("=")[2]


def _is_key(own: str, known: str) -> bool:
    """`Article.headline` is also a NewsArticle's, and `.headline` anything's."""
    return own == known or ("." in known and own.endswith(known))
