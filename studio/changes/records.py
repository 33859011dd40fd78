"""One record of a site's table, as it is read from runs and as it is stored."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import msgspec

from studio.engine.fields import format_typed

Cell = tuple[list[str], list[Any] | None]
"""A field's texts, and their typed values if it has a type."""
Cells = dict[str, Cell]
"""By field key, so that a renaming changes nothing."""

PAGING = -1
"""Stands for the set that fills a field, if that holds a list page's link to its next."""

_ESCAPED = str.maketrans({"|": "\\|", "\\": "\\\\"})


class Record(msgspec.Struct, omit_defaults=True, gc=False):
    cells: Cells
    page: str
    url: str = ""
    link: str = ""
    """What led to its detail page."""
    is_joined: bool = False
    """Whether a detail page has ever given it values."""
    doubted: list[str] = []
    """The fields that a table marks."""
    unsure: list[str] = []
    """The fields that are read from a page in doubt, or from none. They prove no change."""
    reason: str = ""
    """Why any are doubted or unsure."""
    waits: bool = False
    """Whether its detail page is there, and has yet to be run."""
    offered: Cells = {}
    """What a page in doubt has in place of the values that stand."""
    missing_since: float = 0
    """If it is no longer found: the time of the newest batch, when it last was."""

    def dumps(self) -> str:
        return _ENCODER.encode(self).decode()

    @classmethod
    def loads(cls, text: str) -> "Record":
        return _DECODER.decode(text)

    def but(self, **values: Any) -> Self:
        return msgspec.structs.replace(self, **values)


_ENCODER, _DECODER = msgspec.json.Encoder(), msgspec.json.Decoder(Record)


def shown(cell: Cell) -> list[str]:
    """As a table shows the values: typed where they fit their type."""
    texts, typed = cell
    if not typed:
        return texts
    pairs = zip(texts, typed, strict=True)
    return [text if value is None else format_typed(value) for text, value in pairs]


def is_same(one: Cell | None, other: Cell | None) -> bool:
    """A price that a redesign writes "12.50 USD" for "$12.50" has not changed."""
    if one is None or other is None:
        return one is other
    if one[0] == other[0] or shown(one) == shown(other):
        return True
    mine, theirs = one[1] or (), other[1] or ()
    return 0 < len(mine) == len(theirs) and all(map(_is_same_price, mine, theirs))


def _is_same_price(one: object, other: object) -> bool:
    """The currency has changed if both name a code, or both have a sign that several share."""
    if not (isinstance(one, dict) and isinstance(other, dict)) or one["amount"] != other["amount"]:
        return False
    mine, theirs = one["currency"], other["currency"]
    return not (mine and theirs) or mine == theirs or mine.isupper() != theirs.isupper()


def differing(old: Cells, new: Cells, fields: Iterable[str]) -> list[str]:
    if old == new:
        return []
    return [each for each in fields if not is_same(old.get(each), new.get(each))]


def key_of(cells: Mapping[str, Cell], fields: Sequence[str], *, typed: bool = True) -> str:
    """Such as "KP-4107", or of several fields "Amber Kelp | XL". Empty if they all are."""
    if len(fields) == 1:
        cell = cells.get(fields[0])
        return "; ".join(shown(cell) if typed else cell[0]).replace("\0", "") if cell else ""
    parts = [key_of(cells, [each], typed=typed) for each in fields]
    return " | ".join(part.translate(_ESCAPED) for part in parts) if any(parts) else ""


def comparable(before: Mapping[str, int], now: Mapping[str, int]) -> list[str]:
    """The fields that one set fills in both comparisons. A newly labelled one is no news."""
    return [key for key, source in now.items() if before.get(key) == source != PAGING]
