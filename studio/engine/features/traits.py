"""Traits: what a field looks like, so that it can be known again in another place or design.

A field's `Traits` are its names, and the shape, length and number of its values. A single value has
traits too: "978-3" has "shape code" and "no letters", among others. Of several values, each trait
has a share, and others are like them as far as they have the same traits in the same shares.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from math import fsum, log
from typing import Literal, TypeVar

from studio.engine.features.captions import near
from studio.engine.features.cues import cues
from studio.engine.features.likeness import Likeness, shape
from studio.engine.features.lists import evenly
from studio.engine.features.names import Name, names_of
from studio.engine.page import TEXT, NodePlace, Page, collapse, is_cancelled
from studio.engine.stored import Count, Stored

T = TypeVar("T")
Shares = Mapping[str, float]
Shape = Literal["text", "prose", "price", "code", "date", "measure", "phone", "url", "image"]

CHARACTERS_READ = 60
"""A value's traits are those of its start, and its length."""
_VALUES_READ, _PLACES_NAMED = 15, 3
# Traits travel in the extractor file, where a field's may take about a kilobyte.
_EXAMPLE_BYTES, _NAMES_KEPT = 360, 5
# A field varies if this share of its values differ, and has a shape if this share has it.
_VARIED, _STEADY = 0.6, 0.8
_TELLING_TAGS = frozenset({"h1", "h2", "h3", "h4", "time", "address", "blockquote"})
_IMAGE = re.compile(r"(?i)^\S+\.(?:jpe?g|png|webp|avif|gif)\b\S*$")
_WORD = re.compile(r"[^\W\d_]{2,}|\d+")
_RUN = re.compile(r"(.)\1+")
_KINDS = {"9": "digits", "A": "capitals", "a": "small letters", " ": "spaces"}
# A new design freely puts one of these for another.
_BOX = re.compile("t(able|body|head|[rdh])|d[ltd]|section|article")


class Traits(Stored, frozen=True):
    """A kind's file has them written down, and a labelled field has them from its values."""

    keys: tuple[str, ...] = ()
    """In JSON-LD, microdata and `meta` tags, the best first: "Offer.price", "og:image"."""
    words: tuple[str, ...] = ()
    """What captions, classes and keys of data call it."""
    hints: tuple[str, ...] = ()
    """Words that may mean it, or something else."""
    avoid: tuple[str, ...] = ()
    """What they call its look-alikes."""
    tags: tuple[str, ...] = ()
    shape: Shape = "text"
    length: tuple[Count, Count] = (1, 300)
    """The shortest and the longest value, in characters."""
    examples: tuple[str, ...] = ()
    many: bool = False
    """Whether a record has several values."""
    varies: bool = True
    """False if all pages of a site may well have the same value."""
    in_title: bool = False
    """Whether it names the page, so that the `<title>` repeats it."""
    struck: bool = False
    listed: bool | None = None
    """Whether pages have many records, if that is known."""
    usual: str = ""
    """The result of its value map that most pages have."""
    telling: bool = False
    """Whether a page that has it is of the kind. Any page has a title, but few have a price."""

    def __post_init__(self) -> None:
        if self.length[0] > self.length[1]:
            raise ValueError("length is the shortest and then the longest")

    @classmethod
    def of(cls, witnesses: Sequence[Sequence[NodePlace]], *, many: bool, listed: bool) -> "Traits":
        """From each witness's values. Those of the first are the field's."""
        own = evenly(witnesses[0], _VALUES_READ)
        # That this site's `og:title` is just its title says nothing of other sites.
        others = (some for some in witnesses[1:] if some and some[0].node.tag != "meta")
        usual = [name for places in (own, *others) for name in _usual_names(places)]
        texts = [place.text for place in own]
        distinct = list(dict.fromkeys(text[:CHARACTERS_READ] for text in texts))
        room = bisect(list(accumulate(len(text.encode()) for text in distinct)), _EXAMPLE_BYTES)

        def named(*sorts: str) -> tuple[str, ...]:
            found = (n.text for n in usual if n.sort in sorts and not n.level)
            return tuple(dict.fromkeys(t for t in found if len(t) <= CHARACTERS_READ))[:_NAMES_KEPT]

        return cls(
            keys=named("key"),
            words=named("caption"),
            hints=named("mark", "data", "attribute", *["heading"] * many),
            tags=tuple(tag for tag in named("tag") if tag in _TELLING_TAGS),
            shape=_shape_of(own),
            length=(min(map(len, texts)), max(map(len, texts))),
            examples=tuple(distinct[:room]),
            many=many,
            listed=listed,
            varies=len(distinct) >= _VARIED * len(texts) and len(texts) > 2,
            in_title=sum(names_page(p.text, p.page) for p in own) * 3 > len(own),
            struck=all(is_cancelled(place.node) for place in own),
        )


def _usual_names(places: Sequence[NodePlace]) -> list[Name]:
    found = shares([dict.fromkeys(names_of(place)) for place in evenly(places, _PLACES_NAMED)])
    return [name for name, share in found.items() if share > 0.5]


def _shape_of(places: Sequence[NodePlace]) -> Shape:
    if all(is_image(place) for place in places):
        return "image"
    ((name, count),) = Counter(shape(place.text) for place in places).most_common(1)
    known: dict[str, Shape] = {"price": "price", "url": "url", "date": "date"}
    if all(place.lens.attribute == "href" for place in places):
        return "url"
    return known.get(name, "text") if count >= _STEADY * len(places) else "text"


def is_image(place: NodePlace) -> bool:
    is_source = place.node.tag == "img" and place.lens.attribute.endswith(("src", "srcset"))
    return is_source or _IMAGE.search(place.text) is not None


def shares(values: Sequence[Iterable[T]]) -> Mapping[T, float]:
    """From each value's traits."""
    counts = Counter(chain.from_iterable(values))
    return {trait: count / len(values) for trait, count in counts.items()}


def how_like(known: Shares, other: Shares, weight: Callable[[str], float]) -> float:
    """From 0 to 1: how much of what is `known` the `other` values have.

    A trait counts by its share, so what only one value has, such as its words, counts for little.
    """
    weighed = [(trait, share, weight(trait) * share) for trait, share in known.items()]
    kept = fsum(min(share, other.get(trait, 0)) * each for trait, share, each in weighed)
    return kept / (fsum(share * each for _, share, each in weighed) or 1)


def rate(likeness: Likeness, text: str) -> float:
    """From 0 to 1: how like a group's values a text is. One that saw few vouches for less."""
    nearest = min(max(len(text), likeness.shortest), likeness.longest)
    known = [*(f"shape {name}" for name in likeness.shapes), *_about("length", nearest)]
    own = [f"shape {shape(text)}", *_about("length", len(text))]
    fit = how_like(shares([own]), shares([known]), lambda trait: 3 if trait == own[0] else 1)
    return (1 - 0.5 / (likeness.seen + 1)) * (1 + 2 * fit) / 3


def rarity(all_shares: Sequence[Shares]) -> Callable[[str], float]:
    """Weights by which "caption isbn", which few of these have, outweighs "within div"."""
    holders: Counter[str] = Counter()
    for each in all_shares:
        holders.update(each)
    return lambda trait: log((len(all_shares) + 1) / (holders[trait] + 1)) + 0.5


def value_traits(text: str, length: int, in_title: bool) -> frozenset[str]:
    kinds = "".join(
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text
    )
    outline = _RUN.sub(r"\1", kinds)  # "Aa Aa" for "Jane Austen".
    words = _WORD.findall(text.casefold())
    found = {
        f"shape {shape(text)}",
        f"outline {outline[:8]}",
        f"words {min(text.count(' '), 6)}",
        f"in title {in_title}",
        *_about("length", length),
        *(f"has {kind}" for kind in outline),
        *(f"no {name}" for kind, name in _KINDS.items() if kind not in outline),
        *(f"word {word}" for word in words[:6]),
    }
    for rank, number in enumerate(re.findall(r"\d+", text.replace(",", ""))[:2]):
        found.update(_about(f"number {rank}", int(number)))
    return frozenset(found)


def looks_of(place: NodePlace) -> frozenset[str]:
    text, page = place.text, place.page
    return page.view(
        (looks_of, text),
        lambda: value_traits(text[:CHARACTERS_READ], len(text), is_in_title(text, page)),
    )


def _about(name: str, size: int) -> Iterator[str]:
    """A size on scales of several grains, so that the nearer two are, the more they share."""
    return (f"{name} {round(log(size + 1) * grain)} by {grain}" for grain in (0.7, 1.5, 3))


def _title(page: Page) -> str:
    def read() -> str:
        return "" if (found := page.document.find("title")) is None else collapse(found.text)

    return page.view(_title, read).casefold()


def names_page(text: str, page: Page) -> bool:
    """Whether it begins its page's title or is much of it, and is no mere keyword there."""
    start, title = text[:CHARACTERS_READ].casefold(), _title(page)
    return title.startswith(start) or (start in title and 3 * len(text) > len(title))


def is_in_title(text: str, page: Page) -> bool:
    # A shorter text is in a title by chance.
    return len(text) > 3 and text.casefold() in _title(page)


def joins_texts(place: NodePlace) -> bool:
    """Whether a value is more than any one of the texts that it is read from."""
    texts, value = (node.text for node in place.node.walk() if node.tag == TEXT), place.text
    is_text = place.node.children and not place.lens.attribute
    return bool(is_text) and not any(value in text for text in texts)


def structure_of(place: NodePlace) -> frozenset[str]:
    """Tags, marks, attributes, positions and neighbours. They say much within one site."""
    memo, key = place.node.memo, (structure_of, place.lens, place.start, place.end)
    found: frozenset[str] = memo.get(key) or memo.setdefault(key, frozenset(_structure(place)))
    return found


def _structure(place: NodePlace) -> Iterator[str]:
    node = place.node
    if node.element is None and node.parent and len(node.siblings) == 1 and not node.datum:
        node = node.parent  # A text that is all of its element is that element.
    while not place.lens.attribute and len(node.children) == 1 and node.children[0].children:
        node = node.children[0]  # And a mere wrapper is what it wraps.
    chain = node.lineage()[::-1]
    tags = ["div" if _BOX.fullmatch(each.tag) else each.tag for each in chain]
    yield from (f"path {tags[:size]}" for size in (1, 2, 3, 5, len(tags)))
    yield from (f"within {name}" for name in (*tags, *(m for each in chain for m in each.marks)))
    yield from (f"own {mark}" for mark in node.marks)
    whole = place.lens.read(place.node)
    yield f"attribute {place.lens.attribute}"
    yield f"between {whole[: place.start][-1:]} and {whole[place.end :][:1]}"
    for level, each in enumerate(near(node)):
        yield from (f"near {mark}" for mark in each.marks)
        yield from (f"near {name}" for name in cues(each, "attribute") if "class=" not in name)
        yield from (f"{level} nth {n}" for n in (each.position, each.position - len(each.siblings)))
        for side in ("previous", "next"):
            yield f"{level} {side} {_BOX.sub('div', cues(each, side)[0])}"
