"""A value's shape and gist, and what a template keeps of a group's learning values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from studio.engine.stored import Count, Stored

_SHAPES = re.compile(
    r"(?P<url>(?:https?:|www\.|\.{0,2}/)\S*)"
    r"|(?P<price>(?:[A-ZÂ]{0,3}[$£€¥₹]|[A-Z]{3} ) ?\d[\d.,]*|\d[\d., ]* ?(?:[$£€¥₹元円]|[A-Z]{3}))"
    r"|(?P<date>\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\w{3,9}\.? \d\d?, \d{4}|\d\d?\.? \w{3,9} \d{4})"
    r"|(?P<number>[-+]?\d[\d.,]*)"
    r"|(?P<code>[+(]*\d[\d ().:/-]*)"
    r"|(?P<measure>\d.{0,24})"
    r"|(?P<mark>\W+)"
)
_AMOUNT = re.compile(r"([^\d-]{0,4})(\d+(?:[., ]\d{3})*)(?:[.,](\d\d?))?(\D{0,4})")
_IMAGE_SIZE = re.compile(r"(?:-\d+x\d+|-scaled)*\.(?:jpe?g|png|webp|avif|gif)(?:\?.*)?$")
_FORM = re.compile(r"^https?:|[^\w+#]+|_")
is_unfilled = re.compile(
    r"[$£€]?\{\{.*\}\}|[$#]\{.*\}|<%.*%>|%[A-Z_]{3,}%|\$[a-z][\w.]{3,}"
    r"|undefined|null|NaN|\[object Object\]|Loading ?(?:…|\.\.\.)"
).fullmatch
"""Whether a text is what a site's own template or script leaves where it has no value yet."""
# No value with a shape is longer, and the test for one stays cheap on a long text.
_LONGEST_SHAPED = 300


def shape(text: str) -> str:
    """One of url, price, date, number, code, measure (a number, then more), mark or text."""
    found = _SHAPES.fullmatch(text) if len(text) <= _LONGEST_SHAPED else None
    return (found and found.lastgroup) or "text"


def is_amount(text: str) -> bool:
    """Whether it is a number, perhaps with a currency or a unit."""
    return _AMOUNT.fullmatch(text) is not None


def gist(text: str, *, with_unit: bool = True) -> str:
    """What is left of a value without its form: `$1,200.50` and `1200.5 $` have the same gist."""
    if amount := _AMOUNT.fullmatch(text):
        unit = "".join(f"{amount[1]}{amount[4]}".casefold().split()) * with_unit
        return (
            f"{re.sub('[^0-9]', '', amount[2]).lstrip('0')}.{(amount[3] or '').rstrip('0')}{unit}"
        )
    text = _IMAGE_SIZE.sub("", text) if text.startswith(("http", "/")) else text
    return _FORM.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


class Likeness(Stored, frozen=True):
    seen: Count = 0
    shapes: tuple[str, ...] = ()
    """The commonest first."""
    shortest: Count = 0
    longest: Count = 0

    @classmethod
    def of(cls, values: Collection[str]) -> "Likeness":
        distinct = dict.fromkeys(filter(None, values))
        if not distinct:
            return cls()
        shapes = tuple(name for name, _ in Counter(map(shape, distinct)).most_common())
        return cls(len(values), shapes, min(map(len, distinct)), max(map(len, distinct)))
