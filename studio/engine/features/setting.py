"""A value's setting: what the page around it says about it, for ranking and naming its group.

In `<li class="isbn"><b>ISBN-13:</b> 978-3</li>` the number has the label "ISBN-13" and the mark
"isbn". It is read from the value's node, so the values of every learner have one.
"""

import re
from dataclasses import dataclass
from itertools import islice

from studio.engine.features.cues import short_text, text_before
from studio.engine.features.grid import header_of
from studio.engine.page import TEXT, Node, NodePlace, Page, Place, place_at, root_of

# How many elements up a label or a mark still speaks of the value.
_NEAR = 3
_LONGEST_CAPTION = 40
_LABEL = re.compile(rf"([^\W\d][^:：|·•,;]{{0,{_LONGEST_CAPTION}}}?)\s*[:：]\s*[$£€¥]?$")
_NAMING_TAGS = frozenset({"th", "dt", "label"})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


@dataclass(frozen=True)
class Setting:
    tags: tuple[str, ...] = ()
    """The elements around the value, innermost first."""
    attribute: str = ""
    label: str = ""
    """The text that a reader would take for its name."""
    property: str = ""
    """Its name in the page's own metadata, such as `itemprop`."""
    marks: tuple[str, ...] = ()
    """The classes and ids of the nearest elements, innermost first."""
    region: frozenset[str] = frozenset()
    """The words in the tags, classes, ids and roles of all elements around it."""
    is_part: bool = False
    """Whether it is cut from a longer text."""
    texts: int = 1
    """How many of the page's texts it joins, up to three."""


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def words_of(name: str) -> list[str]:
    """`productTitle_main` has the words product, title and main."""
    return [word.lower() for word in _WORD.findall(name)]


class Settings:
    """The settings of one page's values."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._root = root_of(page)

    def of(self, place: Place, text: str) -> Setting:
        node, attribute = self._locate(place)
        if node is None:
            return Setting()
        if node.datum:
            return Setting(attribute="data", property=node.tag.lstrip("."))
        around = [each for each in reversed(node.lineage()) if each.element is not None]
        whole = node.attribute(attribute) if attribute else node.text
        near = [mark for each in around[:_NEAR] for mark in each.marks]
        named = [m.partition("=")[2] for m in near if m.startswith(("itemprop=", "property="))]
        if around and around[0].tag == "meta":
            named.append(around[0].attribute("name"))
        # Classes of `body` describe the page's layout ("has-sidebar"), not a place in it.
        inner = [each for each in around if each.tag not in ("html", "body")]
        names = (name for each in inner for name in (each.tag, each.attribute("role"), *each.marks))
        return Setting(
            tuple(each.tag for each in around),
            attribute,
            _label_within(whole[: max(whole.find(text), 0)]) or _label_beside(node),
            next(iter(named), ""),
            tuple(mark.rpartition("=")[2].lstrip(".#") for mark in near),
            frozenset(word for name in names for word in words_of(name)),
            len(text) < len(whole),
            1
            if attribute
            else len(list(islice((n for n in node.walk() if n.tag == TEXT), 3))) or 1,
        )

    def _locate(self, place: Place) -> tuple[Node | None, str]:
        if isinstance(place, NodePlace):
            return self._root.twin(place.node), place.lens.attribute
        found = place_at(self._page, place.span())
        return (found.node, found.lens.attribute) if found else (None, "")


def _label_within(before: str) -> str:
    found = _LABEL.search(before[-2 * _LONGEST_CAPTION :].strip())
    return found[1] if found else ""


def _label_beside(node: Node) -> str:
    for _ in range(_NEAR + (node.tag == TEXT)):
        header, before = header_of(node), text_before(node)
        is_in_keyed_row = before is not None and (
            short_text(before).endswith(":") or (before.tag == "th" and not _follows(node))
        )
        if header is not None and header.tag == "th" and not is_in_keyed_row:
            return _short(header)
        if before is not None:
            is_key = before.tag == "td" and before.position == 0 and not _follows(node)
            if before.tag in _NAMING_TAGS or is_key:
                return _short(before)
            # A colon may stand in a text of its own.
            between = node.parent.children[before.position : node.position] if node.parent else []
            return _label_within("".join(map(short_text, between)))
        if node.parent is None:
            break
        node = node.parent
    return ""


def _follows(node: Node) -> bool:
    return node.parent is not None and node.position + 1 < len(node.parent.children)


def _short(node: Node) -> str:
    text = short_text(node).strip(":： ")
    return text if len(text) <= _LONGEST_CAPTION else ""
