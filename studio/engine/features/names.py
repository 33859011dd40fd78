"""Names: all that a page calls a value, and how well a name says one of a field's words.

The number in `<tr><th>ISBN</th><td class="code" itemprop="isbn">978-3</td></tr>` has the caption
"ISBN", the mark ".code" and, inside a schema.org `Book`, the key "Book.isbn".
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from studio.engine.features.captions import caption_of
from studio.engine.features.cues import cues, short_text, text_before
from studio.engine.page import LINKED, TEXT, Node, NodePlace

Sort = Literal[
    "key", "caption", "before", "after", "heading", "mark", "tag", "link", "attribute", "data"
]

# Marks further up than this many elements speak of much else too. Mere wrappers do not count.
_REACH = 4
_LONGEST = 40
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PARTING = re.compile(r"\(s\)|[\x00-/:-@\[-`{-\xbf\u2000-\u206f\u3000-\u303f：（）]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLURAL = re.compile(r"s\b(?<=\w{4})")
# A shorter word of a script with spaces stands inside other words by chance.
_GLUED = 5
# What a link calls the thing that it leads to: "/genre/crime", "?author=Austen".
_FOLDER = re.compile(r"(?<=[/?&])[A-Za-z_-]{4,20}(?=[/=])")
_ENDING = re.compile(r"(?<=\w{3})(?:e|ed|er|or|ing|ion|ation)$")
_FILLERS = frozenset({"by", "of", "on", "in", "at", "the"})
_WORDING = dict.fromkeys(("caption", "before", "heading", "data", "key"), "caption")
_WORDING["after"] = "followed by"


class Name(NamedTuple):
    sort: Sort
    """A `key` is of a public vocabulary, as "Offer.price" and "og:image" are. `data` is any key."""
    text: str
    level: int = 0
    """How many elements above the value it stands."""


def plain(name: str) -> str:
    """Its words, whatever their case, accents, plural or joints: "list price" for `listPrices`."""
    letters = _HUMP.sub(" ", name).casefold()
    if not letters.isascii():
        letters = _ACCENT.sub("", unicodedata.normalize("NFKD", letters))
        letters = unicodedata.normalize("NFC", letters)
    return _PLURAL.sub("", _PARTING.sub(" ", letters)).strip()


class Vocabulary:
    """Some words or phrases, in any language."""

    def __init__(self, words: Iterable[str], plain: Callable[[str], str] = plain) -> None:
        """Vocabularies that are asked about the same names can share a `plain` that remembers."""
        self._plain = plain
        self._words = [word for word in dict.fromkeys(map(plain, words)) if word]
        glued = (re.escape(word.replace(" ", "")) for word in self._words)
        self._any = re.compile("|".join(glued) or "(?!)")
        self._phrases = [set(word.split()) - _FILLERS for word in self._words]
        self.match, self._kin = cache(self._match), cache(self._kin_of)

    def _match(self, name: str) -> float:
        """From 0 to 1. For "price": `Price` is 1, `product-price` less, `price-box` less again."""
        name = self._plain(name)
        if not self._any.search(glued := name.replace(" ", "")):
            return 0
        best, spaced = 0.0, f" {name} "
        for word in self._words:
            if (whole := word.replace(" ", "")) == glued:
                return 1
            if f" {word} " in spaced:
                others = name.count(" ") - word.count(" ")
                best = max(best, (0.95 if name.endswith(word) else 0.85) - 0.05 * others)
            elif whole in glued and _is_compound(name, word):
                best = max(best, 0.6 + 0.3 * len(whole) / len(glued))
        return best

    def kinship(self, name: str) -> float:
        """From 0 to 1: the share of akin words, as in "Pub. Date" and `publication_date`."""
        kin = [self._kin(term) for term in self._plain(name).split() if term not in _FILLERS]
        phrases = self._phrases if any(kin) else ()
        shared = ((sum(not each.isdisjoint(p) for each in kin), len(p)) for p in phrases)
        return max((2 * min(n, size) / (len(kin) + size) for n, size in shared), default=0)

    def _kin_of(self, term: str) -> set[str]:
        return {
            t for phrase in self._phrases for t in phrase if t[0] == term[0] and _are_akin(term, t)
        }


def _are_akin(one: str, other: str) -> bool:
    """They have one stem, or one is short for the other: "pub", "wt" and "mfr"."""
    short, long = sorted((one, other), key=len)
    if _ENDING.sub("", one) == _ENDING.sub("", other):
        return True
    if not (short.isalpha() and 1 < len(short) < _GLUED < len(long)):
        return False
    letters = iter(long)
    is_skeleton = not set(short) & set("aeiouy") and all(letter in letters for letter in short)
    return is_skeleton or (len(short) > 2 and long.startswith(short))


def _is_compound(name: str, word: str) -> bool:
    """`pricenew` has "price" in it, but `market` has no "marke". Chinese puts no spaces."""
    if word >= "\u0e00":
        return len(word) > 1
    return len(word) >= _GLUED and not re.search(rf"\b{re.escape(word)}\w\w?\b", name)


def names_of(place: NodePlace) -> list[Name]:
    memo, key = place.node.memo, (names_of, place.lens, place.start)
    found: list[Name] = memo.get(key) or memo.setdefault(key, _names(place))
    return found


def wording_of(place: NodePlace) -> set[str]:
    """It is no matter whether a caption has a colon, or stands before the value or above it."""
    near = (name for name in names_of(place) if name.level < 2 and name.sort in _WORDING)
    return {f"{_WORDING[name.sort]} {plain(name.text)}" for name in near}


def _names(place: NodePlace) -> list[Name]:
    node, attribute = place.node, place.lens.attribute
    if holder := next((each for each in _upwards(node) if each.datum), None):
        return list(_in_data(holder))
    found = list(_around(node))
    if attribute.startswith("data-"):  # It has its own name, whatever its element is called.
        return [Name("attribute", attribute[5:])]
    if not attribute:
        found += _wording(place)
    return found


def _upwards(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        yield node
        node = node.parent


def _in_data(node: Node) -> Iterator[Name]:
    chain = list(_upwards(node))
    if chain[-1].tag == LINKED and len(chain) > 1:
        owners = [mark[5:] for mark in chain[1].marks] or [chain[1].tag[1:]]
        yield from (Name("key", owner + node.tag) for owner in owners)
    keys = [each for each in chain if each.datum and each.tag[1:] not in ("*", "[]")]
    for level, each in enumerate(keys[:_REACH]):
        names = [each.tag[1:]] if each.tag[0] == "." else [m[5:] for m in each.marks]
        yield from (Name("data", name, level) for name in names)


def _around(node: Node) -> Iterator[Name]:
    level = 0
    for each in _upwards(node):
        if level > _REACH or each.tag in ("body", "head"):
            return
        if each.element is not None:
            yield Name("tag", each.tag, level)
            yield from (Name("mark", mark, level) for mark in each.marks)
            yield from (Name("key", key) for key in _keys(each) if not level)
            if each.tag == "a" and not level:
                yield from (Name("link", part) for part in _FOLDER.findall(each.attribute("href")))
        level += len(each.siblings) > 1 and not _is_alone(each)


def _is_alone(node: Node) -> bool:
    """Whether its few siblings say nothing, as an icon beside a price does."""
    siblings = node.siblings
    is_text = node.tag == TEXT or bool(node.content)
    return is_text and len(siblings) < 4 and not any(s.content for s in siblings if s is not node)


def _keys(node: Node) -> Iterator[str]:
    """Those of a `meta` tag, or of microdata. A person's name stands for the person."""
    if node.tag == "meta" and (key := node.attribute("property") or node.attribute("name")):
        yield key
    if properties := node.attribute("itemprop").split():
        above = list(_upwards(node))[1:]
        scope = next((each for each in above if each.attribute("itemtype")), None)
        owner = scope.attribute("itemtype").rstrip("/").rpartition("/")[2] if scope else ""
        yield from (f"{owner}.{each}" for each in properties)
        if scope and {"name", "text"}.intersection(properties):
            yield from _keys(scope)


def _wording(place: NodePlace) -> Iterator[Name]:
    node = place.node
    if caption := caption_of(place):
        yield Name("caption", caption)
    elif lead := place.lens.read(node)[: place.start].strip():
        yield Name("before", lead[-_LONGEST:])
    is_first, is_last = not (caption or place.start), True
    for level, each in enumerate(_upwards(node)):
        if level > 2 * _REACH or each.tag == "body":
            return
        if is_first and (before := text_before(each)):
            is_first = False
            # "Height: 6-9" is another value, and no name of this one.
            if len(text := short_text(before)) <= _LONGEST and ": " not in text:
                yield Name("before", text)
        if is_last and level < _REACH and each.position + 1 < len(each.siblings):
            is_last = False
            yield from (Name("after", text) for text in cues(each, "before"))
        yield from (Name("heading", text, level // 2) for text in cues(each, "under"))
