"""Names for a group's field: from its caption, its key, its element and its values."""

import re
from collections.abc import Iterator, Sequence

from studio.engine.fields import FieldType
from studio.engine.survey.surveyed import HEADINGS, Surveyed, names_a_property, vocabulary, words_of

_MOST_WORDS = 4
_NAMES_KEPT = 4
_NAME_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Words of class names that say how a thing looks or where it stands, not what it is.
_STYLING = vocabulary(
    """a active align alt black block blue body bold border bottom box btn button caption cell
    center clear clearfix col color column container content ctl dark data default detail details
    div element even field first flex float font full gray green grey grid group head header
    heading hidden holder icon img info inline inner item items js label large last layout lbl left
    lg light line link list main margin md medium meta module normal nowrap odd og outer padding
    page panel pod primary pull red regular responsive right row section secondary sm small span
    strong style styled table td text tiny top txt ui val value view white widget wrap wrapper xl
    xs"""
)
_ADDRESSES = {"href": "url", "src": "image_url", "data-src": "image_url"}


def suggest(group: Surveyed) -> list[str]:
    """The best first."""
    shown = _names(group.shown_as) if group.shown_as else ()
    names = [name for name in dict.fromkeys((*shown, *_names(group))) if name not in ("", "page")]
    return ["short_" * group.is_shortened + name for name in names[:_NAMES_KEPT]]


def _names(group: Surveyed) -> Iterator[str]:
    caption = _join(_NAME_WORD.findall(group.caption.lower().replace("(s)", "")))
    key = _join(words_of((group.key or group.stated_as).rpartition(":")[2]))
    # The marks of data are the types of the things around it, such as `Person`.
    marks = [_meaning(mark.rpartition("=")[2]) for mark in group.marks if not group.is_data]
    tags = [] if group.is_part else group.tags
    if address := _ADDRESSES.get(group.attribute):
        if group.attribute == "href" and (caption or key not in ("", "url")):
            yield f"{caption or key}_url"
        yield address
        return
    if group.attribute.startswith("data-"):
        yield _meaning(group.attribute)
    if "h1" in tags and group.stated_as:
        yield "title"
    yield from (caption, key)
    if group.kind is FieldType.PRICE:
        yield from (mark for mark in marks[:2] if "price" in mark.split("_"))
        yield "price"
    if group.texts and all(map(_YEAR.fullmatch, group.texts)):
        yield "year"
    if group.tags[:1] == ["title"]:
        yield "page_title"
    # A heading says more of its text than a class further out, as in `article.card > h3 > a`.
    if "h1" in tags or group.is_bare_heading:
        yield "title"
    if group.attribute == "alt":
        yield "image_text"
    yield from (
        _meaning(mark.rpartition("=")[2]) for mark in group.own_marks if names_a_property(mark)
    )
    yield from marks[:1]
    if HEADINGS.intersection(tags[:3]):
        yield "title"
    if group.kind is FieldType.DATE or "time" in tags[:1]:
        yield "date"
    yield from marks[1:]
    if group.attribute == "title":
        yield "title"


def _meaning(mark: str) -> str:
    """In `ProductCard__list-price` the end says what the thing is."""
    words = words_of(mark.rpartition("__")[2])
    return _join([word for word in words if len(word) > 2 and word not in _STYLING][-2:])


def _join(words: Sequence[str]) -> str:
    return "_".join(words) if len(words) <= _MOST_WORDS and not "".join(words).isdigit() else ""
