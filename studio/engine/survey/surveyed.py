"""What the surveyed pages show of one group: its values, and what the page says around them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from statistics import median

from studio.engine.features import caption_of, gist, is_in_title, joins_texts, near
from studio.engine.fields import FieldType, detect_type
from studio.engine.induce import is_of_subject
from studio.engine.page import LINKED, TEXT, Node, NodePlace
from studio.engine.rules import Group

HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
# The first of these keys that a thing has stands for it: an author's name, an image's address.
_PLAIN_KEYS = ("name", "text", "url")
# A text with more letters than this is a sentence.
_PROSE = 40
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def words_of(name: str) -> list[str]:
    """`productTitle_main` has the words product, title and main."""
    return [word.lower() for word in _WORD.findall(name)]


# Words in the names of properties that many kinds of thing have, as on schema.org.
_PROPERTIES = vocabulary(
    """address author availability brand category city color colour company country creator date
    description director duration edition email employer format genre genres headline height image
    ingredient ingredients instructions isbn language length location manufacturer model name phone
    price published publisher rating salary size sku steps tel telephone title type url website
    weight width year yield"""
)


def names_a_property(name: str) -> bool:
    words = words_of(name)
    return len(words) < 4 and not _PROPERTIES.isdisjoint(words)


@dataclass(eq=False)
class Surveyed:
    group: Group
    values: list[tuple[int, str]] = field(default_factory=list)
    """Each with its page's number."""
    trails: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """Where its first value stands on each page."""
    places: list[NodePlace] = field(default_factory=list)
    """Those of its first value on a few pages."""
    stated_as: str = ""
    """The key under which the page's data has the same values."""
    shown_as: "Surveyed | None" = None
    """The group that shows its values cut short, as "A Light in the ..."."""
    is_shortened: bool = False
    """Whether another group has its values in full."""

    @cached_property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(text for _, text in self.values))

    @cached_property
    def kind(self) -> FieldType:
        return detect_type(self.texts)

    @cached_property
    def caption(self) -> str:
        """The one that most of its places have, so that one page's oddity does not name it."""
        counts = Counter(map(caption_of, self.places))
        return next((text for text, count in counts.items() if count * 2 > len(self.places)), "")

    @cached_property
    def _around(self) -> list[Node]:
        """Innermost first. Classes of `body` describe the layout ("has-sidebar"), not a place."""
        lineage = self.places[0].node.lineage() if self.places else []
        return [node for node in reversed(lineage) if node.tag not in ("html", "body", TEXT)]

    @cached_property
    def tags(self) -> list[str]:
        return [node.tag for node in self._around]

    @cached_property
    def is_data(self) -> bool:
        """Whether it stands in JSON-LD or a script's data."""
        return any(node.datum for node in self._around)

    @cached_property
    def is_of_subject(self) -> bool:
        """Whether JSON-LD or Open Graph gives it as a property of what the page is about.

        The author of one of its reviews is not.
        """
        if self.key == "og:image":
            return self.group.varies
        keys = self._keys
        is_own = bool(keys) and (names_a_property(keys[-1]) or keys[-1] == "offers")
        is_own = is_own and not keys[0].startswith("@") and not self._is_detail
        return is_own and self.is_property and is_of_subject(self.places[0].node)

    @cached_property
    def _keys(self) -> list[str]:
        """Those that lead to it in the page's data, innermost first."""
        return [tag[1:] for tag in self.tags if tag[0] == "." and words_of(tag)]

    @cached_property
    def _is_detail(self) -> bool:
        """Whether it is a further property of a thing that JSON-LD names, as an image's width."""
        if len(self._keys) < 2 or self._keys[-1] == "offers" or self.tags[-1] != LINKED:
            return False
        values = (node.datum.value for node in reversed(self._around[:-1]) if node.datum)
        thing = next((value for value in values if isinstance(value, dict)), {})
        plain = next((key for key in _PLAIN_KEYS if key in thing), None)
        is_plain = self._keys[:-1] in ([plain], ["text"])
        return plain is not None and not is_plain and "itemListElement" not in self._keys

    @cached_property
    def attribute(self) -> str:
        return self.places[0].lens.attribute if self.places else ""

    @cached_property
    def is_shown(self) -> bool:
        return not (self.is_data or self.attribute or "head" in self.tags)

    @cached_property
    def is_part(self) -> bool:
        """Whether it is cut from a longer text."""
        return any(place.text != place.lens.read(place.node) for place in self.places[:1])

    def is_cut_from(self, whole: "Surveyed") -> bool:
        is_there = self.is_part and not whole.is_part and self.tags == whole.tags
        return is_there and any(self.texts[0] in text for text in whole.texts)

    @cached_property
    def is_whole_text(self) -> bool:
        """Whether it is just one text of the page, with no words of the template in it."""
        return not (self.is_part or any(self.frame) or any(map(joins_texts, self.places[:1])))

    @cached_property
    def is_prose(self) -> bool:
        return median(map(len, self.texts)) > _PROSE

    @cached_property
    def is_in_title(self) -> bool:
        return all(is_in_title(place.text, place.page) for place in self.places)

    @cached_property
    def is_section(self) -> bool:
        """Whether it is a part of the page with several things in it. Paragraphs are one thing."""
        nodes = (n for p in self.places[:1] if not self.attribute for n in p.node.walk())
        blocks = [n for n in nodes if not n.is_inline and n.tag != "p" and n.datum is None]
        own = [n for n in blocks if any(each.is_inline and each.text for each in n.children)]
        return "head" in self.tags[:1] or len(own) > 1 or any(n.tag == "button" for n in blocks)

    @cached_property
    def is_fragment(self) -> bool:
        """Whether it is what stands between the links and the emphasis of a paragraph."""
        runs = (place.node for place in self.places if place.node.tag == TEXT)
        beside = (each for run in runs for each in run.siblings if each is not run)
        return self.is_prose and not self.caption and any(n.is_inline and n.text for n in beside)

    @property
    def is_bare_heading(self) -> bool:
        """Whether it is a heading's text, with no mark on the heading or within it."""
        unmarked = takewhile(lambda node: not node.marks, self._around[:3])
        return self.is_shown and not self.is_part and any(n.tag in HEADINGS for n in unmarked)

    @property
    def is_fact(self) -> bool:
        """Whether it is data even if it never varies, as the brand in one maker's pages."""
        return bool(self.caption) and self.is_property and self.is_whole_text

    @cached_property
    def marks(self) -> list[str]:
        """Those of the nearest elements, innermost first."""
        return [m for place in self.places[:1] for node in near(place.node) for m in node.marks]

    @cached_property
    def own_marks(self) -> Sequence[str]:
        return self._around[0].marks if self._around else ()

    @property
    def fills_marked_element(self) -> bool:
        """Not so the caption in `<p class="edition">Printed <time>1883</time></p>`."""
        return bool(self.own_marks) and self._around[0].text == self.places[0].text

    @cached_property
    def key(self) -> str:
        """Its name in the page's data or metadata. The `name` of an `author` is the author."""
        if keys := self._keys:
            if self._is_detail:
                return f"{keys[1]} {keys[0]}"
            is_plain = keys[0] in _PLAIN_KEYS and any(map(names_a_property, keys[1:2]))
            return keys[1] if is_plain else keys[0]
        naming = ("itemprop=", "property=", *["name="] * (self.tags[:1] == ["meta"]))
        return next((mark.partition("=")[2] for mark in self.marks if mark.startswith(naming)), "")

    @cached_property
    def is_property(self) -> bool:
        """Whether the page names it as fields are often named."""
        name = self.caption or self.key
        names = [name] if name else [*self.own_marks, *self.marks[:1]]
        return any(names_a_property(name.rpartition("=")[2]) for name in names)

    @cached_property
    def place(self) -> str:
        """Where it stands, in a few words: `p.price`, or `h3 > a @href`."""
        words: list[str] = []
        for node in self._around[:2]:
            mark = next((mark for mark in node.marks if mark[0] in ".#"), "")
            words.insert(0, node.tag.lstrip(".#") + mark)
            if mark:
                break
        return " > ".join(filter(None, words)) + f" @{self.attribute}" * bool(self.attribute)

    @cached_property
    def region(self) -> set[str]:
        """The words in the tags, marks and roles of all that is around it."""
        names = (
            n for each in self._around for n in (each.tag, each.attribute("role"), *each.marks)
        )
        return {word for name in names for word in words_of(name)}

    @cached_property
    def frame(self) -> tuple[str, str]:
        """The whole words that all its values start and end with."""
        if len(self.texts) < 3:
            return "", ""
        words = [text.split(" ") for text in self.texts]
        start = _shared_start([each[:-1] for each in words])
        end = _shared_start([each[: len(start) : -1] for each in words])
        return " ".join(start), " ".join(reversed(end))

    @cached_property
    def cores(self) -> set[tuple[int, str]]:
        """The gists of its values without their frame, by page."""
        start, end = self.frame
        return {
            (page, gist(text.removeprefix(start).removesuffix(end).strip()))
            for page, text in self.values
        }


def _shared_start(texts: list[list[str]]) -> list[str]:
    columns = zip(*texts, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
