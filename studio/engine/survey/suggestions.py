"""Names for a group's field: from its label, the page's metadata, its element and its values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from studio.engine.features import Setting, vocabulary, words_of
from studio.engine.fields import FieldType

_MOST_WORDS = 4
_NAMES_KEPT = 4
# Values in common show that two groups are one field only if they are words, and several.
_SHARED_VALUES = 2
_LABEL_WORD = re.compile(r"[^\W_]+")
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
_HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_ADDRESSES = {"href": "url", "src": "image_url", "data-src": "image_url"}


class KnownField(NamedTuple):
    """A field of the project, with what its groups in other page sets are like."""

    name: str
    group_names: Collection[str]
    samples: Collection[str]


def suggest(settings: Sequence[Setting], kind: FieldType) -> list[str]:
    """The best first. A name counts if most of the values' settings give it."""
    votes = Counter(name for each in settings for name in dict.fromkeys(_names(each, kind)))
    agreed = (name for name, count in votes.items() if count * 2 > len(settings))
    return [name for name in agreed if name and name != "page"][:_NAMES_KEPT]


def _names(setting: Setting, kind: FieldType) -> Iterator[str]:
    label = _join(_LABEL_WORD.findall(setting.label.lower().replace("(s)", "")))
    metadata = _join(words_of(setting.property.rpartition(":")[2]))
    marks = [_meaning(mark) for mark in setting.marks]
    if address := _ADDRESSES.get(setting.attribute):
        if setting.attribute == "href" and (label or metadata not in ("", "url")):
            yield f"{label or metadata}_url"
        yield address
        return
    if setting.attribute.startswith("data-"):
        yield _meaning(setting.attribute)
    yield label
    yield metadata
    if kind is FieldType.PRICE:
        yield from (mark for mark in marks[:2] if "price" in mark.split("_"))
        yield "price"
    if setting.tags[:1] == ("title",):
        yield "page_title"
    if "h1" in setting.tags and not setting.is_part:
        yield "title"
    yield from marks[:1]
    if _HEADINGS.intersection(setting.tags[:3]) and not setting.is_part:
        yield "title"
    if kind is FieldType.DATE or "time" in setting.tags[:1]:
        yield "date"
    yield from marks[1:]
    if setting.attribute in ("alt", "title"):
        yield "title"


def _meaning(mark: str) -> str:
    """In `ProductCard__list-price` the end says what the thing is."""
    words = words_of(mark.rpartition("__")[2])
    return _join([word for word in words if len(word) > 2 and word not in _STYLING][-2:])


def _join(words: Sequence[str]) -> str:
    return "_".join(words) if len(words) <= _MOST_WORDS and not "".join(words).isdigit() else ""


def known_name(
    names: Sequence[str], samples: Iterable[str], fields: Sequence[KnownField]
) -> str | None:
    """The field that a group with these suggested names and values seems to be."""
    for name in names:
        for field in fields:
            if "_".join(_LABEL_WORD.findall(field.name.lower())) == name:
                return field.name
        for field in fields:
            if name in field.group_names:
                return field.name
    worded = {text for text in samples if any(map(str.isalpha, text))}
    alike = (f.name for f in fields if len(worded.intersection(f.samples)) >= _SHARED_VALUES)
    return next(alike, None)
