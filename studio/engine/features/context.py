"""What a page says around a value: the name in front of it, and whether its title repeats it."""

from studio.engine.features.cues import as_caption
from studio.engine.page import UNSEEN, Element, NodePlace, Page, Place, RawNode, Text, collapse

_NAMING_TAGS = ("th", "dt", "label")
# A name stands within this many nodes of its value.
_REACH = 12
_LONGEST_NAME = 50
# A shorter text is in a title by chance.
_SHORTEST_ECHO = 4


def name_before(place: Place) -> str:
    """The text before a value, as a label. It ends in a colon if the page shows it as a name."""
    if not isinstance(place, NodePlace):
        return ""
    node = place.node
    if node.datum:
        return ""
    if place.start and not place.lens.attribute:
        return as_caption(node.text[: place.start][-_LONGEST_NAME:])
    text = _text_before(node.content[0] if node.element is None else node.element)
    if text is None or not (name := as_caption(collapse(text.data)[-_LONGEST_NAME:])):
        return ""
    holder = text.parent
    is_name = isinstance(holder, Element) and holder.tag in _NAMING_TAGS
    return name.rstrip(":") + ":" if is_name else name


def _text_before(node: RawNode) -> Text | None:
    for _ in range(_REACH):
        if (before := node.previous_sibling) is None:
            if not isinstance(node.parent, Element):
                return None
            node = node.parent
            continue
        while isinstance(before, Element) and len(before) and before.tag not in UNSEEN:
            before = before[len(before) - 1]
        if isinstance(before, Text) and any(map(str.isalnum, before.data)):
            return before
        node = before
    return None


def title_of(page: Page) -> str:
    title = page.document.find("title")
    return "" if title is None else collapse(title.text).casefold()


def is_echoed(text: str, title: str) -> bool:
    return len(text) >= _SHORTEST_ECHO and text.casefold() in title
