"""Which field a value resembles, by the values that each field has had.

A value is a handful of features: its outline ("Aa Aa" for "Jane Austen"), its size, its words. Each
field counts the pages on which it showed each feature, and naive Bayes does the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import log

from studio.engine.drift.profile import Seen
from studio.engine.likeness import shape

Feature = tuple[str, object]
Values = Sequence[Seen]
"""One field's values on one page."""

_WORD = re.compile(r"[^\W\d_]{2,}|\d+")
_NUMBER = re.compile(r"\d[\d,]*")
_RUN = re.compile(r"(.)\1+")
_WORDS, _OUTLINE = 6, 8
# What a feature that a field has never shown counts for, in pages.
_UNSEEN = 0.3


def outline(text: str) -> str:
    kinds = "".join(
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text
    )
    return _RUN.sub(r"\1", kinds)


@lru_cache(4096)
def features(value: Seen) -> frozenset[Feature]:
    text = value.text
    found: set[Feature] = {
        ("text", text),
        ("shape", shape(text)),
        ("outline", outline(text)[:_OUTLINE]),
        ("length", round(2 * log(max(value.length, 1)))),
        ("words", min(text.count(" "), _WORDS)),
        ("title", value.in_title),
        *(("word", word) for word in _WORD.findall(text.casefold())[:_WORDS]),
    }
    if number := _NUMBER.search(text):
        size = log(int(number[0].replace(",", "")) + 1)
        found |= {("size", round(size)), ("fine size", round(3 * size))}
    return frozenset(found)


def shares(values: Values) -> dict[Feature, float]:
    """For each feature, the share of one page's values that have it."""
    counts = Counter(feature for value in values for feature in features(value))
    return {feature: count / len(values) for feature, count in counts.items()}


class Resemblance:
    def __init__(self, fields: Mapping[str, Iterable[Values]]) -> None:
        self._pages: dict[str, int] = {}
        self._counts: dict[str, dict[Feature, float]] = {}
        for name, pages in fields.items():
            for values in pages:
                self._pages[name] = self._pages.get(name, 0) + 1
                counts = self._counts.setdefault(name, {})
                for feature, share in shares(values).items():
                    counts[feature] = counts.get(feature, 0) + share

    def nearest(self, values: Values, own: str, *, is_counted: bool = False) -> str:
        """The field that one page's values of `own` are most like. A tie goes to `own`.

        If they are among the values that were counted, they are left out of the count.
        """
        given = shares(values)
        rates = {}
        for name, counts in self._counts.items():
            left_out = is_counted and name == own
            if pages := self._pages[name] - left_out:
                rates[name] = {
                    feature: max(counts.get(feature, 0) - left_out * share, 0) / pages
                    for feature, share in given.items()
                }
        floor = _UNSEEN / max(self._pages.values(), default=1)

        def fit(name: str) -> tuple[float, bool]:
            total = sum(given[feature] * log(rate + floor) for feature, rate in rates[name].items())
            return round(total, 6), name == own

        return max(rates, key=fit, default=own)
